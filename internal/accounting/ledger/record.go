package ledger

import (
	"cmp"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// key is an application's ID as its two numbers.
type key struct{ issued, number int64 }

func keyOf(id string) (key, bool) {
	own, ok := cluster.ParseApplicationID(id)
	return key{own.Epoch(), own.Number()}, ok
}

func (k key) compare(other key) int {
	return cmp.Or(cmp.Compare(k.issued, other.issued), cmp.Compare(k.number, other.number))
}

// String avoids fmt, which would take a sixth of a report's time.
func (k key) String() string {
	text := strconv.AppendInt(append(make([]byte, 0, 48), "application_"...), k.issued, 10)
	text = append(text, '_')
	for limit := int64(1000); limit > max(k.number, 1); limit /= 10 {
		text = append(text, '0')
	}
	return string(strconv.AppendInt(text, k.number, 10))
}

// The order of the members below is the format. views.sql and docs/reference/ledger.md have it too.

// origin is what an application's epochs and the starts of its runs and waits are counted from. That saves a fifth of a record.
type origin struct{ epoch, start int64 }

func (a *Application) origin() origin { return origin{a.key.issued, milliseconds(a.Submitted)} }

// earlierOrigin is for rows that are written once, and so cannot follow a submission that becomes known later.
func (a *Application) earlierOrigin() origin { return origin{epoch: a.key.issued} }

func (e *encoder) record(a *Application) string {
	e.array(func() {
		launchedIn, waited := cmp.Or(a.LaunchedIn, a.Owner), int64(-1)
		if a.Wait.Known {
			waited = a.Wait.Value.Milliseconds()
		}
		e.numbers(a.key.number)
		e.words(a.User, a.Type, a.Queue, a.Team, launchedIn.Queue, launchedIn.Team, a.State, a.FinalStatus, string(a.Cause))
		e.numbers(flags(a.Hidden, a.Unmanaged, a.DaysOnly, a.WaitPartial), int64(a.Attempts),
			milliseconds(a.Submitted), milliseconds(a.Launched), milliseconds(a.Ended), waited, a.epoch-a.key.issued, a.parts)
		e.runs(a.Usage, a.origin())
	})
	return e.take()
}

func (d *decoder) record(a *Application, issued int64) {
	d.open()
	a.key = key{issued, d.number()}
	a.ID, a.User, a.Type = a.key.String(), d.word(), d.word()
	a.Owner, a.LaunchedIn = Owner{d.word(), d.word()}, Owner{d.word(), d.word()}
	a.State, a.FinalStatus, a.Cause = d.word(), d.word(), outcome.Cause(d.word())
	d.flags(&a.Hidden, &a.Unmanaged, &a.DaysOnly, &a.WaitPartial)
	a.Attempts, a.Submitted, a.Launched, a.Ended = int(d.number()), d.time(), d.time(), d.time()
	if waited := d.duration(); waited >= 0 {
		a.Wait = cluster.Some(waited)
	}
	a.epoch, a.parts = issued+d.number(), d.number()
	a.Usage = d.room.readRuns(d, a.origin())
	d.close()
}

func (e *encoder) runs(runs []Usage, from origin) {
	encodeList(e, runs, func(e *encoder, u *Usage) {
		e.numbers(u.Epoch-from.epoch, flags(u.Recovered))
		e.words(u.Queue, u.Team, u.Partition)
		e.numbers(u.From.UnixMilli()-from.start, u.To.UnixMilli()-u.From.UnixMilli())
		e.amounts(u.Consumed)
		e.amounts(u.Preempted)
	})
}

func (d *decoder) runs(runs []Usage, from origin) []Usage {
	for range d.list() {
		u := Usage{Epoch: from.epoch + d.number(), Recovered: d.number() != 0, Owner: Owner{d.word(), d.word()}, Partition: d.word()}
		u.From = time.UnixMilli(from.start + d.number())
		u.To, u.Consumed, u.Preempted = u.From.Add(d.duration()), d.amounts(), d.amounts()
		runs = append(runs, u)
	}
	return runs
}

func (e *encoder) details(a *Application) string {
	from := a.origin()
	e.array(func() {
		encodeList(e, a.Waits, func(e *encoder, w *Wait) {
			e.words(w.Queue, w.Partition, string(w.Reason), w.Behind)
			e.numbers(flags(w.ForMaster), milliseconds(w.From)-from.start, w.Duration.Milliseconds(), w.Epoch-from.epoch)
		})
		encodeList(e, a.Containers, func(e *encoder, c *Containers) {
			e.words(c.Partition)
			e.amounts(c.Size)
			e.numbers(c.Count, flags(c.Master, c.Mean))
		})
	})
	return e.take()
}

func (d *decoder) details(a *Application) {
	from := a.origin()
	d.open()
	for range d.list() {
		a.Waits = append(a.Waits, Wait{
			Queue: d.word(), Partition: d.word(), Reason: wait.Reason(d.word()), Behind: d.word(),
			ForMaster: d.number() != 0, From: timeOf(from.start + d.number()), Duration: d.duration(), Epoch: from.epoch + d.number(),
		})
	}
	for range d.list() {
		own := Containers{Partition: d.word(), Size: d.amounts(), Count: d.number()}
		d.flags(&own.Master, &own.Mean)
		a.Containers = append(a.Containers, own)
	}
	d.close()
}
