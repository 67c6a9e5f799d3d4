package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

type application struct {
	epoch      int64
	number     int64
	name, kind string
	submitted  time.Duration
	leaf       *queue
	user       *user

	// amSize counts against the AM limit on amPartition while the application is active.
	amSize      vector
	amPartition *partition
	// managed is true if the AM needs a container, and hasAM once it runs.
	managed, hasAM bool
	// registered is true once the AM talks to the scheduler. Until then its requests are held back.
	registered bool
	heldBack   []heldRequest
	// requests counts those that it has made, held back or not.
	requests int
	// active is true once the AM limit has let it in, and competing while it counts towards its user's competing.
	active, competing bool
	// runnable is true once max-parallel-apps has let it in. Until it is active too, it is in the group waitsIn.
	runnable bool
	waitsIn  *group
	// rank comes before number in the serving order. It and listings are out of date while touched is true.
	rank     int64
	listings []listing
	touched  bool

	asks    []*ask
	usages  usages
	account account
	// waited is for how long, up to waitedUntil, it has asked for something and had no container but its AM.
	waited, waitedUntil time.Duration
	// lasts is for how long its AM stays at least, beside the wait.
	lasts time.Duration
	// doesWithout has the partitions whose containers it does not stay for.
	doesWithout []string
}

type heldRequest struct {
	scenario.Containers
	position scenario.Position
}

type endKind int

const (
	completed endKind = iota
	killed
	endKinds
)

func (s *Scheduler) submit(submit scenario.Submit) error {
	if s.applications[submit.Application] != nil {
		return fmt.Errorf("application %s exists", submit.Application)
	}
	leaf, err := s.findOrCreateLeaf(submit.Queue)
	if err != nil {
		return err
	}
	userName := cmp.Or(submit.User, scenario.DefaultUser)
	if err := s.checkApplicationLimits(leaf, userName); err != nil {
		s.reject(&application{name: submit.Application, kind: cmp.Or(submit.Type, scenario.DefaultType), leaf: leaf, user: &user{name: userName}})
		return err
	}
	app := &application{
		name: submit.Application, kind: cmp.Or(submit.Type, scenario.DefaultType), submitted: s.now, leaf: leaf,
		amSize: s.minimum, amPartition: s.defaultPartition(), managed: submit.AM != nil,
	}
	var am *ask
	if app.managed {
		am, err = s.newAsk(app, scenario.Containers{Count: 1, Resources: submit.AM, Label: submit.AMLabel})
		if err != nil {
			return fmt.Errorf("the ApplicationMaster of %s: %w", app.name, err)
		}
		am.priority = amPriority
		app.amSize, app.amPartition, app.asks = am.size, am.partition, []*ask{am}
	}
	app.hasAM, app.registered = !app.managed, !app.managed
	s.countSubmission(app)
	s.enter(app, leaf, userName, false)
	if app.managed {
		s.want(am, 1)
	}
	for _, containers := range submit.Requests {
		if err := s.request(app, containers); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scheduler) countSubmission(app *application) {
	s.submissions++
	app.epoch, app.number, s.applications[app.name] = s.epoch(), s.submissions, app
	for q := app.leaf; q != nil; q = q.parent {
		q.totals.submitted++
	}
}

// checkApplicationLimits follows AbstractLeafQueue.validateSubmitApplication.
func (s *Scheduler) checkApplicationLimits(leaf *queue, userName string) error {
	s.catchUp(leaf)
	path := leaf.settings.Path
	for q := leaf; q != nil; q = q.parent {
		if q.settings.Stopped {
			return fmt.Errorf("%s is stopped", q.settings.Path)
		}
	}
	var own int64
	if u := leaf.usersByName[userName]; u != nil {
		own = u.runnable
	}
	switch {
	case int64(len(s.applications)) >= s.config.MaxApplications:
		return fmt.Errorf("the cluster has its maximum of %d applications", s.config.MaxApplications)
	case leaf.settings.FromLegacyTemplate():
		return nil
	case leaf.applications >= leaf.maxApplications:
		return fmt.Errorf("%s has its maximum of %d applications", path, leaf.maxApplications)
	case own >= leaf.maxApplicationsPerUser:
		return fmt.Errorf("%s has its maximum of %d applications from %s", path, leaf.maxApplicationsPerUser, userName)
	}
	return nil
}

// isIdle reports whether the application holds nothing but its AM, and waits for nothing that it needs.
func (app *application) isIdle() bool {
	return !slices.ContainsFunc(app.asks, func(a *ask) bool {
		return a.outstanding > 0 && !slices.Contains(app.doesWithout, a.partition.name) || len(a.containers) > 0 && !a.isAM()
	})
}

func (app *application) isAsking() bool {
	return slices.ContainsFunc(app.usages, func(a *partitionUsage) bool { return a.containers[pending] > 0 })
}

func (s *Scheduler) end(app *application, cause outcome.Cause) {
	for _, c := range app.containers() {
		s.release(c)
	}
	if s.options.Ended != nil {
		app.accrueWait(s.now)
		s.options.Ended(app.name, app.waited)
	}
	s.closeAccount(app, cause)
	s.withdraw(app)
	for q := app.leaf; q != nil; q = q.parent {
		q.totals.ended[kindOf(cause)]++
	}
	delete(s.applications, app.name)
	s.requests -= app.requests
	madeRoom := s.leave(app)
	if madeRoom {
		s.runHeld()
	}
}

// withdraw drops all that an application still asks for.
func (s *Scheduler) withdraw(app *application) {
	for _, a := range app.asks {
		for len(a.reservations) > 0 {
			s.unreserve(a.reservations[0])
		}
		if a.outstanding > 0 {
			s.noteWait(a)
			s.want(a, -a.outstanding)
		}
	}
}

func (s *Scheduler) move(app *application, name string) error {
	to, err := s.findLeaf(name)
	if err != nil || to == app.leaf {
		return err
	}
	if err := s.checkApplicationLimits(to, app.user.name); err != nil {
		return err
	}
	for _, own := range app.usages {
		if p := own.partition; !own.isEmpty() && !to.states[p.index].accessible {
			return fmt.Errorf("%s has no access to label %s, which %s uses", to.settings.Path, p.name, app.name)
		}
	}
	s.closeAccount(app, "")
	s.bookEverything(app, -1)
	wasRunnable := app.runnable
	madeRoom := s.leave(app)
	s.enter(app, to, app.user.name, wasRunnable)
	s.bookEverything(app, 1)
	s.setCompeting(app, app.isAsking())
	if madeRoom {
		s.runHeld()
	}
	return nil
}

func (s *Scheduler) bookEverything(app *application, sign int64) {
	for _, c := range app.containers() {
		s.updateUsage(app, c.node.partition, allocated, c.ask.size, sign)
	}
	for _, a := range app.asks {
		s.updateUsage(app, a.partition, pending, a.size, sign*a.outstanding)
		for _, n := range a.reservations {
			s.updateUsage(app, n.partition, reserved, a.size, sign)
		}
	}
}
