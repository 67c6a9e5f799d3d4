package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// nonRunnable counts the applications that max-parallel-apps holds: in the total, but neither active nor pending.
func nonRunnable(leaf *reply.Queue) cluster.Optional[int64] {
	runnable := cluster.Sum(leaf.ActiveApplications, leaf.PendingApplications)
	if !runnable.Known || !leaf.Applications.Known {
		return cluster.Optional[int64]{}
	}
	return cluster.Some(max(leaf.Applications.Value-runnable.Value, 0))
}

func leavesWithNonRunnable(scheduler *reply.Scheduler) map[string]bool {
	names := map[string]bool{}
	var visit func(queue *reply.Queue)
	visit = func(queue *reply.Queue) {
		if nonRunnable(queue).Value > 0 {
			names[queue.Name] = true
		}
		for _, child := range queue.Children {
			visit(child)
		}
	}
	visit(scheduler.Root)
	return names
}

// setNonRunnable wants two reads in a row. Hadoop takes the three counts one after the other, so an application that
// leaves or is activated meanwhile looks like one that is held.
func (t *tree) setNonRunnable(leaf *cluster.Queue, listed *reply.Queue) {
	leaf.NonRunnableApplications = nonRunnable(listed)
	before := t.memory.previous.nonRunnable
	if leaf.NonRunnableApplications.Value > 0 && before != nil && !before[listed.Name] {
		leaf.NonRunnableApplications.Value, t.doubts.Motion = 0, true
		return
	}
	if all, active := listed.Applications, listed.ActiveApplications; all.Known && active.Known {
		leaf.PendingApplications = cluster.Some(max(all.Value-active.Value, listed.PendingApplications.Value))
	}
}
