package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/rm/reply"
)

// source is one request that yields one subject.
type source struct {
	name        string
	subject     cluster.Subjects
	path, query string
	decode      func(io.Reader) (decoded, error)
}

// decoded is a whole reply.
type decoded struct {
	nonFinite map[string]int
	addTo     func(*reconcile.Replies)
}

func newSources(cfg *Config) []*source {
	// Without ",*" the pattern leaves out every bean that is about a queue.
	beans := "qry=Hadoop:service=ResourceManager,name=*Metrics,*"
	if cfg.NoQueueCounters {
		beans = "qry=Hadoop:service=ResourceManager,name=*Metrics"
	}
	applications := "states=ACCEPTED,RUNNING&deSelects=resourceRequests,timeouts,appNodeLabelExpression"
	usage := cfg.ApplicationUsage || cfg.UserUsage
	if !usage {
		applications += ",resourceInfo"
	}
	return []*source{
		{"scheduler", cluster.Queues, "/ws/v1/cluster/scheduler", "",
			decoder(reply.DecodeScheduler, func(to *reconcile.Replies, r *reply.Scheduler) { to.Scheduler = r })},
		{"jmx", cluster.Counters, "/jmx", beans,
			decoder(func(body io.Reader) (*reply.Beans, error) { return reply.DecodeBeans(body, cfg.UserUsage) },
				func(to *reconcile.Replies, r *reply.Beans) { to.Beans = r })},
		{"labels", cluster.Labels, "/ws/v1/cluster/get-node-labels", "",
			decoder(reply.DecodeLabels, func(to *reconcile.Replies, r *reply.Labels) { to.Labels = r })},
		{"nodes", cluster.Nodes, "/ws/v1/cluster/nodes", "",
			decoder(reply.DecodeNodes, func(to *reconcile.Replies, r *reply.Nodes) { to.Nodes = r })},
		{"apps", cluster.Applications, "/ws/v1/cluster/apps", applications,
			decoder(func(body io.Reader) (*reply.Applications, error) { return reply.DecodeApplications(body, usage) },
				func(to *reconcile.Replies, r *reply.Applications) { to.Applications = r })},
	}
}

func decoder[R interface{ Dropped() map[string]int }](
	decode func(io.Reader) (R, error), store func(*reconcile.Replies, R),
) func(io.Reader) (decoded, error) {
	return func(body io.Reader) (decoded, error) {
		whole, err := decode(body)
		if err != nil {
			return decoded{}, err
		}
		return decoded{nonFinite: whole.Dropped(), addTo: func(to *reconcile.Replies) { store(to, whole) }}, nil
	}
}
