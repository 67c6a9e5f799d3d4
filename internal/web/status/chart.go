package status

import (
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// minChartSeconds keeps the first samples after a start from filling the whole width.
const minChartSeconds = 600

// chart is a queue's last hour in one resource. Its width is in seconds.
type chart struct {
	plot
	PeakHeld, PeakWaiting amount
}

// Minutes is the time that the chart spans.
func (c chart) Minutes() int64 { return c.Width / 60 }

// step is a point with its extent, in seconds from the chart's left edge.
type step struct {
	from, to      int64
	held, waiting amount
}

// newChart draws the samples, and at the right edge what the bar shows now, which can be newer than the last of them.
// It returns nil if there are no samples. Its height is the highest point, or the guarantee if that is more.
func newChart(points []point, now time.Time, unit resource.Unit, present bar) *chart {
	if len(points) == 0 {
		return nil
	}
	wholeMinutes := (now.Unix() - points[0].at + 59) / 60 * 60
	c := &chart{plot: plot{Width: min(max(wholeMinutes, minChartSeconds), historySeconds)}}
	edge := c.Width - c.Width/100
	steps := append(stepsOf(points, now.Unix()-c.Width, edge, unit), step{edge, c.Width, present.Held, present.Waiting})
	top := max(present.Guaranteed.declared, 0)
	for _, s := range steps {
		c.PeakHeld, c.PeakWaiting = larger(c.PeakHeld, s.held), larger(c.PeakWaiting, s.waiting)
		top = max(top, max(s.held.declared, 0)+max(s.waiting.declared, 0))
	}
	height := func(a amount) float64 { return 100 * float64(max(a.declared, 0)) / float64(max(top, 1)) }
	held, waiting := &layer{Name: "held", Class: "held"}, &layer{Name: "waiting", Class: "accent"}
	gaps, guarantee := gapLayer(), guaranteeLayer()
	for _, s := range steps {
		if !s.held.Known {
			gaps.box(s.from, s.to, 0, 100)
			continue
		}
		held.box(s.from, s.to, 0, height(s.held))
		if s.waiting.Known {
			waiting.box(s.from, s.to, height(s.held), height(s.held)+height(s.waiting))
		} else {
			gaps.box(s.from, s.to, height(s.held), 100)
		}
	}
	if present.Guaranteed.Positive() {
		guarantee.line(0, c.Width, height(present.Guaranteed))
	}
	c.add(held, waiting, gaps, guarantee)
	c.Label = fmt.Sprintf("Held and waiting in the last %d minutes", c.Minutes())
	c.Scale, c.Times = []string{unit.Words(top), "0"}, []string{fmt.Sprintf("%d min ago", c.Minutes()), "now"}
	return c
}

// stepsOf covers the whole width, with unknown amounts before the first point.
func stepsOf(points []point, left, width int64, unit resource.Unit) []step {
	offset := func(p point) int64 { return min(max(p.at-left, 0), width) }
	steps := []step{{to: offset(points[0])}}
	for i, p := range points {
		amounts := resource.Vector{p.held, p.waiting}
		s := step{from: offset(p), to: width, held: amountOf(amounts, 0, unit), waiting: amountOf(amounts, 1, unit)}
		if i+1 < len(points) {
			s.to = offset(points[i+1])
		}
		if s.to > 0 {
			steps = append(steps, s)
		}
	}
	return steps
}

func larger(a, b amount) amount {
	if b.Known && (!a.Known || b.value > a.value) {
		return b
	}
	return a
}
