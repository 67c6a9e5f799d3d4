package collector

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// The values in this file follow from the scenarios under scenarios/.

func TestGPUsOnEveryRelease(t *testing.T) {
	for version, waiter := range map[string]string{"2.10.2": "batch", "3.1.1": "batch", "3.2.4": "batch", "3.3.6": "etl", "3.4.2": "etl", "3.5.0": "etl"} {
		t.Run(version, func(t *testing.T) {
			got, waiter := recording(t, "gpu-"+version), " queue=root.research."+waiter
			got.Expect(t, harness.Expected{
				"yarn_queue_allocated_resources queue=root.prod.etl leaf=true" + plain + gpu:   2 * 3,
				"yarn_queue_allocated_resources queue=root.prod.etl" + plain + memory:          2 * 4 * gib,
				"yarn_queue_guaranteed_resources queue=root.prod.etl" + plain + gpu:            8 * .5 * .5,
				"yarn_queue_available_resources queue=root.prod.etl" + plain + gpu:             0,
				"yarn_queue_used_capacity_ratio queue=root.prod.etl" + plain:                   3,
				"yarn_queue_max_resources queue=root.prod.etl" + a100 + gpu:                    0,
				"yarn_queue_allocated_resources" + waiter + plain + gpu:                        0,
				"yarn_queue_reserved_resources" + waiter + plain + gpu:                         2,
				"yarn_queue_pending_resources" + waiter + plain + gpu:                          2,
				"yarn_queue_allocated_resources queue=root.research.train" + a100 + gpu:        5 * 2,
				"yarn_queue_guaranteed_resources queue=root.research.train" + a100 + gpu:       16 * .75,
				"yarn_queue_max_resources queue=root.research.train" + a100 + gpu:              16 * .75,
				"yarn_queue_available_resources queue=root.research.train" + a100 + gpu:        2,
				"yarn_queue_allocated_resources queue=root leaf=false" + a100 + gpu:            10,
				"yarn_queue_allocated_resources queue=root.prod" + a100 + gpu:                  0,
				"yarn_partition_capacity_resources" + plain + gpu:                              2 * 4,
				"yarn_partition_capacity_resources" + a100 + gpu:                               2 * 8,
				"yarn_partition_free_resources" + plain + gpu:                                  2,
				"yarn_partition_largest_free_resources" + plain + gpu:                          1,
				"yarn_partition_info exclusive=true" + a100:                                    1,
				"yarn_nodes state=running" + a100:                                              2,
				"yarn_queue_info queue=root.prod.etl parent=root.prod state=running":           1,
				"yarn_queue_applications queue=root state=active":                              3,
				"yarn_queue_applications_submitted_total queue=root.research":                  2,
				"yarn_queue_max_applications queue=root.prod.etl":                              10000 * .25,
				"yarn_queue_live_applications state=running application_type=SPARK" + waiter:   1,
				"yarn_user_allocated_resources user=ml queue=root.research.train" + a100 + gpu: 10,
				"yarn_user_allocated_resources user=bi" + plain + gpu:                          0,
				"yarn_user_reserved_resources user=bi" + plain + gpu:                           2,
				"yarn_application_pending_resources" + waiter + gpu:                            2,
				"yarn_node_capacity_resources node=localhost:20002" + a100 + gpu:               8,
				"yarn_resourcemanager_info version=" + version:                                 1,
				"yarn_scheduler_info scheduler=capacity":                                       1,
			})
			if version == "3.1.1" {
				// With labels and no partition beans, the allocations on a100 are counted nowhere.
				got.Expect(t, harness.Expected{"yarn_queue_allocated_containers queue=root": 2 + 5})
				got.ExpectAbsent(t, "yarn_queue_container_allocations_total", "yarn_queue_preempted_resource_seconds_total"+gpu)
				return
			}
			got.Expect(t, harness.Expected{
				"yarn_queue_allocated_containers queue=root":        2 + 5,
				"yarn_queue_container_allocations_total queue=root": 2 + 5,
				"yarn_queue_reserved_containers" + waiter:           1,
				"yarn_queue_pending_containers queue=root.research": 1,
			})
		})
	}
}

