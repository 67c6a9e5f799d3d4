package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/rm/reply"
)

// When an application changes queue, REST leaves its reservation on the old queue for good, and later takes it from the new.
// The beans follow the move, but they can be ten seconds old, and they drift when a node changes label.
// So REST stands unless it is shown to be wrong.

// trueReserved reports whether REST's reserved is wrong for a leaf, and if so returns the bean's, or nil with no usable bean.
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
	wrong := impossible(usage.Reserved, usage.Used, count) || usable && t.contradicts(fromBean, usage, count)
	if !usable {
		return nil, wrong
	}
	if bean.Containers.Reserved == cluster.Some[int64](0) {
		return resource.Zero(), wrong
	}
	return fromBean.Reserved, wrong
}

func impossible(reserved, used resource.Vector, containers cluster.Optional[int64]) bool {
	return reserved.Any(negative) || reserved.Exceeds(used.Max(resource.Zero())) ||
		containers == cluster.Some[int64](0) && reserved.Any(nonZero)
}

// contradicts reports whether a bean's different figure is the right one, and not merely older.
func (t *tree) contradicts(bean cluster.Usage, rest reply.Usage, count cluster.Optional[int64]) bool {
	if agree(bean.Reserved, rest.Reserved) {
		return false
	}
	current := agree(bean.Allocated.Add(bean.Reserved), rest.Used)
	if count.Known {
		return current
	}
	// On a label there is no fresh count. A reservation that the bean has not seen yet leaves its allocation matching.
	if bean.Reserved.Any(nonZero) || agree(bean.Allocated, rest.Used.Sub(rest.Reserved)) {
		return false
	}
	return current || t.leaky[rest.Partition] || rest.Reserved.Exceeds(rest.Pending)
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
