package reconcile

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Hadoop books 2 GiB as reserved in root.a at every read, and access control hides the applications.
func TestAFairPhantomTakesTwoReadsOfAnEmptyLeaf(t *testing.T) {
	const (
		absent = -1
		books  = `"reservedResources":{"memory":2048,"vCores":1},"reservedContainers":1`
	)
	type read struct{ applications, want int64 }
	for name, reads := range map[string][]read{
		"a phantom":                       {{0, absent}, {0, 0}, {1, 0}, {0, 0}},
		"an application moves in":         {{0, absent}, {1, 2048}, {1, 2048}},
		"it is caught moving in, and out": {{0, absent}, {1, 2048}, {0, absent}, {1, 2048}},
	} {
		// The one in root.a is finishing, and so is not listed.
		list := listOf(t, 1, "root.b", "RUNNING")
		list.Applications[0].StartedTime = cluster.Some[int64](0)
		var memory Memory
		for i, read := range reads {
			queues := decoded(t, new(reply.Memo).DecodeScheduler, fmt.Sprintf(`{"scheduler":{"schedulerInfo":{"type":"fairScheduler",
				"rootQueue":{"queueName":"root",%s,"childQueues":{"queue":[
				{"type":"fairSchedulerLeafQueueInfo","queueName":"root.a",%[1]s,"numActiveApps":%d,"numPendingApps":0},
				{"type":"fairSchedulerLeafQueueInfo","queueName":"root.b","reservedResources":{"memory":0,"vCores":0},
				"reservedContainers":0,"numActiveApps":1,"numPendingApps":0}]}}}}}`, books, read.applications))
			status := cluster.SourceStatus{Source: cluster.SourceScheduler, Began: time.Unix(int64(i+1), 0)}
			snapshot, doubts, next := Cluster(Replies{Scheduler: queues, Applications: list, Reads: []cluster.SourceStatus{status}}, memory)
			memory = next
			for _, queue := range snapshot.Root.Lineage("root.a") {
				got, known := queue.Partitions[0].Reserved.At(resource.Memory)
				if !known {
					got = absent
				}
				if got != read.want || !known && !doubts.Motion {
					t.Errorf("%s, read %d: %s has reserved %d, not %d, with %+v", name, i, queue.Path, got, read.want, doubts)
				}
			}
		}
	}
}
