// Package accounting keeps the totals that outlive a snapshot: what the applications have used, waited and lost.
// Below it, tracker makes entries of the applications' accounts, ledger keeps them in a file, and report adds them up.
//
// Its invariants, beyond the tracker's:
//
//   - A poll follows a new list of the live applications, at most one runs at a time, and callers share it.
//     So snapshots that reuse a list make no request and count nothing.
//   - A poll belongs to the Provider: it goes on when its caller leaves. It counts all of a reading, or none.
//   - Totals only grow, and those in a snapshot never change.
//   - They hold nothing that an earlier process, or the other sidecar of an HA pair, can have counted.
//   - A queue's preempted custom resources are unknown for as long as a page that they need is unread.
//   - The ledger has a tracker and a goroutine of its own. Snapshots wait only for its first write, and briefly.
package accounting

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// Needs are the sources without which nothing can be counted.
const Needs = cluster.SourceScheduler | cluster.SourceApps | cluster.SourceEnded

const (
	// maxPause is the longest that the duty cycle puts off a poll.
	maxPause = time.Minute
	// cheapRequest is the time within which a request is paced well enough by the lists that it follows.
	cheapRequest = 100 * time.Millisecond
	// grace is how long a poll is waited for after another source has stalled until the deadline.
	// It is half of the least that a scrape keeps for its reply.
	grace = 250 * time.Millisecond
)

var (
	errNoLiveList = errors.New("the queues or the live applications are not known")
	errFailover   = errors.New("the ResourceManager became active again while it was read")
)

// Source is a cluster that also tells of the applications that have ended. It may be a PageSource too.
type Source interface {
	cluster.Provider
	// Ended returns those that ended at or after a time, in the types and queues of one of its snapshots.
	Ended(ctx context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error)
}

// ClockSource is a Source whose clock need not agree with ours.
type ClockSource interface {
	// ClockAhead is by how much its clock is at least ahead.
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
}

// Provider adds the totals to the snapshots of a Source. It is safe for concurrent use.
type Provider struct {
	source   Source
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
	latest           outcome
}

type poll struct {
	// callerDeadline is that of the caller who started it.
	callerDeadline time.Time
	done           chan struct{}
}

// outcome is what the latest poll has left for the snapshots.
type outcome struct {
	totals       *cluster.Accounting
	ended, pages cluster.SourceStatus
}

// New returns a Provider. It makes no request.
func New(source Source, cfg Config) *Provider {
	p := &Provider{source: source, policy: cache.Policy{
		Timeout:      cmp.Or(cfg.Policy.Timeout, rm.DefaultTimeout),
		MaxAge:       cmp.Or(cfg.Policy.MaxAge, rm.DefaultMaxAge),
		MaxDutyCycle: cmp.Or(cfg.Policy.MaxDutyCycle, 1),
	}}
	p.lifetime, p.stop = context.WithCancel(context.Background())
	p.counters = &counters{
		started: cfg.Started, queues: newQueueTotals(), users: newUserTotals(cfg.MaxUsers),
		filteredAt: map[string]time.Time{},
	}
	if _, ok := source.(PageSource); ok {
		p.counters.pages = newPages()
	}
	return p
}

// Close writes the latest poll to the ledger, and ends the one under way.
func (p *Provider) Close() {
	if p.recorder != nil {
		p.recorder.finish()
	}
	p.stop()
}

// Snapshot implements cluster.Provider. The snapshot has the totals if SourceEnded is wanted and could be read.
func (p *Provider) Snapshot(ctx context.Context, want cluster.SourceSet) *cluster.Snapshot {
	began, accounted := time.Now(), want.Contains(cluster.SourceEnded)
	if accounted {
		want |= Needs
	}
	given := p.source.Snapshot(ctx, want)
	snapshot := *given
	if !accounted || given.Standby() {
		snapshot.Ledger = p.recorder.stateWithout(given)
		return &snapshot
	}
	result := outcome{ended: cluster.SourceStatus{Err: errNoLiveList}}
	if given.Root != nil && given.Accounts.Known {
		p.await(ctx, given)
		result = p.outcomeSince(began)
	}
	snapshot.Ledger = p.recorder.stateAfter(ctx, result.ended.Err)
	if result.ended.Err == nil {
		snapshot.Accounting = result.totals
	}
	if len(given.Sources) > 0 {
		snapshot.Sources = slices.Concat(given.Sources, result.statuses())
	}
	return &snapshot
}

// await starts a poll if one is due, and waits for it.
func (p *Provider) await(ctx context.Context, snapshot *cluster.Snapshot) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
	}
	select {
	case <-p.startPoll(ctx, snapshot):
	case <-ctx.Done():
	}
}

// startPoll starts a poll if one is due. It returns a channel that is closed once there is nothing worth waiting for.
func (p *Provider) startPoll(ctx context.Context, snapshot *cluster.Snapshot) <-chan struct{} {
	now := time.Now()
	listedAt, reusable := listTime(snapshot)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	isNew := listedAt.After(p.polled) || !reusable && listedAt.Equal(p.polled)
	if p.running == nil && isNew && !now.Before(p.nextPoll) {
		deadline, limited := ctx.Deadline()
		if !limited {
			deadline = now.Add(p.policy.Timeout)
		}
		p.running, p.polled = &poll{callerDeadline: deadline, done: make(chan struct{})}, listedAt
		go p.poll(snapshot, p.running)
	}
	// A poll that has outlasted one scrape would most likely hold up this one too.
	if p.running != nil && now.Before(p.running.callerDeadline) {
		return p.running.done
	}
	nothing := make(chan struct{})
	close(nothing)
	return nothing
}

