package main

import (
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

func overviewDashboard() dashboardSpec {
	// Root has this also for a resource that is asked for where there is none.
	const allocated = "yarn_queue_allocated_resources"
	return dashboardSpec{
		uid:         "yarn-overview",
		title:       "YARN / Cluster",
		description: "How full each partition is, which queues and teams hold it, who waits and why, and what fails.",
		variables: []*dashboard.QueryVariableBuilder{
			preselect(variable("partition", "Partition", series(allocated, root)), "_default"),
			preselect(variable("resource", "Resource", series(allocated, root, inPartition)), "memory"),
			teamVariable(),
		},
		rows: []row{clusterNow(), partitionUse(), busiestQueues(), waitsAndFailures(), teams()},
	}
}

func clusterNow() row {
	const by = "partition, resource"
	return newRow("All partitions",
		activeResourceManagers(),
		statPanel("Running nodes", "Healthy nodes in all partitions.", unitCount,
			query{expr: "sum(" + gauge("partition", "yarn_nodes", `state="running"`) + ")"}),
		statPanel("Nodes down", "Nodes that are unhealthy or lost. Hadoop goes on listing a lost node that was replaced.", unitCount,
			query{expr: "sum(" + gauge("partition, state", "yarn_nodes", `state=~"unhealthy|lost"`) + ")"}).
			Thresholds(colors(from(0, "green"), from(1, "orange"))),
		statPanel("Active applications", "Applications that the scheduler has let in.", unitCount,
			query{expr: gauge("", "yarn_queue_applications", root, `state="active"`)}),
		statPanel("Pending applications", "Applications that were accepted and not yet let in.", unitCount,
			query{expr: gauge("", "yarn_queue_applications", root, `state="pending"`)}),
		statPanel("Waiting queues", "Leaf queues with requests or applications that wait.", unitCount,
			query{expr: orZero("count(group by (queue) ("+series("yarn_queue_wait_reason_info")+"))", collected("wait-reasons"))}),
		firingAlerts("All of this cluster's.").Span(16).Height(7),
		queueList("Stopped queues", "Queues that take no new applications. Only the Capacity Scheduler gives a state.", "", noPartition,
			orNote("group by (queue, state) ("+series("yarn_queue_info", `state=~"stopped|draining"`)+")",
				series("yarn_queue_info", `state="running"`), "No queue is stopped")).Span(8).Height(7),
		graph("Share allocated",
			"What containers hold, as a share of each partition's size in each resource. A full partition is no fault.", unitRatio,
			query{"{{partition}} {{resource}}",
				ratio(gauge(by, "yarn_queue_allocated_resources", root), gauge(by, "yarn_partition_capacity_resources"))}),
		queueList("Who waits, and why", "Each waiting leaf queue and partition, with the reason and the resource that runs out.", "", rowPartition,
			orNote(ofTeam(waitReasons()), collected("wait-reasons"), "Nothing waits")),
	)
}

func partitionUse() row {
	return newRow("$resource on $partition",
		partitionGraph(),
		graph("Nodes", "The partition's nodes in each state that has any.", unitCount,
			query{"{{state}}", gauge("state", "yarn_nodes", inPartition) + " > 0"}),
	)
}

func busiestQueues() row {
	share := ratio(
		maxBy("queue",
			series("yarn_queue_allocated_resources", leaves, inPartition, ofResource)+" + "+
				series("yarn_queue_reserved_resources", leaves, inPartition, ofResource)),
		gauge("queue", "yarn_queue_guaranteed_resources", leaves, inPartition, ofResource))
	return newRow("Busiest leaf queues: $resource on $partition",
		heldByQueue(),
		waitingByQueue(),
		queueBars("Use of the guarantee",
			"Allocated and reserved over the guarantee, for the ten highest. Above 100% a queue borrows, which is normal.",
			unitRatio, top(10, share)),
		queueBars("Hours by queue", "Resource-hours over the time shown, on all partitions. The ten highest.",
			unitOfResource, top(10, hours(consumed))),
	)
}

func waitsAndFailures() row {
	oldest := top(10, longestWait("queue", leaves))
	objective := maxBy("queue", "last_over_time("+series("yarn_queue_wait_objective_seconds")+"[$__range])")
	byReason := "count by (reason) (group by (queue, reason) " + ofTeam(series("yarn_queue_wait_reason_info")) + ")"
	return newRow("Waits and failures, on all partitions",
		graph("Waiting queues, by reason", "How many leaf queues waited for each reason. A gap is a time without data.", unitCount,
			query{"{{reason}}", withLabel(orZero(byReason, collected("wait-reasons")), "reason", "nothing waits")}).
			Decimals(0).LineInterpolation(common.LineInterpolationStepAfter),
		waitGraph(waitBuckets("le", "1h", root), root),
		queueBars("Longest wait to start", "The longest that an application has now been asking with no container but its ApplicationMaster. The ten longest.",
			unitSeconds, orNoneOfTeam(withLabel(orNoWait(oldest), "queue", "root"))).Span(8),
		queueBars("Wait against the objective",
			"The 95th percentile of the waits that ended in the time shown, over the policy file's objective. The ten highest. "+
				"It is estimated from buckets, so a queue near 100% may be on either side.",
			unitRatio, top(10, ratio(leafWaits(), objective))).Span(8),
		queueBars("Failed applications", "By their own final status, over the time shown. The ten leaves with the most.",
			unitCount, orNoneOfTeam(top(10, failures(leaves)+" > 0")+" or on () "+failures(root))).Span(8),
		causeBars("Failures by cause", "Applications that failed or were killed, over the time shown. A queue's status page lists them.",
			ofTeam(byCause(leaves, `kind!="rejected"`))),
		causeBars("Rejections by cause", "Submissions that no queue took, over the time shown. Of the whole cluster, since many name no queue.",
			byCause(root, `kind="rejected"`)),
	)
}

func teams() row {
	held := gauge("queue, resource", "yarn_queue_allocated_resources", leaves, inPartition, ofResource)
	return newRow("Teams (needs --queues.policy-file): $resource",
		amountGraph("Held by team", "On this partition, by the team that each leaf queue had at the time.",
			amount("{{team}}", byTeam(held+" unless on (queue) "+series(policy, otherTeams), series(policy, chosenTeam)))),
		hoursByTeam(),
	)
}
