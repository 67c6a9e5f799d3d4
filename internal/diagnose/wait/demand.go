package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// demand is something that one leaf waits for on one partition: one request, or else a sum of requests.
type demand struct {
	*cluster.QueuePartition
	leaf *cluster.Queue
	// application is nil for the leaf's demand as a whole. request is nil for a sum.
	application *cluster.Application
	request     *cluster.Request
	// sized is true if something is pending, in values that can be set against the others.
	sized bool
	// containers is no less than the number of pending containers, or 0 if nothing bounds it.
	containers int64
	// need has, for each resource, an amount that some pending container asks for at least.
	// Unless whole is true, two resources' amounts need not be the same container's.
	need  resource.Vector
	whole bool
	// unreserved is true if some of it has yet to pass the limits. A reserved container has passed them.
	unreserved bool
	// mayBorrow is true if some of the demand may start on non-exclusive partitions.
	mayBorrow bool
	// byBooks is true where it matters what the scheduler does, even by totals that have drifted.
	byBooks bool
	// imagined is true for a request that nobody has made, and that so has no reservation and no place in line.
	imagined bool
}

// standingOf returns the entry of the leaf or an ancestor for the demand's partition, or nil.
func (d *demand) standingOf(queue *cluster.Queue) *cluster.QueuePartition {
	if queue == d.leaf {
		return d.QueuePartition
	}
	return queue.Partition(d.Partition)
}

// eachDemand visits what is known of each application's demand, and then the leaf's as a whole.
// The sizes of that are left out if the requests make up all of it.
func (a *analyzer) eachDemand(leaf *cluster.Queue, part *cluster.QueuePartition, visit func(*demand)) {
	var requested resource.Vector
	for _, application := range a.applications[leaf.Path] {
		if !a.applicationsAgree {
			break
		}
		a.eachDemandOf(application, leaf, part, func(d *demand) {
			// The queues and the requests are read one after the other. This one came in between.
			if a.likeCapacity && d.need.Exceeds(part.Pending) {
				return
			}
			if d.request != nil {
				requested = requested.Or(resource.Zero()).Add(d.need.Map(func(_ int, amount int64) int64 {
					return amount * d.containers
				}))
			}
			visit(d)
		})
	}
	d := a.leafDemand(leaf, part)
	d.sized = d.sized && (requested == nil || part.Pending.Exceeds(requested))
	visit(d)
}

// eachDemandOf visits an application's requests on a partition or, where they are not known, its pending sum.
func (a *analyzer) eachDemandOf(
	application *cluster.Application, leaf *cluster.Queue, part *cluster.QueuePartition, visit func(*demand),
) {
	if application.Requests.Known && a.requestsAgree {
		for i := range application.Requests.Value {
			if request := &application.Requests.Value[i]; request.Partition == part.Partition {
				visit(a.requestDemand(application, request, leaf, part))
			}
		}
		return
	}
	// Hadoop gives an application's usage even to a caller who may not view its requests.
	if usage := usageOn(application, part.Partition); usage != nil && usage.Pending.Any(isPositive) {
		containers := a.containersByVCores(usage.Pending)
		if application.Waiting {
			containers = 1
		}
		d := a.sumDemand(leaf, part, usage, containers)
		d.application, d.mayBorrow = application, d.mayBorrow && !application.Waiting
		visit(d)
	}
}

func (a *analyzer) requestDemand(
	application *cluster.Application, request *cluster.Request, leaf *cluster.Queue, part *cluster.QueuePartition,
) *demand {
	for position := range a.need {
		a.need[position], _ = request.Size.At(position)
	}
	// Which request a reservation is for is not published, so any that the amount covers may be reserved.
	reserved := part.Reserved
	if usage := usageOn(application, part.Partition); usage != nil {
		reserved = usage.Reserved.Or(reserved)
	}
	unreserved := slices.ContainsFunc(a.enforced, func(position int) bool {
		return a.need[position]*request.Containers > a.reserved(reserved, position)
	})
	a.current = demand{
		QueuePartition: part, leaf: leaf, application: application, request: request,
		sized: true, containers: request.Containers, need: a.need, whole: true, unreserved: unreserved,
		mayBorrow: a.mayBorrowFrom(part) && !application.Waiting,
	}
	return &a.current
}

