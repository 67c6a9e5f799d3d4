package metric

import (
	"math"
	"slices"
	"strings"

	dto "github.com/prometheus/client_model/go"
)

// Family is one metric with its samples. They are kept in columns, which are small and hold nothing for the garbage collector to follow.
type Family struct {
	Definition
	labels *labelSets
	// things has the number of each sample's label set. A histogram has buckets in place of values.
	things  []int32
	values  []float64
	buckets []Buckets
}

func (f *Family) add(thing int32, value Value) {
	if value.Value < 0 && f.Type == dto.MetricType_COUNTER {
		return
	}
	if value.Known && !math.IsInf(value.Value, 0) && !math.IsNaN(value.Value) {
		if len(f.things) == cap(f.things) {
			room := cap(f.labels.sets) - int(thing)
			f.things, f.values = slices.Grow(f.things, room), slices.Grow(f.values, room)
		}
		f.things, f.values = append(f.things, thing), append(f.values, value.Value)
	}
}

// Families are the metrics of one scrape.
type Families []Family

// Sorted drops the empty families and puts the rest in order of name, in place.
func (families Families) Sorted() Families {
	families = slices.DeleteFunc(families, func(f Family) bool { return len(f.things) == 0 })
	slices.SortFunc(families, func(a, b Family) int { return strings.Compare(a.Name, b.Name) })
	return families
}
