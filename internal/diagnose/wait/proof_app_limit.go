package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// appLimit proves that a limit on running applications holds one back.
// It follows CSMaxRunningAppsEnforcer, and Fair's MaxRunningAppsEnforcer.
func (a *analyzer) appLimit(d *demand, _ *partitionSpace) Obstacle {
	held := heldApplication(d, a.holds.byAppLimit)
	if held == nil && !a.countsShowAppLimit(d) {
		return Obstacle{}
	}
	found := Obstacle{Reason: ReasonAppLimit, Resource: NoResource}
	queue := a.queueAtAppLimit(d.leaf)
	if queue == nil && held != nil && !a.likeCapacity {
		queue = a.queueOverAppLimit(d.leaf)
	}
	if queue != nil && (held == nil || !held.HeldByUserAppLimit) {
		limit := queue.Settings.MaxRunningApplications.Value
		found.Queue, found.Permanent = queue, limit == 0 && !a.NodesRejoining
		return found.against(max(a.runnable(queue), limit), limit)
	}
	if held != nil {
		found.User = held.User
	}
	return found
}

// countsShowAppLimit is the proof for a leaf whose held applications cannot be told, as when ACLs hide them.
func (a *analyzer) countsShowAppLimit(d *demand) bool {
	if d.application != nil || a.holds.listed || !pendingOnlyOn(d.leaf, d.Partition) {
		return false
	}
	if a.likeCapacity {
		return d.leaf.NonRunnableApplications.Value > 0 && hasPending(d.QueuePartition)
	}
	return d.leaf.PendingApplications.Value > 0 && a.queueAtAppLimit(d.leaf) != nil
}

// queueAtAppLimit returns the nearest queue, from the leaf up, that runs as many applications as it may.
func (a *analyzer) queueAtAppLimit(leaf *cluster.Queue) *cluster.Queue {
	return a.nearest(leaf, func(queue *cluster.Queue) bool {
		limit := queue.Settings.MaxRunningApplications
		return limit.Known && a.runnable(queue) >= limit.Value
	})
}

// queueOverAppLimit returns the nearest queue that has more applications than it may run.
func (a *analyzer) queueOverAppLimit(leaf *cluster.Queue) *cluster.Queue {
	return a.nearest(leaf, func(queue *cluster.Queue) bool {
		limit := queue.Settings.MaxRunningApplications
		return limit.Known && queue.ActiveApplications.Value+queue.PendingApplications.Value > limit.Value
	})
}

func (a *analyzer) nearest(leaf *cluster.Queue, test func(*cluster.Queue) bool) *cluster.Queue {
	if test(leaf) {
		return leaf
	}
	for _, ancestor := range slices.Backward(a.ancestors) {
		if test(ancestor) {
			return ancestor
		}
	}
	return nil
}

// runnable counts the applications that are known to count against a queue's limit.
// Fair does not tell those that are runnable and have no container yet from those that it holds.
func (a *analyzer) runnable(queue *cluster.Queue) int64 {
	if !a.likeCapacity {
		return queue.ActiveApplications.Value
	}
	count := queue.ActiveApplications.Value + queue.PendingApplications.Value
	for member := range queue.All() {
		count -= member.NonRunnableApplications.Value
	}
	return count
}

// findNonRunnable picks out what max-parallel-apps holds, of which the diagnostics say nothing.
// One user's applications in one leaf become runnable oldest first, and the leaf counts those that have.
func (a *analyzer) findNonRunnable(leaf *cluster.Queue, applications []*cluster.Application) {
	if leaf.NonRunnableApplications.Value == 0 {
		return
	}
	runnable := make(map[string]int64, len(leaf.Users))
	for _, user := range leaf.Users {
		if !user.RunnableApplications.Known {
			return
		}
		runnable[user.Name] = user.RunnableApplications.Value
	}
	// An application that was moved in can be younger than one that is held, so those that are let in go first.
	isLetIn := func(application *cluster.Application) bool {
		return !holdsNothing(application) || application.HeldByAMLimit
	}
	for _, application := range applications {
		if isLetIn(application) {
			runnable[application.User]--
		}
	}
	for _, application := range applications {
		if isLetIn(application) {
			continue
		}
		runnable[application.User]--
		if runnable[application.User] < 0 && int64(len(a.holds.byAppLimit)) < leaf.NonRunnableApplications.Value {
			a.holds.byAppLimit[application] = true
		}
	}
}

// findNonRunnableUnderFair takes the diagnostics only where the counts bear them out, since they outlast the wait.
// An unmanaged application has none, and is held if it is among the youngest of a queue that is at its limit.
func (a *analyzer) findNonRunnableUnderFair(leaf *cluster.Queue, applications []*cluster.Application) {
	atLimit, overLimit := a.queueAtAppLimit(leaf), a.queueOverAppLimit(leaf)
	for i, application := range applications {
		young := int64(len(applications)-i) <= leaf.PendingApplications.Value
		switch {
		case application.HeldByUserAppLimit,
			application.HeldByAppLimit && overLimit != nil,
			atLimit != nil && young && holdsNothing(application) && !application.HeldByAMLimit,
			overLimit != nil && young && !application.Waiting && holdsNothing(application) && a.placesTaken(overLimit, application):
			a.holds.byAppLimit[application] = true
		}
	}
}

// placesTaken reports whether other applications fill a Fair queue's limit: those that run, and then the older ones.
func (a *analyzer) placesTaken(queue *cluster.Queue, application *cluster.Application) bool {
	var taken int64
	for leaf := range queue.Leaves() {
		mayBeHeldThere := leaf.Path != application.Queue && leaf.Settings.MaxRunningApplications.Known &&
			int64(len(a.applications[leaf.Path])) > leaf.Settings.MaxRunningApplications.Value
		for _, other := range a.applications[leaf.Path] {
			ahead := bySubmission(other, application) < 0 && !other.HeldByAppLimit && !other.HeldByUserAppLimit && !mayBeHeldThere
			if ahead || other.Containers.Value > 0 {
				taken++
			}
		}
	}
	return taken >= queue.Settings.MaxRunningApplications.Value
}
