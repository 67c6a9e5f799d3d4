package report

import (
	"cmp"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

// joinWithin is how far back a run is looked for that another can join. Those of a job's partitions take turns.
const joinWithin = 8

// joinedRun has the day in which it lies, or nil if no other may join it.
type joinedRun struct {
	run *ledger.Usage
	day *day
}

// join adds up, in place, the runs that differ in nothing but their time of day, so that they are booked only once.
// It leaves those of which an estimate needs the times.
func (r *Report) join(runs []ledger.Usage) []joinedRun {
	r.joined = r.joined[:0]
	for i := range runs {
		run := &runs[i]
		own := r.dayOf(run.From)
		if run.To.UnixMilli() > own.end || own.estimated {
			own = nil
		} else if earlier := r.joinable(run, own); earlier != nil {
			earlier.Consumed, earlier.Preempted = earlier.Consumed.Plus(run.Consumed), earlier.Preempted.Plus(run.Preempted)
			continue
		}
		r.joined = append(r.joined, joinedRun{run, own})
	}
	return r.joined
}

func (r *Report) joinable(run *ledger.Usage, within *day) *ledger.Usage {
	for _, earlier := range r.joined[max(len(r.joined)-joinWithin, 0):] {
		if earlier.day == within && earlier.run.Partition == run.Partition && earlier.run.Owner == run.Owner {
			return earlier.run
		}
	}
	return nil
}

// addRun cuts a run into days whatever the keys are, so that the total cost is always the same sum.
func (r *Report) addRun(a *ledger.Application, run *ledger.Usage) (counted bool) {
	e := entry{a, r.owner(run.Owner), cmp.Or(run.Partition, Unplaced), r.dayOf(run.From)}
	if run.To.UnixMilli() <= e.day.end {
		return e.day.inPeriod && r.book(&e, run, 1)
	}
	for at := latest(run.From, r.From); at.Before(r.end) && (at.Before(run.To) || at.Equal(run.From)); at = e.day.to {
		e.day = r.dayOf(at)
		counted = r.book(&e, run, run.Share(e.day.from, e.day.to)) || counted
	}
	return counted
}

// book adds the share of a run that lies in an entry's day, if that passes the filters.
func (r *Report) book(e *entry, run *ledger.Usage, share float64) (counted bool) {
	if !e.passes(r.filters) {
		return false
	}
	prices, line := r.tariffOf(e), r.lineOf(e)
	u := usage{run.Consumed, run.Preempted, share, share * prices.cost(run.Consumed), share * prices.cost(run.Preempted)}
	prices.used = prices.used.PlusScaled(run.Consumed, share)
	line.add(&u, 1)
	r.Total.add(&u, 1)
	if e.day.estimated || len(r.shortfalls.examples) > 0 {
		r.shortfalls.add(e.Owner, &u, latest(run.From, e.day.from), earliest(run.To, e.day.to))
	}
	if line.lastOwner != e.Owner {
		r.seen.owners[e.Owner], line.lastOwner = true, e.Owner
	}
	return true
}

// owner keeps the team of the time, so that a reorganisation does not rewrite old bills.
func (r *Report) owner(recorded ledger.Owner) ledger.Owner {
	if r.Policy != nil && recorded.Queue != "" && (recorded.Team == "" || r.CurrentTeams) {
		team, known := r.teams[recorded.Queue]
		if !known {
			team = r.Policy.Of(recorded.Queue).Team
			r.teams[recorded.Queue] = team
		}
		recorded.Team = team
	}
	return recorded
}
