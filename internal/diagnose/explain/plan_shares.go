package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// grantShares gives the leaf a guarantee that covers least, and also the goal as far as an equal share does.
func (p *planner) grantShares(least, goal resource.Vector) {
	if p.nobodyHasLabel() {
		p.setOnPartition(p.Root, limits.Capacity, "100", "Gives root the label, for its children to divide")
	}
	if hasAmounts(p.leaf) {
		p.grantAmounts(least, goal)
		return
	}
	for i, queue := range p.lineage[1:] {
		// Each level below leaves its other queues something.
		p.grantFraction(queue, p.lineage[i], times(least, 1<<(len(p.lineage)-2-i)), goal)
	}
}

func (p *planner) nobodyHasLabel() bool {
	given := func(queue *cluster.Queue) bool { return !on(queue, p.partition).Guaranteed.IsZero() }
	return p.partition != cluster.DefaultPartition && !slices.ContainsFunc(p.Root.Children, given)
}

func (p *planner) guarantees(queue *cluster.Queue, amounts resource.Vector) func() bool {
	return func() bool {
		guaranteed, _ := p.draft().amounts(queue)
		return p.covers(guaranteed, amounts)
	}
}

// grantFraction sets a percentage or a weight, unless the queue's is enough.
func (p *planner) grantFraction(queue, parent *cluster.Queue, least, goal resource.Vector) {
	weighted, own := hasWeight(queue), p.configuredShare(queue)
	var siblings []*cluster.Queue
	var others float64
	for _, sibling := range parent.Children {
		comparable := hasWeight(sibling) == weighted && !hasAmounts(sibling) && !queue.Settings.LegacyTemplate
		if share := p.configuredShare(sibling); sibling != queue && comparable && share > 0 {
			siblings, others = append(siblings, sibling), others+share
		}
	}
	// A parent's children have to add up to 100 from the moment that it has the label.
	addsUp := weighted || queue.Settings.LegacyTemplate || p.granted[place{parent, p.partition}] == nil || math.Abs(own+others-100) < 0.01
	if own > 0 && addsUp && p.guarantees(queue, least)() {
		return
	}
	why := "Gives " + queue.Path + " a share of " + capacity.PartitionName(p.partition)
	setPercent := func(percent int) {
		switch part := float64(percent); {
		case !weighted:
			p.setShare(queue, parent, part, why)
			p.shrinkSiblings(queue, parent, siblings, others, 100-part)
		case len(siblings) == 0:
			p.setShare(queue, parent, 1, why)
		default:
			p.setShare(queue, parent, math.Ceil(100*others*part/(100-part))/100, why)
		}
	}
	percent := 100
	if len(siblings) > 0 || queue.Settings.LegacyTemplate {
		// The queue keeps the part that it has.
		lowest := min(int(own/cmp.Or(own+others, 1)*100)+1, 99)
		if !weighted {
			lowest = min(int(own)+1, 99)
		}
		percent, _ = p.search(1, max(100/(len(siblings)+1), 1), setPercent, p.guarantees(queue, goal))
		percent = max(percent, lowest)
		if needed, found := p.search(percent, 99, setPercent, p.guarantees(queue, least)); found {
			percent = needed
		}
	}
	setPercent(percent)
	p.granted[place{queue, p.partition}], _ = p.draft().amounts(queue)
}

// setShare sets a queue's weight if it has one on any partition, and else its percentage.
func (p *planner) setShare(queue, parent *cluster.Queue, share float64, why string) {
	d, value := p.draft(), number(share)
	d.edit(queue, parent, func(keys *capacity.PartitionSetting) {
		if hasWeight(queue) {
			keys.Weight, keys.Vector, value = float32(share), d.uniform(capacity.Weight, share), number(share)+"w"
		} else {
			keys.Fraction, keys.Vector = float32(share)/100, d.uniform(capacity.Percent, share)
		}
	})
	p.setOnPartition(queue, limits.Capacity, value, why)
}

// setNoShare gives a queue a capacity of nothing, in the mode of its other capacities.
func (p *planner) setNoShare(queue, parent *cluster.Queue) {
	why := "Lets " + queue.Path + " have a maximum on " + capacity.PartitionName(p.partition) + ", with no guarantee"
	// Legacy mode wants amounts on every label or on none. The other mode ignores amounts without memory.
	d := p.draft()
	if !hasAmounts(queue) || !d.modes[0] {
		p.setShare(queue, parent, 0, why)
		return
	}
	d.edit(queue, parent, func(keys *capacity.PartitionSetting) { keys.Amounts, keys.Vector = d.inAmounts(nil) })
	p.setOnPartition(queue, limits.Capacity, p.capacityAmounts(nil), why)
}

