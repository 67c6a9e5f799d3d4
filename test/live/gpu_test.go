//go:build integration

package live

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const gpu = " resource=yarn.io/gpu"

// ownAccount is the values that follow from what the applications say they hold and have lost, for the given leaves.
func ownAccount(t *testing.T, rm *lab.RM, partition string, leaves ...string) harness.Expected {
	t.Helper()
	containers, err := rm.Containers(t.Context())
	harness.Must(t, err)
	want := harness.Expected{}
	for _, queue := range append(leaves, "root") {
		held := func(name string) string {
			return fmt.Sprintf("yarn_queue_allocated_resources queue=%s partition=%s resource=%s", queue, partition, name)
		}
		running, lost := "yarn_queue_allocated_containers queue="+queue, "yarn_queue_preempted_containers_total queue="+queue
		want[running], want[lost] = 0, 0
		for _, kind := range rm.Types {
			want[held(kind.Name)] = 0
		}
		for _, container := range containers {
			switch {
			case queue != "root" && container.Queue != queue:
			case container.Preempted:
				want[lost]++
			default:
				want[running]++
				for position, kind := range rm.Types {
					amount, _ := container.Amounts.At(position)
					if base, _ := kind.Unit.Base(amount); container.Partition == partition {
						want[held(kind.Name)] += base
					}
				}
			}
		}
	}
	return want
}

func TestGPUsThroughAllocationPreemptionAndReservation(t *testing.T) {
	binary := harness.BuildExporter(t)
	for _, version := range []string{"3.3.6", "3.4.2", "3.5.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			rm := lab.MustPlay(t, "preemption", lab.Options{Version: version})
			exporter := harness.StartExporter(t, binary, "--yarn.url", rm.URL)
			prometheus := harness.StartPrometheus(t, harness.ScrapeConfig(exporter))
			expect := func(want harness.Expected) {
				t.Helper()
				for _, figures := range []harness.Expected{want, ownAccount(t, rm, "a100", "root.batch", "root.urgent")} {
					harness.Eventually(t, func() error { return prometheus.Query(t, `{cluster="lab"}`).Check(figures) })
					exporter.Scrape(t).Expect(t, figures)
				}
			}
			expect(harness.Expected{
				"yarn_resourcemanager_info version=" + version:                          1,
				"yarn_queue_allocated_resources queue=root.batch partition=a100" + gpu:  4,
				"yarn_queue_preempted_resources_total queue=root.batch resource=vcores": 2 * 4,
			})
			expectLostGPUSeconds(t, rm, exporter.Scrape(t))
			// This one counts from the exporter's start, which came after the preemption.
			expect(harness.Expected{"yarn_queue_preempted_resources_total queue=root.batch" + gpu: 0})

			// One GPU more than is free on the node can only be reserved.
			harness.Must(t, rm.Do(t.Context(), scenario.Join{Name: "g2", Label: "a100", Resources: gpus(64<<10, 32, 4)},
				scenario.Request{Application: "sweep", Containers: scenario.Containers{Count: 1, Label: "a100", Resources: gpus(1024, 1, 3)}}))
			harness.Must(t, rm.Do(t.Context(), scenario.Release{Application: "hotfix", Count: 1}))
			harness.Must(t, rm.Do(t.Context(), scenario.Request{Application: "hotfix", Containers: scenario.Containers{Count: 1, Label: "a100", Resources: gpus(1024, 1, 3)}}))
			expect(harness.Expected{
				"yarn_queue_allocated_resources queue=root.urgent partition=a100" + gpu: 2,
				"yarn_queue_reserved_resources queue=root.urgent partition=a100" + gpu:  3,
				"yarn_queue_pending_resources queue=root.urgent partition=a100" + gpu:   3,
				"yarn_queue_reserved_containers queue=root":                             1,
				"yarn_partition_capacity_resources partition=a100" + gpu:                8 + 4,
				"yarn_partition_largest_free_resources partition=a100" + gpu:            2,
			})
			lint := exec.CommandContext(t.Context(), "promtool", "check", "metrics")
			text, err := harness.Get(t.Context(), exporter.URL+"/metrics")
			harness.Must(t, err)
			lint.Stdin = strings.NewReader(text)
			if output, err := lint.CombinedOutput(); err != nil {
				t.Errorf("promtool: %v\n%s", err, output)
			}
			if status := exporter.Stop(); status != 0 {
				t.Errorf("SIGTERM ended the exporter with status %d", status)
			}
		})
	}
}

func gpus(mebibytes, vcores, count int64) scenario.Amounts {
	return scenario.Amounts{"memory": {Value: mebibytes}, "vcores": {Value: vcores}, "yarn.io/gpu": {Value: count}}
}

// expectLostGPUSeconds allows a second either way for each container, since Hadoop and the application each use their own moments.
func expectLostGPUSeconds(t *testing.T, rm *lab.RM, got harness.Series) {
	t.Helper()
	containers, err := rm.Containers(t.Context())
	harness.Must(t, err)
	var least, most float64
	for _, container := range containers {
		if seconds := float64(container.Ran / time.Second); container.Preempted {
			least, most = least+2*max(seconds-1, 1), most+2*(seconds+1)
		}
	}
	if lost := got.Select("yarn_queue_preempted_resource_seconds_total queue=root.batch" + gpu).Sum(); least == 0 || lost < least || lost > most {
		t.Errorf("%v GPU-seconds were lost, want %v to %v", lost, least, most)
	}
}

func TestFairWithGPUs(t *testing.T) {
	t.Parallel()
	rm := lab.MustPlay(t, "fair", lab.Options{})
	got := harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url", rm.URL, "--collector.per-user").Scrape(t)
	got.Expect(t, ownAccount(t, rm, "_default", "root.prod.etl", "root.adhoc"))
	got.Expect(t, harness.Expected{
		"yarn_queue_max_resources queue=root.prod.etl" + gpu:     4,
		"yarn_queue_pending_resources queue=root.prod.etl" + gpu: 7 - 4,
		"yarn_user_allocated_resources user=etl" + gpu:           4,
	})
}

func TestHealthWithoutTheQueueBeans(t *testing.T) {
	t.Parallel()
	rm := lab.MustPlay(t, "fifo", lab.Options{JVMFlags: []string{"-Xmx512m", "-XX:-UseSerialGC", "-XX:+UseG1GC"}})
	got := harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url", rm.URL,
		"--no-collector.queues", "--no-collector.containers", "--no-collector.wait-reasons").Scrape(t)
	got.Expect(t, harness.Expected{"yarn_resourcemanager_heap_max_bytes": 512 << 20, "yarn_resourcemanager_event_queue_size dispatcher=scheduler": 0})
}
