package capture

import (
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// memoryStep is the finest division of memory that is guessed, in MiB, where the amount allows it.
const memoryStep = 512

func positive(v resource.Vector) bool { return v.Any(func(amount int64) bool { return amount > 0 }) }

func equal(a, b resource.Vector) bool { return !a.Exceeds(b) && !b.Exceeds(a) }

func scaled(v resource.Vector, count int64) resource.Vector {
	return v.Map(func(_ int, amount int64) int64 { return amount * count })
}

// known makes what is unknown or negative 0.
func known(v resource.Vector) resource.Vector { return v.Or(resource.Zero()).Max(resource.Zero()) }

// overlap is the smaller amount of each resource.
func overlap(a, b resource.Vector) resource.Vector {
	return a.Map(func(i int, amount int64) int64 {
		other, _ := b.At(i)
		return max(min(amount, other), 0)
	})
}

// timesIn is how many containers of a size fit in an amount.
func timesIn(size, whole resource.Vector) int64 {
	times := int64(-1)
	for i, amount := range size {
		if room, _ := whole.At(i); amount > 0 && (times < 0 || room/amount < times) {
			times = max(room/amount, 0)
		}
	}
	return max(times, 0)
}

// divide guesses the like containers that make up an amount: of the first likely size that it is a multiple of, or
// else as many as it can be split into evenly.
func divide(whole resource.Vector, likely ...resource.Vector) (size resource.Vector, count int64) {
	for _, size := range likely {
		if count := timesIn(size, whole); count > 0 && equal(scaled(size, count), whole) {
			return size, count
		}
	}
	for i, amount := range whole {
		if i == resource.Memory && amount%memoryStep == 0 {
			amount /= memoryStep
		}
		for amount > 0 {
			count, amount = amount, count%amount
		}
	}
	return whole.Map(func(_ int, amount int64) int64 { return amount / max(count, 1) }), count
}
