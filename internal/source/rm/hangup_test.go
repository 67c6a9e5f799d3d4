package rm

import (
	"context"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// hangUpAfter starts a scrape, and abandons it.
func (b fixture) hangUpAfter(patience time.Duration) {
	ctx, hangUp := context.WithCancel(b.Context())
	time.AfterFunc(patience, hangUp)
	b.provider.Snapshot(ctx, cluster.WholeCluster)
}

func TestACallerWhoHeardOnlyTheStandbyDoesNotOvertakeAnother(t *testing.T) {
	onFakeClock(t, 2, func(b fixture, active *slowRM) {
		b.rms[1].setState(b.T, "ACTIVE", "STANDBY")
		active.delays.Store("info", 300*time.Millisecond)
		time.AfterFunc(100*time.Millisecond, func() { b.hangUpAfter(100 * time.Millisecond) })
		b.expect(active, true, 1)
	})
}

func TestACallerWhoHeardOnlyADeposedActiveEndsNoCache(t *testing.T) {
	onFakeClock(t, 2, func(b fixture, promoted *slowRM) {
		promoted.setState(b.T, "ACTIVE", "STANDBY")
		b.expect(b.rms[1], true, 1)
		promoted.setState(b.T, "STANDBY", "ACTIVE")
		promoted.delays.Store("info", 300*time.Millisecond)
		promoted.delays.Store("scheduler", 5*time.Second)
		time.AfterFunc(time.Second, func() { b.hangUpAfter(100 * time.Millisecond) })
		b.expect(promoted, true, 1)
	})
}
