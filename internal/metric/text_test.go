package metric

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/common/expfmt"
)

func TestTextIsWhatTheLibraryWrites(t *testing.T) {
	values := []float64{0, -1, 99999, 100000, -1234567, 1e21, 0.5, 1e-7, math.NaN(), math.Inf(1)}
	each := func(values []float64, emit Emit[Value]) {
		for i, value := range values {
			emit(Value{value, true}, LabelValues{fmt.Sprint(i), "a\"b\\c\nd", "é\xff"})
		}
	}
	labelled := Table[[]float64, Value]{
		Labels: []string{"z", "a", "m"}, Each: each,
		Rows: []Row[Value]{Gauge("b", "A \"gauge\" with a \\ and a\nbreak.", "", Identity), Counter("a_total", "A counter.", "", Identity)},
	}
	bare := Table[[]float64, Value]{Each: each, Rows: []Row[Value]{Gauge("c", "No labels.", "", Identity)}}
	empty := Table[[]float64, Value]{Each: each, Rows: []Row[Value]{Gauge("d", "Unknown.", "", func(Value) Value { return Value{} })}}
	labeller := NewLabeller(nil)
	families := slices.Concat(labelled.Families(values, labeller, nil), bare.Families(values, labeller, nil), empty.Families(values, labeller, nil)).Sorted()

	var got, want strings.Builder
	for _, family := range families.Protobuf() {
		if _, err := expfmt.MetricFamilyToText(&want, family); err != nil {
			t.Fatal(err)
		}
	}
	if err := families.WriteText(&got); err != nil || got.String() != want.String() {
		t.Errorf("%v\n%s", err, cmp.Diff(want.String(), got.String()))
	}
	// Three families have two header lines each. The gauge has the eight finite values, the counter the six of those
	// that are not negative, and the bare one only its first.
	if lines := strings.Count(got.String(), "\n"); lines != 3*2+8+6+1 {
		t.Errorf("%d lines:\n%s", lines, &got)
	}
}
