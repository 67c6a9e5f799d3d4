package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func (p *planner) planCapacity() {
	p.grantAccess()
	if part := on(p.leaf, p.partition); part.Guaranteed.IsZero() && part.Max.IsZero() {
		if p.guarantee || p.refusesMaximumAlone() {
			p.grantShares(nil, p.wanted)
		} else {
			p.variants = append(p.variants, variant{guarantee: true, lead: "To get room more reliably, give the queue a larger guarantee."})
		}
	}
	p.raiseMaximums()
	p.raiseAppLimits()
	p.raiseAMLimits()
	p.raiseUserLimits()
	if slices.ContainsFunc(p.variants, func(way variant) bool { return way.guarantee }) && len(p.granted) == 0 {
		p.note = "With no guarantee, the queue gets only what the others leave idle."
		if p.leaf.Preemptable.Value {
			p.note += " Its own containers can be preempted when they want that back."
		}
	}
}

// refusesMaximumAlone reports whether Hadoop would want a capacity once a key names the label. It does for root,
// whose children then have to divide all of it, and for a parent whose children have percentages of it already.
// In amounts, no way to write "no guarantee" works in both queue modes, so that takes knowing the mode.
func (p *planner) refusesMaximumAlone() bool {
	if hasAmounts(p.leaf) && p.publishesAppLimits() && len(p.draft().modes) > 1 {
		return true
	}
	hasPercentage := func(queue *cluster.Queue) bool {
		return !hasWeight(queue) && on(queue, p.partition).Settings.Capacity.Value > 0
	}
	return p.nobodyHasLabel() || slices.ContainsFunc(p.lineage[1:], func(queue *cluster.Queue) bool {
		return !hasWeight(queue) && !hasPercentage(queue) && slices.ContainsFunc(queue.Children, hasPercentage)
	})
}

// setKey sets one of a queue's properties. A leaf of auto-create-child-queue has only its parent's template.
func (p *planner) setKey(queue *cluster.Queue, name, value, why string) {
	path := queue.Path
	if queue.Settings.LegacyTemplate {
		path, name = p.parentOf(queue).Path, limits.LeafQueueTemplate+"."+name
	}
	p.set(Setting{Key: capacity.Prefix + path + "." + name, Value: value, Why: why, path: path})
	p.changed[queue] = true
}

func (p *planner) setOnPartition(queue *cluster.Queue, name, value, why string) {
	p.setKey(queue, capacity.PartitionKey(p.partition, name), value, why)
}

func (v *leafView) parentOf(queue *cluster.Queue) *cluster.Queue {
	return v.Root.Find(queue.Path[:strings.LastIndexByte(queue.Path, '.')])
}

func (p *planner) grantAccess() {
	for _, queue := range p.lineage {
		if !p.canAccess(queue, p.partition) {
			labels := append(slices.Clone(queue.Settings.Labels), p.partition)
			labels = slices.DeleteFunc(labels, func(label string) bool { return strings.TrimSpace(label) == "" })
			p.setKey(queue, capacity.LabelsSetting, strings.Join(labels, ","), "Lets "+queue.Path+" ask for the label")
			p.opened = append(p.opened, queue)
		}
	}
}

// raiseMaximums goes from the top down, since a percentage is of the parent's maximum as it will be.
// So it names the queue whose setting binds, which need not be the one that is at its maximum.
func (p *planner) raiseMaximums() {
	targets := p.maximumTargets()
	for i, queue := range p.lineage {
		if i == 0 || targets[i] == nil {
			continue
		}
		d, parent := p.draft(), p.lineage[i-1]
		keys, _ := d.keys(queue, parent)
		_, maximum := d.amounts(queue)
		if keys.MaxAmounts != nil {
			maximum = p.least(maximum, keys.MaxAmounts.Values)
		}
		if p.covers(maximum, targets[i]) {
			continue
		}
		// Legacy mode takes a maximum without a capacity, but only beside percentages and weights.
		if keys.Vector == nil && (hasAmounts(queue) || slices.Contains(d.modes, false)) {
			p.setNoShare(queue, parent)
		}
		value := p.editMaximum(queue, parent, maximum.Max(targets[i]))
		_, raised := d.amounts(queue)
		why := p.whyMaximum(queue, raised)
		if p.mayHaveNoMaximum(queue, parent) {
			why += ". It may be 100 already, which Hadoop does not show under a parent's 0"
		}
		p.setOnPartition(queue, limits.MaximumCapacity, value, why)
	}
}

