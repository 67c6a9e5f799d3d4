package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// candidate is a demand as it would be after any change to its request, with the obstacles that it would then meet.
type candidate struct {
	wait.Demand
	change *RequestChange
	// contested is true if the nodes have room for it, but not for its rivals as well.
	contested bool
	rank      rank
}

func (a candidate) lacksRoom() bool { return a.contested || a.Meets(wait.ClassNodes|wait.ClassRoom) }

func (a candidate) permanent() bool { return len(a.Obstacles) > 0 && a.Obstacles[0].Permanent }

// maxOtherCandidates is how many other requests a cure offers as alternatives.
const maxOtherCandidates = 2

// cures returns the cure of each demand. Those on one partition share their settings.
func (v *leafView) cures(demands []wait.Demand) []Cure {
	candidates, limited := make([][]candidate, len(demands)), map[string][]candidate{}
	for i, d := range demands {
		candidates[i] = v.candidates(d)
		if best := candidates[i][0]; v.needsSettings(best) {
			limited[best.Partition] = append(limited[best.Partition], best)
		}
	}
	proposals, variants := map[string]*proposal{}, map[string][]*proposal{}
	for partition, here := range limited {
		proposals[partition] = v.plan(partition, here, variant{})
		for _, way := range proposals[partition].variants {
			variants[partition] = append(variants[partition], v.plan(partition, here, way))
		}
	}
	agree(proposals)
	cures := make([]Cure, len(demands))
	for i, d := range demands {
		best := candidates[i][0]
		switch {
		case v.needsSettings(best):
			cures[i] = v.cure(d, best, proposals[best.Partition])
			for _, other := range variants[best.Partition] {
				cures[i].offer(v.cure(d, best, other))
			}
		case best.change != nil:
			cures[i] = v.cure(d, best, &proposal{})
			cures[i].offer(v.cure(d, best, v.plan(best.Partition, []candidate{best}, variant{lead: "To run all of its containers at once, raise its limits too."})))
		case len(d.Obstacles) == 0 && v.mayBeHeldUnseen(d.Application):
			cures[i] = v.cure(d, best, &proposal{doubt: unseenUserLimit})
			cures[i].offer(v.cure(d, best, v.plan(d.Partition, []candidate{best}, usersAppLimit())))
		case v.amShareIsUnseen(d):
			cures[i] = v.cure(d, best, &proposal{doubt: unseenAMShare})
		default:
			cures[i] = v.cure(d, best, &proposal{})
		}
		for _, other := range distinct(candidates[i])[1:] {
			planned := &proposal{}
			if v.needsSettings(other) {
				planned = v.plan(other.Partition, []candidate{other}, variant{})
			}
			cures[i].offer(v.cure(d, other, planned))
		}
		if down := v.nodesDown(d); len(down) > 0 {
			cures[i].Advice += fmt.Sprintf(" These nodes are large enough for it, but are down: %s.", wording.Abridge(down))
		}
	}
	return cures
}

func (v *leafView) needsSettings(a candidate) bool {
	return !a.LacksNodes() && (a.Meets(wait.ClassLimit) || a.change != nil && !v.canAccess(v.leaf, a.Partition))
}

// distinct keeps the best few candidates, and of those that differ only in the size of a container the best one.
func distinct(candidates []candidate) (kept []candidate) {
	for _, a := range candidates {
		resized := func(a candidate) bool { return a.change != nil && a.change.Resources != nil }
		if len(kept) <= maxOtherCandidates && (!resized(a) || !slices.ContainsFunc(kept, resized)) {
			kept = append(kept, a)
		}
	}
	return kept
}

// offer adds an alternative, unless it changes nothing or the same as the cure.
func (c *Cure) offer(other Cure) {
	changes := func(c Cure) string { return fmt.Sprint(c.Settings, c.LaterSettings) }
	idle := other.RequestChange == nil && len(other.Settings)+len(other.LaterSettings) == 0
	if !idle && (other.RequestChange != c.RequestChange || changes(other) != changes(*c)) {
		c.Alternatives = append(c.Alternatives, other)
	}
}

func (v *leafView) cure(original wait.Demand, a candidate, p *proposal) Cure {
	cure := Cure{
		Settings: []Setting{}, RequestChange: a.change, NeedsRoom: a.lacksRoom(), Contested: a.contested,
		Effects: v.effects(original, a, p), InStore: v.Store.Mutable(), NeedsUserName: p.needsUserName, Uncertain: p.doubt != "",
	}
	if heldByScheduler(original) {
		return v.awaitScheduler(original, cure)
	}
	preempts := slices.ContainsFunc(cure.Effects, func(effect Effect) bool { return effect.Preemption })
	advice := []string{p.lead}
	switch {
	case len(original.Obstacles) == 0 && len(p.settings) == 0:
		cure.Remedy = RemedyUnknown
		advice = append(advice, "No change is sure to help, and the wait may last. Hadoop's diagnostics or the ResourceManager's log may say more.")
	case a.change != nil:
		cure.Remedy = RemedyRequest
		advice = append(advice, v.describeChange(original, a))
	case a.LacksNodes():
		cure.Remedy = RemedyNodes
		advice = append(advice, "No setting helps. Add a node that is large enough for the container, or ask for less. "+
			"The queue's limits grow with the partition, so ask again once the node is there.")
	case len(p.settings) > 0 && (a.permanent() || !a.lacksRoom()):
		cure.Remedy = RemedySettings
	default:
		cure.Remedy, cure.LaterSettings = RemedyTime, p.settings
		advice = append(advice, v.describeTime(a, len(p.settings) > 0, preempts))
	}
	if len(p.settings) > 0 && cure.Remedy != RemedyTime {
		cure.Settings = p.settings
		advice = append(advice, v.describeSettings(a), p.note)
	}
	if len(p.settings) > 0 && cure.InStore && !p.needsUserName {
		cure.Command = v.command(p.settings)
	}
	if p.needsUserName {
		advice = append(advice, "Write the user's name in place of "+withheldUser+", or the change does nothing. The explain command shows the name.")
	}
	if advice = append(advice, p.doubt); a.lacksRoom() && (cure.Remedy == RemedySettings || cure.Remedy == RemedyRequest) {
		advice = append(advice, stillWaits(a, preempts))
	}
	if cure.Blockers = v.nameBlockers(v.blockersOf(a)); len(cure.Blockers) > 0 {
		cure.NeedsRoom = true
		advice = append(advice, describeBlockers(cure.Blockers))
	}
	cure.Advice = strings.Join(slices.DeleteFunc(advice, func(text string) bool { return text == "" }), " ")
	return cure
}

// nodesDown names the nodes whose absence is all that makes a demand impossible.
func (v *leafView) nodesDown(d wait.Demand) (names []string) {
	if !d.Meets(wait.ClassNodes) {
		return nil
	}
	for _, node := range v.Nodes.Value {
		down := node.State.Down()
		if down && node.Partition == d.Partition && node.Capacity != nil && !d.Need.Exceeds(node.Capacity) {
			names = append(names, node.ID)
		}
	}
	return names
}
