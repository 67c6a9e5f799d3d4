package scenario

import (
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// parser builds a Scenario, and checks each name against what the steps before it have brought in.
type parser struct {
	*yamlfile.Reader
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

func newParser(path string) *parser {
	return &parser{Reader: &yamlfile.Reader{Path: path}, labels: map[string]bool{}, nodes: map[string][]string{},
		applications: map[string]*submitted{}, stems: map[string]bool{}}
}

func (p *parser) scenario(root *yaml.Node) *Scenario {
	p.CheckVersion(root, "a scenario", "1")
	file := p.Object(root, "a scenario", "version", "description", "duration", "labels", "nodes",
		"steps", "unseen", "auto-created", "applications").Require("version")
	for node := range file.List("labels") {
		p.add(node, p.addLabel(node))
	}
	for node := range file.List("nodes") {
		p.add(node, p.join(node))
	}
	for node := range file.List("auto-created") {
		p.add(node, p.createQueue(node))
	}
	for node := range file.List("applications") {
		p.add(node, p.recoverApplication(node))
	}
	for node := range file.List("steps") {
		p.add(node, p.step(node))
	}
	return &Scenario{
		Description: file.Text("description", ""), Unseen: p.texts(file, "unseen"),
		Duration: p.duration(file), Steps: p.steps,
	}
}

func (p *parser) add(node *yaml.Node, step Step) {
	step.Position, step.At = Position{File: p.Path, Line: node.Line}, p.now
	p.steps = append(p.steps, step)
}

func (p *parser) duration(file yamlfile.Object) time.Duration {
	last := p.now
	for _, step := range p.steps {
		last = max(last, step.Until)
		if step.Every != 0 && step.Until == 0 && !file.Has("duration") {
			p.Fail(file.Node, `the scenario needs "duration", because the step on line %d recurs without "until"`,
				step.Position.Line)
		}
	}
	duration := file.Time("duration", last)
	if duration < p.now {
		p.Fail(file.At("duration"), "the duration, %s, ends before the last step, at %s", duration, p.now)
	}
	return duration
}

func (p *parser) step(node *yaml.Node) Step {
	actions := map[string]func(*yaml.Node) Step{
		"join": p.join, "relabel": p.relabel, "mark": p.mark, "refresh": p.refresh,
		"submit": p.submit, "request": p.request, "release": p.release, "move": p.move, "kill": p.kill,
	}
	names := slices.Sorted(maps.Keys(actions))
	entry := p.Object(node, "a step", append([]string{"at", "every", "until"}, names...)...)
	at := entry.Time("at", p.now)
	if at < p.now {
		p.Fail(entry.At("at"), "this step, at %s, follows one at %s: steps go in order of time", at, p.now)
	}
	p.now = at

	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !entry.Has(name) })
	if len(given) != 1 {
		p.Fail(node, "a step needs exactly one of %s, and this one has %d", strings.Join(names, ", "), len(given))
		return Step{}
	}
	step := actions[given[0]](entry.Values[given[0]])
	step.Every, step.Until = entry.Span("every"), entry.Span("until")
	switch {
	case step.Every != 0 && given[0] != "submit":
		p.Fail(entry.At("every"), `only a submit can recur with "every"`)
	case step.Until != 0 && step.Every == 0:
		p.Fail(entry.At("until"), `"until" needs "every"`)
	case step.Until != 0 && step.Until < at:
		p.Fail(entry.At("until"), `"until", %s, is before the step itself, at %s`, step.Until, at)
	}
	if submit, ok := step.Action.(Submit); ok {
		numbered := step.Count != 0 || step.Every != 0
		if numbered {
			p.checkRepeated(node, submit, step.Count)
		}
		p.noteApplication(node, submit.Application, numbered)
	}
	return step
}
