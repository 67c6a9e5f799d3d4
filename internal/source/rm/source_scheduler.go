package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func schedulerSource() anySource {
	return source[*reply.Scheduler]{
		id:     cluster.SourceScheduler,
		name:   "scheduler",
		about:  "Queues and their limits",
		target: func(cluster.Want) string { return "/ws/v1/cluster/scheduler" },
		decode: func(body io.Reader, _ cluster.Want) (*reply.Scheduler, error) {
			return reply.DecodeScheduler(body)
		},
		join: func(r *reply.Scheduler, to *reconcile.Replies) { to.Scheduler = r },
	}
}
