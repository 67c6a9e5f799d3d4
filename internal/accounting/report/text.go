package report

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// alignedLines is how many lines of a table are aligned together, which takes keeping them in memory.
const alignedLines = 5000

// column is one of those after the labels.
type column struct {
	name string
	cell func(*Line, WaitSummary) string
}

// hourColumns are those of the usage, or of the part that was preempted.
func (r *Report) hourColumns(preempted bool, decimals int) (columns []column) {
	for i, kind := range r.Types {
		name := kind.Name + "_" + hoursUnit(kind)
		if preempted {
			name = "preempted_" + name
		}
		columns = append(columns, column{name, func(l *Line, _ WaitSummary) string {
			seconds := l.Consumed.At(i)
			if preempted {
				seconds = l.Preempted.At(i)
			}
			return strconv.FormatFloat(Hours(kind, seconds), 'f', decimals, 64)
		}})
	}
	return columns
}

func (r *Report) costColumns() []column {
	if !r.Priced() {
		return nil
	}
	return []column{
		{"cost", func(l *Line, _ WaitSummary) string { return l.Cost.String() }},
		{"preempted_cost", func(l *Line, _ WaitSummary) string { return l.PreemptedCost.String() }},
	}
}

func jobColumns() []column {
	return []column{
		{"jobs", func(l *Line, _ WaitSummary) string { return strconv.FormatInt(l.Jobs, 10) }},
		{"failed", func(l *Line, _ WaitSummary) string { return strconv.FormatInt(l.Failed, 10) }},
		{"killed", func(l *Line, _ WaitSummary) string { return strconv.FormatInt(l.Killed, 10) }},
		{"wait_median_seconds", func(_ *Line, w WaitSummary) string { return Number(w.Median) }},
		{"wait_p95_seconds", func(_ *Line, w WaitSummary) string { return Number(w.P95) }},
	}
}

// Number writes a cell, which is empty if the value is not known.
func Number(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', -1, 64)
}

func (r *Report) header(columns []column) []string {
	header := r.Columns()
	for _, c := range columns {
		header = append(header, c.name)
	}
	return header
}

func appendCells(cells []string, columns []column, line *Line) []string {
	waits := line.Waits.Summary()
	for _, c := range columns {
		cells = append(cells, c.cell(line, waits))
	}
	return cells
}

// WriteCSV writes a header and the lines. The rest has no place in it: see WriteNotes.
func (r *Report) WriteCSV(ctx context.Context, to io.Writer) error {
	columns := slices.Concat(r.hourColumns(false, -1), r.hourColumns(true, -1), jobColumns(), r.costColumns())
	guard, out := NewSpreadsheetGuard(), csv.NewWriter(to)
	cells := r.header(columns)
	for i, name := range cells {
		cells[i] = guard.Text(name)
	}
	if err := out.Write(cells); err != nil {
		return err
	}
	err := r.Lines(ctx, func(line *Line) error {
		cells = cells[:0]
		for i, label := range line.Labels {
			if r.columns[i] != ByDay && r.columns[i] != ByMonth {
				label = guard.Text(label)
			}
			cells = append(cells, label)
		}
		return out.Write(appendCells(cells, columns, line))
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// Table aligns cells for a terminal.
type Table struct{ *tabwriter.Writer }

// NewTable returns a table, which is written when it is flushed.
func NewTable(to io.Writer) Table { return Table{tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)} }

// Row adds a row, with a dash for an empty cell.
func (t Table) Row(cells ...string) error {
	for i, cell := range cells {
		if cells[i] = wording.Printable(cell); cell == "" {
			cells[i] = "-"
		}
	}
	_, err := io.WriteString(t, strings.Join(cells, "\t")+"\n")
	return err
}

// WriteTable writes the lines, their total and the notes for a terminal.
func (r *Report) WriteTable(ctx context.Context, to io.Writer) error {
	columns := slices.Concat(r.hourColumns(false, 3), r.hourColumns(true, 3), jobColumns())
	if r.Priced() {
		columns = slices.Concat(r.costColumns(), r.hourColumns(false, 3), jobColumns())
	}
	buffered := bufio.NewWriter(to)
	fmt.Fprintf(buffered, "%s\n\n", wording.Printable(r.title()))
	table, written := NewTable(buffered), 0
	_ = table.Row(r.header(columns)...) // Here and below, the buffer keeps the error.
	err := r.Lines(ctx, func(line *Line) error {
		if written++; written%alignedLines == 0 {
			_ = table.Flush()
		}
		return table.Row(appendCells(slices.Clone(line.Labels), columns, line)...)
	})
	if err != nil {
		return err
	}
	total := make([]string, len(r.columns))
	total[0] = "(total)"
	_ = table.Row(appendCells(total, columns, &r.Total)...)
	_ = table.Flush()
	fmt.Fprintln(buffered)
	if r.From.After(r.Now) {
		fmt.Fprintln(buffered, "The period has not begun yet.")
	} else if len(r.Gaps) == 0 {
		fmt.Fprintln(buffered, "Up to now, the period is covered without a gap.")
	}
	r.WriteNotes(buffered)
	return buffered.Flush()
}

func (r *Report) title() string {
	title := fmt.Sprintf("Usage by %s from %s", strings.Join(r.By, " and "), r.Period)
	for _, f := range r.filters {
		title += fmt.Sprintf(", where %s is %s", f.key, strings.Join(f.values, " or "))
	}
	if currency := r.Policy.Currency(); r.Priced() && currency != "" {
		title += ", with costs in " + currency
	}
	return title
}

// WriteNotes writes a line for each gap, for the idle capacity, and for each warning.
func (r *Report) WriteNotes(to io.Writer) {
	write := func(format string, arguments ...any) {
		fmt.Fprintln(to, wording.Printable(fmt.Sprintf(format, arguments...)))
	}
	for _, gap := range r.Gaps {
		write("Gap from %s", gap.In(r.From.Location()))
	}
	for _, line := range r.Idle {
		if words := HoursInWords(r.Types, line.Consumed); words != "" && r.Priced() {
			write("Idle on %s, and not in the total: %s, for %s.", line.Labels[0], r.money(line.Cost), words)
		} else if words != "" {
			write("Idle on %s: %s.", line.Labels[0], words)
		}
	}
	for _, warning := range r.Warnings {
		write("Warning: %s", warning.Text)
	}
}
