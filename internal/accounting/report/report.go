// Package report adds up the usage in one or more ledgers over a period, and writes it as a table, CSV or JSON.
//
// It holds one application at a time, so its memory follows the number of lines and of waits, not the ledgers' size.
package report

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// What a report can have its lines by.
const (
	ByQueue       = "queue"
	ByTeam        = "team"
	ByUser        = "user"
	ByApplication = "application"
)

// Period is from the start of one UTC day to the end of another.
type Period struct {
	From, To time.Time
}

// End is the first moment after the period.
func (p Period) End() time.Time { return p.To.AddDate(0, 0, 1) }

// Query says what to report.
type Query struct {
	Period
	By string
	// Team gives a queue's team, for ByTeam.
	Team func(queue string) string
	Now  time.Time
}

// Line is the usage of one queue, team or user, or of one application in one queue.
type Line struct {
	// Labels has a value for each of the report's Columns.
	Labels                     []string
	Consumed, PreemptedSeconds cluster.Amounts
	// Jobs counts the applications that ended in the period, and Failed and Killed are among them.
	Jobs, Failed, Killed int64
	// waits are those of the applications that were launched in the period, in seconds.
	waits []float64
}

// Waits returns the median and the 95th percentile. Between two waits it interpolates, as a spreadsheet does.
func (l *Line) Waits() (median, p95 cluster.Optional[float64]) {
	if len(l.waits) == 0 {
		return median, p95
	}
	slices.Sort(l.waits)
	quantile := func(q float64) cluster.Optional[float64] {
		rank := q * float64(len(l.waits)-1)
		below, above := l.waits[int(rank)], l.waits[int(math.Ceil(rank))]
		return cluster.Some(math.Round((below+(above-below)*(rank-math.Floor(rank)))*1000) / 1000)
	}
	return quantile(0.5), quantile(0.95)
}

// Report is a query on some ledgers.
type Report struct {
	Query
	// Types are the resources that the ledgers know.
	Types resource.Types
	// Total and Gaps are complete once the lines have been read.
	Total Line
	Gaps  []Gap

	reader *ledger.Reader
}

// New reads what the ledgers cover.
func New(ctx context.Context, ledgers []*ledger.Ledger, query Query) (*Report, error) {
	reader, err := ledger.NewReader(ctx, ledgers)
	if err != nil {
		return nil, err
	}
	gaps := findGaps(reader.Contents, query.From, query.End(), query.Now)
	return &Report{Query: query, Types: reader.Types, Gaps: gaps, reader: reader}, nil
}

// Columns names the lines' labels.
func (r *Report) Columns() []string {
	if r.By == ByApplication {
		return []string{"application", "name", "user", "queue"}
	}
	return []string{r.By}
}

// Lines reads the ledgers, and hands over each line in order of its labels. It can be called once.
func (r *Report) Lines(ctx context.Context, take func(*Line) error) error {
	var hidden int64
	lines := map[string]*Line{}
	for a, err := range r.reader.Applications(ctx, ledger.Selection{From: r.From, To: r.End(), Details: r.By == ByApplication}) {
		if err != nil {
			return err
		}
		if a.Hidden {
			hidden++
		}
		r.add(a, func(queue string) *Line { return r.lineOf(lines, a, queue) })
		r.add(a, func(string) *Line { return &r.Total })
		if r.By != ByApplication {
			continue
		}
		if err := flush(lines, take); err != nil {
			return err
		}
	}
	if hidden > 0 {
		r.Gaps = append(r.Gaps, newGap(r.From, r.End(), "hidden", hidden))
	}
	return flush(lines, take)
}

func (r *Report) add(a *ledger.Application, lineOf func(queue string) *Line) {
	for _, run := range a.Usage {
		if share := run.Share(r.From, r.End()); share > 0 {
			line := lineOf(run.Queue)
			for i, kind := range r.Types {
				line.Consumed = tracker.Add(line.Consumed, cluster.Amounts{kind.Name: share * run.Consumed.At(i)})
				line.PreemptedSeconds = tracker.Add(line.PreemptedSeconds, cluster.Amounts{kind.Name: share * run.Preempted.At(i)})
			}
		}
	}
	within := func(t time.Time) bool { return !t.Before(r.From) && t.Before(r.End()) }
	if a.Wait.Known && within(a.WaitCountsAt()) {
		line := lineOf(a.LaunchedIn.Queue)
		line.waits = append(line.waits, a.Wait.Value.Seconds())
	}
	if a.FinalStatus != "" && within(a.Ended) {
		line := lineOf(a.Queue)
		line.Jobs++
		switch a.FinalStatus {
		case "failed":
			line.Failed++
		case "killed":
			line.Killed++
		}
	}
}

func (r *Report) lineOf(lines map[string]*Line, a *ledger.Application, queue string) *Line {
	key := queue
	switch r.By {
	case ByUser:
		key = a.User
	case ByTeam:
		key = r.Team(queue)
	}
	line := lines[key]
	if line == nil {
		line = &Line{Labels: []string{key}}
		if r.By == ByApplication {
			line.Labels = []string{a.ID, a.Name, a.User, queue}
		}
		lines[key] = line
	}
	return line
}

func flush(lines map[string]*Line, take func(*Line) error) error {
	for _, key := range slices.Sorted(maps.Keys(lines)) {
		if err := take(lines[key]); err != nil {
			return err
		}
	}
	clear(lines)
	return nil
}

// hours turns resource-seconds in base units into hours, of GiB for a size.
func hours(kind resource.Type, amounts cluster.Amounts) float64 {
	if kind.Unit.IsBytes() {
		return amounts[kind.Name] / (1 << 30) / time.Hour.Seconds()
	}
	return amounts[kind.Name] / time.Hour.Seconds()
}

// hoursUnit is the unit of hours.
func hoursUnit(kind resource.Type) string {
	if kind.Unit.IsBytes() {
		return "gib_hours"
	}
	return "hours"
}
