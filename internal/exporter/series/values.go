package series

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Short names for the tables in this package, which all read a scrape.
type (
	table[T any]   = metric.Table[*scrape, T]
	anyTable       = metric.AnyTable[*scrape]
	row[T any]     = metric.Row[T]
	emitter[T any] = metric.Emit[T]
	labelValues    = metric.LabelValues
	value          = metric.Value
)

func count(n cluster.Optional[int64]) value { return value{Value: float64(n.Value), Known: n.Known} }

func number(n int) value { return value{Value: float64(n), Known: true} }

func boolValue(flag cluster.Optional[bool]) value {
	if flag.Value {
		return value{Value: 1, Known: flag.Known}
	}
	return value{Known: flag.Known}
}

func seconds(span cluster.Optional[time.Duration]) value {
	return value{Value: span.Value.Seconds(), Known: span.Known}
}

// resourceAt is one resource of a snapshot.
type resourceAt struct {
	resource.Type
	position int
}

// in returns the resource's amount in a vector, in base units.
func (r resourceAt) in(amounts resource.Vector) value {
	amount, known := amounts.At(r.position)
	base, convertible := r.Unit.Base(amount)
	return value{Value: base, Known: known && convertible}
}
