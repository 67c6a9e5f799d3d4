package scenario

import (
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// submitted is what later steps need to know of a submit.
type submitted struct {
	line             int
	numbered, killed bool
}

func (p *parser) submit(e submitEntry) Step {
	submit := Submit{Application: e.Application.Value, Queue: e.Queue.Value, User: e.User.Or(DefaultUser),
		Type: e.Type.Or(DefaultType), AM: p.amounts(e.Master)}
	for _, request := range e.Requests.Value {
		submit.Requests = append(submit.Requests, p.containers(request.Value))
	}
	return Step{Count: int(e.Count.Value), Action: submit}
}

// noteApplication takes a name, and with a numbered one all of NAME-1, NAME-2 and so on.
func (p *parser) noteApplication(line int, name string, numbered bool) {
	if earlier := p.applications[name]; earlier != nil {
		p.failf(line, "the application name %q clashes with the submit on line %d", name, earlier.line)
	}
	p.applications[name] = &submitted{line: line, numbered: numbered}
	if numbered {
		if p.stems[name] {
			p.failf(line, "the numbered names of %q clash with a single application's", name)
		}
		return
	}
	p.stems[stem(name)] = true
	if family := p.family(name); family != nil {
		p.failf(line, "the application name %q clashes with the numbered names of the submit on line %d", name,
			family.line)
	}
}

func (p *parser) checkRepeated(line int, submit Submit, count int) {
	if count*len(submit.Requests) > MaxRequests {
		p.failf(line, "a count of %d times %d requests is more than the limit of %d requests at one time",
			count, len(submit.Requests), MaxRequests)
	}
	if len(submit.Application)+len(submit.Queue)+len(submit.User)+len(submit.Type) > maxRepeatedBytes {
		p.failf(line, "the names of a counted or recurring submit are longer than the limit of %d bytes", maxRepeatedBytes)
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

func (p *parser) containers(e containersEntry) Containers {
	return Containers{
		Count: int(e.Containers.Or(1)), Resources: p.amounts(e.Resources), Label: p.knownLabel(e.Label),
		Runs:        e.Runs.Value.Duration,
		Utilization: cluster.Optional[float64]{Value: float64(e.Utilization.Value), Known: e.Utilization.Given()},
	}
}

func (p *parser) knownApplication(e named) string {
	name, line := e.Application.Value, e.Application.Line
	switch found := p.applications[name]; {
	case found == nil && p.family(name) == nil:
		p.failf(line, "no application named %q has been submitted by this step", name)
	case found != nil && found.numbered:
		p.failf(line, "%q stands for several applications: name one, such as %q", name, name+"-1")
	case found != nil && found.killed:
		p.failf(line, "application %q has been killed by this step", name)
	}
	return name
}

func (p *parser) kill(e named) Kill {
	name := p.knownApplication(e)
	if found := p.applications[name]; found != nil {
		found.killed = true
	}
	return Kill{Application: name}
}

func (p *parser) recoverApplication(entry field[applicationEntry]) Step {
	e := entry.Value
	app := Recover{Application: e.Application.Value, Queue: e.Queue.Value, User: e.User.Or(DefaultUser),
		Type: e.Type.Or(DefaultType), Admission: e.Admission.Or(Active), InactiveUser: bool(e.InactiveUser.Value)}
	for _, item := range e.Containers.Value {
		set := p.containerSet(item.Value)
		switch {
		case len(set.Running)+set.Pending == 0:
			p.failf(item.Line, `an entry of containers needs "running" or "pending"`)
		case set.AM && (len(app.Containers) > 0 || len(set.Running)+set.Pending != 1):
			p.failf(item.Line, "the ApplicationMaster must be the first entry, and one container, running or pending")
		case app.Admission != Active && len(set.Running)+len(set.Reserved) > 0:
			p.failf(item.Line, "only an active application can hold containers, and this one is %s", app.Admission)
		}
		app.Containers = append(app.Containers, set)
	}
	p.noteApplication(entry.Line, app.Application, false)
	return Step{Action: app}
}

func (p *parser) containerSet(e setEntry) ContainerSet {
	return ContainerSet{
		Resources: p.amounts(e.Resources), Label: p.knownLabel(e.Label), AM: bool(e.Master.Value),
		Running: p.singleNodes(e.Running), Pending: int(e.Pending.Value), Reserved: p.singleNodes(e.Reserved),
		Constrained: bool(e.Constrained.Value),
	}
}
