package scenario

import (
	"regexp"
	"strconv"
)

func (p *parser) addLabel(entry field[labelEntry]) Step {
	name := entry.Value.Name
	switch {
	case len(p.labels) == maxLabels:
		p.failf(entry.Line, "more than the limit of %d labels", maxLabels)
	case len(name.Value) > 255 || !regexp.MustCompile(`^[0-9a-zA-Z][0-9a-zA-Z_-]*$`).MatchString(name.Value):
		p.failf(name.Line,
			"Hadoop refuses the label %q: use up to 255 letters, digits, - and _, starting with a letter or digit", name.Value)
	case p.labels[name.Value]:
		p.failf(name.Line, "label %q is listed twice", name.Value)
	}
	p.labels[name.Value] = true
	return Step{Action: AddLabel{Name: name.Value, Exclusive: bool(entry.Value.Exclusive.Or(true))}}
}

func (p *parser) knownLabel(label text) string {
	if label.Given() && !p.labels[label.Value] {
		p.failf(label.Line, `label %q is not listed under "labels"`, label.Value)
	}
	return label.Value
}

func (p *parser) join(entry field[nodeEntry]) Step {
	e, count := entry.Value, int(entry.Value.Count.Value)
	join := Join{Name: e.Name.Value, Label: p.knownLabel(e.Label), Resources: p.amounts(e.Resources)}
	p.nodeCount += max(count, 1)
	members := []string{join.Name}
	switch {
	case join.Resources["memory"].Value == 0 || join.Resources["vcores"].Value == 0:
		p.failf(e.Resources.Line, "node %q needs memory and vcores above 0", join.Name)
	case p.nodeCount > maxNodes:
		p.failf(entry.Line, "more than the limit of %d nodes", maxNodes)
	case count > 0 && len(join.Name) > maxRepeatedBytes:
		p.failf(entry.Line, "the name of counted nodes is longer than the limit of %d bytes", maxRepeatedBytes)
	case count > 0:
		members = make([]string, count)
		for i := range members {
			members[i] = join.Name + strconv.Itoa(i+1)
			p.nameNodes(e.Name.Line, members[i], members[i:i+1])
		}
	}
	p.nameNodes(e.Name.Line, join.Name, members)
	return Step{Count: count, Action: join}
}

func (p *parser) nameNodes(line int, name string, members []string) {
	if p.nodes[name] != nil {
		p.failf(line, "there already is a node named %q", name)
	}
	p.nodes[name] = members
}

func (p *parser) knownNodes(name text) []string {
	if p.nodes[name.Value] == nil {
		p.failf(name.Line, "no node named %q has joined by this step", name.Value)
	}
	return p.nodes[name.Value]
}

func (p *parser) singleNodes(names list[string]) []string {
	for _, name := range names.Value {
		switch members := p.nodes[name.Value]; {
		case members == nil:
			p.failf(name.Line, `no node named %q is listed under "nodes"`, name.Value)
		case members[0] != name.Value:
			p.failf(name.Line, "%q stands for several nodes: name one, such as %q", name.Value, members[0])
		}
	}
	if p.containerCount += len(names.Value); p.containerCount > MaxRunning {
		p.failf(names.Line, "more than the limit of %d running containers", MaxRunning)
	}
	return texts(names)
}
