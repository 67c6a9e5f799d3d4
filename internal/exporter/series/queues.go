package series

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func queuesSpec() collectorSpec {
	return collectorSpec{
		Info:         Info{Name: "queues", Help: "Each queue's resources, limits and applications.", Default: true},
		needs:        cluster.SourceScheduler,
		uses:         cluster.SettledAmounts | cluster.SourceJMX | cluster.QueueMBeans | cluster.SourceLabels,
		readsAmounts: true,
		tables:       slices.Concat([]anyTable{queueResourcesTable(), bookedTable(), queueRatiosTable()}, wholeQueueTables(), queuePolicyTables()),
	}
}

// queueResource is one resource of one queue on one partition.
type queueResource struct {
	resourceAt
	*cluster.QueuePartition
	available resource.Vector
}

func queueResourcesTable() anyTable {
	return table[queueResource]{
		Labels: queueLabels("partition", "resource"),
		Each: func(s *scrape, emit emitter[queueResource]) {
			for _, queue := range s.placedQueues() {
				available := queue.on.Available()
				for _, r := range s.resources {
					if s.Involves(&queue.on.Usage, r.position) || isBooked(queue.on, r.position) {
						emit(queueResource{r, queue.on, available}, labelValues{queue.Path, queue.leaf, queue.on.Partition, r.Name})
					}
				}
			}
		},
		Rows: []row[queueResource]{
			metric.Gauge("yarn_queue_allocated_resources",
				"Resources held by the queue's containers. Opportunistic containers are left out.",
				"`scheduler` used - reserved, or `apps` resourceInfo in doubt; Fair: usedResources; FIFO: `jmx`",
				func(r queueResource) value { return r.in(r.Allocated) }),
			metric.Gauge("yarn_queue_reserved_resources",
				"Resources set aside on nodes for containers that do not fit yet.",
				"`scheduler` reserved, or `apps` resourceInfo in doubt; Fair: reservedResources, and `jmx` or `requests`; FIFO: `jmx`",
				func(r queueResource) value { return r.in(r.Reserved) }),
			metric.Gauge("yarn_queue_pending_resources",
				"Resources asked for and not yet allocated. Includes what is reserved.",
				"`scheduler` pending; Fair: `jmx` or `requests`; FIFO: `jmx`",
				func(r queueResource) value { return r.in(r.Pending) }),
			metric.Gauge("yarn_queue_guaranteed_resources",
				"The queue's share when all queues are busy.",
				"`scheduler` effectiveMinResource; Fair: steadyFairResources",
				func(r queueResource) value { return r.in(r.Guaranteed) }),
			metric.Gauge("yarn_queue_max_resources",
				"The most that the queue may hold.",
				"`scheduler` effectiveMaxResource; Fair: maxResources",
				func(r queueResource) value { return r.in(r.Max) }),
			metric.Gauge("yarn_queue_available_resources",
				"The unused guarantee, not below 0. It is not free capacity.",
				"guaranteed - allocated - reserved",
				func(r queueResource) value { return r.in(r.available) }),
			metric.Gauge("yarn_queue_am_used_resources",
				"Resources that count against a leaf's AM limit.",
				"`scheduler` amUsed; Fair: amUsedResources",
				func(r queueResource) value { return r.in(r.AMUsed) }),
			metric.Gauge("yarn_queue_am_limit_resources",
				"The most that a leaf's ApplicationMasters may hold.",
				"`scheduler` amLimit; Fair: amMaxResources",
				func(r queueResource) value { return r.in(r.AMLimit) }),
			metric.Gauge("yarn_queue_fair_share_resources",
				"The queue's share among the queues that are busy now, under the Fair Scheduler.",
				"`scheduler` fairResources",
				func(r queueResource) value { return r.in(r.FairShare) }),
			metric.Gauge("yarn_queue_min_share_resources",
				"The queue's configured minimum share, under the Fair Scheduler.",
				"`scheduler` minResources",
				func(r queueResource) value { return r.in(r.MinShare) }),
		},
	}
}

