// Package limits is Hadoop's arithmetic: its two resource calculators, and the limits on queues, users and
// ApplicationMasters (AMs). The embedded scheduler, the wait reasons and the cures all call it.
//
// Every function goes from settings to a limit. To find the setting that gives a limit, search with Smallest.
package limits

import (
	"cmp"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Vector is a resource.Vector with a known amount for every type, so its arithmetic needs no checks.
type Vector []int64

// AddTimes adds a multiple of w in place.
func (v Vector) AddTimes(w Vector, times int64) {
	for i := range v {
		v[i] += w[i] * times
	}
}

// IsZero reports whether every amount is 0.
func (v Vector) IsZero() bool {
	return !slices.ContainsFunc(v, func(amount int64) bool { return amount != 0 })
}

// Export returns a copy for a snapshot.
func (v Vector) Export() resource.Vector { return resource.Vector(slices.Clone(v)) }

// Calculator compares and rounds vectors as Hadoop's two resource calculators do. It never changes an argument,
// and is not safe for concurrent use.
// Floating point has Hadoop's widths, which decide ties and round-offs. It is used for limits and order,
// never for usage.
type Calculator struct {
	// counted is how many resources take part in comparisons: all, or memory alone.
	counted  int
	dominant bool
	// Zero has 0 of each type. It is shared, so do not change it.
	Zero Vector
	// spare is the rest of a block that results are cut from, since a day's run makes hundreds of millions.
	spare []int64
	// left and right are scratch space for Compare.
	left, right []float64
}

// New returns the dominant or the default calculator for a number of resource types.
func New(types int, dominant bool) *Calculator {
	c := &Calculator{counted: 1, dominant: dominant, Zero: make(Vector, types)}
	if dominant {
		c.counted = types
	}
	return c
}

// NewVector returns a vector of zeros that the caller may change.
func (c *Calculator) NewVector() Vector {
	n := len(c.Zero)
	if len(c.spare) < n {
		c.spare = make([]int64, 128*n)
	}
	result := c.spare[:n:n]
	c.spare = c.spare[n:]
	return result
}

// Each builds a vector from the amount at each position.
func (c *Calculator) Each(amount func(i int) int64) Vector {
	result := c.NewVector()
	for i := range result {
		result[i] = amount(i)
	}
	return result
}

// Of prepares a snapshot's vector for the calculator. An unknown amount becomes 0.
func (c *Calculator) Of(v resource.Vector) Vector {
	return c.Each(func(i int) int64 {
		amount, _ := v.At(i)
		return amount
	})
}

// Add returns a plus b.
func (c *Calculator) Add(a, b Vector) Vector {
	return c.Each(func(i int) int64 { return a[i] + b[i] })
}

// Sub returns a minus b.
func (c *Calculator) Sub(a, b Vector) Vector {
	return c.Each(func(i int) int64 { return a[i] - b[i] })
}

// ComponentwiseMin takes the smaller amount of each resource.
func (c *Calculator) ComponentwiseMin(a, b Vector) Vector {
	return c.Each(func(i int) int64 { return min(a[i], b[i]) })
}

// NonNegative raises negative amounts to 0.
func (c *Calculator) NonNegative(v Vector) Vector {
	return c.Each(func(i int) int64 { return max(v[i], 0) })
}

// Multiply scales each amount, and truncates it.
func (c *Calculator) Multiply(v Vector, factor float64) Vector {
	return c.Each(func(i int) int64 { return Truncate(float64(v[i]) * factor) })
}

// Truncate drops the fraction, and stays far enough inside int64 for the result to be rounded up or added to.
func Truncate(x float64) int64 {
	if math.IsNaN(x) {
		return 0
	}
	return int64(max(-1<<61, min(x, 1<<61)))
}

// FitsIn reports whether no resource that counts is larger in small than in large.
func (c *Calculator) FitsIn(small, large Vector) bool {
	for i, amount := range small[:c.counted] {
		if amount > large[i] {
			return false
		}
	}
	return true
}

// AnyPositive reports whether a resource that counts is above 0.
func (c *Calculator) AnyPositive(v Vector) bool { return !c.FitsIn(v, c.Zero) }

// Compare orders two vectors by their largest share of a total, then by the next largest, and so on.
// A resource that the total lacks does not count, unless it lacks them all.
func (c *Calculator) Compare(total, a, b Vector) int {
	if !c.dominant {
		return cmp.Compare(a[resource.Memory], b[resource.Memory])
	}
	empty, below, above := total.IsZero(), 0, 0
	for i := range total {
		if total[i] == 0 && !empty {
			continue
		}
		if a[i] < b[i] {
			below = 1
		} else if a[i] > b[i] {
			above = 1
		}
	}
	if empty || below+above < 2 {
		return above - below
	}
	c.left, c.right = sharesOf(c.left[:0], total, a), sharesOf(c.right[:0], total, b)
	return slices.Compare(c.left, c.right)
}

// sharesOf appends a vector's shares of a total, largest first.
func sharesOf(shares []float64, total, v Vector) []float64 {
	for i := range total {
		if total[i] == 0 {
			continue
		}
		shares = append(shares, float64(v[i])/float64(total[i]))
		for j := len(shares) - 1; j > 0 && shares[j] > shares[j-1]; j-- {
			shares[j], shares[j-1] = shares[j-1], shares[j]
		}
	}
	return shares
}

// Greater reports whether Compare puts a after b.
func (c *Calculator) Greater(total, a, b Vector) bool { return c.Compare(total, a, b) > 0 }

// Min returns the smaller of the two as a whole, as Resources.min does, and the first on a tie.
func (c *Calculator) Min(total, a, b Vector) Vector {
	if c.Greater(total, a, b) {
		return b
	}
	return a
}

// Max is Min for the larger of the two.
func (c *Calculator) Max(total, a, b Vector) Vector {
	if c.Greater(total, b, a) {
		return b
	}
	return a
}

// DominantShare is the largest share that a vector has of a total's resources.
func (c *Calculator) DominantShare(total, v Vector) float64 {
	largest := 0.0
	for i, amount := range total[:c.counted] {
		if amount != 0 {
			largest = max(largest, float64(v[i])/float64(amount))
		}
	}
	return largest
}

// Ratio divides one dominant share by another. It is 0 where the second is.
func (c *Calculator) Ratio(total, a, b Vector) float32 {
	divisor := c.DominantShare(total, b)
	if divisor == 0 {
		return 0
	}
	return float32(c.DominantShare(total, a) / divisor)
}

// Rounded builds the result of a rounding. Where only memory counts, Hadoop gives such a result one vcore.
func (c *Calculator) Rounded(amount func(i int) int64) Vector {
	result := c.Each(amount)
	if !c.dominant {
		result[resource.VCores] = min(1, max(0, result[resource.Memory]))
	}
	return result
}

// StepUp rounds an amount up to a multiple of the step.
func StepUp(amount, step int64) int64 { return StepDown(amount+max(step-1, 0), step) }

// StepDown rounds an amount down to a multiple of the step.
func StepDown(amount, step int64) int64 {
	if step <= 1 {
		return amount
	}
	return amount / step * step
}

// RoundUp rounds each amount up to a multiple of its step.
func (c *Calculator) RoundUp(v, step Vector) Vector {
	return c.Rounded(func(i int) int64 { return StepUp(v[i], step[i]) })
}

// RoundDown rounds each amount down to a multiple of its step.
func (c *Calculator) RoundDown(v, step Vector) Vector {
	return c.Rounded(func(i int) int64 { return StepDown(v[i], step[i]) })
}

// MultiplyAndNormalizeUp multiplies, and rounds up to a step.
func (c *Calculator) MultiplyAndNormalizeUp(v Vector, factor float64, step Vector) Vector {
	return c.Rounded(func(i int) int64 {
		product := float64(float64(v[i]) * factor)
		if !c.dominant {
			return StepUp(Truncate(product+0.5), step[i])
		}
		return StepUp(Truncate(math.Ceil(float64(float32(product)))), step[i])
	})
}

// Divide is ResourceCalculator.divide: the memory, or the largest share of a total, of one vector over another's.
// Unlike Ratio it divides memory directly, which rounds differently, and its result can be NaN or infinite.
func (c *Calculator) Divide(total, a, b Vector) float32 {
	if !c.dominant {
		return float32(a[resource.Memory]) / float32(b[resource.Memory])
	}
	if total.IsZero() {
		return 0
	}
	c.left, c.right = sharesOf(c.left[:0], total, a), sharesOf(c.right[:0], total, b)
	return float32(c.left[0] / c.right[0])
}
