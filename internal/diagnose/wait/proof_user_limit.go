package wait

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// userLimit needs a user over the limit who is known to ask here, or else everyone who may be asking to be over it.
func (a *analyzer) userLimit(d *demand, own *partitionSpace) Obstacle {
	if !a.likeCapacity || !d.unreserved {
		return Obstacle{}
	}
	var found Obstacle
	everyone := true
	for i := range d.leaf.Users {
		user := &d.leaf.Users[i]
		if d.application != nil && user.Name == d.application.User {
			return a.overUserLimit(d, user, own)
		}
		if d.application != nil || user.Asking == cluster.Some(false) {
			continue
		}
		found = a.overUserLimit(d, user, own)
		if !found.proved() {
			everyone = false
		} else if user.Asking.Value && pendingOnlyOn(d.leaf, d.Partition) {
			return found
		}
	}
	if !everyone {
		return Obstacle{}
	}
	return found
}

// overUserLimit works the limit out afresh. The one that Hadoop publishes lags behind each allocation, and can be
// another partition's.
func (a *analyzer) overUserLimit(d *demand, user *cluster.User, own *partitionSpace) Obstacle {
	used := user.Used[d.Partition]
	if len(a.Partitions) > 1 && !d.byBooks {
		used = a.borneOut(d, user)
	}
	if !used.Complete() || !d.Guaranteed.Complete() || !own.size.Complete() || !a.spaces.clusterSize.Complete() {
		return Obstacle{}
	}
	leaf, users := a.limitsOf(d.leaf, d.QueuePartition)
	c, weight := leaf.Calculator, float32(user.Weight.Or(cluster.Some(1.0)).Value)
	// The application can trade its reservations for containers.
	held := c.Sub(a.amounts(used), c.NonNegative(a.amounts(d.Reserved)))
	// Without a factor or a guarantee the highest limit is the queue's maximum, which is a reason of its own.
	if limit := leaf.HighestUserLimit(weight); leaf.UserLimitFactor > 0 && !d.Guaranteed.IsZero() && leaf.IsOverUserLimit(held, limit) {
		return a.userObstacle(d, user, held, limit)
	}
	// Who counts as asking changes from one moment to the next, so the published limit has to agree as well.
	agrees := user.Limit.Complete() && !user.Limit.IsZero() && leaf.IsOverUserLimit(held, a.amounts(user.Limit))
	if !agrees || !slices.ContainsFunc(users, func(other limits.User) bool { return other.Asking }) {
		return Obstacle{}
	}
	// More than the whole partition is of another moment than its size, as when a node has just brought the first GPUs.
	if a.first(ReasonUserLimit, func(position int) bool { return held[position] > leaf.Partition[position] }).proved() {
		return Obstacle{}
	}
	leaf.Max = leaf.Partition
	if limit := leaf.UserLimit(users, weight); leaf.IsOverUserLimit(held, limit) {
		return a.userObstacle(d, user, held, limit)
	}
	return Obstacle{}
}

// borneOut is what a user's books have on a partition, as far as the user's applications or else the leaf hold it.
// The books drift when a node changes label. Negative ones lower the limit of all the leaf's users.
func (a *analyzer) borneOut(d *demand, user *cluster.User) resource.Vector {
	if slices.ContainsFunc(d.leaf.Users, func(other cluster.User) bool { return resource.Zero().Exceeds(other.Used[d.Partition]) }) {
		return nil
	}
	if a.holdings == nil {
		a.holdings = map[[2]string][]cluster.Usage{}
		for _, holder := range a.Users() {
			a.holdings[[2]string{holder.Queue, holder.User}] = holder.Usage
		}
	}
	held := d.Usage
	if usages := a.holdings[[2]string{d.leaf.Path, user.Name}]; usages != nil && a.applicationsAgree {
		held = cluster.UsageOn(usages, d.Partition)
	}
	booked := user.Used[d.Partition]
	return booked.Sub(booked.Sub(held.Books().Used).Max(resource.Zero()))
}

// userObstacle names the resource that decides the comparison: of those in which the user is over the limit, the one
// with the largest share. But a guarantee too small for any container is replaced by the minimum allocation, and then
// only more of the resource that it lacks raises the limit.
func (a *analyzer) userObstacle(d *demand, user *cluster.User, held, limit limits.Vector) Obstacle {
	c, step, guaranteed := a.calculator(), a.allocationStep(), a.amounts(d.Guaranteed)
	var found Obstacle
	if !d.Guaranteed.IsZero() && c.Greater(a.amounts(a.spaces.of(d.Partition).size), step, guaranteed) {
		found = a.first(ReasonUserLimit, func(position int) bool { return guaranteed[position] < step[position] })
	}
	dominant, largest := resource.Memory, 0.0
	for _, position := range a.enforced {
		total, _ := a.spaces.clusterSize.At(position)
		if share := float64(held[position]) / float64(total); total > 0 && held[position] > limit[position] && share > largest {
			dominant, largest = position, share
		}
	}
	found = cmp.Or(found, Obstacle{Reason: ReasonUserLimit, Resource: dominant})
	found.Queue, found.User = d.leaf, user.Name
	return found.against(held[found.Resource], limit[found.Resource])
}
