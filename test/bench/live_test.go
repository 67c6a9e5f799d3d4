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

// BenchmarkLive measures what the exporters cost a real ResourceManager.
func BenchmarkLive(b *testing.B) {
	binary := harness.BuildExporter(b)
	paths, rm := requestsOf(b, binary), startLarge(b)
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
	ended := 0
	endJob := func() {
		harness.Must(b, rm.ReplaceApplication(b.Context(), clusterSize(), ended))
		ended++
	}
	b.Run("two_servers/nothing", func(b *testing.B) { asTwoServers(b, rm, endJob, func() {}) })
	for _, c := range append([]contender{ours(binary, ""), withLedger(b, ours(binary, ""))}, peers...) {
		b.Run("two_servers/"+c.name, func(b *testing.B) {
			exporter := c.start(b, rm.URL)
			asTwoServers(b, rm, endJob, func() { scrape(b, exporter) })
			b.ReportMetric(float64(cpuTime(b, exporter.PID()).Milliseconds())/b.Elapsed().Minutes(), "own-cpu-ms/min")
			b.ReportMetric(mebibytes(b, exporter.PID(), "VmHWM"), "peak-MiB")
		})
	}
}

// asTwoServers scrapes every 15 s from each of two servers, evenly apart. An iteration is one such interval, in which
// a job ends and another starts.
func asTwoServers(b *testing.B, rm *lab.RM, endJob, scrapeOnce func()) {
	interval := 15 * time.Second
	if testing.Short() {
		interval = 200 * time.Millisecond
	}
	var scrapes sync.WaitGroup
	ticks := time.Tick(interval / 2)
	before := cpuTime(b, rm.PID())
	for b.Loop() {
		scrapes.Go(scrapeOnce)
		endJob()
		<-ticks
		scrapes.Go(scrapeOnce)
		<-ticks
	}
	scrapes.Wait()
	b.ReportMetric(100*(cpuTime(b, rm.PID())-before).Seconds()/b.Elapsed().Seconds(), "rm-cpu-%")
	b.ReportMetric(0, "ns/op")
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
