// Package history writes what the embedded scheduler plays into a ledger, in simulated time.
// It also makes up the month that the built-in cluster starts with.
package history

import (
	"cmp"
	"context"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
)

const (
	// longestStep keeps a quiet time covered by readings.
	longestStep = 6 * time.Hour
	// From a crowd of live applications on, a reading comes a second late. That grows with their square, up to longestLag.
	crowd, longestLag = 20, 10 * time.Minute
)

// Run is a simulation to record.
type Run struct {
	Scheduler *scheduler.Scheduler
	// Duration is the scenario's.
	Duration time.Duration
	// Teams may be nil.
	Teams *policy.Policy
	// Played is told of the clock after each reading. It may be nil.
	Played func(now time.Duration)

	// together is how long after an event its reading comes, which then also shows the events since.
	together time.Duration
}

// Record plays to the end. It reads the scheduler after every event, so that even the shortest job is seen at work.
// Among many live applications one reading shows several events, since it costs time for each application.
func (r Run) Record(ctx context.Context, file *ledger.Ledger) error {
	return r.record(ctx, file, r.Scheduler)
}

func (r Run) record(ctx context.Context, file *ledger.Ledger, source accounting.Source) error {
	var teamOf func(queue string) string
	if r.Teams != nil {
		teamOf = func(queue string) string { return r.Teams.Of(queue).Team }
	}
	recording, err := accounting.NewRecording(ctx, file, teamOf)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, r.Scheduler.Stop)()
	live := 0
	for now, ended := time.Duration(0), false; !ended; {
		now = r.Scheduler.RunNext(min(now+longestStep, r.Duration))
		now = min(now+max(r.together, min(time.Duration(live/crowd*live/crowd)*time.Second, longestLag)), r.Duration)
		r.Scheduler.RunUntil(now)
		if ended = now >= r.Duration; ended {
			r.Scheduler.RunToEnd()
		}
		if err := cmp.Or(ctx.Err(), r.Scheduler.Err()); err != nil {
			return err
		}
		snapshot := source.Snapshot(ctx, accounting.LedgerWants)
		live = len(snapshot.Applications.Value)
		if err := recording.Add(ctx, source, snapshot); err != nil {
			return err
		}
		if r.Played != nil {
			r.Played(now)
		}
	}
	return recording.Flush(ctx)
}
