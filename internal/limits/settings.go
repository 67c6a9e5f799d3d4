package limits

// The Capacity Scheduler's settings. Each is the end of a key, after the queue's path.
const (
	Capacity                 = "capacity"
	MaximumCapacity          = "maximum-capacity"
	UserLimitFactor          = "user-limit-factor"
	MinimumUserLimitPercent  = "minimum-user-limit-percent"
	MaximumAMResourcePercent = "maximum-am-resource-percent"
	MaxParallelApps          = "max-parallel-apps"
	LeafQueueTemplate        = "leaf-queue-template"
)

// The Fair Scheduler's settings. Each is an element of the allocation file.
const (
	MaxResources   = "maxResources"
	MaxRunningApps = "maxRunningApps"
	MaxAMShare     = "maxAMShare"
)

// Unlimited switches off a UserLimitFactor or a MaxAMShare.
const Unlimited = -1
