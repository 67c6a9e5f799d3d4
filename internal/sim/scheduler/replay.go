package scheduler

import (
	"container/heap"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// A replay of recorded jobs submits them one by one, so that they need not all be a scenario's steps.

// Submit takes an application whole or not at all, and sends no heartbeat. Its AM stays until some time after
// the work has begun, even if the containers are done before.
// What it has not got by then of the partitions that it does without, it no longer asks for.
func (s *Scheduler) Submit(submit scenario.Submit, lasts time.Duration, doesWithout []string) error {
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
	app := s.applications[submit.Application]
	app.lasts, app.doesWithout = lasts, doesWithout
	s.checkSize(scenario.Position{})
	return nil
}

// Heartbeat sends heartbeats until nothing changes. No time passes.
func (s *Scheduler) Heartbeat() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.heartbeatUntilQuiet()
}

// GiveUp ends an application that still waits.
func (s *Scheduler) GiveUp(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if app := s.applications[name]; app != nil && app.waits() {
		s.update()
		s.end(app, outcome.KilledByUser)
	}
}

// Unfinished tells of each live application how long it has waited and whether it still does. It returns how many do.
func (s *Scheduler) Unfinished(tell func(name string, waited time.Duration, waits bool)) (waiting int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, app := range s.applications {
		app.accrueWait(s.now)
		tell(app.name, app.waited, app.waits())
		if app.waits() {
			waiting++
		}
	}
	return waiting
}

// Use is the resource-seconds that were allocated on a partition, and those that its nodes had.
type Use struct{ Allocated, Offered []float64 }

func newUse(types int) Use { return Use{make([]float64, types), make([]float64, types)} }

// TakeUse returns each partition's use since the call before.
func (s *Scheduler) TakeUse() map[string]Use {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	taken := map[string]Use{}
	for _, p := range s.partitions {
		taken[p.name], p.use = p.use, newUse(len(s.minimum))
	}
	return taken
}

func (s *Scheduler) accrueUse(seconds float64) {
	for _, p := range s.partitions {
		for i, amount := range s.root.states[p.index].amounts[allocated] {
			p.use.Allocated[i] += float64(amount) * seconds
			p.use.Offered[i] += float64(max(p.size[i], amount)) * seconds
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
	if len(app.doesWithout) > 0 {
		s.withdraw(app)
	}
	am := app.asks[0].containers[0]
	am.ends = until
	heap.Push(&s.endings, am)
	return true
}
