package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// at is an amount, or 0 if it is not known.
func at(amounts resource.Vector, position int) int64 {
	amount, _ := amounts.At(position)
	return amount
}

func times(amounts resource.Vector, count int64) resource.Vector {
	return amounts.Map(func(_ int, amount int64) int64 { return amount * count })
}

func (v *leafView) each(amount func(position int) int64) resource.Vector {
	amounts := make(resource.Vector, len(v.Types))
	for position := range amounts {
		amounts[position] = amount(position)
	}
	return amounts
}

// known has an amount for every resource, and 0 for one that is not known.
func (v *leafView) known(amounts resource.Vector) resource.Vector {
	return v.each(func(position int) int64 { return at(amounts, position) })
}

func (v *leafView) least(a, b resource.Vector) resource.Vector {
	return v.each(func(position int) int64 { return min(at(a, position), at(b, position)) })
}

// covers is false only if some enforced amount is known to be above the limit's.
func (v *leafView) covers(limit, amounts resource.Vector) bool {
	return !slices.ContainsFunc(v.inspector.Enforced(), func(position int) bool {
		most, known := limit.At(position)
		return known && at(amounts, position) > most
	})
}

func (v *leafView) same(a, b resource.Vector) bool { return v.covers(a, b) && v.covers(b, a) }

// minimumAllocation is not published. All that is known is a multiple of it, so Hadoop's default is taken where it can be that.
func (v *leafView) minimumAllocation() resource.Vector {
	defaults := resource.Vector{1024, 1}
	return v.inspector.AllocationStep().Map(func(position int, step int64) int64 {
		if usual := at(defaults, position); usual > 0 && step%usual == 0 {
			return usual
		}
		return step
	})
}
