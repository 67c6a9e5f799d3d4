package accounting

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// readStandings says what each live application holds and asks for. Of a hidden one it has only the sums.
func readStandings(snapshot *cluster.Snapshot) map[string]*tracker.Standing {
	unmanaged, leaves := map[string]bool{}, leavesByPath(snapshot)
	for i := range snapshot.Accounts.Value {
		if account := &snapshot.Accounts.Value[i]; account.Unmanaged {
			unmanaged[account.ID] = true
		}
	}
	inLeaf := map[string]int{}
	for i := range snapshot.Applications.Value {
		inLeaf[snapshot.Applications.Value[i].Queue]++
	}
	standings := make(map[string]*tracker.Standing, len(snapshot.Applications.Value))
	for i := range snapshot.Applications.Value {
		application := &snapshot.Applications.Value[i]
		if !application.Containers.Known && !application.Waiting && (!application.Masked || len(application.Usage) == 0) {
			continue
		}
		own := holdingsOf(application, snapshot.Types)
		if unmanaged[application.ID] {
			own.MasterAsks = nil
		}
		own.Workers = application.Containers.Value
		if own.HasMaster = !unmanaged[application.ID] && own.Workers > 0; own.HasMaster {
			own.Workers--
		}
		switch {
		case own.Workers > 0 || application.Masked && !application.Waiting:
			own.Waits = cluster.Some(false)
		case application.Waiting && !unmanaged[application.ID]:
			own.Waits = cluster.Some(true)
		default:
			own.Waits = asks(application, leaves[application.Queue], inLeaf[application.Queue] == 1)
		}
		standings[application.ID] = own
	}
	return standings
}

func leavesByPath(snapshot *cluster.Snapshot) map[string]*cluster.Queue {
	leaves := map[string]*cluster.Queue{}
	for leaf := range snapshot.Root.Leaves() {
		leaves[leaf.Path] = leaf
	}
	return leaves
}

func holdingsOf(application *cluster.Application, types resource.Types) *tracker.Standing {
	own := &tracker.Standing{MasterPartition: wait.AMPartition(application)}
	put := func(byPartition *map[string]cluster.Amounts, partition string, amounts cluster.Amounts) {
		if len(amounts) > 0 && *byPartition == nil {
			*byPartition = map[string]cluster.Amounts{}
		}
		if len(amounts) > 0 {
			(*byPartition)[partition] = tracker.Add((*byPartition)[partition], amounts)
		}
	}
	for _, usage := range application.Usage {
		put(&own.Held, usage.Partition, tracker.InBaseUnits(usage.Allocated, types))
		if application.Waiting {
			put(&own.MasterAsks, usage.Partition, tracker.InBaseUnits(usage.Pending, types))
		}
		if !application.Requests.Known {
			put(&own.Pending, usage.Partition, tracker.InBaseUnits(usage.Pending, types))
		}
	}
	for _, request := range application.Requests.Value {
		if request.Containers > 0 {
			size := tracker.InBaseUnits(request.Size, types)
			own.Requests = append(own.Requests, tracker.Containers{Partition: request.Partition, Size: size, Count: request.Containers})
			all := request.Size.Map(func(_ int, amount int64) int64 { return amount * request.Containers })
			put(&own.Pending, request.Partition, tracker.InBaseUnits(all, types))
		}
	}
	return own
}

// asks reports whether an application has requests outstanding: by its sums, its requests, or else its leaf.
func asks(application *cluster.Application, leaf *cluster.Queue, alone bool) cluster.Optional[bool] {
	pending := func(usage cluster.Usage) bool {
		return usage.Pending.Any(func(amount int64) bool { return amount > 0 })
	}
	switch {
	case len(application.Usage) > 0 && application.Usage[0].Pending.Complete():
		return cluster.Some(slices.ContainsFunc(application.Usage, pending))
	case application.Requests.Known:
		return cluster.Some(slices.ContainsFunc(application.Requests.Value, func(r cluster.Request) bool { return r.Containers > 0 }))
	case leaf == nil || slices.ContainsFunc(leaf.Partitions, func(own cluster.QueuePartition) bool { return own.DemandUnknown() }):
		return cluster.Optional[bool]{}
	}
	leafAsks := slices.ContainsFunc(leaf.Partitions, func(own cluster.QueuePartition) bool { return pending(own.Usage) })
	return cluster.Optional[bool]{Value: leafAsks && alone, Known: !leafAsks || alone}
}

