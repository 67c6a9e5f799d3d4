package status

import (
	"context"
	"sync"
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
	limiter  *rate.Limiter

	mutex   sync.Mutex
	timeout time.Duration

	underWay singleflight.Group
	// latest is used only by the call under way.
	latest *cluster.Snapshot
}

func newSharedSnapshots(provider cluster.Provider, sources cluster.Want, timeout time.Duration) *sharedSnapshots {
	limiter := rate.NewLimiter(snapshotsPerSecond, snapshotBurst)
	return &sharedSnapshots{provider: provider, sources: sources, timeout: timeout, limiter: limiter}
}

// waitAtLeast returns the timeout, which it only ever lengthens.
func (s *sharedSnapshots) waitAtLeast(timeout time.Duration) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.timeout = max(s.timeout, timeout)
	return s.timeout
}

// get joins the reading under way, or else starts one. Past the rate it gives the last, which has only just been made.
// It returns nil if the context ends first.
func (s *sharedSnapshots) get(ctx context.Context) *cluster.Snapshot {
	joined := s.underWay.DoChan("", func() (any, error) {
		if s.latest == nil || s.limiter.Allow() {
			// A reader who leaves does not end it for the others.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.waitAtLeast(0))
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