// listTime is when a snapshot's live applications were asked for, and whether its provider reuses such lists.
func listTime(snapshot *cluster.Snapshot) (listedAt time.Time, reusable bool) {
	for _, status := range snapshot.Sources {
		if status.Source.Contains(cluster.SourceApps) {
			return status.Began, true
		}
	}
	return snapshot.Time, false
}

func (p *Provider) poll(snapshot *cluster.Snapshot, own *poll) {
	defer func() {
		p.mutex.Lock()
		p.running = nil
		p.mutex.Unlock()
		close(own.done)
	}()
	ctx, cancel := context.WithTimeout(p.lifetime, p.policy.Timeout)
	defer cancel()
	reading := NewReading(p.source, snapshot)
	status := cluster.SourceStatus{Began: time.Now()}
	status.Err = ReadEnded(ctx, p.source, snapshot, reading, p.counters.prepare(reading, snapshot))
	if following := p.counters.following; status.Err == nil && following.Reconsider(reading) {
		status.Err = ReadEnded(ctx, p.source, snapshot, reading, following.Since())
	}
	status.Took = time.Since(status.Began)
	if status.Err == nil {
		p.counters.observe(reading, snapshot)
		p.recorder.offer(finishedPoll{snapshot, reading})
	}
	p.publish(status)
	if pages, ok := p.source.(PageSource); ok && status.Err == nil {
		for _, entry := range p.counters.pages.read(ctx, pages, reading.Epoch) {
			p.counters.queues.add(&entry)
		}
		p.publish(status)
	}
}

func (p *Provider) publish(ended cluster.SourceStatus) {
	totals, pages := p.counters.publish()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	ended.LastFailure = p.latest.ended.LastFailure
	if ended.Err != nil {
		ended.LastFailure = cluster.Some(cluster.Failure{Err: ended.Err, Time: ended.Began.Add(ended.Took)})
	}
	p.latest = outcome{totals: totals, ended: ended, pages: pages}
	if ended.Err == nil && ended.Took > cheapRequest {
		p.nextPoll = ended.Began.Add(time.Duration(min(float64(ended.Took)/p.policy.MaxDutyCycle, float64(maxPause))))
	}
}

// outcomeSince returns what may be served to a caller who began at the given time.
func (p *Provider) outcomeSince(began time.Time) outcome {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	result := p.latest
	tooOld := p.running != nil && began.Sub(result.ended.Began) > p.policy.MaxAge
	if result.ended.Err == nil && (tooOld || result.totals == nil) {
		result.ended.Began, result.ended.Took, result.ended.Err = began, time.Since(began), cache.ErrLate
	}
	return result
}

// statuses leaves out the pages until one has been needed.
func (o outcome) statuses() []cluster.SourceStatus {
	o.ended.Source, o.ended.Name, o.ended.About = cluster.SourceEnded, cluster.EndedSourceName, "Ended applications"
	if o.pages.Began.IsZero() {
		return []cluster.SourceStatus{o.ended}
	}
	o.pages.Source, o.pages.Name, o.pages.About = cluster.SourcePages, cluster.PagesSourceName, "Preempted custom resources"
	// The pages are as fresh as the list that says which of them have changed.
	o.pages.Began = o.ended.Began
	return []cluster.SourceStatus{o.ended, o.pages}
}

// NewReading returns a reading of a snapshot that has the queues and the accounts. It lacks the ended applications.
func NewReading(source Source, snapshot *cluster.Snapshot) *tracker.Reading {
	totals := snapshot.Root.Totals
	reading := &tracker.Reading{
		Epoch: snapshot.Epoch(), Types: snapshot.Types, Live: snapshot.Accounts.Value,
		EndedCount: cluster.Sum(totals.Completed, cluster.Sum(totals.Failed, totals.Killed)),
		Unlisted:   snapshot.Root.Visibility.Filtered,
	}
	reading.Time, _ = listTime(snapshot)
	if clock, ok := source.(ClockSource); ok {
		reading.ClockAhead = clock.ClockAhead()
	}
	for _, partition := range snapshot.Partitions {
		memory, _ := partition.Capacity.At(resource.Memory)
		reading.ClusterMemory += memory
	}
	return reading
}

// ReadEnded completes a reading with the applications that ended at or after a time.
func ReadEnded(
	ctx context.Context, source Source, snapshot *cluster.Snapshot, reading *tracker.Reading, since time.Time,
) error {
	ended, err := source.Ended(ctx, snapshot, since)
	if err != nil {
		return err
	}
	ofLaterEpoch := func(account cluster.Account) bool {
		return !reading.Epoch.IsZero() && account.Epoch.After(reading.Epoch)
	}
	if slices.ContainsFunc(reading.Live, ofLaterEpoch) || slices.ContainsFunc(ended, ofLaterEpoch) {
		return errFailover
	}
	reading.Ended, reading.Since = ended, since
	return nil
}
