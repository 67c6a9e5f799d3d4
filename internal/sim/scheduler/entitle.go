package scheduler

import (
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// fewQueues is the size up to which every leaf notes at once what a new queue does to its AM limit, as in Hadoop.
const fewQueues = 250

// entitlements keeps guarantees and maximums up to date. A new auto-created queue changes those of all its siblings,
// so in a large tree a queue that waits for nothing catches up only when it is next looked at.
type entitlements struct {
	// stale is set when the nodes or the configuration have changed.
	stale    bool
	division *entitlement.Division
	// generation grows with each such change and each new queue. served is its value at the last update.
	generation, served uint64
	// waiting has every leaf that has containers pending or applications held at the AM limit, and maybe others.
	waiting []*queue
}

// update works out what follows from the tree and the nodes.
// Waiting until it is needed makes many changes cost as much as one.
func (s *Scheduler) update() {
	s.updateIfStale()
	if s.served == s.generation {
		return
	}
	s.served = s.generation
	if len(s.queues) <= fewQueues {
		s.catchUpAll()
	}
	before := s.waiting
	s.waiting = nil
	for _, leaf := range before {
		if leaf.listedAsWaiting = false; leaf.waits() {
			s.noteWaiting(leaf)
		}
	}
}

func (s *Scheduler) updateIfStale() {
	if !s.stale {
		return
	}
	s.stale = false
	s.measureNodes()
	sizes := map[string]resource.Vector{}
	for _, p := range s.partitions {
		sizes[p.name] = resource.Vector(p.size)
	}
	s.division = entitlement.NewDivision(&s.config.Settings, sizes)
	s.generation++
	for q := range s.root.all() {
		for _, state := range q.states {
			state.neediest, state.places = [accesses]needOrder{}, [accesses]place{}
		}
		s.recountUsers(q)
	}
	s.catchUpAll()
	s.runHeld()
	s.changed()
}

func (s *Scheduler) catchUpAll() {
	for q := range s.root.all() {
		s.catchUp(q)
	}
}

// entitleAll is for a reader of every queue. Beyond update, it changes nothing that scheduling depends on.
func (s *Scheduler) entitleAll() {
	s.update()
	for q := range s.root.all() {
		s.entitle(q)
	}
}

func (q *queue) waits() bool {
	for _, state := range q.states {
		if state.containers[pending] > 0 {
			return true
		}
	}
	return q.inactive.count > 0
}

func (s *Scheduler) noteWaiting(leaf *queue) {
	if !leaf.listedAsWaiting {
		leaf.listedAsWaiting, s.waiting = true, append(s.waiting, leaf)
	}
	s.catchUp(leaf)
}

// catchUp gives a leaf its entitlement and its AM limit, and lets in what now fits.
func (s *Scheduler) catchUp(q *queue) {
	if s.entitle(q); !s.stale && q.settings.Leaf && q.admitted != q.entitled {
		q.admitted = q.entitled
		s.noteLimit(q, s.reachable(q))
		s.admit(q)
	}
}

// entitle gives a queue and its ancestors their guarantees and maximums.
func (s *Scheduler) entitle(q *queue) {
	if q == nil || q.entitled == s.generation || s.stale {
		return
	}
	q.entitled = s.generation
	s.entitle(q.parent)
	entitled := s.division.Of(q.settings)
	q.maxApplications, q.maxApplicationsPerUser = entitled.MaxApplications, entitled.MaxApplicationsPerUser
	for _, p := range s.partitions {
		q.leaveNeedOrder(p)
		state, given := q.states[p.index], entitled.Partitions[p.name]
		state.guaranteed, state.max = vector(given.Guaranteed), vector(given.Max)
		state.capacity, state.maxCapacity = given.AbsoluteCapacity, given.AbsoluteMaxCapacity
		state.accessible, state.configured = q.settings.CanAccess(p.name), s.calc.Zero
		if keys := q.settings.Capacities[p.name]; keys != nil && keys.Amounts != nil {
			state.configured = vector(keys.Amounts.Values)
		}
		state.usedRatio = s.usedRatio(state, p)
	}
}

// reachable is what a queue could grow to on the default partition, if all others keep what they have.
func (s *Scheduler) reachable(q *queue) vector {
	if q.parent == nil {
		return s.size
	}
	parent := q.parent.states[0]
	return s.calc.ChildLimit(s.calc.Min(s.size, s.reachable(q.parent), parent.max), parent.used, q.states[0].used, s.minimum)
}
