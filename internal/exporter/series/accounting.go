package series

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

const (
	accountingName = "accounting"
	waitHistogram  = "yarn_queue_application_wait_seconds"
	runHistogram   = "yarn_queue_application_run_seconds"
)

func accountingSpec() collectorSpec {
	return collectorSpec{
		Info: Info{
			Name: accountingName, Default: true,
			Help: "What every application has used, how long it waited and how it ended, summed up per queue.",
		},
		needs:  accounting.Needs,
		tables: []anyTable{consumedTable(), endedTable(), failuresTable(), durationsTable(), longestWaitTable(), missedTable()},
	}
}

// withAccounting lets the collectors that have a series from the applications' totals ask for them,
// unless the accounting is turned off.
func withAccounting(specs []collectorSpec) []collectorSpec {
	if slices.Contains(names(specs), accountingName) {
		for i := range specs {
			if specs[i].usesAccounting {
				specs[i].uses |= accounting.Needs
			}
		}
	}
	return specs
}

// eachAccounted yields the totals of each queue.
func eachAccounted(s *scrape, visit func(queue selectedQueue, totals *accounting.QueueTotals)) {
	if s.totals == nil {
		return
	}
	none := accounting.NoTotals()
	for _, queue := range s.queues {
		visit(queue, cmp.Or(s.totals.Queues[queue.Path], none))
	}
}

// grown is a counter's value, or 0 while the counter or its queue is new.
func (s *scrape) grown(group counterGroup, v value) value {
	if s.heldAtZero[group] || s.heldAtZero[counterGroup{queue: group.queue}] {
		v.Value = 0
	}
	return v
}

func consumedTable() anyTable {
	return metric.CounterTable("yarn_queue_consumed_resource_seconds_total",
		"Each container's size times the time that it was held in the queue, since the exporter started.",
		"`apps`, `ended_apps` resourceSecondsMap",
		queueLabels("resource"),
		func(s *scrape, emit emitter[value]) {
			eachAccounted(s, func(queue selectedQueue, totals *accounting.QueueTotals) {
				for _, r := range s.resources {
					emit(s.grown(counterGroup{queue: queue.Path}, r.of(totals.Consumed)), labelValues{queue.Path, queue.leaf, r.Name})
				}
			})
		})
}

// of returns the resource's amount among amounts that are in base units already.
func (r resourceAt) of(amounts cluster.Amounts) value {
	return value{Value: amounts[r.Name], Known: r.Unit.Validate() == nil}
}

func endedTable() anyTable {
	usual := []string{"failed", "killed", "succeeded"}
	return metric.CounterTable("yarn_queue_applications_ended_total",
		"Applications that ended since the exporter started, by their own final status: succeeded, failed or killed.",
		"`ended_apps` finalStatus",
		queueLabels("final_status"),
		func(s *scrape, emit emitter[value]) {
			eachAccounted(s, func(queue selectedQueue, totals *accounting.QueueTotals) {
				// The table drops the statuses that come twice.
				for _, status := range slices.Concat(usual, slices.Sorted(maps.Keys(totals.Ended))) {
					group := counterGroup{queue: queue.Path}
					if !slices.Contains(usual, status) {
						group.status = status
					}
					emit(s.grown(group, count(cluster.Some(totals.Ended[status]))), labelValues{queue.Path, queue.leaf, status})
				}
			})
		})
}

// queueDurations are the histograms of one queue. Those without bounds are not exported.
type queueDurations struct {
	wait, run accounting.Durations
}

func durationsTable() anyTable {
	return table[queueDurations]{
		Labels: queueLabels(),
		Each: func(s *scrape, emit emitter[queueDurations]) {
			eachAccounted(s, func(queue selectedQueue, totals *accounting.QueueTotals) {
				exported := func(name string, histogram accounting.Durations) accounting.Durations {
					switch {
					case queue.parent == "":
					case !queue.Leaf && !queue.folded, histogram.Count == 0:
						return accounting.Durations{}
					case s.heldAtZero[counterGroup{queue: queue.Path, histogram: name}]:
						return accounting.Durations{Bounds: histogram.Bounds, Counts: make([]uint64, len(histogram.Bounds))}
					}
					return histogram
				}
				emit(queueDurations{exported(waitHistogram, totals.Wait), exported(runHistogram, totals.Run)},
					labelValues{queue.Path, queue.leaf})
			})
		},
		Rows: []row[queueDurations]{
			metric.Histogram(waitHistogram,
				"How long applications waited for their ApplicationMaster and then for their first other container, "+
					"since the exporter started. On root, and on the leaves that have had one.",
				"`apps`, `ended_apps` startedTime, launchTime, runningContainers; `requests`",
				func(d queueDurations) metric.Buckets { return metric.Buckets(d.wait) }),
			metric.Histogram(runHistogram,
				"Time from the first launch to the end, of applications that ended since the exporter started. "+
					"On root, and on the leaves that have had one.",
				"`ended_apps` launchTime, finishedTime",
				func(d queueDurations) metric.Buckets { return metric.Buckets(d.run) }),
		},
	}
}

func longestWaitTable() anyTable {
	return metric.GaugeTable("yarn_queue_longest_wait_seconds",
		"The longest current wait of an application that asks for containers and has none but its ApplicationMaster. Absent while none waits.",
		"`apps` startedTime, launchTime, runningContainers; `requests`",
		queueLabels(),
		func(s *scrape, emit emitter[value]) {
			eachAccounted(s, func(queue selectedQueue, _ *accounting.QueueTotals) {
				if waited, waits := s.totals.LongestWait[queue.Path]; waits {
					emit(seconds(cluster.Some(waited)), labelValues{queue.Path, queue.leaf})
				}
			})
		})
}

func missedTable() anyTable {
	return metric.CounterTable("yarn_accounting_missed_applications_total",
		"Applications that ended and could not be counted in full, since the exporter started: "+
			"evicted before they were read, hidden by ACLs, or page_unread for their preempted custom resources.",
		"exporter",
		[]string{"reason"},
		func(s *scrape, emit emitter[value]) {
			if s.totals != nil {
				emit(count(cluster.Some(s.totals.Missed.Evicted)), labelValues{"evicted"})
				emit(count(cluster.Some(s.totals.Missed.Hidden)), labelValues{"hidden"})
				emit(count(cluster.Some(s.totals.Missed.PageUnread)), labelValues{"page_unread"})
			}
		})
}

func userConsumedTable() anyTable {
	inOrder := func(a, b accounting.UserQueue) int {
		return cmp.Or(cmp.Compare(a.User, b.User), cmp.Compare(a.Queue, b.Queue))
	}
	return metric.CounterTable("yarn_user_consumed_resource_seconds_total",
		"Each container's size times the time that the user held it. Counted since the exporter started, or since the user came within the limit on users.",
		"`apps`, `ended_apps` resourceSecondsMap",
		[]string{"user", "queue", "resource"},
		func(s *scrape, emit emitter[value]) {
			if s.totals == nil {
				return
			}
			for _, key := range slices.SortedFunc(maps.Keys(s.totals.Users), inOrder) {
				for _, r := range s.resources {
					group := counterGroup{queue: key.Queue, user: key.User}
					emit(s.grown(group, r.of(s.totals.Users[key])), labelValues{key.User, key.Queue, r.Name})
				}
			}
		})
}
