package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func labelsSource() anySource {
	return source[*reply.Labels]{
		id:     cluster.SourceLabels,
		name:   "labels",
		about:  "Partitions",
		target: func(cluster.Want) string { return "/ws/v1/cluster/get-node-labels" },
		decode: func(body io.Reader, _ cluster.Want) (*reply.Labels, error) { return reply.DecodeLabels(body) },
		join:   func(r *reply.Labels, to *reconcile.Replies) { to.Labels = r },
	}
}
