//go:build integration

package monitoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	overview, queueBoard, gpuBoard, healthBoard = "yarn-overview", "yarn-queue", "yarn-gpus", "yarn-health"

	historyPolicy = "version: 1\nqueues:\n  root.research: {team: research}\n  root.prod.serve: {wait_objective: 1m, class: critical}\n"
	failoverAt    = 90 * time.Minute
)

// backfill gives a Prometheus the scrapes of testdata/history.yaml, twice. In the cluster "pair", one sidecar takes
// over from another. In "twice", two exporters read one ResourceManager. After an hour, a queue changes its team.
func backfill(t *testing.T, start time.Time) *harness.Prometheus {
	t.Helper()
	played, err := scenario.Load("testdata/history.yaml")
	harness.Must(t, err)
	config, err := capacityconf.Load(hadoopconf.Dir(project(t, incidents)))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: start, Refused: func(err error) { t.Error(err) }})
	harness.Must(t, err)
	dir := t.TempDir()
	options := series.Options{PolicyFile: harness.WriteFile(t, dir, "policy.yml", historyPolicy)}
	first, err := exporter.Simulate(simulated, options)
	harness.Must(t, err)
	second, err := exporter.Simulate(simulated, options)
	harness.Must(t, err)

	// A backfill has no stale markers, so a 0 ends the series that say that the first sidecar reports.
	standby := harness.Series{{Name: "yarn_scrape_collector_success", Labels: labels{"collector": "queues"}}}
	var text strings.Builder
	for now := time.Duration(0); now <= played.Duration; now += time.Minute {
		simulated.RunUntil(now)
		if now == time.Hour {
			harness.WriteFile(t, dir, "policy.yml", historyPolicy+"  root.research.notebooks: {team: interactive}\n")
		}
		scraped := harness.FromFamilies(first.Series.Families(t.Context()))
		writeScrape(&text, scraped, "twice", "one", start.Add(now))
		writeScrape(&text, scraped, "twice", "two", start.Add(now))
		if now <= failoverAt {
			writeScrape(&text, scraped, "pair", "rm1", start.Add(now))
		} else {
			writeScrape(&text, standby, "pair", "rm1", start.Add(now))
		}
		if now >= failoverAt {
			writeScrape(&text, harness.FromFamilies(second.Series.Families(t.Context())), "pair", "rm2", start.Add(now))
		}
	}
	// The embedded scheduler's applications cannot fail, so here the killed ones stand for failed ones.
	swapped := strings.NewReplacer(`final_status="killed"`, `final_status="failed"`, `final_status="failed"`, `final_status="killed"`)
	blocks := t.TempDir()
	run(t, oldestPromtool, "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=24h",
		harness.WriteFile(t, dir, "scrapes", swapped.Replace(text.String())+"# EOF\n"), blocks)
	return harness.StartPrometheusOn(t, blocks, "")
}

func writeScrape(text *strings.Builder, scraped harness.Series, cluster, instance string, at time.Time) {
	for _, sample := range append(scraped, harness.Sample{Name: "cluster:yarn_queue_allocated_resources:present", Value: 1}) {
		set := labels{"cluster": cluster, "instance": instance}
		maps.Copy(set, sample.Labels)
		sample.Labels = set
		fmt.Fprintf(text, "%s %v %d\n", sample, sample.Value, at.Unix())
	}
}

func expectQueriesToSpanTheFailover(t *testing.T, prometheus *harness.Prometheus, start time.Time) {
	t.Helper()
	for _, c := range []struct {
		question string
		at       time.Duration
		selector string
		want     float64
	}{
		{"How many GPU-hours did each queue use last month?", 3 * time.Hour, "queue=" + train, 16},
		{hoursByTeam, 3 * time.Hour, "team=research", 16},
		{hoursByTeam, 3 * time.Hour, "team=interactive", 2},
		// Each sidecar saw one.
		{"How many applications failed in the last hour?", 112 * time.Minute, "queue=" + train, 2},
		{"How long did applications wait to start today?", 3 * time.Hour, "queue=" + serve, 120 + 0.9*480},
	} {
		got := prometheus.QueryAt(t, everydayQueries(t)[c.question], start.Add(c.at)).Select("* cluster=pair " + c.selector)
		if len(got) != 1 || !aboutRight(got[0].Value, c.want) {
			t.Errorf("%s %s: got %v, want %v", c.question, c.selector, got.Values(), c.want)
		}
	}
}

