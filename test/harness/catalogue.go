package harness

import (
	"path/filepath"
	"regexp"
	"testing"
)

// Metric is a row of docs/reference/metrics.md.
type Metric struct {
	Name, Type string
	Labels     []string
}

// Catalogue lists the metrics of a source tree. It reads docs/reference/metrics.md, which is generated from the collectors'
// tables, because the collectors' own tests import this package.
func Catalogue(tb testing.TB, tree string) []Metric {
	tb.Helper()
	page := ReadFile(tb, filepath.Join(tree, "docs", "reference", "metrics.md"))
	row := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (gauge|counter|histogram) \\|([^|]*)\\|")
	label := regexp.MustCompile(`\w+`)
	var metrics []Metric
	for _, cells := range row.FindAllStringSubmatch(page, -1) {
		metrics = append(metrics, Metric{Name: cells[1], Type: cells[2], Labels: label.FindAllString(cells[3], -1)})
	}
	return metrics
}

// documentedNames has a sample without labels for each name that a scrape can have.
func documentedNames(tb testing.TB) Series {
	tb.Helper()
	var series Series
	for _, metric := range Catalogue(tb, Top()) {
		suffixes := []string{""}
		if metric.Type == "histogram" {
			suffixes = []string{"_bucket", "_sum", "_count"}
		}
		for _, suffix := range suffixes {
			series = append(series, Sample{Name: metric.Name + suffix})
		}
	}
	return series
}
