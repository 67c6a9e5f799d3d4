package main

import (
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

// The series that say what was used, and by whom.
const (
	consumed   = "yarn_queue_consumed_resource_seconds_total"
	lost       = "yarn_queue_preempted_resource_seconds_total"
	ended      = "yarn_queue_applications_ended_total"
	endedBadly = "yarn_queue_application_failures_total"
	policy     = "yarn_queue_policy_info"
)

// total is what a counter gained over a period. The sidecars of an HA pair take turns, so their gains add up.
// Exporters that read the same ResourceManager repeat each other, so the sum is divided by how many reported at once.
func total(by, counter, period string, matchers ...string) string {
	reporting := "count" + collected("queues")
	atOnce := fmt.Sprintf("avg_over_time(%s[%s:1m]) or %[1]s or vector(1)", reporting, period)
	return fmt.Sprintf("sum by (%s) (increase(%s[%s])) / scalar(%s)", by, series(counter, matchers...), period, atOnce)
}

// hours is each leaf's resource-hours over the time shown, from a counter of resource-seconds.
func hours(counter string) string {
	return total("queue, resource", counter, "$__range", leaves, ofResource) + " / 3600"
}

func failures(matcher string) string {
	return "round(" + total("queue", ended, "$__range", matcher, `final_status="failed"`) + ")"
}

// causeBars ranks the causes of one kind of ending or of several, over the time shown.
func causeBars(title, description, byQueueAndCause string) *bargauge.PanelBuilder {
	ranking := "round(sum by (cause) (" + byQueueAndCause + ")) > 0"
	return bars("cause", title, description, unitCount, withLabel(orZero(ranking, collected("accounting")), "cause", "(none)"))
}

func byCause(matchers ...string) string {
	return total("queue, cause", endedBadly, "$__range", matchers...)
}

// waitBuckets adds the exporters up as total does. A quantile is the same however often each wait is counted.
func waitBuckets(by, period string, matchers ...string) string {
	return fmt.Sprintf("sum by (%s) (increase(%s[%s]))", by, series("yarn_queue_application_wait_seconds_bucket", matchers...), period)
}

// quantile leaves out the NaN of a period without a start.
func quantile(q float64, buckets string) string {
	return fmt.Sprintf("(histogram_quantile(%v, %s) >= 0)", q, buckets)
}

// leafWaits is each leaf's 95th percentile over the time shown.
func leafWaits() string { return quantile(0.95, waitBuckets("queue, le", "$__range", leaves)) }

func waitGraph(buckets, queue string) *timeseries.PanelBuilder {
	return graph("Wait to start",
		"The wait for the ApplicationMaster and then for the first other container, over the hour before each point. Estimated from buckets.",
		unitSeconds,
		query{"Median", quantile(0.5, buckets)},
		query{"95th percentile", quantile(0.95, buckets)},
		query{"Objective", gauge("", "yarn_queue_wait_objective_seconds", queue)})
}

// byTeam adds up amounts by queue and resource. Of a queue's several teams, the one with the highest value gets it all.
func byTeam(amounts, teams string) string {
	one := "group by (queue, team) (topk by (queue) (1, " + teams + "))"
	owned := fmt.Sprintf("(%s) * on (queue) group_left (team) %s or on (queue) (%[1]s)", amounts, one)
	return "sum by (team, resource) (" + withLabel(owned, "team", "(no team)") + ")"
}

// hoursByTeam books a queue's hours to its latest team, also when the queue or the ResourceManager has gone.
func hoursByTeam() *bargauge.PanelBuilder {
	// In a subquery, timestamp() reads a series from its start again at every step. The series' value is 1.
	lastSeen := fmt.Sprintf("timestamp(%s) or max_over_time((%[1]s * time())[$__range:10m]) or present_over_time(%[1]s[$__range])",
		series(policy))
	return bars("team", "Hours by team", "Resource-hours on all partitions, by each leaf queue's latest team in the policy file.",
		unitOfResource, byTeam(ofTeam(hours(consumed)), lastSeen)+" > 0")
}
