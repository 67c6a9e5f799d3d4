package check

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// WriteJSON writes the report as one JSON object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// WriteText writes what changes, and then the findings and their count, so that those stay on the screen.
// Beside a live cluster it leaves out the amounts that stay as they are, unless all are wanted.
func (r *Report) WriteText(w io.Writer, all bool) error {
	out := bufio.NewWriter(w)
	for _, line := range r.Lead {
		fmt.Fprintln(out, wording.Printable(line))
	}
	if len(r.Lead) > 0 {
		fmt.Fprintln(out)
	}
	if len(r.Amounts) > 0 {
		if err := r.writeAmounts(out, all); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	for _, f := range r.Findings {
		position := f.File
		if f.Line > 0 {
			position += ":" + strconv.Itoa(f.Line)
		}
		fmt.Fprintf(out, "%s: %s: %s [%s]\n", wording.Printable(position), f.Severity, wording.Printable(f.Message), f.Rule)
		if f.Key != "" {
			fmt.Fprintf(out, "  key: %s\n", wording.Printable(f.Key))
		}
		fmt.Fprintf(out, "  fix: %s\n", wording.Printable(f.Fix))
		if len(f.Also) > 0 {
			fmt.Fprintf(out, "  also: %s\n", wording.Printable(f.others()))
		}
		fmt.Fprintln(out)
	}
	for _, rule := range slices.Sorted(maps.Keys(r.LeftOut)) {
		fmt.Fprintf(out, "Not listed: %d more of the rule %s.\n", r.LeftOut[rule], rule)
	}
	for _, item := range r.NotChecked {
		fmt.Fprintln(out, "Not checked:", wording.Printable(item))
	}
	fmt.Fprintf(out, "%s, %s\n", wording.Plural(r.Errors, string(Error)), wording.Plural(r.Warnings, string(Warning)))
	return out.Flush()
}

func (r *Report) writeAmounts(w io.Writer, all bool) error {
	live := slices.ContainsFunc(r.Amounts, func(a Amount) bool { return a.TodayGuaranteed != nil || a.TodayMax != nil })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	header := "QUEUE\tPARTITION\tRESOURCE\tGUARANTEE\tMAXIMUM"
	if live {
		header += "\tGUARANTEE TODAY\tMAXIMUM TODAY\tALLOCATED\tCHANGE"
	}
	changed := slices.DeleteFunc(slices.Clone(r.Amounts), func(a Amount) bool { return a.change() == "-" })
	rows := r.Amounts
	if live && !all {
		rows = changed
	}
	if len(rows) > 0 {
		fmt.Fprintln(table, header)
	}
	for _, a := range rows {
		cells := []string{wording.Printable(a.Queue), wording.Printable(a.Partition), wording.Printable(a.Resource),
			formatAmount(a.Guaranteed, a.Unit), formatAmount(a.Max, a.Unit)}
		if live {
			cells = append(cells, formatAmount(a.TodayGuaranteed, a.Unit), formatAmount(a.TodayMax, a.Unit),
				formatAmount(a.TodayAllocated, a.Unit), a.change())
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if live && len(changed) == 0 {
		fmt.Fprintln(table, "Every guarantee and maximum stays as it is.")
	}
	if hidden := len(r.Amounts) - len(rows); hidden > 0 {
		fmt.Fprintf(table, "Not shown: %s with no change. --all lists them.\n", wording.Plural(hidden, "row"))
	}
	return table.Flush()
}

func (a Amount) change() string {
	switch {
	case a.Guaranteed == nil:
		return "removed"
	case a.TodayGuaranteed == nil && a.TodayMax == nil:
		return "new"
	case a.TodayGuaranteed != nil && *a.TodayGuaranteed != *a.Guaranteed, a.TodayMax != nil && *a.TodayMax != *a.Max:
		return "changed"
	}
	return "-"
}

func formatAmount(amount *int64, unit resource.Unit) string {
	switch {
	case amount == nil:
		return "-"
	case *amount == 0:
		return "0"
	}
	return strconv.FormatInt(*amount, 10) + string(unit)
}
