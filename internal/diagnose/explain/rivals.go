package explain

import (
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// rival is other waiting work that a cure can set free too, and that may be served first.
type rival struct {
	wait.Demand
	leaf *cluster.Queue
}

func (r rival) amounts() resource.Vector { return times(r.Need, max(r.Containers, 1)) }

// allWaiting lists the demands of every leaf whose sizes are known.
func allWaiting(root *cluster.Queue, inspector *wait.Inspector) (others []*rival) {
	for leaf := range root.Leaves() {
		if leaf.ActiveApplications == cluster.Some[int64](0) && leaf.PendingApplications == cluster.Some[int64](0) {
			continue
		}
		for _, d := range inspector.Demands(leaf) {
			if d.Need != nil {
				others = append(others, &rival{d, leaf})
			}
		}
	}
	return others
}

// findRivals lists the demands that share a limit with the leaf's: those under the same child of root,
// and those that a user's limit on applications holds. What only another leaf's own limits hold stays held.
func (v *leafView) findRivals() (rivals []*rival) {
	top := v.lineage[min(1, len(v.lineage)-1)]
	shared := func(o wait.Obstacle) bool { return o.Queue != nil && slices.Contains(v.lineage, o.Queue) }
	usersLimit := func(o wait.Obstacle) bool { return o.Reason == wait.ReasonAppLimit && o.Queue == nil }
	for _, r := range v.others {
		heldAlone := r.leaf != v.leaf && r.Meets(wait.ClassUser|wait.ClassMaximum) && !slices.ContainsFunc(r.Obstacles, shared)
		if !heldAlone && (v.isWithin(r.leaf, top) || slices.ContainsFunc(r.Obstacles, usersLimit)) {
			rivals = append(rivals, r)
		}
	}
	return rivals
}

// rivalsOf leaves out a candidate's own application, and the younger ones of a Capacity leaf, which serves the oldest first.
func (v *leafView) rivalsOf(a candidate) (rivals []*rival) {
	applications := v.inspector.Applications(v.leaf)
	behind := map[*cluster.Application]bool{a.Application: true, nil: true}
	// A request that is changed is made by a new application, which comes last.
	if position := slices.Index(applications, a.Application); v.isCapacity() && a.change == nil || position < 0 {
		for _, application := range applications[position+1:] {
			behind[application] = true
		}
	}
	for _, r := range v.rivals {
		if r.Partition == a.Partition && (r.leaf != v.leaf || !behind[r.Application]) {
			rivals = append(rivals, r)
		}
	}
	return rivals
}

// contested reports whether the nodes lack room for a candidate's container together with all of its rivals'.
// A rival that finds no room reserves a node.
func (v *leafView) contested(a candidate) bool {
	if a.Need == nil || !v.Nodes.Known {
		return false
	}
	nodes := v.healthyNodes(a.Partition)
	free, byRoom := make([]resource.Vector, len(nodes)), map[int64][]resource.Vector{}
	for i, node := range nodes {
		room := v.timesFitting(a.Need, node.Free, math.MaxInt64)
		free[i], byRoom[room] = node.Free, append(byRoom[room], node.Free)
	}
	// Where the rivals go depends on the order of the heartbeats, so both a dense and an even placement are tried.
	roomiestFirst := make([]resource.Vector, 0, len(nodes))
	for _, room := range slices.Backward(slices.Sorted(maps.Keys(byRoom))) {
		roomiestFirst = append(roomiestFirst, byRoom[room]...)
	}
	return !v.fitsAfterRivals(a, free, math.MaxInt64) || !v.fitsAfterRivals(a, roomiestFirst, 1)
}

// fitsAfterRivals places the rivals' containers in the free spaces in turn, up to a number at a time.
func (v *leafView) fitsAfterRivals(a candidate, free []resource.Vector, atATime int64) bool {
	for _, r := range v.rivalsOf(a) {
		if r.LacksNodes() {
			continue
		}
		for left := max(r.Containers, 1); left > 0; {
			before := left
			for i := 0; i < len(free) && left > 0; i++ {
				if placed := v.timesFitting(r.Need, free[i], min(left, atATime)); placed > 0 {
					free[i], left = free[i].Sub(times(r.Need, placed)), left-placed
				}
			}
			if left == before {
				return false
			}
		}
	}
	var withRoom int64
	for _, space := range free {
		withRoom += v.timesFitting(a.Need, space, 1)
	}
	return withRoom > v.nodesReservedByOthers(a.Demand)
}

// timesFitting is how many containers fit in a space, up to a limit.
func (v *leafView) timesFitting(size, space resource.Vector, limit int64) int64 {
	for _, position := range v.inspector.Enforced() {
		if need := at(size, position); need > 0 {
			limit = min(limit, max(at(space, position), 0)/need)
		}
	}
	return limit
}

// nodesReservedByOthers is an upper bound. Hadoop does not publish which they are, and they take no other container.
func (v *leafView) nodesReservedByOthers(d wait.Demand) int64 {
	own := on(v.leaf, d.Partition).Reserved
	if d.Application != nil {
		own = resource.Zero()
		for _, usage := range d.Application.Usage {
			if usage.Partition == d.Partition {
				own = usage.Reserved
			}
		}
	}
	vcores := at(on(v.Root, d.Partition).Reserved, resource.VCores) - at(own, resource.VCores)
	if count := v.Root.Containers.Reserved.Value; count > 0 {
		return max(min(vcores, count), 0)
	}
	return max(vcores, 0)
}
