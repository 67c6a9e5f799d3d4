package cluster

import (
	"iter"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// SumUsage adds up the queues' usage by partition, in order of first appearance.
func SumUsage(queues []*Queue) []Usage {
	var total []Usage
	for _, queue := range queues {
		total = slices.Grow(total, max(len(queue.Partitions)-len(total), 0))
		for i := range queue.Partitions {
			total = AddUsage(total, queue.Partitions[i].Usage)
		}
	}
	return total
}

// AddUsage adds usages to the totals of their partitions. Like append, it may change the slice that it is given.
func AddUsage(total []Usage, usages ...Usage) []Usage {
	for _, usage := range usages {
		if i := indexOfPartition(total, usage.Partition); i >= 0 {
			total[i] = total[i].Add(usage)
		} else {
			total = append(total, usage)
		}
	}
	return total
}

// UsageOn returns the entry for a partition. Without one, nothing is held or asked for there.
func UsageOn(usages []Usage, partition string) Usage {
	if i := indexOfPartition(usages, partition); i >= 0 {
		return usages[i]
	}
	return NoUsage(partition)
}

func indexOfPartition(usages []Usage, partition string) int {
	return slices.IndexFunc(usages, func(usage Usage) bool { return usage.Partition == partition })
}

// Add returns the sum of two usages, on the partition of the first. It can share vectors with that.
func (u *Usage) Add(other Usage) Usage {
	return Usage{
		Partition: u.Partition,
		Allocated: plus(u.Allocated, other.Allocated),
		Reserved:  plus(u.Reserved, other.Reserved),
		Pending:   plus(u.Pending, other.Pending),
	}
}

// plus makes no new vector for an amount of zero, which is what most queues have.
func plus(sum, amounts resource.Vector) resource.Vector {
	if len(amounts) <= len(sum) && amounts.IsZero() {
		return sum
	}
	return sum.Add(amounts)
}

// Leaves yields the leaves at or below the queue. A nil queue yields nothing.
func (q *Queue) Leaves() iter.Seq[*Queue] {
	return func(yield func(*Queue) bool) {
		for queue := range q.All() {
			if queue.Leaf && !yield(queue) {
				return
			}
		}
	}
}

// NoUsage is the usage of something that holds nothing and asks for nothing on a partition.
func NoUsage(partition string) Usage {
	return Usage{Partition: partition, Allocated: resource.Zero(), Reserved: resource.Zero(), Pending: resource.Zero()}
}

// Idle reports whether no amount is known to differ from zero.
func (u *Usage) Idle() bool {
	nonZero := func(amount int64) bool { return amount != 0 }
	return !u.Allocated.Any(nonZero) && !u.Reserved.Any(nonZero) && !u.Pending.Any(nonZero)
}

// SumCounts sets a parent's counts of containers and applications to its children's together.
// It keeps a count of its own where a child's is not known.
func (q *Queue) SumCounts() {
	sum := func(count func(*Queue) *Optional[int64]) {
		total := Some[int64](0)
		for _, child := range q.Children {
			total = Sum(total, *count(child))
		}
		*count(q) = total.Or(*count(q))
	}
	if len(q.Children) > 0 {
		sum(func(q *Queue) *Optional[int64] { return &q.Containers.Allocated })
		sum(func(q *Queue) *Optional[int64] { return &q.Containers.Pending })
		sum(func(q *Queue) *Optional[int64] { return &q.Containers.Reserved })
	}
	sum(func(q *Queue) *Optional[int64] { return &q.ActiveApplications })
	sum(func(q *Queue) *Optional[int64] { return &q.PendingApplications })
}
