package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Under Fair, REST's demand is cut off at the maximum and its reserved has no custom resources, so those come from the
// MBeans. Hadoop caches them for the metrics period, and REST's fresh counts show when they are out of date.
// Then fairrequests.go takes over.

// setFairUsage sets a queue's own amounts and counts.
func (t *tree) setFairUsage(queue *cluster.Queue, part *cluster.QueuePartition, listed *reply.Queue) {
	fresh, mbean := listed.Containers, t.mbeans.unpartitioned(queue.Path)
	part.Partition, part.Allocated = cluster.DefaultPartition, t.translate(listed.UnpartitionedUsage.Used)
	if reserved := listed.UnpartitionedUsage.Reserved; len(reserved) >= resource.FirstCustom {
		part.Reserved = onlyBuiltIn([resource.FirstCustom]int64(reserved), t.snapshot.Types)
	}
	queue.Containers = fresh
	if mbean != nil {
		queue.Totals = totalsWithoutPreemptedAmounts(mbean)
		t.fillFromFairMBean(queue, part, mbean)
	}
	if fresh.Reserved == cluster.Some[int64](0) || builtIn(part.Reserved).IsZero() {
		part.Reserved = resource.Zero()
	}
	if fresh.Pending == cluster.Some[int64](0) {
		part.Pending, part.PendingContainers = resource.Zero(), fresh.Pending
	}
}

func (t *tree) fillFromFairMBean(queue *cluster.Queue, part *cluster.QueuePartition, mbean *reply.QueueMBean) {
	fresh, cached := queue.Containers, t.mbeans.usage(mbean)
	sameReserved := !differ(cached.Reserved, part.Reserved) && !countsDiffer(fresh.Reserved, mbean.Containers.Reserved)
	sameDemand := !countsDiffer(fresh.Pending, mbean.Containers.Pending) && !t.demandContradicts(queue, cached)
	current := sameReserved && sameDemand && !differ(cached.Allocated, part.Allocated) &&
		!countsDiffer(fresh.Allocated, mbean.Containers.Allocated)
	// Counts that come back to what they were can be of other containers.
	current = current && !t.memory.previous.stale[queue.Path]
	// A parent's counts can be as they were while its children's have changed.
	current = current && !slices.ContainsFunc(queue.Children, func(child *cluster.Queue) bool { return !t.mbeans.upToDate[child.Path] })
	// An MBean that was renewed for this read is a reading of its own, a moment apart from REST's.
	t.mbeans.upToDate[queue.Path] = current || t.mbeans.renewed
	renewed := t.goesByRenewal()
	// Equal memory and vcores alone are not enough: another reservation can differ only in its GPUs.
	if current || renewed && mbean.Containers.Reserved.Value > 0 {
		part.Reserved = part.Reserved.Or(cached.Reserved)
	}
	if current || renewed && (mbean.Containers.Pending.Value > 0 || !fresh.Pending.Known) {
		part.Pending, part.PendingContainers = cached.Pending, mbean.Containers.Pending
	}
	if t.mbeans.upToDate[queue.Path] {
		queue.Containers = cluster.Containers{
			Allocated: fresh.Allocated.Or(mbean.Containers.Allocated),
			Pending:   fresh.Pending.Or(mbean.Containers.Pending),
			Reserved:  fresh.Reserved.Or(mbean.Containers.Reserved),
		}
	}
}

// goesByRenewal is true only where the requests are hidden or costly, since Hadoop may have renewed the MBeans for
// another client, up to a metrics period ago.
func (t *tree) goesByRenewal() bool {
	return t.mbeans.renewed && (t.accounts.unfiltered || t.accounts.listed == 0 || t.accounts.listed > fewApplications)
}

// demandContradicts notices requests that were replaced by as many of another size.
func (t *tree) demandContradicts(queue *cluster.Queue, cached cluster.Usage) bool {
	listed := t.listed[queue]
	demand, known := listed.Demand.At(resource.Memory)
	most, _ := listed.UnpartitionedCapacity.Max.At(resource.Memory)
	expected, expectedKnown := cached.Allocated.Add(cached.Pending).At(resource.Memory)
	return queue.Leaf && known && expectedKnown && min(demand, most) != min(expected, most)
}

