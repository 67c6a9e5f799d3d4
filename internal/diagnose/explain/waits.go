package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// leafView is one leaf of a snapshot, while its waits are explained.
type leafView struct {
	*cluster.Snapshot
	inspector *wait.Inspector
	leaf      *cluster.Queue
	// lineage runs from root to the leaf.
	lineage []*cluster.Queue
	options Options
	// subject is the application that was asked about, or nil. Its id is no secret from the one who asks.
	subject *cluster.Application
	// others is all that waits in the cluster, and rivals the part of it that a cure can set free.
	others, rivals []*rival
}

// isWithin reports whether a queue is another one, or below it.
func (v *leafView) isWithin(queue, above *cluster.Queue) bool {
	return slices.Contains(v.inspector.Lineage(queue), above)
}

// waits gives an entry for each obstacle of each demand, and adds to the answer's notes.
func (v *leafView) waits(answer *Explanation, demands []wait.Demand) []Wait {
	waits := []Wait{}
	v.lineage = v.inspector.Lineage(v.leaf)
	v.rivals = v.findRivals()
	for i, cure := range v.cures(demands) {
		d := demands[i]
		entry := Wait{Queue: v.leaf.Path, Partition: d.Partition, Request: v.request(d), Cure: cure}
		if len(d.Obstacles) == 0 {
			entry.Reason, entry.Title, entry.RuledOut = wait.ReasonUnknown, wait.ReasonUnknown.Info().Title, d.RuledOut
			entry.Obstacle = v.describeUnknown(d)
			waits = append(waits, entry)
		}
		for j, obstacle := range d.Obstacles {
			entry.SameRequest = j > 0
			waits = append(waits, v.withObstacle(entry, d, obstacle))
		}
	}
	if v.NodesRejoining && len(waits) > 0 {
		answer.Notes = appendNew(answer.Notes,
			"Nodes may still be rejoining the ResourceManager, so the partitions and the limits can be too small for now.")
	}
	return waits
}

func (v *leafView) withObstacle(entry Wait, d wait.Demand, obstacle wait.Obstacle) Wait {
	entry.Reason, entry.Title, entry.Permanent = obstacle.Reason, obstacle.Reason.Info().Title, obstacle.Permanent
	if obstacle.Resource != wait.NoResource {
		entry.LimitingResource = v.Types[obstacle.Resource].Name
	}
	if obstacle.Queue != nil {
		entry.LimitQueue = obstacle.Queue.Path
	}
	if obstacle.Used.Known {
		entry.Used = new(v.amount(obstacle.Resource, obstacle.Used.Value))
	}
	if obstacle.Limit.Known {
		entry.Limit = new(v.amount(obstacle.Resource, obstacle.Limit.Value))
	}
	entry.Obstacle = v.describe(d, obstacle)
	if !obstacle.Permanent {
		entry.Holders = v.holders(d, obstacle)
	}
	return entry
}

func (v *leafView) request(d wait.Demand) Request {
	request := Request{Exact: d.Whole, Resources: v.amounts(d.Need)}
	if d.Application != nil {
		request.Application, request.AM = v.applicationID(d.Application), d.Application.Waiting
		request.User = v.userName(d.Application.User)
	}
	if d.Whole {
		request.Containers = d.Containers
	}
	switch size := joinAmounts(request.Resources); {
	case request.AM && d.Whole:
		request.Text = "An ApplicationMaster with " + size
	case request.AM:
		request.Text = "An ApplicationMaster"
	case d.Whole:
		request.Text = fmt.Sprintf("%s with %s", plural(d.Containers, "container"), size)
	case d.Need != nil:
		request.Text = "Containers of unknown sizes, the largest with at least " + size
	default:
		request.Text = "Work of unknown size"
	}
	request.Text += " on " + v.partitionName(d.Partition)
	if d.Request != nil && d.Request.Strict {
		request.Locations = slices.Concat(d.Request.Hosts, d.Request.Racks)
		request.Text += ", only at " + cmp.Or(wording.Abridge(request.Locations), "no host or rack")
	}
	return request
}

func (v *leafView) applicationID(application *cluster.Application) string {
	if v.options.ShowApplications || application == v.subject {
		return application.ID
	}
	return ""
}

func (v *leafView) userName(name string) string {
	if v.options.ShowUsers {
		return name
	}
	return ""
}

func (v *leafView) isCapacity() bool {
	return v.Scheduler == cluster.Capacity
}

func (v *leafView) partitionName(partition string) string {
	if !v.isCapacity() {
		return "the cluster"
	}
	return capacity.PartitionName(partition)
}

// size is that of a partition, or nil.
func (v *leafView) size(partition string) resource.Vector {
	if found := v.Partition(partition); found != nil {
		return found.Capacity
	}
	return nil
}

// on gives a queue's entry for a partition. One that the scheduler does not list has nothing there.
func on(queue *cluster.Queue, partition string) *cluster.QueuePartition {
	if part := queue.Partition(partition); part != nil {
		return part
	}
	return &cluster.QueuePartition{Usage: cluster.NoUsage(partition), Guaranteed: resource.Zero(), Max: resource.Zero()}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
