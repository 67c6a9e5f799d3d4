package explain

import (
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// grantShares gives the leaf a guarantee that covers least.
func (p *planner) grantShares(least resource.Vector) {
	// Root has to be given a label before any of its children, or they may not add up to 100 there.
	given := func(queue *cluster.Queue) bool { return !on(queue, p.partition).Guaranteed.IsZero() }
	if p.partition != cluster.DefaultPartition && !slices.ContainsFunc(p.Root.Children, given) {
		p.setOnPartition(p.Root, limits.Capacity, "100", "Gives root the label, for its children to divide")
	}
	if hasAmounts(p.leaf) {
		p.grantAmounts(least)
		return
	}
	guarantee := p.size(p.partition)
	for i, queue := range p.lineage[1:] {
		// Each level below leaves its other queues something.
		guarantee = p.grantFraction(queue, p.lineage[i], guarantee, times(least, 1<<(len(p.lineage)-2-i)))
	}
	p.guarantees[p.partition] = guarantee
}

// grantFraction sets a percentage or a weight, unless the queue's is enough, and returns its guarantee.
// The queue gets what is wanted, but no more than an equal share unless it must.
func (p *planner) grantFraction(queue, parent *cluster.Queue, whole, least resource.Vector) resource.Vector {
	weighted := hasWeight(queue)
	var siblings []*cluster.Queue
	var others float64
	for _, sibling := range parent.Children {
		comparable := hasWeight(sibling) == weighted && !hasAmounts(sibling) && !queue.Settings.LegacyTemplate
		if share := p.configuredShare(sibling); sibling != queue && comparable && share > 0 {
			siblings, others = append(siblings, sibling), others+share
		}
	}
	own := p.configuredShare(queue)
	part := func(percent float64) resource.Vector { return limits.Part(whole, float32(percent)/100) }
	percent := own
	if weighted && own > 0 {
		percent = 100 * own / (own + others)
	}
	// A parent's children have to add up to 100 from the moment that it has the label.
	addsUp := weighted || queue.Settings.LegacyTemplate || p.granted[place{parent, p.partition}] == nil || math.Abs(own+others-100) < 0.01
	if own > 0 && addsUp && p.covers(part(percent), least) {
		return part(percent)
	}
	wanted, _ := limits.Smallest(1, max(100/(len(siblings)+1), 1), func(n int) bool { return p.covers(limits.Part(whole, float32(n)/100), p.wanted) })
	needed, _ := limits.Smallest(wanted, 99, func(n int) bool { return p.covers(part(float64(n)), least) })
	percent = min(max(float64(needed), math.Ceil(own/max(own+others, 100)*100)), 99)
	if len(siblings) == 0 && !queue.Settings.LegacyTemplate {
		percent = 100
	}
	p.granted[place{queue, p.partition}] = part(percent)
	why := "Gives " + queue.Path + " a share of " + capacity.PartitionName(p.partition)
	if weighted {
		weight := 1.0
		if len(siblings) > 0 {
			weight = math.Floor(100*others*percent/(100-percent)+1) / 100
		}
		p.setOnPartition(queue, limits.Capacity, number(weight)+"w", why)
	} else {
		p.setOnPartition(queue, limits.Capacity, number(percent), why)
		p.shrinkSiblings(siblings, others, 100-percent)
	}
	return part(percent)
}

// shrinkSiblings keeps their proportions, in hundredths of a percent that add up exactly.
func (p *planner) shrinkSiblings(siblings []*cluster.Queue, before, after float64) {
	var sum, given float64
	for _, sibling := range siblings {
		sum += p.configuredShare(sibling)
		// A parent that fell to 0 would be refused, because its children have capacity.
		hundredths := max(math.Round(100*after*sum/before)-given, 1)
		given += hundredths
		p.setOnPartition(sibling, limits.Capacity, number(hundredths/100), "Keeps the siblings' sum at 100")
	}
}

// configuredShare is a queue's weight or percentage on the partition, or 0.
func (p *planner) configuredShare(queue *cluster.Queue) float64 {
	settings := on(queue, p.partition).Settings
	if hasWeight(queue) {
		return settings.Weight.Value
	}
	return settings.Capacity.Value
}

func hasWeight(queue *cluster.Queue) bool {
	return slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool { return part.Settings.Weight.Known })
}

// grantAmounts goes from the leaf up, since Hadoop refuses children whose amounts add up to more than their parent's.
// Under root it scales them down instead, so no sibling has to change.
func (p *planner) grantAmounts(least resource.Vector) {
	parent := p.lineage[len(p.lineage)-2]
	amounts := p.each(func(position int) int64 {
		equalShare := at(p.size(p.partition), position) / int64(len(parent.Children))
		configured := at(on(p.leaf, p.partition).Settings.Amounts, position)
		amount := max(configured, min(at(p.wanted, position), max(equalShare, 1)))
		enough, _ := limits.Smallest(int(amount), int(amount+100*at(p.size(p.partition), position)), func(n int) bool {
			return p.scaledDown(int64(n), position) >= at(least, position)
		})
		return int64(enough)
	})
	p.guarantees[p.partition] = amounts.Map(func(position int, amount int64) int64 { return p.scaledDown(amount, position) })
	for i := len(p.lineage) - 1; i > 0 && hasAmounts(p.lineage[i]); i-- {
		queue := p.lineage[i]
		configured := on(queue, p.partition).Settings.Amounts.Or(resource.Zero())
		if !amounts.Exceeds(configured) {
			return
		}
		amounts = amounts.Max(configured)
		p.granted[place{queue, p.partition}] = amounts
		why := "Gives " + queue.Path + " a share of " + capacity.PartitionName(p.partition)
		p.setOnPartition(queue, limits.Capacity, p.capacityAmounts(amounts), why)
		for _, sibling := range p.lineage[i-1].Children {
			if sibling != queue && !sibling.Settings.LegacyTemplate {
				amounts = amounts.Add(on(sibling, p.partition).Settings.Amounts.Or(resource.Zero()))
			}
		}
	}
}

// scaledDown is the least that is left of an amount for the leaf when root's children have more than the partition.
// Each level rounds down.
func (p *planner) scaledDown(amount int64, position int) int64 {
	configured, size := amount, at(p.size(p.partition), position)
	for _, child := range p.Root.Children {
		configured += at(on(child, p.partition).Settings.Amounts, position)
	}
	if configured <= size {
		return amount
	}
	return max(int64(float64(amount)*float64(size)/float64(configured))-int64(len(p.lineage)-2), 0)
}
