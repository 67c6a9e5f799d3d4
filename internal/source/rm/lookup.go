package rm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The limits on look-ups, which anybody who can open a page can cause. docs/reference/explain.md states them.
const (
	lookUpsPerSecond = 2
	lookUpBurst      = 20
	maxLookUpsAtOnce = 4
	// lookUpReuse is how long an outcome is shared, be it a failure.
	lookUpReuse = 3 * time.Second
)

// lookUps shares and limits the requests about single applications.
type lookUps struct {
	underWay singleflight.Group
	atOnce   *semaphore.Weighted
	limiter  *rate.Limiter

	mutex  sync.Mutex
	recent map[string]lookUp
}

// lookUp is what was read about one application.
type lookUp struct {
	ended    time.Time
	reply    *reply.Applications
	attempts []cluster.Attempt
	err      error
}

func newLookUps() *lookUps {
	return &lookUps{atOnce: semaphore.NewWeighted(maxLookUpsAtOnce), limiter: rate.NewLimiter(lookUpsPerSecond, lookUpBurst),
		recent: map[string]lookUp{}}
}

// FindApplication is a cluster.Finder.
func (p *Provider) FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	active, ok := p.Active()
	if !ok {
		return cluster.Report{}, errNoResourceManager
	}
	// The request belongs to the Provider, so a caller who leaves does not end it for the others.
	shared, err := p.lookUps.share(ctx, id, func() (found lookUp) {
		ctx, cancel := context.WithTimeout(p.lifetime, p.config.Cache.Timeout)
		defer cancel()
		target := "/ws/v1/cluster/apps/" + url.PathEscape(id) + "?deSelects=resourceInfo"
		found.reply, found.err = hadoophttp.GetJSON(ctx, active.Client, target, reply.DecodeApplication)
		if found.err == nil && reconcile.MayHaveEarlierAttempts(found.reply) {
			found.attempts = readAttempts(ctx, active.Client, id)
		}
		return found
	})
	if err != nil {
		return cluster.Report{}, err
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
	report := reconcile.Report(shared.reply, snapshot)
	report.Attempts = shared.attempts
	report.Page = forBrowsers(active.Client.URL("/cluster/app/"+url.PathEscape(id)), &shared.reply.Applications[0])
	return report, nil
}

// forBrowsers replaces a sidecar's localhost, which leads a reader nowhere, by the ResourceManager's own name for itself.
// That is in the tracking URL, unless a separate proxy serves it or an unmanaged ApplicationMaster has chosen it.
func forBrowsers(page string, application *reply.Application) string {
	ours, oursErr := url.Parse(page)
	tracking, trackingErr := url.Parse(application.Ending.TrackingURL)
	if oursErr != nil || trackingErr != nil || application.Account.Unmanaged || tracking.Host == "" || tracking.Port() != ours.Port() {
		return page
	}
	if ours.Hostname() == "localhost" || net.ParseIP(ours.Hostname()).IsLoopback() {
		ours.Host = tracking.Host
	}
	return ours.String()
}

// share returns a recent look-up of the application, joins one under way, or makes one if the limits allow it.
func (l *lookUps) share(ctx context.Context, id string, get func() lookUp) (lookUp, error) {
	joined := l.underWay.DoChan(id, func() (any, error) {
		if recent, found := l.recall(id); found {
			return recent, nil
		}
		if !l.atOnce.TryAcquire(1) {
			return lookUp{}, cluster.ErrTooManyLookUps
		}
		defer l.atOnce.Release(1)
		if !l.limiter.Allow() {
			return lookUp{}, cluster.ErrTooManyLookUps
		}
		found := get()
		found.ended = time.Now()
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.recent[id] = found
		return found, nil
	})
	select {
	case result := <-joined:
		return result.Val.(lookUp), result.Err
	case <-ctx.Done():
		return lookUp{}, fmt.Errorf("look up %s: %w", id, ctx.Err())
	}
}

func (l *lookUps) recall(id string) (lookUp, bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	maps.DeleteFunc(l.recent, func(_ string, old lookUp) bool { return time.Since(old.ended) > lookUpReuse })
	recent, found := l.recent[id]
	return recent, found
}
