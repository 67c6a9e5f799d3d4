package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// defaultAMShare is Fair's queueMaxAMShareDefault.
const defaultAMShare = 0.5

func (p *planner) planFair() {
	for _, queue := range p.lineage {
		if wanted := p.maximumWanted(queue); wanted != nil {
			p.setElement(queue, limits.MaxResources, p.fairAmounts(on(queue, p.partition).Max.Max(wanted)), p.whyMaximum(queue))
		}
	}
	p.raiseAppLimits()
	p.liftUnseenUserAppLimits()
	p.raiseAMShare()
}

// liftUnseenUserAppLimits is for unmanaged applications that have yet to get a container. Only the diagnostics show
// a user's limit, and those have none.
func (p *planner) liftUnseenUserAppLimits() {
	for _, a := range p.candidates {
		app := a.Application
		if app == nil || app.Waiting || app.HeldByUserAppLimit || !app.Containers.Known || app.Containers.Value > 0 {
			continue
		}
		if count := p.countApplications(app.User); count > 1 {
			why := fmt.Sprintf("Only needed if the user has a limit below %d, which Hadoop does not show", count)
			p.setAppLimit(nil, app.User, math.MaxInt32, why)
		}
	}
}

func (p *planner) setElement(queue *cluster.Queue, element, value, why string) {
	p.set(Setting{Key: queue.Path + "." + element, Value: value, Why: why, Element: element, Queue: queue.Path})
}

// fairAmounts leaves out an amount that is not known, which Fair takes for no limit.
func (p *planner) fairAmounts(amounts resource.Vector) string {
	var parts []string
	for position, kind := range p.Types {
		amount, known := amounts.At(position)
		switch {
		case !known:
		case position == resource.Memory:
			parts = append(parts, fmt.Sprintf("memory-mb=%d", amount))
		default:
			parts = append(parts, fmt.Sprintf("%s=%d", kind.Name, amount))
		}
	}
	return strings.Join(parts, ", ")
}

// raiseAMShare lets the waiting AMs in.
func (p *planner) raiseAMShare() {
	ams := p.amsToStart().total
	// Under Fair an AM meets this limit at each heartbeat, and so also after a maximum has been raised.
	for _, a := range p.candidates {
		if ams == nil && a.Application != nil && a.Application.Waiting {
			ams = p.wanted
		}
	}
	if ams == nil {
		return
	}
	part := on(p.leaf, p.partition)
	needed := part.AMUsed.Or(resource.Zero()).Add(ams)
	// A leaf that has no fair share now gets at least its steady one once it runs something.
	leaf := limits.FairLeaf{
		FairShare: p.each(func(position int) int64 { return cmp.Or(at(part.FairShare, position), at(part.Guaranteed, position)) }),
		Free:      p.known(p.size(p.partition).Sub(on(p.Root, p.partition).Allocated).Sub(ams)), Max: part.Max,
	}
	hundredths, reachable := limits.Smallest(1, 100, func(n int) bool { return p.covers(leaf.AMLimit(float32(n)/100), needed) })
	share := float64(hundredths) / 100
	if p.meets(wait.ReasonAMLimit) && at(ams, resource.Memory) == 0 {
		reachable = false // The AM's size is hidden, and JMX does not have it yet.
	}
	why := p.why("Raises the limit on ApplicationMasters", wait.ReasonAMLimit)
	// The limit is published only once an AM has been tried against it, and never if there is none.
	_, published := part.AMLimit.At(resource.Memory)
	// A limit on applications keeps AMs from being tried, so the last one can date from another cluster size.
	published = published && (at(part.AMUsed, resource.Memory) > 0 || !p.meets(wait.ReasonAppLimit))
	switch {
	case p.meets(wait.ReasonAMLimit):
	case published && p.covers(part.AMLimit, needed), !published && at(part.AMUsed, resource.Memory) > 0:
		return
	case !published:
		share = max(share, defaultAMShare)
		why = "Makes sure of the limit on ApplicationMasters, which Hadoop does not show yet. A higher value or -1 can stay"
	}
	value := "-1"
	if reachable {
		value = number(share)
	}
	p.setElement(p.leaf, limits.MaxAMShare, value, why)
}
