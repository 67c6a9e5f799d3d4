package collector

import (
	"math"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
)

// A scrape is built without a registry, which would cost several times as much. So this file keeps a registry's promises:
// no duplicate series, no invalid UTF-8, no empty family, and labels in order of name.

// labelValues are in the order of their table's labels.
type labelValues [6]string

// labelSet is the labels of one thing, which all its samples share.
type labelSet struct {
	// text is as in the text format, braces included.
	text          string
	names, values []string
}

type sample struct {
	labels *labelSet
	value  float64
}

type family struct {
	definition
	samples []sample
}

func (f *family) add(labels *labelSet, value figure) {
	if value.Known && !math.IsInf(value.Value, 0) && !math.IsNaN(value.Value) {
		if len(f.samples) == cap(f.samples) {
			f.samples = slices.Grow(f.samples, len(f.samples)) // Doubling makes less garbage than append's quarter.
		}
		f.samples = append(f.samples, sample{labels: labels, value: value.Value})
	}
}

// output is one scrape's families.
type output []family

func (o output) sorted() output {
	o = slices.DeleteFunc(o, func(f family) bool { return len(f.samples) == 0 })
	slices.SortFunc(o, func(a, b family) int { return strings.Compare(a.name, b.name) })
	return o
}

// labeller makes the label sets of one table.
type labeller struct {
	names []string
	// positions has each name's place among the labelValues.
	positions []int
	escape    *strings.Replacer
	seen      map[string]bool
	text      []byte
}

func newLabeller(names []string) *labeller {
	l := &labeller{names: slices.Sorted(slices.Values(names)), escape: strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`), seen: map[string]bool{}}
	for _, name := range l.names {
		l.positions = append(l.positions, slices.Index(names, name))
	}
	return l
}

// set returns nil if it has been given the same values before.
func (l *labeller) set(values labelValues) *labelSet {
	set := &labelSet{names: l.names, values: make([]string, len(l.names))}
	text, separator := l.text[:0], byte('{')
	for i, name := range l.names {
		set.values[i] = strings.ToValidUTF8(values[l.positions[i]], "\uFFFD")
		text = append(append(append(text, separator), name...), `="`...)
		text, separator = append(append(text, l.escape.Replace(set.values[i])...), '"'), ','
	}
	if len(text) > 0 {
		text = append(text, '}')
	}
	if l.text, set.text = text, string(text); l.seen[set.text] {
		return nil
	}
	l.seen[set.text] = true
	return set
}

func (o output) protobuf() []*dto.MetricFamily {
	families, pairs := make([]*dto.MetricFamily, len(o)), map[*labelSet][]*dto.LabelPair{}
	for i := range o {
		f := &o[i]
		families[i] = &dto.MetricFamily{Name: &f.name, Help: &f.help, Type: &f.kind, Metric: make([]*dto.Metric, len(f.samples))}
		for j := range f.samples {
			s := &f.samples[j]
			if pairs[s.labels] == nil {
				pairs[s.labels] = s.labels.pairs()
			}
			metric := &dto.Metric{Label: pairs[s.labels]}
			if f.kind == counter {
				metric.Counter = &dto.Counter{Value: &s.value}
			} else {
				metric.Gauge = &dto.Gauge{Value: &s.value}
			}
			families[i].Metric[j] = metric
		}
	}
	return families
}

func (s *labelSet) pairs() []*dto.LabelPair {
	pairs := make([]*dto.LabelPair, len(s.names))
	for i := range pairs {
		pairs[i] = &dto.LabelPair{Name: &s.names[i], Value: &s.values[i]}
	}
	return pairs
}
