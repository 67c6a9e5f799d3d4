package tracker

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// watched is the longest time between two readings in which no wait of note can hide.
	watched = 2 * time.Minute
	// startUp is how long a master gets to ask for workers, before it counts as one that needs none.
	startUp = 2 * time.Minute
)

// Wait is a time for which an application asked for something, and had no container but its master.
type Wait struct {
	Obstacle
	// ForMaster is true before the first master's launch.
	ForMaster bool
	From      time.Time
	Duration  time.Duration
}

// waiting is what is remembered of an application's waits.
type waiting struct {
	// Seconds is the sum of them, and Stretch the part since it last had a worker.
	Seconds float64 `json:"seconds,omitzero"`
	Stretch float64 `json:"stretch,omitzero"`
	Known   bool    `json:"known,omitzero"`
	// Started is true once an entry has had StartedAfter.
	Started bool `json:"started,omitzero"`
}

// WaitingFor is how long a live application has waited since it last had a worker, if it waits now.
func (t *Tracker) WaitingFor(id string) cluster.Optional[time.Duration] {
	known := t.Applications[id]
	if known == nil || !known.Standing.waits() || !known.Wait.Known {
		return cluster.Optional[time.Duration]{}
	}
	return cluster.Some(seconds(known.Wait.Stretch))
}

// noteWaits gives an entry what its application has waited since the reading before.
func (t *Tracker) noteWaits(known *application, entry *Entry) {
	account, own := entry.Account, &known.Wait
	if account.Submitted.IsZero() || account.Cause.Rejected() {
		return
	}
	neverRan := account.Launched.IsZero() && !account.Unmanaged && len(known.Total) == 0 && account.HeldMemory == 0
	add := func(wait Wait) {
		if wait.Duration = wait.Duration.Round(time.Millisecond); wait.Duration > 0 {
			entry.Waits = append(entry.Waits, wait)
			own.Seconds, own.Stretch = own.Seconds+wait.Duration.Seconds(), own.Stretch+wait.Duration.Seconds()
		}
	}
	if neverRan || entry.Launched {
		until, now := account.Launched, (*Standing)(nil)
		if neverRan {
			until, now = entry.To, entry.now
		}
		from := account.Submitted.Add(seconds(own.Seconds))
		add(Wait{Obstacle: obstacleOf(entry.before, now), ForMaster: true, From: from, Duration: until.Sub(from)})
	}
	if !neverRan && !known.Ended {
		wait, worked := t.waitForWorkers(entry, known.HeldMemory)
		if worked {
			own.Stretch = 0
		}
		add(wait)
	}
	if entry.now.hasWorkers() {
		own.Stretch = 0
	}
	own.Stretch = min(own.Stretch, max(entry.To.Sub(account.Submitted).Seconds(), 0))
	// Without a launch time, the wait for a master shows only if it was seen, or cannot have been long.
	young := entry.To.Sub(account.Submitted) <= watched
	own.Known = own.Known || neverRan || !account.Launched.IsZero() || account.Unmanaged || young || entry.now.waits()
	entry.WaitKnown = own.Known
	needsNone := !entry.now.waits() && entry.To.Sub(later(account.Submitted, account.Launched)) > startUp
	if own.Known && !own.Started && (account.Ended() || !neverRan && (entry.now == nil || entry.now.hasWorkers() || needsNone)) {
		own.Started, entry.StartedAfter = true, cluster.Some(seconds(own.Seconds))
	}
}

// waitForWorkers estimates the wait between two readings after the launch, and reports whether workers ran in between.
// The consumption shows for how long they did: it is all that exceeds the master's.
func (t *Tracker) waitForWorkers(entry *Entry, heldBefore int64) (wait Wait, worked bool) {
	account, before, now := entry.Account, entry.before, entry.now
	from := later(entry.From, account.Launched)
	if entry.Launched {
		before, heldBefore = nil, 0
	}
	if wasRecovered(account, t.Epoch) {
		from = later(from, t.Epoch)
	}
	span := max(entry.To.Sub(from), 0)
	if !before.waits() || !now.waits() {
		entry.WaitPartial = span > watched && (!before.hasWorkers() || !now.hasWorkers())
	}
	if !before.waits() && !now.waits() {
		return Wait{}, false
	}
	// One of the two readings shows the master alone. The other shows the workers, or the first what they will be.
	waiter, other, master, whole := before, now, heldBefore, account.HeldMemory
	if !before.waits() {
		waiter, other, master, whole = now, before, account.HeldMemory, heldBefore
	}
	workers := sumOf(waiter.Pending, memoryName)
	if other.hasWorkers() {
		workers = float64(whole-master) * resource.Mebibyte
	}
	excess := entry.Consumed[memoryName] - float64(master)*resource.Mebibyte*span.Seconds()
	worked = excess > float64(master)*resource.Mebibyte*accountLag.Seconds() && !entry.Recovered
	wait = Wait{Obstacle: obstacleOf(before, now), From: from, Duration: span}
	switch {
	case before == nil && span > watched && (worked || entry.Recovered):
		wait.Duration = 0
	case worked && workers > 0:
		wait.Duration = max(span-seconds(excess/workers), 0)
	case worked || other != nil && !other.waits() && !other.hasWorkers():
		wait.Duration = span / 2
	}
	if before != nil && !before.waits() && span > watched {
		// It may have been idle until a moment ago.
		wait.Duration = min(wait.Duration, watched/2)
	}
	if !before.waits() {
		wait.From = entry.To.Add(-wait.Duration)
	}
	return wait, worked
}

// obstacleOf prefers the earlier reading's, unless only the later one has a proof.
func obstacleOf(before, now *Standing) Obstacle {
	switch {
	case before.waits() && (!now.waits() || before.Obstacle.Reason != "" && before.Obstacle.Reason != "unknown"):
		return before.Obstacle
	case now.waits():
		return now.Obstacle
	}
	return Obstacle{}
}

// standingOf is a live application's standing, with what the reading leaves open taken from the one before.
func (t *Tracker) standingOf(account *cluster.Account, before *Standing, reading *Reading) *Standing {
	given := reading.Standings[account.ID]
	switch {
	case account.Ended():
		return nil
	case given == nil:
		return before
	}
	now := *given
	if !now.Waits.Known && before.waits() {
		now.Waits, now.Obstacle = before.Waits, before.Obstacle
	}
	// After a failover, its master only seems gone until the node is back.
	if !now.HasMaster && !account.Launched.IsZero() && account.Launched.Before(t.Epoch) && t.Clock.Sub(t.Epoch) < cluster.RejoinLimit {
		now.Waits = cluster.Some(false)
	}
	return &now
}

func seconds(amount float64) time.Duration { return time.Duration(amount * float64(time.Second)) }
