package wait

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// The Capacity Scheduler offers a node to the least used queue first, within a leaf to the oldest application, and
// within that to the most urgent request. A request that does not fit stops the offer in three ways:
//
//   - No later request of its application is tried.
//   - If it passes what its leaf may still take, no later application of the leaf is tried.
//   - What that leaf may still take is then also kept from the queues that come after it.

// turn is what reaches one leaf of an offer.
type turn struct {
	// headroom is what the leaf may still take, less what is kept from it for keptFor.
	headroom limits.Vector
	keptFor  *cluster.Application
	// stoppedBy is the leaf's own application at which the offer ends, or nil.
	stoppedBy *cluster.Application
}

// behind proves that the scheduler does not get to a request, because of one that it tries first.
func (a *analyzer) behind(d *demand, own *partitionSpace) Obstacle {
	if !a.likeCapacity || d.request == nil || !a.allRequestsAgree {
		return Obstacle{}
	}
	t, offered := a.turnsOn(d.Partition)[d.leaf]
	if !offered {
		return Obstacle{}
	}
	found := Obstacle{Reason: ReasonBehind, Resource: NoResource}
	fitsHeadroom := func(request *cluster.Request) bool { return a.fitsHeadroom(request, d.application, d.leaf, t.headroom) }
	switch first := firstRequest(d.application, d.Partition); {
	case t.stoppedBy != nil && byTurn(t.stoppedBy, d.application) < 0:
		found.Ahead = t.stoppedBy
	case t.keptFor != nil && !fitsHeadroom(d.request):
		found.Ahead = t.keptFor
	case first == nil || first.Priority >= d.request.Priority:
		return Obstacle{}
	case !fitsHeadroom(first) || own.free != nil && a.narrowDown(ReasonFragmented, a.amounts(first.Size).Export(), own.shapes).proved():
		found.Ahead = d.application
	default:
		return Obstacle{}
	}
	return found
}

// turnsOn follows one offer on a partition down the tree.
func (a *analyzer) turnsOn(partition string) map[*cluster.Queue]turn {
	if a.turns[partition] == nil {
		a.turns[partition] = map[*cluster.Queue]turn{}
		if size := a.spaces.of(partition).size; size.Complete() && a.spaces.clusterSize.Complete() {
			a.offer(a.Root, partition, a.amounts(size), nil)
		}
	}
	return a.turns[partition]
}

// offer follows AbstractParentQueue.assignContainersToChildQueues. It returns the headroom that is kept at or below a
// queue, and the first application for which it is.
func (a *analyzer) offer(
	queue *cluster.Queue, partition string, limit limits.Vector, keptFor *cluster.Application,
) (limits.Vector, *cluster.Application) {
	c, whole, part := a.calculator(), a.amounts(a.spaces.clusterSize), queue.Partition(partition)
	if part == nil || !hasPending(part) || !part.Max.Complete() || !bookedUse(part).Complete() {
		return c.Zero, nil
	}
	limit = c.Min(whole, a.amounts(part.Max), limit)
	headroom := c.Sub(limit, a.amounts(bookedUse(part)))
	if queue.Leaf {
		t := turn{headroom: headroom, keptFor: keptFor}
		// A leaf that has reached its limit is passed over, unless it has a reservation to trade.
		if c.Greater(whole, limit, c.Sub(a.amounts(bookedUse(part)), a.amounts(part.Reserved))) {
			t.stoppedBy = a.stopper(queue, part, headroom)
		}
		if a.turns[partition][queue] = t; t.stoppedBy == nil {
			return c.Zero, nil
		}
		return c.Max(whole, headroom, c.Zero), t.stoppedBy
	}
	kept, first := c.Zero, (*cluster.Application)(nil)
	for _, child := range childrenByTurn(queue, partition) {
		childLimit := c.Add(c.Sub(headroom, kept), a.amounts(bookedUse(partitionOf(child, partition))))
		more, by := a.offer(child, partition, childLimit, cmp.Or(first, keptFor))
		if c.AnyPositive(more) && cmp.Or(queue.Settings.Ordering, "utilization") == "utilization" {
			kept, first = c.Add(kept, more), cmp.Or(first, by)
		}
	}
	return kept, first
}

// bookedUse is what the scheduler goes by, right or wrong.
func bookedUse(part *cluster.QueuePartition) resource.Vector {
	if part.Booked != nil {
		return part.Booked.Used
	}
	return part.Books().Used
}

// childrenByTurn follows PriorityUtilizationQueueOrderingPolicy without priorities.
func childrenByTurn(parent *cluster.Queue, partition string) []*cluster.Queue {
	return slices.SortedStableFunc(slices.Values(parent.Children), func(x, y *cluster.Queue) int {
		p, q := partitionOf(x, partition), partitionOf(y, partition)
		if p.AbsoluteRatio.Value == 0 || q.AbsoluteRatio.Value == 0 {
			return cmp.Or(cmp.Compare(q.AbsoluteRatio.Value, p.AbsoluteRatio.Value), cmp.Compare(p.AbsoluteUsedRatio.Value, q.AbsoluteUsedRatio.Value))
		}
		return cmp.Or(cmp.Compare(p.UsedRatio.Value, q.UsedRatio.Value), cmp.Compare(q.AbsoluteRatio.Value, p.AbsoluteRatio.Value))
	})
}

// byTurn is FifoOrderingPolicy's order.
func byTurn(x, y *cluster.Application) int {
	return cmp.Or(cmp.Compare(y.Priority, x.Priority), bySubmission(x, y))
}

// stopper returns the first application that is sure to be tried, and whose next container passes the leaf's headroom.
func (a *analyzer) stopper(leaf *cluster.Queue, part *cluster.QueuePartition, headroom limits.Vector) *cluster.Application {
	if cmp.Or(leaf.Settings.Ordering, "fifo") != "fifo" {
		return nil
	}
	for _, application := range slices.SortedStableFunc(slices.Values(a.applications[leaf.Path]), byTurn) {
		request := firstRequest(application, part.Partition)
		mayBeInactive := leaf.PendingApplications.Value > 0 && holdsNothing(application)
		if request == nil || mayBeInactive || a.fitsHeadroom(request, application, leaf, headroom) {
			continue
		}
		d := &demand{QueuePartition: part, leaf: leaf, application: application, unreserved: true, byBooks: true}
		if !a.userLimit(d, a.spaces.of(part.Partition)).proved() {
			return application
		}
	}
	return nil
}

// fitsHeadroom follows RegularContainerAllocator.checkHeadroom, in which an application can trade its reservations.
func (a *analyzer) fitsHeadroom(request *cluster.Request, application *cluster.Application, leaf *cluster.Queue, headroom limits.Vector) bool {
	tradable := (&demand{leaf: leaf, application: application}).ownersUsage(request.Partition).Reserved
	return a.calculator().FitsIn(a.amounts(request.Size), a.calculator().Add(headroom, a.amounts(tradable)))
}

func firstRequest(application *cluster.Application, partition string) *cluster.Request {
	for i := range application.Requests.Value {
		if request := &application.Requests.Value[i]; request.Partition == partition {
			return request
		}
	}
	return nil
}
