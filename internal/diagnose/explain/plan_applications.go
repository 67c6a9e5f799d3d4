package explain

import (
	"fmt"
	"math"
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
	for _, queue := range p.lineage {
		all := queue.ActiveApplications.Value + queue.PendingApplications.Value
		if limit := queue.Settings.MaxRunningApplications; limit.Known && limit.Value < all || !p.publishesAppLimits() {
			p.setAppLimit(queue, "", all, "Lets all applications in "+queue.Path+" run")
		}
	}
	for _, a := range p.candidates {
		for _, o := range a.Obstacles {
			if o.Reason == wait.ReasonAppLimit && o.Queue == nil && o.User != "" {
				p.setAppLimit(nil, o.User, p.countApplications(o.User), "Lets all of the user's applications run")
			}
		}
	}
}

// setAppLimit sets the limit of a queue, or else of a user.
func (p *planner) setAppLimit(queue *cluster.Queue, user string, count int64, why string) {
	// The limit may not be set at all, and then the count would impose one.
	if !p.publishesAppLimits() {
		count, why = math.MaxInt32, fmt.Sprintf("%s. Only needed where the limit is below %d, which is enough", why, count)
	}
	value, user := strconv.FormatInt(count, 10), p.userInKey(user)
	switch {
	case queue != nil && p.isCapacity():
		p.setKey(queue, limits.MaxParallelApps, value, why)
	case queue != nil:
		p.setElement(queue, limits.MaxRunningApps, value, why)
	case p.isCapacity():
		p.set(Setting{Key: capacity.Prefix + "user." + user + "." + limits.MaxParallelApps, Value: value, Why: why})
	default:
		p.set(Setting{Key: "user." + user + "." + limits.MaxRunningApps, Value: value, Why: why, Element: limits.MaxRunningApps, User: user})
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
