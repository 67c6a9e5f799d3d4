//go:build integration

package monitoring

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// needsGPUUsage reports whether a query reads a series of the gpu-usage collector. The lab's scripted nodes give none.
func needsGPUUsage(query string) bool {
	return regexp.MustCompile(`yarn_gpu_|yarn_queue_(utilized|measured)_`).MatchString(query)
}

// The scenario has 8 GPUs at 90% in application 1, and 4 at 0% in application 2.
func TestGPUUsagePanelsAndTheJoinWithDCGM(t *testing.T) {
	t.Parallel()
	binary, scenario := harness.BuildExporter(t), "--scenario="+project(t, incidents+"/held-gpus.yaml")
	flags := []string{"simulate", scenario, "--collector.per-application", "--collector.per-user"}
	first, second := harness.StartExporter(t, binary, flags...), harness.StartExporter(t, binary, flags...)
	// It has dcgm-exporter's labels, and gives each of the scenario's GPUs 100 W.
	dcgm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		for i := range 32 {
			fmt.Fprintf(w, "DCGM_FI_DEV_POWER_USAGE{gpu=\"%d\",UUID=\"GPU-%08x-0000-0000-0000-%012x\",device=\"nvidia%[3]d\",Hostname=\"pod-%[2]d\"} 100\n",
				7-i%8, 10+i/8, i%8)
		}
	}))
	t.Cleanup(dcgm.Close)
	s := &stack{prometheus: harness.StartPrometheus(t, harness.ScrapeConfig(first, second)+
		fmt.Sprintf("  - job_name: dcgm\n    static_configs: [targets: [%q]]\n", dcgm.Listener.Addr()))}

	lab, panels := view{cluster: "lab", partition: "a100", resource: gpu}, map[string]string{}
	for _, board := range shippedDashboards(t) {
		for _, panel := range board.Panels {
			for _, target := range panel.Targets {
				if needsGPUUsage(target.Expr) {
					s.checkTarget(t, target, panel.TimeFrom, []view{lab})
					panels[panel.Title] = s.grafana().fill(target.Expr, lab, "")
				}
			}
		}
	}
	join := regexp.MustCompile("(?s)```promql\n([^`]*DCGM[^`]*)```").FindStringSubmatch(harness.ReadFile(t, project(t, "docs/guide/gpu-usage.md")))[1]
	for query, want := range map[string]harness.Expected{
		panels["At work against held"]:          {" resource=" + gpu: 7.2},
		panels["Utilisation by queue"]:          {" queue=" + train: .6},
		panels["Held but idle, by queue"]:       {" queue=" + train: 4.8},
		panels["Held but idle, by application"]: {" application=application_0_0001": .8, " application=application_0_0002": 4},
		join:                                    {" application=application_0_0001 queue=" + train: 800, " application=application_0_0002 user=user": 400},
	} {
		eventually(t, query, func() error { return s.prometheus.Query(t, "round(100 * ("+query+")) / 100").Check(want) })
	}
}
