package hadoopconf

import (
	"fmt"
	"slices"
)

// Problem is something wrong with a property.
type Problem struct {
	Property
	// Rule names the kind of problem.
	Rule string
	// Message says what is wrong and Fix what to do about it, in whole sentences.
	Message, Fix string
}

// Position is the file and line, or the file alone for a key that is missing from it.
func (p Problem) Position() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problems collects what a review finds. A setting that many queues inherit is reported once.
type Problems struct {
	// Errors are what Hadoop would refuse, and Warnings what it would accept but not do as written.
	Errors, Warnings []Problem
	// Unchecked names, in sentences, what the review could not judge.
	Unchecked []string

	seen        map[Problem]bool
	refusedKeys map[string]bool
}

func (p *Problems) add(list *[]Problem, problem Problem) {
	if p.seen == nil {
		p.seen, p.refusedKeys = map[Problem]bool{}, map[string]bool{}
	}
	if !p.seen[problem] {
		p.seen[problem] = true
		*list = append(*list, problem)
	}
}

// Refuse adds an error.
func (p *Problems) Refuse(at Property, rule, message, fix string) {
	p.add(&p.Errors, Problem{at, rule, message, fix})
	p.refusedKeys[at.Key] = true
}

// MaxPathBytes limits the paths of all queues together, since a long name is repeated in every queue below it.
const MaxPathBytes = 32 << 20

// RefuseLongPaths adds the error for a tree that has passed MaxPathBytes.
func (p *Problems) RefuseLongPaths(at Property) {
	p.Refuse(at, "limit", fmt.Sprintf("The queues' paths come to more than this program's limit of %d MiB.",
		MaxPathBytes>>20), "Use shorter names.")
}

// Warn adds a warning.
func (p *Problems) Warn(at Property, rule, message, fix string) {
	p.add(&p.Warnings, Problem{at, rule, message, fix})
}

// Skip notes something that was not checked.
func (p *Problems) Skip(what string) {
	if !slices.Contains(p.Unchecked, what) {
		p.Unchecked = append(p.Unchecked, what)
	}
}

// Refused reports whether a property has an error already.
func (p *Problems) Refused(at Property) bool { return p.refusedKeys[at.Key] }