// editMaximum makes a queue's maximum in the draft cover a target, and returns the setting's value.
func (p *planner) editMaximum(queue, parent *cluster.Queue, target resource.Vector) string {
	d, part := p.draft(), on(queue, p.partition)
	if hasMaxAmounts(queue, part) {
		target = larger(target, part.Settings.MaxAmounts)
		d.edit(queue, parent, func(keys *capacity.PartitionSetting) { keys.MaxAmounts, keys.MaxVector = d.inAmounts(target) })
		return p.capacityAmounts(target)
	}
	setPercent := func(percent int) {
		d.edit(queue, parent, func(keys *capacity.PartitionSetting) {
			keys.MaxFraction, keys.MaxVector = float32(percent)/100, d.uniform(capacity.Percent, float64(percent))
		})
	}
	percent := 100 // Any other could be below the one that is set.
	if !p.mayHaveNoMaximum(queue, parent) {
		percent, _ = p.search(1, 100, setPercent, func() bool {
			_, raised := d.amounts(queue)
			return p.covers(raised, target)
		})
	}
	setPercent(percent)
	return strconv.Itoa(percent)
}

// mayHaveNoMaximum reports whether a queue's maximum-capacity can be 100 as well as 0. See draft.keys.
func (p *planner) mayHaveNoMaximum(queue, parent *cluster.Queue) bool {
	part := on(queue, p.partition)
	return parent != p.Root && on(parent, p.partition).Max.IsZero() && part.Settings.MaxCapacity == cluster.Some(100.0) && !hasMaxAmounts(queue, part)
}

// maximumTargets has what each maximum of the lineage has to cover, or nil. A parent's covers its child's.
func (p *planner) maximumTargets() []resource.Vector {
	targets := make([]resource.Vector, len(p.lineage))
	var below resource.Vector
	for i, queue := range slices.Backward(p.lineage) {
		targets[i] = larger(larger(p.maximumWanted(queue), below), p.granted[place{queue, p.partition}])
		below = targets[i]
		// Hadoop refuses amounts above the parent's, also in a resource that is not short.
		if below != nil && hasAmounts(queue) {
			below = larger(below, on(queue, p.partition).Settings.MaxAmounts)
		}
	}
	return targets
}

// larger is Max for vectors that can be nil, which here means none.
func larger(a, b resource.Vector) resource.Vector {
	if a == nil || b == nil {
		return a.Or(b)
	}
	return a.Max(b)
}

func (p *planner) capacityAmounts(amounts resource.Vector) string {
	var parts []string
	for position, kind := range p.Types {
		if amount := at(amounts, position); amount > 0 || position < resource.FirstCustom {
			parts = append(parts, kind.Name+"="+strconv.FormatInt(amount, 10))
		}
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// leafLimits is what the leaf's limits on users and AMs will follow from, after the changes so far.
func (p *planner) leafLimits() (limits.Leaf, []limits.User) {
	leaf, users := p.inspector.Limits(p.leaf, p.partition)
	c := leaf.Calculator
	if d := p.drafts[p.partition]; d != nil {
		guaranteed, maximum := d.amounts(p.leaf)
		leaf.Guaranteed, leaf.Max = c.Of(guaranteed), c.Of(maximum)
	}
	leaf.Minimum = c.Of(p.minimumAllocation())
	leaf.UserLimitFactor = cmp.Or(p.factor, leaf.UserLimitFactor)
	leaf.MinimumUserLimitPercent = cmp.Or(p.percent, leaf.MinimumUserLimitPercent)
	return leaf, users
}
