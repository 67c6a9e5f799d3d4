package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	appsPath = "/ws/v1/cluster/apps"
	// mostFailures in a row end a capture, which would otherwise go on asking a ResourceManager in trouble.
	mostFailures = 3
)

// reader makes one request at a time. After each it rests for as long as that took, and keeps to the rate.
type reader struct {
	Options
	client   *hadoophttp.Client
	snapshot *cluster.Snapshot
	next     time.Time
}

func get[R any](ctx context.Context, r *reader, target string, decode func(io.Reader) (R, error)) (R, error) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(r.next)):
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	began := time.Now()
	decoded, err := hadoophttp.GetJSON(ctx, r.client, target, decode)
	r.next = began.Add(max(2*time.Since(began), time.Duration(float64(time.Second)/r.Rate)))
	return decoded, err
}

func (r *reader) applications(ctx context.Context, list string) ([]*application, error) {
	listed, err := get(ctx, r, list, reply.DecodeWorkload)
	if err != nil {
		return nil, fmt.Errorf("reading the applications: %w", err)
	}
	attempts := reconcile.Workload(listed, r.snapshot)
	applications, failures := make([]*application, len(attempts)), 0
	for i, attempt := range attempts {
		if r.Progress != nil {
			r.Progress(i, len(attempts))
		}
		app := &application{Attempt: attempt}
		applications[i] = app
		if app.Masked || !slices.ContainsFunc(app.Usage, func(u cluster.Usage) bool { return positive(u.Allocated) }) {
			continue
		}
		app.listed, err = r.containers(ctx, app.ID)
		if err == nil || isGone(err) {
			failures = 0
			continue
		}
		failures++
		if failures == mostFailures || ctx.Err() != nil {
			return nil, fmt.Errorf("reading the containers of %s: %w", app.ID, err)
		}
		app.failed = true
	}
	return applications, nil
}

// containers saves a request by trying the first attempt, for which Hadoop as a rule lists the current one's.
func (r *reader) containers(ctx context.Context, id string) ([]reply.Container, error) {
	containers, err := r.containersOf(ctx, id, 1)
	if len(containers) > 0 || err != nil && !isGone(err) {
		return containers, err
	}
	latest, err := get(ctx, r, appsPath+"/"+url.PathEscape(id)+"/appattempts", reply.DecodeLatestAttempt)
	if err != nil || latest.Number <= 1 {
		return nil, err
	}
	return r.containersOf(ctx, id, latest.Number)
}

func (r *reader) containersOf(ctx context.Context, id string, attempt int64) ([]reply.Container, error) {
	target := fmt.Sprintf("%s/%s/appattempts/%s/containers", appsPath, url.PathEscape(id), url.PathEscape(cluster.AttemptID(id, attempt)))
	listed, err := get(ctx, r, target, reply.DecodeContainers)
	if err != nil {
		return nil, err
	}
	return reconcile.Containers(listed, r.snapshot), nil
}

// lastReservation costs a second reading of the scheduler, so it is asked for only if something is reserved.
func (r *reader) lastReservation(ctx context.Context, applications []*application) (reply.LastReservation, error) {
	for _, app := range applications {
		if slices.ContainsFunc(app.Usage, func(u cluster.Usage) bool { return positive(u.Reserved) }) {
			return get(ctx, r, "/ws/v1/cluster/scheduler", reply.DecodeLastReservation)
		}
	}
	return reply.LastReservation{}, nil
}

func isGone(err error) bool {
	status, ok := errors.AsType[*hadoophttp.StatusError](err)
	return ok && status.Code == http.StatusNotFound
}
