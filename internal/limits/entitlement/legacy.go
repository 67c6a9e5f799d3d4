package entitlement

import (
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// divideLegacy divides a parent's share in legacy queue mode, where each queue has either one fraction or amounts.
// It follows AbstractParentQueue.updateClusterResourceLegacyMode.
func (p *partition) divideLegacy(parent *queueCalc, children []*queueCalc) {
	if parent.queue.Creation == capacity.LegacyCreation {
		p.activate(parent, children)
	}
	weights := normalizedWeights(parent, children)
	scale := p.scale(parent, children)
	for i, child := range children {
		fraction := weights[i]
		if child.settings != nil {
			child.Capacity, child.MaxCapacity = child.settings.Fraction, child.settings.MaxFraction
			fraction = max(fraction, child.Capacity)
		}
		child.AbsoluteCapacity = fraction * parent.AbsoluteCapacity
		child.AbsoluteMaxCapacity = max(0, child.MaxCapacity) * parent.AbsoluteMaxCapacity
		switch {
		case child.settings == nil:
		case child.queue.Absolute:
			p.grantAmounts(parent, child, scale)
		default:
			child.Guaranteed, child.Max = limits.Part(p.size, child.AbsoluteCapacity), limits.Part(p.size, child.AbsoluteMaxCapacity)
		}
	}
}

// normalizedWeights returns each child's weight over their sum. A queue of flexible creation weighs 1
// on each of its parent's partitions, even on one where it gets nothing.
func normalizedWeights(parent *queueCalc, children []*queueCalc) []float32 {
	weights := make([]float32, len(children))
	if !parent.dividesByWeight {
		return weights
	}
	var sum float32
	for i, child := range children {
		weight := float32(-1)
		if child.settings != nil {
			weight = child.settings.Weight
		}
		if weight == -1 && child.queue.AutoCreated && !child.queue.FromLegacyTemplate() {
			weight, child.dividesByWeight = 1, true
		}
		weights[i] = max(0, weight)
		sum += weights[i]
	}
	if sum <= 1e-6 {
		return make([]float32, len(children))
	}
	for i := range weights {
		weights[i] /= sum
	}
	return weights
}

// activate gives the template's capacity to the queues of legacy creation, in their order, while the parent has it to
// give.
// It follows GuaranteedOrZeroCapacityOverTimePolicy.getInitialLeafQueueConfiguration.
func (p *partition) activate(parent *queueCalc, children []*queueCalc) {
	const tolerance = 0.001
	var given float32
	for _, child := range children {
		if !child.queue.AutoCreated || child.settings == nil {
			continue
		}
		settings := *child.settings
		fraction := settings.Fraction
		if parent.queue.Absolute {
			fraction = p.ratio(p.whole, p.amounts(child), p.amounts(parent))
			settings.Fraction = fraction
		}
		if wanted := float32(fraction * parent.AbsoluteCapacity); parent.AbsoluteCapacity-given+tolerance >= wanted {
			given += wanted
		} else {
			settings.Fraction, settings.Amounts = 0, nil
		}
		child.settings = &settings
	}
}

func (p *partition) amounts(s *queueCalc) resource.Vector {
	if s.settings == nil || s.settings.Amounts == nil {
		return p.zero
	}
	return s.settings.Amounts.Values
}

// scale returns the factor for each resource by which the children's amounts are fitted to their parent's, or nil if
// they fit.
// One resource that is short scales them all, some of them up.
// It follows AbstractParentQueue.recalculateEffectiveMinRatio.
func (p *partition) scale(parent *queueCalc, children []*queueCalc) []float32 {
	sum := p.zero
	for _, child := range children {
		if child.queue.Absolute {
			sum = sum.Add(p.amounts(child))
		}
	}
	isRoot := parent.queue.Parent == nil
	if parent.settings == nil || (isRoot && p.size.IsZero()) || !p.less(p.whole, parent.Guaranteed, sum) {
		return nil
	}
	factors := make([]float32, len(sum))
	for i, wanted := range sum {
		if !isRoot && parent.queue.Absolute && parent.settings.Amounts != nil {
			// An overflow would stop the ResourceManager; here it leaves the resource unscaled.
			wanted, _ = resource.Convert(wanted, p.config.Types[i].Unit, parent.settings.Amounts.Units[i])
		}
		factors[i] = 1
		if wanted != 0 {
			factors[i] = float32(parent.Guaranteed[i]) / float32(wanted)
		}
	}
	return factors
}

func (p *partition) grantAmounts(parent, child *queueCalc, scale []float32) {
	child.Guaranteed = p.amounts(child)
	if scale != nil {
		scaled := make(resource.Vector, len(scale))
		for i, amount := range child.Guaranteed {
			scaled[i] = truncate(float64(float32(amount) * scale[i]))
		}
		child.Guaranteed = scaled
	}
	child.Max = parent.Max
	if parent.settings != nil && parent.settings.MaxAmounts != nil {
		child.Max = parent.settings.MaxAmounts.Values
	}
	if own := child.settings.MaxAmounts; own != nil && !p.less(p.size, child.Max, own.Values) {
		child.Max = own.Values
	}
	p.deriveCapacities(p.whole, parent, child)
}
