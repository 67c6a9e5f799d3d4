package plan

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// amountColumns names the amounts of a queue, in the order of amountsOf.
func amountColumns() []string {
	return []string{"guarantee", "unused_guarantee", "demand_mean", "demand_p95", "demand_peak"}
}

func amountsOf(q *demand.Queue) []ledger.Amounts {
	return []ledger.Amounts{q.Guarantee, q.Unused, q.DemandMean, q.DemandP95, q.DemandPeak}
}

// WriteNotes writes the warnings and the findings.
func (p *Plan) WriteNotes(to io.Writer) {
	for _, warning := range p.Warnings {
		fmt.Fprintln(to, "Warning:", wording.Printable(warning))
	}
	if len(p.Warnings) > 0 && len(p.Findings) > 0 {
		fmt.Fprintln(to)
	}
	for _, finding := range p.Findings {
		fmt.Fprintln(to, wording.Printable(finding))
	}
}

// WriteTable writes the notes and the tables for a terminal.
func (p *Plan) WriteTable(to io.Writer) error {
	buffered := bufio.NewWriter(to)
	p.WriteNotes(buffered)
	fmt.Fprintf(buffered, "\nRecorded from %s\n\n", p.Period)
	p.writeRecorded(report.NewTable(buffered))
	p.writeReplays(buffered)
	return buffered.Flush()
}

// writeRecorded shows each queue's main resource. It writes to a buffer, which keeps any error.
func (p *Plan) writeRecorded(table report.Table) {
	_ = table.Row("queue", "partition", "resource", "guarantee", "unused", "demand_mean", "demand_p95", "demand_peak",
		"waiting", "reason", "jobs", "wait_median", "wait_p95")
	for _, q := range p.History.Queues {
		kind := p.History.Types[q.Resource]
		cells := []string{q.Queue, q.Partition, kind.Name}
		for _, amounts := range amountsOf(q) {
			if cells = append(cells, ""); q.Observed > 0 {
				cells[len(cells)-1] = demand.Amount(kind, amounts.At(q.Resource))
			}
		}
		_ = table.Row(append(cells, demand.Percent(q.WaitingShare()), string(q.MainReason().Name), strconv.Itoa(q.Waits.Jobs),
			waitInWords(q.Waits.Median), waitInWords(q.Waits.P95))...)
	}
	_ = table.Flush()
}

func waitInWords(seconds *float64) string {
	switch {
	case seconds == nil:
		return ""
	case *seconds == 0:
		return "0 s"
	}
	return wording.Duration(time.Duration(*seconds * float64(time.Second)))
}

// WriteCSV writes a header and a line for each queue. The rest has no place in it: see WriteNotes.
func (p *Plan) WriteCSV(to io.Writer) error {
	guard := report.NewSpreadsheetGuard()
	header := []string{"queue", "partition", "verdict", "waiting_share", "reason"}
	sides := []string{"recorded"}
	if slices.ContainsFunc(p.Queues, func(q *Queue) bool { return q.Replayed != nil }) {
		sides = append(sides, "replayed")
	}
	if slices.ContainsFunc(p.Queues, func(q *Queue) bool { return q.Changed != nil }) {
		sides = []string{"recorded", "replayed", "changed"}
	}
	for _, side := range sides {
		header = append(header, side+"_jobs", side+"_wait_mean_seconds", side+"_wait_median_seconds", side+"_wait_p95_seconds")
	}
	for _, kind := range p.History.Types {
		for _, name := range amountColumns() {
			if name = kind.Name + "_" + name; kind.Unit.IsBytes() {
				name += "_gib"
			}
			header = append(header, guard.Text(name))
		}
	}
	lines := [][]string{header}
	for _, q := range p.Queues {
		recorded := q.recorded()
		cells := []string{
			guard.Text(q.Queue), guard.Text(q.Partition), string(recorded.Verdict),
			report.Number(new(rounded(recorded.WaitingShare()))), string(recorded.MainReason().Name),
		}
		for _, side := range []*Outcome{{Waits: replay.Waits{WaitSummary: recorded.Waits}}, q.Replayed, q.Changed}[:len(sides)] {
			cells = append(cells, waitCells(side)...)
		}
		lines = append(lines, append(cells, p.amountCells(recorded)...))
	}
	return csv.NewWriter(to).WriteAll(lines)
}

func waitCells(o *Outcome) []string {
	if o == nil {
		return make([]string, 4)
	}
	return []string{strconv.Itoa(o.Jobs), report.Number(o.Mean), report.Number(o.Median), report.Number(o.P95)}
}

func (p *Plan) amountCells(q *demand.Queue) (cells []string) {
	for i, kind := range p.History.Types {
		for _, amounts := range amountsOf(q) {
			if cells = append(cells, ""); q.Observed > 0 {
				// What is held for an hour gives as many hours, and those are in GiB for a size.
				cells[len(cells)-1] = report.Number(new(rounded(report.Hours(kind, amounts.At(i)*time.Hour.Seconds()))))
			}
		}
	}
	return cells
}
