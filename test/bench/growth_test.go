//go:build integration

package bench

import (
	"io"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// BenchmarkGrowth compares the large cluster with ten times that. Only the applications' usage changes between scrapes.
func BenchmarkGrowth(b *testing.B) {
	large, gpus := largeReplies(b)
	binary := harness.BuildExporter(b)
	measureSize := func(b *testing.B, rm *replay.RM, gpus float64) {
		url, pass := serve(b, rm), running(rm)
		pass()
		b.Run("scrape", func(b *testing.B) {
			plain := ours(binary, noReuse+" --accounting.interval=1h")
			unjudged := contender{"without conditions", plain.command + " --no-collector.conditions"}
			got := measureWhile(b, pass, entrant{plain, url}, entrant{withLedger(b, plain), url}, entrant{unjudged, url})
			expectGPUs(b, got[0], gpus)
			got[1].Expect(b, harness.Expected{"yarn_accounting_ledger_up": 1})
			if got[1].Select("yarn_queue_consumed_resource_seconds_total queue=root").Sum() == 0 {
				b.Error("the applications have used nothing")
			}
		})
		// The replies are reused, so that only a page's own work counts.
		reusing := withLedger(b, ours(binary, "--web.show-names --yarn.max-duty-cycle=0.0001 --accounting.interval=1h")).start(b, url)
		scrape(b, reusing)
		for _, page := range [][2]string{{"overview", "/"}, {"root", "/queue/root"}, {"applications", "/applications"}, {"usage", "/usage"}} {
			b.Run(page[0], func(b *testing.B) { measurePage(b, reusing, page[1]) })
		}
	}
	larger := tenfold(b, large)
	b.Run("large", func(b *testing.B) { measureSize(b, large, gpus) })
	b.Run("tenfold", func(b *testing.B) { measureSize(b, larger, 55*gpus) })
}

func measurePage(b *testing.B, exporter *harness.Process, path string) {
	view := func() int64 {
		size, err := download(b.Context(), exporter.URL+path, false, io.Discard)
		harness.Must(b, err)
		return size
	}
	size, before := view(), cpuTime(b, exporter.PID())
	for b.Loop() {
		view()
	}
	b.ReportMetric(float64((cpuTime(b, exporter.PID())-before).Milliseconds())/float64(b.N), "cpu-ms")
	b.ReportMetric(float64(size)/1e3, "kB")
	b.ReportMetric(0, "ns/op")
}
