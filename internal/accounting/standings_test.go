package accounting

import (
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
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

// The requests are read after the list. A master that starts in between has asked for its worker by then.
func TestAWorkersRequestAtTheLaunchIsNotTakenForTheMasters(t *testing.T) {
	const id, home = "application_1000_0001", cluster.DefaultPartition
	types, now := resource.Types{{Name: "memory", Unit: resource.Mebi}, {Name: "vcores"}}, time.Unix(2000, 0)
	master := cluster.Usage{Partition: home, Pending: resource.Vector{1024, 1}}
	for name, c := range map[string]struct {
		listed    []cluster.Usage
		unmanaged bool
		want      float64
	}{
		"the list has the master's request": {[]cluster.Usage{master}, false, 1 << 30},
		"the list has no sums":              {nil, false, 0},
		"it needs no master":                {[]cluster.Usage{master}, true, 0},
	} {
		accounts := []cluster.Account{{ID: id, Queue: "root.a", Submitted: now.Add(-time.Second), Time: now, Unmanaged: c.unmanaged}}
		standings := readStandings(&cluster.Snapshot{Types: types, Root: &cluster.Queue{Path: "root"}, Accounts: cluster.Some(accounts),
			Applications: cluster.Some([]cluster.Application{{ID: id, Queue: "root.a", Waiting: true, Usage: c.listed,
				Requests: cluster.Some([]cluster.Request{{Partition: home, Size: resource.Vector{8192, 2}, Containers: 1}})}})})
		var got float64
		entries, _ := new(tracker.Tracker).Observe(&tracker.Reading{Time: now, Epoch: time.Unix(1, 0), Types: types, Live: accounts, Standings: standings, ForLedger: true})
		for _, entry := range entries {
			for _, own := range entry.Containers {
				if own.Master {
					got = own.Size["memory"]
				}
			}
		}
		if got != c.want {
			t.Errorf("%s: the master has %v bytes, want %v", name, got, c.want)
		}
	}
}
