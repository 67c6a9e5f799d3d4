// Package reconcile joins a ResourceManager's replies into one model of its cluster.
// Hadoop publishes most values more than once, and some of them wrongly:
// this is where the right one is chosen, or none.
package reconcile

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Replies are the replies of one active ResourceManager. Any of them can be nil. They are never changed.
type Replies struct {
	Scheduler    *reply.Scheduler
	MBeans       *reply.MBeans
	Labels       *reply.Labels
	Nodes        *reply.Nodes
	Applications *reply.Applications
	Requests     *RequestLists
	// Finishing are the applications that have ended and still hold containers, until their ApplicationMaster exits.
	Finishing *reply.Applications

	// Outdated are the sources that were not read together with the queues, and so settle nothing about them.
	Outdated cluster.SourceSet
	// MBeansRenewed is true if the MBeans are known not to come from Hadoop's cache.
	MBeansRenewed bool
	// StaleBefore marks the queues of the Fair Scheduler for which these same MBeans have been found out of date.
	StaleBefore map[string]bool
	// UnlistedBefore marks the leaves of which the previous list of applications lacked some. It is nil for the first.
	UnlistedBefore map[string]bool
	// ListedAllLately is true if one of the latest lists had as many applications as the scheduler counted.
	ListedAllLately bool
	// Moved is true if some application has changed queue between the lists around this read of the queues.
	Moved bool
	// NonRunnableBefore names the leaves in which the previous read of the queues had applications that
	// max-parallel-apps holds. It is nil for the first.
	NonRunnableBefore map[string]bool
	// KnownScheduler is the kind of scheduler, if that is known without its reply.
	KnownScheduler cluster.Scheduler

	// Read is when the queues were read, or without them the latest reply.
	Read time.Time
	// Drift is what the previous call of Settle returned, and Containers are those of its Unplaced applications.
	Drift      Drift
	Containers map[string]*reply.Containers
}

// Cluster returns a snapshot with all that follows from the replies. The caller fills in how they were obtained.
func Cluster(replies Replies) *cluster.Snapshot {
	snapshot, _ := Settle(replies)
	return snapshot
}

// Settle is Cluster, and also returns what the next read has to know of the scheduler's books.
func Settle(replies Replies) (*cluster.Snapshot, Drift) {
	drift := &replies.Drift
	snapshot := &cluster.Snapshot{Types: mergeTypes(replies), Scheduler: replies.KnownScheduler}
	if replies.Scheduler != nil {
		snapshot.Scheduler = replies.Scheduler.Kind
	}
	if replies.Nodes != nil {
		snapshot.Nodes = cluster.Some(nodes(replies.Nodes, snapshot))
		drift.noteNodes(snapshot.Nodes.Value, replies.Read)
	}
	snapshot.Partitions = partitions(replies, snapshot)
	live := replies.Applications
	replies.Applications = withFinishing(live, replies.Finishing)
	replies.Applications = drift.placeApplications(replies, snapshot)
	var mbeans *mbeanIndex
	if replies.Scheduler != nil {
		mbeans = indexMBeans(replies.MBeans, replies.MBeansRenewed, snapshot.Types)
		snapshot.Root = buildTree(replies, drift, mbeans, snapshot)
	}
	if replies.Applications != nil {
		snapshot.Applications = cluster.Some(applications(replies.Applications, snapshot))
	}
	// A finishing application counts for its user, but is no longer listed.
	if replies.Applications != live {
		snapshot.UserUsage = cluster.Some(snapshot.Users())
		placed := *replies.Applications
		placed.Applications = placed.Applications[:len(live.Applications)]
		snapshot.Applications = cluster.Some(applications(&placed, snapshot))
	}
	if live != nil {
		setVisibility(snapshot, replies)
	}
	if replies.Scheduler != nil {
		snapshot.UserUsage = mbeans.userHoldings(snapshot).Or(snapshot.UserUsage)
	} else {
		snapshot.Scheduler = "" // What was only remembered is not reported.
	}
	return snapshot, *drift
}

// ignoresLabels reports whether the scheduler treats all nodes as one partition, whatever their labels.
func ignoresLabels(snapshot *cluster.Snapshot) bool {
	return snapshot.Scheduler == cluster.Fair || snapshot.Scheduler == cluster.FIFO
}