func TestYARN7699UsageAgainstAZeroGuarantee(t *testing.T) {
	for version, nonFinite := range map[string]float64{"3.0.0": 2, "3.4.2": 0} {
		got := recording(t, "zero_guarantee-"+version)
		got.Expect(t, harness.Expected{
			"yarn_queue_allocated_resources queue=root.tiny" + plain + memory:    gib,
			"yarn_queue_guaranteed_resources queue=root.tiny" + plain + memory:   0,
			"yarn_queue_allocated_resources queue=root.a1 partition=y" + memory:  gib,
			"yarn_queue_guaranteed_resources queue=root.a1 partition=y" + memory: 18 * gib,
			"yarn_queue_nonfinite_usage_applications queue=root":                 nonFinite,
			"yarn_queue_live_applications queue=root":                            2,
		})
		if counted := got.Select("yarn_scrape_nonfinite_values source=apps field=queueUsagePercentage").Sum(); counted != nonFinite {
			t.Errorf("%s: counted %v non-finite values, want %v", version, counted, nonFinite)
		}
	}
}

func TestYARN6044MaximumIsZeroWithoutSettingsForTheLabel(t *testing.T) {
	for _, version := range []string{"3.1.4", "3.4.2"} {
		recording(t, "shared_label-"+version).Expect(t, harness.Expected{
			"yarn_queue_max_resources queue=root.b partition=label1" + memory:        0,
			"yarn_queue_guaranteed_resources queue=root.b partition=label1" + memory: 0,
			"yarn_queue_allocated_resources queue=root.b partition=label1" + memory:  3 * gib,
			"yarn_queue_pending_resources queue=root.b partition=label1" + memory:    2 * gib,
			"yarn_queue_allocated_resources queue=root.b" + plain + memory:           4 * gib,
			"yarn_queue_pending_resources queue=root.b" + plain + memory:             0,
			"yarn_partition_info partition=label1 exclusive=false":                   1,
		})
	}
}

func TestYARN7383ResourceNamesSurviveWhole(t *testing.T) {
	server := replay.Start(t, "gpu-3.4.2")
	scrapeOf(t, server).Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.prod.etl resource=example.com/scratch.ssd" + plain: 200 * gib,
		"yarn_resource_info resource=example.com/scratch.ssd unit=bytes":                              1,
		"yarn_resource_info unit=count" + gpu:                                                         1,
	})
	for _, source := range []string{"scheduler", "jmx", "labels", "nodes", "apps"} {
		server.Edit(t, source, "example.com/scratch.ssd", "disk.1")
		if source != "jmx" {
			server.Edit(t, source, `"units":"Gi"`, `"units":"m"`)
		}
	}
	server.Edit(t, "jmx", `"AggregatePreemptedSeconds.disk.1" : 0`, `"AggregatePreemptedSeconds.disk.1" : 1500`)
	scrapeOf(t, server).Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.prod.etl resource=disk.1" + plain:      0.2,
		"yarn_queue_preempted_resource_seconds_total queue=root.prod.etl resource=disk.1": 1.5,
		"yarn_resource_info resource=disk.1 unit=count":                                   1,
	})
}

func TestNodeThatChangedLabelAndDeletedQueue(t *testing.T) {
	got := recording(t, "drift-3.4.2")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.main" + a100 + gpu:     2,
		"yarn_queue_allocated_resources queue=root.main" + plain + memory: 0,
		"yarn_queue_allocated_containers queue=root.main":                 2,
		"yarn_partition_capacity_resources" + plain + gpu:                 0,
		"yarn_partition_free_resources" + plain + memory:                  16 * gib,
		"yarn_nodes state=unhealthy" + plain:                              1,
		"yarn_node_healthy node=localhost:20002":                          0,
	})
	got.ExpectAbsent(t, "yarn_* queue=root.old", "yarn_queue_allocated_resources"+plain+gpu, "yarn_node_free_resources node=localhost:20002")
}

