package capacity

import (
	"iter"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// AnyLabel in a queue's Labels gives it access to every partition.
const AnyLabel = "*"

// Creation is the way in which a parent auto-creates queues.
type Creation int

// The ways to auto-create queues.
const (
	NoCreation Creation = iota
	// LegacyCreation is auto-create-child-queue, which makes leaves from leaf-queue-template.
	LegacyCreation
	// FlexibleCreation is auto-queue-creation-v2, which also makes parents.
	FlexibleCreation
)

// Queue is a queue's settings, after defaults, inheritance and templates.
type Queue struct {
	// Path is the full name, from "root", and Name its last part.
	Path, Name string
	Parent     *Queue
	// Children are in the order of the file, and then of creation.
	Children []*Queue
	// Leaf is true for a queue that takes applications. A parent that creates queues can be childless.
	Leaf bool
	// AutoCreated is true for a queue that was auto-created.
	AutoCreated bool
	// Reservable is true for a leaf that holds a reservation plan. Hadoop makes it a parent of the reservations.
	Reservable bool
	Creation   Creation
	Stopped    bool
	// Declared is the list of queues that names this one.
	Declared hadoopconf.Property

	// Labels are the accessible node labels, sorted, or AnyLabel alone.
	Labels []string
	// DefaultPartition is where a request without a label goes.
	DefaultPartition string
	// Capacities holds the default partition, and each label that one of the queue's own keys names.
	// On any other partition its guarantee and maximum are 0. Root has every label that any key names.
	Capacities map[string]*PartitionSetting
	// Absolute is true if the queue's capacities are amounts.
	Absolute bool

	// MinimumUserLimitPercent is from 0 to 100. A UserLimitFactor of -1 is no limit. Only leaves have them.
	MinimumUserLimitPercent, UserLimitFactor float32
	// MaxAMShare is maximum-am-resource-percent, in which 1 is 100%.
	// Each PartitionSetting has its own, which defaults to this.
	MaxAMShare float32
	// MaxApplications is negative if it follows from the queue's capacity.
	MaxApplications   int64
	MaximumAllocation resource.Vector
	// Preemptable is false if monitors are off, or preemption is disabled for the queue.
	Preemptable bool

	// KeyPrefixes start the keys that can hold the queue's settings, strongest first.
	KeyPrefixes []string
	// ConfiguredState is "RUNNING", "STOPPED", or empty if the queue has no such key.
	ConfiguredState string
	// MaxLifetime is maximum-application-lifetime, in seconds. There is no limit unless it is above 0.
	MaxLifetime int64
	// UserWeights is keyed by the end of the key, so that a child's weight for a user replaces its parent's.
	UserWeights map[string]hadoopconf.Property
}

// PartitionSetting is what a queue's keys say about one partition. Hadoop parses the same two keys in several ways,
// and the mode decides which of them count.
type PartitionSetting struct {
	// Capacity and Maximum are the two keys. They need not be set.
	Capacity, Maximum hadoopconf.Property
	// Fraction and MaxFraction are percentages over 100. They are 0 and 1 if the key is not a percentage.
	Fraction, MaxFraction float32
	// Weight is -1 if the capacity is not a weight.
	Weight float32
	// Amounts and MaxAmounts are nil if the key does not give amounts. MaxAmounts can be the parent's.
	Amounts, MaxAmounts *Amounts
	// Vector and MaxVector have an entry for each resource type, and count outside legacy mode.
	// Vector is nil if the capacity is missing or unusable.
	Vector, MaxVector Vector
	MaxAMShare        float32
}

// Amounts is a capacity such as [memory=4096,vcores=4].
type Amounts struct {
	Values resource.Vector
	// Units are the suffixes that custom types were written with. Hadoop schedules by Values as if they were in the
	// declared units, but applies these when it compares or scales them.
	Units []resource.Unit
}

// EntryKind says how to read a VectorEntry. Siblings are served in this order.
type EntryKind int

// The types of capacity, as in QueueCapacityVector.ResourceUnitCapacityType.
const (
	Amount EntryKind = iota
	Percent
	Weight
)

// Vector is a capacity vector (Hadoop's QueueCapacityVector): an entry for each resource type.
type Vector []VectorEntry

// VectorEntry is a capacity in one resource.
type VectorEntry struct {
	Kind  EntryKind
	Value float64
}

// CanAccess reports whether the queue may ask for a partition.
func (q *Queue) CanAccess(partition string) bool {
	_, listed := slices.BinarySearch(q.Labels, partition)
	return listed || partition == cluster.DefaultPartition || slices.Equal(q.Labels, []string{AnyLabel})
}

// All yields the queue and everything below it, parents first.
func (q *Queue) All() iter.Seq[*Queue] {
	return func(yield func(*Queue) bool) {
		for stack := []*Queue{q}; len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(next) {
				return
			}
			for _, child := range slices.Backward(next.Children) {
				stack = append(stack, child)
			}
		}
	}
}

// FromLegacyTemplate reports whether the queue was made by LegacyCreation.
func (q *Queue) FromLegacyTemplate() bool {
	return q.AutoCreated && q.Parent.Creation == LegacyCreation
}

// At gives a key that is not set the position at which its queue is declared.
func (q *Queue) At(p hadoopconf.Property) hadoopconf.Property {
	if !p.IsSet() && q.Declared.IsSet() {
		p.File, p.Line = q.Declared.File, q.Declared.Line
	}
	return p
}

// Partitions lists the keys of Capacities, in order.
func (q *Queue) Partitions() []string { return slices.Sorted(maps.Keys(q.Capacities)) }
