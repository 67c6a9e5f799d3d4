package cluster

import "github.com/yarnexporter/yarn_exporter/internal/resource"

// QueueSettings is what the scheduler publishes of a queue's configuration.
type QueueSettings struct {
	// MaxRunningApplications is max-parallel-apps, or Fair's maxRunningApps. It is not known where there is no limit.
	MaxRunningApplications Optional[int64]
	// MaximumAllocation is the largest container that may be asked for.
	MaximumAllocation resource.Vector
	// UserLimitFactor is -1 for no limit. MinimumUserLimitPercent runs to 100.
	UserLimitFactor, MinimumUserLimitPercent Optional[float64]
	// Labels are the accessible node labels, or "*" alone.
	Labels []string
	// DefaultLabel is default-node-label-expression, or empty.
	DefaultLabel string
	// LegacyTemplate is true for a leaf that takes its settings from its parent's leaf-queue-template.
	LegacyTemplate bool
	// MaxLifetime and DefaultLifetime are in seconds, and 0 where there is none.
	MaxLifetime, DefaultLifetime int64
	// Policy is Fair's schedulingPolicy, in lower case.
	Policy string
	// Ordering is Capacity's ordering-policy, in lower case. Releases before 3.3 do not give it.
	Ordering string
}

// PartitionSettings is what the Capacity Scheduler publishes of a queue's configuration on one partition.
type PartitionSettings struct {
	// Capacity and MaxCapacity are percentages of the parent's. Hadoop derives them where they are not configured.
	Capacity, MaxCapacity Optional[float64]
	// Weight is known only if the capacity is a weight.
	Weight Optional[float64]
	// Amounts and MaxAmounts are nil unless the capacity, or the maximum, is given in amounts.
	Amounts, MaxAmounts resource.Vector
	// Vector is the capacity vector, as in [memory-mb=10.0%,vcores=2.0w]. It is empty before Hadoop 3.4.
	Vector string
	// MaxAMPercent is maximum-am-resource-percent times 100.
	MaxAMPercent Optional[float64]
}
