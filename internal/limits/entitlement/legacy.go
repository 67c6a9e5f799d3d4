package entitlement

import (
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// addLegacy counts a child among its siblings. A queue of flexible creation weighs 1 on each of its parent's
// partitions, even on one where it gets nothing.
func (p *partition) addLegacy(f *family, parent, child *queueCalc) {
	f.children[child.queue] = child
	if parent.queue.Creation == capacity.LegacyCreation && child.queue.AutoCreated && child.settings != nil {
		p.activate(f, parent, child)
	}
	if child.queue.Absolute {
		f.amounts = f.amounts.Add(p.amounts(child))
	}
	if !parent.dividesByWeight {
		return
	}
	weight := float32(-1)
	if child.settings != nil {
		weight = child.settings.Weight
	}
	if weight == -1 && child.queue.AutoCreated && !child.queue.FromLegacyTemplate() {
		weight, child.dividesByWeight = 1, true
	}
	child.weight = max(0, weight)
	f.weights += child.weight
}

// divideLegacy gives a child its share in legacy queue mode, where each queue has either one fraction or amounts.
// It follows AbstractParentQueue.updateClusterResourceLegacyMode.
func (p *partition) divideLegacy(f *family, parent *queueCalc, child queueCalc) *queueCalc {
	var fraction float32
	if f.weights > 1e-6 {
		fraction = child.weight / f.weights
	}
	if child.settings != nil {
		child.Capacity, child.MaxCapacity = child.settings.Fraction, child.settings.MaxFraction
		fraction = max(fraction, child.Capacity)
	}
	child.AbsoluteCapacity = fraction * parent.AbsoluteCapacity
	child.AbsoluteMaxCapacity = max(0, child.MaxCapacity) * parent.AbsoluteMaxCapacity
	switch {
	case child.settings == nil:
	case child.queue.Absolute:
		p.grantAmounts(parent, &child, p.scale(parent, f.amounts))
	default:
		child.Guaranteed, child.Max = limits.Part(p.size, child.AbsoluteCapacity), limits.Part(p.size, child.AbsoluteMaxCapacity)
	}
	return &child
}

// activate gives the template's capacity to a queue of legacy creation, if the parent still has it to give.
// It follows GuaranteedOrZeroCapacityOverTimePolicy.getInitialLeafQueueConfiguration.
func (p *partition) activate(f *family, parent, child *queueCalc) {
	const tolerance = 0.001
	settings := *child.settings
	if parent.queue.Absolute {
		settings.Fraction = p.ratio(p.whole, p.amounts(child), p.amounts(parent))
	}
	if wanted := float32(settings.Fraction * parent.AbsoluteCapacity); parent.AbsoluteCapacity-f.activated+tolerance >= wanted {
		f.activated += wanted
	} else {
		settings.Fraction, settings.Amounts = 0, nil
	}
	child.settings = &settings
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
func (p *partition) scale(parent *queueCalc, sum resource.Vector) []float32 {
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
