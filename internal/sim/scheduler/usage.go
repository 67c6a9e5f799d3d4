package scheduler

import (
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// usageKind is one way in which containers count. A reserved container is also still pending.
type usageKind int

const (
	allocated usageKind = iota
	reserved
	pending
	usageKinds
)

// usage is what a queue, a user or an application has on one partition.
type usage struct {
	amounts    [usageKinds]vector
	containers [usageKinds]int64
	// used is allocated and reserved together, which is what limits apply to.
	used vector
}

func newUsage(types int) usage {
	block := make(vector, 4*types)
	return usage{amounts: [...]vector{block[:types], block[types : 2*types], block[2*types : 3*types]},
		used: block[3*types:]}
}

func (a *usage) add(to usageKind, size vector, count int64) {
	a.amounts[to].AddTimes(size, count)
	a.containers[to] += count
	if to != pending {
		a.used.AddTimes(size, count)
	}
}

func (a *usage) isEmpty() bool { return a.containers == [usageKinds]int64{} }

// usages has a usage for each partition that has been looked at, in the order of the partitions.
type usages []*partitionUsage

type partitionUsage struct {
	usage
	partition *partition
}

func (as *usages) on(p *partition) *usage {
	at := 0
	for at < len(*as) && (*as)[at].partition.index < p.index {
		at++
	}
	if at == len(*as) || (*as)[at].partition != p {
		*as = slices.Insert(*as, at, &partitionUsage{newUsage(len(p.size)), p})
	}
	return &(*as)[at].usage
}

// history is what has happened to a queue on one partition.
type history struct {
	peak                        vector
	preempted, preemptedSeconds resource.Vector
	preemptedContainers         int64
	// asked counts the containers that were asked for, and waitedSeconds adds up how long they were pending, up to
	// waitedUntil.
	asked                    int64
	waitedSeconds            float64
	waitedUntil, longestWait time.Duration
}

// updateUsage adds containers, or with a negative count removes them, for an application, its user, its leaf and every
// queue above.
// No usage changes in any other way, so a parent is always the sum of its children.
func (s *Scheduler) updateUsage(app *application, p *partition, to usageKind, size vector, count int64) {
	app.accrueWait(s.now)
	if to == pending && count > 0 {
		s.noteWaiting(app.leaf)
	}
	app.usages.on(p).add(to, size, count)
	s.addToUser(app, p, to, size, count)
	app.touch()
	for q := app.leaf; q != nil; q = q.parent {
		state := q.states[p.index]
		if to == pending {
			state.accrueWait(s.now)
			state.asked += max(count, 0)
		}
		state.add(to, size, count)
		s.noteNeed(q, p)
		if to != pending {
			state.usedRatio = s.usedRatio(state, p)
		}
	}
	s.changed()
}

func (state *partitionState) accrueWait(now time.Duration) {
	state.waitedSeconds += float64(float64(state.containers[pending]) * (now - state.waitedUntil).Seconds())
	state.waitedUntil = now
}

// usedRatio is usage over the guarantee, or over one minimum allocation if that is more, so that 0 is never the
// divisor.
func (s *Scheduler) usedRatio(state *partitionState, p *partition) float32 {
	return s.calc.Ratio(p.size, state.used, s.calc.Max(p.size, state.guaranteed, s.minimum))
}

func (s *Scheduler) noteAllocation(c *container) {
	for q := c.ask.app.leaf; q != nil; q = q.parent {
		q.totals.allocated++
		state := q.states[c.node.partition.index]
		for i, amount := range state.amounts[allocated] {
			state.peak[i] = max(state.peak[i], amount)
		}
	}
}

func (s *Scheduler) noteWait(a *ask) {
	for q := a.app.leaf; q != nil; q = q.parent {
		state := q.states[a.partition.index]
		state.longestWait = max(state.longestWait, s.now-a.since)
	}
}

func (s *Scheduler) notePreemption(c *container) {
	seconds := int64((s.now - c.started) / time.Second)
	work := c.ask.size.Export()
	for i, amount := range work {
		work[i] *= seconds
		if seconds > 0 && amount > math.MaxInt64/seconds {
			work[i] = resource.Unknown
		}
	}
	s.accountPreemption(c)
	for q := c.ask.app.leaf; q != nil; q = q.parent {
		state := q.states[c.node.partition.index]
		state.preemptedContainers++
		state.preempted = state.preempted.Add(resource.Vector(c.ask.size))
		state.preemptedSeconds = state.preemptedSeconds.Add(work)
	}
}
