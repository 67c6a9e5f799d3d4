package metric

import (
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
)

func TestHistogramsReadAsTheClientLibraryWritesThem(t *testing.T) {
	for _, labels := range [][]string{nil, {"queue"}} {
		bounds, values := []float64{0.5, 1e6}, LabelValues{`a"}`}
		theirs := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "h", Help: "Help.", Buckets: bounds}, labels)
		for _, observation := range []float64{0.25, 3, 2e6} {
			theirs.WithLabelValues(values[:len(labels)]...).Observe(observation)
		}
		registry := prometheus.NewRegistry()
		registry.MustRegister(theirs)
		gathered, err := registry.Gather()
		if err != nil {
			t.Fatal(err)
		}
		ours := Table[int, Buckets]{
			Labels: labels,
			Each: func(_ int, emit Emit[Buckets]) {
				emit(Buckets{Bounds: bounds, Counts: []uint64{1, 2}, Count: 3, Sum: 2e6 + 3.25}, values)
				emit(Buckets{}, LabelValues{"absent"})
			},
			Rows: []Row[Buckets]{Histogram("h", "Help.", "", func(b Buckets) Buckets { return b })},
		}.Families(0, NewLabeller(nil), nil)
		var want, text, protobuf strings.Builder
		_, _ = expfmt.MetricFamilyToText(&want, gathered[0])
		_, _ = expfmt.MetricFamilyToText(&protobuf, ours.Protobuf()[0])
		_ = ours.WriteText(&text)
		if text.String() != want.String() || protobuf.String() != want.String() {
			t.Errorf("text:\n%s\nprotobuf:\n%s\nwant:\n%s", &text, &protobuf, &want)
		}
	}
}
