package main

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

const queueUID = "yarn-queue"

func queueDashboard() dashboardSpec {
	const allocated = "yarn_queue_allocated_resources"
	return dashboardSpec{
		uid:         queueUID,
		title:       "YARN / Queue",
		description: "One queue against its guarantee and maximum. A parent includes its children.",
		variables: []*dashboard.QueryVariableBuilder{
			teamVariable(),
			rankedVariable("queue", "Queue", ofTeam("group by (queue) (present_over_time("+series("yarn_queue_info")+"[$__range]))")).
				Sort(dashboard.VariableSortAlphabeticalAsc),
			// Root has these even while the queue's own are omitted as idle.
			preselect(variable("partition", "Partition", series(allocated, root)), "_default"),
			preselect(variable("resource", "Resource", series(allocated, root, inPartition)), "memory"),
		},
		rows: []row{queueState(), queueUse(), queueWaits(), queueApplications(), queuePreemption()},
	}
}

func queueAmount(metric string) string { return partitionAmount(metric, ofQueue) }

func queueState() row {
	state := "group by (queue, state) (" + series("yarn_queue_info", ofQueue) + ")"
	owner := "topk(1, group by (queue, team, class) (" + series(policy, ofQueue) + "))"
	limit := func(name, metric string) string { return withLabel(gauge("", metric, ofQueue), "limit", name) }
	limits := limit("Applications", "yarn_queue_max_applications") +
		" or " + limit("Running at once", "yarn_queue_max_running_applications") +
		" or " + limit("For each user", "yarn_queue_max_applications_per_user")
	return newRow("$queue",
		firingAlerts("Those of this queue, of the queues below it, and of the whole cluster.",
			"queue=~`(${queue:regex}(\\..+)?)?`").Height(6),
		list("State and policy", "A stopped or draining queue takes no new applications. The team and class are the policy file's.",
			"", "group without (queue) ("+state+" * on (queue) group_left (team, class) "+owner+" or on (queue) "+state+")").
			Span(7).Height(6).
			Filterable(false).OverrideByRegexp("/.*/", property("custom.minWidth", 80)),
		list("Application limits", "The most applications that the queue takes, runs at once, and takes from one user.", "most",
			orNote(limits, series("yarn_queue_info", ofQueue), "None is published")).Span(5).Height(6).
			Filterable(false).OverrideByRegexp("/.*/", property("custom.minWidth", 80)),
	)
}

func queueUse() row {
	used := maxBy("resource",
		series("yarn_queue_allocated_resources", ofQueue, inPartition)+" + "+series("yarn_queue_reserved_resources", ofQueue, inPartition))
	childAverage := maxBy("queue",
		"avg_over_time("+series("yarn_queue_allocated_resources", inPartition, ofResource)+"[$__range] @ end())") +
		" and on (queue) present_over_time(" + series("yarn_queue_info", `parent="$queue"`) + "[$__range] @ end())"
	return newRow("$queue: $resource on $partition",
		amountStat("Allocated", "Held by containers.", queueAmount("yarn_queue_allocated_resources")),
		amountStat("Pending", "Asked for and not yet allocated, including what is reserved.", queueAmount("yarn_queue_pending_resources")),
		amountStat("Reserved", "Set aside on nodes for containers that do not fit yet.", queueAmount("yarn_queue_reserved_resources")),
		amountStat("Guarantee", "The queue's share when all queues are busy.", queueAmount("yarn_queue_guaranteed_resources")),
		amountStat("Maximum", "The most that the queue may hold.", queueAmount("yarn_queue_max_resources")),
		amountStat("Unused guarantee", "What the queue is still owed. Other queues may have borrowed it.",
			queueAmount("yarn_queue_available_resources")),
		amountGraph("Usage against guarantee and maximum", "Between the guarantee and the maximum the queue borrows, and may be preempted.",
			amount("Allocated", queueAmount("yarn_queue_allocated_resources")),
			amount("Reserved", queueAmount("yarn_queue_reserved_resources")),
			amount("Pending", queueAmount("yarn_queue_pending_resources")),
			amount("Guarantee", queueAmount("yarn_queue_guaranteed_resources")),
			amount("Maximum", queueAmount("yarn_queue_max_resources"))),
		graph("Use of the guarantee, by resource",
			"Allocated and reserved over the guarantee. The highest line is the dominant resource.", unitRatio,
			query{"{{resource}}", ratio(used, gauge("resource", "yarn_queue_guaranteed_resources", ofQueue, inPartition))}),
		amountGraph("Held by child queue", "The ten direct children that held the most over the time shown. A leaf has none.",
			amount("{{queue}}",
				topQueues(gauge("queue, resource", "yarn_queue_allocated_resources", inPartition, ofResource), childAverage))).
			DataLinks(queueLinks()),
		amountGraph("ApplicationMasters against their limit",
			"An application waits when its ApplicationMaster would not fit under the limit. Only a leaf has one.",
			amount("ApplicationMasters", queueAmount("yarn_queue_am_used_resources")),
			amount("Limit", queueAmount("yarn_queue_am_limit_resources"))),
	)
}

