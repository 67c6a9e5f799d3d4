package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func appsSource() anySource {
	return source[*reply.Applications]{
		id:    cluster.SourceApps,
		name:  "apps",
		about: "Live applications",
		parts: cluster.ApplicationUsage,
		target: func(parts cluster.Want) string {
			target := "/ws/v1/cluster/apps?states=ACCEPTED,RUNNING&deSelects=resourceRequests,timeouts,appNodeLabelExpression"
			if !parts.Contains(cluster.ApplicationUsage) {
				target += ",resourceInfo"
			}
			return target
		},
		decode: func(body io.Reader, parts cluster.Want) (*reply.Applications, error) {
			return reply.DecodeApplications(body, parts.Contains(cluster.ApplicationUsage))
		},
		join: func(r *reply.Applications, to *reconcile.Replies) { to.Applications = r },
		apply: func(r *reply.Applications, to *cluster.Snapshot) {
			to.Accounts = cluster.Some(reconcile.LiveAccounts(r, to))
		},
	}
}
