package main

func gpusAtWork() row {
	const (
		utilized = "yarn_queue_utilized_resources"
		measured = "yarn_queue_measured_resources"
	)
	ofLeaves := func(metric string) string { return gauge("queue, resource", metric, leaves, inPartition, ofResource) }
	idleByQueue := ofLeaves(measured) + " - " + ofLeaves(utilized)
	idleDevices := "(1 - " + gauge("node, uuid", "yarn_gpu_utilization_ratio") + ")" +
		" and on (node) " + series("yarn_gpu_node_info", inPartition)
	idleByApplication := "sum by (application, user, queue) (" +
		gauge("node, uuid, application, user, queue", "yarn_gpu_assignment_info") +
		" * on (node, uuid) group_left () (" + idleDevices + "))"
	average := maxBy("queue", "avg_over_time("+series(measured, leaves, inPartition, ofResource)+"[$__range] @ end())")
	return newRow("GPUs at work (needs --collector.gpu-usage)",
		amountGraph("At work against held",
			"Two GPUs at 80% and 10% are 0.9 at work. Compare that with those measured: the rest of those held have no reading.",
			amount("Held", partitionAmount("yarn_queue_allocated_resources", root)),
			amount("Measured", gauge("resource", measured, root, inPartition, ofResource)),
			amount("At work", gauge("resource", utilized, root, inPartition, ofResource))),
		graph("Utilisation by queue", "At work over measured, for the ten leaves that hold the most.", unitRatio,
			query{"{{queue}}", topQueues(ratio(ofLeaves(utilized), ofLeaves(measured)), ofTeam(average))}).DataLinks(queueLinks()),
		queueBars("Held but idle, by queue", "Measured less at work. The ten highest.",
			unitOfResource, top(10, idleByQueue)).Span(8),
		list("Held but idle, by application", "The ten that leave the most idle now. Names need the per-application and per-user collectors. Hadoop 3.5.0 seldom says who holds a device.",
			"idle GPUs", "sort_desc("+top(10, idleByApplication)+")").Decimals(1).Span(10),
		graph("NodeManagers with GPUs", "On all partitions, by how their last poll went. Only those answering give readings.", unitCount,
			query{"{{state}}", gauge("state", "yarn_gpu_nodes")}).Span(6),
	)
}
