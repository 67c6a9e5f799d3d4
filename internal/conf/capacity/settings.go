// Package capacity is the model of a Capacity Scheduler: its settings, and its queues with their capacities.
// The packages below it read it from Hadoop's files, work out entitlements, check it and simulate it.
package capacity

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Settings are what a ResourceManager schedules by.
type Settings struct {
	Types resource.Types
	// MinimumAllocation and MaximumAllocation bound one container.
	// A custom type without a maximum has the largest int64.
	MinimumAllocation, MaximumAllocation resource.Vector
	// NodeAmounts is what a NodeManager with these files offers. Memory and vcores are unknown unless they are set.
	NodeAmounts resource.Vector

	// Root is nil if the files choose a scheduler other than Capacity. The fields below it are then not filled in.
	Root *Queue
	// Dominant is true under DominantResourceCalculator. Otherwise only memory counts.
	Dominant bool
	// LegacyMode is Hadoop's default, in which siblings cannot mix percentages, weights and amounts.
	LegacyMode bool
	// MaxApplications bounds the cluster. QueueMaxApplications, if above 0, is the default for each leaf.
	MaxApplications, QueueMaxApplications int64
	Preemption                            Preemption
}

// Preemption holds the settings of the monitor that takes borrowed resources back.
type Preemption struct {
	// Enabled is true if monitors run and the preemption policy is one of them.
	Enabled, ObserveOnly     bool
	Interval, WaitBeforeKill time.Duration
	// TotalPerRound is the share of the cluster that one round may take.
	TotalPerRound float32
	// IgnoredOverCapacity is how far a queue may pass its guarantee unharmed.
	// NaturalTermination is the share of a queue's excess that one round asks for.
	IgnoredOverCapacity, NaturalTermination float64
}