func queueWaits() row {
	// A queue that is misspelt or filtered out has no reasons either.
	watched := collected("wait-reasons") + " and on () " + series("yarn_queue_info", ofQueue)
	reasons := "group by (partition, reason, limiting_resource) (" + series("yarn_queue_wait_reason_info", inSubtree) + ")"
	past := `label_join(` + reasons + `, "wait", " ", "partition", "reason", "limiting_resource")`
	// Only root and the leaves have a histogram.
	buckets := waitBuckets("le", "1h", ofQueue) + " or " + waitBuckets("le", "1h", leaves, inSubtree)
	oldest := longestWait("", ofQueue)
	return newRow("Waits, on all partitions",
		queueList("Why it waits", "The reason on each partition where this queue, or a leaf below it, waits.", "", rowPartition,
			orNote(waitReasons(inSubtree), watched, "Nothing waits")),
		timeline("Why it waited", "Each partition, reason and limiting resource over time. A gap in all bands is a time without data.",
			query{"{{wait}}", withLabel(orZero(past, watched), "wait", "nothing waits")}),
		waitGraph(buckets, ofQueue),
		graph("Longest wait to start", "The longest that an application had been asking with no container but its ApplicationMaster.", unitSeconds,
			query{"Longest", "(" + orNoWait(oldest) + ") and on () " + series("yarn_queue_info", ofQueue)},
			query{"Objective", gauge("", "yarn_queue_wait_objective_seconds", ofQueue)}),
	)
}

func queueApplications() row {
	const applications = "yarn_queue_applications"
	// Under Fair, both limits are the one on running applications.
	accepted := ratio("sum("+gauge("state", applications, ofQueue)+")", gauge("", "yarn_queue_max_applications", ofQueue)) +
		" unless on () " + series("yarn_scheduler_info", `scheduler="fair"`)
	running := ratio(gauge("", applications, ofQueue, `state="active"`), gauge("", "yarn_queue_max_running_applications", ofQueue))
	return newRow("Applications and containers",
		graph("Applications", "On all partitions. A pending application was accepted and not yet let in.", unitCount,
			query{"{{state}}", gauge("state", applications, ofQueue)}),
		graph("Use of the application limits",
			"At 100% of those accepted, submissions are refused. At 100% of those running, they wait.", unitRatio,
			query{"Accepted", accepted},
			query{"Running", running}),
		graph("Applications ended", "In the hour before each point, by their own final status.", unitCount,
			query{"{{final_status}}", "round(" + total("final_status", ended, "1h", ofQueue) + ")"}).Decimals(0).
			OverrideByName("failed", fixedColor("red")).OverrideByName("killed", fixedColor("orange")).
			OverrideByName("succeeded", fixedColor("green")),
		graph("Containers", "On all partitions.", unitCount,
			query{"Allocated", gauge("", "yarn_queue_allocated_containers", ofQueue)},
			query{"Pending", gauge("", "yarn_queue_pending_containers", ofQueue)},
			query{"Reserved", gauge("", "yarn_queue_reserved_containers", ofQueue)}),
		causeBars("Failures by cause", "Applications that failed or were killed, over the time shown. The queue's status page lists them.",
			byCause(ofQueue, `kind!="rejected"`)),
		causeBars("Rejections by cause", "Submissions that the queue did not take, over the time shown.", byCause(ofQueue, `kind="rejected"`)),
	)
}

func queuePreemption() row {
	return newRow("Throughput and preemption, on all partitions",
		graph("Container flow", "Containers allocated, released and preempted each second.", unitPerSecond,
			query{"Allocated", rate("", "yarn_queue_container_allocations_total", ofQueue)},
			query{"Released", rate("", "yarn_queue_container_releases_total", ofQueue)},
			query{"Preempted", rate("", "yarn_queue_preempted_containers_total", ofQueue)}),
		amountGraph("Work lost to preemption", "Resource-seconds thrown away each second: as much as this amount working for nothing.",
			amount("Lost", rate("resource", "yarn_queue_preempted_resource_seconds_total", ofQueue, ofResource))),
	)
}
