package reconcile

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// When a node changes label, an application's resourceInfo drifts as its leaf's books do. Its total stays right.
// This file finds out on which partitions that total is: from the nodes where they leave one answer, and otherwise
// from the application's containers.

const (
	// suspicionLasts ends the requests about an application that has shown no fault and is too busy to be cleared.
	suspicionLasts = 5 * time.Minute
	// nodesReportWithin is how long a node may still show a released container, which hides a drift.
	nodesReportWithin = time.Minute
)

// applicationDrift is an application's resourceInfo less the truth.
type applicationDrift struct {
	off []cluster.Usage
	// suspected is the latest read that gave a reason to doubt off. It is zero without one.
	suspected time.Time
	// gained is when it was seen to gain on a partition whose nodes had just changed.
	gained time.Time
	// guess is another off, which the nodes suggested at guessed and have yet to confirm.
	guess   []cluster.Usage
	guessed time.Time
}

// placement is one application while it is being placed.
type placement struct {
	applicationDrift
	entry *reply.Application
	// booked has only the allocated amounts of its resourceInfo, and total is their sum.
	booked []cluster.Usage
	total  resource.Vector
	// proven is true if this read has shown off to be right, and unknown if it has shown that no off can be told.
	proven, unknown bool
	// inferred is true if only this read of the nodes speaks for off.
	inferred bool
}

func (p *placement) usage() []cluster.Usage { return subtract(p.booked, p.off) }

func (p *placement) impossible() bool { return slices.ContainsFunc(p.usage(), belowZero) }

func (p *placement) prove(truth []cluster.Usage) {
	p.applicationDrift, p.proven, p.unknown = applicationDrift{off: subtract(p.booked, truth)}, true, false
}

// infer is prove for what follows from the nodes, which were read at another moment. That may be all that there is
// to it, unless the application's own amounts were impossible.
func (p *placement) infer(truth []cluster.Usage, read time.Time) {
	evident := p.impossible()
	p.prove(truth)
	p.inferred = !evident
	if !evident && !sameUsage(p.off, nil) {
		p.suspected = read
	}
}

// awaitSecondRead holds back what the nodes suggest of an application whose containers are hidden, until later replies
// agree. Between two replies a node can change label, or one container leave its node and an equal one start elsewhere.
func (p *placement) awaitSecondRead(before applicationDrift, reads []time.Time) {
	if p.suspected.IsZero() {
		p.guess, p.guessed = nil, time.Time{}
	}
	if !p.inferred || !hidden(p.entry) || sameUsage(p.off, before.off) {
		return
	}
	if before.guessed.IsZero() || !sameUsage(p.off, before.guess) {
		before.guess, before.guessed = p.off, slices.MaxFunc(reads, time.Time.Compare)
	}
	if !slices.MinFunc(reads, time.Time.Compare).After(before.guessed) {
		p.applicationDrift, p.unknown = before, true
	}
}

// partitionsAmong lists the partitions that the application has an entry for, and that pass a test.
func (p *placement) partitionsAmong(test func(partition string) bool) (partitions []string) {
	for _, usage := range p.booked {
		if test(usage.Partition) {
			partitions = append(partitions, usage.Partition)
		}
	}
	return partitions
}

func holding(partition string, amounts resource.Vector) cluster.Usage {
	usage := cluster.NoUsage(partition)
	usage.Allocated = amounts
	return usage
}

// placeApplications gives the list the right resourceInfo, and none where that cannot be told.
func (r *reconciler) placeApplications() {
	replies, snapshot, d, now := r.replies, r.snapshot, &r.memory.drift, r.now()
	listed := replies.Applications
	if listed == nil || len(snapshot.Partitions) < 2 && len(d.applications) == 0 {
		return
	}
	placements := r.readPlacements()
	if len(placements) == 0 && len(listed.Applications) > 0 {
		d.booked = nil
		return // It has no resourceInfo.
	}
	if replies.Nodes != nil && r.inStep(cluster.SourceApps) && r.inStep(cluster.SourceNodes) {
		placeByNodes(placements, allocatedOnNodes(snapshot.Nodes.Value), now)
		reads := []time.Time{replies.read(cluster.SourceApps).Began, replies.read(cluster.SourceNodes).Began}
		for _, p := range placements {
			p.awaitSecondRead(d.applications[p.entry.ID], reads)
		}
	}
	if now.After(d.relabelledAt) && (replies.Scheduler != nil || d.leaves == nil) {
		d.relabelled = nil
	}
	d.applications, d.booked = map[string]applicationDrift{}, make(map[string][]cluster.Usage, len(placements))
	corrected := map[string]*placement{}
	for _, p := range placements {
		impossible := p.impossible()
		d.booked[p.entry.ID] = p.booked
		// Access control hides its containers, and the nodes have not confirmed it yet.
		unchecked := hidden(p.entry) && !p.suspected.IsZero() &&
			(now.Sub(p.gained) < nodesReportWithin || now.Sub(p.guessed) < suspicionLasts)
		if p.unknown = p.unknown || impossible || unchecked; p.unknown {
			p.suspected = now
		}
		switch {
		case hidden(p.entry) || p.suspected.IsZero():
		case impossible:
			r.doubts.Containers = slices.Insert(r.doubts.Containers, 0, p.entry.ID)
		default:
			r.doubts.Containers = append(r.doubts.Containers, p.entry.ID)
		}
		if !p.suspected.IsZero() || !sameUsage(p.off, nil) {
			d.applications[p.entry.ID], corrected[p.entry.ID] = p.applicationDrift, p
		}
	}
	r.replies.Applications = withPlacements(listed, corrected, snapshot.Types)
}

