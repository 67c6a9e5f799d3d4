package scheduler

import (
	"slices"
	"time"
)

// A node takes one container in a heartbeat. So where heartbeats take time, a burst of jobs piles up and the neediest
// queue is served first. Where they take none, each job is served before the next one comes.

func roundUp(at, step time.Duration) time.Duration { return (at + step - 1).Truncate(step) }

// nextRound is never, unless heartbeats take time and have something to do.
func (s *Scheduler) nextRound() time.Duration {
	if s.options.Pace == 0 || s.isSettled() {
		return never
	}
	return roundUp(max(s.now, s.pacedUntil), s.options.Pace)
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
