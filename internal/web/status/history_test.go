package status

import (
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const start = 1_000_000

// holding is the sample some seconds after the start, with root.ml.train holding some GPUs.
func holding(seconds, gpus int64) *cluster.Snapshot {
	s := sample()
	s.Time = time.Unix(start+seconds, 0)
	s.Sources[0].Began = s.Time
	s.Root.Children[1].Children[0].Partitions[1].Allocated = resource.Vector{1, 1, gpus}
	return s
}

func trainingGPUs() seriesKey {
	return seriesKey{"root.ml.train", "a100", resource.Type{Name: "yarn.io/gpu"}}
}

func TestHistoryHasGapsWhereNothingWasSeen(t *testing.T) {
	var h history
	reused, otherCollectors := holding(170, 9), holding(175, 9)
	reused.Sources[0].Began, otherCollectors.Root = time.Unix(start+120, 0), nil
	down := &cluster.Snapshot{Time: time.Unix(start+630, 0)}
	for _, s := range []*cluster.Snapshot{
		holding(0, 2), holding(15, 9), holding(60, 2), holding(120, 3), reused, otherCollectors, holding(600, 3), down, holding(660, 4),
	} {
		h.record(s)
	}
	now := time.Unix(start+1200, 0)
	got := h.points(trainingGPUs(), now)
	want := []point{
		{start, 2, 1}, {start + 120, 3, 1}, gapFrom(start + 178), {start + 600, 3, 1}, gapFrom(start + 630),
		{start + 660, 4, 1}, gapFrom(start + 718),
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(point{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	c := newChart(got, now, "", bar{Held: amountOf(resource.Vector{5}, 0, ""), Waiting: amountOf(resource.Zero(), 0, "")})
	const gaps = "M178 100.0H600V0.0H178ZM630 100.0H660V0.0H630ZM718 100.0H1188V0.0H718Z"
	if c.Minutes() != 20 || c.Layers[2].Path() != gaps || c.PeakHeld.String() != "5" || c.Scale[0] != "5" {
		t.Errorf("the chart is %+v", c)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	var h history
	for minute := range int64(200) {
		h.record(holding(60*minute, minute))
	}
	if points := h.points(trainingGPUs(), time.Unix(start+199*60, 0)); len(points) != 61 {
		t.Errorf("an hour of changes has %d points", len(points))
	}
	crowd := wide(maxSeries)
	for _, minute := range []int64{300, 301} {
		crowd.Sources[0].Began = time.Unix(start+60*minute, 0)
		h.record(crowd)
	}
	if len(h.series) != maxSeries || h.series[trainingGPUs()] != nil {
		t.Errorf("there are %d series, and that of a queue long gone is %v", len(h.series), h.series[trainingGPUs()])
	}
}

// BenchmarkHistory has every series that is kept change at every sample, for two hours.
func BenchmarkHistory(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	s := wide(maxSeries / 2)
	for b.Loop() {
		var h history
		before := heap()
		for minute := range int64(120) {
			s.Sources[0].Began = time.Unix(start+60*minute, 0)
			for queue := range s.Root.All() {
				queue.Partitions[0].Allocated = resource.Vector{minute, minute}
			}
			h.record(s)
		}
		b.ReportMetric((heap()-before)/(1<<20), "MiB-kept")
		runtime.KeepAlive(&h)
	}
}
