package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// fewApplications is the length up to which a list with resourceInfo is cheap: about 1.5 MB.
const fewApplications = 200

// settleCapacity turns the Capacity Scheduler's values, as Hadoop gave them, into right ones. They stand unless there
// is a doubt: sums that do not fit, or a reservation. The applications' own resourceInfo then decides.
func (t *tree) settleCapacity(root *cluster.Queue) {
	t.doubts.Finishing = t.accounts.detailed && t.accounts.lackSome(root)
	unsure := t.measureDrift(root)
	t.subtractDrift(root)
	asGiven := t.checkSums(root, nil)
	t.findMisplacedReservations(root)
	inDoubt := unsure || slices.ContainsFunc(slices.Collect(root.Leaves()), unexplained) ||
		asGiven.total() > 0 || t.memory.moved() || t.reservationsInDoubt(root) || t.listDiffers(root)
	unequal, addsUp := asGiven.unequal, asGiven.fromParents == 0
	if inDoubt {
		account, whole := t.chooseAccount(root)
		account.apply()
		if whole {
			unequal, addsUp = nil, true
		}
		t.listComplete = whole && t.complete(root)
		t.doubts.Motion = t.doubts.Motion || !whole && asGiven.fromParents > 0
	}
	t.setCapacityContainers(root, addsUp)
	if !addsUp {
		t.doubtApplicationCounts(root)
	}
	t.rollUpCapacity(root, unequal)
	t.setBooked(root)
	capped := t.capToPartitions(root)
	if t.accounts.listed > 0 && t.accounts.listed >= countedUnder(root) {
		t.memory.listedAllFor = listedAllMemory
	}
	t.doubts.Amounts = inDoubt || capped
	t.doubts.Motion = t.doubts.Motion || capped
}

// reservationsInDoubt spares a large cluster the cost of resourceInfo while the plain list confirms the reservations.
func (t *tree) reservationsInDoubt(root *cluster.Queue) bool {
	// A move changes no partition's reserved total. So if the known drifts do, some leaf's is not known.
	unbalanced := func(part cluster.QueuePartition) bool {
		return t.drifted[queuePartition{root, part.Partition}].Reserved.Any(nonZero)
	}
	if len(t.misplaced) > 0 || slices.ContainsFunc(root.Partitions, unbalanced) {
		return true
	}
	for leaf := range root.Leaves() {
		for i := range leaf.Partitions {
			if leaf.Partitions[i].Reserved.Any(nonZero) {
				return t.accounts.listed <= fewApplications || !t.accounts.confirmReserved(root)
			}
		}
	}
	return false
}

// listDiffers notices the move of an application that root's percentage does not show.
// On a large cluster some leaf's count always differs, so only the total is compared there.
func (t *tree) listDiffers(root *cluster.Queue) bool {
	if t.accounts.listed == 0 {
		return false
	}
	if t.accounts.listed > fewApplications {
		return relativeDifference(float64(t.accounts.listed), float64(countedUnder(root))) > 0
	}
	for leaf := range root.Leaves() {
		if countedApplications(leaf).Value != t.accounts.of(leaf).listed {
			return true
		}
		// Two moves can cancel in the counts.
		if more := t.accounts.unlisted(leaf); t.accounts.detailed && (more.Used.Any(nonZero) || more.Pending.Any(nonZero)) {
			return true
		}
	}
	return t.accounts.listed != countedUnder(root)
}

// complete reports whether the list is known not to be filtered.
func (t *tree) complete(root *cluster.Queue) bool {
	return t.accounts.unfiltered || t.memory.listedAllFor > 0 || t.accounts.listed >= countedUnder(root)
}

// listHasAll reports whether the list is sure to have every application. The finishing ones are read after the live
// ones, so one that ends in between is in either.
func (t *tree) listHasAll(root *cluster.Queue) bool {
	if !t.accounts.lackSome(root) {
		return true
	}
	// A shortfall that lasts is no skew between two replies, whatever the settings are.
	passing := t.memory.listedAllFor > 0 || t.accounts.listed >= countedUnder(root)
	return t.replies.Finishing != nil && (t.accounts.unfiltered || t.replies.Unfiltered) && passing
}

// chooseAccount reports whether the account that it returns is the applications' as a whole, whose sums are sound.
// A list that has all applications is taken as it is. It counts each once, however they move, and has no leaf's drift.
//
// Another list can lack an application that a leaf counts. If that has moved, keeping the leaf's own value would
// count it twice. If it is filtered out, or has ended but still holds its containers, the list's value is too low.
// The account that fits Hadoop's sums better tells the two apart.
func (t *tree) chooseAccount(root *cluster.Queue) (account leafUsage, whole bool) {
	complete := t.complete(root)
	cautious, listed, gaps := leafUsage{}, leafUsage{}, false
	for leaf := range root.Leaves() {
		cautious[leaf] = t.cautiousUsage(leaf)
		listed[leaf] = cautious[leaf]
		if complete || hasUsersOf(leaf, t.accounts.users) {
			listed[leaf] = t.accounts.of(leaf).usage
		}
		for _, usage := range cautious[leaf] {
			gaps = gaps || usage.Reserved == nil || belowZero(usage) || t.memory.drift.leaves[leaf.Path].inDispute()
		}
	}
	if !t.accounts.detailed || t.accounts.leaves[""] != nil {
		return cautious, false
	}
	if t.listHasAll(root) {
		return listed, true
	}
	ofCautious := t.checkSums(root, cautious).total()
	if complete && (gaps || ofCautious > 0) || t.checkSums(root, listed).total() <= ofCautious {
		return listed, true
	}
	if complete {
		t.takePendingFromList(cautious)
	}
	return cautious, false
}

