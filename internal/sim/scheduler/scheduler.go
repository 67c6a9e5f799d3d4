// Package scheduler is a capacity scheduler that behaves as Hadoop 3.4.2's does, on a virtual clock.
// See docs/reference/embedded-scheduler.md.
//
// It is deterministic. Time moves from one event to the next: a step of the scenario, the end of a container,
// or a round of preemption. After each, nodes send heartbeats until nothing changes, and these take no time.
package scheduler

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

type vector = limits.Vector

const never = time.Duration(math.MaxInt64)

// Options are optional.
type Options struct {
	// Start is the time that snapshots give for the virtual clock's 0.
	Start time.Time
	// Dated puts Start into the applications' ids, as Hadoop does, so that two runs can share a ledger.
	Dated bool
	// Refused is told of each step that Hadoop would refuse, once however often it recurs.
	// The scenario goes on without it.
	Refused func(error)
	// Unmodelled is told of each setting that would affect Hadoop's scheduling and is ignored here, once.
	Unmodelled func(hadoopconf.Property)
	// Ended is told how long each application waited, when it ends. No accounts are kept then.
	Ended func(name string, waited time.Duration)
	// Pace is the time from one round of heartbeats to the next. With 0 they take no time.
	Pace time.Duration
	// Phase is the time of the first round. It is less than Pace.
	Phase time.Duration
	// Stagger is the seed by which each round begins at a random node. With 0 it begins at the one that joined first.
	Stagger uint64
}

// Scheduler plays a scenario. It is a cluster.Provider, and safe for concurrent use.
type Scheduler struct {
	mutex   sync.Mutex
	options Options
	config  *capacityconf.Config
	calc    *limits.Calculator
	// minimum is the smallest container, and the step in which containers grow.
	minimum vector

	scenario *scenario.Scenario
	timeline *scenario.Timeline
	now      time.Duration
	// position is that of the step being applied.
	position scenario.Position
	refused  map[scenario.Position]bool
	warned   map[string]bool

	inventory
	root   *queue
	queues map[string]*queue
	// queuesByName goes by the last part of the path.
	queuesByName map[string][]*queue
	entitlements

	applications map[string]*application
	// submissions and allocations also number the applications and the containers.
	submissions, allocations int64
	endings                  endings
	// closedAccounts wait for Ended to read them. Their own mutex lets it do so during a long instant.
	closedAccounts []cluster.Account
	// retained are the accounts of the latest applications that have ended, under the same mutex.
	retained      []cluster.Account
	accountsMutex sync.Mutex

	// recovered are the containers that were running when the scenario began.
	recovered []*container
	// stopped ends all playing. It is set without the mutex.
	stopped atomic.Bool
	// err is why it has stopped by itself.
	err error
	// requests counts those that the live applications have made.
	requests int

	enforcer
	heartbeats
	monitor
}

// New prepares a scenario, and takes the configuration over. Nothing is played until the first run.
func New(config *capacityconf.Config, played *scenario.Scenario, options Options) (*Scheduler, error) {
	if config.Root == nil {
		return nil, errors.New("yarn.resourcemanager.scheduler.class names another scheduler: only the Capacity " +
			"Scheduler can be simulated")
	}
	for _, step := range played.Steps {
		if err := checkStep(config, step.Action); err != nil {
			return nil, step.Position.Wrap(err)
		}
	}
	s := &Scheduler{
		options: options, calc: limits.New(len(config.Types), config.Dominant),
		minimum:  vector(config.MinimumAllocation),
		scenario: played, timeline: played.Timeline(), refused: map[scenario.Position]bool{}, warned: map[string]bool{},
		applications: map[string]*application{},
	}
	s.nodesByName, s.partitionsByName = map[string]*node{}, map[string]*partition{}
	s.runnableOf = map[string]int64{}
	s.warnedAt = map[*container]time.Duration{}
	s.addPartition(cluster.DefaultPartition, true)
	s.configure(config)
	s.update()
	return s, nil
}

// checkStep finds the faults that are the scenario's own, so that they show before a long run and not during it.
func checkStep(config *capacityconf.Config, action scenario.Action) error {
	var sizes []scenario.Amounts
	switch a := action.(type) {
	case scenario.Join:
		sizes = append(sizes, a.Resources)
	case scenario.Request:
		sizes = append(sizes, a.Resources)
	case scenario.Submit:
		sizes = append(sizes, a.AM)
		for _, request := range a.Requests {
			sizes = append(sizes, request.Resources)
		}
	case scenario.Recover:
		for _, set := range a.Containers {
			sizes = append(sizes, set.Resources)
		}
	case scenario.Refresh:
		_, err := os.Stat(a.File)
		return err
	}
	for _, size := range sizes {
		if _, err := size.Vector(config.Types); err != nil {
			return err
		}
	}
	return nil
}

