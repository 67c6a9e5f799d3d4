package reconcile

import (
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// The Capacity Scheduler's books drift, and stay off by the same amount until it restarts:
//
//   - A node that changes label takes along the containers that were released and that it has yet to report.
//     Their leaf and their application are then too low on one partition, and as much too high on the other.
//   - An application that changes queue leaves its reservation on the old leaf, and later takes it from the new.
//
// So the drift is measured once against the applications, and subtracted from then on at no cost.

// drift is what earlier reads have shown of the books. The zero value knows nothing. Its maps are never changed.
type drift struct {
	leaves       map[string]leafDrift
	applications map[string]applicationDrift
	// booked has what each application held by the previous list, if that had resourceInfo.
	booked map[string][]cluster.Usage
	// nodes has the partition of each node that held containers.
	nodes map[string]string
	// relabelled has the partitions that such a node has left or joined, as seen at relabelledAt.
	relabelled   map[string]bool
	relabelledAt time.Time
}

// leafDrift is a leaf's books less the truth. A leaf that is known to have none has no entry.
type leafDrift struct {
	believed []cluster.Usage
	// measured is the latest measurement, made with the queues of read. Alone it may be the skew between two replies.
	measured []cluster.Usage
	read     time.Time
	unsure   bool
}

type queuePartition struct {
	queue     *cluster.Queue
	partition string
}

// noteNodes looks for a node that has changed label while it held containers.
func (d *drift) noteNodes(nodes []cluster.Node, read time.Time) {
	busy := map[string]string{}
	for i := range nodes {
		node := &nodes[i]
		if before, seen := d.nodes[node.ID]; seen && before != node.Partition {
			relabelled := map[string]bool{before: true, node.Partition: true}
			maps.Copy(relabelled, d.relabelled)
			d.relabelled, d.relabelledAt = relabelled, read
		}
		if node.Allocated.Any(nonZero) {
			busy[node.ID] = node.Partition
		}
	}
	d.nodes = busy
}

// note takes a measurement. It is believed once another read agrees, or at once if the books are evidently wrong.
func (d leafDrift) note(measured []cluster.Usage, read time.Time, evident bool) leafDrift {
	repeated := sameUsage(measured, d.measured)
	if read.Equal(d.read) {
		d.unsure = d.unsure || !repeated
	} else {
		d.unsure = !repeated && !sameUsage(measured, d.believed)
	}
	if evident || !d.unsure {
		d.believed = measured
	}
	d.measured, d.read = measured, read
	return d
}

// inDispute reports whether the latest measurement speaks against what is believed.
func (d leafDrift) inDispute() bool { return d.measured != nil && !sameUsage(d.measured, d.believed) }

// measureDrift updates the leaves' drift, and reports whether some leaf's is still to be measured.
func (t *tree) measureDrift(root *cluster.Queue) (unsure bool) {
	recheck := t.memory.drift.relabelled != nil || t.memory.drift.leaves == nil && t.labelled() && !t.matchesNodes(root)
	leaves := map[string]leafDrift{}
	for leaf := range root.Leaves() {
		drift, books := t.memory.drift.leaves[leaf.Path], cluster.SumUsage([]*cluster.Queue{leaf})
		if measured, ok := t.measure(leaf, books); ok {
			drift = drift.note(measured, t.now(), slices.ContainsFunc(subtract(books, drift.believed), belowZero))
		}
		if recheck {
			// These queues may have been read just before the change, so only a later read can clear the leaf.
			drift.unsure, drift.read = true, t.now()
		}
		if drift.unsure || !sameUsage(drift.believed, nil) {
			leaves[leaf.Path] = drift
		}
		// The books of a leaf that cannot be measured may have drifted unseen.
		unsure = unsure || drift.unsure || t.accounts.detailed && t.accounts.of(leaf).suspect
	}
	t.memory.drift.leaves = leaves
	return unsure
}

// matchesNodes reports whether the leaves hold on each partition exactly what its nodes have allocated.
func (t *tree) matchesNodes(root *cluster.Queue) bool {
	sums := cluster.SumUsage(slices.Collect(root.Leaves()))
	return len(t.onNodes) > 0 && !slices.ContainsFunc(sums, func(sum cluster.Usage) bool {
		return differ(sum.Allocated, t.onNodes[sum.Partition].Or(resource.Zero()))
	})
}

// measure returns a leaf's books less its applications' usage, if the leaf did not change between the two replies.
// No drift changes what a leaf uses on all partitions together, so a difference there is such a change.
func (t *tree) measure(leaf *cluster.Queue, books []cluster.Usage) (drift []cluster.Usage, ok bool) {
	account := t.accounts.of(leaf)
	if isEmpty(leaf) && account.listed == 0 {
		return books, true
	}
	if !t.accounts.detailed || !t.accounts.matches(leaf) || account.suspect {
		return nil, false
	}
	drift = subtract(books, account.usage)
	total := resource.Zero()
	for i := range drift {
		drift[i].Pending = resource.Zero()
		total = total.Add(used(&drift[i]))
	}
	return drift, total.IsZero()
}

func isEmpty(leaf *cluster.Queue) bool { return countedApplications(leaf) == cluster.Some[int64](0) }

// subtractDrift corrects the amounts of a queue and of those below it, and returns the queue's drift.
func (t *tree) subtractDrift(queue *cluster.Queue) []cluster.Usage {
	drift := slices.Clone(t.memory.drift.leaves[queue.Path].believed)
	for _, child := range queue.Children {
		drift = cluster.AddUsage(drift, t.subtractDrift(child)...)
	}
	for _, off := range drift {
		if part := queue.Partition(off.Partition); part != nil && !off.Idle() {
			part.Usage = part.Add(negate(off))
			t.drifted[queuePartition{queue, off.Partition}] = off
		}
	}
	return drift
}

// unexplained reports whether a leaf's corrected books cannot be right.
func unexplained(leaf *cluster.Queue) bool {
	return slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool {
		return belowZero(part.Usage) || isEmpty(leaf) && !part.Idle()
	})
}

func belowZero(usage cluster.Usage) bool {
	return usage.Allocated.Any(negative) || usage.Reserved.Any(negative) || usage.Pending.Any(negative)
}

func negate(usage cluster.Usage) cluster.Usage {
	zero := resource.Zero()
	return cluster.Usage{
		Partition: usage.Partition,
		Allocated: zero.Sub(usage.Allocated), Reserved: zero.Sub(usage.Reserved), Pending: zero.Sub(usage.Pending),
	}
}

// subtract returns a - b by partition, in a slice of its own.
func subtract(a, b []cluster.Usage) []cluster.Usage {
	difference := slices.Clone(a)
	for _, usage := range b {
		difference = cluster.AddUsage(difference, negate(usage))
	}
	return difference
}

func sameUsage(a, b []cluster.Usage) bool {
	return !slices.ContainsFunc(subtract(a, b), func(usage cluster.Usage) bool { return !usage.Idle() })
}
