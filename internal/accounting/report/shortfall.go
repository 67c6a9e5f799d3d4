package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

const (
	// Only so many gaps, the longest, get an estimate. Each costs time for every application near it.
	maxEstimates = 200
	// An estimate goes by usage from a quarter of an hour to a week, and is stretched at most tenfold.
	leastBasis, mostBasis, maxStretch = 15 * time.Minute, 7 * 24 * time.Hour, 10
	// sameReading is how far an application's last usage may lie from the reading that showed it.
	sameReading = 10 * time.Second
	// recovery is for how long after a failover usage can still be lost: three readings, at the default interval.
	recovery = time.Minute
	wholeDay = 24 * time.Hour
)

// estimate gathers what a gap's shortfall follows from. For lost time that is the usage next to it.
// For a failover it is the applications that ran through it.
// For lost applications it is those that were running, and others that would have fitted into the gap.
type estimate struct {
	gap *Gap
	// from and to bound the usage that it goes by.
	from, to time.Time
	// The usage from the gap's start until lostUntil is in doubt. A lost application was last seen after lostSince.
	lostSince, lostUntil time.Time
	// inWholeDays is true if the ledger cannot tell what it has of that time. ofSurvivors is true for any other failover.
	inWholeDays, ofSurvivors bool
	// usual is that usage. certain is added to the result as it is, and is negative for what the gap does have.
	usual, certain payers
	alike, running int64
}

// payers has a line for each team, and for each queue without one.
type payers map[ledger.Owner]*Line

func (p payers) add(owner ledger.Owner, u *usage, factor float64) {
	if factor == 0 {
		return
	}
	if owner.Team != "" {
		owner.Queue = ""
	}
	if p[owner] == nil {
		p[owner] = &Line{}
	}
	p[owner].add(u, factor)
}

type shortfalls struct {
	all []*estimate
	// byDay has the estimates that need some of a UTC day.
	byDay map[int64][]*estimate
	// examples are where the present application's usage goes, for gaps of lost applications.
	examples []example
	// began and ended bound its usage.
	began, ended time.Time
}

type example struct {
	payers
	factor float64
}

