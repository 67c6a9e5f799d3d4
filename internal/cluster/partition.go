package cluster

import "github.com/yarnexporter/yarn_exporter/internal/resource"

// DefaultPartition names the nodes without a label. No label can start with an underscore.
const DefaultPartition = "_default"

// Partition is the set of nodes that share a label.
type Partition struct {
	Name string
	// Exclusive is false if requests without a label may borrow the partition. It is true for the default partition.
	Exclusive Optional[bool]
	// Capacity is the size of the partition's schedulable nodes together.
	Capacity resource.Vector
	// Resized is true if its nodes have changed since the read before, perhaps between two replies of this one.
	Resized bool
}

// Partition finds a partition by name, or returns nil.
func (s *Snapshot) Partition(name string) *Partition {
	for i := range s.Partitions {
		if s.Partitions[i].Name == name {
			return &s.Partitions[i]
		}
	}
	return nil
}

// Involves reports whether a resource is worth showing for some usage: memory and vcores always are,
// and a custom resource if the partition has it, or it is held or asked for.
func (s *Snapshot) Involves(usage *Usage, position int) bool {
	if position < resource.FirstCustom {
		return true
	}
	var capacity resource.Vector
	if partition := s.Partition(usage.Partition); partition != nil {
		capacity = partition.Capacity
	}
	for _, amounts := range [...]resource.Vector{capacity, usage.Allocated, usage.Reserved, usage.Pending} {
		if amount, _ := amounts.At(position); amount != 0 {
			return true
		}
	}
	return false
}
