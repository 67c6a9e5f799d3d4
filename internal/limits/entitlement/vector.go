package entitlement

import (
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// divideByVectors divides a parent's share outside legacy queue mode: one resource at a time, first to the children
// with amounts, then percentages of what is left, then weights of what is left after that.
// It follows ResourceCalculationDriver.calculateResources.
func (p *partition) divideByVectors(parent *queueCalc, children []*queueCalc) {
	var sized []*queueCalc
	for _, child := range children {
		if parent.settings != nil && child.settings != nil && child.settings.Vector != nil {
			child.Guaranteed, child.Max = make(resource.Vector, len(p.size)), make(resource.Vector, len(p.size))
			sized = append(sized, child)
		}
	}
	if len(sized) == 0 {
		return
	}
	scales := p.amountScales(parent, sized)
	for position := range p.size {
		pool := pool{
			position: position, size: float64(p.size[position]), scale: scales[position],
			guaranteed: float64(parent.Guaranteed[position]), max: float64(parent.Max[position]),
			allOrNothing: parent.queue.Creation == capacity.LegacyCreation,
		}
		pool.divide(sized)
	}
	for _, child := range sized {
		p.deriveCapacities(p.size, parent, child)
	}
}

// amountScales returns, for each resource, the factor that fits the children's amounts into their parent's guarantee.
// It follows AbsoluteResourceCapacityCalculator.setNormalizedResourceRatio.
func (p *partition) amountScales(parent *queueCalc, sized []*queueCalc) []float64 {
	scales := make([]float64, len(p.size))
	scaled := false
	for position := range scales {
		if parent.queue.Creation == capacity.LegacyCreation || parent.settings.Vector == nil {
			break
		}
		var wanted int64
		for _, child := range sized {
			if entry := child.settings.Vector[position]; entry.Kind == capacity.Amount {
				wanted = truncate(float64(wanted) + entry.Value)
			}
		}
		// Hadoop takes this sum for base units, so amounts of a type that is declared in Gi come to nothing.
		divisor := wanted
		if position != resource.Memory {
			divisor, _ = resource.Convert(wanted, "", p.config.Types[position].Unit)
		}
		if divisor != 0 {
			scales[position], scaled = float64(float32(min(wanted, parent.Guaranteed[position]))/float32(divisor)), true
		}
	}
	if !scaled {
		for position := range scales {
			scales[position] = 1
		}
	}
	return scales
}

// pool is one resource of a parent, while its children draw on it.
// A parent with none of it makes their guarantees NaN, which ends as 0.
type pool struct {
	position              int
	size, guaranteed, max float64
	scale, weights        float64
	// offered is what the children of the current kind divide, and left what has not been given out yet.
	offered, left float64
	// allOrNothing gives a child nothing if its whole minimum is not left.
	allOrNothing bool
}

func (p *pool) divide(sized []*queueCalc) {
	for _, child := range sized {
		if entry := child.settings.Vector[p.position]; entry.Kind == capacity.Weight {
			p.weights += entry.Value
		}
	}
	p.left = p.guaranteed
	for _, kind := range [...]capacity.EntryKind{capacity.Amount, capacity.Percent, capacity.Weight} {
		p.offered = p.left
		for _, child := range sized {
			if child.settings.Vector[p.position].Kind == kind {
				p.assign(child)
			}
		}
	}
}

// assign follows ResourceCalculationDriver.validateCalculatedResources.
func (p *pool) assign(child *queueCalc) {
	guarantee, limit := p.minimum(child.settings.Vector[p.position]), p.limit(child.settings.MaxVector[p.position])
	if p.position != resource.Memory && child.Guaranteed[resource.Memory] == 0 {
		guarantee = 0
	}
	if limit < guarantee {
		guarantee = limit
	}
	if guarantee > p.left {
		guarantee = p.left
		if p.allOrNothing {
			guarantee = 0
		}
	}
	p.left -= guarantee
	child.Guaranteed[p.position], child.Max[p.position] = truncate(guarantee), truncate(limit)
}

func (p *pool) minimum(entry capacity.VectorEntry) float64 {
	offeredShare := p.offered / p.guaranteed
	switch entry.Kind {
	case capacity.Amount:
		return math.Floor(p.scale * offeredShare * entry.Value)
	case capacity.Percent:
		return math.Floor(p.size * (p.guaranteed / p.size * offeredShare * entry.Value / 100))
	}
	minimum := p.offered
	if weight := entry.Value / p.weights; weight != 1 {
		minimum = p.size * (p.guaranteed / p.size * offeredShare * weight)
	}
	return float64(truncate(math.Round(minimum)))
}

// limit returns a child's maximum. One that comes to 0 counts as not set, and is then the parent's.
func (p *pool) limit(entry capacity.VectorEntry) float64 {
	limit := entry.Value
	if entry.Kind == capacity.Percent {
		limit = p.size * (p.max / p.size * entry.Value / 100)
	}
	limit = math.Floor(limit)
	if limit == 0 {
		return p.max
	}
	return math.Min(limit, p.max)
}
