package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// mbeanIndex finds a queue's MBeans by its path.
// It also holds the MBeans of deleted queues, which nobody asks for.
type mbeanIndex struct {
	queues    map[string]*queueMBeans
	users     []*reply.QueueMBean
	translate translation
	// partitioned is true if the ResourceManager has MBeans per partition.
	partitioned bool
	// renewed is true if Hadoop made the MBeans for this very read, and did not take them from its cache.
	renewed bool
	// upToDate marks the queues of the Fair Scheduler whose MBeans can be believed.
	upToDate map[string]bool
}

type queueMBeans struct {
	// unpartitioned is the QueueMetrics MBean. It covers the default partition,
	// except for preemption and applications, where it covers all.
	unpartitioned *reply.QueueMBean
	partitions    []*reply.QueueMBean
	// below is the throughput of the queues below, deleted ones included.
	allocatedBelow, releasedBelow int64
}

func indexMBeans(mbeans *reply.MBeans, renewed bool, types resource.Types) *mbeanIndex {
	index := &mbeanIndex{queues: map[string]*queueMBeans{}, renewed: renewed, upToDate: map[string]bool{}}
	if mbeans == nil {
		return index
	}
	index.translate = translateMBean(mbeans.Types, types)
	for _, mbean := range mbeans.Queues {
		if mbean.User != "" {
			index.users = append(index.users, mbean)
			continue
		}
		queue := index.queues[mbean.Queue]
		if queue == nil {
			queue = &queueMBeans{}
			index.queues[mbean.Queue] = queue
		}
		if mbean.Partition == "" {
			queue.unpartitioned = mbean
		} else if queue.partition(mbean.Partition) == nil {
			queue.partitions = append(queue.partitions, mbean)
			index.partitioned = true
		}
	}
	index.rollUpThroughput()
	return index
}

// rollUpThroughput makes up for partition MBeans that are not linked to their parent's,
// which happens on a label that the parent has no settings for.
func (x *mbeanIndex) rollUpThroughput() {
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, path := range slices.SortedFunc(maps.Keys(x.queues), longestFirst) {
		if parent := x.queues[path[:max(strings.LastIndexByte(path, '.'), 0)]]; parent != nil {
			_, totals := x.queues[path].acrossPartitions()
			parent.allocatedBelow += totals.AllocatedContainers.Value
			parent.releasedBelow += totals.ReleasedContainers.Value
		}
	}
}

func (x *mbeanIndex) unpartitioned(path string) *reply.QueueMBean {
	if queue := x.queues[path]; queue != nil {
		return queue.unpartitioned
	}
	return nil
}

// covering returns the MBean that is about exactly one queue and partition, or nil.
func (x *mbeanIndex) covering(path, partition string) *reply.QueueMBean {
	queue := x.queues[path]
	switch {
	case queue == nil, partition == "default": // Hadoop mixes a label of this name with the default partition.
		return nil
	case partition == cluster.DefaultPartition:
		return queue.unpartitioned
	}
	return queue.partition(partition)
}

func (q *queueMBeans) partition(name string) *reply.QueueMBean {
	for _, mbean := range q.partitions {
		if mbean.Partition == name {
			return mbean
		}
	}
	return nil
}

// ofPartitions returns the MBeans that together cover each partition once.
func (q *queueMBeans) ofPartitions() []*reply.QueueMBean {
	if len(q.partitions) == 0 && q.unpartitioned != nil {
		// Partition MBeans appear on first use.
		return []*reply.QueueMBean{q.unpartitioned}
	}
	return q.partitions
}

// acrossPartitions adds up the container values.
// The sum stays right when a node changes label, although its parts drift.
func (q *queueMBeans) acrossPartitions() (containers cluster.Containers, totals cluster.Totals) {
	for i, mbean := range q.ofPartitions() {
		if i == 0 {
			containers, totals = mbean.Containers, mbean.Totals
			continue
		}
		containers.Allocated = cluster.Sum(containers.Allocated, mbean.Containers.Allocated)
		containers.Pending = cluster.Sum(containers.Pending, mbean.Containers.Pending)
		containers.Reserved = cluster.Sum(containers.Reserved, mbean.Containers.Reserved)
		totals.AllocatedContainers = cluster.Sum(totals.AllocatedContainers, mbean.Totals.AllocatedContainers)
		totals.ReleasedContainers = cluster.Sum(totals.ReleasedContainers, mbean.Totals.ReleasedContainers)
	}
	totals.AllocatedContainers.Value = max(totals.AllocatedContainers.Value, q.allocatedBelow)
	totals.ReleasedContainers.Value = max(totals.ReleasedContainers.Value, q.releasedBelow)
	return containers, totals
}

func (x *mbeanIndex) usage(mbean *reply.QueueMBean) cluster.Usage {
	usage := cluster.Usage{Partition: cluster.DefaultPartition}
	if mbean != nil {
		usage.Allocated = x.translate(mbean.Allocated)
		usage.Reserved = x.translate(mbean.Reserved)
		usage.Pending = x.translate(mbean.Pending)
	}
	return usage
}
