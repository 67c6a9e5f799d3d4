package wait

import (
	"cmp"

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

// overUserLimit works the limit out afresh, as UsersManager.computeUserLimit does. The one that Hadoop publishes is
// the last that it worked out: it lags behind each allocation, and can be another partition's.
// A user who is exactly at the limit still gets one more container.
func (a *analyzer) overUserLimit(d *demand, user *cluster.User, own *partitionSpace) Obstacle {
	used := user.Used[d.Partition]
	if !used.Complete() || !d.Guaranteed.Complete() || !own.size.Complete() || !a.spaces.clusterSize.Complete() {
		return Obstacle{}
	}
	c, step := a.calculator(), a.allocationStep()
	size, whole := a.amounts(own.size), a.amounts(a.spaces.clusterSize)
	// The application can trade its reservations for containers.
	held := c.Sub(a.amounts(used), c.NonNegative(a.amounts(d.Reserved)))
	base := c.Max(size, a.amounts(d.Guaranteed), step)
	weight := user.Weight.Or(cluster.Some(1.0)).Value
	isOver := func(limit limits.Vector) (limits.Vector, bool) {
		limit = c.Multiply(c.RoundUp(limit, step), weight)
		return limit, c.Greater(whole, held, limit)
	}

	// With a factor of -1, or with no guarantee, only the queue's maximum caps the limit.
	if factor := d.leaf.Settings.UserLimitFactor; factor.Value > 0 && !d.Guaranteed.IsZero() {
		if limit, over := isOver(c.Multiply(base, float64(float32(factor.Value)))); over {
			return a.userObstacle(d, user, held, limit)
		}
	}
	// Who counts as asking changes from one moment to the next, so the published limit has to agree as well.
	if share, known := a.userShare(d, size, base); known && user.Limit.Complete() && !user.Limit.IsZero() {
		if limit, over := isOver(share); over && c.Greater(whole, held, a.amounts(user.Limit)) {
			return a.userObstacle(d, user, held, limit)
		}
	}
	return Obstacle{}
}

// userShare is the part of the limit that minimum-user-limit-percent sets, which divides a leaf among its users.
func (a *analyzer) userShare(d *demand, size, base limits.Vector) (limits.Vector, bool) {
	c, step := a.calculator(), a.allocationStep()
	var consumed, weights float64
	contested := step
	for i := range d.leaf.Users {
		user := &d.leaf.Users[i]
		used := a.amounts(user.Used[d.Partition])
		consumed += c.DominantShare(size, used)
		if user.Asking.Value {
			contested = c.Add(contested, used)
			weights += user.Weight.Or(cluster.Some(1.0)).Value
		}
	}
	percent := d.leaf.Settings.MinimumUserLimitPercent
	if !percent.Known || weights <= 0 {
		return nil, false
	}
	current := base
	if inUse := c.MultiplyAndNormalizeUp(size, consumed, step); !c.Greater(size, base, inUse) {
		current = c.Add(inUse, step)
	}
	one := c.Each(func(int) int64 { return 1 })
	equal, least := c.MultiplyAndNormalizeUp(contested, 1/weights, one), c.MultiplyAndNormalizeUp(current, percent.Value/100, one)
	return c.Max(size, equal, least), true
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
