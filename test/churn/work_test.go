//go:build integration

package churn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const mostApplications = 9

var (
	// Two pairs of the shapes differ only in their GPUs, so that memory and vcores prove nothing about those.
	shapes = []resource.Vector{{2048, 1, 0}, {5120, 2, 0}, {10240, 3, 0}, {2048, 1, 1}, {5120, 2, 2}, {6144, 2, 3}}
	// amSize is also what Capacity counts for an unmanaged ApplicationMaster.
	amSize = resource.Vector{1024, 1, 0}
)

// work takes one random step at a time.
type work struct {
	setup
	manager *lab.RM
	random  *rand.Rand
	// truth is the latest.
	truth lab.Truth
	// users has the user of every application so far, and asked the shapes that it has asked for.
	users map[string]string
	asked map[string][]resource.Vector
	// down has the state of each node that is not running, and relabelled the label of each that has left its own.
	down       map[string]scenario.NodeState
	relabelled map[string]string
	// done counts the steps that the ResourceManager took, by kind.
	done map[string]int
}

func newWork(s setup, manager *lab.RM, random *rand.Rand) *work {
	return &work{
		setup: s, manager: manager, random: random, users: map[string]string{}, asked: map[string][]resource.Vector{},
		down: map[string]scenario.NodeState{}, relabelled: map[string]string{}, done: map[string]int{},
	}
}

func pick[T any](w *work, items []T) T { return items[w.random.IntN(len(items))] }

// step returns what it did, in words.
func (w *work) step(ctx context.Context) (string, error) {
	steps := []struct {
		kind   string
		weight int
		take   func(context.Context, lab.Application) (string, error)
	}{
		{"submit", 8, w.submit}, {"kill", 3, w.kill}, {"unregister", 3, w.unregister}, {"exit", 5, w.exit},
		{"move", 12, w.move}, {"request", 10, w.request}, {"release", 10, w.release},
		{"refresh", 2, w.refresh}, {"preempt", 10, w.preempt}, {"relabel", 3, w.relabel}, {"mark", 2, w.mark},
		{"offer", 22, w.offer}, {"round", 10, w.round},
	}
	chosen, application := steps[0], lab.Application{}
	if len(w.truth.Applications) >= 3 {
		application = pick(w, w.truth.Applications)
		for i, roll := 0, w.random.IntN(100); roll >= 0; i++ {
			chosen, roll = steps[i], roll-steps[i].weight
		}
	}
	what, err := chosen.take(ctx, application)
	if err == nil && what != "" {
		w.done[chosen.kind]++
	}
	return chosen.kind + " " + what, err
}

// unlessRefused is for the steps that Hadoop refuses by its rules.
func unlessRefused(what string, err error) (string, error) {
	if _, refused := errors.AsType[*lab.RefusedError](err); refused {
		return "", nil
	}
	return what, err
}

func (w *work) submit(ctx context.Context, _ lab.Application) (string, error) {
	if len(w.truth.Applications) >= mostApplications {
		return "", nil
	}
	name := fmt.Sprintf("job%d", len(w.users))
	submit := scenario.Submit{
		Application: name, Queue: pick(w, leaves), User: pick(w, []string{"ann", "bob", "cy", "dee"}),
		Requests: []scenario.Containers{w.containers(name)},
	}
	if w.random.IntN(2) == 0 {
		submit.AM = amounts(amSize)
	}
	w.users[name] = submit.User
	return name + " to " + submit.Queue, w.manager.Submit(ctx, lab.Submission{Submit: submit, Attempts: 2})
}

func (w *work) containers(application string) scenario.Containers {
	shape := pick(w, shapes)
	w.asked[application] = append(w.asked[application], shape)
	containers := scenario.Containers{Count: 1 + w.random.IntN(4), Resources: amounts(shape)}
	switch {
	case w.fair:
	case shape[2] > 0:
		containers.Label = gpuLabel
	case w.random.IntN(3) == 0:
		containers.Label = sharedLabel
	}
	return containers
}

func (w *work) kill(ctx context.Context, a lab.Application) (string, error) {
	return a.Name, w.manager.Apply(ctx, scenario.Kill{Application: a.Name})
}

// unregister leaves an ApplicationMaster with a container lingering.
func (w *work) unregister(ctx context.Context, a lab.Application) (string, error) {
	if a.State != "RUNNING" {
		return "", nil
	}
	return a.Name, w.manager.Unregister(ctx, a.Name, "SUCCEEDED", "")
}

