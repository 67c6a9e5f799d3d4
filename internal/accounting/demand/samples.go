package demand

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// tail is the share of the time in which demand is above its 95th percentile.
const tail = 0.05

// replay goes through a period's samples. Before each, it hands over the changes of limits up to its middle.
func replay(
	ctx context.Context, reader *ledger.Reader, from, to time.Time, change func(ledger.Limit), take func(*ledger.QueueSamples),
) error {
	limits, err := reader.Limits(ctx, from, to)
	if err != nil {
		return err
	}
	for samples, err := range reader.Queues(ctx, from, to) {
		if err != nil {
			return err
		}
		for middle := samples.From.Add(samples.To.Sub(samples.From) / 2); len(limits) > 0 && !limits[0].From.After(middle); limits = limits[1:] {
			change(limits[0])
		}
		take(samples)
	}
	for _, limit := range limits {
		change(limit)
	}
	return nil
}

// tally adds up one Place. Its amounts are multiplied by their seconds.
type tally struct {
	// limit has been in force since so much of the cluster's time was observed.
	limit ledger.Limit
	since time.Duration

	observed                                 time.Duration
	guarantee, used, allocated, demand, peak ledger.Amounts
	highest                                  []highest
	waited                                   map[wait.Reason]time.Duration
}

// settle counts the limit up to now, which is quicker than counting it in each sample of an idle queue.
func (t *tally) settle(observed time.Duration) {
	if t.limit.Leaf && !t.limit.Gone {
		t.observed += observed - t.since
		t.guarantee = t.guarantee.PlusScaled(t.limit.Guarantee, (observed - t.since).Seconds())
	}
	t.since = observed
}

func (t *tally) add(leaf *ledger.QueueSample, length, period time.Duration) {
	if !t.limit.Leaf || t.limit.Gone {
		// It came or went within the sample.
		t.observed += length
	}
	seconds := length.Seconds()
	for i := range t.highest {
		demand := leaf.Allocated.At(i) + leaf.Pending.At(i)
		t.allocated[i] += leaf.Allocated.At(i) * seconds
		t.used[i] += min(leaf.Allocated.At(i), t.limit.Guarantee.At(i)) * seconds
		t.demand[i] += demand * seconds
		t.peak[i] = max(t.peak[i], leaf.Peak.At(i))
		t.highest[i].add(level{demand, seconds}, period.Seconds()*tail)
	}
	for _, own := range leaf.Waited {
		t.waited[own.Reason] += own.Duration
	}
}

func (t *tally) queue(place Place) *Queue {
	seconds := t.observed.Seconds()
	q := &Queue{
		Place: place, Observed: t.observed, Gone: t.limit.Gone || !t.limit.Leaf && t.limit.Queue != "", LastGuarantee: t.limit.Guarantee,
		Guarantee: mean(t.guarantee, seconds), Unused: mean(slices.Clone(t.guarantee).PlusScaled(t.used, -1), seconds),
		Allocated: mean(t.allocated, seconds), DemandMean: mean(t.demand, seconds), DemandPeak: t.peak,
		Waiting: map[wait.Reason]float64{},
	}
	for i := range t.highest {
		q.DemandP95, q.Unused[i] = append(q.DemandP95, t.highest[i].cut(seconds*tail)), max(q.Unused[i], 0)
	}
	for reason, waited := range t.waited {
		q.Waiting[reason] = waited.Seconds() / seconds
	}
	return q
}

func (h *History) readQueues(ctx context.Context, reader *ledger.Reader) (map[Place]*Queue, error) {
	tallies, period := map[Place]*tally{}, h.end.Sub(h.period.From)
	tallyOf := func(place Place) *tally {
		if tallies[place] == nil {
			amounts := func() ledger.Amounts { return make(ledger.Amounts, len(h.Types)) }
			tallies[place] = &tally{
				used: amounts(), allocated: amounts(), demand: amounts(), peak: amounts(),
				highest: make([]highest, len(h.Types)), waited: map[wait.Reason]time.Duration{},
			}
		}
		return tallies[place]
	}
	err := replay(ctx, reader, h.period.From, h.end, func(limit ledger.Limit) {
		t := tallyOf(Place{limit.Queue, limit.Partition})
		t.settle(h.Observed)
		t.limit = limit
	}, func(samples *ledger.QueueSamples) {
		length := samples.To.Sub(samples.From)
		h.From, h.To, h.Observed = cmp.Or(h.From, samples.From), samples.To, h.Observed+length
		for i := range samples.Leaves {
			leaf := &samples.Leaves[i]
			tallyOf(Place{leaf.Queue, leaf.Partition}).add(leaf, length, period)
		}
	})
	queues := map[Place]*Queue{}
	for place, t := range tallies {
		if t.settle(h.Observed); t.observed > 0 && (!isZero(t.guarantee) || !isZero(t.peak) || len(t.waited) > 0) {
			queues[place] = t.queue(place)
		}
	}
	return queues, err
}

type level struct{ amount, seconds float64 }

// highest keeps only the levels that a high percentile can need.
type highest struct {
	levels []level
	// seconds is their sum, and floor the amount that is known not to be among them.
	seconds, floor float64
}

func (h *highest) add(own level, keep float64) {
	if own.amount <= h.floor {
		return
	}
	h.levels = append(h.levels, own)
	if h.seconds += own.seconds; h.seconds > 2*keep {
		h.floor = h.cut(keep)
	}
}

// cut returns the amount that is exceeded for at most so many seconds, and drops the levels below it.
func (h *highest) cut(seconds float64) float64 {
	slices.SortFunc(h.levels, func(a, b level) int { return cmp.Compare(b.amount, a.amount) })
	h.seconds = 0
	for i, own := range h.levels {
		if h.seconds += own.seconds; h.seconds > seconds {
			h.levels = h.levels[:i+1]
			return own.amount
		}
	}
	return 0
}
