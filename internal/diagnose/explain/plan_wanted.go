package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// wantedAmounts is all that the leaf waits for and could get, since older requests are served first.
// It is no more than is free, but enough for one container.
func (p *planner) wantedAmounts() resource.Vector {
	pending, largest := on(p.leaf, p.partition).Pending.Or(resource.Zero()), resource.Zero()
	for _, d := range p.inspector.Demands(p.leaf) {
		if d.Partition == p.partition && d.Whole && d.LacksNodes() {
			pending = pending.Sub(times(d.Need, d.Containers))
		}
	}
	listed := resource.Zero()
	for _, a := range p.candidates {
		need := a.Need.Or(resource.Zero())
		largest, listed = largest.Max(need), listed.Add(times(need, max(a.Containers, 1)))
		if a.change != nil {
			pending = pending.Add(times(need, max(a.Containers, 1)))
		}
	}
	free := p.size(p.partition).Sub(on(p.Root, p.partition).Allocated)
	return p.each(func(position int) int64 {
		return max(min(max(at(pending, position), at(listed, position)), at(free, position)), at(largest, position))
	})
}

// maximumWanted is what a queue's maximum has to be. It is nil if the present one will do.
// The rivals in its other leaves compete for the same room.
func (p *planner) maximumWanted(queue *cluster.Queue) resource.Vector {
	part, tradable := on(queue, p.partition), on(p.leaf, p.partition).Reserved
	if !p.isCapacity() {
		tradable = part.Reserved
	}
	used := p.each(func(position int) int64 {
		counted, _ := limits.Counted(part, tradable, position)
		return counted
	})
	wanted := used.Add(p.wanted)
	for _, r := range p.rivals {
		if r.Partition == p.partition && r.leaf != p.leaf && p.isWithin(r.leaf, queue) {
			wanted = wanted.Add(r.amounts())
		}
	}
	wanted = p.withinPartition(wanted.Add(p.heldBackUnder(queue)))
	if p.covers(part.Max, wanted) {
		return nil
	}
	wanted = wanted.Add(p.reservable())
	// A maximum that held only the AM would stop the job again at its first request.
	if p.startsAM() {
		wanted = wanted.Max(p.known(on(p.leaf, p.partition).Guaranteed))
	}
	return p.withinPartition(wanted)
}

func (p *planner) startsAM() bool {
	return slices.ContainsFunc(p.candidates, func(a candidate) bool { return a.Application != nil && a.Application.Waiting })
}

// reservable is a container that the leaf may reserve on a node without room. The reservation counts against the limits,
// and where they are tight the scheduler does not always trade it for a container elsewhere.
func (p *planner) reservable() resource.Vector {
	largest, nodes := resource.Zero(), p.healthyNodes(p.partition)
	for _, a := range p.candidates {
		fillsUp := func(node *cluster.Node) bool {
			count := max(a.Containers, 1)
			return p.timesFitting(a.Need, node.Capacity, 1) > 0 && p.timesFitting(a.Need, node.Free, count) < count
		}
		if p.isCapacity() && a.Need != nil && len(nodes) > 1 && slices.ContainsFunc(nodes, fillsUp) {
			largest = largest.Max(a.Need)
		}
	}
	return largest
}

// heldBackUnder is the headroom of a queue's other leaves that their own maximums keep them from using. See blockersOf.
func (p *planner) heldBackUnder(queue *cluster.Queue) resource.Vector {
	total, counted := resource.Zero(), map[*cluster.Queue]bool{p.leaf: true}
	for _, r := range p.others {
		if p.isCapacity() && r.Partition == p.partition && !counted[r.leaf] && p.isWithin(r.leaf, queue) &&
			r.Has(wait.ReasonZeroMax, wait.ReasonQueueMax) {
			total, counted[r.leaf] = total.Add(p.headroom([]*cluster.Queue{r.leaf}, p.partition, false)), true
		}
	}
	return total
}

func (p *planner) withinPartition(amounts resource.Vector) resource.Vector {
	return p.least(amounts, p.size(p.partition))
}
