package accounting

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestTheQueueThatAWaitIsOwedTo(t *testing.T) {
	leaf := func(path string, held int64) *cluster.Queue {
		usage := cluster.Usage{Partition: cluster.DefaultPartition, Allocated: resource.Vector{held, 1}}
		return &cluster.Queue{Path: path, Leaf: true, Partitions: []cluster.QueuePartition{{Usage: usage}}}
	}
	own := leaf("root.own", 1024)
	root := &cluster.Queue{Path: "root", Children: []*cluster.Queue{own, leaf("root.large", 8192), leaf("root.ahead", 0)}}
	for reason, want := range map[wait.Reason]string{
		wait.ReasonBehind: "root.ahead", wait.ReasonReserved: "root.large", wait.ReasonNodesReserved: "root.large", wait.ReasonPhantomUsage: "",
	} {
		obstacle := wait.Obstacle{Reason: reason, Class: reason.Info().Class}
		if reason == wait.ReasonBehind {
			obstacle.Ahead = &cluster.Application{Queue: "root.ahead"}
		}
		if got := behind(obstacle, own, contest{root, cluster.DefaultPartition, resource.Memory}, map[contest]string{}); got != want {
			t.Errorf("%s is owed to %q, not %q", reason, got, want)
		}
	}
}
