package harness

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Series is one scrape's samples.
type Series []Sample

// Sample is one series and its value.
type Sample struct {
	Name   string
	Labels map[string]string
	Value  float64
}

// String is the series' identity, as in the text format.
func (s Sample) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		pairs = append(pairs, fmt.Sprintf("%s=%q", name, s.Labels[name]))
	}
	return s.Name + "{" + strings.Join(pairs, ",") + "}"
}

// Parse reads the text format.
func Parse(text string) (Series, error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return FromFamilies(slices.Collect(maps.Values(families))), nil
}

// FromFamilies flattens metric families. A histogram becomes _bucket, _sum and _count, as in the text format.
func FromFamilies(families []*dto.MetricFamily) Series {
	var series Series
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			labels := map[string]string{}
			for _, pair := range metric.GetLabel() {
				labels[pair.GetName()] = pair.GetValue()
			}
			if histogram := metric.GetHistogram(); histogram != nil {
				series = append(series, fromHistogram(family.GetName(), labels, histogram)...)
				continue
			}
			value := metric.GetGauge().GetValue() + metric.GetCounter().GetValue() + metric.GetUntyped().GetValue()
			series = append(series, Sample{family.GetName(), labels, value})
		}
	}
	return series
}

func fromHistogram(name string, labels map[string]string, histogram *dto.Histogram) Series {
	var series Series
	addBucket := func(bound, count float64) {
		bucketLabels := maps.Clone(labels)
		bucketLabels["le"] = strconv.FormatFloat(bound, 'g', -1, 64)
		series = append(series, Sample{name + "_bucket", bucketLabels, count})
	}
	for _, bucket := range histogram.GetBucket() {
		if !math.IsInf(bucket.GetUpperBound(), 1) {
			addBucket(bucket.GetUpperBound(), float64(bucket.GetCumulativeCount())+bucket.GetCumulativeCountFloat())
		}
	}
	// A registry leaves the last bucket out, and the text format has it.
	count := float64(histogram.GetSampleCount()) + histogram.GetSampleCountFloat()
	addBucket(math.Inf(1), count)
	return append(series, Sample{name + "_sum", labels, histogram.GetSampleSum()}, Sample{name + "_count", labels, count})
}

// Select takes a name and any number of labels, as in "yarn_nodes state=lost". A name can end in * to match a prefix.
func (s Series) Select(selector string) Series {
	words := strings.Split(selector, " ")
	prefix, wildcard := strings.CutSuffix(words[0], "*")
	var selected Series
	for _, sample := range s {
		differs := func(word string) bool {
			name, value, _ := strings.Cut(word, "=")
			actual, ok := sample.Labels[name]
			return !ok || actual != value
		}
		if (sample.Name == prefix || wildcard && strings.HasPrefix(sample.Name, prefix)) && !slices.ContainsFunc(words[1:], differs) {
			selected = append(selected, sample)
		}
	}
	return selected
}

// Sum adds up the values.
func (s Series) Sum() (sum float64) {
	for _, sample := range s {
		sum += sample.Value
	}
	return sum
}

// Values maps each series' identity to its value.
func (s Series) Values() map[string]float64 {
	values := make(map[string]float64, len(s))
	for _, sample := range s {
		values[sample.String()] = sample.Value
	}
	return values
}

// Expected maps selectors to the value of the one series that each must match.
type Expected map[string]float64

// Check reports the values that the series do not have.
func (s Series) Check(want Expected) error {
	var wrong []error
	for _, selector := range slices.Sorted(maps.Keys(want)) {
		if got := s.Select(selector); len(got) != 1 || got[0].Value != want[selector] {
			wrong = append(wrong, fmt.Errorf("%s: want one series of %v, got %v", selector, want[selector], got.Values()))
		}
	}
	return errors.Join(wrong...)
}

// Expect fails the test unless the series have the values.
func (s Series) Expect(tb testing.TB, want Expected) {
	tb.Helper()
	if err := s.Check(want); err != nil {
		tb.Error(err)
	}
}

// ExpectAbsent fails the test if any selector matches, or could never match because docs/reference/metrics.md has no such metric.
func (s Series) ExpectAbsent(tb testing.TB, selectors ...string) {
	tb.Helper()
	documented := documentedNames(tb)
	for _, selector := range selectors {
		name, _, _ := strings.Cut(selector, " ")
		isLegend := strings.HasSuffix(name, ")") // A dashboard panel's series are named "LEGEND_(UNIT)".
		if !isLegend && len(documented.Select(name)) == 0 {
			tb.Errorf("%s: docs/reference/metrics.md has no such metric; if it is new, run make generate", selector)
		}
		if got := s.Select(selector); len(got) > 0 {
			tb.Errorf("%s: want no series, got %d, such as %s = %v", selector, len(got), got[0], got[0].Value)
		}
	}
}
