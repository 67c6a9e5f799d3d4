package scheduler

import "github.com/yarnexporter/yarn_exporter/internal/limits"

// user is one user in one leaf.
type user struct {
	name string
	// number is its place in the order of arrival.
	number                         int64
	applications, runnable, active int64
	// competing counts the applications that are asking for containers.
	// A leaf is divided among the users that have any.
	competing      int
	usages, amUsed usages
	// demands has an entry for each partition, by its index. It is as fresh as the leaf's serving order.
	demands []demand
}

// demand is what a user's active applications ask for on a partition, with and without what they have reserved.
type demand struct{ asked, unreserved vector }

func (u *user) demandOn(p *partition) demand {
	for len(u.demands) <= p.index {
		u.demands = append(u.demands, demand{make(vector, len(p.size)), make(vector, len(p.size))})
	}
	return u.demands[p.index]
}

// setCompeting leaves out an application that begins to ask while none of its user's is active, as Hadoop does.
func (s *Scheduler) setCompeting(app *application, competing bool) {
	switch {
	case competing && !app.competing && app.user.active > 0:
		app.competing = true
		app.changeUser(func(u *user) { u.competing++ })
	case !competing && app.competing:
		app.competing = false
		app.changeUser(func(u *user) { u.competing-- })
	}
}

// limitsOf gives a leaf's state on a partition to the functions that work out its limits.
func (s *Scheduler) limitsOf(leaf *queue, p *partition) limits.Leaf {
	state, settings := leaf.states[p.index], leaf.settings
	of := limits.Leaf{
		Calculator: s.calc, Partition: p.size, Cluster: s.size, Minimum: s.minimum, Guaranteed: state.guaranteed, Max: state.max,
		UserLimitFactor: settings.UserLimitFactor, MinimumUserLimitPercent: settings.MinimumUserLimitPercent,
	}
	if keys := settings.Capacities[p.name]; keys != nil {
		of.AMShare = keys.MaxAMShare
	}
	return of
}

// userLimit is the same for every user of a leaf, since weights are not modelled.
func (s *Scheduler) userLimit(leaf *queue, p *partition, borrow bool) vector {
	state := leaf.states[p.index]
	users := limits.Users{UsedShare: float32(state.usersShare) / shareSteps, Weights: float32(leaf.askers), Contested: state.contested}
	if borrow {
		return s.limitsOf(leaf, p).BorrowerLimit(users, 1)
	}
	return s.limitsOf(leaf, p).UserLimitAmong(users, 1)
}

// shareSteps makes a share a whole number, so that a sum of shares does not drift as they come and go.
const shareSteps = 1 << 40

// changeUser changes the counts of an application's user, and keeps the leaf's sums over its users.
func (app *application) changeUser(change func(*user)) {
	app.leaf.countUser(app.user, -1)
	change(app.user)
	app.leaf.countUser(app.user, 1)
}

func (q *queue) countUser(u *user, sign int) {
	if u.competing > 0 || u.active == 0 && u.runnable > 0 {
		q.contenders += sign
	}
	if u.competing == 0 {
		return
	}
	q.askers += sign
	for _, own := range u.usages {
		q.states[own.partition.index].contested.AddTimes(own.used, int64(sign))
	}
}

// addToUser keeps the leaf's sums too.
func (s *Scheduler) addToUser(app *application, p *partition, to usageKind, size vector, count int64) {
	own, state := app.user.usages.on(p), app.leaf.states[p.index]
	if to == pending {
		own.add(to, size, count)
		return
	}
	state.usersShare -= s.shareOf(p, own.used)
	own.add(to, size, count)
	state.usersShare += s.shareOf(p, own.used)
	if app.user.competing > 0 {
		state.contested.AddTimes(size, count)
	}
}

func (s *Scheduler) shareOf(p *partition, used vector) int64 {
	const most = 1 << 10 // A partition that has shrunk to next to nothing must not overflow the sum.
	return int64(min(float32(s.calc.DominantShare(p.size, used)), most) * shareSteps)
}

// recountUsers follows a change of the partitions' sizes.
func (s *Scheduler) recountUsers(leaf *queue) {
	for _, state := range leaf.states {
		state.usersShare = 0
	}
	for _, u := range leaf.users {
		for _, own := range u.usages {
			leaf.states[own.partition.index].usersShare += s.shareOf(own.partition, own.used)
		}
	}
}
