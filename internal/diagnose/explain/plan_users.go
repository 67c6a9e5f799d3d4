package explain

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// highestFactor is a user-limit-factor that limits nobody, even where the guarantee is one minimum allocation.
const highestFactor = 1 << 20

// raiseUserLimits lets the candidates' users hold all that they ask for.
func (p *planner) raiseUserLimits() {
	for _, user := range p.usersToServe() {
		steps := p.usageAhead(user)
		if p.admitUser(user, steps) || !hasAmounts(p.leaf) {
			continue
		}
		// No factor helps where a guarantee in amounts leaves out a resource that the user holds.
		leaf, _ := p.leafLimits()
		lacking := steps[len(steps)-1].Map(func(position int, amount int64) int64 {
			return amount * (1 - min(leaf.Guaranteed[position], 1))
		})
		if !lacking.IsZero() {
			p.grantShares(lacking, nil)
			p.raiseMaximums()
			p.admitUser(user, steps)
		}
	}
}

// usageAhead lists what a user will hold as the containers start. The limit changes with each, and rounding can make it
// bind on the way. A user who is not over the limit gets one more container, so the last need not fit under it.
func (p *planner) usageAhead(user cluster.User) []resource.Vector {
	const mostSteps = 32
	used := p.known(user.Used[p.partition])
	last := p.withinPartition(used.Add(p.wantedBy(user.Name)).Sub(p.smallestNeed()).Add(p.reservable()))
	var steps []resource.Vector
	for ; len(steps) < mostSteps && p.covers(last, used); used = used.Add(p.known(p.candidates[0].Need)) {
		steps = append(steps, used)
	}
	return append(steps, last)
}

// admitUser raises the settings that would stop a user at one of the steps. It reports false if none of them helps.
func (p *planner) admitUser(user cluster.User, steps []resource.Vector) bool {
	leaf, users := p.leafLimits()
	// Before Hadoop 3.4 the factor also applies without a guarantee, to one minimum allocation.
	if leaf.Guaranteed.IsZero() && !p.publishesAppLimits() {
		leaf.Guaranteed = leaf.Minimum
	}
	own := slices.IndexFunc(p.leaf.Users, func(listed cluster.User) bool { return listed.Name == user.Name })
	if own < 0 {
		own, users = len(users), append(users, limits.User{Weight: 1})
	}
	users[own].Asking = true
	admits := func(factor, percent, weight float32) bool {
		tried := leaf
		tried.UserLimitFactor, tried.MinimumUserLimitPercent = factor, percent
		return !slices.ContainsFunc(steps, func(used resource.Vector) bool {
			users[own].Used, users[own].Weight = leaf.Calculator.Of(used), weight
			return tried.IsOverUserLimit(users[own].Used, tried.UserLimit(users, weight))
		})
	}
	factor, percent, weight := leaf.UserLimitFactor, leaf.MinimumUserLimitPercent, users[own].Weight
	open, why := openFactor(factor), p.why("Raises the limit for each user of "+p.leaf.Path, wait.ReasonUserLimit)
	if !admits(open, percent, weight) {
		// Hadoop refuses a weight above 100 over the percentage.
		heaviest := slices.MaxFunc(users, func(a, b limits.User) int { return cmp.Compare(a.Weight, b.Weight) }).Weight
		raised, found := limits.Smallest(int(percent)+1, int(100/max(heaviest, 1)), func(n int) bool { return admits(open, float32(n), weight) })
		if found {
			percent, p.percent = float32(raised), float32(raised)
			p.setKey(p.leaf, limits.MinimumUserLimitPercent, strconv.Itoa(raised), why)
		} else {
			raised, found = limits.Smallest(int(100*weight)+1, int(1e4/max(percent, 1)), func(n int) bool { return admits(open, percent, float32(n)/100) })
			if !found {
				return false
			}
			weight = float32(raised) / 100
			p.setKey(p.leaf, "user-settings."+p.userInKey(user.Name)+".weight", number(float64(weight)), why)
		}
	}
	p.raiseFactor(factor, why, func(factor float32) bool { return admits(factor, percent, weight) })
	return true
}

// openFactor is the most generous user-limit-factor of the same kind as the present one.
func openFactor(present float32) float32 {
	if present == limits.Unlimited {
		return present
	}
	return highestFactor
}

// raiseFactor sets the smallest whole user-limit-factor that is enough, unless the present one is.
func (p *planner) raiseFactor(present float32, why string, enough func(factor float32) bool) {
	if !enough(present) {
		factor, _ := limits.Smallest(int(present)+1, highestFactor, func(n int) bool { return enough(float32(n)) })
		p.factor = float32(factor)
		p.setKey(p.leaf, limits.UserLimitFactor, strconv.Itoa(factor), why)
	}
}

// usersToServe lists the candidates' users. For demand whose user is not known, that is everyone who asks.
func (p *planner) usersToServe() (users []cluster.User) {
	var names []string
	for _, a := range p.candidates {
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
	for _, a := range p.candidates {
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
	return p.least(own, p.wanted)
}

// smallestNeed is no larger than any container of the candidates.
func (p *planner) smallestNeed() resource.Vector {
	return p.each(func(position int) int64 {
		smallest := int64(math.MaxInt64)
		for _, a := range p.candidates {
			if !a.Whole {
				return 0
			}
			smallest = min(smallest, at(a.Need, position))
		}
		return smallest
	})
}
