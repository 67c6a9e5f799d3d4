package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// When an application changes queue, REST leaves its reservation on the old queue for good, and later takes it from
// the new. This file is for leaves whose applications cannot settle that, because their list is missing or filtered.

// findMisplacedReservations marks the partitions on which some leaf's reserved cannot be right.
// Every other leaf there is then suspect too, since what one has too much, another has too little.
func (t *tree) findMisplacedReservations(root *cluster.Queue) {
	for leaf := range root.Leaves() {
		for i := range leaf.Partitions {
			usage := &leaf.Partitions[i].Usage
			if t.misplacedReservation(leaf, usage) {
				t.misplaced[usage.Partition] = true
			}
		}
	}
}

func (t *tree) misplacedReservation(leaf *cluster.Queue, usage *cluster.Usage) bool {
	if impossible(usage.Reserved, used(usage), t.reservedCount(leaf, usage.Partition)) {
		return true
	}
	cached := t.mbeans.usage(t.mbeans.covering(leaf.Path, usage.Partition))
	if !differ(usage.Reserved, cached.Reserved) {
		return false
	}
	// A cached MBean proves nothing, and neither does a reservation without a request, which can last for a moment.
	return usage.Reserved.Exceeds(usage.Pending) || t.mbeans.renewed && agree(used(&cached), used(usage))
}

// reservedCount is REST's count of reserved containers, which only covers the default partition. A move takes a
// reservation from the count of the label that was asked for, so a borrower's leaves it wrong for good. The counts
// of the labels are then wrong by as much.
func (t *tree) reservedCount(leaf *cluster.Queue, partition string) cluster.Optional[int64] {
	if partition != cluster.DefaultPartition {
		return cluster.Optional[int64]{}
	}
	for i := range leaf.Partitions {
		part := &leaf.Partitions[i]
		if mbean := t.mbeans.covering(leaf.Path, part.Partition); mbean != nil && part.Partition != partition {
			if count := mbean.Containers.Reserved.Value; count < 0 || count > 0 && part.Reserved.IsZero() {
				return cluster.Optional[int64]{}
			}
		}
	}
	return notNegative(t.listed[leaf].Containers.Reserved)
}

func impossible(reserved, used resource.Vector, containers cluster.Optional[int64]) bool {
	return reserved.Any(negative) || reserved.Exceeds(used.Max(resource.Zero())) ||
		containers == cluster.Some[int64](0) && reserved.Any(nonZero) || containers.Value > 0 && reserved.IsZero()
}

// reservedDespiteMove returns what a leaf has reserved on a marked partition, or nil if nothing shows it.
// The MBeans follow a move, but they are cached, and they drift when a node changes label.
func (t *tree) reservedDespiteMove(leaf *cluster.Queue, usage *cluster.Usage) resource.Vector {
	count, total := t.reservedCount(leaf, usage.Partition), used(usage)
	if count == cluster.Some[int64](0) || total.IsZero() {
		return resource.Zero()
	}
	mbean := t.mbeans.covering(leaf.Path, usage.Partition)
	if mbean == nil {
		return nil
	}
	cached := t.mbeans.usage(mbean)
	noneCached := mbean.Containers.Reserved == cluster.Some[int64](0)
	if noneCached && !count.Known && usage.Pending.IsZero() {
		return resource.Zero()
	}
	current := agree(used(&cached), total) && !differ(cached.Pending, usage.Pending) &&
		!countsDiffer(count, mbean.Containers.Reserved)
	// Without a fresh count, a container that has ended and a like one that is now reserved change nothing above.
	confirmed := count.Known || t.mbeans.renewed || agree(cached.Reserved, usage.Reserved)
	switch {
	case !current || !confirmed || impossible(cached.Reserved, total, mbean.Containers.Reserved):
		return nil
	case noneCached:
		return resource.Zero()
	}
	return cached.Reserved
}
