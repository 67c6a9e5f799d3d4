package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// withheldUser stands for a user's name in a setting.
const withheldUser = "USER"

// planner works out the settings that let some of a leaf's demands start on one partition.
// It raises each limit that would stop them, be it proved now or only met next, and by no more than they need.
type planner struct {
	*leafView
	*proposal
	partition  string
	candidates []candidate
	// wanted is how much more the leaf is to hold.
	wanted resource.Vector
}

// proposal is the settings of one cure, with what follows from them.
type proposal struct {
	settings []Setting
	// guarantees has the leaf's new one on each partition, or a little less.
	guarantees map[string]resource.Vector
	// granted has the guarantees that were set, which the maximums have to cover.
	granted, maximums map[place]resource.Vector
	// factor and percent are the leaf's new user-limit-factor and minimum-user-limit-percent, or 0.
	factor, percent float32
}

type place struct {
	queue     *cluster.Queue
	partition string
}

func (v *leafView) plan(partition string, candidates []candidate) *proposal {
	p := &planner{
		leafView: v, partition: partition, candidates: candidates,
		proposal: &proposal{guarantees: map[string]resource.Vector{}, maximums: map[place]resource.Vector{}, granted: map[place]resource.Vector{}},
	}
	// What follows from a partition's size is wrong until its nodes are back.
	if len(candidates) == 0 || !v.size(partition).Complete() || v.NodesRejoining {
		return p.proposal
	}
	p.wanted = p.wantedAmounts()
	switch {
	case v.isCapacity():
		p.planCapacity()
	case v.Scheduler == cluster.Fair:
		p.planFair()
	}
	return p.proposal
}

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
		if r.Partition == p.partition && r.leaf != p.leaf && queue.Find(r.leaf.Path) != nil {
			wanted = wanted.Add(r.amounts())
		}
	}
	wanted = p.withinPartition(wanted.Add(p.heldBackUnder(queue)))
	if p.covers(part.Max, wanted) {
		return nil
	}
	return p.withinPartition(wanted.Add(p.reservable()))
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
		if p.isCapacity() && r.Partition == p.partition && !counted[r.leaf] && queue.Find(r.leaf.Path) != nil &&
			r.Has(wait.ReasonZeroMax, wait.ReasonQueueMax) {
			total, counted[r.leaf] = total.Add(p.headroom([]*cluster.Queue{r.leaf}, p.partition, false)), true
		}
	}
	return total
}

func (p *planner) withinPartition(amounts resource.Vector) resource.Vector {
	return p.least(amounts, p.size(p.partition))
}

func (p *planner) meets(reason wait.Reason) bool {
	return slices.ContainsFunc(p.candidates, func(a candidate) bool { return a.Has(reason) })
}

// why words a setting's purpose, and marks one that is not in the way yet.
func (p *planner) why(purpose string, reason wait.Reason) string {
	if p.meets(reason) {
		return purpose
	}
	return purpose + ", which would stop it next"
}

func (p *planner) whyMaximum(queue *cluster.Queue) string {
	purpose := "Raises the maximum of " + queue.Path
	if slices.ContainsFunc(p.candidates, func(a candidate) bool { return a.Meets(wait.ClassMaximum) }) {
		return purpose
	}
	return p.why(purpose, wait.ReasonQueueMax)
}

func (p *planner) set(setting Setting) {
	if i := slices.IndexFunc(p.settings, func(old Setting) bool { return old.Key == setting.Key }); i >= 0 {
		p.settings[i] = setting
	} else {
		p.settings = append(p.settings, setting)
	}
}

func (p *planner) userInKey(name string) string {
	if p.options.ShowUsers {
		return name
	}
	return withheldUser
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 32) }

// agree gives a limit that several proposals raise its highest value in all of them, so that none undoes another.
func agree(proposals map[string]*proposal) {
	highest := map[string]float64{}
	for range 2 { // The first round finds the values, and the second hands them out.
		for _, p := range proposals {
			for i, setting := range p.settings {
				if value, err := strconv.ParseFloat(setting.Value, 64); err == nil && !strings.HasSuffix(setting.Key, "."+limits.Capacity) {
					if value < highest[setting.Key] && value > 0 {
						p.settings[i].Value = number(highest[setting.Key])
					}
					highest[setting.Key] = max(highest[setting.Key], value)
				}
			}
		}
	}
}
