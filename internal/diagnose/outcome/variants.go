package outcome

import "cmp"

// variants have what differs from their cause's row. An empty field is as it is there.
func variants() map[Variant]Row {
	return map[Variant]Row{
		UnknownQueue:   {Summary: "It was rejected: there was no queue of that name."},
		AmbiguousQueue: {Summary: "It was rejected: several queues have that name.", Advice: "Give the queue's full path."},
		ParentQueue:    {Summary: "It was rejected: it named a parent queue, and only a leaf takes applications."},
		NoPlacement: {Summary: "It was rejected: no placement rule took it.",
			Advice: "Submit it to a leaf queue that exists, or change the placement rules."},
		NoAccess: {Owner: Queue, Summary: "It was rejected: its user may not submit to that queue.",
			Advice: "Use another queue, or add the user to the queue's ACL for submitting."},
		NotCreated: {Owner: Queue, Summary: "It was rejected: its auto-created queue could not be made or used.",
			Advice: "Check the queue mappings, and the parent queue's settings for auto-creation."},
		NoResource: {Owner: Queue, Summary: "It was rejected: its queue's maximum has none of a resource that its ApplicationMaster needs.",
			Advice: "Use another queue, or add the resource to the queue's maxResources."},
		Reservation: {Summary: "It was rejected: its reservation was not active in that queue.",
			Advice: "Submit it while the reservation is active, to the queue that has the reservation."},
		ReservationEnded: {Summary: "The ResourceManager killed it when its reservation expired.", Advice: "Make a longer reservation."},
		QueueRemoved: {Owner: Queue, Summary: "Its queue was gone, or no longer a leaf, when the ResourceManager restarted.",
			Advice: "Submit it again to a queue that exists. Let a queue drain before you remove it."},
		UserFull: {Summary: "It was rejected: its user already had as many applications in the queue as one user may.",
			Advice: "Submit it again when some have ended, or raise the queue's maximum-applications or user-limit-factor."},
		ClusterFull: {Summary: "It was rejected: the cluster already had as many applications as it may.",
			Advice: "Submit it again when others have ended, or raise yarn.scheduler.capacity.maximum-applications."},

		ClockSkew: {Summary: "The node refused to launch its ApplicationMaster, as the container's token had expired.",
			Advice: "Most likely the node's clock differs from the ResourceManager's. Synchronise them."},
		Truncated: {Summary: "Its ApplicationMaster failed, and Hadoop has cut the cause from the diagnostics.",
			Advice: "Read its logs. To keep more next time, raise yarn.app.attempt.diagnostics.limit.kc."},
		DisksFailed: {Summary: "The node did not launch its ApplicationMaster, as most of its disks had failed."},
		Opportunistic: {Owner: Node, Summary: "The NodeManager killed its ApplicationMaster to make room for another container.",
			Advice: "Run the ApplicationMaster in a guaranteed container."},
		ExcessLogs: {Owner: Job, Summary: "The NodeManager killed its ApplicationMaster for writing too much to its logs.",
			Advice: "Log less, or raise the limits under yarn.nodemanager.container-log-monitor."},
		Ordered: {Owner: Node, Summary: "The NodeManager stopped its ApplicationMaster, most likely as it shut down or rejoined the ResourceManager.",
			Advice: "Run it again. The NodeManager's log says why."},
		NotRecovered: {Owner: Node, Advice: "Most likely the NodeManager restarted, and did not find the container again. " +
			"Run the job again, and read the NodeManager's log."},
		NoDirectories: {Owner: Node, Advice: "The node could not create the container's directories. " +
			"Check the room and the permissions in yarn.nodemanager.local-dirs and yarn.nodemanager.log-dirs."},

		NoSpace: {Owner: Node, Summary: "The node had no room for the job's files.",
			Advice: "Free the node's yarn.nodemanager.local-dirs, or check that it can write there. Then run the job again."},
		MissingFile: {Owner: Job, Summary: "The node could not fetch one of the job's files, as it does not exist.",
			Advice: "Put the file where every node can read it, and keep it there until the job has ended."},
		ChangedFile: {Owner: Job, Summary: "The node did not fetch one of the job's files, as it had changed since the submission.",
			Advice: "Submit the job again. Give each version of a file its own name."},
		ForbiddenFile: {Owner: Job, Summary: "The node was not allowed to read one of the job's files.",
			Advice: "Check the permissions of the file, and of the directories above it."},
		UnknownUser: {Owner: Node, Summary: "The node does not know the job's user, or may not run containers as that user.",
			Advice: "Create the user on every node, and check min.user.id and banned.users in container-executor.cfg."},

		Executors: {Summary: "The job gave up by itself after too many executor failures.",
			Advice: "The ResourceManager does not have their cause. Look for the first lost executor in the job's logs."},
		Tasks: {Summary: "The job gave up by itself, as tasks failed.",
			Advice: "The ResourceManager does not have their cause. Look for the first failed task in the job's logs."},
		OwnException: {Summary: "The job's own code threw an exception.", Advice: "The diagnostics have the exception, and the job's logs the rest."},
		OwnExit:      {Summary: "The job's own code exited with an error code.", Advice: "Read the ApplicationMaster's stdout and stderr."},
	}
}

// Row is the row of the ending's cause, with what its variant says more exactly.
func (e Ending) Row() Row {
	row, variant := e.Cause.Row(), variants()[e.Variant]
	row.Owner, row.Summary, row.Advice = cmp.Or(variant.Owner, row.Owner), cmp.Or(variant.Summary, row.Summary), cmp.Or(variant.Advice, row.Advice)
	return row
}
