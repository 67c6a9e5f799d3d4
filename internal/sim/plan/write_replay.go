package plan

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// writeReplays writes to a buffer, which keeps any error.
func (p *Plan) writeReplays(to io.Writer) {
	if slices.ContainsFunc(p.Queues, func(q *Queue) bool { return q.Replayed != nil }) {
		fmt.Fprint(to, "\nReplayed under today's files\n\n")
		p.writeBesideRecorded(report.NewTable(to))
	}
	if p.Suggestion != nil && len(p.Suggestion.Changes) > 0 {
		fmt.Fprint(to, "\nSuggested settings\n\n")
		for _, line := range capacityconf.ListChanges(p.Suggestion.Changes) {
			fmt.Fprintln(to, wording.Printable(line))
		}
	}
	if slices.ContainsFunc(p.Queues, func(q *Queue) bool { return q.Changed != nil }) {
		fmt.Fprint(to, "\nReplayed before and after the change\n\n")
		p.writeChanged(report.NewTable(to))
		fmt.Fprintln(to)
		p.writeUtilization(report.NewTable(to))
	}
}

func (p *Plan) writeBesideRecorded(table report.Table) {
	_ = table.Row("queue", "partition", "recorded_median", "replayed_median", "recorded_p95", "replayed_p95")
	for _, q := range p.Queues {
		if was, is := q.recorded().Waits, cmp.Or(q.Replayed, &Outcome{}); was.Jobs+is.Jobs > 0 {
			_ = table.Row(q.Queue, q.Partition, waitInWords(was.Median), waitInWords(is.Median), waitInWords(was.P95), waitInWords(is.P95))
		}
	}
	_ = table.Flush()
}

func beforeAndAfter(before, after string) string {
	if before == after {
		return before
	}
	return cmp.Or(before, "-") + " -> " + cmp.Or(after, "-")
}

func (p *Plan) writeChanged(table report.Table) {
	_ = table.Row("queue", "partition", "wait_mean", "wait_median", "wait_p95", "preempted_hours", "effect")
	for _, q := range p.Queues {
		if q.Replayed == nil && q.Changed == nil {
			continue
		}
		before, after, kind := cmp.Or(q.Replayed, &Outcome{}), cmp.Or(q.Changed, &Outcome{}), p.History.Types[q.recorded().Resource]
		lost := func(side *Outcome) string { return report.Roughly(report.Hours(kind, side.Preempted[kind.Name])) }
		preempted := ""
		if len(before.Preempted)+len(after.Preempted) > 0 {
			preempted = beforeAndAfter(lost(before), lost(after)) + " " + kind.Name
		}
		_ = table.Row(q.Queue, q.Partition, beforeAndAfter(waitInWords(before.Mean), waitInWords(after.Mean)),
			beforeAndAfter(waitInWords(before.Median), waitInWords(after.Median)),
			beforeAndAfter(waitInWords(before.P95), waitInWords(after.P95)), preempted, q.Effect)
	}
	_ = table.Flush()
}

// writeUtilization shows the resource of which each partition has least to spare.
func (p *Plan) writeUtilization(table report.Table) {
	_ = table.Row("partition", "resource", "utilization")
	for _, own := range p.Partitions {
		name := slices.MaxFunc(slices.Sorted(maps.Keys(own.Replayed)), func(a, b string) int { return cmp.Compare(own.Replayed[a], own.Replayed[b]) })
		_ = table.Row(own.Name, name, beforeAndAfter(demand.Percent(own.Replayed[name]), demand.Percent(own.Changed[name])))
	}
	_ = table.Flush()
}
