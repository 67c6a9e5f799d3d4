package resource

import (
	"math"
	"slices"
)

// Unknown marks one amount of a Vector as not known.
const Unknown int64 = math.MinInt64

// Vector holds an amount for each of a cluster's Types, in the type's own unit.
//
// Unknown differs from zero. A nil Vector is unknown as a whole, and Unknown marks a single amount.
// Any other Vector is zero past its end. Arithmetic on an unknown amount gives an unknown amount,
// and so does overflow. No method changes its receiver.
type Vector []int64

// Zero returns the Vector that is a known zero in every resource.
func Zero() Vector { return Vector{} }

// At returns the amount at a position, and whether it is known.
func (v Vector) At(i int) (int64, bool) {
	if i >= len(v) {
		return 0, v != nil
	}
	if v[i] == Unknown {
		return 0, false
	}
	return v[i], true
}

// IsZero reports whether every amount is a known zero.
func (v Vector) IsZero() bool {
	return v != nil && !slices.ContainsFunc(v, func(amount int64) bool { return amount != 0 })
}

// Complete reports whether every amount is known.
func (v Vector) Complete() bool { return v != nil && !slices.Contains(v, Unknown) }

// Any reports whether some known amount passes the test.
func (v Vector) Any(test func(amount int64) bool) bool {
	return slices.ContainsFunc(v, func(amount int64) bool { return amount != Unknown && test(amount) })
}

// Add returns v + w.
func (v Vector) Add(w Vector) Vector { return combine(v, w, add) }

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector {
	return combine(v, w, func(a, b int64) int64 { return add(a, -b) })
}

// Max returns the larger amount of each resource.
func (v Vector) Max(w Vector) Vector {
	return combine(v, w, func(a, b int64) int64 { return max(a, b) })
}

func add(a, b int64) int64 {
	sum := a + b
	if (sum > a) != (b > 0) {
		return Unknown
	}
	return sum
}

func combine(v, w Vector, operation func(a, b int64) int64) Vector {
	if v == nil || w == nil {
		return nil
	}
	result := make(Vector, max(len(v), len(w)))
	for i := range result {
		a, aKnown := v.At(i)
		b, bKnown := w.At(i)
		result[i] = Unknown
		if aKnown && bKnown {
			result[i] = operation(a, b)
		}
	}
	return result
}

// Or returns v, with the fallback's amount wherever v's is unknown.
func (v Vector) Or(fallback Vector) Vector {
	if v == nil {
		return fallback
	}
	if v.Complete() {
		return v
	}
	result := slices.Clone(v)
	for i := range result {
		if amount, known := fallback.At(i); known && result[i] == Unknown {
			result[i] = amount
		}
	}
	return result
}

// Exceeds reports whether some amount is known to be above the limit's.
func (v Vector) Exceeds(limit Vector) bool {
	for i := range max(len(v), len(limit)) {
		amount, known := v.At(i)
		if most, limited := limit.At(i); known && limited && amount > most {
			return true
		}
	}
	return false
}

// Map returns the result of change for each known amount.
func (v Vector) Map(change func(position int, amount int64) int64) Vector {
	result := slices.Clone(v)
	for i, amount := range result {
		if amount != Unknown {
			result[i] = change(i, amount)
		}
	}
	return result
}
