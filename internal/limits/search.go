package limits

import "sort"

// Smallest returns the least value from low to high that is enough. If not even high is, it returns high and false.
// It bisects, so where rounding makes a limit uneven the value is enough, but may not be the least.
func Smallest(low, high int, enough func(value int) bool) (int, bool) {
	if low > high || !enough(high) {
		return high, false
	}
	return low + sort.Search(high-low, func(i int) bool { return enough(low + i) }), true
}
