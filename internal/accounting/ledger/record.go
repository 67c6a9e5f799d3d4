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

// origin is what an application's runs and waits need not repeat: its owner, and what epochs and starts are counted from.
type origin struct {
	Owner
	epoch, start int64
}

func (a *Application) origin() origin {
	return origin{a.Owner, a.key.issued, milliseconds(a.Submitted)}
}

// earlierOrigin is for rows that are written once, and so cannot follow a move, or a submission that becomes known later.
func (a *Application) earlierOrigin() origin { return origin{epoch: a.key.issued} }

// record leaves out the members at its end where they are the usual ones, and so does each run.
func (e *encoder) record(a *Application) string {
	e.array(func() {
		from := a.origin()
		e.numbers(a.key.number)
		e.words(a.User, a.Type, a.Queue, a.Team, a.State, a.FinalStatus, string(a.Cause))
		e.numbers(flags(a.Hidden, a.Unmanaged, a.DaysOnly, a.WaitPartial), int64(a.Attempts))
		e.time(a.Submitted, a.key.issued)
		e.time(a.Launched, from.start)
		e.time(a.Ended, from.start)
		e.optional(a.Wait.Value.Milliseconds(), a.Wait.Known)
		e.runs(a.Usage, from)
		if launchedIn := cmp.Or(a.LaunchedIn, a.Owner); launchedIn != a.Owner || a.epoch != from.epoch || a.parts > 0 {
			e.numbers(a.epoch-from.epoch, a.parts)
			e.words(launchedIn.Queue, launchedIn.Team)
		}
	})
	return e.take()
}

func (d *decoder) record(a *Application, issued int64) {
	d.open()
	a.key = key{issued, d.number()}
	a.User, a.Type, a.Queue, a.Team = d.word(), d.word(), d.word(), d.word()
	a.State, a.FinalStatus, a.Cause = d.word(), d.word(), outcome.Cause(d.word())
	d.flags(&a.Hidden, &a.Unmanaged, &a.DaysOnly, &a.WaitPartial)
	a.Attempts, a.Submitted = int(d.number()), d.time(issued)
	from := a.origin()
	a.Launched, a.Ended = d.time(from.start), d.time(from.start)
	if !d.null() {
		a.Wait = cluster.Some(d.duration())
	}
	a.Usage, a.epoch, a.LaunchedIn = d.runs(a.Usage, from), issued, a.Owner
	if d.more() {
		a.epoch, a.parts, a.LaunchedIn = issued+d.number(), d.number(), Owner{d.word(), d.word()}
	}
	if d.close(); !d.done() && d.text[d.at] != '[' {
		d.fail()
	}
}

func (e *encoder) runs(runs []Usage, from origin) {
	encodeList(e, runs, func(e *encoder, u *Usage) {
		e.words(u.Partition)
		e.numbers(u.From.UnixMilli()-from.start, u.To.UnixMilli()-u.From.UnixMilli())
		e.amounts(u.Consumed)
		// The views give a run without an owner that of its record, which an earlier one need not have.
		if !u.Preempted.isZero() || u.Epoch != from.epoch || u.Recovered || u.Owner != from.Owner || from.Owner == (Owner{}) {
			e.amounts(u.Preempted)
			e.numbers(u.Epoch-from.epoch, flags(u.Recovered))
			e.words(u.Queue, u.Team)
		}
	})
}

func (d *decoder) runs(runs []Usage, from origin) []Usage {
	for d.open(); d.more(); d.close() {
		runs = append(runs, Usage{})
		u := &runs[len(runs)-1]
		d.open()
		u.Owner, u.Epoch, u.Partition = from.Owner, from.epoch, d.word()
		start := from.start + d.number()
		u.From, u.To, u.Consumed = time.UnixMilli(start), time.UnixMilli(start+d.number()), d.amounts()
		if d.more() {
			u.Preempted, u.Epoch, u.Recovered, u.Owner = d.amounts(), from.epoch+d.number(), d.number() != 0, Owner{d.word(), d.word()}
		}
	}
	d.close()
	return runs
}

func (e *encoder) details(a *Application) string {
	from := a.origin()
	e.array(func() {
		encodeList(e, a.Waits, func(e *encoder, w *Wait) {
			e.words(w.Queue, w.Partition, string(w.Reason), w.Behind)
			e.numbers(flags(w.ForMaster))
			e.time(w.From, from.start)
			e.numbers(w.Duration.Milliseconds(), w.Epoch-from.epoch)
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
			ForMaster: d.number() != 0, From: d.time(from.start), Duration: d.duration(), Epoch: from.epoch + d.number(),
		})
	}
	for range d.list() {
		own := Containers{Partition: d.word(), Size: d.amounts(), Count: d.number()}
		d.flags(&own.Master, &own.Mean)
		a.Containers = append(a.Containers, own)
	}
	d.close()
}
