//go:build integration

package churn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const mostApplications = 9

// Two pairs of the shapes differ only in their GPUs, so that memory and vcores prove nothing about those.
var shapes = []resource.Vector{{2048, 1, 0}, {5120, 2, 0}, {10240, 3, 0}, {2048, 1, 1}, {5120, 2, 2}, {6144, 2, 3}}

// work takes one random step at a time. Which it takes depends on the seed alone.
type work struct {
	setup
	manager *lab.RM
	random  *rand.Rand
	live    []string
	// users has the user of every application so far, and fixed marks those that stay in their queue.
	users map[string]string
	fixed map[string]bool
	// queues has the leaf of each live application.
	queues map[string]string
	// asked has the shapes that each has asked for.
	asked map[string][]resource.Vector
	// done counts the steps that the ResourceManager took, by kind, and log names all that were tried.
	done map[string]int
	log  []string
}

func newWork(s setup, manager *lab.RM, random *rand.Rand) *work {
	return &work{
		setup: s, manager: manager, random: random,
		queues: map[string]string{},
		users:  map[string]string{}, fixed: map[string]bool{}, asked: map[string][]resource.Vector{}, done: map[string]int{},
	}
}

func pick[T any](w *work, items []T) T { return items[w.random.IntN(len(items))] }

// noteApplications raises each leaf's count to the number of applications that it has now.
func (w *work) noteApplications(most map[string]int64) {
	now := map[string]int64{}
	for _, leaf := range w.queues {
		now[leaf]++
		most[leaf] = max(most[leaf], now[leaf])
	}
}

func (w *work) step(ctx context.Context) error {
	kind, err := w.attempt(ctx)
	w.log = append(w.log, kind)
	// Fair refuses a move that would take a queue past its maximum.
	if _, refused := errors.AsType[*lab.RefusedError](err); refused && w.fair && kind == "move" {
		return nil
	}
	w.done[kind]++
	return err
}

func (w *work) attempt(ctx context.Context) (kind string, err error) {
	roll := w.random.IntN(100)
	if len(w.live) < 3 || roll < 6 && len(w.live) < mostApplications {
		return "submit", w.manager.Apply(ctx, w.submit())
	}
	application := pick(w, w.live)
	switch {
	case roll < 10:
		w.live = slices.DeleteFunc(w.live, func(name string) bool { return name == application })
		delete(w.queues, application)
		return "kill", w.manager.Apply(ctx, scenario.Kill{Application: application})
	case roll < 22 && !w.fixed[application]:
		leaf := pick(w, leaves)
		if err = w.manager.Apply(ctx, scenario.Move{Application: application, Queue: leaf}); err == nil {
			w.queues[application] = leaf
		}
		return "move", err
	case roll < 30:
		return "request", w.manager.Apply(ctx, scenario.Request{Application: application, Containers: w.containers(application)})
	case roll < 44:
		return "release", w.manager.Apply(ctx, scenario.Release{Application: application, Count: 1 + w.random.IntN(2)})
	case roll < 47 && !w.fair:
		return "refresh", w.manager.Refresh(ctx, capacityXML(w.random.IntN(2)))
	case roll < 57 && !w.fair:
		// The first round only warns.
		return "preempt", errors.Join(w.manager.Preempt(ctx), w.manager.Preempt(ctx))
	}
	return "offer", w.manager.Offer(ctx, pick(w, nodeNames()))
}

func (w *work) submit() scenario.Submit {
	name := fmt.Sprintf("job%d", len(w.users))
	submit := scenario.Submit{
		Application: name, Queue: pick(w, leaves), User: pick(w, []string{"ann", "bob", "cy", "dee"}),
		Requests: []scenario.Containers{w.containers(name)},
	}
	if submit.Queue == withAMs {
		submit.AM, w.fixed[name] = amounts(resource.Vector{1024, 1, 0}), true
	}
	w.live, w.users[name], w.queues[name] = append(w.live, name), submit.User, submit.Queue
	return submit
}

func (w *work) containers(application string) scenario.Containers {
	shape := pick(w, shapes)
	w.asked[application] = append(w.asked[application], shape)
	containers := scenario.Containers{Count: 1 + w.random.IntN(4), Resources: amounts(shape)}
	if shape[2] > 0 && !w.fair {
		containers.Label = gpuLabel
	}
	return containers
}
