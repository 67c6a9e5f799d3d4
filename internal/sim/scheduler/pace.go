package scheduler

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// A node takes one container in a heartbeat. So where heartbeats take time, a burst of jobs piles up and the neediest
// queue is served first. Where they take none, each job is served before the next one comes.

// heartbeatFrom is the time of the first heartbeat at or after a time.
func (s *Scheduler) heartbeatFrom(at time.Duration) time.Duration {
	step := cmp.Or(s.options.Pace, heartbeatInterval)
	return (at - s.options.Phase + step - 1).Truncate(step) + s.options.Phase
}

// nextRound is never, unless heartbeats take time and have something to do.
func (s *Scheduler) nextRound() time.Duration {
	if s.options.Pace == 0 || s.isSettled() {
		return never
	}
	return s.heartbeatFrom(max(s.now, s.pacedUntil))
}

func (s *Scheduler) roundIfDue() {
	if s.nextRound() != s.now {
		return
	}
	before := s.version
	s.round()
	s.pacedUntil = s.now + s.options.Pace
	reservesSoon := func(a *ask) bool { return s.mayReserveNode(a, a.passedOver+int64(quietRounds*len(a.reservations))) }
	if s.version == before && !slices.ContainsFunc(s.starved, reservesSoon) {
		s.settled = s.version
	}
}

// firstNode is the position among the running nodes at which this round begins. It follows from the time alone,
// so that two replays differ only where their settings make them.
func (s *Scheduler) firstNode() int {
	if s.options.Stagger == 0 || len(s.running) == 0 {
		return 0
	}
	return rand.New(rand.NewPCG(uint64(s.now), s.options.Stagger)).IntN(len(s.running))
}

// reportExited completes a node's containers in its own heartbeat. The nodes before it did not know what it frees.
func (s *Scheduler) reportExited(n *node) {
	for _, c := range n.exited {
		if c.gone {
			continue
		}
		if s.complete(c); c.ask.app.isIdle() {
			s.afterRound(c.ask.app, func() { s.endIfDone(c.ask.app) })
		}
	}
	n.exited = nil
}