func TestApplicationThatChangedQueueWithAReservation(t *testing.T) {
	server := replay.Start(t, "moved-3.4.2")
	want := harness.Expected{}
	for queue, held := range map[string]float64{"root": 2, "root.o": 2, "root.p": 0, "root.p.a": 0, "root.p.b": 0} {
		want["yarn_queue_allocated_resources queue="+queue+gpu], want["yarn_queue_reserved_resources queue="+queue+gpu] = held, 0
	}
	scrapeOf(t, server).Expect(t, want)

	// REST's count of reserved containers is enough on the default partition.
	server.Handle("jmx", http.NotFound)
	server.Handle("apps", http.NotFound)
	scrapeOf(t, server).Expect(t, want)
}

func TestPreemptedGPUSecondsAndNoFalseZero(t *testing.T) {
	got := recording(t, "preemption-3.4.2")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.batch" + a100 + gpu:        4,
		"yarn_queue_allocated_resources queue=root.urgent" + a100 + gpu:       4,
		"yarn_queue_preempted_containers_total queue=root.batch":              2,
		"yarn_queue_preempted_resources_total queue=root.batch" + memory:      2 * 8 * gib,
		"yarn_queue_preempted_resources_total queue=root" + vcores:            2 * 4,
		"yarn_queue_preempted_resource_seconds_total queue=root.batch" + gpu:  2 * 2 * 3,
		"yarn_queue_preempted_resource_seconds_total queue=root.urgent" + gpu: 0,
		"yarn_queue_preemption_enabled queue=root.batch":                      1,
	})
	got.ExpectAbsent(t, "yarn_queue_preempted_resources_total queue=root"+gpu, "yarn_queue_preempted_resources_total queue=root.batch"+gpu)
}

func TestEveryCapacityMode(t *testing.T) {
	for name, want := range map[string]harness.Expected{
		"weights": {
			"yarn_queue_guaranteed_resources queue=root.prod" + gpu:          16 * 6 / 8,
			"yarn_queue_guaranteed_resources queue=root.users.alice" + gpu:   3,
			"yarn_queue_max_resources queue=root.users.alice" + gpu:          16 * .5 * .5,
			"yarn_queue_allocated_resources queue=root.users.team.bob" + gpu: 1,
		},
		"absolute": {
			"yarn_queue_guaranteed_resources queue=root.ml" + memory:    32 * gib,
			"yarn_queue_guaranteed_resources queue=root.ml.train" + gpu: 10,
			"yarn_queue_max_resources queue=root.ml.train" + gpu:        12,
			"yarn_queue_max_resources queue=root.cpu" + gpu:             0,
		},
		"mixed": {
			"yarn_queue_guaranteed_resources queue=root.ml" + gpu:    8,
			"yarn_queue_guaranteed_resources queue=root.etl" + gpu:   (16 - 8) * .25,
			"yarn_queue_guaranteed_resources queue=root.adhoc" + gpu: 6,
		},
	} {
		recording(t, name+"-3.4.2").Expect(t, want)
	}
}

func TestAMLimit(t *testing.T) {
	got := recording(t, "am_limit-3.4.2")
	got.Expect(t, harness.Expected{
		"yarn_queue_am_used_resources queue=root.default" + memory:  4 * gib,
		"yarn_queue_am_limit_resources queue=root.default" + memory: 60 * gib / 10,
		"yarn_queue_applications queue=root.default state=active":   1,
		"yarn_queue_applications queue=root.default state=pending":  2,
		"yarn_queue_am_limited_applications queue=root":             2,
		"yarn_queue_live_applications queue=root state=accepted":    3,
	})
	// The oldest application has its AM's container, so it is not the oldest waiting one.
	ages := got.Select("yarn_application_age_seconds")
	slices.SortFunc(ages, func(a, b harness.Sample) int { return cmp.Compare(b.Value, a.Value) })
	got.Expect(t, harness.Expected{"yarn_queue_oldest_waiting_application_age_seconds queue=root": ages[1].Value})
}

