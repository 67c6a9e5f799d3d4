package explain

import (
	"slices"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// raiseAppLimits lets every application of the leaf run.
func (p *planner) raiseAppLimits() {
	if !p.meets(wait.ReasonAppLimit) {
		return
	}
	if !p.publishesAppLimits() {
		p.raiseSuspectedAppLimit()
		return
	}
	for _, queue := range p.lineage {
		if limit := queue.Settings.MaxRunningApplications; limit.Known && limit.Value < applicationsIn(queue) {
			p.raiseQueueAppLimit(queue)
		}
	}
	for _, a := range p.candidates {
		for _, o := range a.Obstacles {
			if o.Reason == wait.ReasonAppLimit && o.Queue == nil && o.User != "" {
				p.raiseUserAppLimit(o.User)
			}
		}
	}
}

func applicationsIn(queue *cluster.Queue) int64 {
	return queue.ActiveApplications.Value + queue.PendingApplications.Value
}

func (p *planner) raiseQueueAppLimit(queue *cluster.Queue) {
	value, why := strconv.FormatInt(applicationsIn(queue), 10), "Lets all applications in "+queue.Path+" run"
	p.admitting = append(p.admitting, queue)
	if p.isCapacity() {
		p.setKey(queue, limits.MaxParallelApps, value, why)
	} else {
		p.setElement(queue, limits.MaxRunningApps, value, why)
	}
}

func (p *planner) raiseUserAppLimit(user string) {
	p.users = appendNew(p.users, user)
	name := p.userInKey(user)
	setting := Setting{
		Key:   capacity.Prefix + "user." + name + "." + limits.MaxParallelApps,
		Value: strconv.FormatInt(p.countApplications(user), 10), Why: "Lets all of the user's applications run",
	}
	if !p.isCapacity() {
		setting.Key, setting.Element, setting.User = "user."+name+"."+limits.MaxRunningApps, limits.MaxRunningApps, name
	}
	p.set(setting)
}

// raiseSuspectedAppLimit is for releases that publish no max-parallel-apps. It raises the likeliest of those that can be
// in the way, and offers the others.
func (p *planner) raiseSuspectedAppLimit() {
	held := p.candidates[slices.IndexFunc(p.candidates, func(a candidate) bool { return a.Has(wait.ReasonAppLimit) })].Application
	var suspects []*cluster.Queue // nil stands for the user.
	for _, queue := range slices.Backward(p.lineage) {
		if p.mayHold(queue, "", held) {
			suspects = append(suspects, queue)
		}
		if queue == p.leaf && held != nil && p.mayHold(p.Root, held.User, held) {
			suspects = append(suspects, nil)
		}
	}
	if len(suspects) == 0 {
		suspects = append(suspects, p.leaf) // A limit of 0 leaves no trace.
	}
	if p.imposesOn = suspects[p.suspect]; p.imposesOn != nil {
		p.raiseQueueAppLimit(p.imposesOn)
	} else {
		p.raiseUserAppLimit(held.User)
	}
	for i := 1; i < len(suspects); i++ {
		p.doubt = "This release of Hadoop does not say whose " + limits.MaxParallelApps + " is reached. " +
			"Change this one only if it is set lower now."
		p.variants = append(p.variants, variant{suspect: i})
	}
}

// mayHold reports whether a limit on the applications in a queue, or on one user's, can be what holds an application.
// It cannot if none of them runs, or if a later one has been let in.
func (p *planner) mayHold(queue *cluster.Queue, user string, held *cluster.Application) bool {
	runs := held == nil || queue.Visibility.Unlisted > 0
	for leaf := range queue.Leaves() {
		for _, other := range p.inspector.Applications(leaf) {
			if held != nil && (user == "" || other.User == user) && (other.HeldByAMLimit || !p.inspector.IsHeld(leaf, other)) {
				if cluster.CompareApplicationIDs(other.ID, held.ID) > 0 {
					return false
				}
				runs = true
			}
		}
	}
	return runs
}

// countApplications counts a user's in all queues, and takes those that the list lacks to be theirs.
func (v *leafView) countApplications(user string) int64 {
	count := v.Root.Visibility.Unlisted
	for i := range v.Applications.Value {
		if v.Applications.Value[i].User == user {
			count++
		}
	}
	return count
}
