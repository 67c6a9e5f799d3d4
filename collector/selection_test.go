package collector

import (
	"regexp"
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func selected(t *testing.T, server *replay.RM, selection QueueSelection, want ...string) harness.Series {
	t.Helper()
	got := harness.FromFamilies(gather(t, server, Config{Queues: selection}))
	var queues []string
	for _, sample := range got {
		if queue := sample.Labels["queue"]; queue != "" {
			queues = append(queues, queue)
		}
	}
	if queues = slices.Compact(slices.Sorted(slices.Values(queues))); !slices.Equal(queues, want) {
		t.Errorf("exported %q, want %q", queues, want)
	}
	return got
}

func TestFiltersKeepRootWhole(t *testing.T) {
	selection := QueueSelection{Include: regexp.MustCompile(`^root\.prod$`), Exclude: regexp.MustCompile(`^root$|serve$`)}
	selected(t, replay.Start(t, "gpu-3.4.2"), selection, "root", "root.prod", "root.prod.etl").Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root" + a100 + gpu: 10,
		"yarn_queue_live_applications queue=root":                3,
		"yarn_queues_omitted reason=filter":                      4,
	})
}

func TestDepthLimitMakesTheTopOfASubtreeALeaf(t *testing.T) {
	got := selected(t, replay.Start(t, "gpu-3.4.2"), QueueSelection{MaxDepth: 1}, "root", "root.prod", "root.research")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.research leaf=true" + a100 + gpu: 10,
		"yarn_queue_wait_reason_info queue=root.research":                           1,
		"yarn_queues_omitted reason=depth":                                          4,
	})
	expectLeavesAddUp(t, got)
}

func TestAFoldedQueueHasTheFirstOfItsLeavesReasons(t *testing.T) {
	server := replay.Start(t, "fifo-3.4.2")
	noMaximum := `"capacities":{"queueCapacitiesByPartition":{"effectiveMinResource":` + block(0) + `,"effectiveMaxResource":` + block(0) + `}}`
	server.SetBody("scheduler", capacity(parent("p", leaf("full", usage("", 0, 0, 1024)), leaf("capped", usage("", 0, 0, 1024), noMaximum), leaf("too", usage("", 0, 0, 1024)))))
	scrapeOf(t, server).ExpectAbsent(t, "yarn_queue_wait_reason_info queue=root.p.full reason=zero_max")
	selected(t, server, QueueSelection{MaxDepth: 1}, "root", "root.p").
		Expect(t, harness.Expected{"yarn_queue_wait_reason_info": 1, "yarn_queue_wait_reason_info queue=root.p reason=zero_max": 1})
}

func TestAutoCreatedQueuesFold(t *testing.T) {
	server, fold := replay.Start(t, "weights-3.4.2"), QueueSelection{FoldAutoCreated: true}
	got := selected(t, server, fold, "root", "root.prod", "root.users")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.users leaf=true" + gpu: 2 + 1,
		"yarn_queues_omitted reason=auto_created":                         3,
	})
	expectLeavesAddUp(t, got)

	// Beside a static sibling, they become one leaf of their own.
	server = replay.Start(t, "gpu-3.4.2")
	server.Edit(t, "scheduler", `"queueName":"train",`, `"queueName":"train","creationMethod":"dynamicLegacy",`)
	got = selected(t, server, fold, "root", "root.prod", "root.prod.etl", "root.prod.serve", "root.research", "root.research.*", "root.research.etl")
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.research.* leaf=true" + a100 + gpu: 10,
		"yarn_queue_allocated_containers queue=root.research.*":                       5,
	})
	expectLeavesAddUp(t, got)
}

func TestOnlyTheLargestUsersAndApplicationsGetSeries(t *testing.T) {
	options := everything()
	options.MaxUsers, options.MaxApplications = 1, 2
	got := harness.FromFamilies(gather(t, replay.Start(t, "gpu-3.4.2"), options))
	got.Expect(t, harness.Expected{
		"yarn_user_allocated_resources user=ml" + a100 + gpu: 10,
		"yarn_users_omitted":               2,
		"yarn_application_info name=model": 1,
		"yarn_application_info name=load":  1,
		"yarn_applications_omitted":        1,
	})
	got.ExpectAbsent(t, "yarn_user_* user=etl", "yarn_application_info name=report")
}
