package main

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

const (
	gpuUID = "yarn-gpus"
	month  = "30d"
)

// highest is the greatest value of the last 30 days or of the time shown. Variables made from it outlast an outage that
// is longer than the time shown, and so do the panels of the last 30 days.
func highest(by, selector string) string {
	return maxBy(by, "max_over_time("+selector+"["+month+"]) or max_over_time("+selector+"[$__range])")
}

func gpuDashboard() dashboardSpec {
	resources := highest("resource", series("yarn_resource_info", `resource!~"memory|vcores"`))
	// The largest comes first, so that the dashboard opens on it. Last come those where the resource was only asked for.
	partitions := highest("partition", series("yarn_partition_capacity_resources", ofResource)) + " > 0" +
		" or 0 * (" + highest("partition", series("yarn_queue_pending_resources", root, ofResource)) + " > 0)"
	return dashboardSpec{
		uid:         gpuUID,
		title:       "YARN / GPUs and custom resources",
		description: "Who holds a custom resource, who waits for it, how much lies idle or is at work, and the hours that each queue used.",
		refresh:     "5m",
		variables: []*dashboard.QueryVariableBuilder{
			preselect(rankedVariable("resource", "Resource", resources).Sort(dashboard.VariableSortAlphabeticalAsc), "yarn.io/gpu"),
			rankedVariable("partition", "Partition", partitions),
			teamVariable(),
		},
		rows: []row{gpusNow(), gpuDemand(), gpusByQueue(), gpusAtWork(), gpuHours()},
	}
}

func gpusNow() row {
	// A partition with none of the resource has none idle, though without nodes it has no series for that.
	idle := func(metric string) string {
		return gauge("resource", metric, inPartition, ofResource) + " or (" + partitionAmount("yarn_partition_capacity_resources") + ") == 0"
	}
	return newRow("$resource on $partition",
		amountStat("Total", "The partition's size.", partitionAmount("yarn_partition_capacity_resources")),
		amountStat("Held", "Held by containers, whether or not they keep it busy.",
			partitionAmount("yarn_queue_allocated_resources", root)),
		amountStat("Waiting", "Asked for and not yet allocated, including what is reserved.",
			partitionAmount("yarn_queue_pending_resources", root)),
		amountStat("Reserved", "Set aside on nodes for containers that do not fit yet.",
			partitionAmount("yarn_queue_reserved_resources", root)),
		amountStat("Idle", "Held by no container, on healthy nodes.", idle("yarn_partition_free_resources")),
		amountStat("Most idle on one node", "No larger container can start now.", idle("yarn_partition_largest_free_resources")),
		partitionGraph(),
		amountGraph("Idle against waiting", "When both stay high, a limit is in the way or what is idle is scattered over nodes.",
			amount("Idle", idle("yarn_partition_free_resources")),
			amount("Most idle on one node", idle("yarn_partition_largest_free_resources")),
			amount("Waiting", partitionAmount("yarn_queue_pending_resources", root))),
	)
}

func gpuDemand() row {
	const pending = "yarn_queue_pending_resources"
	waiting := "(" + gauge("queue, partition", pending, leaves, ofResource) + " > 0)"
	reasons := "topk by (queue, partition) (1, " + waitReasons() + ")"
	rootAsks := series(pending, root, ofResource)
	who := waiting + " * on (queue, partition) group_left (reason, limiting_resource) " + reasons + " or on (queue, partition) " + waiting
	return newRow("Demand for $resource, on all partitions",
		queueList("Who waits, and why",
			"Each leaf queue that waits for the resource, also on a partition that has none. The amount is a count, or bytes.", "waiting", rowPartition,
			orNote(ofTeam(who), rootAsks+" == 0 unless on () "+rootAsks+" > 0 or "+waiting, "Nothing waits")).
			Unit(unitCount).Span(14),
		amountGraph("Waiting by partition", "A request that names no label waits on _default, even if no node there has the resource.",
			amount("{{partition}}", gauge("partition, resource", pending, root, ofResource))).Span(10),
	)
}

func gpusByQueue() row {
	lostInRange := maxBy("queue", "increase("+series(lost, leaves, ofResource)+"[$__range] @ end())")
	return newRow("Leaf queues",
		heldByQueue(),
		waitingByQueue(),
		amountGraph("Taken by preemption", "What the queues lost in the hour before each point, on all partitions.",
			amount("All queues", "round("+total("resource", "yarn_queue_preempted_resources_total", "1h", root, ofResource)+")")),
		amountGraph("Lost to preemption",
			"Resource-seconds thrown away each second, on all partitions, for the ten queues that lost the most.",
			amount("{{queue}}", topQueues(rate("queue, resource", lost, leaves, ofResource), ofTeam(lostInRange)))).DataLinks(queueLinks()),
	)
}

func gpuHours() row {
	covered := "count_over_time(group" + collected("accounting") + "[$__range:1m]) * 60 / $__range_s"
	users := " and on (queue) (" + hours(consumed) + " > 0)"
	return newRow("The last 30 days, on all partitions",
		queueBars("Hours held by queue", "GPU-hours, or hours of the chosen resource, by Hadoop's own count. The twenty highest.",
			unitOfResource, top(20, hours(consumed)+" > 0")).Span(10).Height(12).TimeFrom(month),
		hoursByTeam().Span(10).Height(12).TimeFrom(month),
		statPanel("Time covered", "The share of the 30 days in which the accounting was scraped. The rest may be missing here.",
			unitRatio, query{expr: covered}).
			Height(12).TimeFrom(month).HideTimeOverride(true).Thresholds(colors(from(0, "orange"), from(0.99, "green"))),
		queueBars("Hours lost to preemption", "Hours that preempted containers had already run. The ten highest.",
			unitOfResource, top(10, hours(lost)+users)).Span(8).TimeFrom(month),
		queueBars("Failed applications", "All that failed in the queues that used the resource. The ten highest.",
			unitCount, top(10, failures(leaves)+users)).Span(8).TimeFrom(month),
		queueBars("Wait to start, 95th percentile", "Until the first container beside the ApplicationMaster, in the queues that used the resource. The ten highest.",
			unitSeconds, top(10, leafWaits()+users)).Span(8).TimeFrom(month),
	)
}
