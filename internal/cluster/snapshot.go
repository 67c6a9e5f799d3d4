// Package cluster is the model of a YARN cluster: queues, partitions, nodes and applications.
//
// The zero value of every field means "not known", so that a value nobody filled in is absent and never a false zero.
package cluster

import (
	"context"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Provider yields snapshots of one cluster. It is safe for concurrent use.
type Provider interface {
	// Snapshot returns by the context's deadline with what it could learn of the wanted sources.
	// It never returns nil: failures are part of the snapshot.
	Snapshot(ctx context.Context, want Want) *Snapshot
}

// Scheduler is a kind of scheduler.
type Scheduler string

// The kinds of scheduler.
const (
	Capacity Scheduler = "capacity"
	Fair     Scheduler = "fair"
	FIFO     Scheduler = "fifo"
)

// Calculator is the Capacity Scheduler's way to compare resources.
type Calculator string

// The calculators. The default one counts only memory.
const (
	DefaultCalculator  Calculator = "default"
	DominantCalculator Calculator = "dominant"
)

// Snapshot is a cluster at one moment. Nothing changes it once its Provider has returned it.
type Snapshot struct {
	// Time is when the snapshot was put together.
	Time time.Time
	// ResourceManagers are the configured ResourceManagers. The fields below come from the active one, and are empty without one.
	ResourceManagers []ResourceManager
	// Sources say how each wanted source was obtained. A provider that cannot fail leaves them out.
	Sources []SourceStatus

	// Simulated is true if the snapshot is of the embedded scheduler, and of no real cluster.
	Simulated bool
	Scheduler Scheduler
	// Calculator is empty if it is not known. No ResourceManager publishes it.
	Calculator Calculator
	// Store is known only under the Capacity Scheduler.
	Store Store
	// Types gives meaning to every Vector in the snapshot.
	Types      resource.Types
	Partitions []Partition
	// Root is nil when the queues are not known.
	Root         *Queue
	Nodes        Optional[[]Node]
	Applications Optional[[]Application]
	// Saving are the submissions in NEW_SAVING, which wait for the state store. They are known with the Applications.
	Saving []Application
	// NodesRejoining is true while nodes may still be on their way back to a ResourceManager that has restarted
	// or taken over. The partitions' sizes, and the limits that follow from them, are then too low.
	NodesRejoining bool
	// GPUNodes are the Nodes that have GPUs, with their readings.
	GPUNodes Optional[[]GPUNode]
	// UserUsage is set where the scheduler accounts for its users better than for its applications.
	UserUsage Optional[[]UserUsage]
	Health    Health
	// Accounts are those of the live applications.
	Accounts Optional[[]Account]
}

// ResourceManager is one ResourceManager of an HA set, or the only one.
type ResourceManager struct {
	// Address is the host, port and path of its URL, and Scheme is http or https.
	Address, Scheme string
	// Err says why it did not answer. The fields below are then empty.
	Err     error
	Active  bool
	Version string
	// Started is when it started or last became active, which resets its counters.
	Started Optional[time.Time]
}

// Up reports whether any ResourceManager answered, active or standby.
func (s *Snapshot) Up() bool {
	for _, manager := range s.ResourceManagers {
		if manager.Err == nil {
			return true
		}
	}
	return false
}

// Standby reports whether some ResourceManager answered and none is active.
func (s *Snapshot) Standby() bool {
	for _, manager := range s.ResourceManagers {
		if manager.Active {
			return false
		}
	}
	return s.Up()
}

// Health is the state of the ResourceManager's process and of its scheduling loop.
type Health struct {
	ResourceManagerEvents, SchedulerEvents Optional[int64]
	// Allocations counts the scheduler's attempts to place containers, and the commits count their outcomes.
	Allocations, Commits, FailedCommits, NodeUpdates Optional[int64]
	HeapUsedBytes, HeapMaxBytes                      Optional[float64]
	Collections                                      Optional[int64]
	CollectionSeconds                                Optional[float64]
}
