package reconcile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The label "new" came into use after the queues and the nodes were read, and "old" is no longer in use.
func TestPartitionThatOnlyAnApplicationNames(t *testing.T) {
	const zero = `{"memory":0,"vCores":0}`
	scheduler, err := new(reply.Memo).DecodeScheduler(strings.NewReader(`{"scheduler":{"schedulerInfo":{
		"type":"capacityScheduler","queueName":"root","usedCapacity":0,"queues":{"queue":[{
		"queueName":"a","type":"capacitySchedulerLeafQueueInfo","numActiveApplications":0,"numPendingApplications":0,
		"resources":{"resourceUsagesByPartition":[{"partitionName":"","used":` + zero + `,"reserved":` + zero + `,"pending":` + zero + `}]}}]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	nodes, err := reply.DecodeNodes(strings.NewReader(`{"nodes":{"node":[]}}`))
	if err != nil {
		t.Fatal(err)
	}
	applications, err := reply.DecodeApplications(strings.NewReader(`{"apps":{"app":[{
		"id":"application_1_0001","user":"u","queue":"root.a","state":"RUNNING","resourceInfo":{"resourceUsagesByPartition":[
		{"partitionName":"new","used":{"memory":2048,"vCores":2},"reserved":`+zero+`,"pending":`+zero+`},
		{"partitionName":"old","used":`+zero+`,"reserved":`+zero+`,"pending":`+zero+`}]}}]}}`), true)
	if err != nil {
		t.Fatal(err)
	}

	snapshot, _, _ := Cluster(Replies{Scheduler: scheduler, Nodes: nodes, Applications: applications}, Memory{})

	if diff := cmp.Diff([]cluster.Partition{{Name: "new"}}, snapshot.Partitions[1:]); diff != "" {
		t.Errorf("labelled partitions (-want +got):\n%s", diff)
	}
	for queue := range snapshot.Root.All() {
		if part := queue.Partition("new"); part == nil || !agree(part.Allocated, resource.Vector{2048, 2}) {
			t.Errorf("%s has %+v on the new partition, want 2048 MiB and 2 vcores allocated", queue.Path, part)
		}
	}
}
