package tracker

import (
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// clockNoise is how far two readings of one clock can disagree.
	clockNoise = 5 * time.Second
	// minLeap is the least step forward whose usage is taken back if the clock returns.
	minLeap = time.Minute
)

// liveTime is the ResourceManager's time as its live applications give it, or zero.
func (r *Reading) liveTime() time.Time {
	for i := range r.Live {
		// One that was submitted while the clock was ahead has no elapsed time.
		if account := &r.Live[i]; account.Time.After(account.Submitted) {
			return account.Time
		}
	}
	return time.Time{}
}

// Now is the ResourceManager's time. Without a live application it is that of the reply, which a gateway may have set.
func (r *Reading) Now() time.Time {
	if now := r.liveTime(); !now.IsZero() {
		return now
	}
	return r.Time.Add(r.ClockAhead).Round(0)
}

// elapsed is the time since the reading before. Within one process, no step of a clock changes it.
func (t *Tracker) elapsed(reading *Reading) time.Duration {
	if t.ReadAt.IsZero() {
		return 0
	}
	return max(reading.Time.Sub(t.ReadAt), 0)
}

// step is by how much the ResourceManager's clock was set since the reading before.
func (t *Tracker) step(reading *Reading) time.Duration {
	if t.Shown.IsZero() {
		return 0
	}
	return reading.Now().Sub(t.Shown) - t.elapsed(reading)
}

// wasSetBack reports whether an application may have ended since the reading before, and yet behind the cursor.
func (t *Tracker) wasSetBack(reading *Reading) bool {
	if t.ReadAt.IsZero() {
		return false
	}
	now := reading.Now()
	return now.Add(-t.elapsed(reading)).Before(t.Cursor) || now.Before(t.Shown.Add(-clockNoise))
}

// advanceClock takes the ResourceManager's time from its replies, so that the two clocks need not agree.
func (t *Tracker) advanceClock(reading *Reading) {
	if now := reading.liveTime(); !now.IsZero() {
		t.Clock = now
		return
	}
	if !t.Clock.IsZero() {
		t.Clock = t.Clock.Add(t.elapsed(reading))
	}
	t.Clock = later(t.Clock, reading.Epoch)
	for _, account := range reading.accounts() {
		t.Clock = later(t.Clock, account.Time)
	}
	// Hidden applications have no times, and the others' may date from a clock that was ahead.
	if now := reading.Now(); anyHidden(reading.Live) || anyHidden(reading.Ended) || t.Clock.After(now.Add(clockNoise)) {
		t.Clock = now
	}
}

// noteLeap remembers what a step forward has added to each application, in case the clock returns.
func (t *Tracker) noteLeap(reading *Reading, entries []Entry) {
	step := t.step(reading)
	if step < minLeap {
		return
	}
	t.LeapSeconds = step.Seconds()
	for _, known := range t.Applications {
		known.Leapt, known.LeaptSeconds = nil, 0
	}
	for i := range entries {
		known := t.Applications[entries[i].Account.ID]
		known.Leapt = leapShare(&entries[i], step, reading.Types)
		if slices.ContainsFunc(entries[i].Waits, func(wait Wait) bool { return wait.Duration > step/2 }) {
			known.LeaptSeconds = step.Seconds()
		}
	}
}

// leapShare is the part of an entry that a step forward of the clock has added: Hadoop bills live containers for it.
func leapShare(entry *Entry, leap time.Duration, types resource.Types) cluster.Amounts {
	span := entry.To.Sub(entry.From)
	if span < leap-clockNoise || entry.Consumed[types[resource.VCores].Name] < leap.Seconds()/2 {
		return nil
	}
	var share cluster.Amounts
	for name, amount := range entry.Consumed {
		share = with(share, name, min(math.Round(amount*float64(leap)/float64(span)), amount))
	}
	return share
}

// Correction is what has to be taken out of the entries so far.
type Correction struct {
	// Excess is by application.
	Excess map[string]Excess
	// Leap is set if the clock has returned to Now by so much. What was entered for a later time has to follow it.
	Leap time.Duration
	Now  time.Time
}

// Excess is what only a clock that was ahead has made.
type Excess struct {
	Consumed cluster.Amounts
	Wait     time.Duration
}

// TakeBack undoes what a clock that was ahead for a while has added. It comes before Observe of the same reading.
// A counter cannot go back, so its Tracker never calls this, and stands still until the accounts have caught up.
func (t *Tracker) TakeBack(reading *Reading) Correction {
	correction, now := Correction{Excess: map[string]Excess{}}, reading.Now()
	takeBack := func(id string, known *application, excess cluster.Amounts) {
		correction.Excess[id] = Excess{Consumed: excess, Wait: seconds(known.LeaptSeconds)}
		known.Wait.Seconds = max(known.Wait.Seconds-known.LeaptSeconds, 0)
		known.Consumed, known.Total = Above(known.Consumed, excess), Above(known.Total, excess)
		known.Leapt, known.LeaptSeconds, known.Unchecked = nil, 0, false
		if !known.Ended {
			known.Time = now
		}
	}
	leap := seconds(t.LeapSeconds)
	if leap > 0 && (leap+t.step(reading)).Abs() < max(2*clockNoise, leap/20) {
		t.LeapSeconds, correction.Now, correction.Leap = 0, now, leap
		for id, known := range t.Applications {
			if len(known.Leapt) > 0 || known.LeaptSeconds > 0 {
				known.Stale = known.Consumed
				takeBack(id, known, known.Leapt)
			}
		}
	}
	for _, account := range reading.accounts() {
		known := t.Applications[account.ID]
		if known == nil || !known.Unchecked {
			continue
		}
		known.Unchecked = known.Epoch.Equal(reading.Epoch) && known.Time.Sub(now) > minLeap && !account.Hidden
		if excess := Above(known.Consumed, InBaseUnits(account.Consumed, reading.Types)); known.Unchecked && len(excess) > 0 {
			takeBack(account.ID, known, excess)
		}
	}
	return correction
}
