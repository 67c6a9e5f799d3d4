package scheduler

import (
	"cmp"
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

func (s *Scheduler) createQueue(path string) error {
	if s.queues[path] != nil {
		return nil
	}
	created, err := s.config.AddQueue(path)
	for _, settings := range created {
		s.attach(&queue{}, settings)
	}
	return err
}

// recoverApplication puts an application in place as it was. Which limits let more in is settled by the next update,
// as at the end of a refresh.
func (s *Scheduler) recoverApplication(given scenario.Recover) error {
	if s.applications[given.Application] != nil {
		return fmt.Errorf("application %s exists", given.Application)
	}
	leaf, err := s.findLeaf(given.Queue)
	if err != nil {
		return err
	}
	app := &application{
		name: given.Application, kind: cmp.Or(given.Type, scenario.DefaultType), submitted: s.now, leaf: leaf,
		amSize: s.minimum, amPartition: s.defaultPartition(), hasAM: true, registered: true,
	}
	for _, set := range given.Containers {
		if err := s.recoverAsk(app, set); err != nil {
			return fmt.Errorf("a container of %s: %w", app.name, err)
		}
	}
	s.countSubmission(app)
	app.join(leaf, cmp.Or(given.User, scenario.DefaultUser))
	switch given.Admission {
	case scenario.NonRunnable:
		s.hold(app)
	case scenario.Pending:
		s.makeRunnable(app)
	default:
		s.countRunnable(app, 1)
		s.activate(app)
	}
	for i, set := range given.Containers {
		s.recoverContainers(app.asks[i], set)
	}
	if given.InactiveUser {
		s.setCompeting(app, false)
	}
	s.stale = true
	return nil
}

// recoverAsk changes nothing but the application, so that a fault leaves the cluster as it was.
func (s *Scheduler) recoverAsk(app *application, set scenario.ContainerSet) error {
	size, err := set.Resources.Vector(s.config.Types)
	if err != nil {
		return err
	}
	p, err := s.findPartition(set.Label)
	if err != nil {
		return err
	}
	if err := s.checkCountable(vector(size), p, len(set.Running)+set.Pending); err != nil {
		return err
	}
	for _, nodes := range [...][]string{set.Running, set.Reserved} {
		if err := s.eachNode(nodes, func(*node) {}); err != nil {
			return err
		}
	}
	a := &ask{
		app: app, priority: len(app.asks) + 1, size: vector(size), sizeText: sizeKey(vector(size)), partition: p,
		constrained: set.Constrained,
	}
	app.asks = append(app.asks, a)
	if !set.AM {
		return nil
	}
	a.priority = amPriority
	app.managed, app.hasAM, app.registered = true, set.Pending == 0, set.Pending == 0
	app.amSize, app.amPartition = a.size, p
	if app.hasAM {
		app.amPartition = s.nodesByName[set.Running[0]].partition
	}
	return nil
}

func (s *Scheduler) recoverContainers(a *ask, set scenario.ContainerSet) {
	s.want(a, int64(len(set.Running)+set.Pending))
	for _, name := range set.Running {
		s.allocate(a, s.nodesByName[name])
	}
	s.recovered = append(s.recovered, a.containers...)
	for _, name := range set.Reserved {
		if n := s.nodesByName[name]; n.reservedFor == nil {
			s.reserve(a, n)
		}
	}
}
