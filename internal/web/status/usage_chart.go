package status

import (
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
)

const (
	// colouredRows is how many colours the style sheet has for rows.
	colouredRows = 6
	// barWidth is the room for one day or month, and barMargin what stays free on each side of its bar.
	barWidth, barMargin = 100, 12
)

// titledPlot is a plot in a card.
type titledPlot struct {
	Title, Unit string
	// Choices lead to the same plot of other resources.
	Choices []choice
	plot
}

func rowClass(position int) string {
	if position >= colouredRows {
		return "others"
	}
	return fmt.Sprint("colour", position)
}

// chart stacks the largest rows for each day or month, and all the others on top of them.
func (s *usageSums) chart(m measure, q usageQuery) titledPlot {
	c := titledPlot{Title: m.Title + " by " + q.step(), Unit: m.Unit}
	c.Label, c.Width = c.Title+". The table below has its figures.", barWidth*int64(len(s.times))
	var highest float64
	positions := map[string]int64{}
	for i, at := range s.times {
		highest, positions[at] = max(highest, m.of(s.byTime[at])), int64(i)
	}
	top := c.scaleTo(highest, "")
	stacked := make([]float64, len(s.times))
	stack := func(l *layer, position int64, value float64) {
		l.box(position*barWidth+barMargin, (position+1)*barWidth-barMargin, 100*stacked[position]/top, 100*(stacked[position]+value)/top)
		stacked[position] += value
	}
	c.add(s.gapLayer(q, c.Width))
	for i, row := range s.largest[:min(len(s.largest), colouredRows)] {
		own := &layer{Name: rowName(q.key(), row.Labels[0]), Class: rowClass(i)}
		for _, part := range row.parts {
			stack(own, positions[timeOf(part)], m.of(part))
		}
		c.add(own)
	}
	if s.count > colouredRows {
		others := &layer{Name: "all others", Class: rowClass(colouredRows)}
		for i, at := range s.times {
			stack(others, int64(i), m.of(s.byTime[at])-stacked[i])
		}
		c.add(others)
	}
	c.Times = s.timeLabels(q)
	return c
}

// timeLabels names the first and the last bar, and the one between them.
func (s *usageSums) timeLabels(q usageQuery) (labels []string) {
	positions := []int{0, len(s.times) - 1}
	if len(s.times) == 1 {
		positions = positions[:1]
	} else if len(s.times)%2 == 1 || len(s.times) > 20 {
		positions = []int{0, (len(s.times) - 1) / 2, len(s.times) - 1}
	}
	for _, position := range positions {
		date, layout := s.times[position], "2 Jan"
		if q.step() == report.ByMonth {
			date, layout = date+"-01", "Jan 2006"
		}
		at, _ := time.Parse(time.DateOnly, date) // It was written in that layout.
		labels = append(labels, at.Format(layout))
	}
	return labels
}

// gapLayer marks the times for which the bars may be too low. Even the shortest stays visible.
func (s *usageSums) gapLayer(q usageQuery, width int64) *layer {
	from, to := q.From, q.End()
	if q.step() == report.ByMonth {
		from, to = from.AddDate(0, 0, 1-from.Day()), q.To.AddDate(0, 0, 1-q.To.Day()).AddDate(0, 1, 0)
	}
	place := func(t time.Time) int64 { return int64(float64(width) * t.Sub(from).Seconds() / to.Sub(from).Seconds()) }
	gaps := &layer{Name: "gap in the ledger", Class: "gap"}
	for _, gap := range s.Gaps[:min(len(s.Gaps), maxGaps)] {
		least := max(width/300, 1)
		left := min(place(gap.From), width-least)
		gaps.box(left, max(place(gap.To), left+least), 0, 100)
	}
	return gaps
}
