package rm

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// maxQueuesToRepeat is the size of the largest tree that is cheap enough to read twice.
const maxQueuesToRepeat = 100

// settleDoubts makes the requests that only a doubt about the queues' amounts is worth, each at most once.
func (r *reading) settleDoubts(ctx context.Context, want cluster.SourceSet) {
	if r.snapshot.AmountsInDoubt {
		r.addApplicationUsage(ctx, want)
	}
	if needed := r.snapshot.AmountsInDoubt || want.Contains(cluster.ApplicationUsage); needed && r.snapshot.Root != nil && r.snapshot.Root.Visibility.Unlisted > 0 {
		r.finishing = r.active.finishing(ctx)
		r.reconcile(ctx)
	}
	if len(r.drift.Unplaced) > 0 && r.replies.Nodes != nil {
		r.addContainers(ctx)
	}
	if r.snapshot.ReadInMotion && len(slices.Collect(r.snapshot.Root.All())) <= maxQueuesToRepeat {
		r.repeatQueues(ctx)
	}
	if r.snapshot.DemandInDoubt && r.mayViewRequests() {
		r.addRequests(ctx, true)
		r.finishing = r.active.finishing(ctx) // After the list, so that an application that ends meanwhile is in one.
		r.reconcile(ctx)
	}
}

// mayViewRequests spares the ResourceManager a list in which access control would hide everything.
func (r *reading) mayViewRequests() bool {
	visible := func(application cluster.Application) bool { return !application.Masked }
	return !r.snapshot.Applications.Known || slices.ContainsFunc(r.snapshot.Applications.Value, visible)
}

func (r *reading) addApplicationUsage(ctx context.Context, want cluster.SourceSet) {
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
	r.reconcile(ctx)
}

// addContainers asks about the first attempt, for which Hadoop lists the containers of the current one.
func (r *reading) addContainers(ctx context.Context) {
	limited, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	r.containers = map[string]*reply.Containers{}
	for _, id := range r.drift.Unplaced[:min(len(r.drift.Unplaced), maxAttemptRequests)] {
		attempt := "appattempt_" + strings.TrimPrefix(id, "application_") + "_000001"
		target := "/ws/v1/cluster/apps/" + url.PathEscape(id) + "/appattempts/" + url.PathEscape(attempt) + "/containers"
		// After a failure the application stays unplaced.
		r.containers[id], _ = hadoophttp.GetJSON(limited, r.active.client, target, reply.DecodeContainers)
	}
	r.reconcile(ctx)
}

func (r *reading) repeatQueues(ctx context.Context) {
	first := &r.entries[r.index(cluster.SourceScheduler)]
	if first.Status.Began.Before(r.began) {
		return // The scrape that fetched it has had its turn.
	}
	r.active.Repeat(ctx, cluster.SourceScheduler)
	if second := r.active.Entries(cluster.SourceScheduler, r.began)[0]; second.Status.Err == nil {
		*first = second
		r.reconcile(ctx)
	}
}

func (r *reading) index(source cluster.SourceSet) int {
	return slices.IndexFunc(r.entries, func(entry cache.Entry) bool { return entry.Status.Source == source })
}
