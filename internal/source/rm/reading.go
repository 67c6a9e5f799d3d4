package rm

import (
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
)

// reading is the replies of one scrape, and the snapshot that follows from them so far.
type reading struct {
	provider *Provider
	active   *activeCache
	began    time.Time

	entries  []cache.Entry
	replies  reconcile.Replies
	snapshot *cluster.Snapshot
	doubts   reconcile.Doubts
}

// fetch gets the wanted sources that depend on no other. It returns what is wanted, with what that has implied.
func (r *reading) fetch(ctx context.Context, want cluster.Want) cluster.Want {
	r.active.NoteScrape()
	// Some replies show that they cannot be understood without another source, which then has to follow.
	want |= r.active.implied(want)
	for missing := want; missing != 0; want |= missing {
		r.active.Refresh(ctx, missing&^cluster.SourceRequests)
		r.entries = r.active.Entries(want&^cluster.SourceRequests, r.began)
		if scheduler := join(r.entries).Scheduler; scheduler != nil {
			r.active.sizesNeedNodes.Store(scheduler.SizesNeedNodes())
		}
		missing = r.active.implied(want) &^ want
	}
	return want
}

// build makes the snapshot, with the further requests that the replies call for.
func (r *reading) build(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	p, active := r.provider, r.active
	r.reconcile()
	if r.doubts.SchedulerKind {
		r.addSchedulerKind(ctx)
	}
	if want.Contains(cluster.SettledAmounts) {
		r.settleDoubts(ctx, want)
	}
	snapshot := r.snapshot
	active.confirmFiltered(ctx, snapshot)
	snapshot.NodesRejoining = p.rejoin.rejoining(snapshot, active.startedOn)
	if r.replies.Applications != nil {
		snapshot.Accounts = cluster.Some(reconcile.LiveAccounts(r.replies.Applications, snapshot))
	}
	if want.Contains(cluster.SourceApps) && r.replies.Applications != nil {
		active.setAttemptAges(ctx, r.replies.Applications, snapshot.Applications.Value)
		p.logHidden(snapshot)
	}
	if want.Contains(cluster.SourceRequests) && r.index(cluster.SourceRequests) < 0 {
		r.addRequests(ctx, false)
	}
	if requests := join(r.entries).Requests; requests != nil {
		reconcile.AddRequests(requests.Lists, r.replies.Finishing, snapshot)
	}
	sources, amountSources := p.sources(), r.doubts.AmountSources(snapshot)
	for _, entry := range r.entries {
		i := slices.IndexFunc(sources, func(s source) bool { return s.id == entry.Status.Source })
		entry.Status.About, entry.Status.GivesAmounts = sources[i].about, amountSources.Contains(sources[i].id)
		snapshot.Sources = append(snapshot.Sources, entry.Status)
	}
	return snapshot
}

// addRequests reads those of the leaves that wait, or with whole those of all.
func (r *reading) addRequests(ctx context.Context, whole bool) {
	queues := reconcile.WaitingQueues(r.replies.Applications, r.snapshot)
	r.entries = append(r.entries, r.provider.requests.read(ctx, r.active.Cache, queues, whole, r.began)...)
}

// reconcile makes the snapshot anew, from the replies so far.
func (r *reading) reconcile() {
	replies := join(r.entries)
	replies.Finishing, replies.Containers, replies.SchedulerKind = r.replies.Finishing, r.replies.Containers, r.replies.SchedulerKind
	replies.NodesAgain, replies.Unfiltered = r.replies.NodesAgain, r.replies.Unfiltered
	r.replies = replies
	memory := *r.active.memory.Load()
	r.snapshot, r.doubts, memory = reconcile.Cluster(replies, memory)
	r.active.memory.Store(&memory)
}