// exit ends an ApplicationMaster that lingers, or seldom one that runs.
func (w *work) exit(ctx context.Context, a lab.Application) (string, error) {
	if i := slices.IndexFunc(w.truth.Applications, func(a lab.Application) bool { return a.State == "FINISHING" }); i >= 0 {
		name := w.truth.Applications[i].Name
		return name, w.manager.ExitAM(ctx, name, 0, "")
	}
	hasAM := func(claim lab.Claim) bool {
		return claim.Application == a.Name && claim.Kind == lab.Allocated && claim.AM
	}
	if w.random.IntN(3) > 0 || !slices.ContainsFunc(w.truth.Claims, hasAM) {
		return "", nil
	}
	return a.Name, w.manager.ExitAM(ctx, a.Name, 1, "")
}

// move is refused for an application that lingers, and under Fair where it would take a queue past its maximum.
func (w *work) move(ctx context.Context, a lab.Application) (string, error) {
	leaf := pick(w, slices.DeleteFunc(slices.Clone(leaves), func(leaf string) bool { return leaf == a.Queue }))
	return unlessRefused(a.Name+" to "+leaf, w.manager.Apply(ctx, scenario.Move{Application: a.Name, Queue: leaf}))
}

func (w *work) request(ctx context.Context, a lab.Application) (string, error) {
	return a.Name, w.manager.Apply(ctx, scenario.Request{Application: a.Name, Containers: w.containers(a.Name)})
}

func (w *work) release(ctx context.Context, a lab.Application) (string, error) {
	return a.Name, w.manager.Apply(ctx, scenario.Release{Application: a.Name, Count: 1 + w.random.IntN(2)})
}

func (w *work) refresh(ctx context.Context, _ lab.Application) (string, error) {
	if w.fair {
		return "", nil
	}
	configuration := w.random.IntN(2)
	return fmt.Sprint(configuration), w.manager.Refresh(ctx, capacityXML(configuration))
}

// preempt takes two rounds, since Capacity's first only warns. A round can fail in Hadoop, which then skips it too.
func (w *work) preempt(ctx context.Context, _ lab.Application) (string, error) {
	return unlessRefused("twice", errors.Join(w.manager.Preempt(ctx), w.manager.Preempt(ctx)))
}

// relabel takes a node to another partition, or back. One is away at a time.
func (w *work) relabel(ctx context.Context, _ lab.Application) (string, error) {
	node := pick(w, nodeNames())
	label := pick(w, slices.DeleteFunc([]string{"", gpuLabel, sharedLabel}, func(label string) bool { return label == homeLabel(node) }))
	for away := range w.relabelled {
		node, label = away, homeLabel(away)
	}
	if clear(w.relabelled); label != homeLabel(node) {
		w.relabelled[node] = label
	}
	return fmt.Sprintf("%s to %q", node, label), w.manager.Apply(ctx, scenario.Relabel{Nodes: []string{node}, Label: label})
}

// mark takes a node down, or brings it back. One is down at a time, so some node always has GPUs.
func (w *work) mark(ctx context.Context, _ lab.Application) (string, error) {
	node, state := pick(w, nodeNames()), pick(w, []scenario.NodeState{scenario.Lost, scenario.Unhealthy})
	for down := range w.down {
		node, state = down, scenario.Running
	}
	if clear(w.down); state != scenario.Running {
		w.down[node] = state
	}
	return node + " " + string(state), w.manager.Apply(ctx, scenario.Mark{Nodes: []string{node}, State: state})
}

func (w *work) offer(ctx context.Context, _ lab.Application) (string, error) {
	node := pick(w, nodeNames())
	return node, w.manager.Offer(ctx, node)
}

// round gives a request without a label the missed offers after which it may borrow.
func (w *work) round(ctx context.Context, _ lab.Application) (string, error) {
	return "of heartbeats", w.manager.Heartbeat(ctx)
}

// observe reads the truth, and returns it as one list of claims.
func (w *work) observe(ctx context.Context) (state, error) {
	var err error
	if w.truth, err = w.manager.Truth(ctx); err != nil {
		return nil, err
	}
	// The scheduler keeps its applications in an order that depends on the clock.
	slices.SortFunc(w.truth.Applications, func(a, b lab.Application) int { return strings.Compare(a.ID, b.ID) })
	return newState(w.truth, w.down), nil
}
