package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// ownReservation proves that a node is set aside for some of the demand, on its partition or on one that it may borrow.
func (a *analyzer) ownReservation(d *demand, _ *partitionSpace) Obstacle {
	// A reservation on a non-exclusive partition can be for a request with its label, or for one with none.
	rival := ""
	if a.spaces.lenders[d.Partition] {
		rival = cluster.DefaultPartition
	}
	if a.isReservedOn(d, d.Partition, rival) {
		return Obstacle{Reason: ReasonReserved, Resource: NoResource}
	}
	for lender := range a.spaces.lenders {
		if d.mayBorrow && a.isReservedOn(d, lender, lender) {
			return Obstacle{Reason: ReasonReserved, Resource: NoResource, Borrowed: true}
		}
	}
	return Obstacle{}
}

// isReservedOn reports whether more is reserved on a partition than the requests for a rival partition can account for.
func (a *analyzer) isReservedOn(d *demand, partition, rival string) bool {
	usage, ofLeaf := d.ownersUsage(partition), partitionOf(d.leaf, partition).Reserved
	reserved := usage.Reserved
	memory, _ := reserved.At(resource.Memory)
	if rivals, _ := d.ownersUsage(rival).Pending.At(resource.Memory); memory <= max(rivals, 0) {
		return false
	}
	if leafMemory, _ := ofLeaf.At(resource.Memory); leafMemory == memory {
		reserved = reserved.Or(ofLeaf)
	}
	if !reserved.Complete() {
		return false
	}
	// A reservation can outlast its request, so the amount has to be that of containers which are still asked for.
	if !d.whole {
		return usage.Pending.Sub(reserved).IsZero()
	}
	var requests []cluster.Request
	if d.application != nil {
		requests = d.application.Requests.Value
	}
	for left, count := reserved.Sub(d.need), int64(1); count <= d.containers && a.mayHold(left, resource.Zero()); left, count = left.Sub(d.need), count+1 {
		if left.IsZero() || slices.ContainsFunc(requests, func(other cluster.Request) bool { return isMultiple(left, other.Size) }) {
			return true
		}
	}
	return false
}

func isMultiple(amount, size resource.Vector) bool {
	memory, _ := amount.At(resource.Memory)
	each, _ := size.At(resource.Memory)
	return each > 0 && amount.Sub(size.Map(func(_ int, one int64) int64 { return one * (memory / each) })).IsZero()
}

// ownersUsage is that of the demand's application where it is known, and otherwise the leaf's.
func (d *demand) ownersUsage(partition string) cluster.Usage {
	if d.application != nil && d.application.Usage != nil {
		return cluster.UsageOn(d.application.Usage, partition)
	}
	return partitionOf(d.leaf, partition).Usage
}

// nodesReserved proves that each node with room for a container is reserved for another, and so takes none.
func (a *analyzer) nodesReserved(d *demand, _ *partitionSpace) Obstacle {
	if !d.whole || a.spaces.of(d.Partition).free == nil || !a.allRequestsAgree {
		return Obstacle{}
	}
	reserved := a.reservedNodes(d.Partition)
	if len(reserved) == 0 {
		return Obstacle{}
	}
	for i := range a.Nodes.Value {
		if node := &a.Nodes.Value[i]; a.serves(node, d.Partition) && a.mayHold(node.Free, d.need) && !reserved[node] {
			return Obstacle{}
		}
	}
	return Obstacle{Reason: ReasonNodesReserved, Resource: NoResource}
}

func (a *analyzer) serves(node *cluster.Node, partition string) bool {
	return node.State == cluster.NodeRunning && a.partitionOfNode(node) == partition
}