// totalsWithoutPreemptedAmounts is for Fair and FIFO, which leave those amounts at 0.
func totalsWithoutPreemptedAmounts(mbean *reply.QueueMBean) cluster.Totals {
	totals := mbean.Totals
	totals.Preempted, totals.PreemptedSeconds = nil, nil
	return totals
}

// settleFair makes each parent the sum of its children, unless Hadoop's own value for it is the better one.
func (t *tree) settleFair(root *cluster.Queue) {
	ofLeaves := cluster.UsageOn(cluster.SumUsage(slices.Collect(root.Leaves())), cluster.DefaultPartition)
	counted := countedUnder(root)
	t.rollUpFair(root, counted > t.accounts.listed || t.excessOverNodes(&ofLeaves) > 0)
	for _, parent := range t.torn {
		t.doubtApplicationCounts(parent)
	}
	// FairScheduler takes a moving application from one leaf and its ancestors before it gives it to the other.
	// Meanwhile all sums agree, and are too low. A finishing application in another leaf hides that from the total.
	listsMore := func(leaf *cluster.Queue) bool { return t.accounts.of(leaf).listed > countedApplications(leaf).Value }
	if t.accounts.listed > counted || t.accounts.listed <= fewApplications && slices.ContainsFunc(slices.Collect(root.Leaves()), listsMore) {
		t.doubts.Motion = true
	}
	for queue := range root.All() {
		if part := &queue.Partitions[0]; !part.Pending.Complete() || !part.Reserved.Complete() || lacksReservedCount(queue, t.listed[queue]) {
			t.doubts.Demand = true
		}
	}
}

// lacksReservedCount reports whether Hadoop's count has been dropped, because it includes a phantom.
func lacksReservedCount(queue *cluster.Queue, listed *reply.Queue) bool {
	return listed.Containers.Reserved.Known && !queue.Containers.Reserved.Known
}

func (t *tree) rollUpFair(queue *cluster.Queue, mayCountTwice bool) {
	if queue.Leaf {
		return
	}
	for _, child := range queue.Children {
		t.rollUpFair(child, mayCountTwice)
	}
	ownCounts := queue.Containers
	queue.SumCounts()
	if len(queue.Children) == 0 {
		return
	}
	torn := false
	// A parent's own value is never too high. It is too low only during a move, which a sum then counts at most once.
	ownIsBetter := func(own, sum resource.Vector) bool {
		unequal := deviation(own, sum) > 0
		torn = torn || unequal
		return unequal && (mayCountTwice || own.Exceeds(sum))
	}
	ownCountIsBetter := func(own, sum cluster.Optional[int64]) bool {
		return own.Known && ownIsBetter(resource.Vector{own.Value}, resource.Vector{sum.Value})
	}
	own, sum := &queue.Partitions[0], cluster.UsageOn(cluster.SumUsage(queue.Children), cluster.DefaultPartition)
	counts := &queue.Containers
	if !ownIsBetter(own.Allocated, sum.Allocated) {
		own.Allocated = sum.Allocated.Or(own.Allocated)
	}
	// The MBeans are read at moments of their own, for which the above says nothing. A parent's counts a move once.
	onlyCustomDiffer := agree(builtIn(own.Reserved), builtIn(sum.Reserved)) && differ(own.Reserved, sum.Reserved)
	if !onlyCustomDiffer && !ownIsBetter(own.Reserved, sum.Reserved) {
		own.Reserved = sum.Reserved.Or(own.Reserved)
	}
	if ownCountIsBetter(ownCounts.Pending, counts.Pending) {
		counts.Pending = ownCounts.Pending
	} else if deviation(own.Pending, sum.Pending) == 0 {
		own.Pending = sum.Pending.Or(own.Pending)
	} else if !t.goesByRenewal() {
		// Cached MBeans that disagree cannot all be current.
		t.doubts.Demand = true
	}
	if ownCountIsBetter(ownCounts.Allocated, counts.Allocated) {
		counts.Allocated = ownCounts.Allocated
	}
	if ownCountIsBetter(ownCounts.Reserved, counts.Reserved) {
		counts.Reserved = ownCounts.Reserved
	}
	if torn {
		t.doubts.Motion, t.torn = true, append(t.torn, queue)
	}
}