func (a *analyzer) leafDemand(leaf *cluster.Queue, part *cluster.QueuePartition) *demand {
	d := a.sumDemand(leaf, part, &part.Usage, a.pendingContainers(part))
	// Fair and FIFO give what is pending with the counters, and what is held with the queues.
	d.sized = hasPending(part) && (a.likeCapacity || a.countsAgree)
	// Fair's count comes with the queues, and whatever size its containers have, each needs some memory.
	if a.Scheduler == cluster.Fair && part.Pending == nil && leaf.Containers.Pending.Value > 0 {
		d.need[resource.Memory], d.sized, d.unreserved = 1, true, true
	}
	var waitingAMs int64
	for _, application := range a.applications[leaf.Path] {
		if a.applicationsAgree && application.Waiting && application.AMPartition == part.Partition {
			waitingAMs++
		}
	}
	onlyAMs := d.containers > 0 && d.containers <= waitingAMs
	d.mayBorrow = d.mayBorrow && !onlyAMs
	return d
}

func (a *analyzer) sumDemand(leaf *cluster.Queue, part *cluster.QueuePartition, sum *cluster.Usage, containers int64) *demand {
	for position := range a.need {
		pending, _ := sum.Pending.At(position)
		switch {
		case pending <= 0:
			a.need[position] = 0
		case containers == 0:
			a.need[position] = 1
		default: // The largest container is no smaller than the mean.
			a.need[position] = (pending-1)/containers + 1
		}
	}
	unreserved := slices.ContainsFunc(a.enforced, func(position int) bool {
		pending, _ := sum.Pending.At(position)
		return pending > a.reserved(sum.Reserved.Or(part.Reserved), position)
	})
	a.current = demand{
		QueuePartition: part, leaf: leaf, sized: true, containers: containers, need: a.need, whole: containers == 1,
		unreserved: unreserved, mayBorrow: a.mayBorrowFrom(part),
	}
	return &a.current
}

// mayBorrowFrom holds for all but an AM, which RegularContainerAllocator never lets borrow.
func (a *analyzer) mayBorrowFrom(part *cluster.QueuePartition) bool {
	return a.spaces.lent != nil && part.Partition == cluster.DefaultPartition
}

// pendingContainers bounds the number of a leaf's pending containers from above, or returns 0.
func (a *analyzer) pendingContainers(part *cluster.QueuePartition) int64 {
	bound := a.containersByVCores(part.Pending)
	// Where only memory is enforced, every container has exactly one vcore, and so the bound is the count.
	if bound > 0 && len(a.enforced) == 1 {
		return bound
	}
	if count := part.PendingContainers.Value; count > 0 && a.countsAgree && (bound == 0 || count < bound) {
		return count
	}
	return bound
}

func (a *analyzer) containersByVCores(pending resource.Vector) int64 {
	// Only the Fair Scheduler allows a container without a vcore.
	if vcores, _ := pending.At(resource.VCores); vcores > 0 && a.Scheduler != cluster.Fair {
		return vcores
	}
	return 0
}

func usageOn(application *cluster.Application, partition string) *cluster.Usage {
	for i := range application.Usage {
		if application.Usage[i].Partition == partition {
			return &application.Usage[i]
		}
	}
	return nil
}

func isPositive(amount int64) bool { return amount > 0 }

func hasPending(part *cluster.QueuePartition) bool { return part.Pending.Any(isPositive) }

// pendingOnlyOn reports whether the queue asks for nothing on any other partition.
func pendingOnlyOn(q *cluster.Queue, partition string) bool {
	for i := range q.Partitions {
		if part := &q.Partitions[i]; part.Partition != partition && hasPending(part) {
			return false
		}
	}
	return true
}

// reserved is the amount that the scheduler has counted as usage ahead of time.
func (a *analyzer) reserved(amounts resource.Vector, position int) int64 {
	if !a.likeCapacity {
		return 0
	}
	amount, _ := amounts.At(position)
	return max(amount, 0)
}
