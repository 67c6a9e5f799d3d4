package reconcile

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// What the nodes hold on each partition does not drift. It shows that some application's resourceInfo has, and often
// whose. Where access control hides the containers, nothing else does.

// placeByNodes works only while the nodes hold as much as the applications in all. At other times they also hold
// containers that were released, or whose application is not listed, and are only an upper bound.
func placeByNodes(placements []*placement, onNodes map[string]resource.Vector, read time.Time) {
	excess, balanced := excessOfApplications(placements, onNodes)
	isOff := func(partition string) bool { return cluster.UsageOn(excess, partition).Allocated.Any(nonZero) }
	if !balanced {
		// A drift would show on the application's own partitions.
		for _, p := range placements {
			if len(p.partitionsAmong(isOff)) == 0 {
				p.suspected = time.Time{}
			} else if !p.proven && p.passesNodes(excess, onNodes) {
				p.unknown = true
			}
		}
		return
	}
	if !sameUsage(excess, nil) {
		for _, p := range placements {
			possible := p.partitionsAmong(func(partition string) bool { return onNodes[partition].Any(nonZero) })
			if !p.proven && len(possible) == 1 {
				// Books that are below zero, beside nodes that hold nothing, are a second witness already.
				evident := p.impossible()
				p.infer([]cluster.Usage{holding(possible[0], p.total)})
				p.inferred = !evident
			}
		}
		excess, _ = excessOfApplications(placements, onNodes)
	}
	var suspects []*placement
	for _, p := range placements {
		switch {
		case p.proven:
		case p.refuted || p.impossible():
			suspects = append(suspects, p)
		case len(p.partitionsAmong(isOff)) > 1 && slices.ContainsFunc(p.usage(), func(usage cluster.Usage) bool {
			return !usage.Idle() && aboveZero(cluster.UsageOn(excess, usage.Partition))
		}):
			suspects = append(suspects, p)
		default:
			p.suspected = time.Time{}
		}
	}
	if slices.ContainsFunc(suspects, func(p *placement) bool { return p.absorb(excess, len(suspects) == 1) }) {
		return
	}
	for _, p := range suspects {
		p.unknown, p.suspected = true, read
	}
}

// passesNodes reports whether the application holds something where the applications have more than the nodes,
// and has held something where they have less. That shows a drift even if no change of label was seen.
func (p *placement) passesNodes(excess []cluster.Usage, onNodes map[string]resource.Vector) bool {
	over, under := false, false
	for _, usage := range p.usage() {
		more, held := cluster.UsageOn(excess, usage.Partition), onNodes[usage.Partition].Or(resource.Zero())
		over = over || aboveZero(usage) && deviation(held.Add(more.Allocated).Max(held), held) > 0
		under = under || belowZero(more)
	}
	return over && under
}

// absorb puts the whole excess down to this application, if it has that much. Beside other suspects it has to be
// below zero by all that is lacking, which leaves nothing for them.
func (p *placement) absorb(excess []cluster.Usage, alone bool) bool {
	truth := subtract(p.usage(), excess)
	leavesSome := func(more cluster.Usage) bool {
		return belowZero(more) && !cluster.UsageOn(truth, more.Partition).Allocated.IsZero()
	}
	if slices.ContainsFunc(truth, belowZero) || !alone && (!p.impossible() || slices.ContainsFunc(excess, leavesSome)) {
		return false
	}
	p.infer(truth)
	return true
}

// excessOfApplications is what they hold beyond the nodes, by partition. It is balanced if that adds up to nothing.
func excessOfApplications(placements []*placement, onNodes map[string]resource.Vector) (excess []cluster.Usage, balanced bool) {
	for _, p := range placements {
		excess = cluster.AddUsage(excess, p.usage()...)
	}
	for partition, amounts := range onNodes {
		excess = cluster.AddUsage(excess, negate(holding(partition, amounts)))
	}
	total := resource.Zero()
	for _, usage := range excess {
		total = total.Add(usage.Allocated)
	}
	return excess, total.IsZero()
}

// infer is prove for what follows from the nodes, which were read at another moment.
func (p *placement) infer(truth []cluster.Usage) {
	p.prove(truth)
	p.inferred = true
}

// awaitSecondRead holds back a new off that only the nodes suggest, until later replies agree. Between two replies
// a node can change label, or one container leave its node and an equal one start elsewhere.
func (p *placement) awaitSecondRead(before applicationDrift, reads []time.Time) {
	if p.suspected.IsZero() {
		p.guess, p.guessed = nil, time.Time{}
	}
	if !p.inferred || sameUsage(p.off, before.off) {
		return
	}
	if before.guessed.IsZero() || !sameUsage(p.off, before.guess) {
		before.guess, before.guessed = p.off, slices.MaxFunc(reads, time.Time.Compare)
	}
	if !slices.MinFunc(reads, time.Time.Compare).After(before.guessed) {
		p.applicationDrift, p.unknown = before, true
	}
}
