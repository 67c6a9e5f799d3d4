package wait

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Obstacle is one proved reason for one demand. The zero value means that nothing was proved.
type Obstacle struct {
	Reason Reason
	// Class is the reason's.
	Class Class
	// Resource is the position of the limiting resource, or NoResource.
	Resource int
	// Permanent is true if the demand can never start as things are, however much other work ends.
	Permanent bool
	// Queue is the queue whose limit it is. It is nil for the space on the nodes, and for a user's limit on applications.
	Queue *cluster.Queue
	// User is set if the limit is that user's.
	User string
	// Used is what counts against the Limit. They are amounts of the limiting resource, or numbers of applications.
	Used, Limit cluster.Optional[int64]
	// Borrowed is true if it lies on the non-exclusive partitions, and not on the demand's own.
	Borrowed bool
	// Ahead is the application whose request the scheduler tries first. It can be the demand's own.
	Ahead *cluster.Application
}

// NoResource is the Resource of an obstacle that has no limiting resource.
const NoResource = -1

func (o Obstacle) proved() bool { return o.Reason != "" }

// against returns the obstacle with its numbers.
func (o Obstacle) against(used, limit int64) Obstacle {
	o.Used, o.Limit = cluster.Some(used), cluster.Some(limit)
	return o
}

// obstacles returns all that is proved for a demand, the permanent first and then in the table's order.
// The result is valid until the next call.
func (a *analyzer) obstacles(d *demand) []Obstacle {
	a.found = a.found[:0]
	own := a.spaces.of(d.Partition)
	switch {
	case !d.sized:
		a.proveHolds(d, own)
	case a.canBorrow(d):
		a.proveForBorrower(d, own)
	default:
		a.proveAll(d, own, false)
	}
	isPermanent := func(o Obstacle) bool { return o.Permanent }
	// Until the nodes are back, the sizes and the limits that follow from them are too low to prove anything by.
	if a.NodesRejoining && slices.ContainsFunc(a.found, isPermanent) {
		a.found = a.found[:0]
		a.proveHolds(d, own)
	}
	for i := range a.found {
		row := slices.IndexFunc(a.reasons, func(row ReasonInfo) bool { return row.Name == a.found[i].Reason })
		a.found[i].Class = a.reasons[row].Class
	}
	slices.SortStableFunc(a.found, func(x, y Obstacle) int { return permanentFirst(x.Permanent, y.Permanent) })
	return a.found
}

func permanentFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}

// canBorrow reports whether the non-exclusive partitions, where a queue's limits do not apply, may hold the demand.
func (a *analyzer) canBorrow(d *demand) bool {
	if !d.mayBorrow || a.absent(d, a.spaces.lent).proved() {
		return false
	}
	if d.request != nil && d.request.Strict {
		return a.namesLentNode(d.request)
	}
	return true
}

// proveForBorrower is for demand that can also start on non-exclusive partitions.
// Its own partition explains the wait only if those have no space either.
func (a *analyzer) proveForBorrower(d *demand, own *partitionSpace) {
	lent := a.spaces.lent
	if tooLarge := a.noNodeFits(d, a.spaces.reachable); tooLarge.proved() {
		a.found = append(a.found, tooLarge)
		a.proveHolds(d, own)
		return
	}
	if d.whole && a.noNodeFits(d, lent).proved() {
		a.proveAll(d, own, false)
		return
	}
	elsewhere := cmp.Or(a.partitionFull(d, lent), a.fragmented(d, lent), a.locality(d, own))
	switch {
	case !elsewhere.proved():
		a.proveMayBorrow(d, own)
	case !a.absent(d, own).proved() && !a.noNodeFits(d, own).proved():
		a.proveAll(d, own, true)
	default:
		a.proveHolds(d, own)
		if a.spaces.lendingKnown {
			elsewhere.Borrowed = true
			a.found = append(a.found, elsewhere)
		}
	}
}

// proveMayBorrow is for a borrower that the non-exclusive partitions may have room for.
// The obstacles on its own partition follow may_borrow, since lifting them also ends the wait.
func (a *analyzer) proveMayBorrow(d *demand, own *partitionSpace) {
	if a.proveHolds(d, own); len(a.found) > 0 || d.imagined {
		return
	}
	if reserved := a.ownReservation(d, own); reserved.proved() {
		a.found = append(a.found, reserved)
	}
	if a.spaces.lendingKnown {
		a.proveAll(d, own, true)
	}
	if len(a.found) > 0 && a.found[0].Reason != ReasonReserved {
		a.found = slices.Insert(a.found, 0, Obstacle{Reason: ReasonMayBorrow, Resource: NoResource})
	}
}

// proveAll runs the table's proofs in order. For a borrower nothing is permanent, since it can always start some day.
func (a *analyzer) proveAll(d *demand, own *partitionSpace, borrower bool) {
	for i := range a.reasons {
		reason := &a.reasons[i]
		implied := slices.ContainsFunc(a.found, func(o Obstacle) bool { return slices.Contains(reason.impliedBy, o.Reason) })
		if reason.prove == nil || implied || reason.lastResort && (len(a.found) > 0 || d.imagined) || reason.Permanent && borrower {
			continue
		}
		if found := reason.prove(a, d, own); found.proved() {
			found.Permanent = (found.Permanent || reason.Permanent) && !borrower
			a.found = append(a.found, found)
		}
	}
}

// proveHolds runs the proofs that are about applications, and so need no container's size.
func (a *analyzer) proveHolds(d *demand, own *partitionSpace) {
	for _, found := range [...]Obstacle{a.appLimit(d, own), a.amLimit(d, own)} {
		if found.proved() {
			a.found = append(a.found, found)
		}
	}
}

// first returns an obstacle in the first enforced resource that passes the test.
func (a *analyzer) first(reason Reason, test func(position int) bool) Obstacle {
	if i := slices.IndexFunc(a.enforced, test); i >= 0 {
		return Obstacle{Reason: reason, Resource: a.enforced[i]}
	}
	return Obstacle{}
}
