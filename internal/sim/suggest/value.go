package suggest

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// value is a capacity in any of its forms: 40, 3w or [memory=4096,vcores=4]. It keeps the text around its numbers.
type value struct {
	numbers []float64
	// around has one entry more than numbers.
	around []string
}

func parseValue(text string) value {
	var v value
	text, rest := strings.TrimSpace(text), 0
	for _, at := range regexp.MustCompile(`(?:^|=\s*)(\d+(?:\.\d*)?)`).FindAllStringSubmatchIndex(text, -1) {
		number, _ := strconv.ParseFloat(text[at[2]:at[3]], 64)
		v.numbers, v.around, rest = append(v.numbers, number), append(v.around, text[rest:at[2]]), at[3]
	}
	v.around = append(v.around, text[rest:])
	return v
}

func (v value) String() string {
	text := v.around[0]
	for i, number := range v.numbers {
		text += strconv.FormatFloat(math.Round(number*1e6)/1e6, 'f', -1, 64) + v.around[i+1]
	}
	return text
}

// isLike reports whether two values have the same form, so that their numbers can be added.
func (v value) isLike(other value) bool {
	return len(v.numbers) > 0 && slices.EqualFunc(v.around, other.around, func(a, b string) bool {
		return strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
	})
}

func (v value) isPercentage() bool { return slices.Equal(v.around, []string{"", ""}) }

func (v value) isWeight() bool { return slices.Equal(v.around, []string{"", "w"}) }

// grain is the largest round number up to a limit: a power of two for an amount, and otherwise 1 or 5 times one of ten.
func (v value) grain(position int, limit float64) float64 {
	after := v.around[position+1]
	if v.around[0] != "" && !strings.HasPrefix(after, "%") && !strings.HasPrefix(after, "w") {
		return math.Exp2(math.Floor(math.Log2(max(limit, 1))))
	}
	ten := math.Pow(10, math.Floor(math.Log10(max(limit, 0.01))+1e-9))
	if 5*ten <= limit*(1+1e-9) {
		return 5 * ten
	}
	return ten
}
