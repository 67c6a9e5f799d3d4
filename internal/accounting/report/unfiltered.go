package report

import (
	"context"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

// almostHalfACent, added or taken away, turns rounding to the nearest cent into rounding up or down.
const almostHalfACent = 0.00499999

// newUnfiltered returns the report that has a line for each value of the filters' keys, or nil if none is needed.
// A team's own bill has to be rounded as its line is in the bill of all teams.
func (r *Report) newUnfiltered() *Report {
	// A million applications would take too much memory.
	if !r.Priced() || r.filtersOnly(ByDay, ByMonth) || r.Where[ByApplication] != nil {
		return nil
	}
	all := &Report{
		Query: r.Query, Types: r.Types, end: r.end, teams: r.teams, lines: map[string]*Line{}, days: map[int]*day{}, seen: newSeen(),
	}
	for _, f := range r.filters {
		switch f.key {
		case ByDay, ByMonth:
			all.filters = append(all.filters, f)
		case ByTeam:
			all.columns = slices.Insert(all.columns, 0, f.key)
		default:
			all.columns = append(all.columns, f.key)
		}
	}
	return all
}

// roundAhead reads the ledgers an extra time, for lines that are handed over before the total is known.
func (r *Report) roundAhead(ctx context.Context, selection ledger.Selection) error {
	for a, err := range r.reader.Applications(ctx, selection) {
		if err != nil {
			return err
		}
		for _, own := range r.join(a.Usage) {
			r.unfiltered.addRun(a, own.run)
		}
	}
	r.roundAsUnfiltered()
	return nil
}

// roundAsUnfiltered has the Total rounded in the same direction as the one unfiltered line that passes the filters.
func (r *Report) roundAsUnfiltered() {
	all := r.unfiltered
	if r.unfiltered = nil; all == nil {
		return
	}
	settle(sortedLines(all.lines), &all.Total)
	passing := slices.DeleteFunc(slices.Collect(maps.Values(all.lines)), func(line *Line) bool {
		for i, key := range all.columns {
			if !slices.ContainsFunc(r.Where[key], func(value string) bool { return matches(key, line.Labels[i], value) }) {
				return true
			}
		}
		return false
	})
	if len(passing) == 1 {
		line := passing[0]
		r.Total.cost += float64(line.Cost-toCents(line.cost)) * almostHalfACent
		r.Total.preemptedCost += float64(line.PreemptedCost-toCents(line.preemptedCost)) * almostHalfACent
	}
}
