package main

import (
	"slices"

	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

func activeSince() string {
	return series("yarn_resourcemanager_start_time_seconds") + " and " + series("yarn_resourcemanager_active") + " == 1"
}

// activeResourceManagers counts by start time, as the alert on two active ResourceManagers does.
func activeResourceManagers() *stat.PanelBuilder {
	active := `count(count_values("started", ` + activeSince() + "))"
	return statPanel("Active ResourceManagers", "Exactly one should be active.", unitCount,
		query{expr: orZero(active, everyExporterUp())}).Thresholds(colors(from(0, "red"), from(1, "green"), from(2, "red")))
}

// everyExporterUp is the witness of a count over all ResourceManagers: one whose sidecar is down could be in any state.
func everyExporterUp() string { return "min(" + series("up", exporters) + ") == 1" }

// firingAlerts lists the cluster's alerts. A recorded series shows that this Prometheus has the rules and their input.
func firingAlerts(description string, matchers ...string) *table.PanelBuilder {
	const firing = `alertstate="firing"`
	alerts := series("ALERTS", append(matchers, firing, `alertname=~"Yarn.+"`)...) +
		` or ALERTS{cluster="", alertname="YarnExporterAbsent", ` + firing + "}"
	evaluated := series("cluster:yarn_queue_allocated_resources:present") + " and on () " + collected("queues")
	return queueList("Firing alerts", description+" It needs the alert rules in this Prometheus.", "", noPartition,
		orNote("group by (alertname, severity, queue, partition, team) ("+alerts+")", evaluated, "No alert fires")).
		OverrideByName("alertname", property("custom.minWidth", 270))
}

// partitionAmount is the chosen resource on the chosen partition. A partition without that resource has no series for
// it until it is asked for, which is a 0 if memory has one.
func partitionAmount(metric string, matchers ...string) string {
	matchers = slices.Concat(matchers, []string{inPartition})
	none := "0 * " + gauge("", metric, slices.Concat(matchers, []string{ofMemory})...) +
		" unless on () " + series("yarn_partition_capacity_resources", inPartition, ofResource) + " > 0"
	return gauge("resource", metric, append(matchers, ofResource)...) + " or " + withLabel(none, "resource", "$resource")
}

func partitionGraph() *timeseries.PanelBuilder {
	return amountGraph("Use of the partition", "All queues together, against the partition's size. What is reserved is also pending.",
		amount("Allocated", partitionAmount("yarn_queue_allocated_resources", root)),
		amount("Reserved", partitionAmount("yarn_queue_reserved_resources", root)),
		amount("Pending", partitionAmount("yarn_queue_pending_resources", root)),
		amount("Partition size", partitionAmount("yarn_partition_capacity_resources")))
}

func heldByQueue() *timeseries.PanelBuilder {
	return amountGraph("Held by queue", "The ten leaf queues that held the most over the time shown.",
		amount("{{queue}}", topLeaves("yarn_queue_allocated_resources", inPartition, ofResource))).DataLinks(queueLinks())
}

func waitingByQueue() *timeseries.PanelBuilder {
	return amountGraph("Waiting by queue", "The ten leaf queues that waited for the most over the time shown.",
		amount("{{queue}}", topLeaves("yarn_queue_pending_resources", inPartition, ofResource))).DataLinks(queueLinks())
}
