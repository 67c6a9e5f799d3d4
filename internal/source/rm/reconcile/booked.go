package reconcile

import (
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// setBooked keeps Hadoop's own amounts visible where they are known to be wrong, and drops what is still negative.
// It returns the partitions on which that leaves the queue's allocated or pending amount unknown.
func (t *tree) setBooked(queue *cluster.Queue) (allocated, pending []string) {
	for _, child := range queue.Children {
		ofAllocated, ofPending := t.setBooked(child)
		allocated, pending = append(allocated, ofAllocated...), append(pending, ofPending...)
	}
	// What a leaf lacks on one partition, it has too much on another.
	misplaced := queue.Leaf && slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool {
		return part.Allocated.Any(negative)
	})
	for i := range queue.Partitions {
		part := &queue.Partitions[i]
		if misplaced && part.Allocated.Any(nonZero) || part.Allocated.Any(negative) {
			allocated = append(allocated, part.Partition)
		}
		if part.Pending.Any(negative) {
			pending = append(pending, part.Partition)
		}
		if slices.Contains(allocated, part.Partition) {
			part.Allocated = nil
		}
		if slices.Contains(pending, part.Partition) {
			part.Pending = nil
		}
		if part.Reserved.Any(negative) {
			part.Reserved = nil
		}
		t.setPartitionBooked(queue, part)
	}
	return allocated, pending
}

func (t *tree) setPartitionBooked(queue *cluster.Queue, part *cluster.QueuePartition) {
	given := t.capacityUsage(t.listed[queue], queue.Path, part.Partition)
	off, drifted := t.drifted[queuePartition{queue, part.Partition}]
	impossible := given.Used.Any(negative) || given.Reserved.Any(negative) || given.Pending.Any(negative)
	switch {
	case drifted && queue.Path == rootPath && given.Used == nil:
		part.Booked = t.rootBooks(queue, part)
	case drifted || impossible:
		part.Booked = &cluster.Books{Used: given.Used, Reserved: given.Reserved, Pending: given.Pending}
	}
	if !drifted && given.Used.Any(negative) || drifted && used(&off).Any(nonZero) {
		t.correctRatios(part)
	}
	// What is negative on one partition is too much on another.
	if part.AMUsed.Any(negative) || slices.ContainsFunc(t.listed[queue].Usages, negativeMaster) || t.accounts.of(queue).mastersDrifted {
		part.AMUsed = nil
	}
}

// rootBooks adds up the children's, since Hadoop publishes root's own only as a percentage. A sum that does not give
// that percentage is of several moments.
func (t *tree) rootBooks(root *cluster.Queue, part *cluster.QueuePartition) *cluster.Books {
	books := &cluster.Books{Used: resource.Zero(), Reserved: resource.Zero(), Pending: resource.Zero()}
	for _, child := range root.Children {
		given := t.capacityUsage(t.listed[child], child.Path, part.Partition)
		books.Used, books.Reserved, books.Pending = books.Used.Add(given.Used), books.Reserved.Add(given.Reserved), books.Pending.Add(given.Pending)
	}
	if t.deviationFromPercentage(part, books.Used.Max(resource.Zero())) > 0 {
		books.Used = nil
	}
	return books
}

// correctRatios works Hadoop's percentages out again from the right amounts. The reply does not name the calculator,
// so those count that give Hadoop's percentage from its books. If they disagree, the ratios are unknown.
func (t *tree) correctRatios(part *cluster.QueuePartition) {
	size, given := t.snapshot.Partition(part.Partition).Capacity, part.AbsoluteUsedRatio
	part.UsedRatio, part.AbsoluteUsedRatio = cluster.Optional[float64]{}, cluster.Optional[float64]{}
	truth := used(&part.Usage)
	if !given.Known || !truth.Complete() || !size.Complete() {
		return
	}
	booked, held, guaranteed := shares(part.Booked.Used, size), shares(truth, size), shares(part.Guaranteed, size)
	var results [][2]float64
	for calculator := range booked {
		if relativeDifference(booked[calculator], given.Value) == 0 {
			results = append(results, [2]float64{held[calculator], guaranteed[calculator]})
		}
	}
	if truth.IsZero() {
		part.UsedRatio, part.AbsoluteUsedRatio = cluster.Some(0.0), cluster.Some(0.0)
	} else if results = slices.Compact(results); len(results) == 1 {
		part.AbsoluteUsedRatio = cluster.Some(results[0][0])
		if results[0][1] > 0 {
			part.UsedRatio = cluster.Some(results[0][0] / results[0][1])
		}
	}
}

// shares is the part of a partition that an amount takes, by the default calculator and by the dominant one.
func shares(amounts, size resource.Vector) [2]float64 {
	ofMemory, dominant := 0.0, math.Inf(-1)
	for position, total := range size {
		if total <= 0 {
			continue
		}
		amount, _ := amounts.At(position)
		dominant = max(dominant, float64(amount)/float64(total))
		if position == resource.Memory {
			ofMemory = dominant
		}
	}
	return [2]float64{ofMemory, dominant}
}
