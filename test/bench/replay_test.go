//go:build integration

package bench

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

var recording = flag.String("recording", "", "folder with the large cluster's replies; the lab records them if it has none")

const noReuse = "--yarn.max-duty-cycle=1"

// clusterSize is the lab's large cluster, or with -short one that only shows that the benchmark works.
func clusterSize() lab.Size {
	if testing.Short() {
		return lab.Size{Parents: 2, Leaves: 2, Nodes: 6, Applications: 8}
	}
	return lab.DefaultSize()
}

// startLarge has no /prom, as Hadoop by default. Feeding that would drown what is measured.
func startLarge(b *testing.B) *lab.RM { return startLargeWith(b, false) }

func startLargeWith(b *testing.B, prom bool) *lab.RM {
	rm, err := lab.StartLarge(b.Context(), clusterSize(), lab.Options{
		FullSpeed: !testing.Short(),
		CoreSite:  lab.Properties{"hadoop.prometheus.endpoint.enabled": strconv.FormatBool(prom)},
		// Hadoop's own period. At the lab's, feeding /prom would keep a core busy.
		Files: map[string][]byte{"hadoop-metrics2.properties": []byte("*.period=10\n")},
	})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(rm.Close)
	return rm
}

// heldGPUs adds up what the applications of a recording hold by their own account.
func heldGPUs(b *testing.B, dir string) (held float64) {
	for _, match := range regexp.MustCompile(`yarn.io/gpu=(\d+).*\|held`).FindAllStringSubmatch(harness.ReadFile(b, filepath.Join(dir, "containers.txt")), -1) {
		gpus, _ := strconv.ParseFloat(match[1], 64)
		held += gpus
	}
	return held
}

// expectGPUs keeps a benchmark from measuring a scrape that failed.
func expectGPUs(b *testing.B, got harness.Series, want float64) {
	held, collectors := got.Select("yarn_queue_allocated_resources queue=root resource=yarn.io/gpu").Sum(), got.Select("yarn_scrape_collector_success")
	if held != want || want == 0 || int(collectors.Sum()) != len(collectors) {
		b.Errorf("root holds %v GPUs, want %v; collectors: %v", held, want, collectors.Values())
	}
}

func serve(b *testing.B, rm *replay.RM) string {
	server := httptest.NewServer(rm)
	b.Cleanup(server.Close)
	return server.URL
}

// entrant is a contender with the replies that it reads.
type entrant struct {
	contender
	url string
}

// measureWhile changes the cluster, and then scrapes the entrants in turn, so that a busy machine slows them all alike.
// It returns the last series of each.
func measureWhile(b *testing.B, change func(), entrants ...entrant) (series []harness.Series) {
	costs := compete(b, entrants, func(round func()) {
		for b.Loop() {
			change()
			round()
		}
	})
	b.ReportMetric(0, "ns/op")
	for i, e := range entrants {
		series = append(series, parse(b, costs[i].body))
		b.Logf("%-22s %6d ms of CPU a scrape %6.0f MiB at the peak %8d series", e.name, mean(costs[i].cpu).Milliseconds(), costs[i].peakMiB, len(series[i]))
	}
	return series
}

// scrapeCost is an entrant's CPU time in each round, its peak memory, and its last reply.
type scrapeCost struct {
	cpu     []time.Duration
	peakMiB float64
	body    []byte
}

func mean(times []time.Duration) (sum time.Duration) {
	for _, t := range times {
		sum += t
	}
	return sum / time.Duration(len(times))
}

// compete starts the entrants, and measures the rounds that play runs. The first scrape, before those, does not count.
func compete(b *testing.B, entrants []entrant, play func(round func())) []scrapeCost {
	processes, costs, used := make([]*harness.Process, len(entrants)), make([]scrapeCost, len(entrants)), make([]time.Duration, len(entrants))
	for i, e := range entrants {
		processes[i] = e.start(b, e.url)
		scrape(b, processes[i])
		used[i] = cpuTime(b, processes[i].PID())
	}
	play(func() {
		for i, process := range processes {
			costs[i].body = scrape(b, process)
		}
		for i, process := range processes {
			total := cpuTime(b, process.PID())
			costs[i].cpu, used[i] = append(costs[i].cpu, total-used[i]), total
			costs[i].peakMiB = mebibytes(b, process.PID(), "VmHWM")
		}
	})
	return costs
}

// record includes the reply to /ws/v1/cluster/metrics, which only the peers ask for.
func record(b *testing.B, live *lab.RM, dir string) {
	var totals strings.Builder
	_, err := download(b.Context(), live.URL+"/ws/v1/cluster/metrics", false, &totals)
	harness.Must(b, errors.Join(err, live.Record(b.Context(), dir)))
	harness.WriteFile(b, dir, "metrics.json", totals.String())
}

func largeReplies(b *testing.B) (rm *replay.RM, gpus float64) {
	dir := *recording
	if dir == "" {
		dir = b.TempDir()
	}
	if _, err := os.Stat(filepath.Join(dir, "containers.txt")); err != nil {
		live := startLarge(b)
		defer live.Close()
		record(b, live, dir)
	}
	rm, err := replay.Load(dir)
	if err != nil {
		b.Fatal(err)
	}
	return rm, heldGPUs(b, dir)
}

// tenfold has ten copies of a cluster, of which the nth holds n times as much.
func tenfold(b *testing.B, rm *replay.RM) *replay.RM {
	bodies, err := rm.Multiply(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
	harness.Must(b, err)
	larger := replay.Start(b, "gpu-3.4.2")
	larger.SetBody("info", string(rm.Body("info")))
	for source, body := range bodies {
		larger.SetBody(source, body)
	}
	return larger
}

// BenchmarkStalledSource times the replies for ten times the large cluster while /jmx never answers.
// They have Prometheus's default of 10 s. The first, which shows the exporter how large they are, has a minute.
func BenchmarkStalledSource(b *testing.B) {
	timeout := 10 * time.Second
	if testing.Short() {
		timeout = time.Second
	}
	header := fmt.Sprint("Accept-Encoding: gzip\r\nX-Prometheus-Scrape-Timeout-Seconds: ", timeout.Seconds())
	recorded, gpus := largeReplies(b)
	rm := tenfold(b, recorded)
	exporter := ours(harness.BuildExporter(b), noReuse+" --yarn.timeout=12s").start(b, rm.URL)
	expectGPUs(b, parse(b, scrape(b, exporter)), 55*gpus)
	rm.Handle("jmx", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	var slowest time.Duration
	for b.Loop() {
		slowest = max(slowest, timed(func() { readReply(b, send(b, exporter, "/metrics", header)) }))
		time.Sleep(timeout / 2) // The stalled fetch times out, so that the next scrape waits for a new one.
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkSmall measures what a small cluster's exporter keeps between scrapes.
func BenchmarkSmall(b *testing.B) {
	exporter := ours(harness.BuildExporter(b), "").start(b, replay.Start(b, "gpu-3.4.2").URL)
	for b.Loop() {
		scrape(b, exporter)
		time.Sleep(time.Second)
	}
	b.ReportMetric(mebibytes(b, exporter.PID(), "VmRSS"), "idle-MiB")
	b.ReportMetric(0, "ns/op")
}
