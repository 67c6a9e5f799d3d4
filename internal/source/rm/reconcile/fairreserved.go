package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// The Fair Scheduler can lose track of a reservation. Its queue then counts that phantom until a restart, in REST and
// in the MBeans alike. The applications' reservedMB and reservedVCores leave it out.

// dropPhantoms takes the known phantoms out of every queue, and raises a doubt where a leaf may have a new one.
func (t *tree) dropPhantoms(root *cluster.Queue) {
	leaves := map[string]leafDrift{}
	t.dropPhantomsBelow(root, leaves)
	t.memory.drift.leaves = leaves
}

// dropPhantomsBelow returns the memory and vcores of a queue's phantoms, or nil if those are no longer sure.
func (t *tree) dropPhantomsBelow(queue *cluster.Queue, leaves map[string]leafDrift) resource.Vector {
	phantoms := resource.Zero()
	if queue.Leaf {
		phantoms = t.measurePhantoms(queue, leaves)
	}
	for _, child := range queue.Children {
		phantoms = phantoms.Add(t.dropPhantomsBelow(child, leaves))
	}
	if phantoms.IsZero() {
		return phantoms
	}
	part := &queue.Partitions[0]
	booked := builtIn(part.Reserved)
	part.Reserved, queue.Containers.Reserved = nil, cluster.Optional[int64]{}
	t.mbeans.upToDate[queue.Path] = false // The users' MBeans have the phantom too.
	rest := booked.Sub(phantoms)
	if !rest.Complete() || len(booked) < resource.FirstCustom || rest.Any(negative) {
		return phantoms
	}
	part.Booked = &cluster.Books{Reserved: onlyBuiltIn([resource.FirstCustom]int64(booked), t.snapshot.Types)}
	if rest.IsZero() {
		part.Reserved, queue.Containers.Reserved = resource.Zero(), cluster.Some[int64](0)
	} else {
		part.Reserved = onlyBuiltIn([resource.FirstCustom]int64(rest), t.snapshot.Types)
	}
	return phantoms
}

func (t *tree) measurePhantoms(leaf *cluster.Queue, leaves map[string]leafDrift) resource.Vector {
	booked, account, drift := builtIn(leaf.Partitions[0].Reserved), t.accounts.of(leaf), t.memory.drift.leaves[leaf.Path]
	if booked.IsZero() || !booked.Complete() {
		return resource.Zero()
	}
	var excess resource.Vector
	if isEmpty(leaf) {
		excess = booked
	} else if t.accounts.leaves != nil && t.accounts.matches(leaf) {
		excess = booked.Sub(account.reserved).Max(resource.Zero())
	}
	if excess != nil {
		measured := cluster.NoUsage(cluster.DefaultPartition)
		measured.Reserved = excess
		drift = drift.note([]cluster.Usage{measured}, t.now(), false)
	} else if t.accounts.unfiltered {
		drift.measured = nil // The next measurement may be long in coming, and so confirms nothing.
	}
	leaves[leaf.Path] = drift
	// A leaf also has a reservation and no application for a moment while one moves in or out. A second read tells.
	if isEmpty(leaf) && drift.unsure {
		t.doubts.Motion = true
		return nil
	}
	believed := cluster.UsageOn(drift.believed, cluster.DefaultPartition).Reserved
	hidden := account.reserved == nil
	if hidden || excess != nil && agree(excess, believed) {
		return believed
	}
	// The reservation may only have ended between the two replies. The requests are read later, and settle that.
	t.doubts.Demand = true
	if excess != nil && !believed.IsZero() {
		return nil
	}
	return believed
}
