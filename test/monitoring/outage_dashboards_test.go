//go:build integration

package monitoring

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func (g grafana) await(t *testing.T, expectations ...expectation) {
	t.Helper()
	for _, e := range expectations {
		harness.Eventually(t, func() error { return g.check(t, e) })
	}
}

func looksBack(q target) bool {
	return strings.Contains(q.Expr, "increase(") || strings.Contains(q.Expr, "rate(")
}

// awaitOnly waits until no panel shows a present value, but those with the given titles and those that look back.
func (g grafana) awaitOnly(t *testing.T, choice view, titles ...string) {
	t.Helper()
	for _, board := range shippedDashboards(t) {
		for _, p := range board.Panels {
			if p.TimeFrom != "" || slices.Contains(titles, p.Title) {
				continue
			}
			p.Targets = slices.DeleteFunc(p.Targets, looksBack)
			harness.Eventually(t, func() error {
				if shown := g.values(t, p, choice); len(shown) > 0 {
					return fmt.Errorf("%s: %s shows %v", board.UID, p.Title, shown.Values())
				}
				return nil
			})
		}
	}
}

// awaitAlert waits until each dashboard that lists the whole cluster's alerts has this one.
func (g grafana) awaitAlert(t *testing.T, choice view, alert string) {
	t.Helper()
	for _, uid := range []string{overview, queueBoard, healthBoard} {
		harness.Eventually(t, func() error {
			return g.panel(t, uid, "Firing alerts", choice).Check(harness.Expected{" alertname=" + alert: 1})
		})
	}
}

// A real ResourceManager plays testdata/live.yaml. Then ever more goes wrong.
func TestDashboardsThroughOutages(t *testing.T) {
	t.Parallel()
	rm := startResourceManager(t)
	exporter := harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url="+rm.URL)
	config := strings.Replace(harness.ScrapeConfig(exporter), "scrape_interval: 1s", "scrape_interval: 2s", 1)
	g := grafana{
		prometheus: harness.StartPrometheus(t, config+fmt.Sprintf("rule_files: [%q]\n", hastenedRules(t, 2*time.Second)+"/*.yml")),
		shown:      time.Hour,
	}
	gpus := view{"lab", train, "a100", gpu}
	hours := func() float64 {
		return g.panel(t, gpuBoard, "Hours held by queue", gpus).Select(train + "_(count)").Sum()
	}

	t.Log("a queue is stopped and limited")
	var settings strings.Builder
	for key, value := range (labels{"state": "STOPPED", "max-parallel-apps": "4", "maximum-applications": "10"}) {
		fmt.Fprintf(&settings, "<property><name>yarn.scheduler.capacity.%s.%s</name><value>%s</value></property>", train, key, value)
	}
	queues := harness.ReadFile(t, project(t, incidents+"/capacity-scheduler.xml"))
	harness.Must(t, rm.Refresh(t.Context(), []byte(strings.Replace(queues, "</configuration>", settings.String()+"</configuration>", 1))))
	g.await(t,
		expectation{overview, "Stopped queues", gpus, harness.Expected{" queue=" + train: 1}},
		expectation{queueBoard, "Application limits", gpus, harness.Expected{" limit=Applications": 10, " limit=Running_at_once": 4, " limit=For_each_user": 10}},
		expectation{queueBoard, "Use of the application limits", gpus, harness.Expected{"Accepted": 0.1, "Running": 0.25}},
		expectation{gpuBoard, "Held", gpus, harness.Expected{"Held_(count)": 32}},
		expectation{healthBoard, "ResourceManagers down", gpus, harness.Expected{"": 0}},
	)
	harness.Eventually(t, func() error {
		if hours() == 0 {
			return fmt.Errorf("%s has no GPU-hours yet", train)
		}
		return nil
	})
	held := time.Now()

	t.Log("the last GPU node leaves")
	harness.Must(t, rm.Do(t.Context(), scenario.Mark{Nodes: []string{"gpu1", "gpu2", "gpu3", "gpu4"}, State: scenario.Shutdown}))
	g.await(t,
		expectation{gpuBoard, "Total", gpus, harness.Expected{"Total_(count)": 0}},
		expectation{gpuBoard, "Held", gpus, harness.Expected{"Held_(count)": 0}},
		expectation{gpuBoard, "Idle", gpus, harness.Expected{"Idle_(count)": 0}},
		expectation{gpuBoard, "Waiting", gpus, harness.Expected{"Waiting_(count)": 2}},
		expectation{gpuBoard, "Who waits, and why", gpus, harness.Expected{" partition=a100 queue=" + etl: 2}},
	)
	expectHistory := func() {
		t.Helper()
		g.expectOffer(t, gpuBoard, "resource", gpus, gpu)
		g.expectOffer(t, gpuBoard, "partition", gpus, "a100")
		g.expectOffer(t, queueBoard, "queue", gpus, train)
		g.expectOffer(t, overview, "resource", gpus, gpu)
		// The queue held 24 GPUs, since before the first scrape.
		now := g.panel(t, gpuBoard, "Held by queue", gpus)
		past := grafana{g.prometheus, g.shown, held}.panel(t, gpuBoard, "Held by queue", gpus)
		past.Expect(t, harness.Expected{train + "_(count)": 24})
		if hours() == 0 || now.Sum() != 0 {
			t.Errorf("%v GPU-hours, and %v held now", hours(), now.Values())
		}
	}
	expectHistory()

	t.Log("the ResourceManager is down")
	rm.Close()
	g.await(t,
		expectation{overview, "Active ResourceManagers", gpus, harness.Expected{"": 0}},
		expectation{healthBoard, "ResourceManagers down", gpus, harness.Expected{"": 1}},
		expectation{healthBoard, "Exporters down", gpus, harness.Expected{"": 0}},
	)
	g.awaitAlert(t, gpus, "YarnNoActiveResourceManager")
	ofPrometheus := []string{"Firing alerts", "Exporters down", "Scrape time", "Series"}
	g.awaitOnly(t, gpus, append(ofPrometheus, "Active ResourceManagers", "ResourceManagers down", "Failing collectors",
		"Sources read", "Time to read each source", "Exporter memory")...)
	if failing := g.panel(t, healthBoard, "Failing collectors", gpus); len(failing) > 0 && failing.Sum() == 0 {
		t.Error("no collector is said to fail")
	}
	expectHistory()

	t.Log("the exporter is down")
	exporter.Stop()
	g.await(t, expectation{healthBoard, "Exporters down", gpus, harness.Expected{"": 1}})
	g.awaitAlert(t, gpus, "YarnExporterDown")
	g.awaitOnly(t, gpus, ofPrometheus...)
	expectHistory()
}
