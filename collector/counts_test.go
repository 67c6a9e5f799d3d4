package collector

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// These tests are about counts under the Capacity Scheduler that were taken at different moments.

func TestAnApplicationThatLeavesWhileItsLeafIsCountedIsNotHeld(t *testing.T) {
	counted := func(all int) string {
		return capacity(leaf("a", usage("", 1024, 0, 1024), fmt.Sprintf(`"numApplications":%d,"numActiveApplications":1,"numPendingApplications":0`, all)))
	}
	// Each has numApplications for one read after another. The first is for a scrape of its own.
	for name, c := range map[string]struct {
		reads []int
		held  float64
	}{"left": {[]int{1, 2, 1}, 0}, "held": {[]int{1, 2, 2}, 1}, "held all along": {[]int{2, 2}, 1}} {
		server := replay.Start(t, "gpu-3.4.2")
		server.Handle("apps", http.NotFound)
		server.Handle("scheduler", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprint(w, counted(c.reads[min(len(server.Requests("scheduler")), len(c.reads))-1]))
		})
		yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
		yarn.Families(t.Context())
		got := harness.FromFamilies(yarn.Families(t.Context()))
		got.Expect(t, harness.Expected{"yarn_queue_applications queue=root.a state=pending": c.held})
		reads, reason := len(server.Requests("scheduler")), got.Select("yarn_queue_wait_reason_info reason=app_limit")
		if reads != len(c.reads) || reason.Sum() != c.held {
			t.Errorf("%s: %v after %d reads", name, reason, reads)
		}
	}
}

func TestCountsOfAnApplicationThatMovesBetweenTheQueuesAndTheList(t *testing.T) {
	// Ann and Bob each have one container reserved, which is also pending. The list has them both in b.
	queue := func(name, user string) string {
		return leaf(name, usage("", 8, 8, 8), fmt.Sprintf(`"numContainers":1,"pendingContainers":1,"reservedContainers":1,`+
			`"numActiveApplications":1,"numPendingApplications":0,"users":{"user":{"username":%q}}`, user))
	}
	inB := func(user string) string {
		return strings.Replace(account(user, "root.b", 0, 8), `"partitionName":"x"`, `"partitionName":""`, 1)
	}
	const idle = `"AllocatedMB":0,"AllocatedContainers":0,"PendingMB":0,"PendingContainers":0,"ReservedMB":0,"ReservedContainers":0`
	got := replies{
		"scheduler": capacity(queue("a", "ann"), queue("b", "bob")), "apps": listOf(inB("ann"), inB("bob")),
		"jmx": beans("QueueMetrics,q0=root,q1=a", idle, "QueueMetrics,q0=root,q1=b", idle),
	}.scrape(t)
	got.Expect(t, harness.Expected{"yarn_queue_pending_resources queue=root.b" + memory: 16 * mib, "yarn_queue_pending_containers queue=root.a": 0})
	got.ExpectAbsent(t, "yarn_queue_reserved_containers queue=root", "yarn_queue_pending_containers queue=root")
}

func TestAMaximumThatIsReadAfterThePartitionsLastNodeHasLeft(t *testing.T) {
	emptied := fmt.Sprintf(`"capacities":{"queueCapacitiesByPartition":{"partitionName":"x","absoluteCapacity":25,"absoluteMaxCapacity":50,`+
		`"effectiveMinResource":%s,"effectiveMaxResource":%[1]s}}`, block(0))
	scheduler := labelled(0, 0, holding("a", 0, 0), holding("b", 0, 0), leaf("c", usage("x", 0, 0, 4), emptied))
	replies{"scheduler": scheduler}.scrape(t).Expect(t, harness.Expected{"yarn_queue_max_resources partition=x queue=root.c" + memory: 8 * mib})
}

func TestAnMBeanThatDiffersOnlyInGPUsIsStale(t *testing.T) {
	queue := strings.Replace(leaf("a", usage("x", 0, 0, 4096), `"numContainers":0,"pendingContainers":0`), block(4096), withGPUs(4096, 2), 1)
	for _, gpus := range []int{2, 4} {
		attributes := fmt.Sprintf(`"AllocatedMB":0,"AllocatedContainers":0,"PendingMB":4096,"PendingVCores":0,`+
			`"PendingResource.yarn.io/gpu":%d,"PendingContainers":%[1]d`, gpus)
		got := replies{"scheduler": capacity(queue), "jmx": beans("PartitionQueueMetrics,partition=x,q0=root,q1=a", attributes)}.scrape(t)
		if counts := got.Select("yarn_queue_pending_containers queue=root.a"); gpus == 2 && counts.Sum() != 2 || gpus == 4 && len(counts) > 0 {
			t.Errorf("with %d GPUs in the MBean: %v", gpus, counts.Values())
		}
	}
}
