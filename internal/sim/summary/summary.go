// Package summary presents the outcome of a simulation.
package summary

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const legend = `
Simulated for %s. Guarantee and maximum are exact, for the nodes and queues at the end.
Columns marked ~ are estimates. Waits are those of containers, including any that still wait.
`

// Simulation is how the queues have fared up to some time.
type Simulation struct {
	Elapsed time.Duration
	Rows    []Row
	// Waiting counts the pending containers, and Unfinished those with a run time that have not ended.
	Waiting, Unfinished int64
	RefusedSteps        int
}

// Row is one resource of a queue on a partition.
type Row struct {
	Queue, Partition      string
	Resource              resource.Type
	Guaranteed, Max, Peak int64
	// PreemptedSeconds is amount times seconds, or resource.Unknown after an overflow.
	PreemptedSeconds int64
	// Waits is nil if the queue has asked for no container.
	Waits *Waits
}

// Waits says how long containers were pending.
type Waits struct{ Mean, Longest time.Duration }

// WriteText writes the table, its legend, and what it leaves out.
func (s *Simulation) WriteText(w io.Writer) error {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table,
		"QUEUE\tPARTITION\tRESOURCE\tGUARANTEE\tMAXIMUM\t~PEAK USE\t~LOST TO PREEMPTION\t~MEAN WAIT\t~LONGEST WAIT")
	for _, row := range s.Rows {
		fmt.Fprintln(table, strings.Join(row.cells(), "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s"+legend+"%s", out.String(), s.Elapsed, s.caveats())
	return err
}

// caveats says what the table leaves out, since a run that did little looks like one in which all went well.
func (s *Simulation) caveats() string {
	lines := fmt.Sprintf("Containers still waiting at the end: %d.\n", s.Waiting)
	if s.Unfinished > 0 {
		lines += fmt.Sprintf("Containers with a run time that had not finished: %d. "+
			"A longer \"duration\" in the scenario plays on.\n", s.Unfinished)
	}
	if s.RefusedSteps > 0 {
		lines += fmt.Sprintf("Steps that Hadoop would refuse, and whose work is missing here: %d. "+
			"The log names them.\n", s.RefusedSteps)
	}
	return lines
}

func (r Row) cells() []string {
	meanWait, longestWait := "-", "-"
	if r.Waits != nil {
		meanWait, longestWait = roundTime(r.Waits.Mean), roundTime(r.Waits.Longest)
	}
	unit := r.Resource.Unit
	return []string{
		wording.Printable(r.Queue), wording.Printable(r.Partition), wording.Printable(r.Resource.Name),
		Amount(r.Guaranteed, unit), Amount(r.Max, unit), Amount(r.Peak, unit),
		work(r.PreemptedSeconds, unit), meanWait, longestWait,
	}
}

func roundTime(d time.Duration) string { return d.Round(100 * time.Millisecond).String() }

// Amount writes an amount exactly, in the declared unit or in Gi.
func Amount(value int64, unit resource.Unit) string {
	switch {
	case value == 0:
		return "0"
	case unit == resource.Mebi && value%1024 == 0:
		value, unit = value/1024, "Gi"
	}
	return strconv.FormatInt(value, 10) + string(unit)
}

// work gives an amount times seconds, as in "48 Gi-seconds" or, for a count, "2.5 unit-hours".
func work(total int64, unit resource.Unit) string {
	if total == resource.Unknown {
		return "unknown"
	}
	if total == 0 {
		return "0"
	}
	value := float64(total)
	if unit == resource.Mebi {
		value, unit = value/1024, "Gi"
	}
	if value < 3600 {
		return fmt.Sprintf("%.0f %s-seconds", value, cmp.Or(unit, "unit"))
	}
	return fmt.Sprintf("%.1f %s-hours", value/3600, cmp.Or(unit, "unit"))
}