func (r *reconciler) readPlacements() (placements []*placement) {
	replies, snapshot, d, now := r.replies, r.snapshot, &r.memory.drift, r.now()
	translate := translateREST(replies.Applications.Types, snapshot.Types)
	for entry := range liveEntries(replies.Applications) {
		if entry.Usages == nil {
			continue
		}
		p := &placement{applicationDrift: d.applications[entry.ID], entry: entry, total: resource.Zero()}
		for _, usage := range entry.Usages {
			amounts := translate(usage.Used)
			p.booked, p.total = append(p.booked, holding(usage.Partition, amounts)), p.total.Add(amounts)
		}
		if now.Sub(p.suspected) > suspicionLasts {
			p.suspected = time.Time{}
		}
		if len(p.partitionsAmong(func(partition string) bool { return d.relabelled[partition] })) > 1 {
			p.suspected = now
		}
		if before, seen := d.booked[entry.ID]; seen {
			p.noteChange(subtract(p.booked, before), d.relabelled, now)
		}
		if p.total.IsZero() {
			p.prove(nil)
		} else if containers := replies.Containers[entry.ID]; containers != nil {
			p.placeByContainers(containers, snapshot)
			p.unknown = p.suspected.Equal(now)
		}
		placements = append(placements, p)
	}
	return placements
}

// noteChange also suspects a shift from one partition to another, since a node's new label can be read a scrape later.
func (p *placement) noteChange(changes []cluster.Usage, relabelled map[string]bool, now time.Time) {
	for _, change := range changes {
		if !change.Allocated.Exceeds(resource.Zero()) {
			continue
		}
		if relabelled[change.Partition] {
			p.gained = now
		}
		if slices.ContainsFunc(changes, belowZero) && !hidden(p.entry) {
			p.suspected = now
		}
	}
}

// placeByContainers needs them to add up to the total. Otherwise the application has changed since it was listed.
func (p *placement) placeByContainers(listed *reply.Containers, snapshot *cluster.Snapshot) {
	partitions := make(map[string]string, len(snapshot.Nodes.Value))
	for i := range snapshot.Nodes.Value {
		partitions[snapshot.Nodes.Value[i].ID] = snapshot.Nodes.Value[i].Partition
	}
	var truth []cluster.Usage
	left := p.total
	for _, container := range Containers(listed, snapshot) {
		if partition, known := partitions[container.Node]; known {
			truth, left = cluster.AddUsage(truth, holding(partition, container.Resources)), left.Sub(container.Resources)
		}
	}
	if left.IsZero() {
		p.prove(truth)
	}
}

// placeByNodes works only while the nodes hold as much as the applications in all. At other times they also hold
// containers that were released, or whose application is not listed.
func placeByNodes(placements []*placement, onNodes map[string]resource.Vector, read time.Time) {
	excess, balanced := excessOfApplications(placements, onNodes)
	isOff := func(partition string) bool { return cluster.UsageOn(excess, partition).Allocated.Any(nonZero) }
	if !balanced {
		// A drift would show on one of the application's own partitions.
		for _, p := range placements {
			if len(p.partitionsAmong(isOff)) == 0 {
				p.suspected = time.Time{}
			}
		}
		return
	}
	if !sameUsage(excess, nil) {
		for _, p := range placements {
			possible := p.partitionsAmong(func(partition string) bool { return onNodes[partition].Any(nonZero) })
			if !p.proven && len(possible) == 1 {
				p.infer([]cluster.Usage{holding(possible[0], p.total)}, read)
			}
		}
		excess, _ = excessOfApplications(placements, onNodes)
	}
	var suspects, impossible []*placement
	for _, p := range placements {
		switch {
		case p.proven:
		case p.impossible():
			suspects, impossible = append(suspects, p), append(impossible, p)
		case len(p.partitionsAmong(isOff)) > 1 && slices.ContainsFunc(p.usage(), func(usage cluster.Usage) bool {
			return !usage.Idle() && cluster.UsageOn(excess, usage.Partition).Allocated.Exceeds(resource.Zero())
		}):
			suspects = append(suspects, p)
		default:
			p.suspected = time.Time{}
		}
	}
	if len(impossible) == 1 && impossible[0].absorb(excess, read) || len(suspects) == 1 && suspects[0].absorb(excess, read) {
		return
	}
	for _, p := range suspects {
		p.unknown, p.suspected = true, read
	}
}

// absorb puts the whole excess down to this application, if it has that much.
func (p *placement) absorb(excess []cluster.Usage, read time.Time) bool {
	truth := subtract(p.usage(), excess)
	if slices.ContainsFunc(truth, belowZero) {
		return false
	}
	p.infer(truth, read)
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

func withPlacements(listed *reply.Applications, corrected map[string]*placement, types resource.Types) *reply.Applications {
	if len(corrected) == 0 {
		return listed
	}
	result, translate := *listed, translateREST(types, listed.Types)
	result.Applications = slices.Clone(listed.Applications)
	for i := range result.Applications {
		entry := &result.Applications[i]
		p := corrected[entry.ID]
		if p == nil {
			continue
		}
		entry.Usages = slices.Clone(entry.Usages)
		truth := p.usage()
		for u := range entry.Usages {
			usage := &entry.Usages[u]
			usage.Used = translate(cluster.UsageOn(truth, usage.Partition).Allocated)
			if p.unknown {
				usage.Used = nil
			}
		}
	}
	return &result
}
