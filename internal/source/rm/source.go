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

// sources lists every source that is one fixed request. Each is declared in a file of its own.
func sources() []anySource {
	return []anySource{schedulerSource(), jmxSource(), labelsSource(), nodesSource(), appsSource()}
}

// source declares one request to the active ResourceManager, whose reply is an R.
type source[R reply.Reply] struct {
	id cluster.SourceSet
	// name is the value of the source label, and about says on the status page what it gives.
	name, about string
	// parts are the optional parts that a collector can ask for. target and decode are given those that one has.
	parts cluster.Want
	// target returns the path and the query.
	target func(parts cluster.Want) string
	decode func(body io.Reader, parts cluster.Want) (R, error)

	// join hands over a reply that has to be weighed against others. apply is for what needs no other, and runs after.
	// Either can be nil.
	join  func(R, *reconcile.Replies)
	apply func(R, *cluster.Snapshot)
}

// anySource is a source with any kind of reply.
type anySource interface {
	on(*hadoophttp.Client, *listKeys) cache.Source
	status() cluster.SourceStatus
	joinTo(reply.Reply, *reconcile.Replies)
	applyTo(reply.Reply, *cluster.Snapshot)
}

func (s source[R]) on(client *hadoophttp.Client, keys *listKeys) cache.Source {
	fetch := func(ctx context.Context, parts cluster.Want) (reply.Reply, error) {
		decode := func(body io.Reader) (reply.Reply, error) { return s.decode(body, parts) }
		target := s.target(parts)
		if s.id == cluster.SourceApps {
			target = keys.uncached(ctx, client, target)
		}
		return hadoophttp.GetJSON(ctx, client, target, decode)
	}
	return cache.Source{ID: s.id, Name: s.name, Parts: s.parts, Fetch: fetch}
}

func (s source[R]) status() cluster.SourceStatus {
	return cluster.SourceStatus{Source: s.id, Name: s.name, About: s.about}
}

func (s source[R]) joinTo(fetched reply.Reply, replies *reconcile.Replies) {
	if own, ok := fetched.(R); ok && s.join != nil {
		s.join(own, replies)
	}
}

func (s source[R]) applyTo(fetched reply.Reply, snapshot *cluster.Snapshot) {
	if own, ok := fetched.(R); ok && s.apply != nil {
		s.apply(own, snapshot)
	}
}
