package cluster

import (
	"iter"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Queue is one queue and, through its children, the tree below it. A parent's usage, demand and counts include its children's.
type Queue struct {
	// Path is the full name, from "root".
	Path string
	// Leaf is true for a queue that takes applications. A parent can be childless.
	Leaf     bool
	Children []*Queue
	// AutoCreated is true for a queue that the scheduler created itself.
	AutoCreated bool
	// State is "running", "stopped" or "draining", or empty where the scheduler has no states.
	State string
	// Preemptable says whether the scheduler may take the queue's containers away.
	Preemptable Optional[bool]
	// Partitions has an entry for each partition that the scheduler lists for the queue.
	Partitions []QueuePartition

	// Containers and Totals cover all partitions together.
	Containers Containers
	Totals     Totals

	// ActiveApplications may ask for containers. PendingApplications are accepted, but not yet let in.
	ActiveApplications, PendingApplications Optional[int64]
	MaxApplications, MaxApplicationsPerUser Optional[int64]
	// NonRunnableApplications are those of a Capacity leaf's pending ones that max-parallel-apps holds back.
	NonRunnableApplications Optional[int64]
	Settings                QueueSettings
	// Visibility says which of them the snapshot's Applications lack.
	Visibility Visibility
	// Users are those with applications in a leaf.
	Users []User
}

// Usage is what something holds and asks for on one partition.
type Usage struct {
	// Partition is the node label, or DefaultPartition.
	Partition string
	// Allocated is held by containers, and excludes Reserved. Pending includes it.
	Allocated, Reserved, Pending resource.Vector
}

// QueuePartition is a queue's standing on one partition.
type QueuePartition struct {
	Usage
	// Booked is set where the scheduler's own amounts are known to be wrong. It schedules by them all the same.
	Booked          *Books
	Guaranteed, Max resource.Vector
	// AMUsed and AMLimit are about ApplicationMasters, on leaves.
	AMUsed, AMLimit resource.Vector
	// FairShare is the share among the queues that are busy now, and MinShare the configured floor, under Fair.
	FairShare, MinShare resource.Vector
	// PendingContainers is the number of containers that make up Pending.
	PendingContainers Optional[int64]
	Settings          PartitionSettings
	// The ratios are the scheduler's own percentages over 100.
	UsedRatio, AbsoluteRatio, AbsoluteUsedRatio, AbsoluteMaxRatio Optional[float64]
}

// Books are a queue's amounts on one partition, as the scheduler has them.
type Books struct {
	// Used is allocated and reserved together.
	Used, Reserved, Pending resource.Vector
}

// Books returns the amounts as a scheduler without fault would have them.
func (u *Usage) Books() Books {
	return Books{Used: u.Allocated.Add(u.Reserved), Reserved: u.Reserved, Pending: u.Pending}
}

// Containers counts a queue's containers. A reserved container is also pending.
type Containers struct {
	Allocated, Pending, Reserved Optional[int64]
}

// Totals only grow, until the ResourceManager restarts or fails over.
type Totals struct {
	AllocatedContainers, ReleasedContainers, PreemptedContainers Optional[int64]
	// Preempted is the size of the preempted containers. PreemptedSeconds is each one's size times the whole seconds that it ran.
	Preempted, PreemptedSeconds resource.Vector
	// These count applications.
	Submitted, Completed, Failed, Killed Optional[int64]
}

// PreemptedNegative reports whether the scheduler has booked the preemption of a container that never ran. It then
// subtracts the container's start from an end of 0.
func (t *Totals) PreemptedNegative() bool {
	return t.PreemptedSeconds.Any(func(seconds int64) bool { return seconds < 0 })
}

// User is one user's standing against a leaf's user limit.
type User struct {
	Name string
	// Limit is the limit that the scheduler worked out last, on a partition that it does not name.
	Limit resource.Vector
	// Used is what counts against the limit, allocated and reserved together, by partition.
	Used map[string]resource.Vector
	// Weight multiplies the user's limit.
	Weight Optional[float64]
	// RunnableApplications are the user's applications in the leaf that no limit on running applications holds back.
	RunnableApplications Optional[int64]
	// ActiveApplications are those of them that the AM limit has let in.
	ActiveApplications Optional[int64]
	// AMUsed is what the user's ApplicationMasters hold, by partition.
	AMUsed map[string]resource.Vector
	// Asking is true while the user has requests outstanding.
	Asking Optional[bool]
}

// Available is the unused guarantee, never below zero. It is not free capacity.
func (s *QueuePartition) Available() resource.Vector {
	return s.Guaranteed.Sub(s.Allocated).Sub(s.Reserved).Max(resource.Zero())
}

// Partition returns the queue's standing on a partition, or nil if the scheduler lists none.
func (q *Queue) Partition(partition string) *QueuePartition {
	for i := range q.Partitions {
		if q.Partitions[i].Partition == partition {
			return &q.Partitions[i]
		}
	}
	return nil
}

// All yields the queue and everything below it, parents first. A nil queue yields nothing.
func (q *Queue) All() iter.Seq[*Queue] {
	return func(yield func(*Queue) bool) {
		if q != nil {
			q.walk(yield)
		}
	}
}

func (q *Queue) walk(yield func(*Queue) bool) bool {
	if !yield(q) {
		return false
	}
	for _, child := range q.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// DemandUnknown reports whether the queue could wait on the partition without its values showing it.
func (s *QueuePartition) DemandUnknown() bool {
	return !s.Pending.Complete() && !s.Pending.Any(func(amount int64) bool { return amount > 0 })
}
