package explain

import (
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// raiseUserLimits lets the attempts' users hold all that they ask for. It inverts UsersManager.computeUserLimit.
func (p *planner) raiseUserLimits(guarantee resource.Vector) {
	factor, size, step := p.leaf.Settings.UserLimitFactor, p.size(p.partition), p.inspector.AllocationStep()
	base, whole := guarantee, p.clusterSize()
	if p.ratio(step, size) > p.ratio(guarantee, size) {
		base = step
	}
	why := p.why("Raises the limit for one user", wait.ReasonUserLimit)
	for _, user := range p.usersToServe() {
		// A user who is not over the limit gets one more container, so the last need not fit under it.
		target := p.withinPartition(user.Used[p.partition].Or(resource.Zero()).Add(p.wantedBy(user.Name)).Sub(p.smallestNeed()).Add(p.reservable()))
		weight := user.Weight.Or(cluster.Some(1.0)).Value
		if factor.Value > 0 && guarantee != nil && !guarantee.IsZero() && weight > 0 {
			// Hadoop compares shares of the partition to work the limit out, and shares of the cluster to apply it.
			needed := max(p.ratio(target, size)/p.ratio(base, size), p.ratio(target, whole)/p.ratio(base, whole)) / weight
			if needed > factor.Value || needed == factor.Value && !p.covers(times(base, int64(needed)), target) {
				p.setNumber(p.key(p.leaf, "user-limit-factor"), math.Floor(needed)+1, why)
			}
		}
		p.raiseUserShare(user, target, base, why)
	}
}

// raiseUserShare lifts the part of the limit that divides a leaf among the users who ask.
func (p *planner) raiseUserShare(user cluster.User, target, base resource.Vector, why string) {
	percent, weight := p.leaf.Settings.MinimumUserLimitPercent, user.Weight.Or(cluster.Some(1.0)).Value
	contested := slices.ContainsFunc(p.leaf.Users, func(other cluster.User) bool { return other.Name != user.Name && other.Asking.Value })
	least := percent.Value / 100 * weight
	if !percent.Known || percent.Value <= 0 && weight != 1 || least >= 1 || !contested && weight >= 1 && !p.roundingDecides(user, base, least) ||
		p.ratio(target, p.size(p.partition)) <= least*p.ratio(base, p.size(p.partition)) {
		return
	}
	// Hadoop refuses a weight above 100 over the percentage, so that cannot be raised beside users with weights.
	weighted := func(other cluster.User) bool { return other.Weight.Known && other.Weight.Value != 1 }
	if percent.Value > 0 && slices.ContainsFunc(p.leaf.Users, weighted) {
		p.setNumber(p.key(p.leaf, "user-settings."+p.userInKey(user.Name)+".weight"), math.Floor(1e4/percent.Value)/100, why)
		return
	}
	p.setNumber(p.key(p.leaf, "minimum-user-limit-percent"), 100, why)
}

// roundingDecides reports whether the percentage limits even a leaf's only user. Hadoop rounds its part of a few GPUs
// up, takes that limit for the larger, and then holds the user's memory against it.
func (p *planner) roundingDecides(user cluster.User, base resource.Vector, least float64) bool {
	size := p.size(p.partition)
	held := p.ratio(user.Used[p.partition], size)
	inUse := max(held, p.ratio(base, size))
	return p.meets(wait.ReasonUserLimit) && slices.ContainsFunc(size[resource.FirstCustom:], func(total int64) bool {
		return total > 0 && math.Ceil(least*math.Ceil(float64(total)*inUse))/float64(total) > held
	})
}

// lackingForUsers is what a guarantee in amounts needs of a resource that it leaves out, where the user limit holds a
// user below the factor because of that.
func (p *planner) lackingForUsers() resource.Vector {
	guarantee := on(p.leaf, p.partition).Guaranteed
	held, lacking := make(resource.Vector, len(p.Types)), make(resource.Vector, len(p.Types))
	for _, a := range p.attempts {
		for _, o := range a.Obstacles {
			if o.Reason == wait.ReasonUserLimit && hasAmounts(p.leaf) && at(guarantee, o.Resource) == 0 {
				lacking[o.Resource] = o.Used.Value + at(p.wanted, o.Resource)
				held[o.Resource] = o.Used.Value
			}
		}
	}
	factor := p.leaf.Settings.UserLimitFactor.Value
	if factor > 0 && p.ratio(held, p.clusterSize()) > factor*p.ratio(guarantee, p.clusterSize()) {
		return resource.Zero()
	}
	return p.withinPartition(lacking)
}

func (p *planner) clusterSize() resource.Vector {
	whole := resource.Zero()
	for _, partition := range p.Partitions {
		whole = whole.Add(partition.Capacity.Or(resource.Zero()))
	}
	return whole
}

// usersToServe lists the attempts' users. For demand whose user is not known, that is everyone who asks.
func (p *planner) usersToServe() (users []cluster.User) {
	var names []string
	for _, a := range p.attempts {
		if a.Application != nil {
			names = appendNew(names, a.Application.User)
		}
		for _, user := range p.leaf.Users {
			if a.Application == nil && user.Asking != cluster.Some(false) {
				names = appendNew(names, user.Name)
			}
		}
	}
	for _, name := range names {
		// A leaf does not list a user whose only applications are held by max-parallel-apps.
		user := cluster.User{Name: name}
		if i := slices.IndexFunc(p.leaf.Users, func(listed cluster.User) bool { return listed.Name == name }); i >= 0 {
			user = p.leaf.Users[i]
		}
		users = append(users, user)
	}
	return users
}

// wantedBy is what the leaf wants, less what other users are known to ask for.
func (p *planner) wantedBy(user string) resource.Vector {
	own := resource.Zero()
	for _, a := range p.attempts {
		if a.Request == nil {
			return p.wanted
		}
		if a.change != nil {
			own = own.Add(times(a.Need, max(a.Containers, 1)))
		}
	}
	for _, application := range p.inspector.Applications(p.leaf) {
		if application.User != user {
			continue
		}
		if !application.Requests.Known {
			return p.wanted
		}
		for _, request := range application.Requests.Value {
			if request.Partition == p.partition {
				own = own.Add(times(request.Size, request.Containers))
			}
		}
	}
	if p.leaf.Visibility.Unlisted > 0 {
		return p.wanted
	}
	return p.each(func(position int) int64 { return min(at(own, position), at(p.wanted, position)) })
}

// smallestNeed is no larger than any container of the attempts.
func (p *planner) smallestNeed() resource.Vector {
	return p.each(func(position int) int64 {
		smallest := int64(math.MaxInt64)
		for _, a := range p.attempts {
			if !a.Whole {
				return 0
			}
			smallest = min(smallest, at(a.Need, position))
		}
		return smallest
	})
}

// raiseAMLimits lets the waiting AMs in. It inverts AbstractLeafQueue.calculateAndGetAMResourceLimitPerPartition
// and getUserAMResourceLimitPerPartition.
func (p *planner) raiseAMLimits(ams waitingAMs, guarantee resource.Vector) {
	if ams.total == nil {
		return
	}
	part := on(p.leaf, ams.partition)
	needed := part.AMUsed.Or(resource.Zero()).Add(ams.total)
	if !p.covers(guarantee, needed.Map(func(_ int, amount int64) int64 { return min(amount, 1) })) {
		return // No part of a guarantee of nothing is enough.
	}
	configured := part.Settings.MaxAMPercent.Or(on(p.leaf, cluster.DefaultPartition).Settings.MaxAMPercent).Value / 100
	share := configured
	if ratio := p.ratio(needed, p.usableByAMs(ams.partition, guarantee)); ratio > configured {
		share = roundUp(ratio)
	}
	// What the leaf could have is only noted when it is offered a node, so the limit can be a part of less.
	if ratio := configured * p.ratio(needed, part.AMLimit); share == configured && ratio > configured {
		share = roundUp(ratio)
	}

	why := p.why("Raises the limit on ApplicationMasters", wait.ReasonAMLimit)
	settings := p.leaf.Settings
	for _, user := range p.usersToServe() {
		own := user.AMUsed[ams.partition].Or(resource.Zero()).Add(ams.byUser[user.Name].Or(ams.total))
		ratio := p.ratio(own, guarantee)
		if settings.UserLimitFactor.Value <= 0 {
			if ratio > share {
				share = roundUp(ratio)
			}
			continue
		}
		userShare := max(settings.MinimumUserLimitPercent.Value/100, 1/float64(len(p.leaf.Users)+1))
		userShare = min(userShare*user.Weight.Or(cluster.Some(1.0)).Value, 1)
		if factor := ratio / (share * userShare); factor > settings.UserLimitFactor.Value && userShare > 0 {
			why := p.why("Raises the limit on one user's ApplicationMasters", wait.ReasonAMLimit)
			p.setNumber(p.key(p.leaf, "user-limit-factor"), math.Floor(factor)+1, why)
		}
	}
	if share > 1 {
		why += ". Hadoop accepts more than 1, which a guarantee this small needs"
	}
	if share != configured {
		p.setNumber(p.key(p.leaf, capacity.PartitionKey(ams.partition, "maximum-am-resource-percent")), share, why)
	}
}

// usableByAMs is what a leaf's AM limit is a part of. On the default partition that is as much as the leaf could have
// now, if that covers its guarantee.
func (p *planner) usableByAMs(partition string, guarantee resource.Vector) resource.Vector {
	if partition != cluster.DefaultPartition {
		return guarantee
	}
	own, step := on(p.leaf, partition), p.inspector.AllocationStep()
	usable := p.each(func(position int) int64 {
		least := at(own.Max, position)
		for _, queue := range p.lineage {
			part := on(queue, partition)
			others := at(part.Allocated, position) + at(part.Reserved, position) - at(own.Allocated, position) - at(own.Reserved, position)
			least = min(least, at(part.Max, position)-others)
		}
		return least - least%max(step[position], 1)
	})
	if !p.covers(usable, guarantee) {
		return guarantee
	}
	return usable
}
