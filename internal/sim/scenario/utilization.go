package scenario

import (
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// readShare reads a part of a whole, written as 0.85 or as 85%.
func readShare(o yamlfile.Object, key string) cluster.Optional[float64] {
	if !o.Has(key) {
		return cluster.Optional[float64]{}
	}
	text := o.Text(key, "")
	number, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		value /= 100
	}
	if err != nil || !(value >= 0 && value <= 1) {
		o.Fail(o.At(key), "%q is %q: use 0 to 1, or 0%% to 100%%", key, text)
	}
	return cluster.Some(value)
}
