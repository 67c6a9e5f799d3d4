package scheduler

import (
	"container/heap"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// A replay of recorded jobs submits them one by one, so that they need not all be a scenario's steps.

// Submit takes an application whole or not at all, and sends no heartbeat. Its AM stays until some time after
// the work has begun, even if the containers are done before.
func (s *Scheduler) Submit(submit scenario.Submit, lasts time.Duration) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	leaf, err := s.findOrCreateLeaf(submit.Queue)
	if err != nil {
		return err
	}
	for _, request := range submit.Requests {
		if _, _, err := s.checkRequest(leaf, request); err != nil {
			return err
		}
	}
	if err := s.submit(submit); err != nil {
		return err
	}
	s.applications[submit.Application].lasts = lasts
	s.checkSize(scenario.Position{})
	return nil
}

// Heartbeat sends heartbeats until nothing changes. No time passes.
func (s *Scheduler) Heartbeat() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.heartbeatUntilQuiet()
}

// Unfinished tells of each live application how long it has waited, and returns how many still wait.
func (s *Scheduler) Unfinished(waited func(name string, waited time.Duration)) (waiting int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, app := range s.applications {
		app.accrueWait(s.now)
		waited(app.name, app.waited)
		if app.waits() {
			waiting++
		}
	}
	return waiting
}

// Utilization returns, for each partition and resource, the share of its capacity so far that was allocated.
func (s *Scheduler) Utilization() map[string][]float64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	shares := map[string][]float64{}
	for _, p := range s.partitions {
		shares[p.name] = make([]float64, len(s.minimum))
		for i, offered := range p.offeredSeconds {
			if offered > 0 {
				shares[p.name][i] = min(p.allocatedSeconds[i]/offered, 1)
			}
		}
	}
	return shares
}

func (s *Scheduler) accrueUse(seconds float64) {
	for _, p := range s.partitions {
		for i, amount := range s.root.states[p.index].amounts[allocated] {
			p.allocatedSeconds[i] += float64(amount) * seconds
			p.offeredSeconds[i] += float64(p.size[i]) * seconds
		}
	}
}

// waits reports whether the application asks for something, and has no container but its AM.
func (app *application) waits() bool {
	workers := int64(0)
	for _, own := range app.usages {
		workers += own.containers[allocated]
	}
	if app.managed {
		workers -= int64(len(app.asks[0].containers))
	}
	return workers == 0 && app.isAsking()
}

// accrueWait is called before each change of the application's usage.
func (app *application) accrueWait(now time.Duration) {
	if now > app.waitedUntil && app.waits() {
		app.waited += now - app.waitedUntil
	}
	app.waitedUntil = now
}

// lingers keeps the AM of an application with nothing left to do until its time is up, and reports whether it does.
func (s *Scheduler) lingers(app *application) bool {
	until := app.submitted + app.waited + app.lasts
	if app.lasts == 0 || !app.managed || len(app.asks[0].containers) == 0 || until <= s.now {
		return false
	}
	am := app.asks[0].containers[0]
	am.ends = until
	heap.Push(&s.endings, am)
	return true
}
