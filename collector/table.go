package collector

import (
	"time"

	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	gauge   = dto.MetricType_GAUGE
	counter = dto.MetricType_COUNTER
)

// figure is a sample's value. One that is not known has no series.
type figure = cluster.Optional[float64]

// row is one metric.
type row[T any] struct {
	name string
	kind dto.MetricType
	help string
	// source says where Hadoop publishes the figure, for the docs.
	source string
	value  func(T) figure
}

// table is the metrics that are about one kind of thing, and so have the same labels.
type table[T any] struct {
	labels []string
	// each calls emit with every thing, and its labels' values.
	each func(s *scrape, emit emitter[T])
	rows []row[T]
}

type emitter[T any] func(thing T, labelValues labelValues)

// anyTable is a table of any kind of thing.
type anyTable interface {
	families(*scrape) []family
	definitions() []definition
}

type definition struct {
	name, help, source string
	kind               dto.MetricType
	labels             []string
}

func (t table[T]) definitions() []definition {
	definitions := make([]definition, len(t.rows))
	for i, r := range t.rows {
		definitions[i] = definition{name: r.name, help: r.help, source: r.source, kind: r.kind, labels: t.labels}
	}
	return definitions
}

func (t table[T]) families(s *scrape) []family {
	families := make([]family, len(t.rows))
	for i, definition := range t.definitions() {
		families[i].definition = definition
	}
	labeller := newLabeller(t.labels)
	t.each(s, func(thing T, values labelValues) {
		if labels := labeller.set(values); labels != nil {
			for i := range t.rows {
				families[i].add(labels, t.rows[i].value(thing))
			}
		}
	})
	return families
}

// itself is the value of a row whose things are figures already.
func itself(value figure) figure { return value }

// infoTable is a table of one metric that is always 1, and says everything in its labels.
func infoTable(name, help, source string, labels []string, each func(*scrape, func(labelValues))) anyTable {
	return table[figure]{
		labels: labels,
		each:   func(s *scrape, emit emitter[figure]) { each(s, func(values labelValues) { emit(number(1), values) }) },
		rows:   []row[figure]{{name, gauge, help, source, itself}},
	}
}

func count(n cluster.Optional[int64]) figure { return figure{Value: float64(n.Value), Known: n.Known} }

func number(n int) figure { return cluster.Some(float64(n)) }

func truth(flag cluster.Optional[bool]) figure {
	if flag.Value {
		return figure{Value: 1, Known: flag.Known}
	}
	return figure{Known: flag.Known}
}

// resourceAt is one resource of a snapshot.
type resourceAt struct {
	resource.Type
	position int
}

// in returns the resource's amount in a vector, in base units.
func (r resourceAt) in(amounts resource.Vector) figure {
	amount, known := amounts.At(r.position)
	base, convertible := r.Unit.Base(amount)
	return figure{Value: base, Known: known && convertible}
}

func seconds(span cluster.Optional[time.Duration]) figure {
	return figure{Value: span.Value.Seconds(), Known: span.Known}
}
