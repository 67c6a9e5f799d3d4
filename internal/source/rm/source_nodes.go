package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func nodesSource() anySource {
	return source[*reply.Nodes]{
		id:     cluster.SourceNodes,
		name:   "nodes",
		about:  "Nodes",
		target: func(cluster.Want) string { return "/ws/v1/cluster/nodes" },
		decode: func(body io.Reader, _ cluster.Want) (*reply.Nodes, error) { return reply.DecodeNodes(body) },
		join:   func(r *reply.Nodes, to *reconcile.Replies) { to.Nodes = r },
	}
}
