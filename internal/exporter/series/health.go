package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func healthSpec() collectorSpec {
	return collectorSpec{
		Info:  Info{Name: "health", Help: "The ResourceManager's event queues, scheduling rate, heap and garbage collection.", Default: true},
		needs: cluster.SourceJMX,
		tables: []anyTable{
			table[*cluster.Health]{
				Each: func(s *scrape, emit emitter[*cluster.Health]) { emit(&s.Health, labelValues{}) },
				Rows: []row[*cluster.Health]{
					metric.Gauge("yarn_resourcemanager_heap_used_bytes",
						"Heap in use in the active ResourceManager.",
						"`jmx` MemHeapUsedM",
						func(h *cluster.Health) value { return value(h.HeapUsedBytes) }),
					metric.Gauge("yarn_resourcemanager_heap_max_bytes",
						"The most heap that the active ResourceManager may use.",
						"`jmx` MemHeapMaxM",
						func(h *cluster.Health) value { return value(h.HeapMaxBytes) }),
					metric.Counter("yarn_resourcemanager_gc_collections_total",
						"Garbage collections in the active ResourceManager.",
						"`jmx` GcCount",
						func(h *cluster.Health) value { return count(h.Collections) }),
					metric.Counter("yarn_resourcemanager_gc_seconds_total",
						"Time that the active ResourceManager spent collecting garbage.",
						"`jmx` GcTimeMillis",
						func(h *cluster.Health) value { return value(h.CollectionSeconds) }),
					metric.Counter("yarn_scheduler_allocations_total",
						"Scheduling passes that proposed to allocate a container.",
						"`jmx` AllocateNumOps",
						func(h *cluster.Health) value { return count(h.Allocations) }),
					metric.Counter("yarn_scheduler_node_updates_total",
						"Node heartbeats that the scheduler handled.",
						"`jmx` NodeUpdateNumOps",
						func(h *cluster.Health) value { return count(h.NodeUpdates) }),
				},
			},
			metric.CounterTable("yarn_scheduler_commits_total",
				"Allocations and reservations that the scheduler tried to commit: success or failure.",
				"`jmx` CommitSuccessNumOps, CommitFailureNumOps",
				[]string{"outcome"},
				func(s *scrape, emit emitter[value]) {
					emit(count(s.Health.FailedCommits), labelValues{"failure"})
					emit(count(s.Health.Commits), labelValues{"success"})
				}),
			metric.GaugeTable("yarn_resourcemanager_event_queue_size",
				"Events waiting for a dispatcher: resourcemanager or scheduler.",
				"`jmx` RmDispatcherEventQueueSize, SchedulerDispatcherEventQueueSize",
				[]string{"dispatcher"},
				func(s *scrape, emit emitter[value]) {
					emit(count(s.Health.ResourceManagerEvents), labelValues{"resourcemanager"})
					emit(count(s.Health.SchedulerEvents), labelValues{"scheduler"})
				}),
		},
	}
}