// shrinkSiblings keeps their proportions, in hundredths of a percent that add up exactly.
// Those with a critical queue keep what they have, if the others can spare enough.
func (p *planner) shrinkSiblings(queue, parent *cluster.Queue, siblings []*cluster.Queue, before, after float64) {
	var spared float64
	donors := slices.DeleteFunc(slices.Clone(siblings), func(sibling *cluster.Queue) bool {
		critical := slices.ContainsFunc(slices.Collect(sibling.All()), p.isCritical)
		if critical {
			spared += p.configuredShare(sibling)
		}
		return critical
	})
	if len(donors) > 0 && after-spared >= 1 {
		siblings, before, after = donors, before-spared, after-spared
	}
	var sum, given float64
	for i, sibling := range siblings {
		sum += p.configuredShare(sibling)
		// Each keeps a hundredth. A parent that fell to 0 would be refused, because its children have capacity.
		most := math.Round(100*after) - float64(len(siblings)-1-i)
		hundredths := max(min(math.Round(100*after*sum/before), most)-given, 1)
		given += hundredths
		p.setShare(sibling, parent, hundredths/100, fmt.Sprintf("Takes from the %.4g%% of %s, for %s", p.configuredShare(sibling), sibling.Path, queue.Path))
	}
}

// configuredShare is a queue's weight or percentage on the partition, or 0.
// Outside legacy mode only the vector has the percentage as it is written.
func (p *planner) configuredShare(queue *cluster.Queue) float64 {
	settings := on(queue, p.partition).Settings
	if hasWeight(queue) {
		return settings.Weight.Value
	}
	if vector := p.draft().parseVector(settings.Vector); vector != nil && vector[resource.Memory].Kind == capacity.Percent {
		return vector[resource.Memory].Value
	}
	return settings.Capacity.Value
}

// grantAmounts searches each resource by itself, since Hadoop scales amounts down that add up to more than the partition.
func (p *planner) grantAmounts(least, goal resource.Vector) {
	size, siblings := p.size(p.partition), int64(len(p.parentOf(p.leaf).Children))
	amounts := p.each(func(position int) int64 {
		equalShare := max(at(size, position)/siblings, 1)
		return max(at(on(p.leaf, p.partition).Settings.Amounts, position), min(at(goal, position), equalShare), at(least, position))
	})
	for position := range amounts {
		setAmount := func(amount int) {
			tried := slices.Clone(amounts)
			tried[position] = int64(amount)
			p.setAmounts(tried)
		}
		wanted := make(resource.Vector, len(amounts))
		wanted[position] = at(least, position)
		const mostScaledDown = 100
		if amount, found := p.search(int(amounts[position]), mostScaledDown*int(at(size, position)), setAmount, p.guarantees(p.leaf, wanted)); found {
			amounts[position] = int64(amount)
		}
	}
	maps.Copy(p.granted, p.setAmounts(amounts))
}

// setAmounts goes from the leaf up, since Hadoop refuses children whose amounts add up to more than their parent's.
// It returns what it has set.
func (p *planner) setAmounts(amounts resource.Vector) map[place]resource.Vector {
	d, set := p.draft(), map[place]resource.Vector{}
	for i := len(p.lineage) - 1; i > 0 && hasAmounts(p.lineage[i]); i-- {
		queue, parent := p.lineage[i], p.lineage[i-1]
		configured := on(queue, p.partition).Settings.Amounts.Or(resource.Zero())
		if !amounts.Exceeds(configured) {
			break
		}
		amounts = amounts.Max(configured)
		set[place{queue, p.partition}] = amounts
		d.edit(queue, parent, func(keys *capacity.PartitionSetting) { keys.Amounts, keys.Vector = d.inAmounts(amounts) })
		p.setOnPartition(queue, limits.Capacity, p.capacityAmounts(amounts), "Gives "+queue.Path+" a share of "+capacity.PartitionName(p.partition))
		for _, sibling := range parent.Children {
			if sibling != queue && !sibling.Settings.LegacyTemplate {
				amounts = amounts.Add(on(sibling, p.partition).Settings.Amounts.Or(resource.Zero()))
			}
		}
	}
	return set
}
