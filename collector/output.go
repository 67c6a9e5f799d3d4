package collector

import (
	"math"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
)

// labelValues are in the order of their table's labels.
type labelValues [6]string

// output builds metric families without a registry, and so has to keep a registry's promises itself:
// no empty family, no duplicate series, no invalid UTF-8. It allocates in slabs, and samples share all that they can.
type output struct {
	families []*dto.MetricFamily
	pairs    map[string]map[string]*dto.LabelPair

	metrics   slab[dto.Metric]
	gauges    slab[dto.Gauge]
	counters  slab[dto.Counter]
	values    slab[float64]
	pairLists slab[*dto.LabelPair]
	zero      *dto.Gauge
}

func newOutput() *output {
	return &output{pairs: map[string]map[string]*dto.LabelPair{}, zero: &dto.Gauge{Value: new(0.0)}}
}

func (o *output) addFamily(name, help *string, kind *dto.MetricType, samples []*dto.Metric) {
	if len(samples) > 0 {
		o.families = append(o.families, &dto.MetricFamily{Name: name, Help: help, Type: kind, Metric: samples})
	}
}

func (o *output) appendSample(samples []*dto.Metric, kind dto.MetricType, labels []*dto.LabelPair, value float64) []*dto.Metric {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return samples
	}
	sample := &o.metrics.take(1)[0]
	sample.Label = labels
	switch {
	case kind == counter:
		sample.Counter = &o.counters.take(1)[0]
		sample.Counter.Value = o.store(value)
	case value == 0:
		sample.Gauge = o.zero
	default:
		sample.Gauge = &o.gauges.take(1)[0]
		sample.Gauge.Value = o.store(value)
	}
	return append(samples, sample)
}

func (o *output) store(value float64) *float64 {
	stored := &o.values.take(1)[0]
	*stored = value
	return stored
}

// labeller makes the label pairs of one table.
type labeller struct {
	out   *output
	names []string
	// order lists the labels' positions by name, which is the order that they are exposed in.
	order []int
	known []map[string]*dto.LabelPair
	seen  map[[len(labelValues{})]*dto.LabelPair]struct{}
}

func (o *output) labeller(names []string) *labeller {
	l := &labeller{out: o, names: names, seen: map[[len(labelValues{})]*dto.LabelPair]struct{}{}}
	for i, name := range names {
		if o.pairs[name] == nil {
			o.pairs[name] = map[string]*dto.LabelPair{}
		}
		l.order, l.known = append(l.order, i), append(l.known, o.pairs[name])
	}
	slices.SortFunc(l.order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return l
}

// pairs returns the labels for some values, and false if it has been given the same before.
func (l *labeller) pairs(values labelValues) ([]*dto.LabelPair, bool) {
	var identity [len(values)]*dto.LabelPair
	for i, position := range l.order {
		identity[i] = l.pair(position, values[position])
	}
	before := len(l.seen)
	if l.seen[identity] = struct{}{}; len(l.seen) == before {
		return nil, false
	}
	pairs := l.out.pairLists.take(len(l.order))
	copy(pairs, identity[:])
	return pairs, true
}

func (l *labeller) pair(position int, value string) *dto.LabelPair {
	known := l.known[position]
	if pair := known[value]; pair != nil {
		return pair
	}
	clean := strings.ToValidUTF8(value, "\uFFFD")
	if known[clean] == nil {
		known[clean] = &dto.LabelPair{Name: &l.names[position], Value: &clean}
	}
	return known[clean]
}

// slab hands out short slices of longer ones.
type slab[T any] []T

func (s *slab[T]) take(n int) []T {
	if len(*s) < n {
		*s = make([]T, 256)
	}
	taken := (*s)[:n:n]
	*s = (*s)[n:]
	return taken
}
