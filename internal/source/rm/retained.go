package rm

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
)

const (
	// wholeListReuse is how long the whole list of ended applications is kept up by reading only what has ended since.
	wholeListReuse = 5 * time.Minute
	// endedOverlap covers applications that are listed later than the time at which they are said to have ended.
	endedOverlap = time.Minute
)

// retained is the list of ended applications for people who search. No scrape reads it.
type retained struct {
	// turn has an element while somebody uses the rest.
	turn            chan struct{}
	byID            map[string]cluster.Account
	epoch, latest   time.Time
	wholeAt, readAt time.Time
	err             error
}

// Retained is a cluster.Retainer. However many ask, it makes at most one request in lookUpReuse.
func (p *Provider) Retained(ctx context.Context, snapshot *cluster.Snapshot) ([]cluster.Account, error) {
	active, ok := p.Active()
	if !ok {
		return nil, errNoResourceManager
	}
	r := &p.retained
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if time.Since(r.readAt) > lookUpReuse {
		since := r.latest.Add(-endedOverlap)
		if r.byID == nil || time.Since(r.wholeAt) > wholeListReuse || !r.epoch.Equal(snapshot.Epoch()) {
			since, r.byID, r.latest, r.epoch, r.wholeAt = time.Time{}, nil, time.Time{}, snapshot.Epoch(), time.Now()
		}
		// The request belongs to the Provider, so a reader who leaves does not fail it for the next.
		ctx, cancel := context.WithTimeout(p.lifetime, p.config.Cache.Timeout)
		defer cancel()
		listed, err := getEnded(ctx, active.Client, since)
		if r.readAt, r.err = time.Now(), err; err == nil {
			r.add(reconcile.EndedAccounts(listed, snapshot, since))
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	return slices.Collect(maps.Values(r.byID)), nil
}

func (r *retained) add(accounts []cluster.Account) {
	if r.byID == nil {
		r.byID = map[string]cluster.Account{}
	}
	for _, account := range accounts {
		account.Diagnostics = ""
		r.byID[account.ID] = account
		if account.Time.After(r.latest) {
			r.latest = account.Time
		}
	}
}
