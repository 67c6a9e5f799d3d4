package scheduler

import (
	"cmp"
	"slices"
)

// access is the way in which a queue comes by a partition's nodes.
type access int

const (
	byLabel access = iota
	byBorrowing
	accesses
)

// needOrder is a parent's asking children on one partition, neediest first. Only those that have changed are moved.
type needOrder struct {
	// built is false until the first offer after the tree or the nodes have changed.
	built           bool
	sorted, changed []*queue
}

// place is a queue's entry in its parent's needOrder.
type place struct {
	// used is the share that it is sorted by.
	used            float32
	listed, changed bool
}

// noteNeed tells a queue's parent that its usage of a partition has changed.
func (s *Scheduler) noteNeed(q *queue, p *partition) {
	if q.parent == nil {
		return
	}
	q.noteChange(p, byLabel)
	if p != s.defaultPartition() {
		q.noteChange(p, byBorrowing)
		return
	}
	for _, shared := range s.shared {
		q.noteChange(shared, byBorrowing)
	}
}

func (q *queue) noteChange(p *partition, how access) {
	order, own := &q.parent.states[p.index].neediest[how], &q.states[p.index].places[how]
	if order.built && !own.changed {
		own.changed = true
		order.changed = append(order.changed, q)
	}
}

func (o *offer) neediestFirst(parent *queue) []*queue {
	how := byLabel
	if o.borrows() {
		how = byBorrowing
	}
	compare := func(a, b *queue) int {
		return cmp.Or(compareNeed(a.states[o.partition.index], b.states[o.partition.index], how),
			cmp.Compare(a.position, b.position))
	}
	order := &parent.states[o.partition.index].neediest[how]
	if !order.built {
		order.built = true
		order.changed = append(order.changed, parent.children...)
	}
	for _, child := range order.changed {
		state := child.states[o.partition.index]
		if state.places[how].listed {
			order.sorted = deleteSorted(order.sorted, child, compare)
		}
		asks := child.states[o.wanted.index].containers[pending] > 0 && (o.borrows() || state.accessible)
		state.places[how] = place{used: o.usedShare(state), listed: asks}
		if asks {
			order.sorted = insertSorted(order.sorted, child, compare)
		}
	}
	order.changed = order.changed[:0]
	return order.sorted
}

// usedShare is a queue's share of its guarantee, or without one its share of the partition.
func (o *offer) usedShare(state *partitionState) float32 {
	if state.capacity == 0 {
		return float32(o.calc.DominantShare(o.partition.size, state.used))
	}
	return state.usedRatio
}

// compareNeed puts first the queue that uses the least of its guarantee, and on a tie the larger one.
// Queues without a guarantee follow all others, in the order of their share of the partition.
// It follows PriorityUtilizationQueueOrderingPolicy.PriorityQueueComparator.
func compareNeed(a, b *partitionState, how access) int {
	order := cmp.Or(trueFirst(a.accessible, b.accessible), trueFirst(a.capacity > 0, b.capacity > 0),
		cmp.Compare(a.places[how].used, b.places[how].used))
	switch {
	case order != 0:
		return order
	case !a.configured.IsZero() || !b.configured.IsZero():
		return slices.Compare(b.configured, a.configured)
	}
	return cmp.Compare(b.capacity, a.capacity)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// leaveNeedOrder comes before a change of the queue's capacity, by which its parent's order is sorted.
func (q *queue) leaveNeedOrder(p *partition) {
	for how := range accesses {
		if !q.states[p.index].places[how].listed {
			continue
		}
		order := &q.parent.states[p.index].neediest[how]
		for _, sibling := range order.sorted {
			sibling.states[p.index].places[how].listed = false
			sibling.noteChange(p, how)
		}
		order.sorted = order.sorted[:0]
	}
}
