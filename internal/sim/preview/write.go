package preview

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	heading = "QUEUE\tPARTITION\tRESOURCE\tGUARANTEE\tMAXIMUM\tALLOCATED\tSTARTS\tPREEMPTED\tSTILL WAITS\tWHY"
	// mostListed keeps the list of applications to a screen. The table counts them all.
	mostListed = 20

	assumptions = `Running containers are assumed to stay until they are preempted, and nothing new is asked for.
What starts includes what would have started anyway. This is an estimate of the embedded scheduler.`
)

// WriteText writes the table of differences, and what it rests on.
func (o *Outcome) WriteText(w io.Writer) error {
	differences := o.differences()
	sections := [][]string{
		{o.summary()}, o.table(differences), o.reasons(), o.aboveMaximum(differences), o.losers(),
		append([]string{assumptions}, printable(o.Caveats)...),
	}
	var paragraphs []string
	for _, lines := range sections {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n")+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}

func printable(texts []string) (escaped []string) {
	for _, text := range texts {
		escaped = append(escaped, wording.Printable(text))
	}
	return escaped
}

func (o *Outcome) summary() string {
	var started, lost int64
	for _, change := range o.Changes {
		started, lost = started+change.Started.Containers, lost+change.Lost.Containers
	}
	text := fmt.Sprintf("Containers: %d would start, %d would be preempted, and %d would still wait.",
		started, lost, o.After.Root.Containers.Pending.Value)
	if lost > 0 {
		text += fmt.Sprintf(" Preemption would take about %s.", o.Elapsed)
	}
	return text
}

func (o *Outcome) table(differences []*difference) []string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	empty := true
	for _, d := range differences {
		for _, row := range o.rows(d) {
			empty = false
			fmt.Fprintln(table, strings.Join(printable(append([]string{d.queue, d.partition}, row...)), "\t"))
		}
	}
	if empty {
		return []string{"No queue changes."}
	}
	_ = table.Flush() // A Builder cannot fail.
	var lines []string
	for line := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// reasons explains those that the table names.
func (o *Outcome) reasons() (lines []string) {
	for _, reason := range wait.Reasons() {
		if slices.ContainsFunc(o.Waits, func(w wait.Wait) bool { return w.Reason == reason.Name }) {
			lines = append(lines, fmt.Sprintf("%s: %s", reason.Name, reason.Description))
		}
	}
	return lines
}

// aboveMaximum names what a lowered maximum does not take back, since that keeps other queues waiting.
func (o *Outcome) aboveMaximum(differences []*difference) (lines []string) {
	for _, d := range differences {
		for position, kind := range o.After.Types {
			after := standingOf(d.after, o.After, kind)
			enforced := position == resource.Memory || o.Dominant
			// A queue that borrows a partition is bound by its size alone.
			if !enforced || after.allocated <= after.max || !o.After.Partition(d.partition).Exclusive.Value {
				continue
			}
			lines = append(lines, wording.Printable(fmt.Sprintf(
				"%s keeps %s %s on %s, above its maximum of %s, until its containers end.", d.queue,
				summary.Amount(after.allocated, kind.Unit), kind.Name, d.partition, summary.Amount(after.max, kind.Unit))))
		}
	}
	return lines
}

func (o *Outcome) losers() (lines []string) {
	losing := slices.DeleteFunc(slices.Clone(o.Changes), func(c scheduler.Change) bool { return c.Lost.Containers == 0 })
	for _, change := range losing[:min(len(losing), mostListed)] {
		line := fmt.Sprintf("%s of %s in %s loses %s on %s", change.Application, change.User, change.Queue,
			wording.Plural(int(change.Lost.Containers), "container"), change.Partition)
		if change.LostAM {
			line += ", its ApplicationMaster included"
		}
		lines = append(lines, wording.Printable(line+"."))
	}
	if len(losing) > mostListed {
		lines = append(lines, fmt.Sprintf("So do %d more.", len(losing)-mostListed))
	}
	return lines
}