func TestFair(t *testing.T) {
	got := recording(t, "fair-3.4.2")
	got.Expect(t, harness.Expected{
		"yarn_scheduler_info scheduler=fair":                                         1,
		"yarn_queue_allocated_resources queue=root.prod.etl leaf=true" + plain + gpu: 4,
		"yarn_queue_max_resources queue=root.prod.etl" + gpu:                         4,
		"yarn_queue_pending_resources queue=root.prod.etl" + gpu:                     7 - 4,
		"yarn_queue_pending_resources queue=root" + gpu:                              7 - 4,
		"yarn_queue_guaranteed_resources queue=root.prod" + gpu:                      8 * 3 / 4,
		"yarn_queue_fair_share_resources queue=root.adhoc" + gpu:                     8 * 1 / 4,
		"yarn_queue_min_share_resources queue=root.prod" + gpu:                       2,
		"yarn_queue_allocated_resources queue=root.adhoc" + memory:                   12 * gib,
		"yarn_queue_allocated_containers queue=root":                                 4 + 3,
		"yarn_queue_preempted_containers_total queue=root":                           0,
		"yarn_user_allocated_resources user=etl" + gpu:                               4,
		"yarn_user_allocated_resources user=first.last" + memory:                     12 * gib,
	})
	got.Expect(t, harness.Expected{"yarn_queue_preempted_resources_total queue=root" + gpu: 0})
	got.ExpectAbsent(t, "yarn_queue_preemption_enabled", "yarn_queue_max_applications", "yarn_queue_am_limit_resources", "yarn_application_allocated_resources"+gpu)
}

func TestFairWithAPolicyThatSharesOnlyMemory(t *testing.T) {
	got := recording(t, "fair_default-3.4.2")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.a" + gpu:     3,
		"yarn_queue_reserved_resources queue=root.b" + gpu:      2,
		"yarn_queue_pending_resources queue=root.b" + gpu:       2,
		"yarn_queue_guaranteed_resources queue=root.b" + memory: 8 * gib,
		"yarn_queue_available_resources queue=root.b" + memory:  (8 - 6) * gib,
	})
	got.ExpectAbsent(t, "yarn_queue_guaranteed_resources leaf=true"+gpu, "yarn_queue_guaranteed_resources leaf=true"+vcores,
		"yarn_queue_fair_share_resources leaf=true"+gpu, "yarn_queue_available_resources leaf=true"+gpu)
}

func TestFIFO(t *testing.T) {
	recording(t, "fifo-3.4.2").Expect(t, harness.Expected{
		"yarn_scheduler_info scheduler=fifo":                           1,
		"yarn_queue_allocated_resources queue=root leaf=true" + memory: 8 * gib,
		"yarn_queue_pending_resources" + memory:                        2 * gib,
		"yarn_queue_max_resources" + vcores:                            8,
		"yarn_queue_pending_containers":                                2,
		"yarn_queue_used_capacity_ratio":                               1,
		"yarn_queue_live_applications queue=root":                      1,
	})
}

func TestAStandbyExportsOnlyItself(t *testing.T) {
	for _, version := range []string{"3.1.4", "3.4.2"} {
		server := replay.Start(t, "standby-"+version)
		got := scrapeOf(t, server)
		got.Expect(t, harness.Expected{"yarn_up": 1, "yarn_resourcemanager_up": 1, "yarn_resourcemanager_active": 0})
		got.ExpectAbsent(t, "yarn_queue*", "yarn_partition*", "yarn_node*", "yarn_application*", "yarn_scrape_collector*")
		if asked := len(server.Requests("scheduler")) + len(server.Requests("jmx")); asked > 0 {
			t.Errorf("the standby had %d requests besides the one for its state", asked)
		}
	}
}

func TestLeavesAddUpToRoot(t *testing.T) {
	for _, name := range replay.Recordings(t) {
		if !strings.HasPrefix(name, "standby") {
			expectLeavesAddUp(t, recording(t, name))
		}
	}
}

func expectLeavesAddUp(t *testing.T, got harness.Series) {
	t.Helper()
	for _, name := range []string{"yarn_queue_allocated_resources", "yarn_queue_reserved_resources", "yarn_queue_pending_resources"} {
		roots := got.Select(name + " queue=root")
		if len(roots) == 0 {
			t.Errorf("root has no %s", name)
		}
		for _, root := range roots {
			if sum := got.Select(name + " leaf=true partition=" + root.Labels["partition"] + " resource=" + root.Labels["resource"]).Sum(); sum != root.Value {
				t.Errorf("%s is %v, but the leaves add up to %v", root, root.Value, sum)
			}
		}
	}
}
