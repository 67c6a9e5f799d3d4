package scheduler

import (
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Apply and Settle drive the scheduler one action at a time, as the methods of the same names drive a real
// ResourceManager in test/lab. That lets the differential tests compare the two after every step.

// Apply carries out an action now, and sends no heartbeat. The error is why Hadoop would refuse it.
func (s *Scheduler) Apply(action scenario.Action) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.position = scenario.Position{}
	return s.apply(action)
}

// Settle sends heartbeats until nothing changes, and lets time pass for as long as preemption is under way.
func (s *Scheduler) Settle() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.settle()
}
