package scheduler

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// maxShares limits queues times partitions, each pair of which has a state.
const maxShares = 1_100_000

// checkSize ends a run that has outgrown its limits. How much piles up cannot be told from the scenario alone.
// What a capture began with does not count, since its file has limits of its own.
func (s *Scheduler) checkSize(at scenario.Position) {
	switch totals := s.root.totals; {
	case s.requests > scenario.MaxRequests:
		s.outgrow(at, scenario.MaxRequests, "requests at one time")
	case totals.allocated-totals.released > int64(scenario.MaxRunning+len(s.recovered)):
		s.outgrow(at, scenario.MaxRunning, "running containers")
	case len(s.queues)*len(s.partitions) > maxShares:
		s.outgrow(at, maxShares, "queues times partitions")
	}
}

func (s *Scheduler) outgrow(at scenario.Position, limit int, what string) {
	if s.err == nil {
		s.err = at.Wrap(fmt.Errorf("at %s the simulation passes its limit of %d %s", s.now, limit, what))
	}
	s.Stop()
}

// Err is why the scheduler has stopped by itself, or nil.
func (s *Scheduler) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}
