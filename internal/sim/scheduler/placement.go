package scheduler

import "slices"

// bounds are the limits on a leaf's applications during one offer.
type bounds struct {
	// headroom is what the leaf may still grow by.
	headroom, userLimit vector
}

func (o *offer) newBounds(leaf *queue, ceiling vector) *bounds {
	state := leaf.states[o.partition.index]
	// A leaf that has to wait is offered every node, and its users seldom change in between.
	known, from := &state.offeredLimit, userLimitBasis{leaf.entitled, state.usersShare, leaf.askers, o.borrows()}
	if known.limit == nil || known.from != from || !slices.Equal(known.contested, state.contested) {
		*known = knownUserLimit{from, append(known.contested[:0], state.contested...), o.userLimit(leaf, o.partition, o.borrows())}
	}
	return &bounds{headroom: o.calc.Sub(ceiling, state.used), userLimit: known.limit}
}

// knownUserLimit is a user limit, and all that it was worked out from.
type knownUserLimit struct {
	from             userLimitBasis
	contested, limit vector
}

type userLimitBasis struct {
	generation uint64
	usersShare int64
	askers     int
	borrows    bool
}

// toApplication offers the node to an application's first ask for the partition. Its later asks wait behind that one.
// It follows RegularContainerAllocator.preCheckForNodeCandidateSet.
func (o *offer) toApplication(app *application, b *bounds) answerKind {
	c := o.calc
	excess, allowed := o.userExcess(app, b.userLimit)
	if !allowed {
		return passed
	}
	a := app.firstAsk(o.wanted)
	if a.constrained || o.borrows() && a.isAM() {
		return passed
	}
	if !c.FitsIn(a.size, c.Add(b.headroom, app.usages.on(o.partition).amounts[reserved])) {
		return blocked
	}
	if !o.hasWaitedToBorrow(a) {
		return passed
	}
	return o.place(a, c.Max(o.size, c.Sub(a.size, b.headroom), excess), b.userLimit)
}

// userExcess is by how much the user is over the limit.
// An application that could make up for that with its reservations is allowed on.
// For that test Hadoop looks at the default partition, whichever the node's is.
// It follows AbstractLeafQueue.canAssignToUser.
func (o *offer) userExcess(app *application, limit vector) (excess vector, allowed bool) {
	c, used := o.calc, app.user.usages.on(o.partition).used
	if !c.Greater(o.size, used, limit) {
		return c.Zero, true
	}
	unreserved := c.Sub(app.user.usages.on(o.defaultPartition()).used,
		app.usages.on(o.defaultPartition()).amounts[reserved])
	return c.Sub(used, limit), !c.Greater(o.size, unreserved, limit)
}

// hasWaitedToBorrow counts an offer. An ask borrows only after as many offers as there are nodes, to give its own
// partition a chance.
func (o *offer) hasWaitedToBorrow(a *ask) bool {
	if o.anyShared() && a.partition == o.defaultPartition() && a.missedOffers < len(o.running) {
		a.missedOffers++
		o.changed()
	}
	return !o.borrows() || a.missedOffers >= len(o.running)
}

// place allocates a container on the node, or reserves the node for it. Where the limits leave a shortfall,
// or the ask has reserved all the nodes that it may, it gives up a reservation elsewhere.
// It follows RegularContainerAllocator.assignContainer.
func (o *offer) place(a *ask, shortfall, userLimit vector) answerKind {
	fit := try(o.calc, a.size, o.node)
	if !slices.ContainsFunc(o.trials, func(t trial) bool { return slices.Equal(t.size, a.size) }) {
		o.trials = append(o.trials, fit)
	}
	short := o.calc.AnyPositive(shortfall)
	trades := short || !o.mayReserveNode(a, a.passedOver)
	if !fit.fitsEver || trades &&
		(!fit.fitsNow || len(a.reservations) == 0 || short && !o.calc.FitsIn(shortfall, a.size)) {
		return passed
	}
	if !o.holds(a, trades, userLimit) {
		o.failedCommits++
		return proposed
	}
	o.commits++
	if o.partition == o.defaultPartition() {
		a.missedOffers = 0
	}
	if trades {
		o.unreserve(a.reservations[0])
	}
	if fit.fitsNow {
		o.allocate(a, o.node)
		o.checkSize(a.position)
	} else {
		o.reserve(a, o.node)
	}
	return proposed
}

// holds is the last check of a proposal. The way down compared dominant shares, but here each resource must fit each
// maximum.
// It follows AbstractLeafQueue.accept.
func (o *offer) holds(a *ask, trades bool, userLimit vector) bool {
	c := o.calc
	growth, userUsed := a.size, a.app.user.usages.on(o.partition).used
	if trades {
		growth, userUsed = c.Zero, c.Sub(userUsed, a.size)
	}
	if c.Greater(o.size, userUsed, userLimit) {
		return false
	}
	for q := a.app.leaf; q != nil; q = q.parent {
		own := q.states[o.partition.index]
		most := own.max
		if o.borrows() {
			most = o.partition.size
		}
		if !c.FitsIn(c.Add(own.used, growth), most) {
			return false
		}
	}
	return true
}
