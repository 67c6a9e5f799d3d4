package harness

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Series is one scrape's gauges and counters.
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

// FromFamilies flattens metric families.
func FromFamilies(families []*dto.MetricFamily) Series {
	var series Series
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			sample := Sample{Name: family.GetName(), Labels: map[string]string{}, Value: metric.GetGauge().GetValue() + metric.GetCounter().GetValue()}
			for _, pair := range metric.GetLabel() {
				sample.Labels[pair.GetName()] = pair.GetValue()
			}
			series = append(series, sample)
		}
	}
	return series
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

// Figures maps selectors to the value of the one series that each must match.
type Figures map[string]float64

// Check reports the figures that the series do not have.
func (s Series) Check(want Figures) error {
	var wrong []error
	for _, selector := range slices.Sorted(maps.Keys(want)) {
		if got := s.Select(selector); len(got) != 1 || got[0].Value != want[selector] {
			wrong = append(wrong, fmt.Errorf("%s: want one series of %v, got %v", selector, want[selector], got.Values()))
		}
	}
	return errors.Join(wrong...)
}

// Expect fails the test unless the series have the figures.
func (s Series) Expect(tb testing.TB, want Figures) {
	tb.Helper()
	if err := s.Check(want); err != nil {
		tb.Error(err)
	}
}

// ExpectAbsent fails the test if any selector matches.
func (s Series) ExpectAbsent(tb testing.TB, selectors ...string) {
	tb.Helper()
	for _, selector := range selectors {
		if got := s.Select(selector); len(got) > 0 {
			tb.Errorf("%s: want no series, got %d, such as %s = %v", selector, len(got), got[0], got[0].Value)
		}
	}
}
