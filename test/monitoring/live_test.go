//go:build integration

package monitoring

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const gibibyte = 1 << 30

// stack is a real ResourceManager that has played testdata/live.yaml, and all that watches it. Prometheus sees it
// twice: through two sidecars as the cluster "lab", and through one with no cluster label.
// On a busy machine any scrape can time out, so every check may try again.
type stack struct {
	rm           *lab.RM
	prometheus   *harness.Prometheus
	alertmanager *alertmanager
}

func TestOnALiveResourceManager(t *testing.T) {
	t.Parallel()
	s := startStack(t)
	t.Run("alerts are delivered", s.testAlertsFire)
	t.Run("dashboards", s.testDashboards)
	t.Run("key panels", s.testKeyPanels)
	t.Run("everyday queries", s.testEverydayQueries)
	t.Run("runbook queries", s.testRunbookQueries)
	t.Run("migration", s.testMigration)
	t.Run("alerts resolve after the fix", s.testAlertsResolve)
	t.Run("no rule fails", func(t *testing.T) {
		failures := s.prometheus.Scrape(t).Select("prometheus_rule_evaluation_failures_total")
		if len(failures) == 0 || failures.Sum() > 0 {
			t.Errorf("failed evaluations: %v", failures.Values())
		}
	})
}

func startStack(t *testing.T) *stack {
	t.Helper()
	s := &stack{rm: startResourceManager(t), alertmanager: startAlertmanager(t)}
	binary := harness.BuildExporter(t)
	flags := []string{"--yarn.url=" + s.rm.URL, "--collector.per-node", "--collector.per-user", "--collector.per-application"}
	first, second := harness.StartExporter(t, binary, flags...), harness.StartExporter(t, binary, flags...)
	s.prometheus = harness.StartPrometheus(t, fmt.Sprintf(`global: {scrape_interval: 3s, evaluation_interval: 2s}
scrape_configs:
  - job_name: yarn
    static_configs:
      - {targets: ["%[1]s", "%[2]s"], labels: {cluster: lab}}
      - {targets: ["%[1]s"]}
rule_files: ["%[3]s/*.yml"]
alerting: {alertmanagers: [static_configs: [targets: ["%[4]s"]]]}
`, address(first), address(second), hastenedRules(t, 2*time.Second, "yarn_condition[90s]", "yarn_condition[6s]"), address(s.alertmanager.Process)))
	return s
}

func address(p *harness.Process) string { return strings.TrimPrefix(p.URL, "http://") }

func startResourceManager(t *testing.T) *lab.RM {
	t.Helper()
	const preemption = "yarn.resourcemanager.monitor.capacity.preemption."
	rm, err := lab.Start(t.Context(), lab.Options{ConfDir: project(t, incidents), YarnSite: lab.Properties{
		preemption + "monitoring_interval":        "300",
		preemption + "max_wait_before_kill":       "300",
		preemption + "total_preemption_per_round": "1",
		preemption + "natural_termination_factor": "1",
	}})
	harness.Must(t, err)
	t.Cleanup(rm.Close)
	played, err := scenario.Load("testdata/live.yaml")
	harness.Must(t, err)
	harness.Must(t, rm.Play(t.Context(), played))
	return rm
}

// hastenedRules copies the shipped rules to a folder, with every group's interval cut to two seconds and every "for" to the time given.
// The changes are pairs of old and new text.
func hastenedRules(t *testing.T, wait time.Duration, changes ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, path := range []string{defaultRules, extraRules} {
		text := regexp.MustCompile(`(?m)^( +interval): \w+$`).ReplaceAllString(harness.ReadFile(t, project(t, path)), "$1: 2s")
		text = strings.NewReplacer(changes...).Replace(text)
		harness.WriteFile(t, dir, filepath.Base(path), regexp.MustCompile(`(?m)^( +for): \w+$`).ReplaceAllString(text, "$1: "+model.Duration(wait).String()))
	}
	return dir
}

const (
	zeroGuarantee = "YarnUsageAnomalous _default " + sandbox
	neverStarts   = "YarnQueueDemandCanNeverStart a100 " + etl
)

func (s *stack) testAlertsFire(t *testing.T) {
	for key, want := range map[string]notice{
		"tickets firing lab " + zeroGuarantee: {
			labels{"alertname": "YarnUsageAnomalous", "severity": "warning", "cluster": "lab", "queue": sandbox, "partition": "_default",
				"job": "yarn", "class": "normal", "condition": "no_guarantee"},
			labels{
				"summary":       "Usage is outside what the configuration allows for.",
				"description":   "root.research.sandbox holds 1GiB of memory on partition _default, where it is guaranteed nothing.",
				"runbook_url":   "docs/runbooks/YarnUsageAnomalous.md",
				"status_url":    "http://localhost:9459/queue/" + sandbox,
				"dashboard_url": "http://localhost:3000/d/yarn-queue?var-cluster=lab&var-queue=" + sandbox + "&var-partition=_default",
			},
		},
		"pager firing lab " + neverStarts: {
			labels{"alertname": "YarnQueueDemandCanNeverStart", "severity": "critical", "cluster": "lab", "queue": etl, "partition": "a100", "resource": gpu,
				"job": "yarn", "class": "normal", "condition": "zero_limit"},
			labels{
				"summary":       "A queue's configuration lets none of its demand start.",
				"description":   "root.prod.etl waits on partition a100, where its limit of yarn.io/gpu is 0.",
				"reason":        "zero_max (yarn.io/gpu)",
				"runbook_url":   "docs/runbooks/YarnQueueDemandCanNeverStart.md",
				"status_url":    "http://localhost:9459/queue/" + etl,
				"dashboard_url": "http://localhost:3000/d/yarn-queue?var-cluster=lab&var-queue=" + etl + "&var-partition=a100",
			},
		},
	} {
		if diff := cmp.Diff(want, s.alertmanager.await(t, key)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", key, diff)
		}
	}
	s.alertmanager.await(t, "tickets firing "+zeroGuarantee)
	s.alertmanager.await(t, "pager firing "+neverStarts)
}

// testAlertsResolve does what the two runbooks say.
func (s *stack) testAlertsResolve(t *testing.T) {
	const root, a100 = "yarn.scheduler.capacity.root.", ".accessible-node-labels.a100.capacity"
	// The last definition of a key wins.
	var fix strings.Builder
	for key, value := range (labels{"research.train.capacity": "40", "research.sandbox.capacity": "10", "prod.serve" + a100: "50", "prod.etl" + a100: "50"}) {
		fmt.Fprintf(&fix, "<property><name>%s%s</name><value>%s</value></property>", root, key, value)
	}
	queues := strings.Replace(harness.ReadFile(t, project(t, incidents+"/capacity-scheduler.xml")), "</configuration>", fix.String()+"</configuration>", 1)
	harness.Must(t, s.rm.Refresh(t.Context(), []byte(queues)))
	harness.Must(t, s.rm.Settle(t.Context()))
	s.alertmanager.await(t, "tickets resolved lab "+zeroGuarantee)
	s.alertmanager.await(t, "pager resolved lab "+neverStarts)
	// An alert also resolves when its series vanish. Here the containers have started.
	harness.Eventually(t, func() error {
		return s.prometheus.Query(t, `max by (queue) (yarn_queue_allocated_resources{partition="a100", resource="yarn.io/gpu"})`).Check(harness.Expected{" queue=" + etl: 2})
	})
}

// eventually is harness.Eventually, with a failure that says what was being checked.
func eventually(t *testing.T, what string, check func() error) {
	t.Helper()
	harness.Eventually(t, func() error {
		if err := check(); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		return nil
	})
}
