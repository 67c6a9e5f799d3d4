package rm

import (
	"context"
	"net/url"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// maxQueuesToRepeat is the size of the largest tree that is cheap enough to read twice.
const maxQueuesToRepeat = 100

// settleDoubts makes the requests that only a doubt about the queues' amounts is worth, each at most once.
func (r *reading) settleDoubts(ctx context.Context, want cluster.Want) {
	if r.doubts.Amounts {
		r.addApplicationUsage(ctx, want)
	}
	if r.doubts.Finishing && (r.doubts.Amounts || want.Contains(cluster.ApplicationUsage)) {
		r.addFinishing(ctx)
	}
	if len(r.doubts.Containers) > 0 && r.replies.Nodes != nil {
		r.addContainers(ctx)
	}
	if r.doubts.NodesAgain {
		r.addNodesAgain(ctx)
	}
	if r.doubts.Motion && len(slices.Collect(r.snapshot.Root.All())) <= maxQueuesToRepeat {
		r.repeatQueues(ctx)
	}
	if r.doubts.Demand && r.mayViewRequests() {
		r.addRequests(ctx, true)
		r.addFinishing(ctx) // After the list, so that an application that ends meanwhile is in one.
	}
}

func (r *reading) addFinishing(ctx context.Context) {
	r.replies.Finishing = r.active.finishing(ctx)
	r.replies.Unfiltered = r.doubts.Amounts && r.doubts.Finishing && r.active.listsAll(ctx)
	r.reconcile()
}

// addSchedulerKind asks one MBean, at a fraction of the queues' cost. After a failure the labels stand, as they do
// under Hadoop's default scheduler, and the next scrape asks again.
func (r *reading) addSchedulerKind(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	const target = "/jmx?qry=Hadoop:service=ResourceManager,name=QueueMetrics,q0=*"
	r.replies.SchedulerKind, _ = hadoophttp.GetJSON(ctx, r.active.client, target, reply.DecodeSchedulerKind)
	r.reconcile()
}

// mayViewRequests spares the ResourceManager a list in which access control would hide everything.
func (r *reading) mayViewRequests() bool {
	visible := func(application cluster.Application) bool { return !application.Masked }
	return !r.snapshot.Applications.Known || slices.ContainsFunc(r.snapshot.Applications.Value, visible)
}

func (r *reading) addApplicationUsage(ctx context.Context, want cluster.Want) {
	i := r.index(cluster.SourceApps)
	if i >= 0 && (r.entries[i].Status.Err != nil || r.entries[i].Parts.Contains(cluster.ApplicationUsage)) {
		return
	}
	r.active.Refresh(ctx, cluster.SourceApps|cluster.ApplicationUsage)
	// If the time runs out, the plain list still serves those who wanted no more.
	entry := r.active.Entries(cluster.SourceApps|want&cluster.ApplicationUsage, r.began)[0]
	if i >= 0 {
		r.entries[i] = entry
	} else {
		r.entries = append(r.entries, entry)
	}
	r.reconcile()
}

// addContainers asks about the first attempt, for which Hadoop lists the containers of the current one.
func (r *reading) addContainers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	r.replies.Containers = map[string]*reply.Containers{}
	for _, id := range r.doubts.Containers[:min(len(r.doubts.Containers), maxAttemptRequests)] {
		attempt := cluster.AttemptID(id, 1)
		target := "/ws/v1/cluster/apps/" + url.PathEscape(id) + "/appattempts/" + url.PathEscape(attempt) + "/containers"
		// After a failure the application stays unplaced.
		r.replies.Containers[id], _ = hadoophttp.GetJSON(ctx, r.active.client, target, reply.DecodeContainers)
	}
	r.reconcile()
}

func (r *reading) addNodesAgain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	// After a failure the applications stay unplaced.
	r.replies.NodesAgain, _ = hadoophttp.GetJSON(ctx, r.active.client, "/ws/v1/cluster/nodes", reply.DecodeNodes)
	r.reconcile()
}

func (r *reading) repeatQueues(ctx context.Context) {
	first := &r.entries[r.index(cluster.SourceScheduler)]
	if first.Status.Began.Before(r.began) {
		return // Only the scrape that fetched it repeats it.
	}
	r.active.Repeat(ctx, cluster.SourceScheduler)
	if second := r.active.Entries(cluster.SourceScheduler, r.began)[0]; second.Status.Err == nil {
		*first = second
		r.reconcile()
	}
}

func (r *reading) index(source cluster.SourceSet) int {
	return slices.IndexFunc(r.entries, func(entry cache.Entry) bool { return entry.Status.Source == source })
}
