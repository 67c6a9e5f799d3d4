package wait

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Two replies prove something together only if they are of about the same moment. While /scheduler is slow, the
// others are newer than it. Requests that add up to what it has pending show that nothing has changed in between.

// timing says which replies can be set against the queues.
type timing struct {
	countsAgree, applicationsInStep, allRequestsAgree bool
	// ofQueues is the space as of the queues, and ofRequests as of the requests. Either can lack the nodes.
	ofQueues, ofRequests *spaces
}

func (a *analyzer) compareReads() {
	inStep := func(sources, with cluster.SourceSet) bool { return len(a.OutOfStep(sources, with)) == 0 }
	a.countsAgree = inStep(cluster.SourceJMX, cluster.SourceScheduler)
	a.applicationsInStep = inStep(cluster.SourceApps, cluster.SourceScheduler)
	a.allRequestsAgree = inStep(cluster.SourceApps|cluster.SourceRequests, cluster.SourceScheduler) || a.allRequestsAddUp()

	withQueues := inStep(cluster.SourceNodes, cluster.SourceScheduler) && (a.likeCapacity || inStep(cluster.SourceNodes, cluster.SourceJMX))
	withRequests := slices.ContainsFunc(a.Sources, func(status cluster.SourceStatus) bool {
		return status.Source == cluster.SourceRequests && status.Err == nil && inStep(cluster.SourceNodes, cluster.SourceRequests)
	})
	// A scrape that /scheduler outlasts gets the queues of the scrape before, and nodes of its own.
	newer := !withQueues && a.nodesAreNewer()
	withQueues = withQueues || newer && a.nodesHoldAsMuch()
	a.ofQueues = a.measureSpaces(withQueues || newer)
	if !withQueues {
		a.ofQueues.forgetWhatIsFree()
	}
	if a.ofRequests = a.ofQueues; withRequests && !withQueues {
		a.ofRequests = a.measureSpaces(true)
	}
	a.spaces = a.ofQueues
}

func (a *analyzer) nodesAreNewer() bool {
	began := map[cluster.SourceSet]time.Time{}
	for _, status := range a.Sources {
		began[status.Source] = status.Began
	}
	return began[cluster.SourceNodes].After(began[cluster.SourceScheduler])
}

// nodesHoldAsMuch reports whether the nodes have allocated what the queues have, to within 1% of each partition.
func (a *analyzer) nodesHoldAsMuch() bool {
	var held []cluster.Usage
	for i := range a.Nodes.Value {
		if node := &a.Nodes.Value[i]; node.State.Scheduled() {
			held = cluster.AddUsage(held, cluster.Usage{Partition: a.partitionOfNode(node), Allocated: node.Allocated})
		}
	}
	return !slices.ContainsFunc(a.Partitions, func(partition cluster.Partition) bool {
		more := cluster.UsageOn(held, partition.Name).Allocated.Sub(partitionOf(a.Root, partition.Name).Allocated)
		return slices.ContainsFunc(a.enforced, func(position int) bool {
			difference, known := more.At(position)
			size, _ := partition.Capacity.At(position)
			return !known || max(difference, -difference) > size/100
		})
	})
}

// enter sets the state of the leaf at hand.
func (a *analyzer) enter(leaf *cluster.Queue) {
	a.requestsAgree = a.allRequestsAgree || a.requestsAddUp(leaf)
	a.applicationsAgree = a.applicationsInStep || a.requestsAgree
	if a.spaces = a.ofQueues; a.requestsAgree {
		a.spaces = a.ofRequests
	}
	a.findHolds(leaf)
}

func (a *analyzer) allRequestsAddUp() (some bool) {
	for leaf := range a.Root.Leaves() {
		if pendingOnlyOn(leaf, "") {
			continue
		}
		if some = a.requestsAddUp(leaf); !some {
			break
		}
	}
	return some
}

// requestsAddUp reports whether a leaf's applications ask for something, and for exactly what it has pending.
func (a *analyzer) requestsAddUp(leaf *cluster.Queue) bool {
	var sums []cluster.Usage
	for _, application := range a.applications[leaf.Path] {
		for _, request := range application.Requests.Value {
			pending := request.Size.Map(func(_ int, amount int64) int64 { return amount * request.Containers })
			sums = cluster.AddUsage(sums, cluster.Usage{Partition: request.Partition, Pending: pending})
		}
	}
	return len(sums) > 0 && !slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool {
		return !part.Pending.Sub(cluster.UsageOn(sums, part.Partition).Pending).IsZero()
	})
}
