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
		if run.To.After(own.to) || own.estimated {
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
	e := entry{application: a, Owner: r.owner(run.Owner), partition: cmp.Or(run.Partition, Unplaced)}
	for at := latest(run.From, r.From); at.Before(r.end) && (at.Before(run.To) || at.Equal(run.From)); at = e.day.to {
		if e.day = r.dayOf(at); !e.passes(r.filters) {
			continue
		}
		prices, share := r.tariffOf(&e), run.Share(e.day.from, e.day.to)
		u := usage{run.Consumed, run.Preempted, share, share * prices.cost(run.Consumed), share * prices.cost(run.Preempted)}
		prices.used = prices.used.PlusScaled(run.Consumed, share)
		line := r.lineOf(&e)
		line.add(&u, 1)
		r.Total.add(&u, 1)
		r.shortfalls.add(e.Owner, &u, at, earliest(run.To, e.day.to))
		if line.lastOwner != e.Owner {
			r.seen.owners[e.Owner], line.lastOwner = true, e.Owner
		}
		counted = true
	}
	return counted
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
