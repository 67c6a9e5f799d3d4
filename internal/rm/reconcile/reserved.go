package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/rm/reply"
)

// When an application changes queue, REST leaves its reservation on the old queue for good, and later takes it from the new.
// The beans follow the move, but they can be ten seconds old, and they drift when a node changes label.
// So REST stands unless it is shown to be wrong.

// trueReserved reports whether REST's reserved cannot stand for a leaf, and if so returns the bean's, or nil if that cannot either.
func (t *tree) trueReserved(listed *reply.Queue, path string, usage reply.Usage) (reserved resource.Vector, corrected bool) {
	// REST's count of reserved containers is fresh, but only covers the default partition.
	var count cluster.Optional[int64]
	if usage.Partition == cluster.DefaultPartition {
		count = listed.ReservedContainers
	}
	bean := t.beans.covering(path, usage.Partition)
	if bean == nil {
		return nil, impossible(usage.Reserved, usage.Used, count)
	}
	if usage.Reserved.IsZero() && count.Value == 0 {
		return nil, false
	}
	fromBean := t.beans.usage(bean)
	usable := !impossible(fromBean.Reserved, usage.Used, bean.Containers.Reserved) && (!count.Known || count == bean.Containers.Reserved)
	standing := trusted
	switch {
	case impossible(usage.Reserved, usage.Used, count):
		standing = refuted
	case usable:
		standing = t.weigh(fromBean, usage, count)
	}
	switch {
	case standing != refuted || !usable:
		return nil, standing != trusted
	case bean.Containers.Reserved == cluster.Some[int64](0):
		return resource.Zero(), true
	}
	return fromBean.Reserved, true
}

// credit is how REST's reserved stands against a bean's.
type credit int

const (
	trusted credit = iota
	doubted
	refuted
)

func impossible(reserved, used resource.Vector, containers cluster.Optional[int64]) bool {
	return reserved.Any(negative) || reserved.Exceeds(used.Max(resource.Zero())) ||
		containers == cluster.Some[int64](0) && reserved.Any(nonZero)
}

// weigh judges whether a bean's different figure is the right one, or merely older.
func (t *tree) weigh(bean cluster.Usage, rest reply.Usage, count cluster.Optional[int64]) credit {
	current := agree(bean.Allocated.Add(bean.Reserved), rest.Used)
	switch {
	case agree(bean.Reserved, rest.Reserved), count.Known && !current:
		return trusted
	case count.Known:
		return refuted
	// On a label there is no fresh count. A reservation that the bean has not seen yet leaves its allocation matching.
	case bean.Reserved.Any(nonZero), agree(bean.Allocated, rest.Used.Sub(rest.Reserved)):
		return trusted
	case t.leaky[rest.Partition], rest.Reserved.Exceeds(rest.Pending):
		return refuted
	case current:
		// Either it was left behind, or a container has just ended and one like it has been reserved.
		return doubted
	}
	return trusted
}

func (t *tree) findLeaks(queue *reply.Queue) {
	for i := range queue.Usages {
		if queue.Usages[i].Reserved.Any(negative) {
			t.leaky[queue.Usages[i].Partition] = true
		}
	}
	for _, child := range queue.Children {
		t.findLeaks(child)
	}
}

// agree reports whether two vectors are known, and equal wherever both have an amount.
func agree(a, b resource.Vector) bool { return a != nil && b != nil && !a.Sub(b).Any(nonZero) }

func negative(amount int64) bool { return amount < 0 }

func nonZero(amount int64) bool { return amount != 0 }
