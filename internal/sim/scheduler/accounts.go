package scheduler

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// maxClosedAccounts limits the accounts that wait to be read, as max-completed-applications does.
const maxClosedAccounts = 50_000

// account is what RMAppAttemptMetrics keeps of an application.
type account struct {
	launched cluster.Optional[time.Duration]
	// finished is the resource-seconds of the containers that have ended. It is nil before the first.
	finished resource.Vector
	// preemptedSeconds is the part of that which the preempted containers had.
	preemptedSeconds    resource.Vector
	preempted           [resource.FirstCustom]int64
	preemptedContainers int64
}

func (s *Scheduler) accountPreemption(c *container) {
	own := &c.ask.app.account
	own.preemptedSeconds = s.addSeconds(own.preemptedSeconds, c)
	own.preemptedContainers++
	for i := range own.preempted {
		own.preempted[i] += c.ask.size[i]
	}
}

// addSeconds adds a container's size times its lifetime so far, rounded down, to a sum in place.
func (s *Scheduler) addSeconds(sum resource.Vector, c *container) resource.Vector {
	if sum == nil {
		sum = make(resource.Vector, len(c.ask.size))
	}
	lifetime := (s.now - c.started).Milliseconds()
	for i, amount := range c.ask.size {
		if sum[i] == resource.Unknown || lifetime > 0 && amount > (math.MaxInt64-sum[i])/lifetime {
			sum[i] = resource.Unknown
		} else {
			sum[i] += amount * lifetime / 1000
		}
	}
	return sum
}

func (s *Scheduler) exportAccount(app *application) cluster.Account {
	out := cluster.Account{
		ID: app.id(), Name: app.name, User: app.user.name, Type: app.kind, Queue: app.leaf.settings.Path, Unmanaged: !app.managed,
		Submitted: s.options.Start.Add(app.submitted), Time: s.options.Start.Add(s.now),
		Consumed: slices.Clone(app.account.finished), State: cluster.ApplicationAccepted,
		PreemptedSeconds: slices.Clone(app.account.preemptedSeconds),
		Preempted:        app.account.preempted, PreemptedContainers: app.account.preemptedContainers,
	}
	if app.registered {
		out.State = cluster.ApplicationRunning
	}
	if launched := app.account.launched; launched.Known {
		out.Launched = s.options.Start.Add(launched.Value)
	}
	for _, a := range app.asks {
		for _, c := range a.containers {
			out.Consumed = s.addSeconds(out.Consumed, c)
			out.HeldMemory += a.size[resource.Memory]
		}
	}
	return out
}

func (s *Scheduler) exportAccounts() []cluster.Account {
	accounts := make([]cluster.Account, 0, len(s.applications))
	for _, app := range slices.SortedFunc(maps.Values(s.applications), bySubmission) {
		accounts = append(accounts, s.exportAccount(app))
	}
	return accounts
}

// closeAccount keeps an application's account as it leaves its queue: with the cause of its end, or none for a move.
func (s *Scheduler) closeAccount(app *application, cause outcome.Cause) {
	if s.options.Ended != nil {
		return
	}
	closed := s.exportAccount(app)
	s.accountsMutex.Lock()
	defer s.accountsMutex.Unlock()
	if cause != "" {
		s.retain(&closed, cause)
	}
	s.closedAccounts = append(s.closedAccounts, closed)
	s.closedAccounts = s.closedAccounts[max(len(s.closedAccounts)-maxClosedAccounts, 0):]
}

// Ended returns the accounts that were closed from a time until that of a snapshot, and forgets those before.
// With the ends come the moves, so that usage goes to the right queue however seldom it is read.
func (s *Scheduler) Ended(_ context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error) {
	s.accountsMutex.Lock()
	defer s.accountsMutex.Unlock()
	s.closedAccounts = slices.DeleteFunc(s.closedAccounts, func(a cluster.Account) bool { return a.Time.Before(since) })
	tooLate := func(a cluster.Account) bool { return a.Time.After(snapshot.Time) }
	return slices.DeleteFunc(slices.Clone(s.closedAccounts), tooLate), nil
}

// AccountsPileUp reports whether the ended applications have to be read soon if none is to be lost.
func (s *Scheduler) AccountsPileUp() bool {
	s.accountsMutex.Lock()
	defer s.accountsMutex.Unlock()
	return len(s.closedAccounts) > maxClosedAccounts/10
}

// ClockAhead is 0: a snapshot and its accounts are dated by the same clock.
func (s *Scheduler) ClockAhead() time.Duration { return 0 }

// ClockAhead is the scheduler's.
func (r *RealTime) ClockAhead() time.Duration { return r.scheduler.ClockAhead() }

// Ended is the scheduler's.
func (r *RealTime) Ended(ctx context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error) {
	return r.scheduler.Ended(ctx, snapshot, since)
}
