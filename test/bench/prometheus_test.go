//go:build integration

package bench

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var otherRules = flag.String("rules", "", "folder of other rules, such as a release's, for BenchmarkPrometheus to measure too")

const omitIdle = "--queues.omit-idle-after=1h"

// watcher is what one Prometheus scrapes and evaluates.
type watcher struct {
	name     string
	exporter *harness.Process
	interval time.Duration
	rules    []string
}

// start gives the server its name as a label, which also sets the moment at which it scrapes.
func (w watcher) start(b *testing.B) *harness.Prometheus {
	if testing.Short() {
		w.interval = time.Second
	}
	return harness.StartPrometheus(b, fmt.Sprintf(`global: {scrape_interval: %[1]s, evaluation_interval: %[1]s, external_labels: {server: %[4]q}}
scrape_configs: [{job_name: yarn, static_configs: [{targets: [%[2]q], labels: {cluster: large}}]}]
rule_files: [%[3]s]
`, w.interval, strings.TrimPrefix(w.exporter.URL, "http://"), strings.Join(w.rules, ", "), w.name))
}

func ruleFiles(b *testing.B, dir string) (quoted []string) {
	dir, err := filepath.Abs(dir)
	harness.Must(b, err)
	for _, path := range harness.Glob(b, filepath.Join(dir, "*.rules.yml")) {
		quoted = append(quoted, strconv.Quote(path))
	}
	return quoted
}

// minute is an iteration of the benchmarks that run in real time.
func minute() time.Duration {
	if testing.Short() {
		return 200 * time.Millisecond
	}
	return time.Minute
}

// cpuPerMinute returns each process's seconds of CPU a minute, over the iterations.
func cpuPerMinute(b *testing.B, iteration func(), pids ...int) []float64 {
	seconds, began := make([]float64, len(pids)), time.Now()
	for i, pid := range pids {
		seconds[i] = cpuTime(b, pid).Seconds()
	}
	for b.Loop() {
		iteration()
	}
	for i, pid := range pids {
		seconds[i] = (cpuTime(b, pid).Seconds() - seconds[i]) / time.Since(began).Minutes()
	}
	b.ReportMetric(0, "ns/op")
	return seconds
}

func awaitScrape(b *testing.B, server *harness.Prometheus) {
	harness.Eventually(b, func() error { return server.Query(b, "up").Check(harness.Expected{"up": 1}) })
}

// expectAllWorkDone keeps a Prometheus from looking cheap by what it left undone.
func expectAllWorkDone(b *testing.B, name string, server *harness.Prometheus) {
	own := server.Scrape(b)
	if failed := own.Select("prometheus_rule_evaluation_failures_total"); failed.Sum() > 0 {
		b.Errorf("%s: rules failed: %v", name, failed.Values())
	}
	skipped := own.Select("prometheus_rule_group_iterations_missed_total").Sum()
	down := server.Query(b, fmt.Sprintf("count_over_time(up[%[1]dm]) - sum_over_time(up[%[1]dm])", b.N)).Sum()
	if !testing.Short() && skipped+down > 0 {
		b.Errorf("%s: %.0f evaluations were skipped, and %.0f scrapes failed", name, skipped, down)
	}
}

// BenchmarkPrometheus measures what the rules cost a real Prometheus on the large cluster. The servers run side by side,
// so that a busy machine slows them all alike. An iteration is a minute, after five in which every rule has run.
func BenchmarkPrometheus(b *testing.B) {
	rm, gpus := largeReplies(b)
	url, binary := serve(b, rm), harness.BuildExporter(b)
	whole, lean := ours(binary, "").start(b, url), ours(binary, omitIdle).start(b, url)
	expectGPUs(b, parse(b, scrape(b, whole)), gpus)
	expectGPUs(b, parse(b, scrape(b, lean)), gpus)
	// The examples in deploy scrape every 30 s.
	const documented = 30 * time.Second
	shipped := ruleFiles(b, "../../alerts")
	watchers := []watcher{
		{"no rules", whole, documented, nil},
		{"default rules", whole, documented, shipped},
		{"with the extra", whole, documented, slices.Concat(shipped, ruleFiles(b, "../../alerts/extra"))},
		{"idle left out", lean, documented, shipped},
	}
	if *otherRules != "" {
		watchers = append(watchers, watcher{"other rules", whole, documented, ruleFiles(b, *otherRules)})
	}
	var servers []*harness.Prometheus
	var pids []int
	for i, w := range watchers {
		servers = append(servers, w.start(b))
		pids = append(pids, servers[i].PID())
	}
	time.Sleep(5 * minute())
	for _, server := range servers {
		awaitScrape(b, server)
	}
	cpu := cpuPerMinute(b, func() { time.Sleep(minute()) }, pids...)
	for i, server := range servers {
		b.Logf("%-16s %5.2f s of CPU a minute %5.0f MiB at the peak %7.0f series scraped %7.0f in all", watchers[i].name, cpu[i],
			mebibytes(b, pids[i], "VmHWM"), server.Query(b, "scrape_samples_scraped").Sum(), server.Scrape(b).Select("prometheus_tsdb_head_series").Sum())
		expectAllWorkDone(b, watchers[i].name, server)
	}
	b.ReportMetric(cpu[1]/cpu[0], "cpu/no-rules")
	b.ReportMetric(mebibytes(b, pids[1], "VmHWM")/mebibytes(b, pids[0], "VmHWM"), "memory/no-rules")
}
