package ledger

import (
	"math"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// The resources that have columns of their own.
const (
	memory = "memory"
	vcores = "vcores"
)

// Key says what a Row is about.
type Key struct {
	Application string
	// Epoch is in milliseconds since 1970.
	Epoch      int64
	Day, Queue string
	// Recovered is true if Consumed may date from an earlier epoch.
	Recovered bool
}

// Row is what one application did in one queue on one day.
type Row struct {
	Key
	User, Name                 string
	Consumed, PreemptedSeconds cluster.Amounts
	// Wait is in seconds, and known in the row of the first launch. FinalStatus is set in the row of the end.
	Wait        cluster.Optional[float64]
	FinalStatus string
	Hidden      bool
}

// Span is a time in which the cluster was read without a break.
type Span struct {
	First, Last, Epoch time.Time
	// Unlisted is the most live applications that access control kept out of one reading.
	Unlisted int64
}

// Eviction is a number of applications that were lost between two readings.
type Eviction struct {
	From, To     time.Time
	Applications int64
}

// Day is the day of a time, as rows have it.
func Day(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Batch is what has yet to be written. Its zero value is empty.
type Batch struct {
	rows      map[Key]*Row
	types     resource.Types
	spans     []Span
	evictions []Eviction
	// found has, for each application that came back after it was counted as lost, when it was last read.
	found []time.Time
	// excess is to be taken out of each application's latest rows. Rows after lastDay move to that day.
	excess  map[string]cluster.Amounts
	lastDay string
}

// Len is the number of rows.
func (b *Batch) Len() int { return len(b.rows) }

// Observe has a tracker observe a reading, and takes the outcome.
// The reading is part of a span that began at the given time.
func (b *Batch) Observe(following *tracker.Tracker, reading *tracker.Reading, spanBegan time.Time) {
	before := following.ReadAt
	b.correct(following.TakeBack(reading))
	entries, evicted := following.Observe(reading)
	for i := range entries {
		if !entries[i].LostAfter.IsZero() {
			b.found = append(b.found, entries[i].LostAfter)
		}
		b.add(&entries[i], reading.Epoch)
	}
	if evicted > 0 {
		b.evictions = append(b.evictions, Eviction{From: before, To: reading.Time, Applications: evicted})
	}
	if len(b.spans) == 0 || !b.spans[len(b.spans)-1].First.Equal(spanBegan) {
		b.spans = append(b.spans, Span{First: spanBegan, Epoch: reading.Epoch})
	}
	span := &b.spans[len(b.spans)-1]
	span.Last, span.Unlisted = reading.Time, max(span.Unlisted, reading.Unlisted)
	b.types = reading.Types
}

func (b *Batch) correct(correction tracker.Correction) {
	if !correction.Now.IsZero() {
		b.lastDay = Day(correction.Now)
	}
	for application, excess := range correction.Excess {
		if b.excess == nil {
			b.excess = map[string]cluster.Amounts{}
		}
		b.excess[application] = tracker.Add(b.excess[application], excess)
	}
}

func (b *Batch) add(entry *tracker.Entry, epoch time.Time) {
	account := entry.Account
	rowAt := func(t time.Time, recovered bool) *Row {
		key := Key{account.ID, epoch.UnixMilli(), Day(t), account.Queue, recovered}
		if b.rows == nil {
			b.rows = map[Key]*Row{}
		}
		if b.rows[key] == nil {
			b.rows[key] = &Row{Key: key, User: account.User, Name: account.Name}
		}
		b.rows[key].Hidden = account.Hidden
		return b.rows[key]
	}
	spread(entry.Consumed, entry.From, entry.To, func(t time.Time, part cluster.Amounts) {
		row := rowAt(t, entry.Recovered)
		row.Consumed = tracker.Add(row.Consumed, part)
	})
	if len(entry.PreemptedSeconds) > 0 || account.Hidden {
		row := rowAt(entry.To, entry.Recovered)
		row.PreemptedSeconds = tracker.Add(row.PreemptedSeconds, entry.PreemptedSeconds)
	}
	if wait := entry.Wait(); wait.Known {
		rowAt(account.Launched, entry.Recovered).Wait = cluster.Some(wait.Value.Seconds())
	}
	if entry.Ended {
		rowAt(entry.To, entry.Recovered).FinalStatus = account.FinalStatus
	}
}

// spread divides amounts among the days from one time to another, by their shares of it. The parts add up exactly.
func spread(amounts cluster.Amounts, from, to time.Time, take func(day time.Time, part cluster.Amounts)) {
	const day = 24 * time.Hour
	var taken cluster.Amounts
	for midnight := from.Truncate(day).Add(day); midnight.Before(to); midnight = midnight.Add(day) {
		share, until := float64(midnight.Sub(from))/float64(to.Sub(from)), cluster.Amounts{}
		for name, amount := range amounts {
			until[name] = min(math.Round(amount*share), amount)
		}
		if part := tracker.Above(until, taken); len(part) > 0 {
			take(midnight.Add(-day), part)
		}
		taken = until
	}
	if rest := tracker.Above(amounts, taken); len(rest) > 0 {
		// What was used up to midnight belongs to the day before.
		take(to.Add(-min(max(to.Sub(from), 0), time.Nanosecond)), rest)
	}
}
