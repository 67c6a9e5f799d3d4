package scheduler

import "github.com/yarnexporter/yarn_exporter/internal/limits"

// user is one user in one leaf.
type user struct {
	name                           string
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
		app.user.competing++
	case !competing && app.competing:
		app.competing = false
		app.user.competing--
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
	users := make([]limits.User, 0, 16) // Most leaves have so few that this needs no allocation.
	for _, u := range leaf.users {
		users = append(users, limits.User{Used: u.usages.on(p).used, Weight: 1, Asking: u.competing > 0})
	}
	if borrow {
		return s.limitsOf(leaf, p).BorrowerLimit(users, 1)
	}
	return s.limitsOf(leaf, p).UserLimit(users, 1)
}
