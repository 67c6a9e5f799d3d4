package tracker

import (
	"cmp"
	"maps"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// accountCache is how long SchedulerApplicationAttempt reuses the seconds of live containers.
const accountCache = 3 * time.Second

// application is what is remembered of one application.
type application struct {
	// Epoch, ReadAt, Time and HeldMemory are from its latest account.
	Epoch      time.Time `json:"epoch"`
	ReadAt     time.Time `json:"read_at"`
	Time       time.Time `json:"time"`
	HeldMemory int64     `json:"held_memory,omitzero"`
	// Total is the sum of its entries.
	Total cluster.Amounts `json:"total,omitzero"`
	// These are the highest that its accounts have said in this epoch.
	Consumed         cluster.Amounts `json:"consumed,omitzero"`
	Preempted        cluster.Amounts `json:"preempted,omitzero"`
	PreemptedSeconds cluster.Amounts `json:"preempted_seconds,omitzero"`
	// Leapt is what the clock's latest leap has added. Once that is taken back, Stale is the account that had it:
	// Hadoop's cache repeats it until a container ends or the clock gets there.
	Leapt cluster.Amounts `json:"leapt,omitzero"`
	Stale cluster.Amounts `json:"stale,omitzero"`
	// LeaptSeconds is the same for its wait.
	LeaptSeconds float64 `json:"leapt_seconds,omitzero"`
	// Unchecked is true while its marks may hold a leap of which the size was not noted.
	Unchecked bool `json:"unchecked,omitzero"`

	// Standing is from its latest reading, and nil if that had none.
	Standing *Standing  `json:"standing,omitzero"`
	Master   Containers `json:"master,omitzero"`
	// WorkersOn are the partitions on which it has been seen to have workers, and WorkersHad their resources.
	WorkersOn  []string `json:"workers_on,omitzero"`
	WorkersHad []string `json:"workers_had,omitzero"`
	Wait       waiting  `json:"wait,omitzero"`

	Hidden   bool `json:"hidden,omitzero"`
	Launched bool `json:"launched,omitzero"`
	Ended    bool `json:"ended,omitzero"`
	// Absences counts the readings in a row, up to two, that did not list it although it had not ended.
	Absences int `json:"absences,omitzero"`
}

func (t *Tracker) newApplication(account *cluster.Account) *application {
	if t.Applications == nil {
		t.Applications = map[string]*application{}
	}
	known := &application{Time: cmp.Or(account.Launched, account.Submitted, t.Clock)}
	t.Applications[account.ID] = known
	return known
}

// hasUnknownPast reports whether an application that is not followed may have been counted before, here or elsewhere.
func (t *Tracker) hasUnknownPast(account *cluster.Account) bool {
	began := t.Began
	if account.Ended() {
		began = t.Floor
	}
	unlistedAtFirst := !t.Began.IsZero() && !t.ReadAt.IsZero() && !account.Launched.IsZero() && account.Launched.Before(began)
	return unlistedAtFirst || t.mayReturn(account)
}

// observe compares an account with the one before, and reports whether there is anything to enter.
func (t *Tracker) observe(account *cluster.Account, reading *Reading) (Entry, bool) {
	known := t.Applications[account.ID]
	isNew := known == nil
	if isNew {
		known = t.newApplication(account)
	}
	if isNew && account.Hidden {
		// It has no times, but the reading before did not have it.
		known.Time = known.Time.Add(-t.elapsed(reading))
	}
	sameEpoch := !isNew && known.Epoch.Equal(t.Epoch)
	// The live list is the older of the two, and what the state store has of an ended application is only roughly right.
	if known.Ended && (!account.Ended() || !sameEpoch) {
		return Entry{}, false
	}
	if !sameEpoch {
		known.Consumed, known.Preempted, known.PreemptedSeconds = nil, nil, nil
	}
	now := cmp.Or(account.Time, t.Clock)
	consumed := InBaseUnits(account.Consumed, reading.Types)
	if len(known.Stale) > 0 && maps.Equal(consumed, known.Stale) {
		consumed, now = nil, earlier(now, known.Time)
	} else {
		known.Stale = nil
	}
	entry := Entry{
		Account: account, From: known.Time, To: now,
		Consumed:         raise(&known.Consumed, consumed),
		Preempted:        raise(&known.Preempted, InBaseUnits(account.Preempted[:], reading.Types)),
		PreemptedSeconds: raise(&known.PreemptedSeconds, InBaseUnits(account.PreemptedSeconds, reading.Types)),
		Launched:         !known.Launched && !account.Launched.IsZero() && !account.Submitted.IsZero(),
		Ended:            !known.Ended && account.Ended(),
	}
	if wasRecovered(account, t.Epoch) {
		entry.Recovered = !sameEpoch || t.mayHaveRegained(known, &entry, reading)
		// ApplicationAttemptStateDataPBImpl restores an attempt's consumed seconds as its preempted seconds.
		if !sameEpoch || len(known.Preempted) == 0 {
			entry.PreemptedSeconds = nil
		}
	}
	if entry.Recovered || !sameEpoch {
		// Containers that outlived a failover count from their first start again. Only what is above the total is new.
		entry.Consumed = raise(&known.Total, consumed)
	} else {
		known.Total = Add(known.Total, entry.Consumed)
	}
	if known.Absences == givenUp {
		entry.LostAfter = known.ReadAt
	}
	t.noteStanding(known, &entry, reading)
	known.Epoch, known.ReadAt, known.Time = t.Epoch, reading.Time, later(known.Time, now)
	known.HeldMemory, known.Hidden = account.HeldMemory, account.Hidden
	known.Launched = known.Launched || entry.Launched
	known.Ended = account.Ended()
	if isNew && t.hasUnknownPast(account) {
		entry = Entry{Account: account, From: now, To: now, Ended: entry.Ended}
	}
	if own := parseID(account.ID); entry.Ended && own.Number() > 0 {
		t.Counted = t.Counted.with(own, own)
	}
	amounts := len(entry.Consumed) + len(entry.Preempted) + len(entry.PreemptedSeconds) + len(entry.Waits)
	happened := entry.Launched || entry.Ended || entry.StartedAfter.Known || !entry.LostAfter.IsZero()
	return entry, amounts > 0 || happened || isNew && (account.Hidden || len(entry.Containers) > 0)
}

// wasRecovered reports whether an application was submitted in an earlier epoch.
func wasRecovered(account *cluster.Account, epoch time.Time) bool {
	issuedIn := time.UnixMilli(parseID(account.ID).Epoch())
	epoch = epoch.Truncate(time.Millisecond)
	// An ID of this epoch outweighs a time, which a clock that was set back can make earlier than the epoch.
	return !issuedIn.Equal(epoch) && cmp.Or(account.Submitted, issuedIn).Before(epoch)
}

// mayHaveRegained reports whether a recovered application may have got containers back since its last account.
// Each node that rejoins adds the whole lifetime of its containers at once.
func (t *Tracker) mayHaveRegained(known *application, entry *Entry, reading *Reading) bool {
	if known.Time.Sub(t.Epoch) > cluster.RejoinLimit {
		return false
	}
	if known.ReadAt.Before(t.GrewAt.Add(accountCache)) {
		return true
	}
	// A node can rejoin just after the cluster's size was read, or as another leaves.
	memory := reading.Types[resource.Memory]
	held, _ := memory.Unit.Base(max(known.HeldMemory, entry.Account.HeldMemory))
	return entry.Consumed[memory.Name] > held*(entry.To.Sub(entry.From)+accountCache).Seconds()
}