// RunUntil plays everything up to and including a time. The scenario's duration does not stop it.
func (s *Scheduler) RunUntil(limit time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runUntil(limit)
}

// RunNext plays the next instant, if it is no later than a limit, and otherwise moves the clock to the limit.
// It returns the clock's time.
func (s *Scheduler) RunNext(limit time.Duration) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runUntil(min(s.nextInstant(), limit))
	return s.now
}

// RunToEnd plays to the scenario's duration. If that is the time of its last step, the cluster then comes to rest.
func (s *Scheduler) RunToEnd() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runUntil(s.scenario.Duration)
	steps := s.scenario.Steps
	if _, recurs := s.timeline.Peek(); !recurs && len(steps) > 0 && steps[len(steps)-1].At == s.scenario.Duration {
		s.settle()
	}
}

// Stop makes a run under way return at once, even within one instant, and later runs play nothing.
// What the scheduler then shows is no state that the scenario comes to rest in.
func (s *Scheduler) Stop() { s.stopped.Store(true) }

func (s *Scheduler) settle() {
	// Preemption can go on for ever, when what it frees goes back to the queue that it came from.
	const mostRounds = 1000
	s.heartbeatUntilQuiet()
	for round := 0; round < mostRounds && !s.stopped.Load() && s.nextPreemption() != never; round++ {
		before := s.allocations
		s.runUntil(s.nextPreemption())
		if !s.hasVictims && s.allocations == before {
			return
		}
	}
}

func (s *Scheduler) nextInstant() time.Duration {
	next := min(s.endings.next(), s.nextPreemption(), s.nextRound())
	if at, ok := s.timeline.Peek(); ok {
		next = min(next, at)
	}
	return next
}

func (s *Scheduler) runUntil(limit time.Duration) {
	for !s.stopped.Load() {
		next := s.nextInstant()
		if next > limit || next == never {
			s.advance(limit)
			return
		}
		preempts := next == s.nextPreemption()
		s.advance(next)
		s.completeContainers()
		for event, ok := s.timeline.Next(s.now); ok && !s.stopped.Load(); event, ok = s.timeline.Next(s.now) {
			s.position = event.Position
			s.report(event.Position, s.apply(event.Action))
			s.checkSize(event.Position)
		}
		s.heartbeatUntilQuiet()
		if preempts {
			s.preempt()
			s.heartbeatUntilQuiet()
		}
	}
}

func (s *Scheduler) advance(to time.Duration) {
	if to > s.now {
		s.nodeUpdates += int64(to/heartbeatInterval-s.now/heartbeatInterval) * int64(len(s.running))
		s.accrueUse((to - s.now).Seconds())
		s.now = to
	}
}

func (s *Scheduler) report(position scenario.Position, refusal error) {
	if refusal == nil || s.refused[position] {
		return
	}
	s.refused[position] = true
	if s.options.Refused != nil {
		s.options.Refused(position.Wrap(fmt.Errorf("at %s: %w", s.now, refusal)))
	}
}

func (s *Scheduler) apply(action scenario.Action) error {
	switch a := action.(type) {
	case scenario.AddLabel:
		return s.addLabel(a)
	case scenario.Join:
		return s.join(a)
	case scenario.Relabel:
		return s.relabel(a)
	case scenario.Mark:
		return s.mark(a)
	case scenario.Refresh:
		return s.refresh(a.File)
	case scenario.CreateQueue:
		return s.createQueue(a.Path)
	case scenario.Recover:
		return s.recoverApplication(a)
	case scenario.Submit:
		return s.submit(a)
	case scenario.Request:
		return s.withApplication(a.Application, func(app *application) error { return s.request(app, a.Containers) })
	case scenario.Release:
		return s.withApplication(a.Application,
			func(app *application) error { s.releaseOldest(app, a.Count); return nil })
	case scenario.Move:
		return s.withApplication(a.Application, func(app *application) error { return s.move(app, a.Queue) })
	case scenario.Kill:
		return s.withApplication(a.Application, func(app *application) error { s.end(app, outcome.KilledByUser); return nil })
	}
	return fmt.Errorf("unknown action %T", action)
}

// withApplication does nothing for an application that has ended.
func (s *Scheduler) withApplication(name string, do func(*application) error) error {
	app := s.applications[name]
	if app == nil {
		return nil
	}
	s.update()
	return do(app)
}
