//go:build integration

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var (
	blocksDir  = flag.String("blocks", "", "folder in which BenchmarkDashboards keeps its blocks for the next run")
	dashboards = flag.String("dashboards", "../../dashboards", "folder of the dashboards that it times")
)

// historyEnd is fixed, so that blocks can be kept. It is 2026-01-09, in seconds.
const historyEnd = 1767916800

type dashboard struct {
	UID        string
	Templating struct {
		List []struct{ Name, Query string }
	}
	Panels []panel
}

type panel struct {
	Title, TimeFrom string
	Targets         []target
}

type target struct {
	Expr    string
	Instant bool
}

// BenchmarkDashboards asks a real Prometheus what Grafana would, on eight days of the large cluster. It logs the slowest panels.
func BenchmarkDashboards(b *testing.B) {
	if testing.Short() {
		b.Skip("writing the blocks takes a minute")
	}
	blocks := cmp.Or(*blocksDir, b.TempDir())
	if kept, _ := filepath.Glob(filepath.Join(blocks, "*", "meta.json")); len(kept) == 0 {
		backfill(b, blocks)
	}
	server := harness.StartPrometheusOn(b, blocks, "")
	for _, path := range harness.Glob(b, filepath.Join(*dashboards, "*.json")) {
		var board dashboard
		harness.Must(b, json.Unmarshal([]byte(harness.ReadFile(b, path)), &board))
		for _, variable := range board.Templating.List {
			if expr, found := strings.CutPrefix(variable.Query, "query_result"); found {
				board.Panels = append(board.Panels, panel{Title: "$" + variable.Name, Targets: []target{{expr, true}}})
			}
		}
		for _, shown := range []time.Duration{24 * time.Hour, 7 * 24 * time.Hour} {
			b.Run(board.UID+"/"+model.Duration(shown).String(), func(b *testing.B) { timePanels(b, server, board, shown) })
		}
	}
	b.Logf("Prometheus had %.0f MiB at the peak, with the blocks that it had mapped", mebibytes(b, server.PID(), "VmHWM"))
}

func timePanels(b *testing.B, server *harness.Prometheus, board dashboard, shown time.Duration) {
	cpu, total := map[string]time.Duration{}, time.Duration(0)
	for b.Loop() {
		for _, p := range board.Panels {
			before := cpuTime(b, server.PID())
			for _, t := range p.Targets {
				if err := ask(b, server, board.UID, p, t, shown); err != nil {
					b.Errorf("%s: %v", p.Title, err)
				}
			}
			took := cpuTime(b, server.PID()) - before
			cpu[p.Title], total = cpu[p.Title]+took, total+took
		}
	}
	slowest := slices.SortedFunc(maps.Keys(cpu), func(x, y string) int { return cmp.Compare(cpu[y], cpu[x]) })
	for _, title := range slowest[:9] {
		b.Logf("%6.2f s %s", cpu[title].Seconds()/float64(b.N), title)
	}
	b.ReportMetric(total.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(0, "ns/op")
}

// ask leaves the variables as a dashboard opens, and takes the step of a graph that is about 700 pixels wide.
func ask(b *testing.B, server *harness.Prometheus, uid string, p panel, t target, shown time.Duration) error {
	if month, err := model.ParseDuration(p.TimeFrom); err == nil {
		shown = time.Duration(month)
	}
	step, end, resource := (shown / 700).Round(time.Minute), time.Unix(historyEnd, 0), "memory"
	if uid == "yarn-gpus" {
		resource = "yarn.io/gpu"
	}
	expr := strings.NewReplacer(
		"$cluster", "large", "$partition", "_default", "$resource", resource, "$team", ".*", "$queue", "root", "${queue:regex}", "root",
		"$__rate_interval", model.Duration(step+30*time.Second).String(), "$__interval", model.Duration(step).String(),
		"$__range_s", fmt.Sprint(int(shown.Seconds())), "$__range", model.Duration(shown).String(),
	).Replace(t.Expr)
	span := v1.Range{Start: end.Add(-shown), End: end, Step: step}
	if t.Instant {
		span.Start = end
	}
	_, _, _, err := server.API.QueryRange(b.Context(), expr, span)
	return err
}

// backfill writes the history of every series that a dashboard names, with a team for each parent.
func backfill(b *testing.B, blocks string) {
	rm, gpus := largeReplies(b)
	policy, named := "version: 1\nqueues:\n", ""
	for parent := range clusterSize().Parents {
		policy += fmt.Sprintf("  root.org%d: {team: team%[1]d, wait_objective: 10m}\n", parent)
	}
	for _, path := range harness.Glob(b, "../../dashboards/*.json") {
		named += harness.ReadFile(b, path)
	}
	exporter := ours(harness.BuildExporter(b), "--queues.policy-file="+harness.WriteFile(b, b.TempDir(), "policy.yml", policy))
	scraped := parse(b, scrape(b, exporter.start(b, serve(b, rm))))
	expectGPUs(b, scraped, gpus)
	isNamed := map[string]bool{}
	for _, sample := range scraped {
		if _, seen := isNamed[sample.Name]; !seen {
			isNamed[sample.Name] = strings.Contains(named, sample.Name+"{")
		}
	}
	scraped = slices.DeleteFunc(afterLongUse(scraped), func(sample harness.Sample) bool { return !isNamed[sample.Name] })
	scraped = append(scraped, harness.Sample{Name: "up", Labels: map[string]string{}, Value: 1})
	for _, sample := range scraped {
		maps.Copy(sample.Labels, map[string]string{"cluster": "large", "job": "yarn", "instance": "rm1:9459"})
	}
	input, err := json.Marshal(scraped)
	harness.Must(b, err)
	blocks, err = filepath.Abs(blocks)
	harness.Must(b, err)
	write := exec.CommandContext(b.Context(), "go", "-C", "backfill", "run", ".", fmt.Sprint("-end=", historyEnd), blocks)
	write.Stdin = bytes.NewReader(input)
	if output, err := write.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	b.Logf("The blocks have %d series", len(scraped))
}

// afterLongUse gives each queue that has applications what a new exporter lacks: counts above 0, failures, and a histogram of waits.
func afterLongUse(scraped harness.Series) harness.Series {
	busy, buckets := map[string]string{}, scraped.Select("yarn_queue_application_wait_seconds_bucket queue=root")
	for _, sample := range scraped.Select("yarn_queue_applications state=active") {
		if sample.Value > 0 {
			busy[sample.Labels["queue"]] = sample.Labels["leaf"]
		}
	}
	scraped = slices.DeleteFunc(scraped, func(sample harness.Sample) bool { return sample.Name == buckets[0].Name })
	for i, sample := range scraped {
		if busy[sample.Labels["queue"]] != "" && strings.HasSuffix(sample.Name, "_total") {
			scraped[i].Value = max(sample.Value, 1)
		}
	}
	for queue, leaf := range busy {
		add := func(name string, labels map[string]string) {
			labels["queue"], labels["leaf"] = queue, leaf
			scraped = append(scraped, harness.Sample{Name: name, Labels: labels, Value: 1})
		}
		add("yarn_queue_application_failures_total", map[string]string{"cause": "exit_code", "kind": "failed"})
		add("yarn_queue_application_failures_total", map[string]string{"cause": "killed_by_user", "kind": "killed"})
		if leaf == "true" || queue == "root" {
			for _, bucket := range buckets {
				add(bucket.Name, maps.Clone(bucket.Labels))
			}
		}
	}
	return scraped
}
