package collector

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// These tests are about MBeans that Hadoop has cached since before the cluster changed.

func fairLeaf(pendingContainers, reservedMB int) string {
	members := fmt.Sprintf(`"usedResources":%s,"reservedResources":%s,"allocatedContainers":1,"pendingContainers":%d,"reservedContainers":%d`,
		block(1024), block(reservedMB), pendingContainers, min(reservedMB, 1))
	return `{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{"queueName":"root",` + members +
		`,"childQueues":{"type":"fairSchedulerLeafQueueInfo","queueName":"root.a",` + members + `}}}}}`
}

func fairBeans(pendingContainers, heap int) string {
	attributes := fmt.Sprintf(`"AllocatedMB":1024,"AllocatedVCores":0,"AllocatedContainers":1,"ReservedMB":0,"ReservedVCores":0,`+
		`"ReservedContainers":0,"PendingMB":%d,"PendingVCores":0,"PendingContainers":%d`, 1024*pendingContainers, pendingContainers)
	return beans("QueueMetrics,q0=root", attributes, "QueueMetrics,q0=root,q1=a", attributes,
		"QueueMetrics,q0=root,q1=a,user=ann", attributes, "JvmMetrics", fmt.Sprintf(`"MemHeapUsedM":%d`, heap))
}

func TestFairWithAStaleMBean(t *testing.T) {
	list := listOf(`{"id":"1","user":"ann","queue":"root.a","state":"RUNNING","allocatedMB":1024,"reservedMB":2048}`)
	got := replies{"scheduler": fairLeaf(12, 2048), "jmx": fairBeans(0, 1), "apps": list}.scrape(t)
	got.Expect(t, harness.Expected{
		"yarn_queue_pending_containers queue=root.a": 12, "yarn_queue_pending_containers queue=root": 12,
		"yarn_queue_reserved_resources queue=root" + memory: 2 * gib, "yarn_user_reserved_resources" + memory: 2 * gib,
	})
	got.ExpectAbsent(t, "yarn_queue_pending_resources", "yarn_user_pending_resources")

	for inREST, inMBean := range map[int]int{0: 12, 12: 12} {
		replies{"scheduler": fairLeaf(inREST, 0), "jmx": fairBeans(inMBean, 1)}.scrape(t).Expect(t, harness.Expected{
			"yarn_queue_pending_resources queue=root" + memory: float64(inREST) * gib,
		})
	}
}

func TestAParentsMBeanIsStaleIfAChildsIs(t *testing.T) {
	// Root has two containers pending, as it had. Then they were another leaf's, and perhaps of another size.
	attributes := func(pending int) string {
		return fmt.Sprintf(`"AllocatedMB":1024,"AllocatedContainers":1,"ReservedContainers":0,"PendingMB":%d,"PendingContainers":%d`, 1024*pending, pending)
	}
	jmx := beans("QueueMetrics,q0=root", attributes(2), "QueueMetrics,q0=root,q1=a", attributes(0))
	got := replies{"scheduler": fairLeaf(2, 0), "jmx": jmx}.scrape(t)
	got.Expect(t, harness.Expected{"yarn_queue_pending_containers queue=root": 2})
	got.ExpectAbsent(t, "yarn_queue_pending_resources")
}

func TestAnMBeanThatWasStaleStaysSoUntilItIsRenewed(t *testing.T) {
	server := replay.Start(t, "fair-3.4.2")
	server.SetBody("apps", listOf())
	yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
	for i, read := range []struct{ inREST, heap, series int }{{2, 1, 1}, {5, 1, 0}, {2, 1, 0}, {2, 2, 1}} {
		server.SetBody("scheduler", fairLeaf(read.inREST, 0))
		server.SetBody("jmx", fairBeans(2, read.heap))
		if got := harness.FromFamilies(yarn.Families(t.Context())).Select("yarn_queue_pending_resources queue=root.a" + memory); len(got) != read.series {
			t.Errorf("read %d: %v", i, got.Values())
		}
	}
}

