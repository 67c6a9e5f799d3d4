package rm

import (
	"context"
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// source is one thing that is read from the active ResourceManager.
type source struct {
	id cluster.SourceSet
	// name is the value of the source label, and about says on the status page what it gives.
	name, about string
	// parts are the optional parts that a collector can ask for. fetch is given those that one has.
	parts cluster.Want
	fetch fetcher
}

type fetcher func(ctx context.Context, from *activeCache, parts cluster.Want) (reply.Reply, error)

func (p *Provider) sources() []source {
	return []source{
		{cluster.SourceScheduler, "scheduler", "Queues and their limits", 0, fetchScheduler},
		{cluster.SourceJMX, "jmx", "Container counts and health", cluster.QueueMBeans | cluster.UserMBeans, fetchMBeans},
		{cluster.SourceLabels, "labels", "Partitions", 0, fixed("/ws/v1/cluster/get-node-labels", reply.DecodeLabels)},
		{cluster.SourceNodes, "nodes", "Nodes", 0, fixed("/ws/v1/cluster/nodes", reply.DecodeNodes)},
		{cluster.SourceApps, "apps", "Live applications", cluster.ApplicationUsage, fetchApplications},
		{cluster.SourceRequests, "requests", "What waiting applications ask for", 0, p.requests.fetch},
	}
}

// join hands each reply to reconcile.
func join(entries []cache.Entry) (replies reconcile.Replies) {
	for _, entry := range entries {
		replies.Reads = append(replies.Reads, entry.Status)
		switch fetched := entry.Reply.(type) {
		case *reply.Scheduler:
			replies.Scheduler = fetched
		case *reply.MBeans:
			replies.MBeans = fetched
		case *reply.Labels:
			replies.Labels = fetched
		case *reply.Nodes:
			replies.Nodes = fetched
		case *reply.Applications:
			replies.Applications = fetched
		case *requestLists:
			replies.Requests = &fetched.RequestLists
		}
	}
	return replies
}

// fixed fetches a source that has no optional parts.
func fixed[R reply.Reply](target string, decode func(io.Reader) (R, error)) fetcher {
	return func(ctx context.Context, from *activeCache, _ cluster.Want) (reply.Reply, error) {
		return hadoophttp.GetJSON(ctx, from.client, target, decode)
	}
}

func fetchScheduler(ctx context.Context, from *activeCache, _ cluster.Want) (reply.Reply, error) {
	return hadoophttp.GetJSON(ctx, from.client, "/ws/v1/cluster/scheduler", from.decoded.DecodeScheduler)
}

func fetchMBeans(ctx context.Context, from *activeCache, parts cluster.Want) (reply.Reply, error) {
	target := "/jmx?qry=Hadoop:service=ResourceManager,name=*Metrics"
	if parts.Contains(cluster.QueueMBeans) {
		target += ",*" // A queue's MBean has further properties, which the pattern has to allow.
	}
	return hadoophttp.GetJSON(ctx, from.client, target, func(body io.Reader) (*reply.MBeans, error) {
		return from.decoded.DecodeMBeans(body, parts.Contains(cluster.UserMBeans))
	})
}

func fetchApplications(ctx context.Context, from *activeCache, parts cluster.Want) (reply.Reply, error) {
	target := "/ws/v1/cluster/apps?states=NEW_SAVING,ACCEPTED,RUNNING&deSelects=resourceRequests,timeouts,appNodeLabelExpression"
	usage := parts.Contains(cluster.ApplicationUsage)
	if !usage {
		target += ",resourceInfo"
	}
	target = from.keys.uncached(ctx, from.client, target)
	return hadoophttp.GetJSON(ctx, from.client, target, func(body io.Reader) (*reply.Applications, error) {
		return reply.DecodeApplications(body, usage)
	})
}
