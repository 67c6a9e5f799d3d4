package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// waitingAMs is what the AMs that are to start need on one partition, in all and for each user.
type waitingAMs struct {
	partition string
	// count is 0 if it is not known.
	count  int
	total  resource.Vector
	byUser map[string]resource.Vector
}

// amsToStart adds up the AMs of the candidates' applications that have yet to pass the AM limit, and of the older
// ones that go before them. Its total is nil if there are none.
func (p *planner) amsToStart() waitingAMs {
	ams := waitingAMs{partition: p.partition, byUser: map[string]resource.Vector{}}
	applications, last := p.inspector.Applications(p.leaf), -1
	for _, a := range p.candidates {
		switch {
		case !a.Meets(wait.ClassAdmission):
		case a.Application == nil: // Which applications are held is not known, so any of the demand may be an AM's.
			ams.total = p.wanted.Max(p.inspector.AllocationStep())
			return ams
		default:
			ams.total = resource.Zero()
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
			ams.count++
			ams.total = size.Add(ams.total)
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
	for _, a := range p.candidates {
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

// raiseAMLimits lets the waiting AMs in. Their partition can be another than the requests'.
func (p *planner) raiseAMLimits() {
	ams := p.amsToStart()
	if ams.total == nil || !p.size(ams.partition).Complete() {
		return
	}
	there := *p
	if ams.partition != p.partition {
		there.partition, there.wanted = ams.partition, resource.Zero()
	}
	if !there.admitAMs(ams) {
		// With a guarantee of none of a resource, no percentage admits an AM that needs some.
		there.grantShares(ams.total.Map(func(_ int, amount int64) int64 { return min(amount, 1) }), nil)
		there.raiseMaximums()
		there.admitAMs(ams)
	}
}

// admitAMs raises the leaf's limit on AMs and that for one user, if they bind. It reports false if that cannot help.
func (p *planner) admitAMs(ams waitingAMs) bool {
	part := on(p.leaf, p.partition)
	if part.AMUsed.IsZero() && ams.count == 1 {
		return true // The limits spare the first AM.
	}
	leaf, _ := p.leafLimits()
	c, users := leaf.Calculator, p.usersToServe()
	needed, reachable := c.Of(p.known(part.AMUsed).Add(ams.total)), p.reachable(leaf)
	// Hadoop notes what the leaf could reach only when it offers it a node, so the limit can be a share of less.
	if p.meets(wait.ReasonAMLimit) && !p.covers(part.AMLimit, needed.Export()) && c.FitsIn(needed, leaf.AMLimit(reachable)) && leaf.AMShare > 0 {
		reachable = c.ComponentwiseMin(reachable, c.Multiply(c.Of(part.AMLimit), 1/float64(leaf.AMShare)))
	}
	contenders := p.contenders(users)
	admits := func(tried limits.Leaf, share, factor float32) bool {
		tried.AMShare, tried.UserLimitFactor = share, factor
		limit := tried.AMLimit(reachable)
		return c.FitsIn(needed, limit) && !slices.ContainsFunc(users, func(user cluster.User) bool {
			own := c.Of(p.known(user.AMUsed[p.partition]).Add(ams.byUser[user.Name].Or(ams.total)))
			return !c.FitsIn(own, tried.UserAMLimit(limit, contenders, float32(user.Weight.Or(cluster.Some(1.0)).Value)))
		})
	}
	share, open := leaf.AMShare, openFactor(leaf.UserLimitFactor)
	if !admits(leaf, share, open) {
		// The new share does not count on Hadoop rounding memory up, since the step is not known for sure.
		unrounded := leaf
		unrounded.Minimum = c.Zero
		const mostHundredths = 100_000
		hundredths, found := limits.Smallest(int(100*share)+1, mostHundredths, func(n int) bool { return admits(unrounded, float32(n)/100, open) })
		if !found {
			return false
		}
		share = float32(hundredths) / 100
		why := p.why("Raises the limit on ApplicationMasters", wait.ReasonAMLimit)
		if share > 1 {
			why += ". Hadoop accepts more than 1, which a guarantee this small needs"
		}
		p.setOnPartition(p.leaf, limits.MaximumAMResourcePercent, number(float64(share)), why)
	}
	p.raiseFactor(leaf.UserLimitFactor, p.why("Raises the limit on one user's ApplicationMasters", wait.ReasonAMLimit),
		func(factor float32) bool { return admits(leaf, share, factor) })
	return true
}

// contenders counts the users who will share the AM limit: those to be served, those who ask, and those who only wait.
func (p *planner) contenders(served []cluster.User) int {
	count := len(served)
	for _, user := range p.leaf.Users {
		contends := user.Asking != cluster.Some(false) || user.ActiveApplications.Value == 0
		if contends && !slices.ContainsFunc(served, func(other cluster.User) bool { return other.Name == user.Name }) {
			count++
		}
	}
	return count
}

// reachable is what the leaf could grow to while the other queues keep what they have. See limits.Leaf.AMLimit.
func (p *planner) reachable(leaf limits.Leaf) limits.Vector {
	c := leaf.Calculator
	if p.partition != cluster.DefaultPartition {
		return c.Zero
	}
	used := func(queue *cluster.Queue) limits.Vector {
		return c.Add(c.Of(on(queue, p.partition).Allocated), c.Of(on(queue, p.partition).Reserved))
	}
	limit := leaf.Partition
	for i, queue := range p.lineage[1:] {
		_, maximum := p.draft().amounts(queue)
		limit = c.Ceiling(leaf.Cluster, c.RoundDown(c.Of(maximum), leaf.Minimum), c.ChildLimit(limit, used(p.lineage[i]), used(queue), leaf.Minimum))
	}
	return limit
}
