package wait

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// partitionSpace is the space on one partition, or on several taken together.
type partitionSpace struct {
	// size, allocated and reserved come with the queues. Reserved is nil where it does not count as usage.
	size, allocated, reserved resource.Vector
	// free is the sum over the healthy nodes, or nil if they are not known well enough.
	free resource.Vector
	// shapes are what the healthy nodes have free, and sizes what they would have if empty. The shapes count only with free,
	// and the sizes with that or sizesKnown.
	shapes, sizes largestShapes
	sizesKnown    bool
}

type spaces struct {
	byPartition map[string]*partitionSpace
	// lent is the partitions that are, or may be, non-exclusive. It is nil if there are none.
	lent *partitionSpace
	// reachable is those and the default partition together, and lenders has their names.
	reachable *partitionSpace
	lenders   map[string]bool
	// down lists the nodes that take no containers now, but were not retired.
	down []*cluster.Node
	// lendingKnown is true if each of those is known to be non-exclusive.
	lendingKnown bool
	clusterSize  resource.Vector
	// unlisted stands for a partition about which nothing is known.
	unlisted *partitionSpace
}

func (s *spaces) of(partition string) *partitionSpace {
	return cmp.Or(s.byPartition[partition], s.unlisted)
}

func (a *analyzer) measureSpaces(withNodes bool) *spaces {
	all := &spaces{
		byPartition:  map[string]*partitionSpace{},
		lenders:      map[string]bool{},
		lendingKnown: true,
		clusterSize:  resource.Zero(),
		unlisted:     &partitionSpace{},
	}
	for _, partition := range a.Partitions {
		own := &partitionSpace{size: partition.Capacity}
		if root := a.Root.Partition(partition.Name); root != nil {
			own.allocated = root.Allocated
			if a.likeCapacity {
				own.reserved = root.Reserved
			}
		}
		all.byPartition[partition.Name] = own
		all.clusterSize = all.clusterSize.Add(own.size)
		if a.likeCapacity && partition.Name != cluster.DefaultPartition && !partition.Exclusive.Value {
			all.lenders[partition.Name] = true
			all.lendingKnown = all.lendingKnown && partition.Exclusive.Known
			all.lent = own.joinedWith(all.lent)
		}
	}
	if all.lent != nil {
		all.reachable = all.of(cluster.DefaultPartition).joinedWith(all.lent)
	}
	if withNodes && a.Nodes.Known {
		a.measureNodes(all)
	}
	return all
}

// forgetWhatIsFree keeps the nodes' sizes, which seldom change.
func (s *spaces) forgetWhatIsFree() {
	for _, own := range append(slices.Collect(maps.Values(s.byPartition)), s.lent, s.reachable) {
		if own != nil {
			own.sizesKnown, own.free = own.free != nil, nil
		}
	}
}

func (s *partitionSpace) joinedWith(other *partitionSpace) *partitionSpace {
	if other == nil {
		return &partitionSpace{size: s.size, allocated: s.allocated, reserved: s.reserved}
	}
	return &partitionSpace{
		size:      s.size.Add(other.size),
		allocated: s.allocated.Add(other.allocated),
		reserved:  s.reserved.Add(other.reserved),
	}
}

func (a *analyzer) measureNodes(all *spaces) {
	for _, own := range all.byPartition {
		own.free = make(resource.Vector, len(a.Types))
	}
	if all.lent != nil {
		all.lent.free, all.reachable.free = make(resource.Vector, len(a.Types)), make(resource.Vector, len(a.Types))
	}
	for i := range a.Nodes.Value {
		node := &a.Nodes.Value[i]
		if node.State.Down() {
			all.down = append(all.down, node)
		}
		if node.State != cluster.NodeRunning {
			continue
		}
		partition := a.partitionOfNode(node)
		all.of(partition).addNode(node, a.shape)
		if all.lenders[partition] {
			all.lent.addNode(node, a.shape)
		}
		if all.lenders[partition] || all.lent != nil && partition == cluster.DefaultPartition {
			all.reachable.addNode(node, a.shape)
		}
	}
}

func (a *analyzer) partitionOfNode(node *cluster.Node) string {
	if !a.likeCapacity { // Fair and FIFO take no notice of labels.
		return cluster.DefaultPartition
	}
	return node.Partition
}

func (s *partitionSpace) addNode(node *cluster.Node, scratch resource.Vector) {
	if s.free == nil {
		return
	}
	for position := range scratch {
		amount, known := node.Free.At(position)
		// An overcommitted node has nothing free, and takes nothing from the others.
		scratch[position] = max(amount, 0)
		s.free[position] += scratch[position]
		if !known || s.free[position] < 0 {
			s.free = nil
			return
		}
	}
	s.shapes.add(scratch)
	for position := range scratch {
		amount, known := node.Capacity.At(position)
		scratch[position] = amount
		if !known {
			scratch[position] = math.MaxInt64
		}
	}
	s.sizes.add(scratch)
}

func (s *partitionSpace) unallocated(position int) (int64, bool) {
	size, sizeKnown := s.size.At(position)
	allocated, allocatedKnown := s.allocated.At(position)
	return size - allocated, sizeKnown && allocatedKnown
}
