package collector

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// These tests are about faults that have been reported against Hadoop, each with a small reply written for it.

// replies are the bodies of a made-up ResourceManager. A source with none answers 404.
type replies map[string]string

func (r replies) scrape(t *testing.T) harness.Series {
	t.Helper()
	server := replay.Start(t, "fifo-3.4.2")
	for _, source := range replay.Sources()[1:] {
		if body, ok := r[source]; ok {
			server.SetBody(source, body)
		} else {
			server.Handle(source, http.NotFound)
		}
	}
	return scrapeOf(t, server)
}

func capacity(queues ...string) string {
	return `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root","queues":{"queue":[` + strings.Join(queues, ",") + `]}}}}`
}

func parent(name string, queues ...string) string {
	return `{"queueName":"` + name + `","queues":{"queue":[` + strings.Join(queues, ",") + `]}}`
}

func leaf(name string, members ...string) string {
	return `{"type":"capacitySchedulerLeafQueueInfo","queueName":"` + name + `",` + strings.Join(append(members, `"state":"RUNNING"`), ",") + `}`
}

func block(mebibytes any) string { return fmt.Sprintf(`{"memory":%v,"vCores":0}`, mebibytes) }

func usage(partition string, used, reserved, pending any) string {
	return fmt.Sprintf(`"resources":{"resourceUsagesByPartition":{"partitionName":%q,"used":%s,"reserved":%s,"pending":%s}}`, partition, block(used), block(reserved), block(pending))
}

func beans(namesAndAttributes ...string) string {
	var list []string
	for i := 0; i < len(namesAndAttributes); i += 2 {
		list = append(list, `{"name":"Hadoop:service=ResourceManager,name=`+namesAndAttributes[i]+`",`+namesAndAttributes[i+1]+`}`)
	}
	return `{"beans":[` + strings.Join(list, ",") + `]}`
}

func TestANonFiniteValueCostsOneField(t *testing.T) {
	for _, word := range []string{`INF`, `-INF`, `NaN`, `Infinity`, `-Infinity`, `"INF"`, `"NaN"`} {
		got := replies{"scheduler": capacity(
			leaf("a", usage("", 1024, 0, word), `"usedCapacity":`+word, `"absoluteCapacity":50`),
			leaf("b", usage("", 2048, 0, word)),
		)}.scrape(t)
		got.Expect(t, harness.Expected{
			"yarn_queue_allocated_resources queue=root" + memory:               3 * gib,
			"yarn_queue_pending_resources queue=root.a" + vcores:               0,
			"yarn_queue_absolute_capacity_ratio queue=root.a":                  0.5,
			"yarn_scrape_nonfinite_values source=scheduler field=usedCapacity": 1,
			"yarn_scrape_nonfinite_values source=scheduler field=memory":       2,
		})
		got.ExpectAbsent(t, "yarn_queue_used_capacity_ratio queue=root.a", "yarn_queue_pending_resources"+memory)
	}
}

func TestFIFOWithNoNodes(t *testing.T) {
	got := replies{
		"scheduler": `{"scheduler":{"schedulerInfo":{"@xsi.type":"fifoScheduler","usedCapacity":"NaN","usedNodeCapacity":0,"totalNodeCapacity":0}}}`,
		"nodes":     `{"nodes":null}`, "apps": `{"apps":null}`, "labels": `null`,
	}.scrape(t)
	got.Expect(t, harness.Expected{
		"yarn_partition_capacity_resources" + vcores: 0, "yarn_nodes state=running": 0, "yarn_queue_allocated_resources" + memory: 0,
		"yarn_scrape_collector_success collector=applications": 1, "yarn_scrape_collector_success collector=partitions": 1,
	})
	got.ExpectAbsent(t, "yarn_queue_used_capacity_ratio", "yarn_queue_pending_resources")
}