func TestDashboardsOverAHistoryWithAFailoverAndAnOutage(t *testing.T) {
	t.Parallel()
	start := time.Now().Add(-24 * time.Hour).Truncate(time.Hour)
	prometheus := backfill(t, start)
	expectQueriesToSpanTheFailover(t, prometheus, start)
	expectTheTeamToNarrowThePanels(t, prometheus, start)
	for _, cluster := range []string{"pair", "twice"} {
		gpus, serving := view{cluster, train, "a100", gpu}, view{cluster, serve, "_default", "memory"}
		prod, unlabelled := view{cluster, "root.prod", "_default", "memory"}, view{cluster, notebooks, "_default", gpu}
		month := []expectation{
			{gpuBoard, "Hours held by queue", gpus, harness.Expected{train + "_(count)": 8 * 2, notebooks + "_(count)": 2 * 4 * 0.25}},
			{gpuBoard, "Hours by team", gpus, harness.Expected{"research_(count)": 16, "interactive_(count)": 2}},
			{gpuBoard, "Hours lost to preemption", gpus, harness.Expected{train + "_(count)": 0, notebooks + "_(count)": 0}},
			{gpuBoard, "Failed applications", gpus, harness.Expected{train: 3, notebooks: 0}},
			// Backfilled series are not marked stale, so they last five minutes longer.
			{gpuBoard, "Time covered", gpus, harness.Expected{"": 183.0 / (30 * 24 * 60)}},
		}
		// One application does not wait. The other's 5 minutes lie in the bucket from 2 to 10.
		const median, p95 = 5, 120 + 0.9*480
		for at, expectations := range map[time.Duration][]expectation{
			5 * time.Minute: {
				{overview, "Firing alerts", gpus, harness.Expected{" note=No_alert_fires": 0}},
				{overview, "Stopped queues", gpus, harness.Expected{" note=No_queue_is_stopped": 0}},
				{overview, "Who waits, and why", gpus, harness.Expected{" note=Nothing_waits": 0}},
				{overview, "Waiting queues, by reason", gpus, harness.Expected{"nothing_waits": 0}},
				{overview, "Longest wait to start", gpus, harness.Expected{"root": 0}},
				{overview, "Failed applications", gpus, harness.Expected{"root": 0}},
				{queueBoard, "Why it waited", serving, harness.Expected{"nothing_waits": 0}},
				{queueBoard, "Why it waits", view{cluster: cluster, queue: "root.misspelt"}, nil},
				{queueBoard, "State and policy", serving, harness.Expected{" state=running class=critical": 1}},
				{gpuBoard, "Who waits, and why", gpus, harness.Expected{" note=Nothing_waits": 0}},
			},
			23 * time.Minute: {
				{overview, "Waiting queues, by reason", gpus, harness.Expected{"am_limit": 1}},
				{overview, "Held by team", gpus, harness.Expected{"research_(count)": 12, "(no_team)_(count)": 0}},
				{queueBoard, "Why it waited", prod, harness.Expected{"_default_am_limit_memory": 1}},
				{queueBoard, "Why it waits", view{cluster: cluster, queue: "root"}, harness.Expected{" reason=am_limit queue=" + serve: 1}},
				{queueBoard, "Longest wait to start", serving, harness.Expected{"Longest": 180, "Objective": 60}},
			},
			time.Hour: {
				{queueBoard, "Wait to start", serving, harness.Expected{"Median": median, "95th_percentile": p95, "Objective": 60}},
				{queueBoard, "Wait to start", prod, harness.Expected{"Median": median, "95th_percentile": p95}},
				// Root also has the three crashes and the first evaluation, so five of six did not wait.
				{overview, "Wait to start", gpus, harness.Expected{"Median": 5 * 3.0 / 5, "95th_percentile": 120 + (0.95*6-5)*480}},
				{queueBoard, "Applications ended", gpus, harness.Expected{"failed": 2, "killed": 0, "succeeded": 0}},
			},
			3 * time.Hour: append([]expectation{
				{overview, "Wait against the objective", gpus, harness.Expected{serve: p95 / 60}},
				{overview, "Failed applications", gpus, harness.Expected{train: 3, serve: 1}},
				{gpuBoard, "Wait to start, 95th percentile", serving, harness.Expected{serve: p95, train: 0.95 * 5, notebooks: 0.95 * 5}},
				{gpuBoard, "Total", gpus, harness.Expected{"Total_(count)": 0}},
				{gpuBoard, "Idle against waiting", gpus, harness.Expected{"Idle_(count)": 0, "Most_idle_on_one_node_(count)": 0, "Waiting_(count)": 8}},
				{gpuBoard, "Who waits, and why", gpus, harness.Expected{" partition=a100 queue=" + train: 8, " partition=_default queue=" + notebooks: 1}},
				{gpuBoard, "Waiting by partition", gpus, harness.Expected{"a100_(count)": 8, "_default_(count)": 1}},
				{gpuBoard, "Waiting", unlabelled, harness.Expected{"Waiting_(count)": 1}},
			}, month...),
			// Nothing has been scraped for longer than the time shown.
			12 * time.Hour: append([]expectation{{gpuBoard, "Total", gpus, nil}, {gpuBoard, "Who waits, and why", gpus, nil}}, month...),
		} {
			g := grafana{prometheus, 6 * time.Hour, start.Add(at)}
			for _, e := range expectations {
				if err := g.check(t, e); err != nil {
					t.Errorf("at %v: %v", at, err)
				}
			}
			partitions := []string{"a100"}
			if at >= 70*time.Minute {
				partitions = append(partitions, "_default")
			}
			if got := g.options(t, gpuBoard, "partition", gpus); !slices.Equal(got, partitions) {
				t.Errorf("at %v: the partitions are %v, want %v", at, got, partitions)
			}
			g.expectOffer(t, gpuBoard, "resource", gpus, gpu)
		}
	}
}
