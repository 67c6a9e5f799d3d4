package reconcile

import (
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// capacityQueue builds a queue of the Capacity Scheduler, with its amounts as Hadoop gives them.
func (t *tree) capacityQueue(listed *reply.Queue, path string) *cluster.Queue {
	queue := t.newQueue(listed, path)
	queue.Settings = t.queueSettings(listed)
	t.eachChild(listed, path, func(listed *reply.Queue, path string) {
		queue.Children = append(queue.Children, t.capacityQueue(listed, path))
	})
	partitions := t.partitionsOf(listed, path)
	queue.Partitions = make([]cluster.QueuePartition, len(partitions))
	for i, partition := range partitions {
		part, usage := &queue.Partitions[i], t.capacityUsage(listed, path, partition)
		if queue.Leaf {
			part.AMUsed, part.AMLimit = usage.AMUsed, limitAmounts(usage.AMLimit)
		}
		part.Usage = cluster.Usage{
			Partition: partition,
			Allocated: usage.Used.Sub(usage.Reserved), Reserved: usage.Reserved, Pending: usage.Pending,
		}
		t.setCapacity(part, listed, path)
	}
	t.setCapacityCounters(queue)
	if queue.Leaf {
		t.setCapacityLeaf(queue, listed)
	}
	return queue
}

func (t *tree) labelled() bool { return len(t.snapshot.Partitions) > 1 }

func (t *tree) partitionsOf(listed *reply.Queue, path string) []string {
	partitions := []string{cluster.DefaultPartition}
	if path == rootPath {
		for _, partition := range t.snapshot.Partitions {
			partitions = append(partitions, partition.Name)
		}
	}
	for i := range listed.Capacities {
		partitions = append(partitions, listed.Capacities[i].Partition)
	}
	for i := range listed.Usages {
		partitions = append(partitions, listed.Usages[i].Partition)
	}
	slices.Sort(partitions)
	return slices.Compact(partitions)
}

// capacityUsage returns a queue's usage as REST gives it.
func (t *tree) capacityUsage(listed *reply.Queue, path, partition string) reply.Usage {
	if len(listed.Usages) == 0 {
		return t.usageWithoutPartitions(listed, path, partition)
	}
	for _, usage := range listed.Usages {
		if usage.Partition == partition {
			return t.translateUsage(usage)
		}
	}
	// A queue lists usage only for the partitions that it has used.
	zero := resource.Zero()
	return reply.Usage{Partition: partition, Used: zero, Reserved: zero, Pending: zero, AMUsed: zero}
}

// usageWithoutPartitions covers old builds, which give only what is used, and root, which gives nothing.
func (t *tree) usageWithoutPartitions(listed *reply.Queue, path, partition string) reply.Usage {
	if partition != cluster.DefaultPartition || listed.UnpartitionedUsage.Used == nil {
		return reply.Usage{Partition: partition}
	}
	usage, fromMBean := t.translateUsage(listed.UnpartitionedUsage), t.mbeans.usage(t.mbeans.unpartitioned(path))
	usage.Partition, usage.Reserved, usage.Pending = partition, fromMBean.Reserved, fromMBean.Pending
	if usage.Used.IsZero() || listed.Containers.Reserved == cluster.Some[int64](0) {
		usage.Reserved = resource.Zero()
	}
	return usage
}

func (t *tree) translateUsage(usage reply.Usage) reply.Usage {
	vectors := [...]*resource.Vector{&usage.Used, &usage.Reserved, &usage.Pending, &usage.AMUsed, &usage.AMLimit}
	for _, amounts := range vectors {
		*amounts = t.translate(*amounts)
	}
	return usage
}

func (t *tree) setCapacity(part *cluster.QueuePartition, listed *reply.Queue, path string) {
	position := slices.IndexFunc(listed.Capacities, func(capacity reply.Capacity) bool {
		return capacity.Partition == part.Partition
	})
	var capacity reply.Capacity
	switch {
	case position >= 0:
		capacity = listed.Capacities[position]
	case len(listed.Capacities) > 0 && part.Partition != cluster.DefaultPartition:
		// A queue with no settings for a label may hold nothing there, whatever its maxCapacity says (YARN-6044).
		part.Guaranteed, part.Max = resource.Zero(), resource.Zero()
		return
	case path == rootPath:
		capacity = reply.Capacity{Absolute: cluster.Some(100.0), AbsoluteMax: cluster.Some(100.0)}
		if part.Partition == cluster.DefaultPartition {
			capacity.Used, capacity.AbsoluteUsed = listed.UnpartitionedCapacity.Used, listed.UnpartitionedCapacity.Used
		}
	default:
		capacity = listed.UnpartitionedCapacity
	}
	part.Settings = t.partitionSettings(capacity.Settings)
	part.UsedRatio, part.AbsoluteRatio = ratio(capacity.Used), ratio(capacity.Absolute)
	part.AbsoluteUsedRatio, part.AbsoluteMaxRatio = ratio(capacity.AbsoluteUsed), ratio(capacity.AbsoluteMax)
	part.Guaranteed, part.Max = t.translate(capacity.Guaranteed), limitAmounts(t.translate(capacity.Max))
	size := t.snapshot.Partition(part.Partition).Capacity
	// The partition's last node can leave, or its first join, between Hadoop's reads of root and of this queue.
	if memory, _ := portion(size, capacity.AbsoluteMax).At(resource.Memory); memory > 0 && part.Max.IsZero() {
		part.Guaranteed, part.Max = nil, nil
	}
	if part.Guaranteed == nil && part.Max == nil {
		part.Guaranteed, part.Max = portion(size, capacity.Absolute), portion(size, capacity.AbsoluteMax)
	}
	// A refresh clears the percentages before it works them out again, and leaves the amounts meanwhile.
	if memory, _ := part.Guaranteed.At(resource.Memory); memory > 0 && part.AbsoluteRatio.Value == 0 {
		part.AbsoluteRatio = cluster.Optional[float64]{}
	}
	if memory, _ := part.Max.At(resource.Memory); memory > 0 && part.AbsoluteMaxRatio.Value == 0 {
		part.AbsoluteMaxRatio = cluster.Optional[float64]{}
	}
}

// alignLimits gives the limits below a queue for the size that root has. A node can join, leave or change label between
// Hadoop's reads of root and of another queue, and a maximum of 100% would then seem to be a limit.
// Below a queue that is configured in amounts, the percentages do not give the limits.
func alignLimits(parent *cluster.Queue, partition cluster.Partition) {
	size, _ := partition.Capacity.At(resource.Memory)
	for _, queue := range parent.Children {
		part := queue.Partition(partition.Name)
		if part == nil || part.Settings.Amounts != nil || part.Settings.MaxAmounts != nil {
			continue
		}
		guaranteed, _ := part.Guaranteed.At(resource.Memory)
		most, known := part.Max.At(resource.Memory)
		share, mostShare := part.AbsoluteRatio.Value, part.AbsoluteMaxRatio.Value
		// Both limits have to be of one other size, which no mix of percentages by resource would give.
		if known && size > 0 && mostShare > 0 && !isShare(most, mostShare, float64(size)) && isShare(guaranteed, share, float64(most)/mostShare) {
			part.Guaranteed, part.Max = limits.Part(partition.Capacity, float32(share)), limits.Part(partition.Capacity, float32(mostShare))
		}
		alignLimits(queue, partition)
	}
}

// isShare allows for Hadoop's single precision, and for its rounding at each level of the tree.
func isShare(memory int64, share, size float64) bool {
	return math.Abs(float64(memory)-share*size) <= 16+size*1e-6
}

func ratio(percent cluster.Optional[float64]) cluster.Optional[float64] {
	percent.Value /= 100
	return percent
}

// portion is a percentage of a size, or nil if it is none.
func portion(size resource.Vector, percent cluster.Optional[float64]) resource.Vector {
	if !percent.Known || percent.Value < 0 || percent.Value > 100 {
		return nil
	}
	if percent.Value == 0 {
		return resource.Zero()
	}
	return limits.Part(size, float32(percent.Value)/100)
}

func (t *tree) setCapacityCounters(queue *cluster.Queue) {
	mbeans := t.mbeans.queues[queue.Path]
	if mbeans == nil {
		return
	}
	if mbeans.unpartitioned != nil {
		queue.Totals = mbeans.unpartitioned.Totals
		queue.Totals.Preempted = t.mbeans.translate(queue.Totals.Preempted)
		queue.Totals.PreemptedSeconds = t.mbeans.translate(queue.Totals.PreemptedSeconds)
	}
	// Without partition MBeans, the containers on labelled nodes are counted nowhere.
	var totals cluster.Totals
	if t.mbeans.partitioned || !t.labelled() {
		queue.Containers, totals = mbeans.acrossPartitions()
	}
	queue.Totals.AllocatedContainers = totals.AllocatedContainers
	queue.Totals.ReleasedContainers = totals.ReleasedContainers
}

func (t *tree) setCapacityLeaf(queue *cluster.Queue, listed *reply.Queue) {
	t.setNonRunnable(queue, listed)
	for _, listed := range listed.Users {
		user := cluster.User{
			Name: listed.Name, Asking: listed.Asking, Limit: t.translate(listed.Limit),
			Used:   make(map[string]resource.Vector, len(listed.Usages)),
			AMUsed: make(map[string]resource.Vector, len(listed.Usages)), Weight: listed.Weight,
			RunnableApplications: cluster.Sum(listed.ActiveApplications, listed.PendingApplications),
			ActiveApplications:   listed.ActiveApplications,
		}
		for _, usage := range listed.Usages {
			user.Used[usage.Partition] = t.translate(usage.Used)
			user.AMUsed[usage.Partition] = t.translate(usage.AMUsed)
		}
		queue.Users = append(queue.Users, user)
	}
}
