package scheduler

import (
	"cmp"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// tempQueue is a queue on one partition while preemption works out what each queue should ideally have.
// It follows TempQueuePerPartition.
type tempQueue struct {
	queue    *queue
	children []*tempQueue
	capacity float32
	// demand is what its users' limits would let it have on top of used. unreserved leaves out what it has reserved.
	used, guaranteed, max, demand, unreserved vector
	// Of its usage above the guarantee, preemptable can be taken and untouchable cannot.
	preemptable, untouchable vector
	// canLose is true if it is, or is above, a leaf that can lose containers.
	canLose bool
	ideal   vector
	// idealOfGuaranteed is ideal over guaranteed.
	idealOfGuaranteed float32
}

// newTempQueue leaves out the queues that hold and ask for nothing.
// It follows ProportionalCapacityPreemptionPolicy.cloneQueues.
func (s *Scheduler) newTempQueue(q *queue, p *partition) *tempQueue {
	s.entitle(q)
	c, own := s.calc, q.states[p.index]
	tq := &tempQueue{
		queue: q, capacity: own.capacity, used: own.used, guaranteed: own.guaranteed, max: own.max,
		demand: c.NewVector(), unreserved: c.NewVector(), preemptable: c.Zero, untouchable: c.Zero,
	}
	if tq.max.IsZero() && !p.exclusive {
		tq.max = p.size
	}
	extra := c.Max(p.size, c.Sub(tq.used, tq.guaranteed), c.Zero)
	if q.settings.Leaf {
		s.addDemand(tq, p)
		if q.settings.Preemptable {
			tq.preemptable = extra
			tq.canLose = c.Greater(s.size, tq.used,
				c.Multiply(tq.guaranteed, 1+s.config.Preemption.IgnoredOverCapacity))
		} else {
			tq.untouchable = extra
		}
		return tq
	}
	below := c.NewVector()
	for _, child := range q.children {
		if child.states[p.index].isEmpty() {
			continue
		}
		part := s.newTempQueue(child, p)
		tq.children, tq.canLose = append(tq.children, part), tq.canLose || part.canLose
		tq.demand.AddTimes(part.demand, 1)
		tq.unreserved.AddTimes(part.unreserved, 1)
		below.AddTimes(part.preemptable, 1)
	}
	if c.Greater(p.size, extra, below) {
		tq.untouchable = c.Sub(extra, below)
	}
	tq.preemptable = c.Min(p.size, below, extra)
	return tq
}

// addDemand follows AbstractLeafQueue.getTotalPendingResourcesConsideringUserLimit.
func (s *Scheduler) addDemand(tq *tempQueue, p *partition) {
	c, leaf := s.calc, tq.queue
	if leaf.states[p.index].containers[pending] == 0 {
		return
	}
	s.reorder(leaf)
	limit := s.userLimit(leaf, p, false)
	for _, u := range leaf.users {
		own, headroom := u.demandOn(p), c.NonNegative(c.Sub(limit, u.usages.on(p).used))
		tq.demand.AddTimes(c.ComponentwiseMin(own.asked, headroom), 1)
		tq.unreserved.AddTimes(c.ComponentwiseMin(own.unreserved, headroom), 1)
	}
}

// divide shares a parent's ideal among its children, and so on down.
// It reports each leaf that can lose containers, with its excess.
// It follows PreemptableResourceCalculator.recursivelyComputeIdealAssignment.
func (s *Scheduler) divide(parent *tempQueue, budget vector, report func(leaf *tempQueue, excess vector)) {
	if !parent.canLose {
		return
	}
	c, total := s.calc, parent.ideal
	var entitled, others []*tempQueue
	for _, tq := range parent.children {
		tq.ideal = c.Zero
		if c.Greater(total, tq.guaranteed, c.Zero) {
			entitled = append(entitled, tq)
		} else {
			others = append(others, tq)
		}
	}
	if left := s.computeFixpointAllocation(entitled, total, total, false); c.Greater(total, left, c.Zero) {
		s.computeFixpointAllocation(others, total, left, true)
	}

	needed := c.NewVector()
	for _, tq := range parent.children {
		if c.Greater(total, tq.used, tq.ideal) {
			needed.AddTimes(c.Sub(tq.used, tq.ideal), 1)
		}
	}
	scale := float32(1)
	if c.Greater(total, needed, budget) {
		scale = c.Ratio(total, budget, needed)
	}
	for _, tq := range parent.children {
		if !tq.queue.settings.Leaf {
			s.divide(tq, budget, report)
		} else if tq.canLose {
			kept := c.Max(total, c.Min(total, c.Add(tq.used, tq.demand), tq.guaranteed), tq.ideal)
			if c.Greater(total, tq.used, kept) {
				report(tq, c.Multiply(c.Sub(tq.used, kept), float64(scale)))
			}
		}
	}
}

// computeFixpointAllocation gives each queue what it uses of its guarantee. It then offers the rest, again and again,
// to the queues that are worst served, in proportion to their guarantees or evenly, until none takes any more.
// It returns what is left.
// It follows the method of that name in AbstractPreemptableResourceCalculator.
func (s *Scheduler) computeFixpointAllocation(queues []*tempQueue, total, left vector, evenly bool) vector {
	c := s.calc
	var underserved []*tempQueue
	wait := func(tq *tempQueue) {
		if !evenly {
			tq.idealOfGuaranteed = c.Ratio(total, tq.ideal, tq.guaranteed)
		}
		at, _ := slices.BinarySearchFunc(underserved, tq,
			func(a, b *tempQueue) int { return cmp.Or(cmp.Compare(a.idealOfGuaranteed, b.idealOfGuaranteed), -1) })
		underserved = slices.Insert(underserved, at, tq)
	}
	for _, tq := range queues {
		tq.ideal = tq.used
		if c.Greater(total, tq.used, tq.guaranteed) {
			tq.ideal = c.Add(c.ComponentwiseMin(tq.guaranteed, tq.used), tq.untouchable)
		}
		left = c.Sub(left, tq.ideal)
		if c.Greater(total, c.Add(tq.used, tq.demand), tq.ideal) {
			wait(tq)
		}
	}
	for len(underserved) > 0 && c.Greater(total, left, c.Zero) {
		weights, onOffer := s.weigh(underserved, evenly), left
		tied := 1
		for tied < len(underserved) && underserved[tied].idealOfGuaranteed == underserved[0].idealOfGuaranteed {
			tied++
		}
		worst := underserved[:tied:tied]
		underserved = underserved[tied:]
		for _, tq := range worst {
			portion := c.Rounded(func(i int) int64 {
				return limits.Truncate(math.Ceil(float64(onOffer[i]) * float64(weights.of(tq, i))))
			})
			taken := s.accept(tq, total, c.ComponentwiseMin(portion, left))
			tq.ideal, left = c.Add(tq.ideal, taken), c.NonNegative(c.Sub(left, taken))
			if c.Greater(total, taken, c.Zero) {
				wait(tq)
			}
		}
	}
	return left
}

// accept is how much of a portion a queue has a use for. A leaf does not grow past both its usage and its guarantee.
// It follows TempQueuePerPartition.offer.
func (s *Scheduler) accept(tq *tempQueue, total, portion vector) vector {
	c := s.calc
	wanted := c.Min(total, portion, c.Sub(c.Add(tq.used, tq.unreserved), tq.ideal))
	taken := c.ComponentwiseMin(c.NonNegative(c.Sub(tq.max, tq.ideal)), wanted)
	if tq.queue.settings.Leaf {
		taken = c.Min(total, taken, c.Max(total, c.Sub(c.Max(total, tq.used, tq.guaranteed), tq.ideal), c.Zero))
	}
	return c.ComponentwiseMin(c.NonNegative(taken), portion)
}

// weights divide each resource among some queues.
type weights struct {
	queues     int
	capacity   float32
	guaranteed vector
	// roundedAway is positive for a resource in which some queue's guarantee has been rounded down to nothing.
	roundedAway vector
}

// weigh follows AbstractPreemptableResourceCalculator.resetCapacity.
func (s *Scheduler) weigh(queues []*tempQueue, evenly bool) weights {
	w := weights{queues: len(queues), guaranteed: s.calc.NewVector(), roundedAway: s.calc.NewVector()}
	if evenly {
		return w
	}
	for _, tq := range queues {
		w.capacity += tq.capacity
		for i, amount := range tq.guaranteed {
			w.guaranteed[i] += amount
			if amount == 0 && tq.capacity != 0 {
				w.roundedAway[i]++
			}
		}
	}
	return w
}

func (w weights) of(tq *tempQueue, i int) float32 {
	switch {
	case w.guaranteed[i] == 0 || w.capacity == 0:
		return 1 / float32(w.queues)
	case w.roundedAway[i] > 0:
		return tq.capacity / w.capacity
	}
	return float32(tq.guaranteed[i]) / float32(w.guaranteed[i])
}
