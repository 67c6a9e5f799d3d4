// Package plan sizes queues and clusters from the history in a ledger.
package plan

import (
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// Plan is what the plan command prints.
type Plan struct {
	Period  report.Period
	History *demand.History
	Reader  *ledger.Reader
	// Policy may be nil.
	Policy *policy.Policy
	// Queues are in order.
	Queues []*Queue
	// Partitions is empty without a replay, and Suggestion nil without a search.
	Partitions []Partition
	Suggestion *Suggestion
	// Warnings say how far to trust the rest, and come first. Findings come next.
	Warnings, Findings []string
}

// Queue is a leaf on a partition. Each of its parts is nil where it does not apply.
type Queue struct {
	demand.Place
	Recorded          *demand.Queue
	Replayed, Changed *Outcome
	// Effect is "wins" or "loses" where the change is clear.
	Effect string
	Unseen *Unseen
}

// New reads the recorded part of a plan.
func New(ctx context.Context, reader *ledger.Reader, period report.Period, objectives *policy.Policy, now time.Time) (*Plan, error) {
	history, err := demand.Read(ctx, reader, period, objectives, now)
	if err != nil {
		return nil, err
	}
	p := &Plan{Period: period, History: history, Reader: reader, Policy: objectives, Warnings: history.Warnings, Findings: history.Findings}
	for _, recorded := range history.Queues {
		p.Queue(recorded.Place).Recorded = recorded
	}
	return p, nil
}

// Queue finds a row, or adds it.
func (p *Plan) Queue(place demand.Place) *Queue {
	at, found := slices.BinarySearchFunc(p.Queues, place, func(q *Queue, place demand.Place) int { return q.Compare(place) })
	if !found {
		p.Queues = slices.Insert(p.Queues, at, &Queue{Place: place})
	}
	return p.Queues[at]
}

// Latest returns the last three months that the ledgers have.
func Latest(contents []ledger.Contents, zone *time.Location) report.Period {
	first, last := report.Covered(contents)
	if !last.After(first) {
		return report.PeriodOf(last, last.Add(time.Second), zone)
	}
	if start := last.AddDate(0, -3, 0); start.After(first) {
		first = start
	}
	return report.PeriodOf(first, last, zone)
}
