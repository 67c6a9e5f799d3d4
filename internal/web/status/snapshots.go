package status

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Each snapshot asks for the HA state, so their rate must not follow that of the page views.
const (
	snapshotsPerSecond = 2
	snapshotBurst      = 20
)

// sharedSnapshots gives all the page views of one moment the same snapshot.
type sharedSnapshots struct {
	provider cluster.Provider
	sources  cluster.Want
	timeout  time.Duration
	limiter  *rate.Limiter

	underWay singleflight.Group
	// latest is used only by the call under way.
	latest *cluster.Snapshot
}

func newSharedSnapshots(provider cluster.Provider, sources cluster.Want, timeout time.Duration) *sharedSnapshots {
	limiter := rate.NewLimiter(snapshotsPerSecond, snapshotBurst)
	return &sharedSnapshots{provider: provider, sources: sources, timeout: timeout, limiter: limiter}
}

// get joins the reading under way, or else starts one. Past the rate it gives the last, which has only just been made.
// It returns nil if the context ends first.
func (s *sharedSnapshots) get(ctx context.Context) *cluster.Snapshot {
	joined := s.underWay.DoChan("", func() (any, error) {
		if s.latest == nil || s.limiter.Allow() {
			// A reader who leaves does not end it for the others.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeout)
			defer cancel()
			s.latest = s.provider.Snapshot(ctx, s.sources)
		}
		return s.latest, nil
	})
	select {
	case result := <-joined:
		return result.Val.(*cluster.Snapshot)
	case <-ctx.Done():
		return nil
	}
}
