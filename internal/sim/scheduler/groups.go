package scheduler

import (
	"cmp"
	"encoding/binary"
)

// likeness is all that a decision about an application depends on. Fields that do not matter to it stay empty.
type likeness struct {
	user      *user
	partition *partition
	// size is that of a container, as a sizeKey.
	size string
	am   bool
	// alone is set for an application that is like no other.
	alone *application
}

func sizeKey(size vector) string {
	key := make([]byte, 0, 32)
	for _, amount := range size {
		key = binary.AppendVarint(key, amount)
	}
	return string(key)
}

// group is applications that are alike, in serving order. What is refused to the first would be refused to the rest.
type group struct {
	likeness
	applications []*application
}

func (g *group) first() *application { return g.applications[0] }

// groups lets a walk over waiting applications take one step for each kind of them, and not for each one.
type groups struct {
	// sorted is in the order of each group's first application.
	sorted     []*group
	byLikeness map[likeness]*group
	// count is that of the applications.
	count int
}

func byServingOrder(a, b *application) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), bySubmission(a, b))
}

func byFirst(a, b *group) int { return byServingOrder(a.first(), b.first()) }

// add returns the application's group. Its rank must not change until it has been removed.
func (gs *groups) add(app *application, like likeness) *group {
	if gs.byLikeness == nil {
		gs.byLikeness = map[likeness]*group{}
	}
	g := gs.byLikeness[like]
	if g == nil {
		g = &group{likeness: like}
		gs.byLikeness[like] = g
	} else {
		gs.sorted = deleteSorted(gs.sorted, g, byFirst)
	}
	g.applications = insertSorted(g.applications, app, byServingOrder)
	gs.sorted = insertSorted(gs.sorted, g, byFirst)
	gs.count++
	return g
}

func (gs *groups) remove(app *application, g *group) {
	gs.sorted = deleteSorted(gs.sorted, g, byFirst)
	g.applications = deleteSorted(g.applications, app, byServingOrder)
	gs.count--
	if len(g.applications) == 0 {
		delete(gs.byLikeness, g.likeness)
		return
	}
	gs.sorted = insertSorted(gs.sorted, g, byFirst)
}

// takeEach takes out, in order, the applications that pass a test, and hands each over before it tests the next.
// Taking one must not make another pass that has failed.
func (gs *groups) takeEach(passes func(*application) bool, take func(*application) (more bool)) {
	for i := 0; i < len(gs.sorted); {
		g := gs.sorted[i]
		app := g.first()
		if !passes(app) {
			i++
			continue
		}
		gs.remove(app, g)
		if !take(app) {
			return
		}
	}
}
