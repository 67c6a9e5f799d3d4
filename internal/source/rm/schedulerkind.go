package rm

import (
	"context"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// learnScheduler is for labelled nodes that are read without the queues: only the Capacity Scheduler heeds labels.
// One MBean tells, at a fraction of the queues' cost, and the answer holds for as long as the ResourceManager runs.
func (a *activeCache) learnScheduler(ctx context.Context, replies *reconcile.Replies) {
	labelled := func(node reply.Node) bool { return node.Partition != cluster.DefaultPartition }
	if replies.KnownScheduler != "" || replies.Nodes == nil || !slices.ContainsFunc(replies.Nodes.Nodes, labelled) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	const target = "/jmx?qry=Hadoop:service=ResourceManager,name=QueueMetrics,q0=*"
	kind, err := hadoophttp.GetJSON(ctx, a.client, target, reply.DecodeSchedulerKind)
	if err != nil {
		return // The labels then stand, as they do under Hadoop's default scheduler. The next scrape asks again.
	}
	replies.KnownScheduler = kind
	a.history.noteScheduler(kind)
}
