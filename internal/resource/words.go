package resource

import (
	"math"
	"strconv"
)

// Words writes an amount for people: a size in the largest unit that it fills, as in "1.5 GiB", and a count as it is.
// A size is exact if three decimals are enough. Otherwise it is rounded to three digits, or to as many more as keep
// it from passing for a whole number: a limit of 10239 MiB must not read like the 10 GiB that it refuses.
func (u Unit) Words(amount int64) string {
	value, _ := u.Base(amount)
	if !u.IsBytes() || amount == 0 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	value, prefixes := value/1024, "KMGTPE"
	for math.Abs(value) >= 1024 && len(prefixes) > 1 {
		value, prefixes = value/1024, prefixes[1:]
	}
	return strconv.FormatFloat(shortest(value), 'f', -1, 64) + " " + prefixes[:1] + "iB"
}

func shortest(value float64) float64 {
	round := func(decimals int) float64 { return math.Round(value*math.Pow10(decimals)) / math.Pow10(decimals) }
	if round(3) == value {
		return value
	}
	decimals := max(2-int(math.Log10(math.Abs(value))), 0)
	for decimals < 3 && round(decimals) == round(0) {
		decimals++
	}
	return round(decimals)
}