// takePendingFromList is needed because Hadoop gives no pending amount for root, so no sum shows that a moved
// application's demand is in two leaves. One that has ended may still hold containers, but asks for none.
func (t *tree) takePendingFromList(account leafUsage) {
	t.pendingFromList = true
	for leaf, usages := range account {
		if !hasUsersOf(leaf, t.accounts.users) {
			t.pendingFromList = false
			continue
		}
		listed := t.accounts.of(leaf).usage
		usages = slices.Clone(usages)
		for i := range usages {
			usages[i].Pending = resource.Zero()
		}
		for _, usage := range listed {
			demand := cluster.UsageOn(nil, usage.Partition)
			demand.Pending = usage.Pending
			usages = cluster.AddUsage(usages, demand)
		}
		account[leaf] = usages
	}
}

// cautiousUsage takes the applications' word only as far as they account for the leaf.
func (t *tree) cautiousUsage(leaf *cluster.Queue) []cluster.Usage {
	account := t.accounts.of(leaf)
	if t.accounts.detailed && t.accounts.matches(leaf) {
		return account.usage
	}
	usages := make([]cluster.Usage, len(leaf.Partitions))
	for i := range leaf.Partitions {
		usage := leaf.Partitions[i].Usage
		total, listed := used(&usage), cluster.UsageOn(account.usage, usage.Partition)
		switch {
		case t.accounts.detailed && agree(total, used(&listed)):
			usage.Allocated, usage.Reserved = listed.Allocated, listed.Reserved
		case t.misplaced[usage.Partition]:
			usage.Reserved = t.reservedDespiteMove(leaf, &usage)
			usage.Allocated = total.Sub(usage.Reserved)
		}
		usages[i] = usage
	}
	return usages
}

func (a leafUsage) apply() {
	for leaf, usages := range a {
		for i := range leaf.Partitions {
			leaf.Partitions[i].Usage = cluster.UsageOn(usages, leaf.Partitions[i].Partition)
		}
		addMissingPartitions(leaf, usages)
	}
}

// rollUpCapacity makes each parent the sum of its children. On a partition where those are known not to add up,
// it takes Hadoop's own value for the parent, and none for root.
func (t *tree) rollUpCapacity(queue *cluster.Queue, unequal map[string]bool) {
	for _, child := range queue.Children {
		t.rollUpCapacity(child, unequal)
	}
	if len(queue.Children) > 0 {
		sums := cluster.SumUsage(queue.Children)
		for i := range queue.Partitions {
			part := &queue.Partitions[i]
			part.Usage = t.parentUsage(queue, part, cluster.UsageOn(sums, part.Partition), unequal[part.Partition])
		}
		addMissingPartitions(queue, sums)
	}
	for i := range queue.Partitions {
		part := &queue.Partitions[i]
		part.PendingContainers = t.pendingContainers(queue, part)
	}
	sortPartitions(queue.Partitions)
}

func (t *tree) parentUsage(
	parent *cluster.Queue, own *cluster.QueuePartition, sum cluster.Usage, unequal bool,
) cluster.Usage {
	if unequal && parent.Path == rootPath {
		if t.deviationFromRoot(parent, own, &sum) > 0 {
			sum.Allocated, sum.Pending = nil, nil
		}
		return sum
	}
	if unequal && !t.pendingFromList && deviation(own.Pending, sum.Pending) > 0 {
		sum.Pending = own.Pending
	}
	if unequal && deviation(used(&own.Usage), used(&sum)) > 0 {
		sum.Allocated = nil
	}
	sum.Pending = sum.Pending.Or(own.Pending)
	// A parent's own reserved is as wrong as its leaves' after a move.
	if agree(own.Reserved, sum.Reserved) || !t.misplaced[own.Partition] && sum.Reserved == nil {
		sum.Reserved = sum.Reserved.Or(own.Reserved)
		// So is its allocated, while an application below is on a partition that cannot be told.
		if !sum.Allocated.Complete() && !t.accounts.suspectUnder(parent) {
			sum.Allocated = sum.Allocated.Or(own.Allocated)
		}
	}
	return sum
}

// addMissingPartitions covers a partition that the queue started to use after Hadoop had listed its own.
func addMissingPartitions(queue *cluster.Queue, usages []cluster.Usage) {
	for _, usage := range usages {
		if !usage.Idle() && queue.Partition(usage.Partition) == nil {
			queue.Partitions = append(queue.Partitions, cluster.QueuePartition{Usage: usage})
		}
	}
}
