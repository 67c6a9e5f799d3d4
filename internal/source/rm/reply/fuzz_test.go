package reply_test

import (
	"bytes"
	"context"
	"math"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/seriestest"
)

const gpus = `{"memory":2048,"vCores":2,"resourceInformations":{"resourceInformation":[{"maximumAllocation":9223372036854775807,"minimumAllocation":0,"name":"g","resourceType":"COUNTABLE","units":"Gi","value":2}]}}`

// seeds are small, since the fuzzer gets nowhere with a recording. The first of each source describes one cluster.
func seeds() map[string][]string {
	return map[string][]string{
		"info": {`{"clusterInfo":{"id":1,"startedOn":1,"state":"STARTED","haState":"ACTIVE","resourceManagerVersion":"3"}}`, `{"RemoteException":{"exception":"E","message":"m"}}`},
		"scheduler": {
			`{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root","usedCapacity":INF,"queues":{"queue":[{"queueName":"a","numActiveApplications":1,"reservedContainers":1,"creationMethod":"dynamic",` +
				`"capacities":{"queueCapacitiesByPartition":{"partitionName":"x","absoluteCapacity":35,"absoluteMaxCapacity":"100"}},"users":{"user":{"username":"u","isActive":true,"userResourceLimit":{"memory":1}}},` +
				`"resources":{"resourceUsagesByPartition":[{"partitionName":"","used":` + gpus + `,"reserved":{"memory":-1,"vCores":0},"pending":{"memory":1,"vCores":1}}]}}]}}}}`,
			`{"scheduler":{"schedulerInfo":{"rootQueue":{"queueName":"root","schedulingPolicy":"DRF","clusterResources":` + gpus + `,"childQueues":[{"queueName":"root.a","numActiveApps":0,"steadyFairResources":{"memory":1},"maxResources":{"memory":1},"usedResources":{"memory":1}}]}}}}`,
			`{"scheduler":{"schedulerInfo":{"type":"fifoScheduler","usedCapacity":"NaN","usedNodeCapacity":1,"totalNodeCapacity":2}}}`,
		},
		"jmx": {`{"beans":[{"name":"Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=a","ReservedMB":1,"ReservedContainers":1,"PendingResource.g":NaN,"AggregatePreemptedSeconds.g":3},` +
			`{"name":"Hadoop:service=ResourceManager,name=PartitionQueueMetrics,partition=x,q0=root,user=u","AllocatedContainers":1},{"name":"Hadoop:service=ResourceManager,name=JvmMetrics","MemHeapUsedM":1e300}]}`},
		"labels": {`{"nodeLabelInfo":{"name":"x","exclusivity":"false","partitionInfo":{"resourceAvailable":` + gpus + `}}}`, `{"nodeLabels":["x"]}`},
		"nodes":  {`{"nodes":{"node":[{"id":"n:1","state":"RUNNING","nodeLabels":["x"],"usedMemoryMB":1,"availableResource":` + gpus + `,"resourceUtilization":{"nodePhysicalMemoryMB":1,"nodeCPUUsage":-1}}]}}`},
		"apps": {`{"apps":{"app":[{"id":"1","user":"u","queue":"a","state":"ACCEPTED","elapsedTime":5,"queueUsagePercentage":INF,"diagnostics":"AM resource limit exceeded. AM Partition = x;",` +
			`"resourceInfo":{"resourceUsagesByPartition":{"partitionName":"x","used":` + gpus + `}}}]}}`},
	}
}

type fixed struct{ snapshot *cluster.Snapshot }

func (f fixed) Snapshot(context.Context, cluster.Want) *cluster.Snapshot { return f.snapshot }

// seedReplies is the cluster that the first seeds describe.
func seedReplies(f *testing.F) (replies reconcile.Replies) {
	for name, bodies := range seeds() {
		harness.Must(f, decodeInto(&replies, name, bytes.NewBufferString(bodies[0])))
	}
	return replies
}

// fuzz checks that whatever a decoder accepts becomes a sound scrape, under each kind of scheduler.
func fuzz(f *testing.F, source string) {
	var clusters []reconcile.Replies
	for _, scheduler := range seeds()["scheduler"] {
		replies := seedReplies(f)
		harness.Must(f, decodeInto(&replies, "scheduler", bytes.NewBufferString(scheduler)))
		clusters = append(clusters, replies)
	}
	if source == "scheduler" {
		clusters = clusters[:1]
	}
	for _, seed := range seeds()[source] {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, replies := range clusters {
			if decodeInto(&replies, source, bytes.NewReader(body)) != nil {
				return
			}
			checkScrape(t, snapshotOf(replies))
		}
	})
}

// checkScrape checks that a registry would accept the snapshot's series, and that all are finite.
func checkScrape(t *testing.T, snapshot *cluster.Snapshot) {
	for queue := range snapshot.Root.All() {
		for _, part := range queue.Partitions {
			if snapshot.Partition(part.Partition) == nil {
				t.Fatalf("%s is on %q, which the cluster lacks", queue.Path, part.Partition)
			}
		}
	}
	snapshot.ResourceManagers = []cluster.ResourceManager{{Active: true}}
	everything := series.Options{Collectors: map[string]bool{"per-node": true, "per-user": true, "per-application": true}}
	yarn := seriestest.Of(t, fixed{snapshot}, everything)
	families, err := prometheus.Gatherers{prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return yarn.Families(t.Context()), nil })}.Gather()
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range harness.FromFamilies(families) {
		if math.IsNaN(sample.Value) || math.IsInf(sample.Value, 0) {
			t.Fatalf("%s is %v", sample, sample.Value)
		}
	}
}

func FuzzInfo(f *testing.F)         { fuzz(f, "info") }
func FuzzScheduler(f *testing.F)    { fuzz(f, "scheduler") }
func FuzzBeans(f *testing.F)        { fuzz(f, "jmx") }
func FuzzLabels(f *testing.F)       { fuzz(f, "labels") }
func FuzzNodes(f *testing.F)        { fuzz(f, "nodes") }
func FuzzApplications(f *testing.F) { fuzz(f, "apps") }
