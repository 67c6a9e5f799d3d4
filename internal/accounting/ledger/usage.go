package ledger

import (
	"math"
	"slices"
	"time"
)

const (
	// quarter is the finest division of time that a report needs: every zone's offset is a multiple of it.
	quarter = 15 * time.Minute
	day     = 24 * time.Hour
	// evenWithin is how much usage may shift in time when two runs become one. Hadoop's own figures lag by as much.
	evenWithin = 4 * time.Second
	// recentRuns is how far back a run is looked for that another continues.
	recentRuns = 16
)

// Usage is a run: what an application used evenly from one time to another, within one UTC day.
// Cut at any quarter of an hour, its parts are as right as the readings were.
type Usage struct {
	Owner
	// Partition is empty if the usage could not be placed.
	Partition string
	From, To  time.Time
	// Epoch is when the ResourceManager that was read became active, in milliseconds since 1970.
	Epoch int64
	// Recovered is true if Consumed may date from an earlier epoch.
	Recovered bool
	// Consumed is in resource-seconds. Preempted is the part of all consumption so far that was lost at this time.
	Consumed, Preempted Amounts
}

// Share is the part of the run that lies from one time until just before another.
func (u *Usage) Share(from, to time.Time) float64 {
	switch {
	case !u.From.Before(to):
		return 0
	case !u.From.Before(from) && !u.To.After(to):
		return 1
	case !u.To.After(from):
		return 0
	}
	inside := u.To.Sub(u.From) - max(from.Sub(u.From), 0) - max(u.To.Sub(to), 0)
	return float64(inside) / float64(u.To.Sub(u.From))
}

func (u *Usage) continues(earlier *Usage) bool {
	return u.Owner == earlier.Owner && u.Partition == earlier.Partition &&
		u.Epoch == earlier.Epoch && u.Recovered == earlier.Recovered
}

// Cut divides a run at a time within it. The parts add up exactly.
func (u *Usage) Cut(at time.Time) (head, tail Usage) {
	share := u.Share(u.From, at)
	head, tail = *u, *u
	head.To, head.Consumed, head.Preempted = at, u.Consumed.share(share), u.Preempted.share(share)
	tail.From, tail.Consumed, tail.Preempted = at, u.Consumed.above(head.Consumed), u.Preempted.above(head.Preempted)
	return head, tail
}

func (u *Usage) join(later *Usage) {
	if later.To.After(u.To) {
		u.To = later.To
	}
	u.Consumed, u.Preempted = slices.Clone(u.Consumed).Plus(later.Consumed), slices.Clone(u.Preempted).Plus(later.Preempted)
}

func (u *Usage) isEmpty() bool { return u.Consumed.isZero() && u.Preempted.isZero() }

// addUsage appends a run. Readings within one quarter of an hour make one run, and so do quarters of the same rate.
func (a *Application) addUsage(more Usage) {
	for midnight := more.From.Truncate(day).Add(day); midnight.Before(more.To); midnight = midnight.Add(day) {
		var head Usage
		head, more = more.Cut(midnight)
		a.addWithinDay(head)
	}
	a.addWithinDay(more)
}

func (a *Application) addWithinDay(more Usage) {
	if more.isEmpty() {
		return
	}
	last := a.runBefore(len(a.Usage), &more)
	if last < 0 {
		a.Usage = append(a.Usage, more)
		return
	}
	if start := more.From.Truncate(quarter); a.Usage[last].From.Truncate(quarter).Equal(start) && !more.From.Before(a.Usage[last].From) {
		end := start.Add(quarter)
		if !more.To.After(end) {
			a.Usage[last].join(&more)
			return
		}
		var head Usage
		head, more = more.Cut(end)
		a.Usage[last].join(&head)
	}
	if before := a.runBefore(last, &more); before >= 0 && evenTogether(&a.Usage[before], &a.Usage[last]) {
		a.Usage[before].join(&a.Usage[last])
		a.Usage = slices.Delete(a.Usage, last, last+1)
	}
	if !more.isEmpty() {
		a.Usage = append(a.Usage, more)
	}
}

// runBefore returns the position of the last run before a position that another continues, or -1.
func (a *Application) runBefore(position int, later *Usage) int {
	for i := position - 1; i >= max(position-recentRuns, 0); i-- {
		if later.continues(&a.Usage[i]) {
			return i
		}
	}
	return -1
}

// evenTogether reports whether one run of an even rate would say what two say.
func evenTogether(first, second *Usage) bool {
	span := second.To.Sub(first.From).Seconds()
	if span <= 0 || !first.From.Truncate(day).Equal(second.From.Truncate(day)) ||
		second.From.Sub(first.To).Abs() > evenWithin || !first.Preempted.isZero() || !second.Preempted.isZero() {
		return false
	}
	for i := range max(len(first.Consumed), len(second.Consumed)) {
		rate := (first.Consumed.At(i) + second.Consumed.At(i)) / span
		if math.Abs(first.Consumed.At(i)-rate*first.To.Sub(first.From).Seconds()) > rate*evenWithin.Seconds() {
			return false
		}
	}
	return true
}