func queueRatiosTable() anyTable {
	return table[*cluster.QueuePartition]{
		Labels: queueLabels("partition"),
		Each: func(s *scrape, emit emitter[*cluster.QueuePartition]) {
			for _, queue := range s.placedQueues() {
				emit(queue.on, labelValues{queue.Path, queue.leaf, queue.on.Partition})
			}
		},
		Rows: []row[*cluster.QueuePartition]{
			metric.Gauge("yarn_queue_used_capacity_ratio",
				"Hadoop's own value for usage over the guarantee. It misleads where the guarantee is 0.",
				"`scheduler` usedCapacity",
				func(s *cluster.QueuePartition) value { return value(s.UsedRatio) }),
			metric.Gauge("yarn_queue_absolute_capacity_ratio",
				"Hadoop's own value for the guarantee over the partition's size.",
				"`scheduler` absoluteCapacity",
				func(s *cluster.QueuePartition) value { return value(s.AbsoluteRatio) }),
			metric.Gauge("yarn_queue_absolute_used_capacity_ratio",
				"Hadoop's own value for usage over the partition's size.",
				"`scheduler` absoluteUsedCapacity",
				func(s *cluster.QueuePartition) value { return value(s.AbsoluteUsedRatio) }),
			metric.Gauge("yarn_queue_absolute_max_capacity_ratio",
				"Hadoop's own value for the maximum over the partition's size.",
				"`scheduler` absoluteMaxCapacity",
				func(s *cluster.QueuePartition) value { return value(s.AbsoluteMaxRatio) }),
		},
	}
}

func wholeQueueTables() []anyTable {
	return []anyTable{
		metric.InfoTable("yarn_queue_info",
			"The queue's parent, and its state where it has one: running, stopped or draining.",
			"`scheduler` state",
			queueLabels("parent", "state"),
			func(s *scrape, emit func(labelValues)) {
				for _, queue := range s.queues {
					emit(labelValues{queue.Path, queue.leaf, queue.parent, queue.State})
				}
			}),
		table[*cluster.Queue]{
			Labels: queueLabels(),
			Each:   eachQueue,
			Rows: []row[*cluster.Queue]{
				metric.Gauge("yarn_queue_preemption_enabled",
					"Whether the scheduler may take the queue's containers away.",
					"`scheduler` preemptionDisabled; Fair: preemptable, only where it is false",
					func(q *cluster.Queue) value { return boolValue(q.Preemptable) }),
				metric.Gauge("yarn_queue_max_applications",
					"The most applications that the queue accepts, or under Fair runs. Absent with no limit.",
					"`scheduler` maxApplications; Fair: maxApps",
					func(q *cluster.Queue) value { return count(q.MaxApplications) }),
				metric.Gauge("yarn_queue_max_running_applications",
					"The most applications that may run at once in the queue and below it. Absent with no limit.",
					"`scheduler` maxParallelApps, from Hadoop 3.4; Fair: maxApps",
					func(q *cluster.Queue) value { return count(q.Settings.MaxRunningApplications) }),
				metric.Gauge("yarn_queue_max_applications_per_user",
					"The most applications that the queue accepts from one user.",
					"`scheduler` maxApplicationsPerUser",
					func(q *cluster.Queue) value { return count(q.MaxApplicationsPerUser) }),
			},
		},
		metric.GaugeTable("yarn_queue_applications",
			"Applications as the scheduler counts them: active, or pending until it lets them start.",
			"`scheduler` numActiveApplications, numApplications; Fair: numActiveApps, numPendingApps; FIFO: `jmx`",
			queueLabels("state"),
			perQueue(map[string]func(*cluster.Queue) cluster.Optional[int64]{
				"active":  func(q *cluster.Queue) cluster.Optional[int64] { return q.ActiveApplications },
				"pending": func(q *cluster.Queue) cluster.Optional[int64] { return q.PendingApplications },
			})),
		metric.GaugeTable("yarn_queues_omitted",
			"Queues with no series of their own: auto_created or depth if folded, filter if filtered out.",
			"exporter",
			[]string{"reason"},
			func(s *scrape, emit emitter[value]) {
				if s.Root != nil {
					emit(number(s.omitted.autoCreated), labelValues{"auto_created"})
					emit(number(s.omitted.tooDeep), labelValues{"depth"})
					emit(number(s.omitted.filtered), labelValues{"filter"})
				}
			}),
	}
}
