package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func containersSpec() collectorSpec {
	return collectorSpec{
		Info:   Info{Name: "containers", Help: "Each queue's containers, preemption and throughput, for all partitions together.", Default: true},
		needs:  cluster.SourceScheduler | cluster.SettledAmounts | cluster.SourceJMX | cluster.QueueMBeans,
		tables: []anyTable{containersTable(), preemptedContainersTable(), preemptionTable(), finishedTable()},

		usesAccounting: true,
	}
}

func containersTable() anyTable {
	return table[*cluster.Queue]{
		Labels: queueLabels(),
		Each:   eachQueue,
		Rows: []row[*cluster.Queue]{
			metric.Gauge("yarn_queue_allocated_containers",
				"Containers that the queue holds.",
				"`apps` runningContainers, `scheduler` numContainers - reserved, or `jmx` while it is current",
				func(q *cluster.Queue) value { return count(q.Containers.Allocated) }),
			metric.Gauge("yarn_queue_pending_containers",
				"Containers asked for and not yet allocated. Includes those reserved.",
				"`scheduler` pendingContainers, `jmx` while it is current, or `requests`",
				func(q *cluster.Queue) value { return count(q.Containers.Pending) }),
			metric.Gauge("yarn_queue_reserved_containers",
				"Containers for which space is being set aside on a node.",
				"`scheduler` reservedContainers, or `jmx` ReservedContainers while it is current",
				func(q *cluster.Queue) value { return count(q.Containers.Reserved) }),
			metric.Counter("yarn_queue_container_allocations_total",
				"Containers allocated to the queue.",
				"`jmx` AggregateContainersAllocated",
				func(q *cluster.Queue) value { return count(q.Totals.AllocatedContainers) }),
			metric.Counter("yarn_queue_container_releases_total",
				"Containers that the queue gave back or lost.",
				"`jmx` AggregateContainersReleased",
				func(q *cluster.Queue) value { return count(q.Totals.ReleasedContainers) }),
			metric.Counter("yarn_queue_applications_submitted_total",
				"Applications submitted to the queue.",
				"`jmx` AppsSubmitted",
				func(q *cluster.Queue) value { return count(q.Totals.Submitted) }),
		},
	}
}

func finishedTable() anyTable {
	return metric.CounterTable("yarn_queue_applications_finished_total",
		"Applications that ended: completed, failed or killed. Completed includes jobs that failed cleanly.",
		"`jmx` AppsCompleted, AppsFailed, AppsKilled",
		queueLabels("outcome"),
		perQueue(map[string]func(*cluster.Queue) cluster.Optional[int64]{
			"completed": func(q *cluster.Queue) cluster.Optional[int64] { return q.Totals.Completed },
			"failed":    func(q *cluster.Queue) cluster.Optional[int64] { return q.Totals.Failed },
			"killed":    func(q *cluster.Queue) cluster.Optional[int64] { return q.Totals.Killed },
		}))
}
