// Package demand sets what the queues asked for against what they were guaranteed, from the ledger alone.
package demand

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// ErrNoHistory is the error for a period in which the ledgers have nothing of the queues.
var ErrNoHistory = errors.New("the ledger has no history of the queues")

// Place is a leaf on a partition.
type Place struct{ Queue, Partition string }

// Compare orders by queue, and then by partition.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Queue, other.Queue), cmp.Compare(p.Partition, other.Partition))
}

// Queue is the history of one Place. Its amounts are in base units, and are means unless named otherwise.
type Queue struct {
	Place
	// Observed is for how long it existed while the cluster was read. Gone is true if it no longer exists.
	Observed time.Duration
	Gone     bool
	// Unused is the part of the Guarantee that it did not hold. Demand is what it held and what was pending.
	Guarantee, Unused, Allocated      ledger.Amounts
	DemandMean, DemandP95, DemandPeak ledger.Amounts
	// LastGuarantee is the one at the end of the period.
	LastGuarantee ledger.Amounts
	// Resource is the position of the resource that it needs most of, for its guarantee.
	Resource int
	// Waiting is the share of the time in which it had demand pending, for each reason.
	Waiting map[wait.Reason]float64
	Waits   report.WaitSummary
	Verdict Verdict

	waits report.Waits
}

// History is all queues over a period.
type History struct {
	Types resource.Types
	// From and To bound what the ledgers have of the period, and Observed is the time between them that was read.
	From, To time.Time
	Observed time.Duration
	// Short is true if that is too little for any verdict.
	Short bool
	// Sizes are the partitions' means.
	Sizes map[string]ledger.Amounts
	// Queues are in order. A leaf is left out of a partition on which it had neither a guarantee nor demand.
	Queues []*Queue
	Gaps   []report.Gap
	// Warnings say how far to trust the figures, and Findings which queues are too small or too large.
	Warnings, Findings []string

	period                report.Period
	end                   time.Time
	format1, partialWaits int
	vcores                vcoreSigns
	// guarantees are the sums on each partition.
	guarantees map[string]ledger.Amounts
}

// Read goes through the history of a period. The policy gives the wait objectives, and may be nil.
func Read(ctx context.Context, reader *ledger.Reader, period report.Period, objectives *policy.Policy, now time.Time) (*History, error) {
	h := &History{Types: reader.Types, period: period, end: period.End(), guarantees: map[string]ledger.Amounts{}}
	if err := h.readSizes(ctx, reader); err != nil {
		return nil, err
	}
	queues, err := h.readQueues(ctx, reader)
	if err != nil {
		return nil, err
	}
	if h.Observed == 0 {
		return nil, whyNoHistory(reader.Contents, period)
	}
	if err := h.readWaits(ctx, reader, queues); err != nil {
		return nil, err
	}
	h.Short = h.Observed < leastHistory
	h.Queues = slices.SortedFunc(maps.Values(queues), func(a, b *Queue) int { return a.Compare(b.Place) })
	for _, q := range h.Queues {
		h.guarantees[q.Partition] = h.guarantees[q.Partition].Plus(q.Guarantee)
	}
	for _, q := range h.Queues {
		q.Waits, q.waits = q.waits.Summary(), nil
		q.Resource = h.mainResource(q, q.DemandP95, q.DemandMean)
		q.Verdict = h.judge(q, objectives.Of(q.Queue).WaitObjective)
	}
	h.Gaps = report.FindGaps(reader.Contents, h.From, h.To, now)
	h.warn()
	h.find()
	return h, nil
}

func (h *History) mainResource(q *Queue, demands ...ledger.Amounts) int {
	return mainResource(dividedResources(h.Types, h.guarantees[q.Partition], h.vcores), h.Sizes[q.Partition], q.Guarantee, demands...)
}

func (h *History) readSizes(ctx context.Context, reader *ledger.Reader) error {
	h.Sizes = map[string]ledger.Amounts{}
	seconds := map[string]float64{}
	for sample, err := range reader.Partitions(ctx, h.period.From, h.end) {
		if err != nil {
			return err
		}
		length := sample.To.Sub(sample.From).Seconds()
		h.Sizes[sample.Partition] = h.Sizes[sample.Partition].PlusScaled(sample.Size, length)
		seconds[sample.Partition] += length
		h.vcores.noteSample(sample)
	}
	for name, sum := range h.Sizes {
		h.Sizes[name] = mean(sum, seconds[name])
	}
	return nil
}

// PlaceOf returns the row of an application, and whether its wait counts there.
// It does not if the ledger cannot have seen the whole wait, as in format 1.
func (h *History) PlaceOf(a *ledger.Application) (_ Place, counts bool) {
	place, at := Place{a.LaunchedIn.Queue, report.MainPartition(a)}, a.WaitCountsAt()
	// A job belongs where it asked, also if it never got a container there.
	var longest time.Duration
	for _, own := range a.Waits {
		ranThere := func(run ledger.Usage) bool { return run.Partition == own.Partition }
		if own.Partition != "" && own.Duration > longest && !slices.ContainsFunc(a.Usage, ranThere) {
			place.Partition, longest = own.Partition, own.Duration
		}
	}
	place.Partition = cmp.Or(place.Partition, cluster.DefaultPartition)
	return place, a.Wait.Known && !a.DaysOnly && !report.WasRejected(a) && !at.Before(h.period.From) && at.Before(h.end) &&
		(a.Ended.IsZero() || !a.Ended.Before(h.From))
}

func (h *History) readWaits(ctx context.Context, reader *ledger.Reader, queues map[Place]*Queue) error {
	// A simulation is read at every event, however long the time between two.
	simulated := reader.Simulated()
	for a, err := range reader.Applications(ctx, ledger.Selection{From: h.period.From, To: h.end, Details: true, Borrowed: true}) {
		if err != nil {
			return err
		}
		if h.vcores.noteApplication(a); a.DaysOnly {
			h.format1++
		}
		place, counts := h.PlaceOf(a)
		if !counts {
			continue
		}
		if queues[place] == nil {
			queues[place] = &Queue{Place: place}
		}
		if queues[place].waits = append(queues[place].waits, a.Wait.Value.Seconds()); a.WaitPartial && !simulated {
			h.partialWaits++
		}
	}
	return nil
}

func mean(sum ledger.Amounts, seconds float64) ledger.Amounts {
	means := make(ledger.Amounts, len(sum))
	for i := range sum {
		if seconds > 0 {
			means[i] = sum[i] / seconds
		}
	}
	return means
}

func isZero(amounts ledger.Amounts) bool {
	return !slices.ContainsFunc(amounts, func(amount float64) bool { return amount != 0 })
}
