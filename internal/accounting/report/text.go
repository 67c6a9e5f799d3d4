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
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// alignedLines is how many lines of a table are aligned together, which takes keeping them in memory.
const alignedLines = 5000

func (r *Report) header() []string {
	header := r.Columns()
	for _, prefix := range []string{"", "preempted_"} {
		for _, kind := range r.Types {
			header = append(header, prefix+kind.Name+"_"+hoursUnit(kind))
		}
	}
	return append(header, "jobs", "failed", "killed", "wait_median_seconds", "wait_p95_seconds")
}

// appendValues appends a line's values in the order of the header. A wait that is not known is empty.
func (r *Report) appendValues(cells []string, line *Line, decimals int) []string {
	for _, amounts := range [...]cluster.Amounts{line.Consumed, line.PreemptedSeconds} {
		for _, kind := range r.Types {
			cells = append(cells, strconv.FormatFloat(hours(kind, amounts), 'f', decimals, 64))
		}
	}
	for _, count := range [...]int64{line.Jobs, line.Failed, line.Killed} {
		cells = append(cells, strconv.FormatInt(count, 10))
	}
	median, p95 := line.Waits()
	if !median.Known {
		return append(cells, "", "")
	}
	return append(cells, strconv.FormatFloat(median.Value, 'f', -1, 64), strconv.FormatFloat(p95.Value, 'f', -1, 64))
}

// WriteCSV writes a header and the lines. The gaps have no place in it: see WriteGaps.
func (r *Report) WriteCSV(ctx context.Context, to io.Writer) error {
	guard := newSpreadsheetGuard()
	out := csv.NewWriter(to)
	var cells []string
	setNames := func(names []string) {
		cells = cells[:0]
		for _, name := range names {
			cells = append(cells, guard.text(name))
		}
	}
	setNames(r.header())
	if err := out.Write(cells); err != nil {
		return err
	}
	err := r.Lines(ctx, func(line *Line) error {
		setNames(line.Labels)
		cells = r.appendValues(cells, line, -1)
		return out.Write(cells)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

// WriteTable writes the lines, their total and the gaps for a terminal.
func (r *Report) WriteTable(ctx context.Context, to io.Writer) error {
	buffered := bufio.NewWriter(to)
	fmt.Fprintf(buffered, "Usage by %s from %s to %s (UTC)\n\n", r.By, r.From.Format(time.DateOnly), r.To.Format(time.DateOnly))
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	writeCells := func(cells []string) error {
		for i, cell := range cells {
			cells[i] = wording.Printable(cell)
			if cell == "" {
				cells[i] = "-"
			}
		}
		_, err := io.WriteString(table, strings.Join(cells, "\t")+"\n")
		return err
	}
	if err := writeCells(r.header()); err != nil {
		return err
	}
	written := 0
	err := r.Lines(ctx, func(line *Line) error {
		written++
		if written%alignedLines == 0 {
			_ = table.Flush() // The buffer keeps the error.
		}
		return writeCells(r.appendValues(slices.Clone(line.Labels), line, 3))
	})
	if err != nil {
		return err
	}
	total := make([]string, len(r.Columns()))
	total[0] = "(total)"
	if err := writeCells(r.appendValues(total, &r.Total, 3)); err != nil {
		return err
	}
	_ = table.Flush() // The buffer keeps the error.
	fmt.Fprintln(buffered)
	if len(r.Gaps) == 0 {
		fmt.Fprintln(buffered, "Up to now, the period is covered without a gap.")
	}
	r.WriteGaps(buffered)
	return buffered.Flush()
}

// WriteGaps writes a line for each gap.
func (r *Report) WriteGaps(to io.Writer) {
	for _, gap := range r.Gaps {
		fmt.Fprintf(to, "Gap from %s\n", gap)
	}
}
