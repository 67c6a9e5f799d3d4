package ledger

import (
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Amounts are by a Reader's Types, in base units. Those past its end are 0.
type Amounts []float64

// At is the amount of the type at a position.
func (a Amounts) At(position int) float64 {
	if position < len(a) {
		return a[position]
	}
	return 0
}

// Plus adds in place where there is room, and returns the sum.
func (a Amounts) Plus(more Amounts) Amounts { return a.PlusScaled(more, 1) }

// PlusScaled is Plus for a multiple of the other amounts.
func (a Amounts) PlusScaled(more Amounts, factor float64) Amounts {
	a = a.grown(len(more))
	for i, amount := range more {
		a[i] += amount * factor
	}
	return a
}

func (a Amounts) grown(length int) Amounts {
	if len(a) >= length {
		return a
	}
	return append(slices.Clip(a), make(Amounts, length-len(a))...)
}

// above returns by how much each amount exceeds another, or 0.
func (a Amounts) above(marks Amounts) Amounts {
	excess := make(Amounts, len(a))
	for i, amount := range a {
		excess[i] = max(amount-marks.At(i), 0)
	}
	return excess
}

// share returns a part of resource-seconds, rounded as Hadoop's are so that the rest is exact too.
func (a Amounts) share(share float64) Amounts {
	part := make(Amounts, len(a))
	for i, amount := range a {
		part[i] = min(math.Round(amount*share/storedUnit(i))*storedUnit(i), amount)
	}
	return part
}

func (a Amounts) isZero() bool {
	return !slices.ContainsFunc(a, func(amount float64) bool { return amount != 0 })
}

func (a Amounts) equal(b Amounts) bool {
	for i := range max(len(a), len(b)) {
		if a.At(i) != b.At(i) {
			return false
		}
	}
	return true
}

// storedUnit keeps the file small: memory would have six digits more in bytes.
func storedUnit(position int) float64 {
	if position == resource.Memory {
		return resource.Mebibyte
	}
	return 1
}

// withTypes appends the types that a list lacks, so that no position changes.
func withTypes(types, more resource.Types) resource.Types {
	for _, kind := range more {
		if _, known := types.Index(kind.Name); !known {
			types = append(slices.Clip(types), kind)
		}
	}
	return types
}

func byPosition(named cluster.Amounts, types resource.Types) Amounts {
	if len(named) == 0 {
		return nil
	}
	amounts := make(Amounts, len(types))
	for i, kind := range types {
		amounts[i] = named[kind.Name]
	}
	return amounts
}

func byName(amounts Amounts, types resource.Types) cluster.Amounts {
	named := cluster.Amounts{}
	for i, amount := range amounts {
		if amount != 0 {
			named[types[i].Name] = amount
		}
	}
	return named
}
