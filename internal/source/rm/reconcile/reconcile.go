package reconcile

import (
	"slices"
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
	// Reads say when each of the above was read.
	Reads []cluster.SourceStatus

	// These settle the Doubts of the same names.
	Finishing     *reply.Applications
	Containers    map[string]*reply.Containers
	NodesAgain    *reply.Nodes
	SchedulerKind cluster.Scheduler
	// Unfiltered comes with Finishing. It is true if the ResourceManager says that it lists every application.
	Unfiltered bool
}

// Doubts say which further replies would make a snapshot right or more complete.
type Doubts struct {
	// Amounts is true if the Capacity Scheduler's own amounts need the applications' resourceInfo.
	Amounts bool
	// Demand is true if the Fair Scheduler's MBeans need the applications' requests.
	Demand bool
	// Motion is true if the queues changed while Hadoop read them, and no other source made up for that.
	Motion bool
	// Finishing is true if the scheduler counts applications that are not listed, or did lately. They may have ended
	// and still hold containers, until their ApplicationMaster exits.
	Finishing bool
	// Containers has the applications whose containers would show on which partition they run, most urgent first.
	Containers []string
	// NodesAgain is true if those containers show a new drift, provided that their nodes have not changed label.
	NodesAgain bool
	// SchedulerKind is true if nodes have labels, which only the Capacity Scheduler heeds, and the scheduler is not known.
	SchedulerKind bool
}

// reconciler is one call of Cluster.
type reconciler struct {
	replies  Replies
	memory   Memory
	snapshot *cluster.Snapshot
	doubts   Doubts
}

// Cluster returns a snapshot with all that follows from the replies. The caller fills in how they were obtained,
// and passes the memory to the next call.
func Cluster(replies Replies, memory Memory) (*cluster.Snapshot, Doubts, Memory) {
	memory.noteReplies(replies)
	snapshot := &cluster.Snapshot{Types: mergeTypes(replies), Scheduler: memory.scheduler}
	r := &reconciler{replies: replies, memory: memory, snapshot: snapshot}
	if replies.MBeans != nil {
		snapshot.Health = replies.MBeans.Health
	}
	if replies.Nodes != nil {
		snapshot.Nodes = cluster.Some(nodes(replies.Nodes, snapshot))
		r.memory.drift.noteNodes(snapshot.Nodes.Value, r.now())
		labelled := func(node cluster.Node) bool { return node.Partition != cluster.DefaultPartition }
		r.doubts.SchedulerKind = memory.scheduler == "" && slices.ContainsFunc(snapshot.Nodes.Value, labelled)
	}
	snapshot.Partitions = r.partitions()
	r.noteSizes()
	r.replies.Applications = withFinishing(replies.Applications, replies.Finishing)
	r.placeApplications()
	mbeans := indexMBeans(replies.MBeans, r.mbeansRenewed(), snapshot.Types)
	if replies.Scheduler != nil {
		snapshot.Root = r.buildTree(mbeans)
		r.noteStale()
	}
	if replies.Applications != nil {
		r.setApplications(len(replies.Applications.Applications))
		r.setVisibility()
		snapshot.Saving = saving(replies.Applications, snapshot)
	}
	if replies.Scheduler != nil {
		snapshot.UserUsage = mbeans.userHoldings(snapshot).Or(snapshot.UserUsage)
	} else {
		snapshot.Scheduler = "" // What was only remembered is not reported.
	}
	return snapshot, r.doubts, r.memory
}

// setApplications lists the first so many entries. The rest are finishing, and count only for their users.
func (r *reconciler) setApplications(live int) {
	listed := *r.replies.Applications
	if len(listed.Applications) > live {
		r.snapshot.Applications = cluster.Some(applications(&listed, r.snapshot))
		r.snapshot.UserUsage = cluster.Some(r.snapshot.Users())
		listed.Applications = listed.Applications[:live]
	}
	r.snapshot.Applications = cluster.Some(applications(&listed, r.snapshot))
}

func (r Replies) read(source cluster.SourceSet) cluster.SourceStatus {
	for _, status := range r.Reads {
		if status.Source == source {
			return status
		}
	}
	return cluster.SourceStatus{}
}

// now is when the queues were read, or without them the latest reply.
func (r *reconciler) now() (latest time.Time) {
	if r.replies.Scheduler != nil {
		return r.memory.queuesRead
	}
	for _, status := range r.replies.Reads {
		if status.Began.After(latest) {
			latest = status.Began
		}
	}
	return latest
}

// inStep is false for a source that was read too long before or after the queues, as when one of the two stalls.
func (r *reconciler) inStep(source cluster.SourceSet) bool {
	queues, other := r.replies.read(cluster.SourceScheduler), r.replies.read(source)
	return queues.Source == 0 || other.Source == 0 || other.InStepWith(queues)
}

// AmountSources are the sources, beside the queues, without which some of a snapshot's amounts are missing.
func (d Doubts) AmountSources(snapshot *cluster.Snapshot) cluster.SourceSet {
	switch {
	case d.Demand:
		return cluster.SourceJMX | cluster.SourceRequests
	case ignoresLabels(snapshot):
		return cluster.SourceJMX
	}
	lacksAmounts := func(part cluster.QueuePartition) bool { return part.Allocated == nil || part.Reserved == nil }
	for queue := range snapshot.Root.All() {
		if d.Amounts && slices.ContainsFunc(queue.Partitions, lacksAmounts) {
			return cluster.SourceApps
		}
	}
	return 0
}

// ignoresLabels reports whether the scheduler treats all nodes as one partition, whatever their labels.
func ignoresLabels(snapshot *cluster.Snapshot) bool {
	return snapshot.Scheduler == cluster.Fair || snapshot.Scheduler == cluster.FIFO
}
