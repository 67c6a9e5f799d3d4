package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// raiseAppLimits lets every application of the leaf run. It calls the two functions with each limit to raise.
func (p *planner) raiseAppLimits(forQueue func(*cluster.Queue, int64), forUser func(string, int64)) {
	if !p.meets(wait.ReasonAppLimit) {
		return
	}
	for _, queue := range p.lineage {
		all := queue.ActiveApplications.Value + queue.PendingApplications.Value
		limit := queue.Settings.MaxRunningApplications
		if limit.Known && limit.Value < all || !p.publishesAppLimits() {
			forQueue(queue, all)
		}
	}
	for _, a := range p.attempts {
		for _, o := range a.Obstacles {
			if o.Reason == wait.ReasonAppLimit && o.Queue == nil && o.User != "" {
				forUser(p.userInKey(o.User), p.countApplications(o.User))
			}
		}
	}
}

// countApplications counts a user's in all queues, and takes those that the list lacks to be theirs.
func (p *planner) countApplications(user string) int64 {
	count := p.Root.Visibility.Unlisted
	for i := range p.Applications.Value {
		if p.Applications.Value[i].User == user {
			count++
		}
	}
	return count
}

// waitingAMs is what the AMs that are to start need on one partition, in all and for each user.
type waitingAMs struct {
	partition string
	total     resource.Vector
	byUser    map[string]resource.Vector
}

// amsToStart adds up the AMs of the attempts' applications that have yet to pass the AM limit, and of the older
// ones that go before them. Its total is nil if there are none.
func (p *planner) amsToStart() waitingAMs {
	ams := waitingAMs{partition: p.partition, byUser: map[string]resource.Vector{}}
	applications, last := p.inspector.Applications(p.leaf), -1
	for _, a := range p.attempts {
		switch {
		case !a.Has(wait.ReasonAppLimit, wait.ReasonAMLimit):
		case a.Application == nil: // Which applications are held is not known, so any of the demand may be an AM's.
			ams.total = p.wanted.Max(p.inspector.AllocationStep())
			return ams
		default:
			last = max(last, slices.Index(applications, a.Application))
			if !a.Application.Waiting {
				ams.partition = wait.AMPartition(a.Application)
			}
		}
	}
	for _, application := range applications[:last+1] {
		if !p.inspector.IsHeld(p.leaf, application) {
			continue
		}
		if size := p.amSize(application, ams.partition); size != nil {
			ams.total = size.Add(ams.total.Or(resource.Zero()))
			ams.byUser[application.User] = size.Add(ams.byUser[application.User].Or(resource.Zero()))
		}
	}
	return ams
}

// amSize returns nil for an AM on another partition.
func (p *planner) amSize(application *cluster.Application, partition string) resource.Vector {
	if !application.Waiting {
		if !p.isCapacity() || wait.AMPartition(application) != partition {
			return nil
		}
		return p.inspector.AllocationStep() // An unmanaged AM counts as one minimum allocation.
	}
	for _, a := range p.attempts {
		if a.Application == application && a.Need != nil {
			return a.Need
		}
	}
	for _, d := range p.inspector.DemandsOf(p.leaf, application) {
		if d.Partition == partition {
			return d.Need.Or(p.wanted)
		}
	}
	return nil
}
