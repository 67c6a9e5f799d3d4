package scheduler

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

type queue struct {
	settings *capacity.Queue
	parent   *queue
	children []*queue
	// position is its place among its siblings.
	position int
	// states has an entry for each partition, by its index.
	states []*partitionState
	totals totals
	// entitled is the generation of its guarantee and maximum, and admitted that of its AM limit.
	entitled, admitted uint64
	// runnable counts the applications that count against maxParallel.
	runnable, maxParallel int64

	// The rest is for leaves. Its applications are active, inactive or not runnable.
	applications int64
	// active is in serving order, but for those that have been touched.
	active, touched []*application
	inactive        groups
	// inactiveAMs counts those by the partition and size of their AMs.
	inactiveAMs     map[amKind]*amCount
	listedAsWaiting bool
	// users are in the order of their arrival.
	users       []*user
	usersByName map[string]*user
	// askers counts the users who compete for containers, and contenders those who share the AM limit.
	askers, contenders int
	// fair serves the application with the least memory first, in place of the oldest.
	fair                                    bool
	maxApplications, maxApplicationsPerUser int64
	// lastLimit is what the queue could grow to when it was last offered a node. Its AM limit is a share of that.
	lastLimit vector
}

type totals struct {
	allocated, released, submitted int64
	ended                          [endKinds]int64
}

// partitionState is a queue's usage and limits on one partition.
type partitionState struct {
	usage
	history
	guaranteed, max vector
	// capacity and maxCapacity are the same two as fractions of the partition.
	capacity, maxCapacity float32
	// configured is the capacity where the queue gives it as amounts, and zero elsewhere.
	configured      vector
	accessible      bool
	usedRatio       float32
	amUsed, amLimit vector
	// usersShare adds up the dominant shares of a leaf's users, in steps of 1/shareSteps. contested is what its askers use.
	usersShare int64
	contested  vector
	// offeredLimit is the user limit of the latest offer.
	offeredLimit knownUserLimit
	// asking holds a leaf's active applications that have containers pending here.
	asking   groups
	neediest [accesses]needOrder
	places   [accesses]place
}

func (s *Scheduler) newPartitionState() *partitionState {
	types := len(s.minimum)
	return &partitionState{
		usage: newUsage(types), amUsed: make(vector, types), contested: make(vector, types), guaranteed: s.calc.Zero, max: s.calc.Zero,
		history: history{peak: make(vector, types), preempted: resource.Zero(), preemptedSeconds: resource.Zero()},
	}
}

// all yields the queue and everything below it, parents first.
func (q *queue) all() iter.Seq[*queue] {
	return func(yield func(*queue) bool) { q.walk(yield) }
}

func (q *queue) walk(yield func(*queue) bool) bool {
	return yield(q) && !slices.ContainsFunc(q.children, func(child *queue) bool { return !child.walk(yield) })
}

// configure builds the tree from a configuration. A queue that is still there keeps its applications and its history.
func (s *Scheduler) configure(config *capacityconf.Config) {
	before := s.queues
	s.config, s.queues = config, map[string]*queue{}
	s.queuesByName, s.maxParallelOf = map[string][]*queue{}, map[string]int64{}
	for settings := range config.Root.All() {
		q := before[settings.Path]
		if q == nil {
			q = &queue{}
		}
		s.attach(q, settings)
	}
	s.root = s.queues[config.Root.Path]
	s.stale = true
	s.reorderAll()
	s.warnOfUnmodelled()
}

func (s *Scheduler) attach(q *queue, settings *capacity.Queue) {
	q.settings, q.children = settings, nil
	q.fair = strings.TrimSpace(s.config.Setting(settings, "ordering-policy").Value) == "fair"
	q.maxParallel = parallelLimit(s.config.Setting(settings, limits.MaxParallelApps),
		s.config.Lookup(capacity.Prefix+limits.MaxParallelApps))
	if q.usersByName == nil {
		q.usersByName, q.inactiveAMs = map[string]*user{}, map[amKind]*amCount{}
	}
	if settings.Parent != nil {
		q.parent = s.queues[settings.Parent.Path]
		q.position = len(q.parent.children)
		q.parent.children = append(q.parent.children, q)
	}
	for len(q.states) < len(s.partitions) {
		q.states = append(q.states, s.newPartitionState())
	}
	s.queues[settings.Path] = q
	s.queuesByName[settings.Name] = append(s.queuesByName[settings.Name], q)
	s.generation++
}

func (s *Scheduler) refresh(file string) error {
	content, err := hadoopconf.ReadFile(file)
	if err != nil {
		return err
	}
	next, err := s.config.Refresh(file, content)
	if err != nil {
		return err
	}
	for q := range s.root.all() {
		if after := next.Queue(q.settings.Path); q.applications > 0 && (after == nil || !after.Leaf) {
			return fmt.Errorf("%s still has applications, so it has to remain a leaf", q.settings.Path)
		}
	}
	if len(slices.Collect(next.Root.All()))*len(s.partitions) > maxShares {
		s.outgrow(s.position, maxShares, "queues times partitions")
		return nil
	}
	s.configure(next)
	return nil
}

// findLeaf takes a full path, or the last part of one if no other queue shares it.
func (s *Scheduler) findLeaf(name string) (*queue, error) {
	found := s.queues[name]
	if found == nil && !strings.Contains(name, ".") {
		for _, q := range s.queuesByName[name] {
			if found != nil {
				return nil, fmt.Errorf("several queues are named %s: give the full path", name)
			}
			found = q
		}
	}
	switch {
	case found == nil:
		return nil, fmt.Errorf("there is no queue %s", name)
	case !found.settings.Leaf:
		return nil, fmt.Errorf("%s is a parent, and only a leaf takes applications", name)
	}
	return found, nil
}

func (s *Scheduler) findOrCreateLeaf(name string) (*queue, error) {
	if s.queues[name] == nil && strings.Contains(name, ".") {
		if err := s.createQueue(name); err != nil {
			return nil, err
		}
	}
	s.updateIfStale()
	return s.findLeaf(name)
}
