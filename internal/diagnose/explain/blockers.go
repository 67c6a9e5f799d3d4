package explain

import (
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// blockersOf lists other waiting work for which the Capacity Scheduler can hold a candidate's room back.
// When a container does not fit its leaf's headroom, AbstractLeafQueue.assignContainers serves no later application,
// and AbstractParentQueue keeps that headroom from the queues that it tries next. Their order is not published.
func (v *leafView) blockersOf(a candidate) (blockers []*rival) {
	if !v.isCapacity() || a.Need == nil || a.LacksNodes() {
		return nil
	}
	lineage, ahead := v.lineage, map[*rival]bool{}
	for _, r := range v.rivalsOf(a) {
		ahead[r] = true
	}
	// What waits for room anyway is only concerned with what would block it on an empty partition.
	whenEmpty, cured := a.lacksRoom(), len(a.Obstacles) > 0 || a.change != nil
	var elsewhere []*rival
	heldBack, counted, shared := resource.Zero(), map[*cluster.Queue]bool{}, lineage[:1]
	for _, r := range v.others {
		if r.Partition != a.Partition || !v.isTried(r, ahead[r], cured) {
			continue
		}
		queues := v.inspector.Lineage(r.leaf)
		common := slices.DeleteFunc(slices.Clone(queues), func(queue *cluster.Queue) bool { return !slices.Contains(lineage, queue) })
		unraised := queues
		if cured {
			unraised = slices.Concat(queues[:1], ownMaximums(queues[len(common)-1:], a.Partition))
		}
		// A cure makes no room for what no node can hold.
		if !r.LacksNodes() {
			queues = unraised
		}
		switch {
		case v.timesFitting(r.Need, v.headroom(queues, a.Partition, whenEmpty), 1) > 0:
		case r.leaf == v.leaf:
			blockers = append(blockers, r)
		case !counted[r.leaf]:
			counted[r.leaf] = true
			if room := v.headroom(unraised, a.Partition, whenEmpty); at(room, resource.Memory) > 0 {
				heldBack, elsewhere = heldBack.Add(room), append(elsewhere, r)
				if !cured && len(common) > len(shared) {
					shared = common
				}
			}
		}
	}
	if v.timesFitting(a.Need, v.headroom(shared, a.Partition, whenEmpty).Sub(heldBack), 1) == 0 {
		blockers = append(blockers, elsewhere...)
	}
	return blockers
}

// ownMaximums leaves out the first of a lineage, and the queues below it that only inherit its maximum.
func ownMaximums(lineage []*cluster.Queue, partition string) []*cluster.Queue {
	return slices.DeleteFunc(slices.Clone(lineage), func(queue *cluster.Queue) bool {
		return slices.Equal(on(queue, partition).Max, on(lineage[0], partition).Max)
	})
}

// isTried reports whether the scheduler can get to some work before the candidate's, now or after the cure.
func (v *leafView) isTried(r *rival, isAhead, cured bool) bool {
	if r.Meets(wait.ClassAdmission | wait.ClassUser) {
		return isAhead && cured
	}
	return isAhead || r.leaf != v.leaf
}

// headroom is the least that any of the queues may still take.
func (v *leafView) headroom(queues []*cluster.Queue, partition string, whenEmpty bool) resource.Vector {
	return v.each(func(position int) int64 {
		room := at(v.size(partition), position)
		for _, queue := range queues {
			part := on(queue, partition)
			left := at(part.Max, position)
			if !whenEmpty {
				counted, _ := limits.Counted(part, nil, position)
				left -= counted
			}
			room = min(room, left)
		}
		return max(room, 0)
	})
}

func (v *leafView) nameBlockers(blockers []*rival) (named []Holder) {
	for _, r := range blockers {
		holder := Holder{Queue: r.leaf.Path}
		if r.Application != nil {
			holder.User, holder.Application = v.userName(r.Application.User), v.applicationID(r.Application)
		}
		if len(named) < maxHolders {
			named = appendNew(named, holder)
		}
	}
	return named
}

func describeBlockers(blockers []Holder) string {
	names := make([]string, len(blockers))
	for i, blocker := range blockers {
		names[i] = blocker.String()
	}
	return fmt.Sprintf("The scheduler may be keeping the free room for other work whose next container does not fit: %s. "+
		"If it does, end that work or cure its wait.", wording.Abridge(names))
}
