package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// fairQueue builds a queue of the Fair Scheduler. Its shares cover every resource only if all its ancestors use DRF.
func (t *tree) fairQueue(listed *reply.Queue, path string, sharesAll bool) *cluster.Queue {
	queue := t.newQueue(listed, path)
	queue.Settings = t.queueSettings(listed)
	t.eachChild(listed, path, func(child *reply.Queue, path string) {
		queue.Children = append(queue.Children, t.fairQueue(child, path, sharesAll && listed.Policy == "drf"))
	})
	// A queue says that it is preemptable even while preemption is off altogether, as it is by default.
	queue.Preemptable.Known = queue.Preemptable.Known && !queue.Preemptable.Value
	part := cluster.QueuePartition{
		Guaranteed: t.translate(listed.UnpartitionedCapacity.Guaranteed),
		Max:        limitAmounts(t.translate(listed.UnpartitionedCapacity.Max)),
		FairShare:  t.translate(listed.FairShare),
		MinShare:   t.translate(listed.MinShare),
	}
	t.setFairUsage(queue, &part, listed)
	if !sharesAll {
		part.Guaranteed, part.FairShare = t.onlyMemory(part.Guaranteed), t.onlyMemory(part.FairShare)
	}
	if queue.Leaf {
		// An AM that changes queue is added to none, and yet taken from the new one when it ends.
		if amUsed := t.translate(listed.UnpartitionedUsage.AMUsed); !amUsed.Any(negative) {
			part.AMUsed = amUsed
		}
		// The limit reads 0 until the first AM has asked, and when there is none.
		part.AMLimit = limitAmounts(t.translate(listed.UnpartitionedUsage.AMLimit)).Map(func(_ int, amount int64) int64 {
			if amount <= 0 {
				return resource.Unknown
			}
			return amount
		})
	}
	queue.Partitions = []cluster.QueuePartition{part}
	return queue
}

// fifoQueue builds the one queue of the FIFO scheduler, which may use the whole cluster.
func (t *tree) fifoQueue(listed *reply.Queue) *cluster.Queue {
	queue := t.newQueue(listed, rootPath)
	queue.Leaf = true
	mbean, size := t.mbeans.unpartitioned("default"), t.snapshot.Partition(cluster.DefaultPartition).Capacity
	if mbean != nil {
		queue.Totals = totalsWithoutPreemptedAmounts(mbean)
	}
	// REST has only the memory and the number of containers in use, but those are fresh.
	fresh := t.translate(listed.UnpartitionedUsage.Used)
	if mbean != nil && !t.mbeans.renewed &&
		(differ(fresh, t.mbeans.usage(mbean).Allocated) || countsDiffer(listed.HeldContainers, mbean.Containers.Allocated)) {
		mbean = nil
	}
	// Unlike the Capacity Scheduler's, this usedCapacity is a ratio already.
	part := cluster.QueuePartition{
		Usage: t.mbeans.usage(mbean), Guaranteed: size, Max: size, UsedRatio: listed.UnpartitionedCapacity.Used,
	}
	part.Allocated = part.Allocated.Or(fresh)
	if mbean != nil {
		queue.ActiveApplications, queue.PendingApplications = mbean.RunningApplications, mbean.PendingApplications
		queue.Containers, part.PendingContainers = mbean.Containers, mbean.Containers.Pending
	}
	queue.Partitions = []cluster.QueuePartition{part}
	return queue
}

func (t *tree) onlyMemory(amounts resource.Vector) resource.Vector {
	memory, known := amounts.At(resource.Memory)
	if !known {
		return nil
	}
	return onlyBuiltIn([...]int64{memory, resource.Unknown}, t.snapshot.Types)
}
