// Package tracker turns successive readings of the applications' accounts into entries that can be added up.
// It makes no request and reads no clock. Its invariants:
//
//   - An entry is never negative, and reading the same accounts again gives none.
//   - Within one epoch, the life of one active ResourceManager, an application's entries add up to exactly the highest
//     account that was read of it, however many readings there were.
//   - Across epochs they add up to at least that, and no second is in two of them. Where Hadoop leaves that in doubt,
//     usage is left out. What may date from an earlier epoch is marked Recovered.
//   - An application has at most one launch and one end.
//   - IDs, not times, say which applications have been counted. The cursor only keeps the requests small,
//     so a clock that is set back or forth loses no application.
//   - The state holds the live applications, those that have just ended, and a few that have vanished.
//   - The State is all that there is: a Tracker restored from it goes on as the original would.
package tracker

import (
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	// overlap is how far the cursor stays behind the clock. RMAppImpl stamps an end before the state store's write,
	// and shows it only after.
	overlap = 30 * time.Second
	// lookBack is how much further a request reaches, once, for an application that is in neither list.
	lookBack = 15 * time.Minute
	// sweepPause is the least time between two requests for all that is retained, where only numbers are missing.
	sweepPause = 15 * time.Minute
	// givenUp is the number of readings in a row that must lack an application before it counts as lost.
	givenUp = 2
	// Lost applications can come back. All are remembered for lostRetention, and the latest maxLost for longer.
	lostRetention = time.Hour
	maxLost       = 100
)

// State is what a Tracker remembers. Its JSON is part of the ledger's format.
type State struct {
	Epoch time.Time `json:"epoch"`
	// ReadAt is the Time of the latest reading, and Clock is at most what the ResourceManager's clock said then.
	ReadAt time.Time `json:"read_at"`
	Clock  time.Time `json:"clock"`
	// Shown is the Now of the latest reading. LeapSeconds is the clock's latest step forward, until it has returned.
	Shown       time.Time `json:"shown,omitzero"`
	LeapSeconds float64   `json:"leap_seconds,omitzero"`
	// Cursor is the time before which every ended application has been dealt with.
	Cursor time.Time `json:"cursor"`
	// What ended before Floor is left out, and so is the past of what was submitted before Began.
	Floor time.Time `json:"floor,omitzero"`
	Began time.Time `json:"began,omitzero"`
	// A sweep is a reading that lists the ended applications from Floor. SweepDue asks for one at once,
	// and NumbersMissing for one when sweepPause has passed since SweptAt.
	SweepDue       bool      `json:"sweep_due,omitzero"`
	NumbersMissing bool      `json:"numbers_missing,omitzero"`
	SweptAt        time.Time `json:"swept_at,omitzero"`
	// Counted has the applications whose end has been entered.
	Counted idSet `json:"counted,omitzero"`
	// Highest is the highest ID that has been listed, and Forgotten the highest that was dropped before its end.
	Highest   id `json:"highest,omitzero"`
	Forgotten id `json:"forgotten,omitzero"`
	// ClusterMemory is the most that has been read in this epoch, and GrewAt the Time of that reading.
	// A reading without the nodes and labels can show less than the one before and the one after.
	ClusterMemory int64                   `json:"cluster_memory"`
	GrewAt        time.Time               `json:"grew_at"`
	Evictions     evictions               `json:"evictions"`
	Applications  map[string]*application `json:"applications"`
}

// Tracker follows the applications of one cluster. Its zero value takes in all that the ResourceManager retains.
type Tracker struct {
	State
}

// StartingAt returns a Tracker that leaves out the applications that ended before a time.
func StartingAt(floor time.Time) *Tracker { return &Tracker{State{Cursor: floor, Floor: floor}} }

// StartingWith returns a Tracker that leaves out the applications that ended well before a reading.
func StartingWith(reading *Reading) *Tracker {
	var t Tracker
	t.advanceClock(reading)
	started := StartingAt(t.Clock.Add(-overlap).Truncate(time.Millisecond))
	started.Began = reading.Now().Add(-overlap)
	return started
}

// Since is the time from which the next reading has to list the ended applications.
func (t *Tracker) Since() time.Time {
	if t.SweepDue {
		return t.Floor
	}
	for _, known := range t.Applications {
		if known.Absences == 1 {
			return t.Cursor.Add(-lookBack)
		}
	}
	return t.Cursor
}

