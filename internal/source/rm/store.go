package rm

import (
	"context"
	"io"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	storeTarget        = "/conf?name=yarn.scheduler.configuration.store.class"
	storedQueuesTarget = "/ws/v1/cluster/scheduler-conf"
	// storeRetry is how long the store stays unknown after a failure, as behind a gateway that hides /conf.
	storeRetry = 10 * time.Minute
	// maxStoredBytes is past the limit on a configuration file, so that its reader refuses what is cut off here.
	maxStoredBytes = 64 << 20
)

type learnedStore struct {
	store cluster.Store
	at    time.Time
}

// learnStore asks once, since only a restart changes the store.
func (a *activeCache) learnStore(ctx context.Context) cluster.Store {
	if last := a.store.Load(); last != nil && (last.store != "" || time.Since(last.at) < storeRetry) {
		return last.store
	}
	limited, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	store, err := hadoophttp.GetJSON(limited, a.client, storeTarget, reply.DecodeStore)
	if err == nil || ctx.Err() == nil {
		a.store.Store(&learnedStore{store, time.Now()})
	}
	return store
}

// StoredQueues reads the configuration of a snapshot's mutable store. It returns nil under any other store.
// With ACLs on, Hadoop shows it only to an administrator.
func (p *Provider) StoredQueues(ctx context.Context, snapshot *cluster.Snapshot) *cluster.StoredQueues {
	active, ok := p.Active()
	if !ok || !snapshot.Store.Mutable() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.config.Cache.Timeout)
	defer cancel()
	stored := &cluster.StoredQueues{Store: snapshot.Store}
	stored.XML, stored.Err = hadoophttp.GetXML(ctx, active.Client, storedQueuesTarget,
		func(body io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(body, maxStoredBytes)) })
	if stored.Err == nil {
		version, err := hadoophttp.GetXML(ctx, active.Client, storedQueuesTarget+"/version", reply.DecodeStoreVersion)
		stored.Untouched = err == nil && version == 1
	}
	return stored
}
