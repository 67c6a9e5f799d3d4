package scheduler

import (
	"cmp"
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
		if last := len(leaf.users) - 1; last >= 0 {
			app.user.number = leaf.users[last].number + 1
		}
		leaf.users = append(leaf.users, app.user)
		leaf.usersByName[userName] = app.user
	}
	app.user.applications++
	leaf.applications++
}

func (s *Scheduler) makeRunnable(app *application) {
	s.noteWaiting(app.leaf)
	s.countRunnable(app, 1)
	like := likeness{user: app.user, partition: app.amPartition, size: sizeKey(app.amSize)}
	app.waitsIn = app.leaf.inactive.add(app, like)
	app.countInactive(1)
}

func (s *Scheduler) activate(app *application) {
	app.active, app.waitsIn = true, nil
	app.leaf.active = insertSorted(app.leaf.active, app, byServingOrder)
	app.changeUser(func(u *user) { u.active++ })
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
		app.changeUser(func(u *user) { u.active-- })
		s.chargeAM(app, -1)
	case app.runnable:
		app.countInactive(-1)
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
		leaf.users = deleteSorted(leaf.users, app.user, func(a, b *user) int { return cmp.Compare(a.number, b.number) })
		delete(leaf.usersByName, app.user.name)
	}
	s.admit(leaf)
	return madeRoom
}

func (s *Scheduler) chargeAM(app *application, sign int64) {
	app.leaf.states[app.amPartition.index].amUsed.AddTimes(app.amSize, sign)
	app.user.amUsed.on(app.amPartition).add(allocated, app.amSize, sign)
}

func (s *Scheduler) noteLimit(leaf *queue, limit vector) {
	leaf.lastLimit = append(leaf.lastLimit[:0], s.limitWithin(leaf, limit)...)
}

func (s *Scheduler) limitWithin(leaf *queue, limit vector) vector {
	return s.calc.Min(s.size, s.calc.RoundDown(leaf.states[0].max, s.minimum), limit)
}

func (s *Scheduler) amLimit(leaf *queue, p *partition, reachable vector) vector {
	if p != s.defaultPartition() {
		reachable = s.calc.Zero
	}
	return s.limitsOf(leaf, p).AMLimit(reachable)
}

// admit activates the applications whose AMs fit the leaf's limit and their user's.
// The first on a partition always does.
// It follows AbstractLeafQueue.activateApplications.
func (s *Scheduler) admit(leaf *queue) {
	s.catchUp(leaf)
	s.changed()
	for _, p := range s.partitions {
		state := leaf.states[p.index]
		state.amLimit = append(state.amLimit[:0], s.amLimit(leaf, p, leaf.lastLimit)...)
	}
	if s.size.IsZero() || !s.anyAMFits(leaf) {
		return
	}
	userLimits := make([]vector, len(s.partitions))
	leaf.inactive.takeEach(func(app *application) bool {
		p := app.amPartition
		state := leaf.states[p.index]
		if userLimits[p.index] == nil {
			userLimits[p.index] = s.limitsOf(leaf, p).UserAMLimit(state.amLimit, leaf.contenders, 1)
		}
		return state.amUsed.IsZero() || s.amFits(leaf, p, app.amSize) &&
			s.calc.FitsIn(s.calc.Add(app.user.amUsed.on(p).used, app.amSize), userLimits[p.index])
	}, func(app *application) bool {
		app.countInactive(-1)
		s.activate(app)
		return s.anyAMFits(leaf)
	})
}

// amKind is what the leaf's AM limit knows of an application.
type amKind struct {
	partition *partition
	size      string
}

type amCount struct {
	size  vector
	count int
}

func (app *application) countInactive(more int) {
	kind, all := amKind{app.waitsIn.partition, app.waitsIn.size}, app.leaf.inactiveAMs
	if all[kind] == nil {
		all[kind] = &amCount{size: app.amSize}
	}
	if all[kind].count += more; all[kind].count == 0 {
		delete(all, kind)
	}
}

func (s *Scheduler) amFits(leaf *queue, p *partition, size vector) bool {
	state := leaf.states[p.index]
	return state.amUsed.IsZero() || s.calc.FitsIn(s.calc.Add(state.amUsed, size), state.amLimit)
}

// anyAMFits spares a full leaf the walk over all its users.
func (s *Scheduler) anyAMFits(leaf *queue) bool {
	for kind, waiting := range leaf.inactiveAMs {
		if s.amFits(leaf, kind.partition, waiting.size) {
			return true
		}
	}
	return false
}
