package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	// Only so many gaps, the longest, get an estimate. Each costs time for every application near it.
	maxEstimates = 200
	// An estimate goes by usage from a quarter of an hour to a week, and is stretched at most tenfold.
	leastBasis, mostBasis, maxStretch = 15 * time.Minute, 7 * 24 * time.Hour, 10
	// sameReading is how far an application's last usage may lie from the reading that showed it.
	sameReading = 10 * time.Second
	namedPayers = 5
)

// Shortfall is about how much a gap has kept off the bill of a team, or of a queue that has none.
type Shortfall struct {
	Team  string          `json:"team,omitzero"`
	Queue string          `json:"queue,omitzero"`
	Hours cluster.Amounts `json:"resource_hours"`
	Cost  *Cents          `json:"cost,omitzero"`
}

// estimate gathers what a gap's shortfall follows from. For lost time that is the usage next to it.
// For lost applications it is those that were running, and others that would have fitted into the gap.
type estimate struct {
	gap *Gap
	// from and to bound the usage that it goes by.
	from, to  time.Time
	lostSince time.Time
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
}

type example struct {
	payers
	factor float64
}

func utcDay(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

func newShortfalls(gaps []Gap, contents []ledger.Contents, period Period) shortfalls {
	first, last := Covered(contents)
	first, last = latest(first, period.From), earliest(last, period.End())
	s := shortfalls{byDay: map[int64][]*estimate{}}
	for i := range gaps {
		gap := &gaps[i]
		e := &estimate{gap: gap, from: gap.From, to: gap.To, usual: payers{}, certain: payers{}}
		basis := min(max(gap.length(), leastBasis), mostBasis)
		switch gap.Reason {
		case retainedOnly:
			e.from, e.to = gap.To, earliest(gap.To.Add(basis), last)
		case failover, notReadYet:
			e.from, e.to = latest(gap.From.Add(-basis), first), gap.From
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
		for day := utcDay(earliest(e.from, e.gap.From)); day <= utcDay(latest(e.to, e.gap.To)); day++ {
			s.byDay[day] = append(s.byDay[day], e)
		}
	}
	return s
}

// needTimes reports whether it matters to an estimate when, from one time to another, something was used.
func (s *shortfalls) needTimes(from, to time.Time) bool {
	return slices.ContainsFunc(s.all, func(e *estimate) bool {
		return e.gap.Reason != evicted && !earliest(e.from, e.gap.From).After(to) && !latest(e.to, e.gap.To).Before(from)
	})
}

// meet is called for each application before its usage is added.
func (s *shortfalls) meet(a *ledger.Application) {
	s.examples = s.examples[:0]
	if len(s.byDay) == 0 || len(a.Usage) == 0 {
		return
	}
	last := cmp.Or(a.Ended, a.Usage[len(a.Usage)-1].To)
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
		if e.gap.Reason == evicted {
			continue
		}
		e.certain.add(owner, u, -when.Share(e.gap.From, e.gap.To))
		if e.gap.Reason != unlisted {
			e.usual.add(owner, u, when.Share(e.from, e.to))
		}
	}
}

// describeGaps adds to the gaps whose bill is short.
func (r *Report) describeGaps(ctx context.Context) error {
	for _, e := range r.shortfalls.all {
		stretch, basis := e.gap.length().Seconds()/e.to.Sub(e.from).Seconds(), "the "+wording.Duration(e.to.Sub(e.from))
		switch e.gap.Reason {
		case retainedOnly:
			basis = "the usage of " + basis + " after it"
		case evicted:
			stretch, basis = float64(max(e.gap.Applications-e.running, 0))/float64(max(e.alike, 1)), "the other applications of that time"
			if e.running > 0 {
				basis = "the applications that were last seen before it"
			}
		case unlisted:
			basis = "what the queues held"
			if err := r.readHeld(ctx, e); err != nil {
				return err
			}
		default:
			basis = "the usage of " + basis + " before it"
		}
		r.describeGap(e, stretch, basis)
	}
	if r.seen.hidden > 0 {
		gap := newGap(r.From, r.end, hidden, int64(r.seen.hidden))
		gap.Effect += " That concerns " + wording.Abridge(slices.Sorted(maps.Keys(r.seen.hiddenQueues))) + "."
		r.Gaps = append(r.Gaps, gap)
	}
	return nil
}

// readHeld takes the queues' own usage for the usual, since that includes the applications that were not listed.
func (r *Report) readHeld(ctx context.Context, e *estimate) error {
	if !r.filtersOnly(ByQueue, ByTeam, ByPartition, ByDay, ByMonth) {
		return nil
	}
	teams := map[string]string{}
	for owner := range r.seen.owners {
		teams[owner.Queue] = max(teams[owner.Queue], owner.Team)
	}
	for samples, err := range r.reader.Queues(ctx, e.from.Truncate(leastBasis), e.to) {
		if err != nil {
			return err
		}
		seconds := max(earliest(samples.To, e.to).Sub(latest(samples.From, e.from)).Seconds(), 0)
		for _, leaf := range samples.Leaves {
			own := entry{Owner: r.owner(ledger.Owner{Queue: leaf.Queue, Team: teams[leaf.Queue]}), partition: leaf.Partition, day: r.dayOf(samples.From)}
			if own.passes(r.filters) {
				e.usual.add(own.Owner, &usage{consumed: leaf.Allocated, share: 1, cost: r.tariffOf(&own).cost(leaf.Allocated)}, seconds)
			}
		}
	}
	return nil
}

func (r *Report) describeGap(e *estimate, stretch float64, basis string) {
	for owner, line := range e.usual {
		e.certain.add(owner, &usage{consumed: line.Consumed, share: 1, cost: line.cost}, stretch)
	}
	// A hundredth of the usual is within what such an estimate is off by.
	maps.DeleteFunc(e.certain, func(owner ledger.Owner, line *Line) bool {
		for i, amount := range line.Consumed {
			if usual := e.usual[owner]; usual != nil && amount <= usual.Consumed.At(i)*stretch/100 || amount < 0 {
				line.Consumed[i] = 0
			}
		}
		return !slices.ContainsFunc(line.Consumed, func(amount float64) bool { return amount > 0 })
	})
	owners := slices.SortedFunc(maps.Keys(e.certain), func(a, b ledger.Owner) int {
		return cmp.Or(cmp.Compare(e.certain[b].cost, e.certain[a].cost), cmp.Compare(e.certain[b].Consumed[0], e.certain[a].Consumed[0]),
			cmp.Compare(a.Team, b.Team), cmp.Compare(a.Queue, b.Queue))
	})
	var parts []string
	for _, owner := range owners {
		line := e.certain[owner]
		short, amount := Shortfall{Team: owner.Team, Queue: owner.Queue, Hours: r.namedHours(line.Consumed)}, HoursInWords(r.Types, line.Consumed)
		if r.Priced() {
			if short.Cost = new(toCents(max(line.cost, 0))); *short.Cost > 0 {
				amount = r.money(*short.Cost)
			}
		}
		e.gap.Short, parts = append(e.gap.Short, short), append(parts, fmt.Sprintf("%s%s by about %s", owner.Team, owner.Queue, amount))
	}
	if len(parts) > namedPayers {
		parts = append(parts[:namedPayers], fmt.Sprintf("and %d more", len(parts)-namedPayers))
	}
	if len(parts) > 0 {
		e.gap.Effect += fmt.Sprintf(" Going by %s, these bills are short: %s.", basis, strings.Join(parts, "; "))
	} else if e.gap.Reason == evicted && len(r.filters) == 0 {
		e.gap.Effect += " Nothing shows whose they were."
	}
}
