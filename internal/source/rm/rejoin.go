package rm

import (
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// rejoinTime is how long nodes are given to come back. A NodeManager tries again every 30 s by default.
const rejoinTime = 3 * time.Minute

// rejoinWatch tells whether nodes may still be on their way back after a restart or a failover.
// A ResourceManager does not say how many it expects, so this goes by what was there before.
type rejoinWatch struct {
	mutex sync.Mutex
	// startedOn names the ResourceManager's present run, and changedAt is when it was seen to replace another.
	startedOn cluster.Optional[int64]
	changedAt time.Time
	// size is the cluster's latest memory by partition, and sizeBefore what it was when the previous run was last seen.
	size, sizeBefore map[string]int64
}

func (w *rejoinWatch) rejoining(snapshot *cluster.Snapshot, startedOn cluster.Optional[int64]) bool {
	if snapshot.Root == nil || !startedOn.Known {
		return false
	}
	size, total := map[string]int64{}, int64(0)
	for _, partition := range snapshot.Partitions {
		size[partition.Name], _ = partition.Capacity.At(resource.Memory)
		total += size[partition.Name]
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.startedOn.Known && w.startedOn != startedOn {
		// A run that ends before its nodes are back must not lower what is expected.
		if !w.smallerThanBefore() {
			w.sizeBefore = w.size
		}
		w.changedAt = time.Now()
	}
	w.startedOn, w.size = startedOn, size

	started := time.UnixMilli(startedOn.Value)
	if uptime(snapshot, started) >= rejoinTime {
		return false
	}
	if w.sizeBefore != nil {
		return w.smallerThanBefore()
	}
	// The exporter is as new as the ResourceManager, so only the cluster can show that it had an earlier run.
	recovered := func(application cluster.Application) bool {
		return application.Submitted.Known && application.Submitted.Value.Before(started)
	}
	// A node that is listed as unhealthy has come back.
	unhealthy := func(node cluster.Node) bool { return node.State == cluster.NodeUnhealthy }
	return total == 0 && !slices.ContainsFunc(snapshot.Nodes.Value, unhealthy) || slices.ContainsFunc(snapshot.Applications.Value, recovered)
}

func (w *rejoinWatch) smallerThanBefore() bool {
	for partition, before := range w.sizeBefore {
		if w.size[partition] < before {
			return time.Since(w.changedAt) < rejoinTime
		}
	}
	return false
}

// uptime prefers the ResourceManager's own clock, which any application that is not masked gives away.
func uptime(snapshot *cluster.Snapshot, started time.Time) time.Duration {
	for i := range snapshot.Applications.Value {
		if application := &snapshot.Applications.Value[i]; application.Submitted.Known && application.Age.Known {
			return application.Submitted.Value.Add(application.Age.Value).Sub(started)
		}
	}
	return time.Since(started).Abs()
}