// reservedNodes returns the nodes of a partition that are sure to be reserved. Hadoop does not say which are. But a
// node has at most one reservation, for a container that it could hold. So if there are as many reservations as such
// nodes, all of those are reserved. So is a node without which the reserved amount would not fit.
func (a *analyzer) reservedNodes(partition string) map[*cluster.Node]bool {
	if reserved, known := a.reservations[partition]; known {
		return reserved
	}
	amount, reserved := partitionOf(a.Root, partition).Reserved, map[*cluster.Node]bool{}
	a.reservations[partition] = reserved
	// A reservation ends when its node leaves, and the amount may be from before that.
	if !amount.Any(isPositive) || a.Partition(partition) == nil || a.Partition(partition).Resized {
		return reserved
	}
	var nodes []*cluster.Node
	capacity := resource.Zero()
	for i := range a.Nodes.Value {
		if node := &a.Nodes.Value[i]; node.State.Scheduled() && a.partitionOfNode(node) == partition {
			nodes, capacity = append(nodes, node), capacity.Add(node.Capacity)
		}
	}
	sizes, least := a.reservedSizes(partition)
	for _, node := range nodes {
		// One that has room by now stays reserved until its next heartbeat.
		if slices.ContainsFunc(sizes, func(size resource.Vector) bool { return a.mayHold(node.Capacity, size) }) {
			reserved[node] = true
		}
	}
	if int64(len(reserved)) != least {
		clear(reserved)
	}
	for _, node := range nodes {
		if a.mayHold(capacity, amount) && !a.mayHold(capacity.Sub(node.Capacity), amount) {
			reserved[node] = true
		}
	}
	return reserved
}

// reservedSizes returns the sizes that a partition's reserved containers can have, and the least that they number.
// It returns none if some leaf's are not known.
func (a *analyzer) reservedSizes(partition string) (sizes []resource.Vector, least int64) {
	unaccounted, _ := partitionOf(a.Root, partition).Reserved.At(resource.Memory)
	for leaf := range a.Root.Leaves() {
		reserved := partitionOf(leaf, partition).Reserved
		memory, _ := reserved.At(resource.Memory)
		if memory <= 0 {
			continue
		}
		// The reservation of an application that is changing queue can be in two leaves.
		if unaccounted -= memory; unaccounted < 0 || !reserved.Complete() {
			return nil, 0
		}
		var largest int64
		first := len(sizes)
		for _, application := range a.applications[leaf.Path] {
			if !application.Requests.Known {
				return nil, 0
			}
			for _, request := range application.Requests.Value {
				borrows := a.spaces.lenders[partition] && request.Partition == cluster.DefaultPartition
				isNew := !slices.ContainsFunc(sizes[first:], func(size resource.Vector) bool { return slices.Equal(size, request.Size) })
				if (request.Partition == partition || borrows) && isNew && a.mayHold(reserved, request.Size) {
					size, _ := request.Size.At(resource.Memory)
					sizes, largest = append(sizes, request.Size), max(largest, size)
				}
			}
		}
		if largest == 0 || leaf.Visibility.Unlisted > 0 || !a.isSumOf(reserved, sizes[first:]) {
			return nil, 0
		}
		count := (memory-1)/largest + 1
		if len(a.Partitions) == 1 {
			count = max(count, leaf.Containers.Reserved.Value)
		}
		least += count
	}
	return sizes, least
}

// maxSums bounds the search for the containers behind a leaf's reserved amount.
const maxSums = 1000

// isSumOf reports whether containers of the given sizes are found to add up to a reserved amount. They do not if a
// reservation has outlasted its request, or if its application was listed in another queue.
func (a *analyzer) isSumOf(amount resource.Vector, sizes []resource.Vector) bool {
	tried := 0
	var search func(left resource.Vector, sizes []resource.Vector) bool
	search = func(left resource.Vector, sizes []resource.Vector) bool {
		if tried++; tried > maxSums || len(sizes) == 0 {
			return false
		}
		return a.mayHold(resource.Zero(), left) ||
			a.mayHold(left, sizes[0]) && search(left.Sub(sizes[0]), sizes) || search(left, sizes[1:])
	}
	return search(amount, sizes)
}
