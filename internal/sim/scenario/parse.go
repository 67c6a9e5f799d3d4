package scenario

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// Load reads a scenario file.
func Load(path string) (*Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads a scenario. The path goes into errors, and the files that the scenario names are relative to it.
func Read(source io.Reader, path string) (*Scenario, error) {
	decoded, err := yamlfile.Read[file](format(), source, path)
	if err != nil {
		return nil, err
	}
	p := &parser{path: path, labels: map[string]bool{}, nodes: map[string][]string{},
		applications: map[string]*submitted{}, stems: map[string]bool{}}
	f := decoded.Value
	addSteps(p, f.Labels, p.addLabel)
	addSteps(p, f.Nodes, p.join)
	addSteps(p, f.AutoCreated, func(q field[queueEntry]) Step { return Step{Action: CreateQueue{q.Value.Path.Value}} })
	addSteps(p, f.Applications, p.recoverApplication)
	addSteps(p, f.Steps, p.step)
	s := &Scenario{Description: f.Description.Value, Unseen: texts(f.Unseen), Duration: p.duration(decoded), Steps: p.steps}
	if p.err != nil {
		return nil, p.err
	}
	return s, nil
}

// parser checks each name against what the steps before it have brought in. It keeps the first error.
type parser struct {
	path  string
	err   error
	steps []Step
	// now is the time of the latest step.
	now    time.Duration
	labels map[string]bool
	// nodes gives the nodes that a name stands for: one node, or all of a counted entry.
	nodes                     map[string][]string
	nodeCount, containerCount int
	// applications holds every name that a submit has used.
	applications map[string]*submitted
	// stems holds job for each single application that is named as job-3 is.
	stems map[string]bool
}

func (p *parser) failf(line int, format string, arguments ...any) {
	if p.err == nil {
		p.err = Position{File: p.path, Line: line}.Wrap(fmt.Errorf(format, arguments...))
	}
}

func addSteps[T any](p *parser, entries list[T], parse func(field[T]) Step) {
	for _, entry := range entries.Value {
		if p.err != nil {
			return
		}
		step := parse(entry)
		step.Position, step.At = Position{File: p.path, Line: entry.Line}, p.now
		p.steps = append(p.steps, step)
	}
}

func texts(entries list[string]) (values []string) {
	for _, entry := range entries.Value {
		values = append(values, entry.Value)
	}
	return values
}

func (p *parser) duration(f field[file]) time.Duration {
	last, given := p.now, f.Value.Duration
	for _, step := range p.steps {
		last = max(last, step.Until)
		if step.Every != 0 && step.Until == 0 && !given.Given() {
			p.failf(f.Line, `the scenario needs "duration", because the step on line %d recurs without "until"`,
				step.Position.Line)
		}
	}
	duration := given.Or(yamlfile.Time{Duration: last}).Duration
	if duration < p.now {
		p.failf(given.Line, "the duration, %s, ends before the last step, at %s", duration, p.now)
	}
	return duration
}

func (p *parser) step(entry field[stepEntry]) Step {
	e := entry.Value
	at := e.At.Or(yamlfile.Time{Duration: p.now}).Duration
	if at < p.now {
		p.failf(e.At.Line, "this step, at %s, follows one at %s: steps go in order of time", at, p.now)
	}
	p.now = at
	step := p.action(entry)
	step.Every, step.Until = e.Every.Value.Duration, e.Until.Value.Duration
	switch {
	case step.Every != 0 && e.Submit == nil:
		p.failf(e.Every.Line, `only a submit can recur with "every"`)
	case step.Until != 0 && step.Every == 0:
		p.failf(e.Until.Line, `"until" needs "every"`)
	case step.Until != 0 && step.Until < at:
		p.failf(e.Until.Line, `"until", %s, is before the step itself, at %s`, step.Until, at)
	}
	if submit, ok := step.Action.(Submit); ok {
		numbered := step.Count != 0 || step.Every != 0
		if numbered {
			p.checkRepeated(entry.Line, submit, step.Count)
		}
		p.noteApplication(entry.Line, submit.Application, numbered)
	}
	return step
}

func (p *parser) action(entry field[stepEntry]) Step {
	e, given := entry.Value, 0
	for _, isGiven := range [...]bool{e.Join != nil, e.Kill != nil, e.Mark != nil, e.Move != nil, e.Refresh != nil,
		e.Relabel != nil, e.Release != nil, e.Request != nil, e.Submit != nil} {
		if isGiven {
			given++
		}
	}
	var action Action
	switch {
	case given != 1:
		p.failf(entry.Line, "a step needs exactly one of join, kill, mark, move, refresh, relabel, release, request, "+
			"submit, and this one has %d", given)
	case e.Join != nil:
		return p.join(*e.Join)
	case e.Submit != nil:
		return p.submit(e.Submit.Value)
	case e.Kill != nil:
		action = p.kill(e.Kill.Value)
	case e.Mark != nil:
		action = Mark{p.knownNodes(e.Mark.Value.Node), e.Mark.Value.State.Value}
	case e.Relabel != nil:
		action = Relabel{p.knownNodes(e.Relabel.Value.Node), p.knownLabel(e.Relabel.Value.Label)}
	case e.Move != nil:
		action = Move{p.knownApplication(e.Move.Value.named), e.Move.Value.Queue.Value}
	case e.Release != nil:
		action = Release{p.knownApplication(e.Release.Value.named), int(e.Release.Value.Containers.Or(1))}
	case e.Request != nil:
		action = Request{p.knownApplication(e.Request.Value.named), p.containers(e.Request.Value.containersEntry)}
	case filepath.IsAbs(e.Refresh.Value.File.Value):
		action = Refresh{e.Refresh.Value.File.Value}
	default:
		action = Refresh{filepath.Join(filepath.Dir(p.path), e.Refresh.Value.File.Value)}
	}
	return Step{Action: action}
}
