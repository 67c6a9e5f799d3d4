// Package policy reads the policy file, which gives queues a team, a class and a wait objective, and resources a price.
package policy

import (
	"iter"
	"maps"
	"slices"
	"time"
)

// Class says how much a queue's trouble matters.
type Class string

// The classes.
const (
	Normal     Class = "normal"
	BestEffort Class = "best_effort"
	Critical   Class = "critical"
)

// Queue is the policy of one queue.
type Queue struct {
	// Team is empty if no team owns the queue.
	Team  string
	Class Class
	// WaitObjective is 0 if the queue has none.
	WaitObjective time.Duration
}

// Policy is the content of one file. Nothing changes it once it has been read. A nil Policy gives the defaults.
type Policy struct {
	entries  map[string]queueEntry
	currency string
	lines    map[string]int
	prices   []Price
	teams    map[string]teamEntry
	// expectedNodes is by partition.
	expectedNodes map[string]int
}

// Of returns a queue's policy. Each setting comes from the nearest queue, itself or an ancestor, that gives it.
// The queue need not exist, so auto-created and deleted queues have their parents' policy.
func (p *Policy) Of(path string) Queue {
	queue := Queue{Class: Normal}
	for given := range p.lineage(path) {
		queue.Team, queue.Class = given.Team.Or(queue.Team), given.Class.Or(queue.Class)
		queue.WaitObjective = given.WaitObjective.Or(objective{queue.WaitObjective}).Duration
	}
	return queue
}

// lineage yields the entries of a queue's ancestors and then its own.
func (p *Policy) lineage(path string) iter.Seq[queueEntry] {
	return func(yield func(queueEntry) bool) {
		for end := 0; p != nil && end <= len(path); end++ {
			if end < len(path) && path[end] != '.' {
				continue
			}
			if given, named := p.entries[path[:end]]; named && !yield(given) {
				return
			}
		}
	}
}

// Paths returns the queues that the file names, in order.
func (p *Policy) Paths() []string { return slices.Sorted(maps.Keys(p.entries)) }

// Line is that on which the file names a queue.
func (p *Policy) Line(path string) int { return p.lines[path] }
