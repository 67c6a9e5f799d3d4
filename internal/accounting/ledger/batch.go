package ledger

import (
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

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

// Batch is what has yet to be written. Its zero value is empty.
type Batch struct {
	// Team gives a queue's team as it is now. It may be nil.
	Team func(queue string) string

	// types only grows, so that amounts keep their positions. declared is the latest reading's.
	types, declared resource.Types
	// applications has what each has added.
	applications map[key]*Application
	spans        []Span
	evictions    []Eviction
	// found has, for each application that came back after it was counted as lost, when it was last read.
	found       []time.Time
	corrections []tracker.Correction
	samples     []*sample
	limits      []limit
}

// Len is about the number of rows.
func (b *Batch) Len() int { return len(b.applications) + len(b.samples) + len(b.limits) }

// Observe has a tracker observe a reading, and takes the outcome.
// The reading is part of a span that began at the given time.
func (b *Batch) Observe(following *tracker.Tracker, reading *tracker.Reading, spanBegan time.Time) {
	b.types, b.declared = withTypes(b.types, reading.Types), reading.Types
	before := following.ReadAt
	if correction := following.TakeBack(reading); len(correction.Excess) > 0 || correction.Leap > 0 {
		b.corrections = append(b.corrections, correction)
	}
	entries, evicted := following.Observe(reading)
	for i := range entries {
		if !entries[i].LostAfter.IsZero() {
			b.found = append(b.found, entries[i].LostAfter)
		}
		b.add(&entries[i], reading)
	}
	if evicted > 0 {
		b.evictions = append(b.evictions, Eviction{From: before, To: reading.Time, Applications: evicted})
	}
	if len(b.spans) == 0 || !b.spans[len(b.spans)-1].First.Equal(spanBegan) {
		b.spans = append(b.spans, Span{First: spanBegan, Epoch: reading.Epoch})
	}
	span := &b.spans[len(b.spans)-1]
	span.Last, span.Unlisted = reading.Time, max(span.Unlisted, reading.Unlisted)
}

func (b *Batch) add(entry *tracker.Entry, reading *tracker.Reading) {
	own, ok := keyOf(entry.Account.ID)
	if !ok {
		return
	}
	more := b.describe(entry.Account)
	more.epoch, more.Wait.Known, more.WaitPartial = reading.Epoch.UnixMilli(), entry.WaitKnown, entry.WaitPartial
	if entry.Account.Ended() {
		more.Ended = entry.To
	}
	if entry.Launched || entry.Account.Launched.IsZero() && !entry.Account.Hidden {
		more.LaunchedIn = more.Owner
	}
	addRuns := func(placed map[string]cluster.Amounts, from time.Time, set func(*Usage, Amounts)) {
		for _, partition := range slices.Sorted(maps.Keys(placed)) {
			run := Usage{Owner: more.Owner, Partition: partition, From: from, To: entry.To, Epoch: more.epoch, Recovered: entry.Recovered}
			set(&run, byPosition(placed[partition], b.types))
			more.Usage = append(more.Usage, run)
		}
	}
	from := slices.MinFunc([]time.Time{entry.From, entry.To}, time.Time.Compare)
	addRuns(entry.Placed(reading), from, func(run *Usage, amounts Amounts) { run.Consumed = amounts })
	addRuns(entry.PlacedPreempted(reading), entry.To, func(run *Usage, amounts Amounts) { run.Preempted = amounts })
	for _, waited := range entry.Waits {
		more.Wait.Value += waited.Duration
		more.Waits = append(more.Waits, Wait{
			Queue: more.Queue, Partition: waited.Partition, Reason: wait.Reason(waited.Reason), Behind: waited.Behind,
			ForMaster: waited.ForMaster, From: waited.From, Duration: waited.Duration, Epoch: more.epoch,
		})
	}
	for _, seen := range entry.Containers {
		more.Containers = append(more.Containers, Containers{
			Partition: seen.Partition, Size: byPosition(seen.Size, b.types), Count: seen.Count, Master: seen.Master, Mean: seen.Mean,
		})
	}
	if b.applications == nil {
		b.applications = map[key]*Application{}
	}
	if b.applications[own] == nil {
		b.applications[own] = &Application{key: own}
	}
	b.applications[own].absorb(more)
}

func (b *Batch) describe(account *cluster.Account) *Application {
	a := &Application{
		User: account.User, Name: account.Name, Type: account.Type, Tags: account.Tags, Owner: Owner{Queue: account.Queue},
		State: account.State, FinalStatus: account.FinalStatus, Cause: account.Cause, Attempts: account.Attempts,
		Submitted: account.Submitted, Launched: account.Launched, Hidden: account.Hidden, Unmanaged: account.Unmanaged,
	}
	if b.Team != nil {
		a.Team = b.Team(account.Queue)
	}
	if account.Ended() && account.Diagnostics != "" {
		a.Diagnostics, a.AMNode, a.AMLogsURL = account.Diagnostics, account.AMNode, account.AMLogsURL
	}
	return a
}
