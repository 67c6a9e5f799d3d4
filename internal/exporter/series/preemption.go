package series

import (
	"cmp"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func preemptedContainersTable() anyTable {
	return metric.CounterTable("yarn_queue_preempted_containers_total",
		"Containers that the queue lost to preemption.",
		"`jmx` AggregateContainersPreempted, checked against `apps`",
		queueLabels(),
		func(s *scrape, emit emitter[value]) {
			for _, queue := range s.queues {
				emit(s.lost(queue, lossPart{}, count(queue.Totals.PreemptedContainers)), labelValues{queue.Path, queue.leaf})
			}
		})
}

// preemption is what one queue has lost of one resource.
type preemption struct {
	amount, seconds value
}

func preemptionTable() anyTable {
	return table[preemption]{
		Labels: queueLabels("resource"),
		Each: func(s *scrape, emit emitter[preemption]) {
			for _, queue := range s.queues {
				for _, r := range s.resources {
					emit(preemptionOf(s, queue, r), labelValues{queue.Path, queue.leaf, r.Name})
				}
			}
		},
		Rows: []row[preemption]{
			metric.Counter("yarn_queue_preempted_resources_total",
				"Size of the containers lost to preemption, since the ResourceManager became active. "+
					"For custom resources, and for all under Fair, since the exporter started.",
				"`jmx` AggregateMemoryMBPreempted, AggregateVcoresPreempted; custom resources: `app_pages`; Fair: `apps`",
				func(p preemption) value { return p.amount }),
			metric.Counter("yarn_queue_preempted_resource_seconds_total",
				"Work thrown away by preemption: each container's size times the time that it had run. "+
					"Since the ResourceManager became active, or under Fair since the exporter started.",
				"`jmx` AggregateMemoryMBSecondsPreempted, AggregateVcoreSecondsPreempted, AggregatePreemptedSeconds.NAME; "+
					"Fair: `apps`",
				func(p preemption) value { return p.seconds }),
		},
	}
}

// preemptionOf takes from the applications what the scheduler does not count: all under Fair, and under Capacity the
// amounts of custom resources.
func preemptionOf(s *scrape, queue selectedQueue, r resourceAt) preemption {
	lost := preemption{
		amount:  s.lost(queue, lossPart{resource: r.Name}, r.in(queue.Totals.Preempted)),
		seconds: s.lost(queue, lossPart{resource: r.Name, seconds: true}, r.in(queue.Totals.PreemptedSeconds)),
	}
	fair, custom := s.Scheduler == cluster.Fair, r.position >= resource.FirstCustom
	fromApplications := fair || custom && s.Scheduler == cluster.Capacity && !s.Simulated
	if !fromApplications || s.totals == nil || s.totals.PreemptedUnseen[queue.Path] {
		return lost
	}
	totals, group := cmp.Or(s.totals.Queues[queue.Path], &accounting.QueueTotals{}), counterGroup{queue: queue.Path}
	if !custom || !s.totals.PagesUnread[queue.Path] {
		lost.amount = s.grown(group, r.of(totals.Preempted))
	}
	if fair {
		lost.seconds = s.grown(group, r.of(totals.PreemptedSeconds))
	}
	return lost
}

// lost is one of the scheduler's preemption totals, or what has to be exported in its place.
func (s *scrape) lost(queue selectedQueue, part lossPart, given value) value {
	if checked, found := s.losses()[queue.Path]; found {
		return value{Value: checked[part], Known: given.Known && checked != nil}
	}
	return given
}
