package outcome

// causes begins with the row for any other cause.
//
//nolint:gochecknoglobals // It never changes, and is looked up for every application.
var causes = []Row{
	{Unknown, KindFailed, "", "Hadoop does not show why it ended.",
		"Read its logs, and search the ResourceManager's log for its ID."},
	{Succeeded, KindSucceeded, "", "It succeeded.", "Nothing needs to be done."},

	{ExitCode, KindFailed, Job, "Its ApplicationMaster exited with an error code.",
		"Read the end of its stderr. The usual faults are the class path, the Java version and the job's own code."},
	{CommandNotFound, KindFailed, Node, "A command that starts its ApplicationMaster was not found on the node.",
		"The command is usually java. Check JAVA_HOME on the node, and in the job's environment."},
	{Signal, KindFailed, "", "Its ApplicationMaster was ended by a signal. Nothing shows that YARN's memory check sent it.",
		"Read the NodeManager's log and the kernel's log on the node."},
	{NotUnregistered, KindFailed, Job, "Its ApplicationMaster exited with code 0 but did not unregister, which YARN counts as a failure.",
		"The work may be done, so check its output before you run it again. Make the ApplicationMaster unregister before it exits."},

	{PhysicalMemory, KindFailed, Job, "The NodeManager killed its ApplicationMaster for passing the physical memory limit.",
		"Raise the ApplicationMaster's memory, or its memory overhead."},
	{VirtualMemory, KindFailed, Node, "The NodeManager killed its ApplicationMaster for passing the virtual memory limit.",
		"The node is not short of memory. Raise yarn.nodemanager.vmem-pmem-ratio, or set yarn.nodemanager.vmem-check-enabled to false."},
	{Localization, KindFailed, "", "The node could not fetch the job's files.",
		"Check that the files exist and that the job's user may read them. Then check the node's yarn.nodemanager.local-dirs."},

	{NodeLost, KindFailed, Node, "The node of its ApplicationMaster was lost.",
		"Run it again, and find out from the NodeManager's log why the node left."},
	{NodeUnhealthy, KindFailed, Node, "The node of its ApplicationMaster became unhealthy.",
		"Run it again, and repair what the node's health report names."},
	{Preempted, KindFailed, Queue, "Its ApplicationMaster was preempted, as its queue was above its guarantee.",
		"Allow the job more than one attempt, or use a queue whose guarantee covers it."},
	{AMTimeout, KindFailed, "", "Its ApplicationMaster sent no heartbeat within yarn.am.liveness-monitor.expiry-interval-ms.",
		"Most likely it cannot reach yarn.resourcemanager.scheduler.address, or it hangs. Its logs show which."},
	{LaunchFailed, KindFailed, Node, "Its ApplicationMaster could not be launched on the node.",
		"Check that the NodeManager runs, and that the ResourceManager can reach it."},

	{BadQueue, KindRejected, Job, "It was rejected: it named no leaf queue that takes it.",
		"Submit it to a leaf queue, by its full path."},
	{QueueStopped, KindRejected, Queue, "It was rejected: its queue, or one above it, was stopped.",
		"Use another queue, or set the queue's state to RUNNING and refresh the queues."},
	{QueueFull, KindRejected, Queue, "It was rejected: its queue already had as many applications as it may.",
		"Submit it again when others have ended, or raise the queue's maximum-applications."},
	{Token, KindRejected, Job, "It was rejected: the ResourceManager could not renew one of its delegation tokens.",
		"Check that the token's renewer is the ResourceManager's principal, and that the ResourceManager knows the token's name service."},

	{ReportedFailure, KindFailed, Job, "The job itself reported that it failed.",
		"The ResourceManager knows no more than the job's last message. Read the job's logs."},
	{TooLarge, KindFailed, Job, "The job gave up, as it asked for more than the largest container.",
		"Ask for smaller containers, or raise the maximum allocation of the queue and of the cluster."},

	{KilledByUser, KindKilled, Job, "A user killed it.", "Ask that user why. A kill replaces any earlier cause in the diagnostics."},
	{Lifetime, KindKilled, Queue, "The ResourceManager killed it at the end of its lifetime, which counts from submission.",
		"Use a queue with a longer lifetime, or raise the queue's maximum-application-lifetime and default-application-lifetime."},
}
