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

// setUp is what one Prometheus scrapes and evaluates.
type setUp struct {
	name     string
	exporter *harness.Process
	rules    []string
}

func (s setUp) start(b *testing.B, interval time.Duration) *harness.Prometheus {
	return harness.StartPrometheus(b, fmt.Sprintf(`global: {scrape_interval: %[1]s, evaluation_interval: %[1]s}
scrape_configs: [{job_name: yarn, static_configs: [{targets: [%[2]q], labels: {cluster: large}}]}]
rule_files: [%[3]s]
`, interval, strings.TrimPrefix(s.exporter.URL, "http://"), strings.Join(s.rules, ", ")))
}

func ruleFiles(b *testing.B, dir string) (quoted []string) {
	dir, err := filepath.Abs(dir)
	harness.Must(b, err)
	for _, path := range harness.Glob(b, filepath.Join(dir, "*.rules.yml")) {
		quoted = append(quoted, strconv.Quote(path))
	}
	return quoted
}

// BenchmarkPrometheus measures what the large cluster costs a real Prometheus. The set-ups run side by side, so that
// a busy machine slows them all alike. An iteration is a minute, after five in which every rule has run.
func BenchmarkPrometheus(b *testing.B) {
	interval, warmUp, iteration := 15*time.Second, 5*time.Minute, time.Minute
	if testing.Short() {
		interval, warmUp, iteration = time.Second, 0, time.Second
	}
	rm, gpus := largeReplies(b)
	url, binary := serve(b, rm), harness.BuildExporter(b)
	whole, lean := ours(binary, "").start(b, url), ours(binary, "--queues.omit-idle-after=1h").start(b, url)
	expectGPUs(b, parse(b, scrape(b, whole)), gpus)
	expectGPUs(b, parse(b, scrape(b, lean)), gpus)
	shipped := ruleFiles(b, "../../alerts")
	setUps := []setUp{
		{"no rules", whole, nil},
		{"default rules", whole, shipped},
		{"with the extra", whole, slices.Concat(shipped, ruleFiles(b, "../../alerts/extra"))},
		{"idle left out", lean, shipped},
	}
	if *otherRules != "" {
		setUps = append(setUps, setUp{"other rules", whole, ruleFiles(b, *otherRules)})
	}
	servers, before := make([]*harness.Prometheus, len(setUps)), make([]time.Duration, len(setUps))
	for i, s := range setUps {
		servers[i] = s.start(b, interval)
	}
	time.Sleep(warmUp)
	for i, server := range servers {
		harness.Eventually(b, func() error { return server.Query(b, "up").Check(harness.Expected{"up": 1}) })
		before[i] = cpuTime(b, server.PID())
	}
	began := time.Now()
	for b.Loop() {
		time.Sleep(iteration)
	}
	minutes := time.Since(began).Minutes()
	b.ReportMetric(0, "ns/op")
	for i, server := range servers {
		cpu, peak := cpuTime(b, server.PID())-before[i], mebibytes(b, server.PID(), "VmHWM")
		own := server.Scrape(b)
		// Work that Prometheus left undone would make it look cheap.
		b.Logf("%-16s %5.2f s of CPU a minute %5.0f MiB at the peak %7.0f series scraped %7.0f in all %3.0f evaluations skipped",
			setUps[i].name, cpu.Seconds()/minutes, peak, server.Query(b, "scrape_samples_scraped").Sum(),
			own.Select("prometheus_tsdb_head_series").Sum(), own.Select("prometheus_rule_group_iterations_missed_total").Sum())
		if failures := own.Select("prometheus_rule_evaluation_failures_total"); failures.Sum() > 0 {
			b.Errorf("%s: rules failed: %v", setUps[i].name, failures.Values())
		}
		if !testing.Short() {
			server.Query(b, "min_over_time(up[1h])").Expect(b, harness.Expected{" job=yarn": 1})
		}
	}
}