func TestHugeFiguresPassAndNegativeOnesAreOnlyBooked(t *testing.T) {
	got := replies{
		"scheduler": capacity(
			leaf("huge", usage("", 0, 0, 40_000_000_000)),
			leaf("released-twice", usage("", -2048, 0, -1024), `"reservedContainers":0`),
			leaf("outlived", usage("", 4096, 4096, 0), `"reservedContainers":1`),
		),
		"jmx": beans("QueueMetrics,q0=root,q1=released-twice", `"AllocatedContainers":-2`),
	}.scrape(t)
	got.ExpectAbsent(t, "yarn_queue_allocated_* queue=root.released-twice", "yarn_queue_pending_resources queue=root.released-twice"+memory)
	got.Expect(t, harness.Expected{
		"yarn_queue_pending_resources queue=root.huge" + memory:                         40_000_000_000 * mib,
		"yarn_queue_booked_resources figure=used queue=root.released-twice" + memory:    -2 * gib,
		"yarn_queue_booked_resources figure=pending queue=root.released-twice" + memory: -1 * gib,
		"yarn_queue_reserved_resources queue=root.outlived" + memory:                    4 * gib,
	})
}

func TestWhichReservationIsBelieved(t *testing.T) {
	bean := func(allocated, reserved, containers int) string {
		return fmt.Sprintf(`"AllocatedMB":%d,"AllocatedVCores":0,"ReservedMB":%d,"ReservedVCores":0,"ReservedContainers":%d`, allocated, reserved, containers)
	}
	const absent = -1
	for name, c := range map[string]struct {
		partition               string
		used, reserved, pending int
		count, bean             string
		want                    float64
	}{
		"new, and the bean has not seen it":         {"", 6, 2, 2, "1", bean(4, 0, 0), 2},
		"fulfilled, and the bean has not seen that": {"", 6, 0, 0, "0", bean(4, 2, 1), 0},
		"left behind under other usage":             {"", 6, 2, 0, "0", bean(6, 0, 0), 0},
		"left behind beside a real one":             {"", 6, 3, 1, "1", bean(5, 1, 1), 1},
		"moved in and not yet fulfilled":            {"", 2, 0, 2, "1", bean(0, 2, 1), 2},
		"impossible, with an outdated bean":         {"", 6, -2, 0, "0", bean(4, 2, 1), 0},
		"new on a label":                            {"x", 6, 2, 2, "0", bean(4, 0, 0), 2},
		"new on a label of a busy queue":            {"x", 9, 2, 2, "0", bean(4, 0, 0), 2},
		"left behind on a label":                    {"x", 6, 2, 0, "0", bean(6, 0, 0), 0},
		"new on a label, after a like one ended":    {"x", 6, 2, 5, "0", bean(6, 0, 0), 2},
		"left behind on a label of a busy queue":    {"x", 9, 2, 0, "0", bean(4, 0, 0), 0},
		"impossible, with a bean that has drifted":  {"x", 6, 8, 0, "0", bean(4, -2, -1), absent},
		"impossible on a label named default":       {"default", 6, 8, 0, "0", bean(6, 0, 0), absent},
	} {
		t.Run(name, func(t *testing.T) {
			source, label := "QueueMetrics", "_default"
			if c.partition != "" {
				source, label = "PartitionQueueMetrics,partition="+c.partition, c.partition
			}
			got := replies{
				"scheduler": capacity(leaf("a", usage(c.partition, c.used, c.reserved, c.pending), `"reservedContainers":`+c.count)),
				"jmx":       beans(source+",q0=root,q1=a", c.bean),
			}.scrape(t)
			for _, queue := range []string{"root", "root.a"} {
				labels := " queue=" + queue + " partition=" + label + memory
				if c.want == absent {
					got.ExpectAbsent(t, "yarn_queue_reserved_resources"+labels, "yarn_queue_allocated_resources"+labels)
					continue
				}
				got.Expect(t, harness.Expected{"yarn_queue_reserved_resources" + labels: c.want * mib, "yarn_queue_allocated_resources" + labels: (float64(c.used) - c.want) * mib})
			}
		})
	}
}

