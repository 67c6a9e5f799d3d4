package status

import (
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
)

// usagePage is the content of /usage.
type usagePage struct {
	Subject, Period string
	Form            usageForm
	Periods, Keys   []choice
	Filters         []choice
	// Empty is true if nothing was used, waited for or ended.
	Empty  bool
	Priced bool
	Tiles  []tile
	Charts []titledPlot
	Demand []titledPlot
	// Rows is by the chosen key, and has Shown of Count rows. Times is by day or month.
	Rows, Times             figures
	Shown, Count            int
	RowsCSV, TimesCSV       string
	Gaps, Warnings          []string
	GapCount                int
	Applications, QueuePage string
	NamesHidden             bool
}

// usageForm has what is chosen, what is offered, and the parts of the address that the form has to pass on.
type usageForm struct {
	From, To, Zone, Team, Queue string
	Teams, Queues               []string
	Kept                        [][2]string
}

// tile is one headline figure.
type tile struct{ Title, Value, Unit, Note string }

func newUsagePage(s *usageSums, q usageQuery, options Options) *usagePage {
	measures := s.measures()
	page := &usagePage{
		Subject: strings.Join(slices.Concat(q.Where[report.ByTeam], q.Where[report.ByQueue]), ", "), Period: q.String(),
		Form: newUsageForm(s, q), Periods: q.periodChoices(), Keys: q.keyChoices(options), Filters: q.otherFilters(),
		Empty: s.count == 0, Priced: s.Priced(), Tiles: s.tiles(measures), Charts: s.charts(measures, q),
		Rows: newFigures(q.key(), measures), Times: newFigures(q.step(), measures), Shown: len(s.largest), Count: s.count,
		RowsCSV: q.address.with("format", "csv", "rows", "totals"), TimesCSV: q.address.with("format", "csv"),
		GapCount: len(s.Gaps), NamesHidden: options.hidesNames(),
	}
	if queue := page.Form.Queue; queue != "" {
		page.QueuePage = queueLink(queue)
		page.Applications = newAddress("applications", nil).with(
			"queue", queue, "from", page.Form.From, "to", page.Form.To, "time-zone", page.Form.Zone)
	}
	for i, row := range s.largest {
		shown := figureRow{Name: rowName(q.key(), row.Labels[0]), Link: q.narrowedTo(row.Labels[0], options), Class: rowClass(i)}
		if q.key() == report.ByApplication {
			shown.Detail = shortName(row.Labels[1]) + " by " + shortName(row.Labels[2])
		}
		page.Rows.add(shown, &row.Line)
	}
	page.Rows.add(figureRow{Name: "Total", IsTotal: true}, &s.Total)
	for _, at := range s.times {
		if line := s.byTime[at]; line.Consumed != nil || line.Jobs > 0 || line.Waits != nil {
			page.Times.add(figureRow{Name: at, Link: q.address.with("period", at, "from", "", "to", "")}, line)
		}
	}
	for _, gap := range s.Gaps[:min(len(s.Gaps), maxGaps)] {
		page.Gaps = append(page.Gaps, gap.In(q.From.Location()))
	}
	for _, warning := range s.Warnings {
		// A notice at the top says that.
		if warning.Reason != report.WarningSimulated {
			page.Warnings = append(page.Warnings, warning.Text)
		}
	}
	return page
}

func newUsageForm(s *usageSums, q usageQuery) usageForm {
	form := usageForm{
		From: q.From.Format(time.DateOnly), To: q.To.Format(time.DateOnly), Zone: q.address.Get("time-zone"),
		Team: q.address.Get(report.ByTeam), Queue: q.address.Get(report.ByQueue),
	}
	teams := append(teamsOf(q.Policy), form.Team)
	for _, row := range s.largest {
		if q.key() == report.ByTeam {
			teams = append(teams, row.Labels[0])
		}
	}
	form.Teams = sortedNames(teams)
	form.Kept = q.address.without("from", "to", "period", "time-zone", report.ByTeam, report.ByQueue)
	return form
}

// charts has one of the cost, if there are prices, and one of the chosen resource.
func (s *usageSums) charts(measures []measure, q usageQuery) (charts []titledPlot) {
	if s.Priced() {
		charts, measures = append(charts, s.chart(measures[0], q)), measures[1:]
	}
	chosen := max(slices.IndexFunc(measures, func(m measure) bool { return m.Name == q.address.Get("resource") }), 0)
	used := s.chart(measures[chosen], q)
	for i, m := range measures {
		used.Choices = append(used.Choices, choice{Label: m.Name, Link: q.address.with("resource", m.Name), Chosen: i == chosen})
	}
	return append(charts, used)
}

func (s *usageSums) tiles(measures []measure) (tiles []tile) {
	lost := &report.Line{Consumed: s.Total.Preempted, Cost: s.Total.PreemptedCost}
	main := measures[0]
	for _, m := range measures[:2] {
		tiles = append(tiles, tile{Title: m.Title, Value: m.text(&s.Total), Unit: m.Unit})
	}
	waits := s.Total.Waits.Summary()
	tiles = append(tiles,
		tile{Title: "Jobs ended", Value: groupDigits(float64(s.Total.Jobs), 0), Note: groupDigits(float64(s.Total.Failed), 0) + " failed"},
		tile{Title: "Wait, 95th percentile", Value: formatWait(waits.P95), Note: "median " + formatWait(waits.Median)},
		tile{Title: "Lost to preemption", Value: main.text(lost), Unit: main.Unit, Note: strings.TrimSpace(main.Name + " in the total")})
	if len(s.Idle) > 0 {
		tiles = append(tiles,
			tile{Title: "Idle capacity", Value: main.text(s.IdleTotal()), Unit: main.Unit, Note: strings.TrimSpace(main.Name + " not in the total")})
	}
	return tiles
}
