// Package accounting keeps the totals that outlive a snapshot: what the applications have used, waited and lost.
// Below it, tracker makes entries of the applications' accounts, ledger keeps them in a file, and report adds them up.
//
// Its invariants, beyond the tracker's:
//
//   - A poll follows a new list of the live applications, at most one runs at a time, and callers share it.
//     So snapshots that reuse a list make no request and count nothing.
//   - A poll belongs to the Accountant: it goes on when its caller leaves. It counts all of a reading, or none.
//   - Totals only grow, and those in a Result never change.
//   - They hold nothing that an earlier process, or the other sidecar of an HA pair, can have counted.
//   - A queue's preempted custom resources are unknown for as long as a page that they need is unread.
//   - The ledger has a tracker and a goroutine of its own. Snapshots wait only for its first write, and briefly.
package accounting

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// Needs are the sources without which nothing can be counted.
const Needs = cluster.SourceScheduler | cluster.SourceApps | cluster.SourceEnded

// LedgerWants are the sources for all that a ledger records: partitions, nodes, containers and the reasons of waits.
const LedgerWants = Needs | cluster.WholeCluster | cluster.ApplicationUsage | cluster.SourceRequests

const (
	// maxPause is more than the duty cycle ever puts off a poll.
	maxPause = time.Minute
	// cheapRequest is the time within which a request is paced well enough by the lists that it follows.
	cheapRequest = 100 * time.Millisecond
	// grace is how long a poll is waited for after another source has stalled until the deadline.
	// It is half of the least that a scrape keeps for its reply.
	grace = 250 * time.Millisecond
)

var errNoLiveList = errors.New("the queues or the live applications are not known")

// Source is a cluster that also tells of the applications that have ended.
type Source interface {
	cluster.Provider
	// Ended returns those that ended at or after a time, in the types and queues of one of its snapshots.
	Ended(ctx context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error)
	// ClockAhead is by how much its clock is at least ahead of ours.
	ClockAhead() time.Duration
}

// Config says what to count, and how often to ask.
type Config struct {
	// Started is when counting began. A scheduler that became active since then is counted from its start.
	Started time.Time
	// MaxUsers is the number of users that get totals.
	MaxUsers int
	// Policy applies to the request for the ended applications. Its zero value asks with every new snapshot.
	Policy cache.Policy
	// Pages is nil for a scheduler that counts preempted custom resources itself.
	Pages PageSource
}

// Accountant adds up what the applications of a Source use. It is safe for concurrent use.
type Accountant struct {
	source   Source
	pages    PageSource
	policy   cache.Policy
	lifetime context.Context
	stop     context.CancelFunc
	// counters belongs to the poll that is running.
	counters *counters
	// recorder is nil without a ledger.
	recorder *recorder

	// mutex guards the rest.
	mutex sync.Mutex
	// running is the poll under way, or nil. polled is the time of the latest list that was taken up.
	running          *poll
	polled, nextPoll time.Time
	latest           lastPoll
}

type poll struct {
	// callerDeadline is that of the caller who started it.
	callerDeadline time.Time
	done           chan struct{}
}

// lastPoll is what the latest poll has left for the snapshots.
type lastPoll struct {
	totals       *Totals
	ended, pages cluster.SourceStatus
}

// New returns an Accountant. It makes no request.
func New(source Source, cfg Config) *Accountant {
	a := &Accountant{source: source, pages: cfg.Pages, policy: cache.Policy{
		Timeout:      cmp.Or(cfg.Policy.Timeout, rm.DefaultTimeout),
		MaxAge:       cmp.Or(cfg.Policy.MaxAge, rm.DefaultMaxAge),
		MaxDutyCycle: cmp.Or(cfg.Policy.MaxDutyCycle, 1),
	}}
	a.lifetime, a.stop = context.WithCancel(context.Background())
	a.counters = &counters{
		started: cfg.Started, queues: newQueueTotals(), users: newUserTotals(cfg.MaxUsers),
		filteredAt: map[string]time.Time{},
	}
	if cfg.Pages != nil {
		a.counters.pages = newPages()
	}
	return a
}

// Close writes the latest poll to the ledger, and ends the one under way.
func (a *Accountant) Close() {
	if a.recorder != nil {
		a.recorder.finish()
	}
	a.stop()
}

// Wants are the sources that a snapshot for Count should have.
func (a *Accountant) Wants() cluster.Want {
	if a.recorder != nil {
		return LedgerWants
	}
	return Needs
}

// Count brings the totals up to a snapshot that was made with the Needs.
func (a *Accountant) Count(ctx context.Context, snapshot *cluster.Snapshot) Result {
	result := a.count(ctx, snapshot)
	if a.recorder != nil && result.Totals != nil {
		a.recorder.health.awaitFirstOutcome(ctx)
	}
	result.Ledger = a.Ledger(snapshot)
	return result
}

