package rm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

var errFailover = errors.New("the active ResourceManager has just changed")

// Ended returns the applications that ended at or after a time, from the ResourceManager that gave the snapshot.
func (p *Provider) Ended(ctx context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error) {
	active, ok := p.Active()
	if !ok || !timeOf(active.StartedOn).Equal(snapshot.Epoch()) {
		return nil, errFailover
	}
	listed, err := getEnded(ctx, active.Client, since)
	p.logOutcome(ctx, active.Client.Address(), cluster.SourceStatus{Name: cluster.EndedSourceName, Err: err})
	if err != nil {
		return nil, err
	}
	return reconcile.EndedAccounts(listed, snapshot, since), nil
}

func getEnded(ctx context.Context, client *hadoophttp.Client, since time.Time) (*reply.Applications, error) {
	// A live application's finishedTime is 0, so any later bound leaves it out.
	target := fmt.Sprintf("/ws/v1/cluster/apps?finishedTimeBegin=%d&deSelects=%s", max(since.UnixMilli(), 1),
		"resourceRequests,timeouts,amNodeLabelExpression,resourceInfo")
	decode := func(body io.Reader) (*reply.Applications, error) { return reply.DecodeEnded(body, since.UnixMilli()) }
	return hadoophttp.GetJSON(ctx, client, target, decode)
}

// ClockAhead is by how much the active ResourceManager's clock is at least ahead of ours.
func (p *Provider) ClockAhead() time.Duration {
	active, ok := p.Active()
	if !ok {
		return 0
	}
	return active.Client.ClockAhead()
}

func timeOf(milliseconds cluster.Optional[int64]) time.Time {
	if milliseconds.Value <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds.Value)
}

// Preempted returns the size of an application's preempted containers, custom resources included, from its page.
func (p *Provider) Preempted(ctx context.Context, id string) (resource.Types, resource.Vector, error) {
	active, ok := p.Active()
	if !ok {
		return nil, nil, errFailover
	}
	page, err := hadoophttp.GetHTML(ctx, active.Client, "/cluster/app/"+url.PathEscape(id), reply.DecodeApplicationPage)
	p.logOutcome(ctx, active.Client.Address(), cluster.SourceStatus{Name: cluster.PagesSourceName, Err: err})
	if err != nil {
		return nil, nil, err
	}
	return page.Types, page.Preempted, nil
}
