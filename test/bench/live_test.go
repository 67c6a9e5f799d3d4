//go:build integration

package bench

import (
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// BenchmarkLive times a scrape of a real ResourceManager, and Hadoop's own /prom.
func BenchmarkLive(b *testing.B) {
	binary := harness.BuildExporter(b)
	paths, rm := requestsOf(b, binary), startLargeWith(b, true)
	b.Run("scrape_time", func(b *testing.B) {
		exporter := ours(binary, noReuse).start(b, rm.URL)
		dir := b.TempDir()
		harness.Must(b, rm.Record(b.Context(), dir))
		for range 3 {
			expectGPUs(b, parse(b, scrape(b, exporter)), heldGPUs(b, dir)) // These also warm up the JVM.
		}
		// The two take turns, so that the JVM's moods fall on both.
		var scrapes, downloads []time.Duration
		for b.Loop() {
			scrapes = append(scrapes, timed(func() { scrape(b, exporter) }))
			downloads = append(downloads, timed(func() { downloadAll(b, rm, paths) }))
		}
		b.ReportMetric(median(scrapes).Seconds()*1000, "scrape-ms")
		b.ReportMetric(median(downloads).Seconds()*1000, "download-ms")
		b.ReportMetric(0, "ns/op")
	})
	b.Run("hadoop_prom", func(b *testing.B) {
		before := cpuTime(b, rm.PID())
		for b.Loop() {
			size, err := download(b.Context(), rm.URL+"/prom", false, io.Discard)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(size)/1e6, "MB")
		}
		b.ReportMetric(float64((cpuTime(b, rm.PID())-before).Milliseconds())/float64(b.N), "rm-cpu-ms/scrape")
	})
}

// requestsOf learns from a recording which requests a scrape makes.
func requestsOf(b *testing.B, binary string) (paths []string) {
	rm := replay.Start(b, "gpu-3.4.2")
	scrape(b, ours(binary, "").start(b, rm.URL))
	for _, source := range replay.Sources() {
		paths = append(paths, rm.Requests(source)[0].RequestURI)
	}
	return paths
}

func downloadAll(b *testing.B, rm *lab.RM, paths []string) {
	var downloads sync.WaitGroup
	for _, path := range paths {
		downloads.Go(func() {
			if _, err := download(b.Context(), rm.URL+path, false, io.Discard); err != nil {
				b.Error(err)
			}
		})
	}
	downloads.Wait()
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median[T time.Duration | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
