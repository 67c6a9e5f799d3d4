package condition

// Name is the value of the condition label.
type Name string

// The conditions. Descriptions says what each means.
const (
	NeverStarts      Name = "never_starts"
	NoNodes          Name = "no_nodes"
	ZeroLimit        Name = "zero_limit"
	Starved          Name = "starved"
	FreeGPUs         Name = "free_gpus"
	Backlog          Name = "backlog"
	Served           Name = "served"
	Queued           Name = "queued"
	NotStarted       Name = "not_started"
	MasterLimit      Name = "master_limit"
	ApplicationLimit Name = "application_limit"
	UserLimit        Name = "user_limit"
	Reservation      Name = "reservation"
	Late             Name = "late"

	Stopped    Name = "stopped"
	Full       Name = "full"
	AllStopped Name = "all_stopped"

	NonFinite     Name = "non_finite"
	NoGuarantee   Name = "no_guarantee"
	AboveMaximum  Name = "above_maximum"
	Overcommitted Name = "overcommitted"
	Negative      Name = "negative"
	Leaked        Name = "leaked"
	IdleGPUs      Name = "idle_gpus"

	NodesUnhealthy     Name = "nodes_unhealthy"
	NodesBelowExpected Name = "nodes_below_expected"
	Short              Name = "short"
	Capped             Name = "capped"
	Empty              Name = "empty"

	WorkWaits   Name = "work_waits"
	Unexplained Name = "unexplained"
	RoomUnused  Name = "room_unused"
	NotSaved    Name = "not_saved"
)

// Description says when a condition holds, and what its value is.
type Description struct {
	Name         Name
	Holds, Value string
}

// Descriptions lists every condition.
func Descriptions() []Description {
	return []Description{
		{NeverStarts, "A request fits no node that it may use, or is larger than the whole maximum", "1"},
		{NoNodes, "A request could start only on nodes that are down, or its partition has none", "1"},
		{ZeroLimit, "A queue waits where its configuration gives it a limit of 0", "1"},
		{Starved, "A queue waits below `starved_below` of its guarantee in all that it asks for, at no limit of its own", "The share that it holds"},
		{FreeGPUs, "A queue waits for GPUs while `free_gpu_share` of the partition's are free", "The free GPUs"},
		{Backlog, "A queue waits for a resource", "The amount"},
		{Served, "A queue with a backlog also holds some of that resource, so its work may be moving", "The containers that wait"},
		{Queued, "Applications wait to be let into a queue", "Their number"},
		{NotStarted, "An application has had no ApplicationMaster for `start_wait`", "Seconds"},
		{MasterLimit, "The ApplicationMaster limit has blocked an application for `limit_wait`", "Seconds"},
		{ApplicationLimit, "A limit on running applications has blocked one for `limit_wait`", "Seconds"},
		{UserLimit, "The user limit has kept an application from starting for `start_wait`", "Seconds"},
		{Reservation, "A queue has a reservation on a partition that is not full", "Bytes of memory"},
		{Late, "An application that still waits has passed the queue's `wait_objective`", "Seconds"},
		{Stopped, "A queue is stopped", "The submissions that it refused since the exporter started"},
		{Full, "A queue has all the applications that it may", "Their number"},
		{AllStopped, "Every queue that has had applications is stopped", "Their number"},
		{NonFinite, "Hadoop gives a percentage as INF or NaN", "The number of such values"},
		{NoGuarantee, "A queue holds containers on an exclusive partition where it is guaranteed nothing", "Bytes of memory"},
		{AboveMaximum, "A queue holds more than its maximum on an exclusive partition", "The amount held"},
		{Overcommitted, "The queues hold more than the partition has", "The amount held"},
		{Negative, "The scheduler's own total for a queue is below 0", "The amount"},
		{Leaked, "The scheduler's own total for a queue is more than its applications hold", "The excess"},
		{IdleGPUs, "A queue's GPUs together are below `idle_gpu_below`", "The GPUs that have a reading"},
		{NodesUnhealthy, "Nodes of a partition are unhealthy", "Their share"},
		{NodesBelowExpected, "A partition has fewer nodes than `expected_nodes`", "The share that is missing"},
		{Short, "Work waits because the partition has too little of a resource", "The amount that waits"},
		{Capped, "Several queues wait at limits that shrink with the partition", "Their number"},
		{Empty, "Work waits on a partition that has no node, and not by design", "1"},
		{WorkWaits, "Anything waits", "Bytes of memory"},
		{Unexplained, "Two queues or two ApplicationMasters wait for no known reason, although 20% of memory is free", "1"},
		{RoomUnused, "A queue waits although 20% of memory is free. Its reason is a limit on applications or users, or is unknown", "1"},
		{NotSaved, "A submission has waited a minute for the ResourceManager's state store", "The submissions that wait"},
	}
}
