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

// topLeaves draws a gauge for the ten leaves with the highest average.
func topLeaves(metric string, matchers ...string) string {
	matchers = append([]string{leaves}, matchers...)
	average := maxBy("queue", "avg_over_time("+series(metric, matchers...)+"[$__range] @ end())")
	return topQueues(gauge("queue, resource", metric, matchers...), average)
}

// hours adds up a series of the yarn-accounting rule group, whose samples are a minute apart.
func hours(recorded string, matchers ...string) string {
	return fmt.Sprintf("max by (queue, resource) (sum_over_time(%s[$__range])) / 60", series(recorded, matchers...))
}

// waitReasons gives a value to each waiting queue and partition, beside its reason.
func waitReasons(matchers ...string) string {
	return "group by (queue, partition, reason, limiting_resource) (" + series("yarn_queue_wait_reason_info", matchers...) + ")"
}
