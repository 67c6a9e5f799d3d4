//go:build integration

package accounting

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func TestFinishingJobsAreHiddenOnlyFromThoseWhoMayNotViewThem(t *testing.T) {
	for _, filtered := range []bool{false, true} {
		t.Run(fmt.Sprint("filtered=", filtered), func(t *testing.T) {
			rm := startLab(t, lab.Options{YarnSite: lab.Properties{
				"yarn.acl.enable": fmt.Sprint(filtered), "yarn.admin.acl": "admin",
				"yarn.webapp.filter-entity-list-by-user": fmt.Sprint(filtered),
			}, Files: map[string][]byte{"capacity-scheduler.xml": lab.Properties{
				"yarn.scheduler.capacity.resource-calculator":         "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
				"yarn.scheduler.capacity.root.queues":                 "batch",
				"yarn.scheduler.capacity.root.batch.capacity":         "100",
				"yarn.scheduler.capacity.maximum-am-resource-percent": "1",
				"yarn.scheduler.capacity.root.acl_administer_queue":   " ",
			}.XML()}})
			file := filepath.Join(t.TempDir(), "ledger.db")
			cfg := withLedger(file)
			cfg.UserName, cfg.Ledger.Interval = "admin", 1<<60
			admin, stranger := start(t, cfg, rm.URL), start(t, collector.Config{UserName: "stranger"}, rm.URL)
			for i := range 3 {
				name := fmt.Sprint("job", i)
				harness.Must(t, rm.Do(t.Context(), scenario.Submit{
					Application: name, Queue: "root.batch", User: "ml",
					AM: scenario.Amounts{"memory": {Value: 1, Unit: "Gi"}, "vcores": {Value: 1}},
				}))
				harness.Must(t, rm.Unregister(t.Context(), name, "SUCCEEDED", ""))
				for range 2 {
					admin.scrape().Expect(t, harness.Expected{
						"yarn_applications_hidden": 0, "yarn_queue_allocated_containers queue=root": float64(i + 1),
					})
				}
			}
			hidden := 0.0
			if filtered {
				hidden = 3
			}
			stranger.await(harness.Expected{"yarn_applications_hidden": hidden})
			harness.Must(t, admin.Close())
			if got := reportOnFiles(t, allTime(report.ByQueue), file); got.Total.Jobs != 3 || strings.Contains(got.reasons(), "unlisted") {
				t.Errorf("got %+v", got)
			}
		})
	}
}
