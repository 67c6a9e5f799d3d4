package scenario

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

func (p *parser) addLabel(node *yaml.Node) Step {
	entry := p.Object(node, "a label", "name", "exclusive").Require("name")
	name := entry.Text("name", "")
	if len(p.labels) == maxLabels {
		p.Fail(node, "more than the limit of %d labels", maxLabels)
	}
	if len(name) > 255 || !regexp.MustCompile(`^[0-9a-zA-Z][0-9a-zA-Z_-]*$`).MatchString(name) {
		p.Fail(entry.At("name"),
			"Hadoop refuses the label %q: use up to 255 letters, digits, - and _, starting with a letter or digit",
			name)
	}
	if p.labels[name] {
		p.Fail(entry.At("name"), "label %q is listed twice", name)
	}
	p.labels[name] = true
	return Step{Action: AddLabel{Name: name, Exclusive: entry.Flag("exclusive", true)}}
}

func (p *parser) knownLabel(entry yamlfile.Object) string {
	label := entry.Text("label", "")
	if label != "" && !p.labels[label] {
		p.Fail(entry.At("label"), `label %q is not listed under "labels"`, label)
	}
	return label
}

func (p *parser) join(node *yaml.Node) Step {
	entry := p.Object(node, "a node", "name", "count", "label", "resources").Require("name", "resources")
	join := Join{Name: entry.Text("name", ""), Label: p.knownLabel(entry), Resources: readAmounts(entry, "resources")}
	if join.Resources["memory"].Value == 0 || join.Resources["vcores"].Value == 0 {
		p.Fail(entry.At("resources"), "node %q needs memory and vcores above 0", join.Name)
	}
	count := entry.Count("count", 0, maxNodes)
	p.nodeCount += max(count, 1)
	if p.nodeCount > maxNodes {
		p.Fail(node, "more than the limit of %d nodes", maxNodes)
	}
	members := []string{join.Name}
	if count > 0 && len(join.Name) > maxRepeatedBytes {
		p.Fail(node, "the name of counted nodes is longer than the limit of %d bytes", maxRepeatedBytes)
	}
	if count > 0 && p.Err == nil {
		members = make([]string, count)
		for i := range members {
			members[i] = join.Name + strconv.Itoa(i+1)
			p.nameNodes(entry, members[i], members[i:i+1])
		}
	}
	p.nameNodes(entry, join.Name, members)
	return Step{Count: count, Action: join}
}

func (p *parser) nameNodes(entry yamlfile.Object, name string, members []string) {
	if p.nodes[name] != nil {
		p.Fail(entry.At("name"), "there already is a node named %q", name)
	}
	p.nodes[name] = members
}

func (p *parser) knownNodes(entry yamlfile.Object) []string {
	name := entry.Text("node", "")
	if p.nodes[name] == nil {
		p.Fail(entry.At("node"), "no node named %q has joined by this step", name)
	}
	return p.nodes[name]
}

func (p *parser) relabel(node *yaml.Node) Step {
	entry := p.Object(node, "relabel", "node", "label").Require("node")
	return Step{Action: Relabel{Nodes: p.knownNodes(entry), Label: p.knownLabel(entry)}}
}

func (p *parser) mark(node *yaml.Node) Step {
	entry := p.Object(node, "mark", "node", "state").Require("node", "state")
	state := NodeState(entry.Text("state", ""))
	if !slices.Contains([]NodeState{Running, Unhealthy, Lost, Shutdown}, state) {
		p.Fail(entry.At("state"), "unknown state %q: use running, unhealthy, lost or shutdown", state)
	}
	return Step{Action: Mark{Nodes: p.knownNodes(entry), State: state}}
}

func (p *parser) refresh(node *yaml.Node) Step {
	file := p.Object(node, "refresh", "file").Require("file").Text("file", "")
	if !filepath.IsAbs(file) {
		file = filepath.Join(filepath.Dir(p.Path), file)
	}
	return Step{Action: Refresh{File: file}}
}
