package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Under Fair, the applications' resourceRequests are the one fresh source of pending amounts and reserved custom
// resources. This file adds them up by queue.

// RequestLists is what one fetch of the applications' requests gave.
type RequestLists struct {
	Lists []*reply.Applications
	// Whole is true for one list of all queues, which no application can leave by a move.
	Whole bool
	// Reservable is by application.
	Reservable map[string]Reservable
}

// requested is the sum of some applications' requests. An amount that they do not prove is unknown.
type requested struct {
	pending, reserved  resource.Vector
	containers         int64
	reservedContainers cluster.Optional[int64]
}

func nothingRequested() requested {
	return requested{pending: resource.Zero(), reserved: resource.Zero(), reservedContainers: cluster.Some[int64](0)}
}

func (r requested) add(other requested) requested {
	return requested{
		r.pending.Add(other.pending), r.reserved.Add(other.reserved),
		r.containers + other.containers, cluster.Sum(r.reservedContainers, other.reservedContainers),
	}
}

// requestedByLeaf has an entry for every leaf. The finishing applications, read after the lists, can be nil.
func (t *tree) requestedByLeaf(lists *RequestLists, finishing *reply.Applications, root *cluster.Queue) map[string]requested {
	sums, masked, seen, listed := map[string]requested{}, map[string]bool{}, map[string]bool{}, map[string]int64{}
	for leaf := range root.Leaves() {
		sums[leaf.Path] = nothingRequested()
	}
	// Old releases list no requests at all, which must not read as nothing pending.
	leaves, placed, listsRequests := indexLeaves(root, cluster.Fair), true, false
	// The scheduler still serves the requests of finishing applications.
	for _, list := range append(slices.Clip(lists.Lists), withFinishing(&reply.Applications{}, finishing)) {
		for i := range list.Applications {
			entry := &list.Applications[i]
			if !entry.Live() || seen[entry.ID] {
				continue
			}
			seen[entry.ID] = true
			path := leaves.resolve(entry.Queue)
			listed[path]++
			placed, listsRequests = placed && path != "", listsRequests || len(entry.Requests) > 0
			if entry.StartedTime == cluster.Some[int64](0) {
				masked[path] = true
				continue
			}
			sums[path] = sums[path].add(t.requestedBy(entry, list.Types, lists.Reservable[entry.ID]))
		}
	}
	unfiltered := len(masked) > 0 || t.memory.listedAllFor > 0 || max(int64(len(seen)), t.accounts.listed) >= countedUnder(root)
	complete := lists.Whole && finishing != nil && listsRequests && placed && unfiltered
	for leaf := range root.Leaves() {
		// A finishing application that is hidden cannot be told from one that has gone.
		mayLackHidden := len(masked) > 0 && listed[leaf.Path] < countedApplications(leaf).Value
		if !complete || masked[leaf.Path] || mayLackHidden {
			sums[leaf.Path] = confirmedBy(sums[leaf.Path], leaf)
		}
	}
	return sums
}

// confirmedBy is for a list that can lack some of a leaf's requests. It keeps the sums that match the leaf's own values.
func confirmedBy(sum requested, leaf *cluster.Queue) requested {
	if leaf.Containers.Pending != cluster.Some(sum.containers) {
		sum.pending = nil
	}
	if !agree(builtIn(sum.reserved), builtIn(leaf.Partitions[0].Reserved)) {
		sum.reserved, sum.reservedContainers = nil, cluster.Optional[int64]{}
	}
	return sum
}

func (t *tree) requestedBy(entry *reply.Application, types resource.Types, reservable Reservable) requested {
	sum := nothingRequested()
	for _, request := range Requests(entry.Requests, types, t.snapshot) {
		sum.pending = sum.pending.Add(request.Size.Map(func(_ int, amount int64) int64 { return amount * request.Containers }))
		sum.containers += request.Containers
	}
	translate := translateREST(types, t.snapshot.Types)
	// The same search counts the containers, if each has 1 of a further resource.
	var sizes, counted []resource.Vector
	for _, size := range reservable.sizes {
		sizes, counted = append(sizes, translate(size)), append(counted, append(slices.Clip(builtIn(size)), 1))
	}
	if readAt(entry) < reservable.unseenUntil {
		sizes = nil
	}
	sum.reserved = reservedOfSizes(entry.Reserved, sizes).Or(onlyBuiltIn(entry.Reserved, t.snapshot.Types))
	sum.reservedContainers.Value, sum.reservedContainers.Known = reservedOfSizes(entry.Reserved, counted).At(resource.FirstCustom)
	return sum
}

// maxCombinations bounds the search for the containers behind one application's reserved memory and vcores.
const maxCombinations = 10_000

// reservedOfSizes returns the whole of a reservation of which Hadoop gives only memory and vcores. It is nil unless
// some containers of the sizes add up to those, and all that do have the same custom resources.
func reservedOfSizes(reserved [resource.FirstCustom]int64, sizes []resource.Vector) resource.Vector {
	given := resource.Vector(reserved[:])
	if !given.Complete() {
		return nil
	}
	// Hadoop gives -1 for an application that the scheduler does not have yet.
	if given[resource.Memory] <= 0 {
		return resource.Zero()
	}
	var found resource.Vector
	tried := 0
	var unambiguous func(sum resource.Vector, sizes []resource.Vector) bool
	unambiguous = func(sum resource.Vector, sizes []resource.Vector) bool {
		tried++
		switch {
		case tried > maxCombinations || !sum.Complete():
			return false
		case builtIn(sum).Exceeds(given):
			return true
		case agree(builtIn(sum), given):
			found = found.Or(sum)
			return agree(found, sum)
		case len(sizes) == 0:
			return true
		}
		return unambiguous(sum.Add(sizes[0]), sizes) && unambiguous(sum, sizes[1:])
	}
	if !unambiguous(resource.Zero(), sizes) {
		return nil
	}
	return found
}

// applyRequested gives a queue and those below it what the requests prove, and returns the queue's sum.
func applyRequested(queue *cluster.Queue, byLeaf map[string]requested) requested {
	sum := nothingRequested()
	if queue.Leaf {
		sum = byLeaf[queue.Path]
	}
	for _, child := range queue.Children {
		sum = sum.add(applyRequested(child, byLeaf))
	}
	// A reservable queue has children that REST does not list.
	if !queue.Leaf && len(queue.Children) == 0 {
		return confirmedBy(sum, queue)
	}
	part := &queue.Partitions[0]
	if sum.pending.Complete() {
		part.Pending, part.PendingContainers = sum.pending, cluster.Some(sum.containers)
	}
	switch {
	case part.Reserved.IsZero() || !builtIn(sum.reserved).Complete():
	case agree(builtIn(sum.reserved), builtIn(part.Reserved)):
		part.Reserved, queue.Containers.Reserved = sum.reserved.Or(part.Reserved), queue.Containers.Reserved.Or(sum.reservedContainers)
		sum.reservedContainers = sum.reservedContainers.Or(queue.Containers.Reserved)
	default:
		part.Reserved, queue.Containers.Reserved = sum.reserved, sum.reservedContainers
	}
	return sum
}
