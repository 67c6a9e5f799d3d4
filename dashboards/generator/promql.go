package main

import (
	"fmt"
	"strings"
)

// Label matchers that most queries share.
const (
	inPartition = `partition="$partition"`
	ofResource  = `resource="$resource"`
	ofQueue     = `queue="$queue"`
	leaves      = `leaf="true"`
	root        = `queue="root"`
	ofMemory    = `resource="memory"`
	// inSubtree is the chosen queue and all below it. PromQL takes the backslashes of a raw string as they are.
	inSubtree = "queue=~`${queue:regex}(\\..+)?`"
)

// series selects a metric in the chosen cluster.
func series(metric string, matchers ...string) string {
	return metric + "{" + strings.Join(append([]string{`cluster="$cluster"`}, matchers...), ", ") + "}"
}

// gauge gives one value for each set of the labels, however many sidecars report it.
func gauge(by, metric string, matchers ...string) string {
	return maxBy(by, series(metric, matchers...))
}

// rate is gauge for a counter. The rate comes first, because each sidecar's counter has its own resets.
func rate(by, metric string, matchers ...string) string {
	return maxBy(by, "rate("+series(metric, matchers...)+"[$__rate_interval])")
}

func maxBy(by, expr string) string {
	if by == "" {
		return "max(" + expr + ")"
	}
	return fmt.Sprintf("max by (%s) (%s)", by, expr)
}

func ratio(part, whole string) string { return fmt.Sprintf("%s / (%s > 0)", part, whole) }

// topQueues keeps the ten queues that rank highest over the whole range. A plain topk ranks each step on its own, and
// could draw hundreds of lines.
func topQueues(expr, ranking string) string {
	return fmt.Sprintf("%s and on (queue) topk(10, %s)", expr, ranking)
}

// topLeaves draws a gauge for the chosen team's ten leaves with the highest average.
func topLeaves(metric string, matchers ...string) string {
	matchers = append([]string{leaves}, matchers...)
	average := maxBy("queue", "avg_over_time("+series(metric, matchers...)+"[$__range] @ end())")
	return topQueues(gauge("queue, resource", metric, matchers...), ofTeam(average))
}

// collected has a series for each exporter whose collector has just read the active ResourceManager.
func collected(collector string) string {
	return "(" + series("yarn_scrape_collector_success", `collector="`+collector+`"`) + " == 1)"
}

// orZero gives 0 for an empty result, but only while the witness shows that there was something to look at.
func orZero(expr, witness string) string {
	return fmt.Sprintf("(%s) or on () 0 * group(%s)", expr, witness)
}

// orNote is orZero for a table: one row, with the note. Grafana's own text for an empty panel cannot tell none from
// no data.
func orNote(expr, witness, note string) string {
	return fmt.Sprintf("(%s) or on () %s", expr, withLabel("0 * group("+witness+")", "note", note))
}

// withLabel sets a label on the series that lack it.
func withLabel(expr, label, value string) string {
	return fmt.Sprintf(`label_replace(%s, %q, %q, %[2]q, "")`, expr, label, value)
}

// waitReasons gives a value to each waiting queue and partition, beside its reason.
func waitReasons(matchers ...string) string {
	return "group by (queue, partition, reason, limiting_resource) (" + series("yarn_queue_wait_reason_info", matchers...) + ")"
}

// longestWait is the longest present wait. Without the accounting, only the wait for an ApplicationMaster is known.
func longestWait(by, matcher string) string {
	return "(" + gauge(by, "yarn_queue_longest_wait_seconds", matcher) + " or " +
		gauge(by, "yarn_queue_oldest_waiting_application_age_seconds", matcher) + ")"
}

// orNoWait gives 0 only while every wait can be seen. An application that ACLs hide may wait unseen.
func orNoWait(expr string) string {
	return orZero(expr, series("yarn_applications_hidden")+" == 0 and on () "+collected("accounting"))
}
