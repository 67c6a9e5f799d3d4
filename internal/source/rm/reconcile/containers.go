package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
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
	if t.listComplete {
		t.countApplications(queue)
	}
}

// countApplications corrects a parent's sums. The leaves count an application that moves twice, or not at all, and the
// list has it once. But the list does not say which are pending, and a move can change that.
func (t *tree) countApplications(parent *cluster.Queue) {
	active, waiting, surplus, mayBePending := cluster.Some[int64](0), cluster.Some[int64](0), int64(0), false
	for leaf := range parent.Leaves() {
		more, pending := t.accounts.of(leaf).listed-countedApplications(leaf).Value, leaf.PendingApplications.Value
		active, waiting = cluster.Sum(active, leaf.ActiveApplications), cluster.Sum(waiting, leaf.PendingApplications)
		surplus += more
		mayBePending = mayBePending || more > 0 || more < 0 && pending > 0
	}
	// On a large cluster some application always comes or goes, so the leaves' sum stands unless a move was seen.
	if mayBePending && t.accounts.listed > fewApplications && !t.memory.moved() {
		surplus, mayBePending = 0, false
	}
	// Together the values are the list's total even where they are not known. The wait reasons need only that.
	parent.ActiveApplications = cluster.Optional[int64]{Value: max(active.Value+surplus, 0), Known: active.Known && !mayBePending}
	parent.PendingApplications = cluster.Optional[int64]{Value: waiting.Value, Known: waiting.Known && !mayBePending}
}

// leafContainers takes each count from a source that has the leaf's settled amount. A count from another moment
// would lose the containers of an application that has moved in between, or have them twice.
func (t *tree) leafContainers(leaf *cluster.Queue) cluster.Containers {
	total, onLabels := sumPartitions(leaf)
	if t.listComplete {
		total.Allocated = total.Allocated.Or(t.accounts.of(leaf).held)
	}
	held := t.listed[leaf].HeldContainers
	held.Known = held.Known && heldStill(leaf, used(&total))
	counts := cluster.Containers{Allocated: t.runningContainers(leaf, total.Allocated), Pending: t.pendingContainersOf(leaf)}
	if total.Allocated.IsZero() {
		counts.Allocated = cluster.Some[int64](0)
	}
	rest, onDefault := held.Value-counts.Allocated.Value, t.reservedCount(leaf, cluster.DefaultPartition)
	switch {
	case total.Reserved.IsZero():
		counts.Reserved = cluster.Some[int64](0)
	case held.Known && counts.Allocated.Known && rest > 0:
		counts.Reserved = cluster.Some(rest)
	case onLabels.Reserved.IsZero() && onDefault.Value > 0 && !differ(t.givenUse(leaf), used(&total)) &&
		!t.reservedCountMayHaveDrifted(leaf, total.Reserved):
		counts.Reserved = onDefault
	}
	if held.Known && counts.Reserved.Known {
		counts.Allocated = counts.Allocated.Or(cluster.Some(held.Value - counts.Reserved.Value))
	}
	cached := leaf.Containers
	if cached != (cluster.Containers{}) && (t.mbeans.renewed || t.mbeansShow(leaf, total, t.listed[leaf].HeldContainers)) {
		counts.Allocated, counts.Reserved = counts.Allocated.Or(cached.Allocated), counts.Reserved.Or(cached.Reserved)
		counts.Pending = counts.Pending.Or(cached.Pending)
	}
	return cluster.Containers{
		Allocated: notNegative(counts.Allocated), Reserved: notNegative(counts.Reserved), Pending: notNegative(counts.Pending),
	}
}

// reservedCountMayHaveDrifted is for a leaf that has reserved only on the default partition. The move of a borrower's
// reservation makes REST's count wrong, and the labels' MBeans show that only once they are renewed. The books show
// the move at once. The count is then believed only if an MBean has it beside the right amount.
func (t *tree) reservedCountMayHaveDrifted(leaf *cluster.Queue, reserved resource.Vector) bool {
	listed, mbean := t.listed[leaf], t.mbeans.unpartitioned(leaf.Path)
	if mbean != nil && mbean.Containers.Reserved == listed.Containers.Reserved &&
		agree(builtIn(t.mbeans.usage(mbean).Reserved), builtIn(reserved)) {
		return false
	}
	return slices.ContainsFunc(listed.Usages, func(usage reply.Usage) bool {
		return usage.Partition != cluster.DefaultPartition && usage.Reserved.Any(nonZero)
	})
}

// givenUse is what /scheduler says that a leaf uses on all partitions.
func (t *tree) givenUse(leaf *cluster.Queue) resource.Vector {
	sum := resource.Zero()
	for i := range leaf.Partitions {
		sum = sum.Add(t.capacityUsage(t.listed[leaf], leaf.Path, leaf.Partitions[i].Partition).Used)
	}
	return sum
}

// pendingContainersOf adds REST's count for the default partition to the MBeans' for the labels.
func (t *tree) pendingContainersOf(leaf *cluster.Queue) cluster.Optional[int64] {
	sum, onDefault := cluster.Some[int64](0), t.listed[leaf].Containers.Pending
	for i := range leaf.Partitions {
		part := &leaf.Partitions[i]
		given := t.capacityUsage(t.listed[leaf], leaf.Path, part.Partition)
		switch {
		case part.Pending.IsZero():
		case part.Partition == cluster.DefaultPartition && onDefault.Value > 0 && !differ(given.Pending, part.Pending):
			sum = cluster.Sum(sum, onDefault)
		default:
			sum = cluster.Sum(sum, t.pendingContainers(leaf, part))
		}
	}
	return sum
}

// runningContainers is the count of a leaf's applications, if they hold the given amount.
func (t *tree) runningContainers(leaf *cluster.Queue, allocated resource.Vector) cluster.Optional[int64] {
	account := t.accounts.of(leaf)
	if t.opportunistic || !agree(account.allocated, builtIn(allocated)) {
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

func sumPartitions(leaf *cluster.Queue) (total, onLabels cluster.Usage) {
	total, onLabels = cluster.NoUsage(""), cluster.NoUsage("")
	for i := range leaf.Partitions {
		usage := leaf.Partitions[i].Usage
		total = total.Add(usage)
		if usage.Partition != cluster.DefaultPartition {
			onLabels = onLabels.Add(usage)
		}
	}
	return total, onLabels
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
func (t *tree) pendingContainers(queue *cluster.Queue, part *cluster.QueuePartition) cluster.Optional[int64] {
	mbean := t.mbeans.covering(queue.Path, part.Partition)
	if mbean == nil || len(mbean.Pending) < resource.FirstCustom || !agree(t.mbeans.usage(mbean).Pending, part.Pending) {
		return cluster.Optional[int64]{}
	}
	return notNegative(mbean.Containers.Pending)
}
