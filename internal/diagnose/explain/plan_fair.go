package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// defaultAMShare is Fair's queueMaxAMShareDefault.
const defaultAMShare = 0.5

const (
	unseenUserLimit = "Hadoop does not show whether the user's " + limits.MaxRunningApps + " blocks an unmanaged application."
	unseenAMShare   = "Hadoop shows the queue's " + limits.MaxAMShare + " only once it has tried an ApplicationMaster. If the wait goes on, ask again."
)

// amShareIsUnseen is true of an AM in a Fair leaf that has yet to try one against its limit.
func (v *leafView) amShareIsUnseen(d wait.Demand) bool {
	part := on(v.leaf, d.Partition)
	return v.Scheduler == cluster.Fair && d.Application != nil && d.Application.Waiting &&
		at(part.AMLimit, resource.Memory) == 0 && at(part.AMUsed, resource.Memory) == 0
}

func (p *planner) planFair() {
	for _, queue := range p.lineage {
		if wanted := p.maximumWanted(queue); wanted != nil {
			before, size := on(queue, p.partition).Max, p.size(p.partition)
			raised := before.Max(wanted)
			why := p.whyMaximum(queue, raised)
			if at(before, resource.Memory) >= at(size, resource.Memory) || at(before, resource.VCores) >= at(size, resource.VCores) {
				why += ". Keep any higher amount that the file has: Hadoop shows none above the cluster's size"
			}
			p.fairMaximums[queue] = raised
			p.setElement(queue, limits.MaxResources, p.fairAmounts(before, raised), why)
		}
	}
	p.raiseAppLimits()
	p.suspectUserAppLimits()
	p.raiseAMShare()
}

// mayBeHeldUnseen is true of an unmanaged application that has yet to get a container, if its user has others.
// Under Fair only the diagnostics show a user's limit, and it has none.
func (v *leafView) mayBeHeldUnseen(app *cluster.Application) bool {
	return v.Scheduler == cluster.Fair && app != nil && !app.Waiting && !app.HeldByUserAppLimit &&
		app.Containers == cluster.Some[int64](0) && v.countApplications(app.User) > 1
}

func usersAppLimit() variant {
	return variant{suspect: 1, lead: "Take this one only if the user has a lower " + limits.MaxRunningApps + " now."}
}

func (p *planner) suspectUserAppLimits() {
	for _, a := range p.candidates {
		switch {
		case !p.mayBeHeldUnseen(a.Application):
		case p.suspect > 0:
			p.raiseUserAppLimit(a.Application.User)
		default:
			p.doubt = unseenUserLimit
			p.variants = []variant{usersAppLimit()}
		}
	}
}

func (p *planner) setElement(queue *cluster.Queue, element, value, why string) {
	p.set(Setting{Key: queue.Path + "." + element, Value: value, Why: why, Element: element, Queue: queue.Path})
	p.changed[queue] = true
}

// fairAmounts leaves out a custom resource that limits nothing now, which Fair takes for no limit.
// It always gives memory and vcores, since vcores that are left out overflow and allow none.
func (p *planner) fairAmounts(before, amounts resource.Vector) string {
	var parts []string
	for position, kind := range p.Types {
		amount, known := amounts.At(position)
		switch {
		case !known || position >= resource.FirstCustom && at(before, position) >= at(p.size(p.partition), position):
		case position == resource.Memory:
			parts = append(parts, fmt.Sprintf("memory-mb=%d", amount))
		default:
			parts = append(parts, fmt.Sprintf("%s=%d", kind.Name, amount))
		}
	}
	return strings.Join(parts, ", ")
}

// activeShare estimates the leaf's fair share once it runs something. Fair divides a parent's among the children that do.
// Their steady shares stand in for their weights, which Hadoop does not publish.
func (p *planner) activeShare() resource.Vector {
	share := p.known(p.size(p.partition))
	for i, queue := range p.lineage[1:] {
		part, active := on(queue, p.partition), resource.Zero()
		for _, sibling := range p.lineage[i].Children {
			if sibling == queue || sibling.ActiveApplications != cluster.Some[int64](0) {
				active = p.known(on(sibling, p.partition).Guaranteed).Add(active)
			}
		}
		share = p.least(larger(part.Max, p.fairMaximums[queue]).Or(share), share.Map(func(position int, whole int64) int64 {
			return int64(float64(whole) * float64(at(part.Guaranteed, position)) / float64(max(at(active, position), 1)))
		}))
	}
	return share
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
		Free:      p.known(p.size(p.partition).Sub(on(p.Root, p.partition).Allocated).Sub(ams)), Max: larger(part.Max, p.fairMaximums[p.leaf]),
	}
	// The limit is published only once an AM has been tried against it, and never with a maxAMShare of -1.
	_, published := part.AMLimit.At(resource.Memory)
	running, why := at(part.AMUsed, resource.Memory) > 0, p.why("Raises the limit on ApplicationMasters", wait.ReasonAMLimit)
	switch {
	case p.meets(wait.ReasonAMLimit):
	case !published && running:
		return
	case !published || !running && p.meets(wait.ReasonAppLimit): // No AM has been tried, or none since the cluster changed.
		if leaf.FairShare = p.activeShare(); p.covers(leaf.AMLimit(defaultAMShare), needed) {
			p.doubt = unseenAMShare
		} else { // Any number could be below the one that is set.
			p.setElement(p.leaf, limits.MaxAMShare, number(limits.Unlimited), "Lets in an ApplicationMaster that is too large for Hadoop's default of 0.5. "+
				"Leave this out if the file allows enough already, which Hadoop does not show yet")
		}
		return
	case p.covers(part.AMLimit, needed):
		return
	default:
		// The published limit can date from when the share was at its lowest. Start from there, or the value could fall.
		leaf.FairShare = p.known(part.Guaranteed)
	}
	share := float64(limits.Unlimited)
	// The size of a hidden AM is 0 until JMX has it.
	hundredths, found := limits.Smallest(1, 100, func(n int) bool { return p.covers(leaf.AMLimit(float32(n)/100), needed) })
	if found && at(ams, resource.Memory) > 0 {
		share = float64(hundredths) / 100
	}
	p.setElement(p.leaf, limits.MaxAMShare, number(share), why)
}
