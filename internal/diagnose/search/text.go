package search

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// WriteText writes the result for a terminal, with names.
func (r Result) WriteText(to io.Writer) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	header := "ID\tSUBMITTED (UTC)\tQUEUE\tSTATE\tCAUSE\tUSER\tNAME"
	if len(r.Applications) == 0 {
		header = "No application matches."
	}
	lines := []string{header}
	for _, row := range r.Applications {
		cells := []string{row.ID, "", row.Queue, row.State, string(row.Cause), row.User, row.Name}
		if !row.Submitted.IsZero() {
			cells[1] = row.Submitted.Format(time.DateTime)
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(wording.Printable(cell), "-")
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	if r.More {
		lines = append(lines, "", fmt.Sprintf("These are the newest %d. Narrow the search, or raise --limit.", len(r.Applications)))
	}
	for _, note := range r.Notes {
		lines = append(lines, "", "Note: "+wording.Printable(note))
	}
	_, err := io.WriteString(table, strings.Join(lines, "\n")+"\n")
	return cmp.Or(err, table.Flush())
}