func TestAUsersMBeanThatIsOlderThanItsQueues(t *testing.T) {
	list := listOf(`{"id":"1","user":"bob","queue":"root.a","state":"RUNNING","allocatedMB":1024}`)
	got := replies{"scheduler": fairLeaf(2, 0), "jmx": fairBeans(2, 1), "apps": list}.scrape(t)
	got.Expect(t, harness.Expected{"yarn_user_allocated_resources user=bob" + memory: gib})
	got.ExpectAbsent(t, "yarn_user_* user=ann")
}

func TestAnMBeanThatIsRenewedAtEachReadIsAReadingOfItsOwn(t *testing.T) {
	server := replay.Start(t, "fair-3.4.2")
	server.SetBody("scheduler", fairLeaf(12, 0))
	server.SetBody("apps", listOf())
	yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
	// The heap changes with each renewal. One alone could be the end of a long period.
	for i, read := range []struct {
		heap     int
		believed bool
	}{{1, false}, {2, false}, {3, true}, {4, true}, {4, false}} {
		server.SetBody("jmx", fairBeans(11, read.heap))
		pending := harness.FromFamilies(yarn.Families(t.Context())).Select("yarn_queue_pending_resources queue=root.a" + memory)
		if believed := pending.Sum() == 11*gib; believed != read.believed || !believed && len(pending) > 0 {
			t.Errorf("read %d: %v", i, pending.Values())
		}
	}
}

func TestTheRequestsOverruleAnMBeanThatWasRenewedForAnotherClient(t *testing.T) {
	server, yarn := busyFair(t)
	server.SetBody("scheduler", fairLeaf(3, 0))
	server.SetBody("apps", listOf(asking(0, [3]int{3, 2048, 2})))
	for heap := range 4 {
		server.SetBody("jmx", fairBeans(11, heap+1))
		harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{"yarn_queue_pending_resources queue=root.a" + memory: 3 * 2 * gib})
	}
}

func TestCollectorsFailWithoutTheMBeansThatTheirAmountsNeed(t *testing.T) {
	for name, success := range map[string]float64{"fair-3.4.2": 0, "fifo-3.4.2": 0, "gpu-3.4.2": 1} {
		server := replay.Start(t, name)
		server.Handle("jmx", http.NotFound)
		want := harness.Expected{"yarn_scrape_collector_success collector=partitions": 1}
		for _, collector := range []string{"queues", "wait-reasons", "per-user"} {
			want["yarn_scrape_collector_success collector="+collector] = success
		}
		scrapeOf(t, server).Expect(t, want)
	}
}

func TestCapacityCountsFromAStaleMBean(t *testing.T) {
	// Four containers of 1 GiB run on the label, and some wait there. The MBean is from when one ran and none waited.
	queue := leaf("a", usage("x", 4096, 0, 2048), `"numContainers":4,"pendingContainers":0,"users":{"user":{"username":"ann",`+usage("x", 4096, 0, 0)+`}}`)
	stale := `"AllocatedMB":1024,"AllocatedVCores":0,"AllocatedContainers":1,"PendingMB":0,"PendingVCores":0,"PendingContainers":0`
	got := replies{
		"scheduler": capacity(queue),
		"jmx":       beans("PartitionQueueMetrics,partition=x,q0=root,q1=a", stale, "PartitionQueueMetrics,partition=x,q0=root", stale),
	}.scrape(t)
	got.Expect(t, harness.Expected{"yarn_queue_allocated_containers queue=root.a": 4, "yarn_queue_allocated_containers queue=root": 4})
	got.ExpectAbsent(t, "yarn_queue_pending_containers")
}

func TestFIFOWithAStaleMBean(t *testing.T) {
	got := replies{
		"scheduler": `{"scheduler":{"schedulerInfo":{"type":"fifoScheduler","usedNodeCapacity":4096,"totalNodeCapacity":8192}}}`,
		"jmx":       beans("QueueMetrics,q0=default", `"AllocatedMB":0,"AllocatedVCores":0,"PendingMB":0,"PendingVCores":0,"AppsSubmitted":3`),
	}.scrape(t)
	got.Expect(t, harness.Expected{"yarn_queue_allocated_resources": 4 * gib, "yarn_queue_applications_submitted_total": 3})
	got.ExpectAbsent(t, "yarn_queue_pending_resources")
}
