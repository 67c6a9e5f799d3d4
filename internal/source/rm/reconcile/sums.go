package reconcile

import (
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Hadoop reads its queues one by one, without a lock. An application that changes queue meanwhile is in two leaves or
// in none. Each leaf is still right, but their sum is not, so sums are checked against what Hadoop says of each
// parent and of the partition.

// skewTolerance is how far two readings of a busy cluster may differ, as a share of the larger, and raise no doubt.
const skewTolerance = 0.01

// deviation is the largest relative difference in any resource that both know, or 0 if that is within the tolerance.
func deviation(a, b resource.Vector) (largest float64) {
	for position := range max(len(a), len(b)) {
		x, xKnown := a.At(position)
		y, yKnown := b.At(position)
		if xKnown && yKnown {
			largest = max(largest, relativeDifference(float64(x), float64(y)))
		}
	}
	return largest
}

func relativeDifference(a, b float64) float64 {
	if a == b {
		return 0
	}
	difference := math.Abs(a-b) / max(math.Abs(a), math.Abs(b))
	if difference <= skewTolerance {
		return 0
	}
	return difference
}

// agree reports whether two vectors are known, and equal wherever both have an amount.
func agree(a, b resource.Vector) bool { return a != nil && b != nil && !differ(a, b) }

// differ reports whether some amount is known to differ.
func differ(a, b resource.Vector) bool { return a.Exceeds(b) || b.Exceeds(a) }

func countsDiffer(a, b cluster.Optional[int64]) bool { return a.Known && b.Known && a.Value != b.Value }

func negative(amount int64) bool { return amount < 0 }

func positive(amount int64) bool { return amount > 0 }

func nonZero(amount int64) bool { return amount != 0 }

// used is what the Capacity Scheduler calls so: allocated and reserved together.
func used(usage *cluster.Usage) resource.Vector { return usage.Allocated.Add(usage.Reserved) }

// leafUsage is one account of what the leaves hold and ask for. A leaf that it lacks is as /scheduler gave it.
type leafUsage map[*cluster.Queue][]cluster.Usage

// sumCheck is how well the sums of one account fit Hadoop's other values. Its deviations are 0 for a perfect fit.
type sumCheck struct {
	// fromParents covers the rest of /scheduler, and fromNodes what is more than the nodes have allocated.
	fromParents, fromNodes float64
	// unequal marks the partitions on which the leaves do not add up to some parent.
	unequal map[string]bool
}

func (c sumCheck) total() float64 { return c.fromParents + c.fromNodes }

// checkSums is for the Capacity Scheduler, while its parents still have the values that Hadoop gave them.
func (t *tree) checkSums(root *cluster.Queue, account leafUsage) sumCheck {
	check := sumCheck{unequal: map[string]bool{}}
	note := func(partition string, amount float64) {
		check.fromParents += amount
		check.unequal[partition] = check.unequal[partition] || amount > 0
	}
	var visit func(queue *cluster.Queue) []cluster.Usage
	visit = func(queue *cluster.Queue) (sums []cluster.Usage) {
		if usages, replaced := account[queue]; replaced {
			return usages
		}
		if len(queue.Children) == 0 {
			return cluster.SumUsage([]*cluster.Queue{queue})
		}
		for _, child := range queue.Children {
			sums = cluster.AddUsage(sums, visit(child)...)
		}
		for i := range queue.Partitions {
			own := &queue.Partitions[i].Usage
			sum := cluster.UsageOn(sums, own.Partition)
			note(own.Partition, max(deviation(used(own), used(&sum)), deviation(own.Pending, sum.Pending)))
		}
		return sums
	}
	sums := visit(root)
	for i := range root.Partitions {
		part := &root.Partitions[i]
		sum := cluster.UsageOn(sums, part.Partition)
		note(part.Partition, t.deviationFromRoot(root, part, &sum))
		check.fromNodes += t.excessOverNodes(&sum)
	}
	return check
}

// deviationFromRoot compares a sum with all that the Capacity Scheduler says of root's usage, which is a percentage.
// That is of memory or of the dominant resource, by a calculator that the reply does not name.
func (t *tree) deviationFromRoot(root *cluster.Queue, part *cluster.QueuePartition, sum *cluster.Usage) float64 {
	amounts := used(sum)
	if off, drifted := t.drifted[queuePartition{root, part.Partition}]; drifted {
		amounts = amounts.Add(used(&off))
	}
	return t.deviationFromPercentage(part, amounts)
}

func (t *tree) deviationFromPercentage(part *cluster.QueuePartition, amounts resource.Vector) float64 {
	size := t.snapshot.Partition(part.Partition).Capacity
	memory, _ := size.At(resource.Memory)
	if !part.UsedRatio.Known || part.AbsoluteRatio != cluster.Some(1.0) || memory <= 0 || !amounts.Complete() {
		return 0
	}
	share := shares(amounts, size)
	return min(relativeDifference(share[0], part.UsedRatio.Value), relativeDifference(share[1], part.UsedRatio.Value))
}

// doubtApplicationCounts is for a parent whose queues changed while Hadoop read them. Its counts of applications are
// only sums, and so stand only if the list has as many in each leaf. The wait reasons keep the values.
func (t *tree) doubtApplicationCounts(parent *cluster.Queue) {
	for leaf := range parent.Leaves() {
		if countedApplications(leaf).Value != t.accounts.of(leaf).listed {
			parent.ActiveApplications.Known, parent.PendingApplications.Known = false, false
		}
	}
}

// allocatedOnNodes adds up the nodes by partition. A move between queues does not change these sums.
// They are only an upper bound: a node keeps a released container until its NodeManager reports the end.
func allocatedOnNodes(nodes []cluster.Node) map[string]resource.Vector {
	sums := map[string]resource.Vector{}
	for i := range nodes {
		if node := &nodes[i]; node.State.Scheduled() {
			sum, seen := sums[node.Partition]
			if !seen {
				sum = resource.Zero()
			}
			sums[node.Partition] = sum.Add(node.Allocated)
		}
	}
	return sums
}

func (t *tree) excessOverNodes(sum *cluster.Usage) float64 {
	onNodes := t.onNodes[sum.Partition]
	return deviation(sum.Allocated.Max(onNodes), onNodes)
}

// capToPartitions drops a parent's sum that is more than the partition has. That happens when a container is counted
// before its release and another after taking its place. It reports whether there was such a sum.
func (t *tree) capToPartitions(root *cluster.Queue) (capped bool) {
	for i := range root.Partitions {
		whole := &root.Partitions[i]
		onNodes := t.onNodes[whole.Partition]
		size := t.snapshot.Partition(whole.Partition).Capacity
		limit := size.Max(onNodes).Or(size).Map(func(position int, amount int64) int64 {
			if position == resource.VCores {
				return resource.Unknown // The default calculator hands out more vcores than there are.
			}
			return amount
		})
		// Nodes that were made smaller can hold more than their size, and then root's own percentage says so.
		if !whole.UsedRatio.Known || whole.UsedRatio.Value > 1 || !whole.Allocated.Exceeds(limit) {
			continue
		}
		capped = true
		for queue := range root.All() {
			if part := queue.Partition(whole.Partition); !queue.Leaf && part != nil && part.Allocated.Exceeds(limit) {
				part.Allocated = nil
			}
		}
	}
	return capped
}