// Reconsider reports whether a reading shows that ended applications may be missing from it.
// It is then best to list them again, from Since, before Observe.
func (t *Tracker) Reconsider(reading *Reading) bool {
	if t.wasSetBack(reading) {
		t.SweepDue = true
		floor := reading.Now().Add(-t.elapsed(reading) - lookBack).Truncate(time.Millisecond)
		if floor.Before(t.Floor) {
			// The lower floor must not let in what the old one kept out.
			t.Floor, t.Counted = floor, t.Counted.with(id{}, t.Highest)
		}
		t.Began = earlier(t.Began, floor)
	}
	skipped, _ := t.Evictions.skippedNumbers(reading)
	t.NumbersMissing = t.NumbersMissing || reading.Epoch.Equal(t.Epoch) && skipped > 0
	if t.NumbersMissing && reading.Time.Sub(t.SweptAt).Abs() > sweepPause {
		t.SweepDue, t.SweptAt = true, reading.Time
	}
	return t.SweepDue && reading.Since.After(t.Floor)
}

// Follows reports whether an application is live, or has ended or vanished of late.
func (t *Tracker) Follows(id string) bool {
	known := t.Applications[id]
	return known != nil && (known.Absences < givenUp || t.ReadAt.Sub(known.ReadAt) <= lostRetention)
}

// Observe takes a reading that is later than the last, and lists the ended applications from Since.
// It also returns how many more applications the ResourceManager forgot before their end was read.
func (t *Tracker) Observe(reading *Reading) (entries []Entry, evicted int64) {
	if t.SweepDue = t.Reconsider(reading); !reading.Since.After(t.Floor) {
		t.NumbersMissing = false
	}
	if !reading.Epoch.Equal(t.Epoch) {
		t.Epoch, t.ClusterMemory, t.Clock, t.Evictions = reading.Epoch, 0, time.Time{}, evictions{}
	}
	if reading.ClusterMemory > t.ClusterMemory {
		t.GrewAt, t.ClusterMemory = reading.Time, reading.ClusterMemory
	}
	t.advanceClock(reading)

	listed := make(map[string]bool, len(reading.Live)+len(reading.Ended))
	entries = make([]Entry, 0, len(reading.Live))
	for _, account := range reading.accounts() {
		t.Highest = highest(t.Highest, parseID(account.ID))
		if t.Applications[account.ID] == nil && !t.isNew(account, reading) {
			continue
		}
		listed[account.ID] = true
		if entry, changed := t.observe(account, reading); changed {
			entries = append(entries, entry)
		}
	}
	t.noteLeap(reading, entries)
	vanished := t.forget(listed, reading)
	evicted = t.Evictions.count(reading, entries, vanished)
	t.advanceCursor(reading)
	t.ReadAt, t.Shown = reading.Time, reading.Now()
	return entries, evicted
}

// isNew reports whether an application that is not followed has yet to be counted.
func (t *Tracker) isNew(account *cluster.Account, reading *Reading) bool {
	own := parseID(account.ID)
	switch {
	case !account.Ended():
		return true
	case own.Number() == 0:
		return !account.Time.Before(t.Cursor)
	case t.Counted.contains(own):
		return false
	case account.Hidden:
		// Only the request says when it ended. One that reached further back leaves it to the next.
		return t.Floor.IsZero() || !reading.Since.Before(t.Floor)
	}
	return !account.Time.Before(t.Floor)
}

func (t *Tracker) advanceCursor(reading *Reading) {
	cursor := t.Clock.Add(-overlap)
	for i := range reading.Ended {
		account := &reading.Ended[i]
		// In RMAppImpl's state FINISHING an application reads as finished, while its ApplicationMaster runs on.
		finishing := account.Ended() && account.HeldMemory > 0 && t.Clock.Sub(account.Time) < lookBack
		if finishing || account.ID == t.Evictions.Latest {
			cursor = earlier(cursor, account.Time)
		}
	}
	t.Cursor = later(t.Floor, cursor.Truncate(time.Millisecond))
}

// forget drops what is no longer listed, and returns how many live applications it has given up.
func (t *Tracker) forget(listed map[string]bool, reading *Reading) (vanished int64) {
	lost := map[string]time.Time{}
	for id, known := range t.Applications {
		switch {
		case listed[id]:
			known.Absences = 0
		case known.Ended:
			if known.Hidden || known.Time.Before(t.Cursor) || known.Time.After(t.Clock.Add(overlap)) {
				delete(t.Applications, id)
			}
		case known.Absences < givenUp:
			known.Absences++
			if known.Absences == givenUp {
				vanished++
			}
		case reading.Time.Sub(known.ReadAt) > lostRetention:
			lost[id] = known.ReadAt
		}
	}
	oldestFirst := slices.SortedFunc(maps.Keys(lost), func(a, b string) int { return lost[a].Compare(lost[b]) })
	for _, id := range oldestFirst[:max(len(lost)-maxLost, 0)] {
		t.Forgotten = highest(t.Forgotten, parseID(id))
		delete(t.Applications, id)
	}
	return vanished
}

func anyHidden(accounts []cluster.Account) bool {
	return slices.ContainsFunc(accounts, func(account cluster.Account) bool { return account.Hidden })
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
