package rm

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func jmxSource() anySource {
	return source[*reply.MBeans]{
		id:    cluster.SourceJMX,
		name:  "jmx",
		about: "Container counts and health",
		parts: cluster.QueueMBeans | cluster.UserMBeans,
		target: func(parts cluster.Want) string {
			target := "/jmx?qry=Hadoop:service=ResourceManager,name=*Metrics"
			if parts.Contains(cluster.QueueMBeans) {
				target += ",*" // A queue's MBean has further properties, which the pattern has to allow.
			}
			return target
		},
		decode: func(body io.Reader, parts cluster.Want) (*reply.MBeans, error) {
			return reply.DecodeMBeans(body, parts.Contains(cluster.UserMBeans))
		},
		join:  func(r *reply.MBeans, to *reconcile.Replies) { to.MBeans = r },
		apply: func(r *reply.MBeans, to *cluster.Snapshot) { to.Health = r.Health },
	}
}
