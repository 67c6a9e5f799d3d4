package explain

import (
	"math"
	"slices"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// withheldUser stands for a user's name in a setting.
const withheldUser = "USER"

// settings gathers the changes for one leaf. Where two partitions need the same key, the value of higher rank serves both.
type settings struct {
	byKey map[string]rankedSetting
}

type rankedSetting struct {
	Setting
	rank float64
}

func (s *settings) get(keys []string) (found []Setting) {
	for _, key := range keys {
		found = append(found, s.byKey[key].Setting)
	}
	return found
}

// planner works out the settings that let some of a leaf's demands start on one partition.
// It raises each limit that would stop them, be it proved now or only met next, and by no more than they need.
type planner struct {
	*leafView
	partition string
	attempts  []attempt
	// lineage runs from root to the leaf.
	lineage []*cluster.Queue
	// wanted is how much more the leaf is to hold.
	wanted resource.Vector

	all  *settings
	keys []string
}

// plan adds the settings to all, and returns their keys.
func (v *leafView) plan(partition string, attempts []attempt, all *settings) []string {
	p := &planner{leafView: v, partition: partition, attempts: attempts, lineage: v.Root.Lineage(v.leaf.Path), all: all}
	if !v.size(partition).Complete() {
		return nil
	}
	p.wanted = p.wantedAmounts()
	switch {
	case v.isCapacity():
		p.planCapacity()
	case v.Scheduler == cluster.Fair:
		p.planFair()
	}
	return p.keys
}

// wantedAmounts is all that the leaf waits for and could get, since older requests are served first.
// It is no more than is free, but enough for one container.
func (p *planner) wantedAmounts() resource.Vector {
	pending, largest := on(p.leaf, p.partition).Pending.Or(resource.Zero()), resource.Zero()
	for _, d := range p.inspector.Demands(p.leaf) {
		if d.Partition == p.partition && d.Whole && (attempt{Demand: d}).lacksNodes() {
			pending = pending.Sub(times(d.Need, d.Containers))
		}
	}
	listed := resource.Zero()
	for _, a := range p.attempts {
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
	part, own := on(queue, p.partition), on(p.leaf, p.partition)
	used := p.each(func(position int) int64 {
		if p.isCapacity() {
			return at(part.Allocated, position) + at(part.Reserved, position) - at(own.Reserved, position)
		}
		return at(part.Allocated, position)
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
	for _, a := range p.attempts {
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
	return p.each(func(position int) int64 { return min(at(amounts, position), at(p.size(p.partition), position)) })
}

// covers is false only if some enforced amount is known to be above the limit's.
func (p *planner) covers(limit, amounts resource.Vector) bool {
	return !slices.ContainsFunc(p.inspector.Enforced(), func(position int) bool {
		most, known := limit.At(position)
		return known && at(amounts, position) > most
	})
}

// ratio is the largest share that the amounts have of a whole, over the enforced resources that the whole has.
func (p *planner) ratio(amounts, whole resource.Vector) (largest float64) {
	for _, position := range p.inspector.Enforced() {
		if total := at(whole, position); total > 0 {
			largest = max(largest, float64(at(amounts, position))/float64(total))
		}
	}
	return largest
}

func (v *leafView) each(amount func(position int) int64) resource.Vector {
	amounts := make(resource.Vector, len(v.Types))
	for position := range amounts {
		amounts[position] = amount(position)
	}
	return amounts
}

func (p *planner) meets(reasons ...wait.Reason) bool {
	return slices.ContainsFunc(p.attempts, func(a attempt) bool { return a.Has(reasons...) })
}

// why words a setting's purpose, and marks one that is not in the way yet.
func (p *planner) why(purpose string, reasons ...wait.Reason) string {
	if p.meets(reasons...) {
		return purpose
	}
	return purpose + ", which would stop it next"
}

func (p *planner) set(setting Setting, rank float64) {
	if old, known := p.all.byKey[setting.Key]; !known || rank >= old.rank {
		p.all.byKey[setting.Key] = rankedSetting{setting, rank}
	}
	p.keys = appendNew(p.keys, setting.Key)
}

func (p *planner) userInKey(name string) string {
	if p.options.ShowUsers {
		return name
	}
	return withheldUser
}

func times(amounts resource.Vector, count int64) resource.Vector {
	return amounts.Map(func(_ int, amount int64) int64 { return amount * count })
}

// roundUp goes to the next hundredth that is safely above the value, since Hadoop multiplies in single precision.
func roundUp(value float64) float64 { return math.Floor(value*100+1.001) / 100 }

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 32) }
