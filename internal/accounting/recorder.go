package accounting

import (
	"context"
	"log/slog"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// The defaults of a LedgerConfig.
const (
	DefaultInterval  = 20 * time.Second
	DefaultRetention = 2 * 365 * day
)

const (
	day = 24 * time.Hour
	// maxUnwritten is how many rows are kept in memory while the ledger cannot be written.
	maxUnwritten = 50_000
	// openPatience is how long a start waits to learn whether the ledger opens, and closePatience an end for its last write.
	openPatience  = time.Second
	closePatience = 5 * time.Second
	// unlistedPause is how long every application has to be listed before a span with unlisted ones ends.
	unlistedPause = 10 * time.Minute
)

// LedgerConfig says where the ledger is, and how it is kept.
type LedgerConfig struct {
	File string
	// Interval is the longest time between two polls.
	Interval time.Duration
	// Retention is how long a day is kept. Zero is for ever.
	Retention time.Duration
	// Simulated is true for the embedded scheduler. A real cluster is never written into its ledger.
	Simulated bool
	// Policy gives the teams as they are now. It may return nil.
	Policy func() *policy.Policy
	Logger *slog.Logger
}

// recorder keeps the ledger. Only its own goroutine uses the fields after health.
type recorder struct {
	LedgerConfig
	accountant *Accountant
	// polls has the latest poll that has not been taken up. Leaving one out loses nothing: the next has its usage.
	polls  chan finishedPoll
	stop   context.CancelFunc
	done   chan struct{}
	health *health

	// file is nil while the ledger is not open. checkpoint, and with it unwritten, can outlast that.
	file       *ledger.Ledger
	checkpoint *ledger.Checkpoint
	unwritten  ledger.Batch
	layout     layout
	// heldBack counts the readings that wait for a shared write. writeDue is nil while there are none.
	heldBack   int
	writeDue   <-chan time.Time
	spanBegan  time.Time
	unlistedAt time.Time
	reopenAt   time.Time
	prunedOn   time.Time
	started    time.Time
}

type finishedPoll struct {
	snapshot *cluster.Snapshot
	reading  *tracker.Reading
}

// KeepLedger starts to poll, with or without callers, and to keep the ledger. It has to come before any snapshot.
func (a *Accountant) KeepLedger(cfg LedgerConfig) {
	polling, stop := context.WithCancel(a.lifetime)
	r := &recorder{
		LedgerConfig: cfg, accountant: a, polls: make(chan finishedPoll, 1), stop: stop, done: make(chan struct{}),
		health: newHealth(cfg, a.policy.Timeout), started: time.Now(),
	}
	a.recorder = r
	opened := make(chan struct{})
	go func() {
		defer close(r.done)
		r.open(a.lifetime)
		close(opened)
		r.run(polling)
	}()
	select {
	case <-opened:
	case <-time.After(openPatience):
	}
}

// offer never waits. Only the running poll calls it. A nil recorder takes nothing.
func (r *recorder) offer(poll finishedPoll) {
	if r == nil {
		return
	}
	select {
	case <-r.polls:
	default:
	}
	r.polls <- poll
}

// finish waits a while for the latest poll to be written.
func (r *recorder) finish() {
	r.stop()
	select {
	case <-r.done:
	case <-time.After(closePatience):
	}
}

func (r *recorder) run(polling context.Context) {
	defer r.closeFile()
	r.poll(polling)
	pollDue := time.After(r.Interval)
	for polling.Err() == nil || len(r.polls) > 0 {
		select {
		case poll := <-r.polls:
			r.record(poll)
			pollDue = time.After(r.Interval)
		case <-pollDue:
			r.open(r.accountant.lifetime)
			r.poll(polling)
			pollDue = time.After(r.Interval)
		case <-r.writeDue:
			r.write()
		case <-polling.Done():
		}
	}
	if r.heldBack > 0 {
		r.write()
	}
}

func (r *recorder) poll(polling context.Context) {
	ctx, cancel := context.WithTimeout(polling, r.accountant.policy.Timeout)
	defer cancel()
	snapshot := r.accountant.source.Snapshot(ctx, LedgerWants)
	r.accountant.count(ctx, snapshot)
	if snapshot.Standby() {
		r.health.standby()
	}
}

func (r *recorder) record(poll finishedPoll) {
	// A migration takes as long as it takes.
	r.open(r.accountant.lifetime)
	ctx, cancel := context.WithTimeout(r.accountant.lifetime, r.accountant.policy.Timeout)
	defer cancel()
	if r.checkpoint == nil || !r.observe(ctx, poll) {
		return
	}
	r.writeSoon()
	if r.unwritten.Len() > maxUnwritten {
		// The ledger will catch up as after a restart, from what the ResourceManager then retains.
		r.checkpoint, r.unwritten = nil, ledger.Batch{}
	}
}

// observe reports whether it could complete the reading for the ledger's own cursor.
func (r *recorder) observe(ctx context.Context, poll finishedPoll) bool {
	following, reading := &r.checkpoint.Tracker, *poll.reading
	// Another writer can be ahead, with an end that this reading's live applications do not have yet.
	if ahead := following.ReadAt.Sub(reading.Time); ahead > 0 && ahead < r.accountant.policy.MaxAge {
		return false
	}
	if err := completeFor(ctx, following, r.accountant.source, poll.snapshot, &reading); err != nil {
		r.health.notFed(err)
		return false
	}
	if returning := following.Returning(&reading); len(returning) > 0 && !r.recall(returning, &reading) {
		return false
	}
	pause := reading.Time.Sub(following.ReadAt)
	follows := !r.spanBegan.IsZero() && following.Epoch.Equal(reading.Epoch) && pause <= 2*max(r.Interval, maxPause)
	if !follows {
		r.spanBegan = reading.Time
	} else if r.unlistedChanged(&reading) {
		r.spanBegan = following.ReadAt
	}
	if reading.Unlisted > 0 {
		r.unlistedAt = reading.Time
	}
	if teams := r.Policy(); teams != nil {
		r.unwritten.Team = func(queue string) string { return teams.Of(queue).Team }
	}
	enter(&r.unwritten, r.checkpoint, &r.layout, poll.snapshot, reading, r.spanBegan, follows)
	return true
}

// unlistedChanged reports whether ACLs have begun or ceased to keep applications out of the list.
// That starts a span, so that one such minute does not mark weeks.
func (r *recorder) unlistedChanged(reading *tracker.Reading) bool {
	if r.unlistedAt.After(r.spanBegan) {
		return reading.Unlisted == 0 && reading.Time.Sub(r.unlistedAt) > unlistedPause
	}
	return reading.Unlisted > 0
}

// recall reports whether the tracker could be given all that the ledger has of some applications.
func (r *recorder) recall(accounts []*cluster.Account, reading *tracker.Reading) bool {
	if r.unwritten.Len() > 0 {
		r.write()
	}
	if r.file == nil {
		return false
	}
	if err := r.file.Recall(r.accountant.lifetime, &r.checkpoint.Tracker, accounts, reading); err != nil {
		r.fail(err)
		return false
	}
	return true
}
