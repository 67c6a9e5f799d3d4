package scheduler

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const (
	heartbeatInterval = time.Second
	// quietRounds is how many rounds of heartbeats without a change make a cluster settled, here as in the lab.
	quietRounds = 25
)

// heartbeats is the state of the scheduling loop.
type heartbeats struct {
	// version grows with every change that could alter the outcome of an offer.
	// settled is its value when the loop last rested.
	version, settled uint64
	// pacedUntil is the earliest time of the next round, if rounds take time.
	pacedUntil time.Duration
	// replies are what applications will do at their next heartbeat.
	replies []func()
	// A node hears in one heartbeat that it is to stop a container, and reports in the next that it has.
	toStop, stopping []*container
	// exited are the nodes that have the end of a container to report in the next round.
	exited []*node
	// starved holds the asks that, in the latest round, had reservations and could not reserve another node.
	starved []*ask

	commits, failedCommits, nodeUpdates int64
}

func (s *Scheduler) changed() { s.version++ }

func (s *Scheduler) afterRound(app *application, reply func()) {
	s.replies = append(s.replies, func() {
		if s.applications[app.name] == app {
			reply()
		}
	})
}

func (s *Scheduler) isSettled() bool {
	return s.version == s.settled && len(s.replies)+len(s.exited) == 0
}

func (s *Scheduler) heartbeatUntilQuiet() {
	s.update()
	if s.isSettled() {
		return
	}
	if s.options.Pace > 0 {
		s.roundIfDue()
		return
	}
	for quiet := 0; quiet < quietRounds && !s.stopped.Load(); quiet++ {
		before := s.version
		s.round()
		if s.version != before {
			quiet = -1
		} else {
			quiet += s.skipRounds(quietRounds - quiet - 1)
		}
	}
	s.settled = s.version
}

// round is a heartbeat from every node, and then from every application.
func (s *Scheduler) round() {
	s.starved = s.starved[:0]
	if len(s.toStop)+len(s.stopping) > 0 {
		for _, c := range s.stopping {
			c.vacate()
		}
		s.toStop, s.stopping = nil, s.toStop
		s.changed()
	}
	if slices.ContainsFunc(s.root.states,
		func(all *partitionState) bool { return all.containers[pending]+all.containers[reserved] > 0 }) {
		first := s.firstNode()
		for _, nodes := range [...][]*node{s.running[first:], s.running[:first]} {
			for _, n := range nodes {
				if len(n.exited) > 0 {
					s.reportExited(n)
				}
				if n.reservedFor != nil {
					s.revisit(n)
				} else {
					s.offerNode(n)
				}
			}
		}
	}
	for _, n := range s.exited {
		s.reportExited(n)
	}
	s.exited = s.exited[:0]
	for len(s.replies) > 0 {
		reply := s.replies[0]
		s.replies = s.replies[1:]
		reply()
	}
}

// revisit is the heartbeat of a reserved node. Its container has passed every limit already.
func (s *Scheduler) revisit(n *node) {
	a := n.reservedFor
	switch {
	case a.outstanding == 0:
		s.unreserve(n)
	case s.calc.FitsIn(a.size, n.free):
		s.unreserve(n)
		s.allocate(a, n)
		s.commits++
	case s.mayReserveNode(a, a.passedOver):
		a.passedOver++
	default:
		a.passedOver++
		if s.mayReserveNode(a, a.passedOver) {
			s.changed()
		} else if n == a.reservations[0] {
			s.starved = append(s.starved, a)
		}
	}
}

// skipRounds passes over the rounds, up to a limit, in which reservations would only grow older. It returns how many.
func (s *Scheduler) skipRounds(limit int) int {
	for _, a := range s.starved {
		for limit > 0 && s.mayReserveNode(a, a.passedOver+int64(limit*len(a.reservations))) {
			limit--
		}
	}
	for _, a := range s.starved {
		a.passedOver += int64(limit * len(a.reservations))
	}
	return limit
}

// offerNode lets the queues place one container on a node, or reserve it.
func (s *Scheduler) offerNode(n *node) {
	p := n.partition
	own := s.root.states[p.index].containers[pending] > 0
	borrow := !p.exclusive && s.root.states[0].containers[pending] > 0
	if !own && !borrow || !s.calc.FitsIn(s.minimum, n.free) || p.refusals.cover(s.calc, s.version, n) {
		return
	}
	before := s.version
	o := offer{Scheduler: s, node: n, partition: p, wanted: p}
	if (!own || o.toQueue(s.root, p.size).kind != proposed) && borrow {
		o.wanted = s.defaultPartition()
		o.toQueue(s.root, o.wanted.size)
	}
	if s.version == before {
		p.refusals.add(before, o.trials)
	}
}

// trial is all that an offer learns of its node: how a container of some size fits.
type trial struct {
	size              vector
	fitsEver, fitsNow bool
}

func try(c *limits.Calculator, size vector, n *node) trial {
	now := c.FitsIn(size, n.free)
	return trial{size: size, fitsNow: now, fitsEver: now || c.FitsIn(size, n.size)}
}

// refusals remembers the offers that came to nothing since the last change. A node that answers the same trials
// in the same way would fare the same, and need not be taken through the tree.
type refusals struct {
	version uint64
	offers  [][]trial
}

func (r *refusals) add(version uint64, trials []trial) {
	if r.version != version {
		r.version, r.offers = version, r.offers[:0]
	}
	r.offers = append(r.offers, trials)
}

func (r *refusals) cover(c *limits.Calculator, version uint64, n *node) bool {
	return r.version == version && slices.ContainsFunc(r.offers, func(trials []trial) bool {
		return !slices.ContainsFunc(trials, func(before trial) bool {
			now := try(c, before.size, n)
			return now.fitsEver != before.fitsEver || now.fitsNow != before.fitsNow
		})
	})
}