// withObstacles returns standings in which those that wait say why, and behind which queue.
func withObstacles(
	standings map[string]*tracker.Standing, snapshot *cluster.Snapshot, leaves map[string]*cluster.Queue,
) map[string]*tracker.Standing {
	explained := make(map[string]*tracker.Standing, len(standings))
	inspector, holders := wait.NewInspector(snapshot), map[contest]string{}
	for i := range snapshot.Applications.Value {
		application := &snapshot.Applications.Value[i]
		given, leaf := standings[application.ID], leaves[application.Queue]
		explained[application.ID] = given
		if given == nil || !given.Waits.Value || leaf == nil {
			continue
		}
		own := *given
		first, cause := wait.Obstacle{Reason: wait.ReasonUnknown}, wait.Obstacle{Reason: wait.ReasonUnknown}
		for _, demand := range inspector.DemandsOf(leaf, application) {
			if own.Obstacle.Partition == "" {
				own.Obstacle.Partition = demand.Partition
			}
			if len(demand.Obstacles) > 0 && asWait(demand.Obstacles[0]).Precedes(asWait(first)) {
				first, cause, own.Obstacle.Partition = demand.Obstacles[0], demand.Obstacles[0], demand.Partition
				if first.Reason == wait.ReasonMayBorrow { // The next says what keeps it off its own partition.
					cause = demand.Obstacles[1]
				}
			}
		}
		own.Obstacle.Reason = string(first.Reason)
		own.Obstacle.Behind = behind(cause, leaf, contest{snapshot.Root, own.Obstacle.Partition, max(cause.Resource, 0)}, holders)
		explained[application.ID] = &own
	}
	return explained
}

func asWait(obstacle wait.Obstacle) wait.Wait {
	return wait.Wait{Reason: obstacle.Reason, Permanent: obstacle.Permanent}
}

// contest is a resource of a partition that the leaves under a queue share.
type contest struct {
	under     *cluster.Queue
	partition string
	resource  int
}

// behind names the queue that an obstacle is owed to, or none. It keeps the holders that it has found.
func behind(obstacle wait.Obstacle, leaf *cluster.Queue, wanted contest, holders map[contest]string) string {
	switch {
	case obstacle.Permanent || obstacle.Reason == wait.ReasonUnknown || obstacle.Reason == wait.ReasonLocality || obstacle.Class == wait.ClassBooks:
		return ""
	case obstacle.Ahead != nil:
		return obstacle.Ahead.Queue
	case obstacle.Reason == wait.ReasonAncestorMax && obstacle.Queue != nil:
		wanted.under = obstacle.Queue
	case obstacle.Queue != nil:
		return obstacle.Queue.Path
	case obstacle.Class != wait.ClassRoom:
		return leaf.Path
	}
	if _, known := holders[wanted]; !known {
		holders[wanted] = wanted.holder()
	}
	return holders[wanted]
}

// holder is the leaf that holds most beyond its guarantee, or else most.
func (c contest) holder() (path string) {
	var most [2]int64
	for leaf := range c.under.Leaves() {
		if own := leaf.Partition(c.partition); own != nil {
			held, _ := own.Allocated.At(c.resource)
			guaranteed, _ := own.Guaranteed.At(c.resource)
			if rank := [2]int64{max(held-guaranteed, 0), held}; slices.Compare(rank[:], most[:]) > 0 {
				path, most = leaf.Path, rank
			}
		}
	}
	return path
}
