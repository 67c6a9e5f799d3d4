package demand

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

// Series is some leaves on one partition, added up.
type Series struct {
	Partition string
	// Resource is the position of the resource that they need most of, for their guarantee.
	Resource int
	// Points are in order. A time that was not read has none.
	Points []Point
}

// Point has means, but for the Peak of the demand. That of several leaves is their highest mean over a quarter of an hour,
// or one's own peak if that is more.
type Point struct {
	From, To                           time.Time
	Allocated, Demand, Peak, Guarantee ledger.Amounts

	seconds float64
}

// OverTime divides a time into at most so many points, for each partition on which the chosen leaves had a guarantee or demand.
func OverTime(ctx context.Context, reader *ledger.Reader, from, to time.Time, chosen func(leaf string) bool, points int) ([]Series, error) {
	const quarter = 15 * time.Minute
	from = from.Truncate(quarter)
	step := (max(to.Sub(from)-1, 0)/quarter/time.Duration(max(points, 1)) + 1) * quarter
	limits, guarantees, series := map[Place]ledger.Amounts{}, map[string]ledger.Amounts{}, map[string][]Point{}
	err := replay(ctx, reader, from, to, func(limit ledger.Limit) {
		if place := (Place{limit.Queue, limit.Partition}); chosen(limit.Queue) {
			if !limit.Leaf {
				limit.Guarantee = nil
			}
			guarantees[place.Partition] = guarantees[place.Partition].PlusScaled(limits[place], -1).Plus(limit.Guarantee)
			limits[place] = limit.Guarantee
		}
	}, func(samples *ledger.QueueSamples) {
		now := map[string]*Point{}
		for partition, guarantee := range guarantees {
			now[partition] = &Point{Guarantee: guarantee}
		}
		for i := range samples.Leaves {
			if leaf := &samples.Leaves[i]; chosen(leaf.Queue) {
				sum := now[leaf.Partition]
				if sum == nil {
					sum = &Point{}
					now[leaf.Partition] = sum
				}
				sum.Allocated, sum.Demand = sum.Allocated.Plus(leaf.Allocated), sum.Demand.Plus(leaf.Allocated).Plus(leaf.Pending)
				sum.Peak = larger(sum.Peak, leaf.Peak)
			}
		}
		for partition, sum := range now {
			own := series[partition]
			if len(own) == 0 || own[len(own)-1].From.Sub(from)/step != samples.From.Sub(from)/step {
				own = append(own, Point{From: samples.From})
			}
			own[len(own)-1].add(sum, samples)
			series[partition] = own
		}
	})
	var all []Series
	for _, partition := range slices.Sorted(maps.Keys(series)) {
		var demand, guarantee ledger.Amounts
		for i := range series[partition] {
			p := &series[partition][i]
			demand, guarantee = demand.Plus(p.Demand), guarantee.Plus(p.Guarantee)
			p.Allocated, p.Demand, p.Guarantee = mean(p.Allocated, p.seconds), mean(p.Demand, p.seconds), mean(p.Guarantee, p.seconds)
		}
		if !isZero(demand) || !isZero(guarantee) {
			main := mainResource(dividedResources(reader.Types, guarantee, vcoreSigns{}), demand, guarantee, demand)
			all = append(all, Series{partition, main, series[partition]})
		}
	}
	return all, err
}

func (p *Point) add(sum *Point, samples *ledger.QueueSamples) {
	seconds := samples.To.Sub(samples.From).Seconds()
	p.To, p.seconds, p.Peak = samples.To, p.seconds+seconds, larger(larger(p.Peak, sum.Peak), sum.Demand)
	p.Allocated, p.Demand = p.Allocated.PlusScaled(sum.Allocated, seconds), p.Demand.PlusScaled(sum.Demand, seconds)
	p.Guarantee = p.Guarantee.PlusScaled(sum.Guarantee, seconds)
}

// larger raises the first amounts in place.
func larger(own, other ledger.Amounts) ledger.Amounts {
	own = own.PlusScaled(other, 0)
	for i, amount := range other {
		own[i] = max(own[i], amount)
	}
	return own
}
