package scheduler

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

type container struct {
	id   int64
	ask  *ask
	node *node
	// started is when it was allocated, and ends when its run time is over.
	started, ends time.Duration
	gone          bool
}

func byAge(a, b *container) int { return cmp.Compare(a.id, b.id) }

// containers lists all that an application holds, oldest first.
func (app *application) containers() []*container {
	var all []*container
	for _, a := range app.asks {
		all = append(all, a.containers...)
	}
	slices.SortFunc(all, byAge)
	return all
}

func insertSorted[T any](sorted []T, item T, order func(a, b T) int) []T {
	if len(sorted) == 0 || order(sorted[len(sorted)-1], item) < 0 {
		return append(sorted, item)
	}
	at, _ := slices.BinarySearchFunc(sorted, item, order)
	return slices.Insert(sorted, at, item)
}

// shortList is a length that is cheaper to move than to allocate again.
const shortList = 16

func deleteSorted[T any](sorted []T, item T, order func(a, b T) int) []T {
	at, _ := slices.BinarySearchFunc(sorted, item, order)
	if at == 0 && len(sorted) > shortList {
		// The oldest goes first as a rule, and a long list need not move for it.
		clear(sorted[:1])
		return sorted[1:]
	}
	return slices.Delete(sorted, at, at+1)
}

func (s *Scheduler) allocate(a *ask, n *node) {
	a.app.accrueWait(s.now)
	s.allocations++
	c := &container{id: s.allocations, ask: a, node: n, started: s.now}
	n.containers, a.containers = append(n.containers, c), append(a.containers, c)
	n.free.AddTimes(a.size, -1)
	s.updateUsage(a.app, n.partition, allocated, a.size, 1)
	s.noteAllocation(c)
	s.noteWait(a)
	s.want(a, -1)
	if a.runs > 0 {
		// A node reports that a container has completed in its next heartbeat.
		c.ends = s.heartbeatFrom(s.now + a.runs)
		heap.Push(&s.endings, c)
	}
	if a.isAM() {
		a.app.hasAM = true
		a.app.account.launched = cluster.Some(s.now)
		s.afterRound(a.app, func() { s.register(a.app) })
		if a.app.requests == 0 {
			s.lingers(a.app)
		}
	}
}

// release takes a container out of the usage. Its node has the capacity free only once it has stopped the container.
func (s *Scheduler) release(c *container) {
	s.unbook(c)
	s.toStop = append(s.toStop, c)
}

func (c *container) vacate() { c.node.free.AddTimes(c.ask.size, 1) }

func (s *Scheduler) unbook(c *container) {
	app := c.ask.app
	app.accrueWait(s.now)
	c.gone = true
	app.account.finished = s.addSeconds(app.account.finished, c)
	c.node.containers, c.ask.containers = deleteSorted(c.node.containers, c, byAge),
		deleteSorted(c.ask.containers, c, byAge)
	s.updateUsage(app, c.node.partition, allocated, c.ask.size, -1)
	for q := app.leaf; q != nil; q = q.parent {
		q.totals.released++
	}
}

// takeAway ends a container against its application's will. The application learns of it at its next heartbeat.
func (s *Scheduler) takeAway(c *container) {
	s.release(c)
	switch a := c.ask; {
	case a.isAM():
		cause := c.node.takesAwayAs()
		s.afterRound(a.app, func() { s.end(a.app, cause) })
	case a.runs > 0:
		s.afterRound(a.app, func() { s.want(a, 1) })
	}
}

func (s *Scheduler) releaseOldest(app *application, count int) {
	for _, c := range app.containers() {
		if count > 0 && !c.ask.isAM() {
			s.release(c)
			count--
		}
	}
}

func (s *Scheduler) completeContainers() {
	for s.endings.next() <= s.now {
		c := heap.Pop(&s.endings).(*container)
		if s.options.Pace > 0 && !c.ask.isAM() {
			c.node.exited, s.exited = append(c.node.exited, c), append(s.exited, c.node)
		} else {
			s.complete(c)
			s.endIfDone(c.ask.app)
		}
	}
}

func (s *Scheduler) complete(c *container) {
	s.unbook(c)
	c.vacate()
}

func (s *Scheduler) endIfDone(app *application) {
	if app.isIdle() && !s.lingers(app) {
		s.end(app, outcome.Succeeded)
	}
}

func (s *Scheduler) reserve(a *ask, n *node) {
	n.reservedFor, a.passedOver = a, 0
	a.reservations = insertSorted(a.reservations, n, byIndex)
	s.updateUsage(a.app, n.partition, reserved, a.size, 1)
}

func (s *Scheduler) unreserve(n *node) {
	a := n.reservedFor
	if a == nil {
		return
	}
	n.reservedFor, a.passedOver = nil, 0
	a.reservations = deleteSorted(a.reservations, n, byIndex)
	s.updateUsage(a.app, n.partition, reserved, a.size, -1)
}

func byIndex(a, b *node) int { return cmp.Compare(a.index, b.index) }

// endings is a heap of the containers that have a run time.
type endings []*container

// next is when the next container completes. It drops those that have gone before their time.
func (e *endings) next() time.Duration {
	for len(*e) > 0 && (*e)[0].gone {
		heap.Pop(e)
	}
	if len(*e) == 0 {
		return never
	}
	return (*e)[0].ends
}

func (e *endings) Len() int      { return len(*e) }
func (e *endings) Swap(i, j int) { (*e)[i], (*e)[j] = (*e)[j], (*e)[i] }
func (e *endings) Less(i, j int) bool {
	a, b := (*e)[i], (*e)[j]
	return a.ends < b.ends || a.ends == b.ends && a.id < b.id
}
func (e *endings) Push(x any) { *e = append(*e, x.(*container)) }
func (e *endings) Pop() any {
	last := (*e)[len(*e)-1]
	*e = slices.Delete(*e, len(*e)-1, len(*e))
	return last
}