func utcDay(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

// format1End is the time until which the ledgers have only whole days, or zero. Format 1 has no samples.
func format1End(ctx context.Context, reader *ledger.Reader) (time.Time, error) {
	first, last := Covered(reader.Contents)
	for sample, err := range reader.Partitions(ctx, time.Time{}, time.Time{}) {
		if err != nil || sample.From.Sub(first) <= clockDifference {
			return time.Time{}, err
		}
		return sample.From, nil
	}
	return last, nil
}

func newShortfalls(ctx context.Context, reader *ledger.Reader, gaps []Gap, period Period) (shortfalls, error) {
	s := shortfalls{byDay: map[int64][]*estimate{}}
	if len(gaps) == 0 {
		return s, nil
	}
	daysUntil, err := format1End(ctx, reader)
	first, last := Covered(reader.Contents)
	if first.Before(daysUntil) {
		// Its first day mixes what was read with what the ResourceManager retained, and so shows no rate.
		first = earliest(first.Truncate(wholeDay).Add(wholeDay), daysUntil)
	}
	first, last = latest(first, period.From), earliest(last, period.End())
	for i := range gaps {
		gap := &gaps[i]
		e := &estimate{gap: gap, from: gap.From, to: gap.To, lostUntil: gap.To, usual: payers{}, certain: payers{}}
		basis := min(max(gap.length(), leastBasis), mostBasis)
		switch gap.Reason {
		case retainedOnly:
			e.lostUntil = latest(gap.To, first)
			e.from, e.to = e.lostUntil, earliest(e.lostUntil.Add(basis), last)
		case failover, notReadYet:
			e.from, e.to = gap.From.Add(-basis), gap.From
			if e.inWholeDays = !gap.From.After(daysUntil); e.inWholeDays {
				e.from = e.from.Truncate(wholeDay)
			} else if e.ofSurvivors = gap.Reason == failover; e.ofSurvivors {
				e.lostUntil = earliest(gap.To.Add(recovery), last)
			}
			if e.inWholeDays && gap.Reason == failover && gap.length() > leastBasis {
				continue // Much of it may have been caught up, and whole days do not show how much.
			}
			e.from = latest(e.from, first)
		case evicted:
			e.lostSince = lostSince(gap, gaps[:i])
			e.from, e.to = e.lostSince.Add(-basis), gap.To.Add(basis)
		case unlisted:
		default:
			continue
		}
		if e.to.Sub(e.from) > gap.length()/maxStretch {
			s.all = append(s.all, e)
		}
	}
	slices.SortStableFunc(s.all, func(a, b *estimate) int { return cmp.Compare(b.gap.length(), a.gap.length()) })
	s.all = s.all[:min(len(s.all), maxEstimates)]
	for _, e := range s.all {
		for day := utcDay(earliest(e.from, e.gap.From)); day <= utcDay(latest(e.to, e.lostUntil)); day++ {
			s.byDay[day] = append(s.byDay[day], e)
		}
	}
	return s, err
}

// needTimes reports whether it matters to an estimate when, from one time to another, something was used.
func (s *shortfalls) needTimes(from, to time.Time) bool {
	return slices.ContainsFunc(s.all, func(e *estimate) bool {
		return e.gap.Reason != evicted && !earliest(e.from, e.gap.From).After(to) && !latest(e.to, e.lostUntil).Before(from)
	})
}

// meet is called for each application before its usage is added.
func (s *shortfalls) meet(a *ledger.Application) {
	s.examples = s.examples[:0]
	if len(s.byDay) == 0 || len(a.Usage) == 0 {
		return
	}
	last := cmp.Or(a.Ended, a.Usage[len(a.Usage)-1].To)
	s.began, s.ended = a.Usage[0].From, last
	var missed *estimate
	for _, e := range s.byDay[utcDay(last)] {
		switch {
		case e.gap.Reason != evicted:
		case a.FinalStatus == "" && !last.Before(e.lostSince) && last.Before(e.gap.From.Add(-time.Second)):
			if missed == nil || e.gap.From.Before(missed.gap.From) {
				missed = e
			}
		case a.FinalStatus != "" && last.After(e.from) && last.Before(e.to) && last.Sub(a.Submitted) <= e.gap.To.Sub(e.lostSince):
			e.alike++
			s.examples = append(s.examples, example{e.usual, 1})
		}
	}
	if missed != nil {
		// It is taken to have run for half of the time until it was missed, but for no longer than it had run before.
		missed.running++
		factor := missed.gap.From.Sub(last).Seconds() / 2 / max(last.Sub(a.Usage[0].From).Seconds(), 1)
		s.examples = append(s.examples, example{missed.certain, min(factor, 1)})
	}
}

// lostSince is the earliest time at which a lost application can last have been seen. A loss is recorded only
// after a further reading, so it can date from before a time in which the cluster was not read.
func lostSince(loss *Gap, earlier []Gap) time.Time {
	since := loss.From.Add(-2*min(loss.length(), leastBasis) - sameReading)
	for _, gap := range slices.Backward(earlier[max(len(earlier)-3, 0):]) {
		if (gap.Reason == notPolled || gap.Reason == failover) && !gap.To.Before(since) {
			return earliest(since, gap.From.Add(-sameReading))
		}
	}
	return since
}

// add takes usage that lies within one UTC day.
func (s *shortfalls) add(owner ledger.Owner, u *usage, from, to time.Time) {
	for _, own := range s.examples {
		own.add(owner, u, own.factor)
	}
	when := ledger.Usage{From: from, To: to}
	for _, e := range s.byDay[utcDay(from)] {
		weight := 1.0
		if e.ofSurvivors {
			// It is taken to have gone on as before, to its end.
			before, after := e.to.Sub(latest(s.began, e.from)), earliest(s.ended, e.lostUntil).Sub(e.to)
			weight = min(after.Seconds()/max(before.Seconds(), 1), maxStretch)
			if before <= 0 || s.ended.Sub(e.to) <= sameReading {
				continue
			}
		}
		if e.gap.Reason != evicted && !e.inWholeDays {
			e.certain.add(owner, u, -when.Share(e.gap.From, e.lostUntil))
		}
		if e.gap.Reason != evicted && e.gap.Reason != unlisted {
			e.usual.add(owner, u, weight*when.Share(e.from, e.to))
		}
	}
}
