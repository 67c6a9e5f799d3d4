package scenario

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// submitted is what later steps need to know of a submit.
type submitted struct {
	line             int
	numbered, killed bool
}

func (p *parser) submit(node *yaml.Node) Step {
	entry := p.Object(node, "submit", "application", "count", "queue", "user", "type", "master",
		"requests").Require("application", "queue")
	submit := Submit{
		Application: entry.Text("application", ""),
		Queue:       entry.Text("queue", ""),
		User:        entry.Text("user", DefaultUser),
		Type:        entry.Text("type", DefaultType),
		AM:          readAmounts(entry, "master"),
	}
	for item := range entry.List("requests") {
		submit.Requests = append(submit.Requests,
			p.containers(p.Object(item, "a request", "containers", "resources", "label", "runs", "utilization")))
	}
	return Step{Count: entry.Count("count", 0, maxCount), Action: submit}
}

// noteApplication takes a name, and with a numbered one all of NAME-1, NAME-2 and so on.
func (p *parser) noteApplication(node *yaml.Node, name string, numbered bool) {
	if earlier := p.applications[name]; earlier != nil {
		p.Fail(node, "the application name %q clashes with the submit on line %d", name, earlier.line)
	}
	p.applications[name] = &submitted{line: node.Line, numbered: numbered}
	if numbered {
		if p.stems[name] {
			p.Fail(node, "the numbered names of %q clash with a single application's", name)
		}
		return
	}
	p.stems[stem(name)] = true
	if family := p.family(name); family != nil {
		p.Fail(node, "the application name %q clashes with the numbered names of the submit on line %d", name,
			family.line)
	}
}

func (p *parser) checkRepeated(node *yaml.Node, submit Submit, count int) {
	if count*len(submit.Requests) > MaxRequests {
		p.Fail(node, "a count of %d times %d requests is more than the limit of %d requests at one time",
			count, len(submit.Requests), MaxRequests)
	}
	if len(submit.Application)+len(submit.Queue)+len(submit.User)+len(submit.Type) > maxRepeatedBytes {
		p.Fail(node, "the names of a counted or recurring submit are longer than the limit of %d bytes", maxRepeatedBytes)
	}
}

// stem is job for a name such as job-3, and empty for any other.
func stem(name string) string {
	unnumbered := strings.TrimRight(name, "0123456789")
	if stem, dashed := strings.CutSuffix(unnumbered, "-"); dashed && unnumbered != name {
		return stem
	}
	return ""
}

// family finds the counted or recurring submit that a name such as job-3 belongs to.
func (p *parser) family(name string) *submitted {
	if found := p.applications[stem(name)]; found != nil && found.numbered {
		return found
	}
	return nil
}

func (p *parser) containers(entry yamlfile.Object) Containers {
	entry.Require("resources")
	return Containers{
		Count:       entry.Count("containers", 1, maxContainers),
		Resources:   readAmounts(entry, "resources"),
		Label:       p.knownLabel(entry),
		Runs:        entry.Span("runs"),
		Utilization: readShare(entry, "utilization"),
	}
}

func (p *parser) knownApplication(entry yamlfile.Object) string {
	name := entry.Require("application").Text("application", "")
	switch found := p.applications[name]; {
	case found == nil && p.family(name) == nil:
		p.Fail(entry.At("application"), "no application named %q has been submitted by this step", name)
	case found != nil && found.numbered:
		p.Fail(entry.At("application"), "%q stands for several applications: name one, such as %q", name, name+"-1")
	case found != nil && found.killed:
		p.Fail(entry.At("application"), "application %q has been killed by this step", name)
	}
	return name
}

func (p *parser) request(node *yaml.Node) Step {
	entry := p.Object(node, "request", "application", "containers", "resources", "label", "runs", "utilization")
	return Step{Action: Request{Application: p.knownApplication(entry), Containers: p.containers(entry)}}
}

func (p *parser) release(node *yaml.Node) Step {
	entry := p.Object(node, "release", "application", "containers")
	return Step{Action: Release{Application: p.knownApplication(entry),
		Count: entry.Count("containers", 1, maxContainers)}}
}

func (p *parser) move(node *yaml.Node) Step {
	entry := p.Object(node, "move", "application", "queue").Require("queue")
	return Step{Action: Move{Application: p.knownApplication(entry), Queue: entry.Text("queue", "")}}
}

func (p *parser) kill(node *yaml.Node) Step {
	name := p.knownApplication(p.Object(node, "kill", "application"))
	if found := p.applications[name]; found != nil {
		found.killed = true
	}
	return Step{Action: Kill{Application: name}}
}
