package scheduler

import (
	"cmp"
	"fmt"
	"slices"
)

func bySubmission(a, b *application) int { return cmp.Compare(a.number, b.number) }

// enter puts an application in a leaf, where it waits for max-parallel-apps and then for the AM limit to let it in.
// One that was runnable in another leaf stays so.
func (s *Scheduler) enter(app *application, leaf *queue, userName string, wasRunnable bool) {
	app.join(leaf, userName)
	if !wasRunnable && !s.mayRun(app) {
		s.hold(app)
		return
	}
	s.makeRunnable(app)
	s.admit(leaf)
}

func (app *application) join(leaf *queue, userName string) {
	app.leaf, app.user = leaf, leaf.usersByName[userName]
	if app.user == nil {
		app.user = &user{name: userName}
		leaf.users = append(leaf.users, app.user)
		leaf.usersByName[userName] = app.user
	}
	app.user.applications++
	leaf.applications++
}

func (s *Scheduler) makeRunnable(app *application) {
	s.countRunnable(app, 1)
	like := likeness{user: app.user, partition: app.amPartition, size: fmt.Sprint(app.amSize)}
	app.waitsIn = app.leaf.inactive.add(app, like)
}

func (s *Scheduler) activate(app *application) {
	app.active, app.waitsIn = true, nil
	app.leaf.active = insertSorted(app.leaf.active, app, byServingOrder)
	app.user.active++
	app.touch()
	s.chargeAM(app, 1)
}

// leave reports whether that has made room under some max-parallel-apps.
func (s *Scheduler) leave(app *application) (madeRoom bool) {
	leaf := app.leaf
	s.setCompeting(app, false)
	switch {
	case app.active:
		app.unlist()
		leaf.active = deleteSorted(leaf.active, app, byServingOrder)
		app.active, app.touched, app.rank = false, false, 0
		app.user.active--
		s.chargeAM(app, -1)
	case app.runnable:
		leaf.inactive.remove(app, app.waitsIn)
	default:
		s.nonRunnable.remove(app, app.waitsIn)
	}
	if app.runnable {
		madeRoom = !s.mayRun(app)
		s.countRunnable(app, -1)
	}
	leaf.applications--
	app.user.applications--
	if app.user.applications == 0 {
		leaf.users = slices.DeleteFunc(leaf.users, func(u *user) bool { return u == app.user })
		delete(leaf.usersByName, app.user.name)
	}
	s.admit(leaf)
	return madeRoom
}

func (s *Scheduler) chargeAM(app *application, sign int64) {
	app.leaf.states[app.amPartition.index].amUsed.AddTimes(app.amSize, sign)
	app.user.amUsed.on(app.amPartition).add(allocated, app.amSize, sign)
}

// admitBelow gives each leaf its limit after the cluster or the tree has changed, and lets in what now fits.
func (s *Scheduler) admitBelow(q *queue, limit vector) {
	if q.settings.Leaf {
		s.noteLimit(q, limit)
		s.admit(q)
	}
	own := q.states[0]
	limit = s.calc.Min(s.size, limit, own.max)
	for _, child := range q.children {
		s.admitBelow(child, s.calc.ChildLimit(limit, own.used, child.states[0].used, s.minimum))
	}
}

func (s *Scheduler) noteLimit(leaf *queue, limit vector) {
	leaf.lastLimit = append(leaf.lastLimit[:0],
		s.calc.Min(s.size, s.calc.RoundDown(leaf.states[0].max, s.minimum), limit)...)
}

// admit activates the applications whose AMs fit the leaf's limit and their user's.
// The first on a partition always does.
// It follows AbstractLeafQueue.activateApplications.
func (s *Scheduler) admit(leaf *queue) {
	s.changed()
	for _, p := range s.partitions {
		state, reachable := leaf.states[p.index], s.calc.Zero
		if p == s.defaultPartition() {
			reachable = leaf.lastLimit
		}
		state.amLimit = append(state.amLimit[:0], s.limitsOf(leaf, p).AMLimit(reachable)...)
	}
	if leaf.inactive.count == 0 || s.size.IsZero() {
		return
	}
	userLimits := make([]vector, len(s.partitions))
	leaf.inactive.takeEach(func(app *application) bool {
		p := app.amPartition
		state := leaf.states[p.index]
		if userLimits[p.index] == nil {
			userLimits[p.index] = s.limitsOf(leaf, p).UserAMLimit(state.amLimit, leaf.contenders(), 1)
		}
		return state.amUsed.IsZero() || s.calc.FitsIn(s.calc.Add(state.amUsed, app.amSize), state.amLimit) &&
			s.calc.FitsIn(s.calc.Add(app.user.amUsed.on(p).used, app.amSize), userLimits[p.index])
	}, s.activate)
}

// contenders counts the users who share the AM limit.
func (q *queue) contenders() (count int) {
	for _, u := range q.users {
		if u.competing > 0 || u.active == 0 && u.runnable > 0 {
			count++
		}
	}
	return count
}
