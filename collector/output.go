package collector

import (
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
	pairs    map[string]map[string]numberedPair
	gauges   map[float64]*dto.Gauge
	counters map[float64]*dto.Counter

	metrics   slab[dto.Metric]
	pairLists slab[*dto.LabelPair]
}

func newOutput() *output {
	return &output{pairs: map[string]map[string]numberedPair{}, gauges: map[float64]*dto.Gauge{}, counters: map[float64]*dto.Counter{}}
}

func (o *output) addFamily(name, help *string, kind *dto.MetricType, samples []*dto.Metric) {
	if len(samples) > 0 {
		o.families = append(o.families, &dto.MetricFamily{Name: name, Help: help, Type: kind, Metric: samples})
	}
}

// sample returns one of the earlier samples if it has the same kind and value. They all have the given labels.
func (o *output) sample(earlier []*dto.Metric, kind dto.MetricType, labels []*dto.LabelPair, value float64) *dto.Metric {
	var asGauge *dto.Gauge
	var asCounter *dto.Counter
	if kind == counter {
		asCounter = remember(o.counters, value, func() *dto.Counter { return &dto.Counter{Value: new(value)} })
	} else {
		asGauge = remember(o.gauges, value, func() *dto.Gauge { return &dto.Gauge{Value: new(value)} })
	}
	for _, sample := range earlier {
		if sample.GetGauge() == asGauge && sample.GetCounter() == asCounter {
			return sample
		}
	}
	sample := &o.metrics.take(1)[0]
	sample.Label, sample.Gauge, sample.Counter = labels, asGauge, asCounter
	return sample
}

func remember[T any](known map[float64]*T, value float64, create func() *T) *T {
	found := known[value]
	if found == nil {
		found = create()
		known[value] = found
	}
	return found
}

// numberedPair is a label with a number for its value, so that a series' identity is small.
type numberedPair struct {
	*dto.LabelPair
	number int32
}

type identity [len(labelValues{})]int32

// labeller makes the label pairs of one table.
type labeller struct {
	out   *output
	names []string
	// order lists the labels' positions by name, which is the order that they are exposed in.
	order []int
	known []map[string]numberedPair
	seen  map[identity]struct{}
}

func (o *output) labeller(names []string) *labeller {
	l := &labeller{out: o, names: names, seen: map[identity]struct{}{}}
	for i, name := range names {
		if o.pairs[name] == nil {
			o.pairs[name] = map[string]numberedPair{}
		}
		l.order, l.known = append(l.order, i), append(l.known, o.pairs[name])
	}
	slices.SortFunc(l.order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return l
}

// pairs returns the labels for some values, and false if it has been given the same before.
func (l *labeller) pairs(values labelValues) ([]*dto.LabelPair, bool) {
	var id identity
	pairs := l.out.pairLists.take(len(l.order))
	for i, position := range l.order {
		pair := l.pair(position, values[position])
		pairs[i], id[i] = pair.LabelPair, pair.number
	}
	before := len(l.seen)
	l.seen[id] = struct{}{}
	return pairs, len(l.seen) > before
}

func (l *labeller) pair(position int, value string) numberedPair {
	known := l.known[position]
	if pair, ok := known[value]; ok {
		return pair
	}
	clean := strings.ToValidUTF8(value, "\uFFFD")
	if _, ok := known[clean]; !ok {
		known[clean] = numberedPair{LabelPair: &dto.LabelPair{Name: &l.names[position], Value: &clean}, number: int32(len(known))}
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
