package scenario

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// texts reads a list of single values.
func (p *parser) texts(entry yamlfile.Object, key string) (texts []string) {
	for item := range entry.List(key) {
		if item.Kind != yaml.ScalarNode || strings.TrimSpace(item.Value) == "" {
			p.Fail(item, "each entry of %q needs a single value", key)
		}
		texts = append(texts, strings.TrimSpace(item.Value))
	}
	return texts
}

func (p *parser) createQueue(node *yaml.Node) Step {
	entry := p.Object(node, "an auto-created queue", "path").Require("path")
	return Step{Action: CreateQueue{Path: entry.Text("path", "")}}
}

func (p *parser) recoverApplication(node *yaml.Node) Step {
	entry := p.Object(node, "an application", "application", "queue", "user", "type", "admission",
		"inactive-user", "containers")
	entry.Require("application", "queue")
	app := Recover{
		Application:  entry.Text("application", ""),
		Queue:        entry.Text("queue", ""),
		User:         entry.Text("user", DefaultUser),
		Type:         entry.Text("type", DefaultType),
		Admission:    Admission(entry.Text("admission", string(Active))),
		InactiveUser: entry.Flag("inactive-user", false),
	}
	if !slices.Contains([]Admission{NonRunnable, Pending, Active}, app.Admission) {
		p.Fail(entry.At("admission"), "unknown admission %q: use active, pending or non-runnable", app.Admission)
	}
	for item := range entry.List("containers") {
		set := p.containerSet(item)
		if set.AM && (len(app.Containers) > 0 || len(set.Running)+set.Pending != 1) {
			p.Fail(item, "the ApplicationMaster must be the first entry, and one container, running or pending")
		}
		if app.Admission != Active && len(set.Running)+len(set.Reserved) > 0 {
			p.Fail(item, "only an active application can hold containers, and this one is %s", app.Admission)
		}
		app.Containers = append(app.Containers, set)
	}
	p.noteApplication(node, app.Application, false)
	return Step{Action: app}
}

func (p *parser) containerSet(node *yaml.Node) ContainerSet {
	entry := p.Object(node, "an entry of containers", "master", "resources", "label", "running", "pending", "reserved",
		"constrained").Require("resources")
	set := ContainerSet{
		Resources:   readAmounts(entry, "resources"),
		Label:       p.knownLabel(entry),
		AM:          entry.Flag("master", false),
		Running:     p.singleNodes(entry, "running"),
		Pending:     entry.Count("pending", 0, MaxPending),
		Reserved:    p.singleNodes(entry, "reserved"),
		Constrained: entry.Flag("constrained", false),
	}
	if len(set.Running)+set.Pending == 0 {
		p.Fail(node, `an entry of containers needs "running" or "pending"`)
	}
	return set
}

func (p *parser) singleNodes(entry yamlfile.Object, key string) []string {
	names := p.texts(entry, key)
	for _, name := range names {
		switch members := p.nodes[name]; {
		case members == nil:
			p.Fail(entry.At(key), `no node named %q is listed under "nodes"`, name)
		case members[0] != name:
			p.Fail(entry.At(key), "%q stands for several nodes: name one, such as %q", name, members[0])
		}
	}
	p.containerCount += len(names)
	if p.containerCount > MaxRunning {
		p.Fail(entry.At(key), "more than the limit of %d running containers", MaxRunning)
	}
	return names
}
