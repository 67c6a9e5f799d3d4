package scheduler

// unlimited is the user-limit-factor that lets one user have the queue's maximum.
const unlimited = -1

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

// userLimit is the usage beyond which a user of a leaf gets no further container on a partition. It is an equal part of
// what the competing users have, but at least the minimum percentage of what the leaf has or is guaranteed, and at most
// the factor allows.
// It follows UsersManager.computeUserLimit.
func (s *Scheduler) userLimit(leaf *queue, p *partition, borrow bool) vector {
	c, state, settings := s.calc, leaf.states[p.index], leaf.settings
	var fraction float32
	var competitors int64
	contested := c.Add(c.Zero, s.minimum)
	for _, u := range leaf.users {
		used := u.usages.on(p).used
		fraction += float32(c.DominantShare(p.size, used))
		if u.competing > 0 {
			competitors++
			contested.AddTimes(used, 1)
		}
	}
	guaranteed := c.Max(p.size, state.guaranteed, s.minimum)
	base := guaranteed
	if consumed := c.MultiplyAndNormalizeUp(p.size, float64(fraction), s.minimum); !c.Greater(p.size, guaranteed,
		consumed) {
		base = c.Add(consumed, s.minimum)
	}
	limit := c.Max(p.size, c.DivideAndCeil(contested, competitors),
		c.DivideAndCeil(c.Multiply(base, float64(settings.MinimumUserLimitPercent)), 100))

	ceiling := p.size
	switch {
	case borrow:
	case settings.UserLimitFactor == unlimited || state.guaranteed.IsZero():
		ceiling = c.RoundDown(state.max, s.minimum)
	default:
		ceiling = c.Multiply(guaranteed, float64(settings.UserLimitFactor))
	}
	return c.RoundUp(c.Min(p.size, limit, ceiling), s.minimum)
}
