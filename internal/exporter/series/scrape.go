package series

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

// scrape is a snapshot with what several tables need of it.
type scrape struct {
	*cluster.Snapshot
	// totals is nil if the accounting has none.
	totals     *accounting.Totals
	ledger     cluster.Optional[accounting.LedgerStatus]
	resources  []resourceAt
	queues     []selectedQueue
	omitted    omittedQueues
	outcomes   []outcome
	policyFile policyState
	names      shownNames
	// heldAtZero has the counters that are too new to show their values.
	heldAtZero map[counterGroup]bool

	// These are worked out on first use, since their collectors may be off.
	appSummaries func() cluster.AppSummaries
	waits        func() []wait.Wait
	losses       func() map[string]loss
	placedQueues func() []placedQueue
	users        func() largest[cluster.UserUsage]
	applications func() largest[cluster.Application]
}

// shownNames says what the series of other collectors may name: only what its own collector does.
type shownNames struct{ applications, users bool }

func (n shownNames) of(a *cluster.Application) (id, user string) {
	if n.applications {
		id = a.ID
	}
	if n.users {
		user = a.User
	}
	return id, user
}

// outcome is how one collector fared.
type outcome struct {
	name    string
	success bool
	took    time.Duration
	// err is the cause of a failure that is not a source's.
	err error
}

func newScrape(snapshot *cluster.Snapshot, options Options) *scrape {
	s := &scrape{
		Snapshot:     snapshot,
		names:        shownNames{applications: options.Collectors["per-application"], users: options.Collectors["per-user"]},
		appSummaries: sync.OnceValue(snapshot.AppSummaries),
		waits:        sync.OnceValue(func() []wait.Wait { return wait.Analyze(snapshot) }),
		users:        sync.OnceValue(func() largest[cluster.UserUsage] { return largestUsers(snapshot, options.MaxUsers) }),
		applications: sync.OnceValue(func() largest[cluster.Application] {
			return largestApplications(snapshot, options.MaxApplications)
		}),
	}
	for position, kind := range snapshot.Types {
		s.resources = append(s.resources, resourceAt{Type: kind, position: position})
	}
	s.queues, s.omitted = options.Queues.apply(snapshot.Root)
	return s
}

// collect returns one collector's metrics, and how it fared.
func (s *scrape) collect(spec collectorSpec, labeller *metric.Labeller, budget *metric.Budget) (metric.Families, outcome) {
	var families metric.Families
	began := time.Now()
	if s.Up() {
		families = spec.families(s, labeller, budget)
	}
	needs := spec.needs.Sources()
	if spec.readsAmounts {
		needs |= s.AmountSources()
	}
	took := s.slowest(needs) + time.Since(began)
	return families, outcome{name: spec.Name, success: s.Has(needs), took: took}
}

// failure says what went wrong, if anything did. A standby is no failure, unless the active may be one that did not answer.
func (s *scrape) failure() error {
	var unanswered, unread causes
	for _, manager := range s.ResourceManagers {
		unanswered.add(manager.Address, manager.Err)
	}
	if !s.Up() {
		return fmt.Errorf("no ResourceManager answered: %w", unanswered)
	}
	if s.Standby() && len(unanswered) > 0 {
		return fmt.Errorf("no active ResourceManager answered: %w", unanswered)
	}
	var failed []string
	for _, o := range s.outcomes {
		if !o.success {
			failed = append(failed, o.name)
			unread.add(o.name, o.err)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	for _, source := range s.Sources {
		unread.add(source.Name, source.Err)
	}
	return fmt.Errorf("these collectors failed: %s: %w", strings.Join(failed, ", "), unread)
}

// causes is several errors on one line.
type causes []error

func (c *causes) add(about string, err error) {
	if err != nil {
		*c = append(*c, fmt.Errorf("%s: %w", about, err))
	}
}

func (c causes) Error() string { return strings.ReplaceAll(fmt.Sprint(errors.Join(c...)), "\n", "; ") }

func (c causes) Unwrap() []error { return c }

// slowest is the longest that it took to read any of the sources, or to learn that they cannot be read.
func (s *scrape) slowest(sources cluster.SourceSet) (longest time.Duration) {
	for _, source := range s.Sources {
		if source.Source&sources != 0 || source.Source == 0 {
			longest = max(longest, source.Took)
		}
	}
	return longest
}

// exportedPaths maps each queue's path to that which it is exported under. One that is filtered out has none.
func (s *scrape) exportedPaths() map[string]string {
	paths := make(map[string]string, len(s.queues))
	for _, queue := range s.queues {
		paths[queue.Path] = queue.Path
		if queue.folded {
			for member := range queue.All() {
				paths[member.Path] = queue.Path
			}
		}
	}
	return paths
}

func queueLabels(more ...string) []string { return append([]string{"queue", "leaf"}, more...) }

func eachQueue(s *scrape, emit emitter[*cluster.Queue]) {
	for _, queue := range s.queues {
		emit(queue.Queue, labelValues{queue.Path, queue.leaf})
	}
}

// perQueue yields a value for each queue and each value of one more label.
func perQueue(values map[string]func(*cluster.Queue) cluster.Optional[int64]) func(*scrape, emitter[value]) {
	order := slices.Sorted(maps.Keys(values))
	return func(s *scrape, emit emitter[value]) {
		for _, queue := range s.queues {
			for _, label := range order {
				emit(count(values[label](queue.Queue)), labelValues{queue.Path, queue.leaf, label})
			}
		}
	}
}
