package status

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const maxUsageRows = 100

// usageSums are a report's lines, added up by its first key and by time.
type usageSums struct {
	*report.Report
	// largest are the first of all the rows, of which there are count.
	largest []*usageRow
	count   int
	// times are the days or months of the period, and byTime has those with usage.
	times  []string
	byTime map[string]*report.Line
}

// usageRow is all the lines that have one label.
type usageRow struct {
	report.Line
	parts []*report.Line
}

func timeOf(line *report.Line) string { return line.Labels[len(line.Labels)-1] }

func addLine(sum, line *report.Line) {
	sum.Consumed, sum.Preempted = sum.Consumed.Plus(line.Consumed), sum.Preempted.Plus(line.Preempted)
	sum.Cost, sum.PreemptedCost = sum.Cost+line.Cost, sum.PreemptedCost+line.PreemptedCost
	sum.Jobs, sum.Failed, sum.Waits = sum.Jobs+line.Jobs, sum.Failed+line.Failed, append(sum.Waits, line.Waits...)
}

// sumUsage reads the ledger once. Its memory follows the rows that it keeps, and not the number of applications.
func sumUsage(ctx context.Context, r *report.Report, q usageQuery) (*usageSums, error) {
	sums := &usageSums{Report: r, byTime: map[string]*report.Line{}}
	for _, day := range q.Days() {
		sums.times = append(sums.times, day.Format(map[string]string{report.ByDay: time.DateOnly, report.ByMonth: "2006-01"}[q.step()]))
	}
	sums.times = slices.Compact(sums.times)
	for _, at := range sums.times {
		sums.byTime[at] = &report.Line{}
	}
	var row *usageRow
	err := r.Lines(ctx, func(line *report.Line) error {
		if row == nil || row.Labels[0] != line.Labels[0] {
			if len(sums.largest) >= 10*maxUsageRows {
				sums.keepLargest()
			}
			row = &usageRow{Line: report.Line{Labels: line.Labels}}
			sums.largest, sums.count = append(sums.largest, row), sums.count+1
		}
		row.parts = append(row.parts, line)
		addLine(&row.Line, line)
		addLine(sums.byTime[timeOf(line)], line)
		return nil
	})
	sums.keepLargest()
	return sums, err
}

// keepLargest goes by the first of the measures in which two rows differ.
func (s *usageSums) keepLargest() {
	measures := s.measures()
	slices.SortStableFunc(s.largest, func(a, b *usageRow) (order int) {
		for _, m := range measures {
			order = cmp.Or(order, cmp.Compare(m.of(&b.Line), m.of(&a.Line)))
		}
		return order
	})
	s.largest = slices.Delete(s.largest, min(len(s.largest), maxUsageRows), len(s.largest))
}

// measure is one figure of a line: its cost, or its hours of one resource.
type measure struct {
	// Name is empty for the cost.
	Name, Title, Unit string
	decimals          int
	of                func(*report.Line) float64
}

func (m measure) text(line *report.Line) string { return groupDigits(m.of(line), m.decimals) }

// measures has the cost first, if there are prices, then GPUs and the other custom resources that were used.
func (s *usageSums) measures() (all []measure) {
	for i, kind := range s.Types {
		m := measure{
			Name: kind.Name, Title: kind.Name, Unit: "hours", decimals: 1,
			of: func(line *report.Line) float64 { return report.Hours(kind, line.Consumed.At(i)) },
		}
		if kind.Unit.IsBytes() {
			m.Unit = "GiB-hours"
		}
		if m.of(&s.Total) < 10 {
			m.decimals = 2
		}
		switch {
		case i < resource.FirstCustom:
			all = append(all, m)
		case m.of(&s.Total) == 0:
		case isGPU(kind.Name):
			all = slices.Insert(all, 0, m)
		default:
			all = slices.Insert(all, len(all)-resource.FirstCustom, m)
		}
	}
	if s.Priced() {
		cost := func(line *report.Line) float64 { return float64(line.Cost) / 100 }
		all = slices.Insert(all, 0, measure{Title: "Cost", Unit: s.Policy.Currency(), decimals: 2, of: cost})
	}
	return all
}

// figures is a table of lines.
type figures struct {
	Key     string
	Columns []measure
	Rows    []figureRow
}

type figureRow struct {
	Name, Detail, Link string
	// Class is that of the row's layer in the charts, if it has one.
	Class   string
	IsTotal bool
	Cells   []figure
}

type figure struct{ Label, Text string }

func newFigures(key string, measures []measure) figures {
	return figures{Key: key, Columns: slices.Concat(measures, []measure{
		{Title: "Jobs", Unit: "ended"}, {Title: "Failed"}, {Title: "Wait", Unit: "median"}, {Title: "Wait", Unit: "95th percentile"},
	})}
}

func (f *figures) add(row figureRow, line *report.Line) {
	waits := line.Waits.Summary()
	counts := []string{groupDigits(float64(line.Jobs), 0), groupDigits(float64(line.Failed), 0), formatWait(waits.Median), formatWait(waits.P95)}
	for _, column := range f.Columns {
		cell := figure{Label: strings.TrimSuffix(column.Title+", "+column.Unit, ", ")}
		if column.of != nil {
			cell.Text = column.text(line)
		} else {
			cell.Text, counts = counts[0], counts[1:]
		}
		row.Cells = append(row.Cells, cell)
	}
	f.Rows = append(f.Rows, row)
}

func formatWait(seconds *float64) string {
	switch {
	case seconds == nil:
		return "–"
	case *seconds < 10:
		return strconv.FormatFloat(*seconds, 'f', 0, 64) + " s"
	case *seconds >= 2*60*60:
		return strconv.FormatFloat(*seconds/3600, 'f', 1, 64) + " h"
	}
	return wording.Duration(time.Duration(*seconds * float64(time.Second)))
}

// groupDigits writes a number that is not negative with commas between its thousands.
func groupDigits(value float64, decimals int) string {
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
