package scheduler

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Change is what has become of one application's containers on one partition since the scenario began.
type Change struct {
	Application, User, Queue, Partition string
	// Started are running now and were not at the start. Lost were running at the start and are not now.
	Started, Lost Tally
	// LostAM is true if its ApplicationMaster is among the lost.
	LostAM bool
}

// Tally is a number of containers, and their size together.
type Tally struct {
	Containers int64
	Amounts    resource.Vector
}

// Add returns the sum of two tallies.
func (t Tally) Add(other Tally) Tally {
	return Tally{t.Containers + other.Containers, t.Amounts.Or(resource.Zero()).Add(other.Amounts.Or(resource.Zero()))}
}

// Changes compares the running containers with those that the scenario began with, in the order of submission.
func (s *Scheduler) Changes() []Change {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	type key struct {
		app       *application
		partition *partition
	}
	changes := map[key]*Change{}
	changeOf := func(c *container) (*Change, Tally) {
		app, p := c.ask.app, c.node.partition
		change := changes[key{app, p}]
		if change == nil {
			change = &Change{Application: app.name, User: app.user.name, Queue: app.leaf.settings.Path, Partition: p.name}
			changes[key{app, p}] = change
		}
		return change, Tally{1, resource.Vector(c.ask.size)}
	}
	recovered := make(map[*container]bool, len(s.recovered))
	for _, c := range s.recovered {
		recovered[c] = true
		if c.gone {
			change, one := changeOf(c)
			change.Lost, change.LostAM = change.Lost.Add(one), change.LostAM || c.ask.isAM()
		}
	}
	for _, n := range s.nodes {
		for _, c := range n.containers {
			if !recovered[c] {
				change, one := changeOf(c)
				change.Started = change.Started.Add(one)
			}
		}
	}
	var sorted []Change
	for _, k := range slices.SortedFunc(maps.Keys(changes), func(a, b key) int {
		return cmp.Or(bySubmission(a.app, b.app), cmp.Compare(a.partition.index, b.partition.index))
	}) {
		sorted = append(sorted, *changes[k])
	}
	return sorted
}
