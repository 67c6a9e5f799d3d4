package accounting

import (
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	wiring "github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// The second job waits for the first one's memory, which is free after 100 s.
const twoJobs = `version: 1
nodes:
  - {name: n, resources: {memory: 16Gi, vcores: 16, yarn.io/gpu: 8}}
steps:
  - {at: 0s, submit: {application: a, queue: root.batch, requests: [{containers: 2, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 2}}]}}
  - {at: 10s, move: {application: a, queue: root.urgent}}
  - {at: 60s, submit: {application: b, queue: root.urgent, master: {memory: 1Gi, vcores: 1}}}
  - {at: 100s, kill: {application: a}}
`

func TestTheEmbeddedSchedulerGivesTheSameSeriesHoweverOftenItIsRead(t *testing.T) {
	for _, interval := range []time.Duration{3 * time.Second, 300 * time.Second} {
		config, err := capacityconf.Load(hadoopconf.Dir("../../scenarios/preemption"))
		harness.Must(t, err)
		played, err := scenario.Load(harness.WriteFile(t, t.TempDir(), "scenario.yaml", twoJobs))
		harness.Must(t, err)
		simulated, err := scheduler.New(config, played, scheduler.Options{Start: time.Now()})
		harness.Must(t, err)
		c, err := wiring.Simulate(simulated, series.Options{})
		harness.Must(t, err)
		var got harness.Series
		for now := interval; now <= 300*time.Second; now += interval {
			simulated.RunUntil(now)
			got = harness.FromFamilies(c.Series.Families(t.Context()))
		}
		got.Expect(t, harness.Expected{
			consumed + "root.batch" + gpu: 4 * 10, consumed + "root.urgent" + gpu: 4 * 90,
			consumed + "root resource=vcores": 2*100 + 200, ended + "root.urgent final_status=killed": 1,
			"yarn_queue_application_wait_seconds_sum queue=root.urgent": 40,
			"yarn_queue_application_run_seconds_sum queue=root":         100,
		})
	}
}
