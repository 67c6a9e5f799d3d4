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
		p.grantShares(resource.Zero())
	}
	p.raiseMaximums()
	p.raiseAppLimits()
	p.raiseAMLimits()
	p.raiseUserLimits()
}

// setKey sets one of a queue's properties. A leaf of auto-create-child-queue has only its parent's template.
func (p *planner) setKey(queue *cluster.Queue, name, value, why string) {
	path := queue.Path
	if queue.Settings.LegacyTemplate {
		path, name = path[:strings.LastIndexByte(path, '.')], limits.LeafQueueTemplate+"."+name
	}
	p.set(Setting{Key: capacity.Prefix + path + "." + name, Value: value, Why: why})
}

func (p *planner) setOnPartition(queue *cluster.Queue, name, value, why string) {
	p.setKey(queue, capacity.PartitionKey(p.partition, name), value, why)
}

func (p *planner) grantAccess() {
	for _, queue := range p.lineage {
		if !p.canAccess(queue, p.partition) {
			labels := append(slices.Clone(queue.Settings.Labels), p.partition)
			labels = slices.DeleteFunc(labels, func(label string) bool { return strings.TrimSpace(label) == "" })
			p.setKey(queue, capacity.LabelsSetting, strings.Join(labels, ","), "Lets "+queue.Path+" ask for the label")
		}
	}
}

// raiseMaximums goes from the top down, since a percentage is of the parent's maximum as it will be.
// So it names the queue whose setting binds, which need not be the one that is at its maximum.
func (p *planner) raiseMaximums() {
	targets := p.maximumTargets()
	parent := maximum{amounts: p.size(p.partition), fraction: 1}
	for i, queue := range p.lineage[1:] {
		part, target := on(queue, p.partition), targets[i+1]
		if hasAmounts(queue) || hasMaxAmounts(part) {
			parent = maximum{amounts: p.raiseMaxAmounts(queue, on(p.lineage[i], p.partition), parent.amounts, target)}
		} else {
			percent := part.Settings.MaxCapacity.Or(cluster.Some(100.0)).Value
			enough := func(percent int) bool { return p.covers(p.percentOf(parent, float64(percent)).amounts, target) }
			// Hadoop gives a maximum of 0 to a queue that has no key at all for a label.
			unconfigured := part.Max.IsZero() && p.granted[place{queue, p.partition}] == nil && !part.Settings.MaxCapacity.Known
			if unconfigured || percent < 100 && !p.covers(p.percentOf(parent, percent).amounts, target) {
				raised, _ := limits.Smallest(int(percent), 100, enough)
				percent = float64(raised)
				p.setOnPartition(queue, limits.MaximumCapacity, number(percent), p.whyMaximum(queue))
			}
			parent = p.percentOf(parent, percent)
		}
		p.maximums[place{queue, p.partition}] = parent.amounts
	}
}

// raiseMaxAmounts returns the maximum that a queue in absolute mode will have. With none of its own it has its parent's.
func (p *planner) raiseMaxAmounts(queue *cluster.Queue, parent *cluster.QueuePartition, inherited, target resource.Vector) resource.Vector {
	part := on(queue, p.partition)
	own := part.Settings.MaxAmounts
	if own == nil && !part.Max.IsZero() && !slices.Equal(part.Max, parent.Max) {
		own = part.Max // Outside legacy mode, a percentage can cap amounts.
	}
	if own == nil {
		return inherited
	}
	if target != nil && !p.covers(own, target) {
		own = own.Max(target)
		p.setOnPartition(queue, limits.MaximumCapacity, p.capacityAmounts(own), p.whyMaximum(queue))
	}
	return p.least(own, inherited)
}

// maximum is a queue's, with the fraction of the partition that it comes from, or 0.
type maximum struct {
	amounts  resource.Vector
	fraction float32
}

// percentOf takes the lower of what legacy mode and capacity vectors make of a percentage. The mode is not published.
func (p *planner) percentOf(parent maximum, percent float64) maximum {
	own := maximum{fraction: float32(percent) / 100 * parent.fraction}
	own.amounts = parent.amounts.Map(func(_ int, amount int64) int64 { return int64(float64(amount) * percent / 100) })
	if parent.fraction > 0 {
		own.amounts = p.least(own.amounts, limits.Part(p.size(p.partition), own.fraction))
	}
	return own
}

// hasAmounts reports whether a queue is in absolute mode.
func hasAmounts(queue *cluster.Queue) bool {
	return slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool { return part.Settings.Amounts != nil })
}

// hasMaxAmounts reports whether a maximum in amounts is in force. Legacy mode ignores one beside a percentage.
func hasMaxAmounts(part *cluster.QueuePartition) bool {
	memory := at(part.Settings.MaxAmounts, resource.Memory)
	return memory > 0 && memory == at(part.Max, resource.Memory)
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
	leaf.Guaranteed = c.Of(p.guarantees[p.partition].Or(leaf.Guaranteed.Export()))
	leaf.Max = c.Of(p.maximums[place{p.leaf, p.partition}].Or(leaf.Max.Export()))
	leaf.Minimum = c.Of(p.minimumAllocation())
	leaf.UserLimitFactor = cmp.Or(p.factor, leaf.UserLimitFactor)
	leaf.MinimumUserLimitPercent = cmp.Or(p.percent, leaf.MinimumUserLimitPercent)
	return leaf, users
}
