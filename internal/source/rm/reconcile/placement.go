package reconcile

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// When a node changes label, an application's resourceInfo drifts as its leaf's books do. Its total stays right.
// This file finds out on which partitions that total is: from the application's containers, or from the nodes where
// they leave one answer (nodesums.go). Both join replies of different moments, so a new drift takes a second witness.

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
	// refuted is true once off has left the application with less than nothing. A new container can hide that again.
	refuted bool
	// exposed is when it was seen to hold something on a partition that a node had just left or joined.
	exposed time.Time
	// guess is another off, which the nodes suggested at guessed and have yet to confirm.
	guess   []cluster.Usage
	guessed time.Time
	// unlisted is the read at which the list lacked it, or zero.
	unlisted time.Time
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
	d.keepUnlisted(placements, replies.Finishing == nil, now)
	if now.After(d.relabelledAt) && (replies.Scheduler != nil || d.leaves == nil) {
		d.relabelled = nil
	}
	corrected := map[string]*placement{}
	for _, p := range placements {
		p.refuted = p.refuted || p.impossible()
		d.booked[p.entry.ID] = p.booked
		unchecked := !p.suspected.IsZero() && (now.Sub(p.exposed) < nodesReportWithin || !p.guessed.IsZero())
		if p.unknown = p.unknown || p.refuted || unchecked; p.unknown {
			p.suspected = now
		}
		switch {
		case hidden(p.entry) || p.suspected.IsZero():
		case p.refuted:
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

// keepUnlisted starts the memory anew. While the finishing applications are still to be read, it keeps what it has of
// those that the list lacks, for this one read.
func (d *drift) keepUnlisted(placements []*placement, finishingUnread bool, now time.Time) {
	known, booked := d.applications, d.booked
	d.applications, d.booked = map[string]applicationDrift{}, make(map[string][]cluster.Usage, len(placements))
	if !finishingUnread {
		return
	}
	listed := make(map[string]bool, len(placements))
	for _, p := range placements {
		listed[p.entry.ID] = true
	}
	keep := func(id string) {
		p := known[id]
		if listed[id] || !p.unlisted.IsZero() && !p.unlisted.Equal(now) {
			return
		}
		if d.relabelled != nil {
			p.suspected, p.exposed = now, now
		}
		p.unlisted = now
		d.applications[id], d.booked[id] = p, booked[id]
	}
	for id := range known {
		keep(id)
	}
	for id := range booked {
		keep(id)
	}
}

func (r *reconciler) readPlacements() (placements []*placement) {
	replies, snapshot, d, now := r.replies, r.snapshot, &r.memory.drift, r.now()
	translate := translateREST(replies.Applications.Types, snapshot.Types)
	var labels, later map[string]string
	if len(replies.Containers) > 0 {
		labels, later = partitionsOfNodes(replies.Nodes), partitionsOfNodes(replies.NodesAgain)
	}
	for entry := range liveEntries(replies.Applications) {
		if entry.Usages == nil {
			continue
		}
		p := &placement{applicationDrift: d.applications[entry.ID], entry: entry, total: resource.Zero()}
		for _, usage := range entry.Usages {
			amounts := translate(usage.Used)
			p.booked, p.total = append(p.booked, holding(usage.Partition, amounts)), p.total.Add(amounts)
		}
		p.unlisted = time.Time{}
		if now.Sub(p.suspected) > suspicionLasts && p.guessed.IsZero() {
			p.suspected = time.Time{}
		}
		if len(p.partitionsAmong(func(partition string) bool { return d.relabelled[partition] })) > 1 {
			p.suspected = now
			if slices.ContainsFunc(p.booked, func(usage cluster.Usage) bool { return d.relabelled[usage.Partition] && !usage.Idle() }) {
				p.exposed = now
			}
		}
		// A node's new label can be read a scrape later than the shift that it makes.
		if before := d.booked[entry.ID]; before != nil && !hidden(entry) && isShift(subtract(p.booked, before)) {
			p.suspected = now
		}
		if p.total.IsZero() {
			p.prove(nil)
		} else if containers := replies.Containers[entry.ID]; containers != nil {
			p.unknown = p.suspected.Equal(now)
			r.placeByContainers(p, containers, labels, later)
		}
		placements = append(placements, p)
	}
	return placements
}

// isShift reports whether changes are a gain on one partition and a loss on another.
func isShift(changes []cluster.Usage) bool {
	return slices.ContainsFunc(changes, aboveZero) && slices.ContainsFunc(changes, belowZero)
}

func aboveZero(usage cluster.Usage) bool { return usage.Allocated.Any(positive) }

// placeByContainers needs them to add up to the total. Otherwise the application has changed since it was listed.
// A new drift also needs the nodes once more, since one that changes label after it was read looks just like it.
func (r *reconciler) placeByContainers(p *placement, listed *reply.Containers, labels, later map[string]string) {
	var truth []cluster.Usage
	left, held := p.total, true
	for _, container := range Containers(listed, r.snapshot) {
		if partition, known := labels[container.Node]; known {
			truth, left = cluster.AddUsage(truth, holding(partition, container.Resources)), left.Sub(container.Resources)
			held = held && later[container.Node] == partition
		}
	}
	switch {
	case !left.IsZero():
	case held || sameUsage(truth, p.usage()):
		p.prove(truth)
	default:
		p.unknown, r.doubts.NodesAgain = true, true
	}
}

func partitionsOfNodes(listed *reply.Nodes) map[string]string {
	partitions := map[string]string{}
	if listed != nil {
		for i := range listed.Nodes {
			partitions[listed.Nodes[i].ID] = listed.Nodes[i].Partition
		}
	}
	return partitions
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
