package rm

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// turnGrace is how long a caller whose time is up still waits for a snapshot that another is building.
const turnGrace = 250 * time.Millisecond

// sharedSnapshot lets callers share one snapshot while the replies behind it are reused.
// Without it, memory and CPU would grow with the number of scrapers and page viewers.
type sharedSnapshot struct {
	// turn is held while one is built. It is a channel because building can wait for the ResourceManager.
	turn   chan struct{}
	latest atomic.Pointer[builtSnapshot]
}

type builtSnapshot struct {
	want     cluster.Want
	snapshot *cluster.Snapshot
	// cutShort is true if its builder ran out of time or hung up. A caller with time left can do better.
	cutShort bool
}

// snapshot returns the caller's own shallow copy of the latest snapshot, which it first builds if that is out of date.
func (a *activeCache) snapshot(
	ctx context.Context, want cluster.Want, own []cache.Entry, build func() *cluster.Snapshot,
) *cluster.Snapshot {
	// These change nothing that is built from given replies. So the ledger, which wants neither, shares with the scrapes.
	want &^= cluster.GPUReadings | cluster.UserMBeans
	built := a.current(ctx, want, own)
	if built == nil {
		if a.shared.takeTurn(ctx) {
			defer func() { <-a.shared.turn }()
		}
		built = a.current(ctx, want, own)
	}
	if built == nil {
		a.shared.latest.Store(nil) // Two snapshots at once would raise the peak of memory.
		built = build()
		a.shared.latest.Store(&builtSnapshot{want: want, snapshot: built, cutShort: ctx.Err() != nil})
	}
	copied := *built
	copied.Sources = slices.Clone(built.Sources)
	return &copied
}

// current returns the latest snapshot if it was built for the same needs from the caller's replies or later ones,
// or else nil.
func (a *activeCache) current(ctx context.Context, want cluster.Want, own []cache.Entry) *cluster.Snapshot {
	latest := a.shared.latest.Load()
	if latest == nil || latest.want != want || latest.cutShort && ctx.Err() == nil {
		return nil
	}
	for _, entry := range own {
		covers := func(used cluster.SourceStatus) bool {
			isLater := used.Err == nil && used.Began.After(entry.Status.Began)
			return used.Source == entry.Status.Source && (isLater || used.Fingerprint() == entry.Status.Fingerprint())
		}
		if !slices.ContainsFunc(latest.snapshot.Sources, covers) {
			return nil
		}
	}
	return latest.snapshot
}

// takeTurn reports false if another caller, which has more time, is still waiting for the ResourceManager.
func (s *sharedSnapshot) takeTurn(ctx context.Context) bool {
	select {
	case s.turn <- struct{}{}:
		return true
	case <-ctx.Done():
	}
	select {
	case s.turn <- struct{}{}:
		return true
	case <-time.After(turnGrace):
		return false
	}
}
