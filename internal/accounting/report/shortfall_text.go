package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const namedPayers = 5

// Shortfall is about how much a gap has kept off the bill of a team, or of a queue that has none.
type Shortfall struct {
	Team  string          `json:"team,omitzero"`
	Queue string          `json:"queue,omitzero"`
	Hours cluster.Amounts `json:"resource_hours"`
	Cost  *Cents          `json:"cost,omitzero"`
}

// describeGaps adds to the gaps whose bill is short.
func (r *Report) describeGaps(ctx context.Context) error {
	for _, e := range r.shortfalls.all {
		stretch, basis := e.lostUntil.Sub(e.gap.From).Seconds()/e.to.Sub(e.from).Seconds(), "the "+wording.Duration(e.to.Sub(e.from))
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
			if basis = "the usage of " + basis + " before it"; e.ofSurvivors {
				stretch, basis = 1, "the applications that ran through it"
			}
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
