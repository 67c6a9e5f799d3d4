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

// WriteText writes the amounts, and then the findings and their count, so that those stay on the screen.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	if len(r.Amounts) > 0 {
		if err := r.writeAmounts(out); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	for _, f := range r.Findings {
		position := f.File
		if f.Line > 0 {
			position += ":" + strconv.Itoa(f.Line)
		}
		fmt.Fprintf(out, "%s: %s: %s [%s]\n  key: %s\n  fix: %s\n", wording.Printable(position), f.Severity,
			wording.Printable(f.Message), f.Rule, wording.Printable(f.Key), wording.Printable(f.Fix))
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

func (r *Report) writeAmounts(w io.Writer) error {
	live := slices.ContainsFunc(r.Amounts, func(a Amount) bool { return a.TodayGuaranteed != nil || a.TodayMax != nil })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	header := "QUEUE\tPARTITION\tRESOURCE\tGUARANTEE\tMAXIMUM"
	if live {
		header += "\tGUARANTEE TODAY\tMAXIMUM TODAY\tALLOCATED\tCHANGE"
	}
	fmt.Fprintln(table, header)
	for _, a := range r.Amounts {
		cells := []string{wording.Printable(a.Queue), wording.Printable(a.Partition), wording.Printable(a.Resource),
			formatAmount(a.Guaranteed, a.Unit), formatAmount(a.Max, a.Unit)}
		if live {
			cells = append(cells, formatAmount(a.TodayGuaranteed, a.Unit), formatAmount(a.TodayMax, a.Unit),
				formatAmount(a.TodayAllocated, a.Unit), a.change())
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if live && !slices.ContainsFunc(r.Amounts, func(a Amount) bool { return a.change() != "-" }) {
		fmt.Fprintln(table, "\nEvery guarantee and maximum stays as it is.")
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
