// Package metric declares metrics as rows of tables, and writes their samples. It knows nothing of YARN.
//
// A scrape is built without a registry, which would cost several times as much. So this package keeps a registry's
// promises: no duplicate series, no invalid UTF-8, no empty family, and labels in order of name.
package metric

import dto "github.com/prometheus/client_model/go"

// Value is a sample's value. One that is not known has no series.
type Value struct {
	Value float64
	Known bool
}

// Definition describes one metric.
type Definition struct {
	Name, Help string
	// Source says where the value comes from, for the docs.
	Source string
	Type   dto.MetricType
	Labels []string
}

// Row is one metric about things of type T.
type Row[T any] struct {
	definition Definition
	// A histogram has buckets in place of value.
	value   func(T) Value
	buckets func(T) Buckets
}

// Gauge declares a gauge.
func Gauge[T any](name, help, source string, value func(T) Value) Row[T] {
	return Row[T]{definition: Definition{Name: name, Help: help, Source: source, Type: dto.MetricType_GAUGE}, value: value}
}

// Counter declares a counter.
func Counter[T any](name, help, source string, value func(T) Value) Row[T] {
	return Row[T]{definition: Definition{Name: name, Help: help, Source: source, Type: dto.MetricType_COUNTER}, value: value}
}

func (r *Row[T]) addTo(family *Family, labels int32, thing T) {
	if r.buckets != nil {
		family.addBuckets(labels, r.buckets(thing))
	} else {
		family.add(labels, r.value(thing))
	}
}

// Identity is the value function of a row whose things are values already.
func Identity(value Value) Value { return value }

// Emit takes one thing, with its labels' values.
type Emit[T any] func(thing T, labels LabelValues)

// Table is the metrics that are about one kind of thing, and so have the same labels. It finds its things in an S.
type Table[S, T any] struct {
	Labels []string
	Each   func(state S, emit Emit[T])
	Rows   []Row[T]
}

// AnyTable is a table about any kind of thing.
type AnyTable[S any] interface {
	Definitions() []Definition
	Families(state S, labeller *Labeller, budget *Budget) Families
}

// Definitions describes the table's metrics.
func (t Table[S, T]) Definitions() []Definition {
	definitions := make([]Definition, len(t.Rows))
	for i, row := range t.Rows {
		definitions[i] = row.definition
		definitions[i].Labels = t.Labels
	}
	return definitions
}

// Families returns the table's samples. Of things with the same labels, only the first counts.
func (t Table[S, T]) Families(state S, labeller *Labeller, budget *Budget) Families {
	families := make(Families, len(t.Rows))
	name := t.Rows[0].definition.Name
	sets := labeller.startTable(t.Labels, labeller.expected[name])
	for i, definition := range t.Definitions() {
		families[i] = Family{Definition: definition, labels: sets}
	}
	t.Each(state, func(thing T, values LabelValues) {
		if budget.Exceeded() {
			return
		}
		labels, isNew := labeller.add(values)
		if !isNew {
			return
		}
		for i := range t.Rows {
			family := &families[i]
			before := len(family.things)
			t.Rows[i].addTo(family, labels, thing)
			if len(family.things) > before {
				budget.spend(family, labeller.length)
			}
		}
	})
	labeller.sizes[name] = len(sets.sets)
	return families
}

// GaugeTable is a table of one gauge, whose things are its values.
func GaugeTable[S any](name, help, source string, labels []string, each func(S, Emit[Value])) AnyTable[S] {
	return Table[S, Value]{Labels: labels, Each: each, Rows: []Row[Value]{Gauge(name, help, source, Identity)}}
}

// CounterTable is GaugeTable for a counter.
func CounterTable[S any](name, help, source string, labels []string, each func(S, Emit[Value])) AnyTable[S] {
	return Table[S, Value]{Labels: labels, Each: each, Rows: []Row[Value]{Counter(name, help, source, Identity)}}
}

// InfoTable is a table of one metric that is always 1, and says everything in its labels.
func InfoTable[S any](name, help, source string, labels []string, each func(S, func(LabelValues))) AnyTable[S] {
	return GaugeTable(name, help, source, labels, func(state S, emit Emit[Value]) {
		each(state, func(values LabelValues) { emit(Value{Value: 1, Known: true}, values) })
	})
}
