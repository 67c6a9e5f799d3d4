package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// zeroMax finds a resource that the partition has, and that the leaf or an ancestor may hold none of.
func (a *analyzer) zeroMax(d *demand, own *partitionSpace) Obstacle {
	var highest *cluster.Queue
	found := a.first(ReasonZeroMax, func(position int) bool {
		isZero := func(queue *cluster.Queue) bool {
			part := d.standingOf(queue)
			if part == nil {
				return false
			}
			limit, known := part.Max.At(position)
			return known && limit == 0
		}
		highest = d.leaf
		if i := slices.IndexFunc(a.ancestors, isZero); i >= 0 {
			highest = a.ancestors[i]
		}
		size, _ := own.size.At(position)
		return d.need[position] > 0 && size > 0 && isZero(highest)
	})
	if found.proved() {
		found.Queue, found.Limit = highest, cluster.Some[int64](0)
	}
	return found
}

// queueMax proves that a pending container would take the leaf past its own maximum.
func (a *analyzer) queueMax(d *demand, own *partitionSpace) Obstacle {
	return a.overMaximum(ReasonQueueMax, d, d.leaf, own)
}

// ancestorMax finds the nearest ancestor that a pending container would take past its maximum.
func (a *analyzer) ancestorMax(d *demand, own *partitionSpace) Obstacle {
	for _, ancestor := range slices.Backward(a.ancestors) {
		if found := a.overMaximum(ReasonAncestorMax, d, ancestor, own); found.proved() {
			return found
		}
	}
	return Obstacle{}
}

// overMaximum follows AbstractCSQueue.canAssignToThisQueue.
// It also counts a resource that is not asked for: a queue above its maximum in any gets nothing.
func (a *analyzer) overMaximum(reason Reason, d *demand, queue *cluster.Queue, own *partitionSpace) Obstacle {
	part := d.standingOf(queue)
	if part == nil || !d.unreserved {
		return Obstacle{}
	}
	tradable := d.Reserved
	if !a.likeCapacity {
		tradable = part.Reserved
	}
	var used, limit int64
	// binds sets those two. A maximum of the whole partition is nobody's limit: reaching it is a full partition.
	binds := func(position int) bool {
		most, limitKnown := part.Max.At(position)
		counted, countedKnown := limits.Counted(part, tradable, position)
		size, _ := own.size.At(position)
		used, limit = counted, most
		return limitKnown && countedKnown && limit < size
	}
	found := a.first(reason, func(position int) bool { return binds(position) && d.need[position] > limit })
	found.Permanent = found.proved()
	if !found.proved() {
		found = a.first(reason, func(position int) bool { return binds(position) && d.need[position] > limit-used })
	}
	if !found.proved() {
		return Obstacle{}
	}
	found.Queue = queue
	return found.against(used, limit)
}
