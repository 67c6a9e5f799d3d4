package scheduler

import (
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// offer is one node on its way down the tree, to the neediest queue that has a use for it.
type offer struct {
	*Scheduler
	node *node
	// wanted is the partition of the asks that are served.
	// It differs from the node's where these borrow a non-exclusive one.
	partition, wanted *partition
	trials            []trial
}

type answerKind int

const (
	// passed sends the node on to the next queue.
	passed answerKind = iota
	// blocked does too, but the queue's next container is larger than its headroom, and its siblings may not use that
	// headroom up.
	blocked
	// proposed ends the offer, whether or not the proposal then held.
	proposed
)

type answer struct {
	kind answerKind
	// headroom is what a blocked queue keeps from its siblings.
	headroom vector
}

func (o *offer) borrows() bool { return o.wanted != o.partition }

// toQueue follows AbstractParentQueue.assignContainers.
func (o *offer) toQueue(q *queue, limit vector) answer {
	if q.settings.Leaf {
		return o.toLeaf(q, limit)
	}
	c, own := o.calc, q.states[o.partition.index]
	// Hadoop takes this from its metrics, which cover memory and vcores on the default partition.
	reservations := c.NewVector()
	copy(reservations[:resource.FirstCustom], q.states[0].amounts[reserved])
	if !o.isUnder(own, o.ceiling(own, limit), reservations) {
		return answer{}
	}
	limit = c.Min(o.size, limit, own.max)
	result := answer{headroom: c.Zero}
	for _, child := range o.neediestFirst(q) {
		childLimit := c.ChildLimit(limit, own.used, child.states[o.partition.index].used, o.minimum)
		switch got := o.toQueue(child, childLimit); got.kind {
		case proposed:
			return got
		case blocked:
			kept := c.Max(o.size, got.headroom, c.Zero)
			limit, result = c.Sub(limit, kept), answer{kind: blocked, headroom: c.Add(result.headroom, kept)}
		}
	}
	return result
}

// ceiling is the most that a queue may use. A queue that borrows a non-exclusive partition is bound by its size alone.
func (o *offer) ceiling(own *partitionState, limit vector) vector {
	if o.borrows() {
		return o.partition.size
	}
	return o.calc.Ceiling(o.size, own.max, limit)
}

// isUnder reports whether a queue is below a ceiling, or would be without some reservations.
func (o *offer) isUnder(own *partitionState, ceiling, reservations vector) bool {
	return o.calc.Greater(o.size, ceiling, own.used) ||
		!reservations.IsZero() && o.calc.Greater(o.size, ceiling, o.calc.Sub(own.used, reservations))
}

// toLeaf follows AbstractLeafQueue.assignContainers.
func (o *offer) toLeaf(leaf *queue, limit vector) answer {
	o.reorder(leaf)
	own := leaf.states[o.partition.index]
	ceiling := o.ceiling(own, limit)
	if !o.isUnder(own, ceiling, o.calc.Zero) {
		return o.toLeafAtCeiling(leaf, limit, ceiling)
	}
	if len(leaf.active) > 0 {
		o.noteLimit(leaf, limit)
	}
	asking := leaf.states[o.wanted.index].asking.sorted
	if len(asking) == 0 {
		return answer{}
	}
	bounds := o.newBounds(leaf, ceiling)
	for _, alike := range asking {
		if kind := o.toApplication(alike.first(), bounds); kind != passed {
			return answer{kind: kind, headroom: bounds.headroom}
		}
	}
	return answer{}
}

// toLeafAtCeiling goes on only for as long as the applications could trade a reservation for a container.
func (o *offer) toLeafAtCeiling(leaf *queue, limit, ceiling vector) answer {
	var bounds *bounds
	for _, app := range leaf.active {
		reservations := app.usages.on(o.defaultPartition()).amounts[reserved]
		if !o.isUnder(leaf.states[o.partition.index], ceiling, reservations) {
			break
		}
		if bounds == nil {
			o.noteLimit(leaf, limit)
			bounds = o.newBounds(leaf, ceiling)
		}
		if app.usages.on(o.wanted).containers[pending] == 0 {
			continue
		}
		if kind := o.toApplication(app, bounds); kind != passed {
			return answer{kind: kind, headroom: bounds.headroom}
		}
	}
	return answer{}
}
