package accounting

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

const (
	rootPath = "root"
	// queueRetention is how long the totals of a queue that is gone are kept, for the day that it is created again.
	queueRetention = 24 * time.Hour
	// maxGoneQueues bounds the memory of those totals, since submitters can create any number of queues.
	maxGoneQueues = 10_000
)

// queueTotals adds entries up by queue. An entry is added to its leaf and to each ancestor when it is made,
// so no total depends on which queues exist later.
type queueTotals struct {
	byPath map[string]*QueueTotals
	// unshared has the totals that have been copied since the last publication, and so may be changed.
	unshared map[string]bool
	// static has the queues of the latest tree that are not auto-created.
	static   map[string]bool
	lastSeen map[string]time.Time
}

func newQueueTotals() *queueTotals {
	return &queueTotals{
		byPath: map[string]*QueueTotals{}, unshared: map[string]bool{}, lastSeen: map[string]time.Time{},
	}
}

// NoTotals returns the totals of a queue that has used nothing.
func NoTotals() *QueueTotals {
	return &QueueTotals{
		Ended: map[string]int64{}, Failures: map[Failure]int64{},
		Wait: newDurations(5, 30, 120, 600, 1800, 7200, 28800),
		Run:  newDurations(60, 600, 3600, 14400, 86400),
	}
}

func newDurations(bounds ...float64) Durations {
	return Durations{Bounds: bounds, Counts: make([]uint64, len(bounds))}
}

// follow notes which queues there are, and drops the totals of those that have long been gone.
func (q *queueTotals) follow(root *cluster.Queue, now time.Time) {
	q.static = map[string]bool{}
	for queue := range root.All() {
		q.static[queue.Path] = !queue.AutoCreated
		q.lastSeen[queue.Path] = now
	}
	for path := range q.byPath {
		if queue := strings.TrimSuffix(path, AutoCreatedSuffix); q.lastSeen[queue].IsZero() {
			q.lastSeen[queue] = now
		}
	}
	q.dropGone(now)
}

// dropGone drops the queues that have been gone the longest, and any gone queue that has no totals to keep.
func (q *queueTotals) dropGone(now time.Time) {
	var gone []string
	for path, seen := range q.lastSeen {
		if _, exists := q.static[path]; exists {
			continue
		}
		if q.byPath[path] == nil || now.Sub(seen) > queueRetention {
			q.drop(path)
		} else {
			gone = append(gone, path)
		}
	}
	if len(gone) > maxGoneQueues {
		slices.SortFunc(gone, func(a, b string) int { return q.lastSeen[b].Compare(q.lastSeen[a]) })
		for _, path := range gone[maxGoneQueues:] {
			q.drop(path)
		}
	}
}

func (q *queueTotals) drop(path string) {
	delete(q.lastSeen, path)
	delete(q.byPath, path)
	delete(q.byPath, path+AutoCreatedSuffix)
}

// including yields the paths whose totals include a leaf's. For a name that is no full path, that is only root.
func (q *queueTotals) including(leaf string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path := leaf; strings.HasPrefix(path, rootPath+"."); {
			parent := path[:strings.LastIndexByte(path, '.')]
			if !yield(path) || !q.static[path] && !yield(parent+AutoCreatedSuffix) {
				return
			}
			path = parent
		}
		yield(rootPath)
	}
}

func (q *queueTotals) change(path string) *QueueTotals {
	if q.unshared[path] {
		return q.byPath[path]
	}
	own := NoTotals()
	if shared := q.byPath[path]; shared != nil {
		*own = *shared
		own.Consumed, own.Ended, own.Failures = maps.Clone(own.Consumed), maps.Clone(own.Ended), maps.Clone(own.Failures)
		own.Preempted, own.PreemptedSeconds = maps.Clone(own.Preempted), maps.Clone(own.PreemptedSeconds)
		own.Wait.Counts, own.Run.Counts = slices.Clone(own.Wait.Counts), slices.Clone(own.Run.Counts)
	}
	q.byPath[path], q.unshared[path] = own, true
	return own
}

func (q *queueTotals) add(entry *tracker.Entry) {
	for path := range q.including(entry.Account.Queue) {
		own := q.change(path)
		own.Consumed = tracker.Add(own.Consumed, entry.Consumed)
		if entry.Ended {
			own.Ended[entry.Account.FinalStatus]++
		}
		if cause := entry.Account.Cause; entry.Ended && cause != "" && cause != outcome.Succeeded {
			own.Failures[Failure{cause, cause.KindIn(entry.Account.State, entry.Account.FinalStatus)}]++
		}
		observe(&own.Wait, entry.StartedAfter)
		observe(&own.Run, entry.Run())
	}
}

func (q *queueTotals) addPreempted(leaf string, entry *tracker.Entry, containers int64) {
	for path := range q.including(leaf) {
		own := q.change(path)
		own.PreemptedContainers += containers
		own.Preempted = tracker.Add(own.Preempted, entry.Preempted)
		own.PreemptedSeconds = tracker.Add(own.PreemptedSeconds, entry.PreemptedSeconds)
	}
}

func observe(histogram *Durations, duration cluster.Optional[time.Duration]) {
	if !duration.Known {
		return
	}
	seconds := duration.Value.Seconds()
	histogram.Count++
	histogram.Sum += seconds
	for i, bound := range histogram.Bounds {
		if seconds <= bound {
			histogram.Counts[i]++
		}
	}
}

// publish returns totals that nothing will change.
func (q *queueTotals) publish() map[string]*QueueTotals {
	clear(q.unshared)
	return maps.Clone(q.byPath)
}
