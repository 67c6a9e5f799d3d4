package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// candidate is a demand as it would be after any change to its request, with the obstacles that it would then meet.
type candidate struct {
	wait.Demand
	change *RequestChange
	// contested is true if the nodes have room for it, but not for its rivals as well.
	contested bool
}

func (a candidate) lacksRoom() bool { return a.contested || a.Meets(wait.ClassNodes|wait.ClassRoom) }

func (a candidate) permanent() bool { return len(a.Obstacles) > 0 && a.Obstacles[0].Permanent }

// cures returns the cure of each demand. Those on one partition share their settings.
func (v *leafView) cures(demands []wait.Demand) []Cure {
	candidates := make([]candidate, len(demands))
	for i, d := range demands {
		candidates[i] = v.bestCandidate(d)
	}
	needsSettings := func(a candidate) bool {
		return !a.LacksNodes() && (a.Meets(wait.ClassLimit) || a.change != nil)
	}
	proposals := map[string]*proposal{}
	for _, partition := range v.Partitions {
		proposals[partition.Name] = v.plan(partition.Name, slices.DeleteFunc(slices.Clone(candidates), func(a candidate) bool {
			return a.Partition != partition.Name || !needsSettings(a)
		}))
	}
	agree(proposals)
	cures := make([]Cure, len(demands))
	for i, a := range candidates {
		var own []Setting
		if planned := proposals[a.Partition]; planned != nil && needsSettings(a) {
			own = planned.settings
		}
		cures[i] = v.cure(demands[i], a, own)
	}
	return cures
}

func (v *leafView) cure(original wait.Demand, a candidate, settings []Setting) Cure {
	cure := Cure{Settings: []Setting{}, RequestChange: a.change, NeedsRoom: a.lacksRoom(), Contested: a.contested}
	var advice []string
	switch {
	case len(original.Obstacles) == 0:
		cure.Remedy = RemedyUnknown
		advice = append(advice, "No change is sure to help, and the wait may last. Hadoop's diagnostics or the ResourceManager's log may say more.")
	case a.change != nil:
		cure.Remedy = RemedyRequest
		advice = append(advice, v.describeChange(original, a))
	case a.LacksNodes():
		cure.Remedy = RemedyNodes
		advice = append(advice, "No setting helps. It takes a node that can hold the container, or a request for less. "+
			"The queue's limits grow with the partition, so ask again once the node is there.")
	case len(settings) > 0 && (a.permanent() || !a.lacksRoom()):
		cure.Remedy = RemedySettings
	default:
		cure.Remedy, cure.LaterSettings = RemedyTime, settings
		settings = nil
		advice = append(advice, v.describeTime(a, len(cure.LaterSettings) > 0))
	}
	if len(settings) > 0 {
		cure.Settings = settings
		advice = append(advice, v.describeSettings(a))
	}
	if a.lacksRoom() && (cure.Remedy == RemedySettings || cure.Remedy == RemedyRequest) {
		advice = append(advice, stillWaits(a))
	}
	if cure.Blockers = v.nameBlockers(v.blockersOf(a)); len(cure.Blockers) > 0 {
		cure.NeedsRoom = true
		advice = append(advice, describeBlockers(cure.Blockers))
	}
	if down := v.nodesDown(original); len(down) > 0 {
		advice = append(advice, fmt.Sprintf("These nodes could hold it as it is, but are down: %s.", wording.Abridge(down)))
	}
	cure.Advice = strings.Join(advice, " ")
	return cure
}

func stillWaits(a candidate) string {
	if a.contested {
		return "Other waiting work can then still take the room first."
	}
	return "It will then still wait for room on the nodes."
}

func (v *leafView) describeSettings(a candidate) string {
	text := "Make these settings together in capacity-scheduler.xml, and run yarn rmadmin -refreshQueues."
	if !v.isCapacity() {
		text = "Make these settings in the allocation file, which the ResourceManager reloads by itself."
	}
	switch {
	case a.change != nil:
	case !a.permanent():
		text += " Without them, it waits until other work ends."
	case a.Meets(wait.ClassMaximum) && !a.Has(wait.ReasonZeroMax):
		text += " A container that fits the maximum would do as well."
	}
	return text
}

func (v *leafView) describeTime(a candidate, later bool) string {
	if !a.lacksRoom() {
		return "It starts when other work ends. No setting could be worked out from what the ResourceManager shows now."
	}
	if a.contested {
		return "It is sure to start only when other work ends or a node joins. " +
			"Raising its limits also frees other waiting work, and the nodes have no room for all of it."
	}
	text := "Only time will help: it starts when other work ends, or when a node joins."
	if later {
		text += " Raising its limits starts nothing before then."
	}
	part := on(v.leaf, a.Partition)
	withinGuarantee := a.Need != nil && part.Guaranteed.Complete() && !part.Allocated.Add(a.Need).Exceeds(part.Guaranteed)
	if withinGuarantee && v.isCapacity() && !v.anyPreemptable() {
		text += " The queue is below its guarantee, but preemption is off, so nothing is taken back for it."
	}
	return text
}

func (v *leafView) anyPreemptable() bool {
	for leaf := range v.Root.Leaves() {
		if leaf.Preemptable != cluster.Some(false) {
			return true
		}
	}
	return false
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
