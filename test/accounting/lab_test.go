//go:build integration

package accounting

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const fairQueues = `<?xml version="1.0"?>
<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
  <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
  <queue name="batch"/>
  <queue name="urgent"/>
</allocations>`

// startLab starts the queues root.batch and root.urgent on one node with 8 GPUs, with preemption.
func startLab(t testing.TB, options lab.Options) *lab.RM {
	options.ConfDir = "../../scenarios/preemption"
	rm, err := lab.Start(t.Context(), options)
	harness.Must(t, err)
	t.Cleanup(rm.Close)
	size := scenario.Amounts{"memory": {Value: 32, Unit: "Gi"}, "vcores": {Value: 16}, gpuName: {Value: 8}}
	harness.Must(t, rm.Do(t.Context(), scenario.Join{Name: "n", Resources: size}))
	return rm
}

func submission(name, queue string, containers int) scenario.Submit {
	size := scenario.Amounts{"memory": {Value: 8, Unit: "Gi"}, "vcores": {Value: 4}, gpuName: {Value: 2}}
	return scenario.Submit{
		Application: name, Queue: queue, User: name, Requests: []scenario.Containers{{Count: containers, Resources: size}},
	}
}

func TestPreemptedGPUsAreWhatTheApplicationsLost(t *testing.T) {
	for _, version := range []string{"3.3.6", "3.4.2", "3.5.0"} {
		for name, options := range map[string]lab.Options{
			"capacity": {},
			"fair": {Files: map[string][]byte{"fair-scheduler.xml": []byte(fairQueues)}, YarnSite: lab.Properties{
				"yarn.resourcemanager.scheduler.class":                         "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
				"yarn.resourcemanager.scheduler.monitor.enable":                "false",
				"yarn.scheduler.fair.preemption":                               "true",
				"yarn.scheduler.fair.waitTimeBeforeKill":                       "300",
				"yarn.scheduler.fair.update-interval-ms":                       "100",
				"yarn.scheduler.fair.preemption.cluster-utilization-threshold": "0",
			}},
		} {
			t.Run(name+"-"+version, func(t *testing.T) {
				options.Version = version
				rm, file := startLab(t, options), filepath.Join(t.TempDir(), "ledger.db")
				cfg := withLedger(file)
				cfg.Ledger.Interval = 0
				e := start(t, cfg, rm.URL)
				e.await(harness.Expected{preempted + "root" + gpu: 0})
				harness.Must(t, rm.Do(t.Context(), submission("sweep", "root.batch", 4)))
				harness.Must(t, rm.Do(t.Context(), submission("hotfix", "root.urgent", 2)))
				var lost float64
				harness.Eventually(t, func() error {
					harness.Must(t, rm.Heartbeat(t.Context()))
					containers, err := rm.Containers(t.Context())
					harness.Must(t, err)
					lost = 0
					served := 0
					for _, c := range containers {
						if c.Preempted {
							lost += float64(c.Amounts[2])
						} else if c.Application == "hotfix" {
							served++
						}
					}
					if served < 2 || lost == 0 {
						return errors.New("root.urgent still waits")
					}
					return nil
				})
				harness.Must(t, rm.Do(t.Context(), scenario.Kill{Application: "sweep"}, scenario.Kill{Application: "hotfix"}))
				own := hadoopsOwn(t, rm.URL)
				e.await(harness.Expected{
					preempted + "root.batch" + gpu: lost, preempted + "root" + gpu: lost, preempted + "root.urgent" + gpu: 0,
					preempted + "root.batch resource=memory": lost * 4 * gib, consumed + "root" + gpu: own.seconds[gpuName],
					ended + "root final_status=killed": 2,
				})
				if name == "fair" {
					e.await(harness.Expected{"yarn_queue_preempted_resource_seconds_total queue=root" + gpu: own.lost[gpuName]})
				}
				if got := awaitLedger(t, file, own.seconds[gpuName]).Total.Lost[gpuName]; got != own.lost[gpuName] {
					t.Errorf("the ledger has %v GPU-seconds lost, and Hadoop %v", got, own.lost[gpuName])
				}
			})
		}
	}
}

func TestAMoveEvictionAndACLs(t *testing.T) {
	rm := startLab(t, lab.Options{YarnSite: lab.Properties{
		"yarn.resourcemanager.max-completed-applications": "2", "yarn.acl.enable": "true", "yarn.admin.acl": "admin",
	}, Files: map[string][]byte{"capacity-scheduler.xml": lab.Properties{
		"yarn.scheduler.capacity.resource-calculator":       "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		"yarn.scheduler.capacity.root.queues":               "batch,urgent",
		"yarn.scheduler.capacity.root.batch.capacity":       "60",
		"yarn.scheduler.capacity.root.urgent.capacity":      "40",
		"yarn.scheduler.capacity.root.acl_administer_queue": " ",
	}.XML()}})
	file := filepath.Join(t.TempDir(), "ledger.db")
	cfg := withLedger(file)
	cfg.UserName, cfg.Ledger.Interval = "admin", 1<<60
	admin, stranger := start(t, cfg, rm.URL), start(t, collector.Config{UserName: "stranger"}, rm.URL)
	admin.scrape()
	stranger.scrape()
	use := func(queue string) {
		t.Helper()
		harness.Eventually(t, func() error {
			if admin.scrape().Select(consumed+queue+gpu).Sum() == 0 {
				return fmt.Errorf("%s has used nothing", queue)
			}
			return nil
		})
	}
	harness.Must(t, rm.Do(t.Context(), submission("moved", "root.batch", 1)))
	use("root.batch")
	harness.Must(t, rm.Do(t.Context(), scenario.Move{Application: "moved", Queue: "root.urgent"}))
	before := admin.scrape().Select(consumed + "root.batch" + gpu).Sum()
	use("root.urgent")
	harness.Must(t, rm.Do(t.Context(), scenario.Kill{Application: "moved"}))
	total := hadoopsOwn(t, rm.URL).seconds[gpuName]
	want := harness.Expected{
		consumed + "root.batch" + gpu: before, consumed + "root.urgent" + gpu: total - before, missed + "hidden": 0,
	}
	admin.await(want)
	stranger.await(harness.Expected{missed + "hidden": 1, ended + "root final_status=killed": 1, consumed + "root" + gpu: total})
	awaitLedger(t, file, total)

	for i := range 5 {
		name := fmt.Sprint("short", i)
		harness.Must(t, rm.Apply(t.Context(), scenario.Submit{Application: name, Queue: "root.batch"}))
		harness.Must(t, rm.Apply(t.Context(), scenario.Kill{Application: name}))
	}
	harness.Must(t, rm.Do(t.Context()))
	want[missed+"evicted"], want[ended+"root final_status=killed"] = 3, 3
	admin.await(want)
	harness.Must(t, admin.Close())
	if got := reportOnFiles(t, allTime(report.ByQueue), file); got.reasons() != "retained_only evicted" || got.Gaps[1].Applications != 3 {
		t.Errorf("the gaps are %v", got.Gaps)
	}
}
