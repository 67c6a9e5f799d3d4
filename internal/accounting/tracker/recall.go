package tracker

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Past is the sum of an application's entries, as a ledger has it.
type Past struct {
	Consumed, PreemptedSeconds cluster.Amounts
	Launched, Ended            bool
	Waited                     time.Duration
	// ReadAt is at most the time of its last entry.
	ReadAt time.Time
}

// Returning lists the applications of a reading that the Tracker may have followed once, and has forgotten.
// Without a Recall, it leaves out what they have used so far.
func (t *Tracker) Returning(reading *Reading) (accounts []*cluster.Account) {
	for _, account := range reading.accounts() {
		if t.Applications[account.ID] == nil && t.isNew(account, reading) && t.mayReturn(account) {
			accounts = append(accounts, account)
		}
	}
	return accounts
}

func (t *Tracker) mayReturn(account *cluster.Account) bool {
	own := parseID(account.ID)
	return own.Number() > 0 && (own.Compare(t.Forgotten) <= 0 || t.Counted.contains(own))
}

// Recall has the Tracker go on from what was entered of a returning application, which may be nothing.
func (t *Tracker) Recall(account *cluster.Account, past Past, reading *Reading) {
	known := t.newApplication(account)
	known.Total, known.Launched, known.Ended = Add(nil, past.Consumed), past.Launched, past.Ended
	known.Wait.Seconds = past.Waited.Seconds()
	if !past.ReadAt.IsZero() && !past.Ended {
		known.ReadAt, known.Absences = past.ReadAt, givenUp
	}
	if !wasRecovered(account, reading.Epoch) {
		known.Epoch, known.Consumed, known.PreemptedSeconds = reading.Epoch, past.Consumed, past.PreemptedSeconds
	}
	// At an even rate, this is when it had used so much.
	memory := reading.Types[resource.Memory].Name
	if total := InBaseUnits(account.Consumed, reading.Types)[memory]; total > 0 && account.Time.After(known.Time) {
		share := min(past.Consumed[memory]/total, 1)
		known.Time = known.Time.Add(time.Duration(share * float64(account.Time.Sub(known.Time))))
	}
}

// NeedsIndex reports whether the State is one that goes by times alone, so that a step of the clock may have lost jobs.
func (t *Tracker) NeedsIndex() bool { return !t.ReadAt.IsZero() && t.Shown.IsZero() }

// Index tells such a Tracker of an application that has entries. The next reading then lists all that is retained.
func (t *Tracker) Index(application string, ended bool) {
	own, known := parseID(application), t.Applications[application]
	t.SweepDue, t.Highest = true, highest(t.Highest, own)
	if ended {
		t.Counted = t.Counted.with(own, own)
	}
	if known != nil {
		known.Unchecked = !ended
	} else if !ended {
		t.Forgotten = highest(t.Forgotten, own)
	}
}
