package rm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The limits on look-ups, which anybody who can open a page can cause. docs/guide/explain.md states them.
const (
	lookUpsPerSecond = 2
	lookUpBurst      = 20
	maxLookUpsAtOnce = 4
	// lookUpReuse is how long an outcome is shared, be it a failure.
	lookUpReuse = 3 * time.Second
)

// lookUps shares and limits the requests about single applications.
type lookUps struct {
	limiter *rate.Limiter

	mutex  sync.Mutex
	recent map[string]*lookUp
}

// lookUp is one request. Its outcome is set, under the mutex, before done is closed.
type lookUp struct {
	done  chan struct{}
	ended time.Time
	reply *reply.Requests
	err   error
}

func newLookUps() *lookUps {
	return &lookUps{limiter: rate.NewLimiter(lookUpsPerSecond, lookUpBurst), recent: map[string]*lookUp{}}
}

// FindApplication is a cluster.Finder.
func (p *Provider) FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	active, ok := p.Active()
	if !ok {
		return cluster.Report{}, errNoResourceManager
	}
	// The request belongs to the Provider, so a caller who leaves does not end it for the others.
	shared, err := p.lookUps.start(id, func() (*reply.Requests, error) {
		ctx, cancel := context.WithTimeout(p.lifetime, p.config.Cache.Timeout)
		defer cancel()
		target := "/ws/v1/cluster/apps/" + url.PathEscape(id) + "?deSelects=resourceInfo,timeouts"
		return hadoophttp.GetJSON(ctx, active.Client, target, reply.DecodeApplicationRequests)
	})
	if err != nil {
		return cluster.Report{}, err
	}
	select {
	case <-shared.done:
	case <-ctx.Done():
		return cluster.Report{}, fmt.Errorf("look up %s: %w", id, ctx.Err())
	}
	// A gateway's 404 for a route that it lacks has no exception from Hadoop in it.
	status, refused := errors.AsType[*hadoophttp.StatusError](shared.err)
	switch {
	case refused && status.Code == http.StatusNotFound && status.Remote.Exception != "":
		return cluster.Report{}, cluster.ErrNoApplication
	case shared.err != nil:
		return cluster.Report{}, fmt.Errorf("look up %s: %w", id, shared.err)
	case len(shared.reply.Applications) == 0:
		return cluster.Report{}, fmt.Errorf("look up %s: %w", id, reply.ErrUnexpected)
	}
	return reconcile.Report(shared.reply, snapshot), nil
}

// start joins a recent look-up of the application, or starts one if the limits allow it.
func (l *lookUps) start(id string, get func() (*reply.Requests, error)) (*lookUp, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	maps.DeleteFunc(l.recent, func(_ string, old *lookUp) bool {
		return !old.ended.IsZero() && time.Since(old.ended) > lookUpReuse
	})
	if recent := l.recent[id]; recent != nil {
		return recent, nil
	}
	underWay := 0
	for _, other := range l.recent {
		if other.ended.IsZero() {
			underWay++
		}
	}
	if underWay >= maxLookUpsAtOnce || !l.limiter.Allow() {
		return nil, cluster.ErrTooManyLookUps
	}
	started := &lookUp{done: make(chan struct{})}
	l.recent[id] = started
	go func() {
		defer close(started.done)
		fetched, err := get()
		l.mutex.Lock()
		defer l.mutex.Unlock()
		started.reply, started.err, started.ended = fetched, err, time.Now()
	}()
	return started, nil
}
