package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// amLimit proves that the ApplicationMaster limit holds an application back. The scheduler says so in the
// application's diagnostics. Without those, the queue's own values have to show it.
func (a *analyzer) amLimit(d *demand, _ *partitionSpace) Obstacle {
	if held := heldApplication(d, a.holds.byAMLimit); held != nil {
		return a.nameAMResource(d, int64(len(a.holds.byAMLimit)))
	}
	pending := a.holds.inactive.Or(d.leaf.PendingApplications).Value
	allIdentified := a.holds.listed && (!a.holds.inactive.Known || int64(len(a.holds.byAMLimit)) >= pending)
	if d.application != nil || allIdentified || !a.likeCapacity || pending <= 0 || !pendingOnlyOn(d.leaf, d.Partition) {
		return Obstacle{}
	}
	// AbstractLeafQueue.activateApplications leaves an application pending for nothing else, given any node.
	if a.holds.inactive.Known && a.spaces.clusterSize.Any(isPositive) {
		return a.nameAMResource(d, pending)
	}
	if !d.sized {
		return Obstacle{}
	}
	return a.overAMLimit(d, pending)
}

// nameAMResource adds what the values show to an AM limit that is proved already.
func (a *analyzer) nameAMResource(d *demand, held int64) Obstacle {
	if found := a.overAMLimit(d, held); found.proved() {
		return found
	}
	found := Obstacle{Reason: ReasonAMLimit, Resource: NoResource, Queue: d.leaf}
	if len(a.enforced) == 1 {
		found.Resource = resource.Memory
	}
	// The queue's limit leaves room for this very AM, so it is the limit for its user.
	if a.likeCapacity && d.whole && d.application != nil && d.application.Waiting && d.AMLimit != nil {
		found.User = d.application.User
	}
	return found
}

// overAMLimit finds the resource in which one more of the held AMs would pass the queue's limit.
// It follows AbstractLeafQueue.activateApplications, and Fair's FSLeafQueue.canRunAppAM.
func (a *analyzer) overAMLimit(d *demand, held int64) Obstacle {
	if running, _ := d.AMUsed.At(resource.Memory); running <= 0 && a.likeCapacity {
		return Obstacle{} // The limit spares the first AM.
	}
	// Where nothing else is pending, what is needed is an AM's size.
	needIsAM := d.sized && d.containers == held
	if d.application != nil {
		needIsAM = d.sized && d.application.Waiting
	}
	var used, limit int64
	found := a.first(ReasonAMLimit, func(position int) bool {
		amUsed, usedKnown := d.AMUsed.At(position)
		amLimit, limitKnown := d.AMLimit.At(position)
		used, limit = amUsed, amLimit
		amSize := min(used, 1)
		if needIsAM {
			amSize = d.need[position]
		}
		return usedKnown && limitKnown && amSize > 0 && amSize > limit-used
	})
	if !found.proved() {
		return Obstacle{}
	}
	found.Queue = d.leaf
	return found.against(used, limit)
}

// findInactive picks out what the AM limit holds. An unmanaged application has no diagnostics, but the leaf counts
// how many it holds of each user's. Unmanaged AMs are all of one size, so the youngest are the ones that are held.
func (a *analyzer) findInactive(leaf *cluster.Queue, applications []*cluster.Application) {
	if a.holds.inactive == cluster.Some[int64](0) {
		return
	}
	unidentified := map[string]int64{}
	for _, user := range leaf.Users {
		unidentified[user.Name] = user.RunnableApplications.Value - user.ActiveApplications.Value
	}
	var unmanaged []*cluster.Application
	for _, application := range applications {
		switch {
		case a.holds.byAppLimit[application]:
		case application.HeldByAMLimit:
			a.holds.byAMLimit[application] = true
			unidentified[application.User]--
		case !application.Waiting && holdsNothing(application):
			unmanaged = append(unmanaged, application)
		}
	}
	// Where all of them are held, the users' counts are not needed.
	accountsFor := func(held []*cluster.Application) bool {
		return a.holds.inactive == cluster.Some(int64(len(a.holds.byAMLimit)+len(held)))
	}
	held := unmanaged
	if !accountsFor(held) {
		held = nil
		for _, application := range slices.Backward(unmanaged) {
			if unidentified[application.User]--; unidentified[application.User] >= 0 {
				held = append(held, application)
			}
		}
	}
	if a.Applications.Known && leaf.Visibility.Unlisted == 0 && accountsFor(held) {
		for _, application := range held {
			a.holds.byAMLimit[application] = true
		}
	}
}