func TestOldBuildWithoutPartitionBlocks(t *testing.T) {
	got := replies{
		"scheduler": capacity(`{"type":["capacitySchedulerLeafQueueInfo"],"queueName":"a","absoluteCapacity":35,"absoluteMaxCapacity":100,"resourcesUsed":{"memory":3072,"vCores":3},"users":null,"operationsInfo":{"entry":{},"entry":{}}}`),
		"jmx":       beans("QueueMetrics,q0=root,q1=a", `"ReservedMB":1024,"ReservedVCores":1,"ReservedContainers":1,"PendingMB":1024,"PendingVCores":1`),
		"nodes": `{"nodes":{"node":[{"id":"n:1","state":"RUNNING","usedMemoryMB":2048,"availMemoryMB":8192,"usedVirtualCores":2,"availableVirtualCores":18},` +
			`{"id":"n:1","state":"LOST"},{"id":"n:2","state":"LOST","usedMemoryMB":0,"availMemoryMB":0}]}}`,
	}.scrape(t)
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root.a leaf=true" + plain + memory: 2 * gib,
		"yarn_queue_pending_resources queue=root" + vcores:                       1,
		"yarn_queue_guaranteed_resources queue=root.a" + vcores:                  6, // 35% of 20, in Hadoop's single precision.
		"yarn_queue_max_resources queue=root" + memory:                           10 * gib,
		"yarn_nodes state=running":                                               1,
		"yarn_nodes state=lost":                                                  1,
	})
	got.ExpectAbsent(t, "yarn_queue_pending_containers", "yarn_queue_preempted*")
}

func TestEveryShapeOfFairChildren(t *testing.T) {
	child := `{"type":"fairSchedulerLeafQueueInfo","queueName":"root.a","maxApps":2147483647,"usedResources":` + block(1024) + `,"maxResources":{"memory":4096,"vCores":2147483647}}`
	for _, children := range []string{`[` + child + `]`, child, `{"queue":` + child + `}`, `{"queue":[` + child + `]}`, `null,"childQueues":` + child} {
		got := replies{"scheduler": `{"scheduler":{"schedulerInfo":{"rootQueue":{"childQueues":` + children + `,"queueName":"root"},"type":"fairScheduler"}}}`}.scrape(t)
		got.Expect(t, harness.Expected{"yarn_queue_allocated_resources queue=root.a leaf=true" + memory: gib, "yarn_queue_max_resources queue=root.a": 4 * gib})
		got.ExpectAbsent(t, "yarn_queue_max_applications", "yarn_queue_pending*")
	}
}

func TestBeansCountOnce(t *testing.T) {
	counts := func(n int) string {
		return fmt.Sprintf(`"AllocatedContainers":%d,"AggregateContainersAllocated":%[1]d`, n)
	}
	got := replies{
		"scheduler": capacity(parent("p", leaf("a", usage("x", 1, 0, 0)))),
		"jmx": beans(
			"QueueMetrics,q0=root,q1=p,q2=a", counts(1),
			"QueueMetrics,q0=root,q1=p,q2=a,user=u", counts(1),
			"PartitionQueueMetrics,partition=,q0=root,q1=p,q2=a", counts(1),
			"PartitionQueueMetrics,q2=a,q1=p,q0=root,partition=x", counts(2),
			"PartitionQueueMetrics,partition=x", counts(2),
			"PartitionQueueMetrics,partition=,q0=root,q1=p,q2=deleted", `"AllocatedContainers":0,"AggregateContainersAllocated":10`,
			// The parent has no bean for x, so Hadoop's own roll-up misses two containers.
			"PartitionQueueMetrics,partition=,q0=root,q1=p", `"AllocatedContainers":1,"AggregateContainersAllocated":11`,
		),
	}.scrape(t)
	got.Expect(t, harness.Expected{
		"yarn_queue_allocated_containers queue=root.p.a": 3, "yarn_queue_allocated_containers queue=root.p": 3,
		"yarn_queue_container_allocations_total queue=root.p": 13,
	})
	got.ExpectAbsent(t, "yarn_* queue=root.p.deleted")
}