// count does not wait for the ledger, so that the ledger's own goroutine can call it.
func (a *Accountant) count(ctx context.Context, snapshot *cluster.Snapshot) Result {
	if snapshot.Standby() {
		return Result{}
	}
	began, latest := time.Now(), lastPoll{ended: cluster.SourceStatus{Err: errNoLiveList}}
	if snapshot.Root != nil && snapshot.Accounts.Known {
		a.await(ctx, snapshot)
		latest = a.outcomeSince(began)
	}
	if a.recorder != nil {
		a.recorder.health.active(latest.ended.Err)
	}
	if latest.ended.Err != nil {
		latest.totals = nil
	}
	return Result{Totals: latest.totals, Sources: latest.statuses()}
}

// Ledger returns the state of the ledger beside any snapshot. It is not known where there is no ledger.
func (a *Accountant) Ledger(snapshot *cluster.Snapshot) cluster.Optional[LedgerStatus] {
	if a.recorder == nil {
		return cluster.Optional[LedgerStatus]{}
	}
	if snapshot.Standby() {
		a.recorder.health.standby()
	}
	return a.recorder.health.state()
}

// await starts a poll if one is due, and waits for it.
func (a *Accountant) await(ctx context.Context, snapshot *cluster.Snapshot) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
	}
	select {
	case <-a.startPoll(ctx, snapshot):
	case <-ctx.Done():
	}
}

// startPoll starts a poll if one is due. It returns a channel that is closed once there is nothing worth waiting for.
func (a *Accountant) startPoll(ctx context.Context, snapshot *cluster.Snapshot) <-chan struct{} {
	now := time.Now()
	listedAt, reusable := listTime(snapshot)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	isNew := listedAt.After(a.polled) || !reusable && listedAt.Equal(a.polled)
	if a.running == nil && isNew && !now.Before(a.nextPoll) {
		deadline, limited := ctx.Deadline()
		if !limited {
			deadline = now.Add(a.policy.Timeout)
		}
		a.running, a.polled = &poll{callerDeadline: deadline, done: make(chan struct{})}, listedAt
		go a.poll(snapshot, a.running)
	}
	// A poll that has outlasted one scrape would most likely hold up this one too.
	if a.running != nil && now.Before(a.running.callerDeadline) {
		return a.running.done
	}
	nothing := make(chan struct{})
	close(nothing)
	return nothing
}

func (a *Accountant) poll(snapshot *cluster.Snapshot, own *poll) {
	defer func() {
		a.mutex.Lock()
		a.running = nil
		a.mutex.Unlock()
		close(own.done)
	}()
	ctx, cancel := context.WithTimeout(a.lifetime, a.policy.Timeout)
	defer cancel()
	reading := NewReading(a.source, snapshot)
	status := cluster.SourceStatus{Began: time.Now()}
	status.Err = completeFor(ctx, a.counters.trackerFor(reading, snapshot), a.source, snapshot, reading)
	status.Took = time.Since(status.Began)
	if status.Err == nil {
		a.counters.observe(reading, snapshot)
		a.recorder.offer(finishedPoll{snapshot, reading})
	}
	a.publish(status)
	if a.pages != nil && status.Err == nil {
		for _, entry := range a.counters.pages.read(ctx, a.pages, reading.Epoch) {
			a.counters.queues.addPreempted(entry.Account.Queue, &entry, 0)
		}
		a.publish(status)
	}
}

func (a *Accountant) publish(ended cluster.SourceStatus) {
	totals, pages := a.counters.publish()
	a.mutex.Lock()
	defer a.mutex.Unlock()
	ended.LastFailure = a.latest.ended.LastFailure
	if ended.Err != nil {
		ended.LastFailure = cluster.Some(cluster.Failure{Err: ended.Err, Time: ended.Began.Add(ended.Took)})
	}
	a.latest = lastPoll{totals: totals, ended: ended, pages: pages}
	if ended.Err == nil && ended.Took > cheapRequest {
		a.nextPoll = ended.Began.Add(a.policy.Pause(ended.Took))
	}
}

// outcomeSince returns what may be served to a caller who began at the given time.
func (a *Accountant) outcomeSince(began time.Time) lastPoll {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	result := a.latest
	tooOld := a.running != nil && began.Sub(result.ended.Began) > a.policy.MaxAge
	if result.ended.Err == nil && (tooOld || result.totals == nil) {
		result.ended.Began, result.ended.Took, result.ended.Err = began, time.Since(began), cache.ErrLate
	}
	return result
}

// statuses leaves out the pages until one has been needed.
func (o lastPoll) statuses() []cluster.SourceStatus {
	o.ended.Source, o.ended.Name, o.ended.About = cluster.SourceEnded, cluster.EndedSourceName, "Ended applications"
	if o.pages.Began.IsZero() {
		return []cluster.SourceStatus{o.ended}
	}
	o.pages.Source, o.pages.Name, o.pages.About = cluster.SourcePages, cluster.PagesSourceName, "Preempted custom resources"
	// The pages are as fresh as the list that says which of them have changed.
	o.pages.Began = o.ended.Began
	return []cluster.SourceStatus{o.ended, o.pages}
}
