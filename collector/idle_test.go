package collector

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const twoShortJobs = `version: 1
duration: 3h
labels: [{name: a100}]
nodes:
  - {name: cpu, resources: {memory: 128Gi, vcores: 32}}
  - {name: gpu, label: a100, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - at: 10m
    every: 2h
    submit:
      application: tune
      queue: root.research.train
      requests: [{label: a100, runs: 330s, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 1}}]
`

func TestAQueueHasSeriesOnAPartitionUntilItHasLongBeenIdle(t *testing.T) {
	config, err := capacityconf.Load(hadoopconf.Dir("../scenarios/incidents"))
	harness.Must(t, err)
	played, err := scenario.Load(harness.WriteFile(t, t.TempDir(), "scenario.yaml", twoShortJobs))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: time.Unix(0, 0)})
	harness.Must(t, err)
	yarn, err := exporter.Simulate(simulated, series.Options{Queues: series.QueueSelection{OmitIdleAfter: time.Hour}})
	harness.Must(t, err)
	for minute := range 140 {
		simulated.RunUntil(time.Duration(minute) * time.Minute)
		got := harness.FromFamilies(yarn.Series.Families(t.Context()))
		// The first job is last seen at minute 15, and the second starts at 130.
		used := minute >= 10 && minute <= 75 || minute >= 130
		for selector, want := range map[string]bool{
			"yarn_queue_guaranteed_resources queue=root.research.train partition=a100": used,
			"yarn_queue_absolute_capacity_ratio queue=root.research partition=a100":    used,
			"yarn_queue_* queue=root.research.notebooks partition=a100":                false,
			"yarn_queue_allocated_resources queue=root partition=a100":                 true,
			"yarn_queue_applications_submitted_total queue=root.research.notebooks":    true,
		} {
			if has := len(got.Select(selector)) > 0; has != want {
				t.Fatalf("minute %d: there is %s: %t, want %t", minute, selector, has, want)
			}
		}
	}
}

func TestOmittingIdleQueuesLosesNoUsageOrDemand(t *testing.T) {
	usage := func(t *testing.T, server *replay.RM, selection QueueSelection) map[string]float64 {
		t.Helper()
		values := map[string]float64{}
		got := harness.FromFamilies(gather(t, server, Config{Queues: selection}))
		for name := range strings.FieldsSeq("allocated reserved pending am_used") {
			for _, sample := range got.Select("yarn_queue_" + name + "_resources") {
				if sample.Value != 0 {
					values[sample.String()] = sample.Value
				}
			}
		}
		return values
	}
	for _, name := range replay.Recordings(t) {
		server := replay.Start(t, name)
		if diff := cmp.Diff(usage(t, server, QueueSelection{}), usage(t, server, QueueSelection{OmitIdleAfter: time.Hour})); diff != "" {
			t.Errorf("%s (-all +without the idle):\n%s", name, diff)
		}
	}
}