func TestOddApplications(t *testing.T) {
	application := func(id, queue, more string) string {
		return fmt.Sprintf(`{"id":%q,"queue":%q,"user":"u","state":"ACCEPTED","applicationType":"TEZ"%s}`, id, queue, more)
	}
	got := replies{
		"scheduler": capacity(parent("p", leaf("etl"), leaf("solo", `"numApplications":3,"numActiveApplications":1,"numPendingApplications":0`)),
			parent("q", leaf("etl")), leaf("secret", `"numActiveApplications":1`)),
		"apps": `{"apps":{"app":[` + strings.Join([]string{
			application("1", "solo", `,"startedTime":1,"elapsedTime":7000,"runningContainers":-1,"allocatedMB":-1`),
			application("2", "root.p.solo", `,"startedTime":0,"elapsedTime":0,"allocatedMB":0`),
			application("3", "etl", `,"user":"v"`),
			application("", "solo", ""),
			application("4", "solo", `,"state":"FINISHED"`),
		}, ",") + `]}}`,
	}.scrape(t)
	got.Expect(t, harness.Expected{
		"yarn_queue_live_applications queue=root.p":               2,
		"yarn_queue_live_applications queue=root":                 3,
		"yarn_application_age_seconds application=1":              7,
		"yarn_users_omitted":                                      1,
		"yarn_queue_applications queue=root.p.solo state=pending": 2, // Held by max-parallel-apps.
		"yarn_applications_unresolved":                            1,
	})
	got.ExpectAbsent(t, "yarn_application_allocated_resources application=1", "yarn_application_allocated_resources application=2",
		"yarn_application_age_seconds application=2", "yarn_queue_oldest_waiting_application_age_seconds", "yarn_queue_am_limited_applications queue=root.secret")
}

func TestNamesStayText(t *testing.T) {
	names := map[string]string{`a\"b`: `a"b`, `a\nb`: "a\nb", `a\\b`: `a\b`, "a\xffb": `a\xffb`, "a\xfeb": `a\xfeb`, "\\\"\xff": `"\xff`, "\\\"\xfe": `"\xfe`, `x:INF,`: `x:INF,`,
		`\u00000`: "\x000", `\u0000a`: "\x00a", `\/\/0`: `//0`, `\\u002F\\/0`: `\u002F\/0`, `данные`: `данные`}
	var queues, applications []string
	want := harness.Expected{"yarn_queue_allocated_resources queue=root" + memory: float64(len(names)) * gib}
	for spelled, name := range names {
		queues = append(queues, leaf(spelled, usage("", 1024, 0, 0)), leaf(spelled, usage("", 1024, 0, 0)))
		applications = append(applications, strings.ReplaceAll(`{"id":"@","name":"@","user":"@","queue":"@","state":"RUNNING","allocatedMB":1024}`, "@", spelled))
		want["yarn_user_allocated_resources user="+name+" queue=root."+name+memory] = gib
		want["yarn_application_info name="+name] = 1
	}
	replies{"scheduler": capacity(queues...), "apps": `{"apps":{"app":[` + strings.Join(append(applications, applications...), ",") + `]}}`}.scrape(t).Expect(t, want)
}

func TestATreeOfGreatDepth(t *testing.T) {
	const depth = 300
	queue := leaf("q", usage("", 1024, 0, 0))
	for range depth - 1 {
		queue = parent("q", queue)
	}
	replies{"scheduler": capacity(queue)}.scrape(t).Expect(t, harness.Expected{
		"yarn_queue_allocated_resources leaf=true queue=root" + strings.Repeat(".q", depth) + memory: gib,
		"yarn_queue_allocated_resources queue=root" + memory:                                         gib,
	})
}

func TestALabelThatNoQueueHasSettingsFor(t *testing.T) {
	server := replay.Start(t, "gpu-3.3.6")
	server.SetBody("labels", `{"nodeLabelInfo":[{"name":"a100","exclusivity":"true"},{"name":"new","exclusivity":"true"},{"name":"empty","exclusivity":"false"}]}`)
	server.Edit(t, "nodes", `{"nodes":{"node":[`, `{"nodes":{"node":[{"id":"n:9","state":"RUNNING","nodeLabels":"new","totalResource":`+block(4096)+`},`)
	scrapeOf(t, server).Expect(t, harness.Expected{
		"yarn_partition_capacity_resources partition=new" + memory:         4 * gib,
		"yarn_partition_capacity_resources partition=empty" + gpu:          0,
		"yarn_queue_allocated_resources queue=root partition=new" + memory: 0,
	})
}
