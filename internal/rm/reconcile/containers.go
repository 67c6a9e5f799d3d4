package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/rm/reply"
)

// Hadoop caches its MBeans for the metrics period, which can be minutes. REST's counts are fresh, but under the
// Capacity Scheduler only their sum, numContainers, covers the labels.

// setCapacityContainers counts each queue's containers, once the leaves' amounts are settled.
// A parent's are its children's together, unless those are known not to add up.
func (t *tree) setCapacityContainers(queue *cluster.Queue, addsUp bool) {
	for _, child := range queue.Children {
		t.setCapacityContainers(child, addsUp)
	}
	if queue.Leaf {
		queue.Containers = t.leafContainers(queue)
		return
	}
	if len(queue.Children) > 0 && !t.mbeans.renewed {
		queue.Containers = cluster.Containers{}
	}
	own := queue.Containers
	queue.SumCounts()
	if !addsUp {
		queue.Containers = own
	}
}

// leafContainers prefers REST's counts. It keeps the MBeans' unless they are shown to be out of date.
func (t *tree) leafContainers(leaf *cluster.Queue) cluster.Containers {
	cached, fresh := leaf.Containers, t.listed[leaf].Containers
	if cached == (cluster.Containers{}) {
		return cached
	}
	total, onLabels := sumPartitions(leaf, func(part *cluster.QueuePartition) cluster.Usage { return part.Usage })
	// REST's counts go with its own amounts. Set against the applications', which are of another moment, they would
	// lose the containers of one that has moved in between.
	given, givenOnLabels := sumPartitions(leaf, func(part *cluster.QueuePartition) cluster.Usage {
		usage := t.capacityUsage(t.listed[leaf], leaf.Path, part.Partition)
		return cluster.Usage{Allocated: usage.Used.Sub(usage.Reserved), Reserved: usage.Reserved, Pending: usage.Pending}
	})
	fresh.Reserved = t.reservedCount(leaf, cluster.DefaultPartition)
	if differ(used(&given), used(&total)) {
		fresh.Reserved = cluster.Optional[int64]{}
	}
	counts := cluster.Containers{
		Reserved: containerCount(total.Reserved, onLabels.Reserved, fresh.Reserved),
		Pending:  containerCount(given.Pending, givenOnLabels.Pending, fresh.Pending),
	}
	held, running := t.listed[leaf].HeldContainers, t.runningContainers(leaf, total.Allocated)
	heldNow := held.Known && heldStill(leaf, used(&total))
	switch {
	case total.Allocated.IsZero():
		counts.Allocated = cluster.Some[int64](0)
	case running.Known:
		counts.Allocated = running
	case heldNow && counts.Reserved.Known:
		counts.Allocated = cluster.Some(held.Value - counts.Reserved.Value)
	}
	if rest := held.Value - counts.Allocated.Value; heldNow && counts.Allocated.Known && rest > 0 && total.Reserved.Any(nonZero) {
		counts.Reserved = cluster.Some(rest)
	}
	if t.mbeans.renewed || t.mbeansShow(leaf, total, held) {
		counts.Allocated, counts.Reserved = counts.Allocated.Or(cached.Allocated), counts.Reserved.Or(cached.Reserved)
		counts.Pending = counts.Pending.Or(cached.Pending)
	}
	return cluster.Containers{
		Allocated: notNegative(counts.Allocated), Reserved: notNegative(counts.Reserved), Pending: notNegative(counts.Pending),
	}
}

// runningContainers is the count of a leaf's applications, if they hold the given amount.
func (t *tree) runningContainers(leaf *cluster.Queue, allocated resource.Vector) cluster.Optional[int64] {
	account := t.accounts.of(leaf)
	if t.opportunistic || !t.accounts.matches(leaf) || !agree(account.allocated, builtIn(allocated)) {
		return cluster.Optional[int64]{}
	}
	return cluster.Some(account.containers)
}

func notNegative(count cluster.Optional[int64]) cluster.Optional[int64] {
	if count.Value < 0 {
		return cluster.Optional[int64]{}
	}
	return count
}

func sumPartitions(leaf *cluster.Queue, of func(*cluster.QueuePartition) cluster.Usage) (total, onLabels cluster.Usage) {
	total, onLabels = cluster.NoUsage(""), cluster.NoUsage("")
	for i := range leaf.Partitions {
		usage := of(&leaf.Partitions[i])
		total = total.Add(usage)
		if leaf.Partitions[i].Partition != cluster.DefaultPartition {
			onLabels = onLabels.Add(usage)
		}
	}
	return total, onLabels
}

// containerCount is the number of containers that make up an amount, given REST's count for the default partition.
func containerCount(amount, onLabels resource.Vector, onDefault cluster.Optional[int64]) cluster.Optional[int64] {
	switch {
	case amount.IsZero():
		return cluster.Some[int64](0)
	case onLabels.IsZero() && onDefault.Value > 0:
		return onDefault
	}
	return cluster.Optional[int64]{}
}

// heldStill reports whether a leaf's users, whom Hadoop reads right after numContainers, hold the given amount.
func heldStill(leaf *cluster.Queue, amount resource.Vector) bool {
	sum := resource.Zero()
	for i := range leaf.Users {
		for _, onPartition := range leaf.Users[i].Used {
			sum = sum.Add(onPartition)
		}
	}
	return agree(sum, amount)
}

// mbeansShow reports whether a leaf's MBeans together have the amounts and the count that REST has.
func (t *tree) mbeansShow(leaf *cluster.Queue, total cluster.Usage, held cluster.Optional[int64]) bool {
	cached := cluster.NoUsage("")
	for _, mbean := range t.mbeans.queues[leaf.Path].ofPartitions() {
		cached = cached.Add(t.mbeans.usage(mbean))
	}
	for _, pair := range [...][2]resource.Vector{
		{cached.Allocated, total.Allocated}, {cached.Reserved, total.Reserved}, {cached.Pending, total.Pending},
	} {
		if differ(pair[0], pair[1]) {
			return false
		}
	}
	return !countsDiffer(cluster.Sum(leaf.Containers.Allocated, leaf.Containers.Reserved), held)
}

// pendingContainers takes an MBean's count only while its demand is the same as REST's, which is fresher.
func pendingContainers(mbean *reply.QueueMBean, pending resource.Vector) cluster.Optional[int64] {
	if mbean == nil || len(mbean.Pending) < resource.FirstCustom || !agree(builtIn(mbean.Pending), builtIn(pending)) {
		return cluster.Optional[int64]{}
	}
	return notNegative(mbean.Containers.Pending)
}
