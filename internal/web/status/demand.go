package status

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	demandPoints = 240
	// A queue's page draws the last recentDemand, and reuses that for demandReuse: the ledger adds a point each quarter of an hour.
	recentDemand, demandReuse = 7 * 24 * time.Hour, time.Minute
	demandTimeout             = 3 * time.Second
	maxKeptDemands            = 100
)

// demandView chooses what is drawn against its guarantee.
type demandView struct {
	// The times are in the zone to show.
	from, to time.Time
	leaves   func(path string) bool
	// partitions and resource are empty for all, and for the one that each partition needs most.
	partitions []string
	resource   string
}

func isWithin(path, queue string) bool { return path == queue || strings.HasPrefix(path, queue+".") }

// demandOfUsage has the leaves that the page's queues and teams have today. Under any other filter it draws nothing,
// since a user or a tag has no guarantee.
func demandOfUsage(q usageQuery) (_ demandView, drawn bool) {
	queues, teams := q.Where[report.ByQueue], q.Where[report.ByTeam]
	drawn = !slices.ContainsFunc(slices.Collect(maps.Keys(q.Where)), func(key string) bool {
		return key != report.ByQueue && key != report.ByTeam && key != report.ByPartition
	})
	chosen := map[string]bool{}
	leaves := func(path string) bool {
		is, known := chosen[path]
		if !known {
			is = (queues == nil || slices.ContainsFunc(queues, func(queue string) bool { return isWithin(path, queue) })) &&
				(teams == nil || q.Policy != nil && slices.Contains(teams, q.Policy.Of(path).Team))
			chosen[path] = is
		}
		return is
	}
	return demandView{q.From, q.End(), leaves, q.Where[report.ByPartition], q.address.Get("resource")}, drawn
}

// plots has one for each partition, those of custom resources first. They span only the time that the ledger has.
func (v demandView) plots(ctx context.Context, file *ledger.Ledger) (plots []titledPlot, _ error) {
	reader, err := ledger.NewReader(ctx, []*ledger.Ledger{file})
	if err != nil {
		return nil, err
	}
	first, last := report.Covered(reader.Contents)
	if first.After(v.from) {
		v.from = first.In(v.from.Location())
	}
	if last.Before(v.to) {
		v.to = last.In(v.to.Location())
	}
	if !v.from.Before(v.to) {
		return nil, nil
	}
	all, err := demand.OverTime(ctx, reader, v.from, v.to, v.leaves, demandPoints)
	slices.SortStableFunc(all, func(a, b demand.Series) int { return b.Resource - a.Resource })
	for _, series := range all {
		if position, known := reader.Types.Index(v.resource); known {
			series.Resource = position
		}
		drawn := v.plot(series, reader.Types[series.Resource])
		if (v.partitions == nil || slices.Contains(v.partitions, series.Partition)) && drawn.Scale != nil {
			plots = append(plots, drawn)
		}
	}
	return plots, err
}

// plot has no scale if there is nothing to draw. Its width is in seconds.
func (v demandView) plot(series demand.Series, kind resource.Type) titledPlot {
	p := titledPlot{Title: kind.Name + " on " + series.Partition}
	of := func(amounts ledger.Amounts) float64 { return report.Hours(kind, 3600*amounts.At(series.Resource)) }
	var highest float64
	for _, point := range series.Points {
		highest = max(highest, of(point.Peak), of(point.Guarantee))
	}
	// Guarantees that were added and taken away leave a rounding error.
	if highest < 1e-6 {
		return p
	}
	top := p.scaleTo(highest, map[bool]string{true: "GiB"}[kind.Unit.IsBytes()])
	p.Width = max(int64(v.to.Sub(v.from).Seconds()), 1)
	place := func(t time.Time) int64 { return min(max(int64(t.Sub(v.from).Seconds()), 0), p.Width) }
	height := func(amounts ledger.Amounts) float64 { return 100 * of(amounts) / top }
	held, waiting := &layer{Name: "held", Class: "held"}, &layer{Name: "waiting", Class: "accent"}
	peak, gaps, guarantee := &layer{Name: "peak", Class: "peak"}, gapLayer(), guaranteeLayer()
	var drawnTo int64
	for _, point := range series.Points {
		from, to := place(point.From), place(point.To)
		if from-drawnTo > p.Width/demandPoints/2 {
			gaps.box(drawnTo, from, 0, 100)
		}
		held.box(from, to, 0, height(point.Allocated))
		waiting.box(from, to, height(point.Allocated), height(point.Demand))
		peak.box(from, to, height(point.Demand), height(point.Peak))
		guarantee.line(from, to, height(point.Guarantee))
		drawnTo = to
	}
	p.add(held, waiting, peak, gaps, guarantee)
	p.Label = fmt.Sprintf("Demand for %s against the guarantee", p.Title)
	layout := "2 Jan"
	if v.to.Sub(v.from) < 3*24*time.Hour {
		layout = "2 Jan 15:04"
	}
	for _, at := range []time.Time{v.from, v.from.Add(v.to.Sub(v.from) / 2), v.to.Add(-time.Second)} {
		p.Times = append(p.Times, at.Format(layout))
	}
	return p
}

// queueDemand is the part of a queue's page that comes from the ledger.
type queueDemand struct {
	Plots         []titledPlot
	Link, Problem string
	MadeUp        bool
}

// keptDemands spares the ledger the refreshes of the queues' pages.
type keptDemands struct {
	mutex  sync.Mutex
	since  time.Time
	queues map[string]queueDemand
}

// demandOfQueue gives nothing without a ledger. One that cannot be read leaves the rest of the page as it is.
func (p *Pages) demandOfQueue(ctx context.Context, path string) queueDemand {
	if p.options.ledger() == "" {
		return queueDemand{}
	}
	kept, now := &p.demands, time.Now().UTC()
	kept.mutex.Lock()
	defer kept.mutex.Unlock()
	if now.Sub(kept.since).Abs() > demandReuse || len(kept.queues) >= maxKeptDemands {
		kept.since, kept.queues = now, map[string]queueDemand{}
	}
	if found, known := kept.queues[path]; known {
		return found
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), demandTimeout)
	defer cancel()
	found := queueDemand{Link: newAddress("usage", nil).with(report.ByQueue, path)}
	view := demandView{from: now.Add(-recentDemand), to: now, leaves: func(leaf string) bool { return isWithin(leaf, path) }}
	err := p.withLedger(ctx, func(file *ledger.Ledger) (err error) {
		if found.Plots, err = view.plots(ctx, file); err == nil {
			found.MadeUp, err = file.Simulated(ctx)
		}
		return err
	})
	if err != nil {
		found.Problem = sentence(err)
	}
	kept.queues[path] = found
	return found
}
