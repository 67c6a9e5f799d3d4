//go:build integration

package monitoring

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// views are the choices to try on each dashboard. No one queue both has children and waits for an AM.
func views(cluster string) map[string][]view {
	return map[string][]view{
		"yarn-overview": {{cluster, "", "_default", "memory"}},
		"yarn-queue":    {{cluster, serve, "_default", "memory"}, {cluster, "root.research", "a100", gpu}},
		"yarn-gpus":     {{cluster, "", "a100", gpu}},
		"yarn-health":   {{cluster: cluster}},
	}
}

// needsMore reports whether a query needs a launch, a policy file or a limit that this stack lacks. The tests of
// history and of outages check those.
func needsMore(query string) bool {
	return regexp.MustCompile(`_wait_seconds_bucket|_wait_objective_|/ \(max\(yarn_queue_max_running_`).MatchString(query)
}

func (s *stack) grafana() grafana { return grafana{prometheus: s.prometheus, shown: 5 * time.Minute} }

func (s *stack) testDashboards(t *testing.T) {
	for _, cluster := range []string{"lab", ""} {
		for _, board := range shippedDashboards(t) {
			choices := views(cluster)[board.UID]
			for _, v := range board.Templating.List {
				for _, choice := range choices {
					if want := s.grafana().fill("$"+v.Name, choice, ""); v.Type == "query" && want != "" && v.Name != "team" {
						s.grafana().expectOffer(t, board.UID, v.Name, choice, want)
					}
				}
			}
			for _, panel := range board.Panels {
				for _, target := range panel.Targets {
					if !needsGPUUsage(target.Expr) && !needsMore(target.Expr) {
						s.checkTarget(t, target, panel.TimeFrom, choices)
					}
				}
			}
		}
	}
}

// checkTarget checks that a query draws something in one of the views, with the labels that its legend needs.
func (s *stack) checkTarget(t *testing.T, target target, timeFrom string, choices []view) {
	t.Helper()
	eventually(t, fmt.Sprintf("%s in %v", target.Expr, choices), func() error {
		var drawn []model.Metric
		for _, choice := range choices {
			drawn = append(drawn, s.draw(t, target, s.grafana().fill(target.Expr, choice, timeFrom))...)
		}
		return checkLegend(target.LegendFormat, drawn)
	})
}

// draw runs a query as Grafana would, and returns the labels of its series.
func (s *stack) draw(t *testing.T, target target, query string) []model.Metric {
	t.Helper()
	span := v1.Range{Start: time.Now().Add(-5 * time.Minute), End: time.Now(), Step: 3 * time.Second}
	if target.Instant {
		span.Start = span.End
	}
	result, _, _, err := s.prometheus.API.QueryRange(t.Context(), query, span)
	matrix, ok := result.(model.Matrix)
	if err != nil || !ok {
		t.Fatalf("%s: got %v, %v", query, result, err)
	}
	var drawn []model.Metric
	for _, series := range matrix {
		drawn = append(drawn, series.Metric)
	}
	return drawn
}

func checkLegend(legend string, drawn []model.Metric) error {
	if len(drawn) == 0 {
		return errors.New("no data")
	}
	for _, match := range regexp.MustCompile(`\{\{(\w+)\}\}`).FindAllStringSubmatch(legend, -1) {
		if slices.ContainsFunc(drawn, func(m model.Metric) bool { return m[model.LabelName(match[1])] == "" }) {
			return fmt.Errorf("the legend needs the label %s", match[1])
		}
	}
	return nil
}

// testKeyPanels expects the arithmetic of testdata/live.yaml, with two sidecars as with one.
func (s *stack) testKeyPanels(t *testing.T) {
	for _, cluster := range []string{"lab", ""} {
		gpus, memory := view{cluster, notebooks, "a100", gpu}, view{cluster, etl, "_default", "memory"}
		for _, c := range []struct {
			uid, title string
			choice     view
			want       harness.Expected
		}{
			{"yarn-overview", "Active ResourceManagers", memory, harness.Expected{"": 1}},
			{"yarn-overview", "Running nodes", memory, harness.Expected{"": 6}},
			{"yarn-overview", "Waiting queues", memory, harness.Expected{"": 2}},
			{"yarn-overview", "Share allocated", memory, harness.Expected{"a100_yarn.io/gpu": 1, "_default_memory": 181.0 / 256}},
			{"yarn-overview", "Who waits, and why", memory, harness.Expected{" reason=zero_max queue=" + etl: 1, " reason=am_limit queue=" + serve: 1}},
			{"yarn-overview", "Use of the guarantee", gpus, harness.Expected{train: 2}},
			{"yarn-overview", "Use of the partition", memory, harness.Expected{
				"Allocated_(bytes)": (160 + 20 + 1) * gibibyte, "Reserved_(bytes)": 50 * gibibyte, "Partition_size_(bytes)": 256 * gibibyte,
			}},
			{"yarn-queue", "Usage against guarantee and maximum", gpus, harness.Expected{
				"Allocated_(count)": 8, "Pending_(count)": 0, "Guarantee_(count)": 12, "Maximum_(count)": 16,
			}},
			{"yarn-queue", "Reserved", memory, harness.Expected{"Reserved_(bytes)": 50 * gibibyte}},
			{"yarn-queue", "Held by child queue", view{cluster, "root", "a100", gpu}, harness.Expected{"root.research_(count)": 32, "root.prod_(count)": 0}},
			{"yarn-gpus", "Held", gpus, harness.Expected{"Held_(count)": 32}},
			{"yarn-gpus", "Idle against waiting", gpus, harness.Expected{"Idle_(count)": 0, "Waiting_(count)": 2}},
			{"yarn-gpus", "Held by queue", gpus, harness.Expected{train + "_(count)": 24, notebooks + "_(count)": 8}},
			{"yarn-gpus", "Who waits, and why", gpus, harness.Expected{" reason=zero_max queue=" + etl: 2}},
			{"yarn-health", "Exporters down", gpus, harness.Expected{"": 0}},
		} {
			eventually(t, fmt.Sprint(c.uid, ": ", c.title, c.choice), func() error { return s.grafana().panel(t, c.uid, c.title, c.choice).Check(c.want) })
		}
		s.grafana().panel(t, "yarn-gpus", "Held by queue", gpus).ExpectAbsent(t, "root_(count)", "root.research_(count)")
	}
}

// expectHours checks that root.research.train is billed its 24 GPUs for just the part of 30 days that is covered.
func expectHours(t *testing.T, hours, covered func() harness.Series) {
	t.Helper()
	harness.Eventually(t, func() error {
		if got, want := hours().Sum(), 24*covered().Sum()*30*24; want == 0 || !near(got, want) {
			return fmt.Errorf("%v GPU-hours, want %v", got, want)
		}
		return nil
	})
}
