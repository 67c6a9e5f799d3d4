package lab

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Apply carries out one action, and sends no heartbeat. If the ResourceManager refuses it, the error is a *RefusedError.
func (r *RM) Apply(ctx context.Context, action scenario.Action) error {
	switch a := action.(type) {
	case scenario.AddLabel:
		return r.send(ctx, "label", url.Values{"label": {a.Name}, "exclusive": {strconv.FormatBool(a.Exclusive)}}, nil)
	case scenario.Join:
		r.partitions[a.Name] = a.Label
		return r.send(ctx, "join", url.Values{"node": {a.Name}, "label": {a.Label}}, a.Resources)
	case scenario.Relabel:
		for _, node := range a.Nodes {
			r.partitions[node] = a.Label
		}
		return r.sendToNodes(ctx, "relabel", a.Nodes, url.Values{"label": {a.Label}})
	case scenario.Mark:
		return r.sendToNodes(ctx, "mark", a.Nodes, url.Values{"state": {string(a.State)}})
	case scenario.Submit:
		return r.Submit(ctx, Submission{Submit: a})
	case scenario.Request:
		return r.request(ctx, a.Application, a.Containers)
	case scenario.Release:
		return r.send(ctx, "release", url.Values{"application": {a.Application}, "count": {strconv.Itoa(a.Count)}}, nil)
	case scenario.Move:
		return r.move(ctx, a)
	case scenario.Kill:
		return r.send(ctx, "kill", url.Values{"application": {a.Application}}, nil)
	case scenario.Refresh:
		queues, err := os.ReadFile(a.File)
		if err != nil {
			return err
		}
		return r.Refresh(ctx, queues)
	}
	return fmt.Errorf("unknown action %T", action)
}

// Refresh replaces capacity-scheduler.xml and runs refreshQueues.
func (r *RM) Refresh(ctx context.Context, queues []byte) error {
	if err := writeFiles(r.Dir, map[string][]byte{queuesFile: queues}); err != nil {
		return err
	}
	return r.send(ctx, "refresh", nil, nil)
}

func (r *RM) request(ctx context.Context, application string, containers scenario.Containers) error {
	return r.send(ctx, "request", url.Values{
		"application": {application}, "count": {strconv.Itoa(containers.Count)},
		"label": {containers.Label}, "runs": {strconv.FormatInt(containers.Runs.Milliseconds(), 10)},
	}, containers.Resources)
}

func (r *RM) move(ctx context.Context, move scenario.Move) error {
	err := r.send(ctx, "move", url.Values{"application": {move.Application}, "queue": {r.queueName(move.Queue)}}, nil)
	if err == nil {
		r.queues[move.Application] = move.Queue
	}
	return err
}

func (r *RM) queueName(path string) string {
	if r.shortNames {
		return path[strings.LastIndex(path, ".")+1:]
	}
	return path
}

func (r *RM) sendToNodes(ctx context.Context, command string, nodes []string, arguments url.Values) error {
	for _, node := range nodes {
		arguments.Set("node", node)
		if err := r.send(ctx, command, arguments, nil); err != nil {
			return err
		}
	}
	return nil
}

func (r *RM) send(ctx context.Context, command string, arguments url.Values, amounts scenario.Amounts) error {
	if amounts != nil {
		vector, err := amounts.Vector(r.Types)
		if err != nil {
			return err
		}
		for position, amount := range vector {
			arguments.Set(r.amountField(position), strconv.FormatInt(amount, 10))
		}
	}
	_, err := r.driver.call(ctx, command, arguments)
	return err
}

func (r *RM) amountField(position int) string {
	if position == resource.Memory {
		return "amount.memory-mb"
	}
	return "amount." + r.Types[position].Name
}

// Offer sends one node's heartbeat, on which the scheduler may place or reserve a container.
func (r *RM) Offer(ctx context.Context, node string) error {
	return r.send(ctx, "offer", url.Values{"node": {node}}, nil)
}

// HeartbeatApplications sends a heartbeat from every application and from no node, so nothing is scheduled.
func (r *RM) HeartbeatApplications(ctx context.Context) error { return r.send(ctx, "poll", nil, nil) }

// Preempt runs one round of preemption under Options.SteppedPreemption.
func (r *RM) Preempt(ctx context.Context) error { return r.send(ctx, "preempt", nil, nil) }

// ReportUnhealthy makes a healthy node unhealthy, with a health report. A scenario.Mark makes it well again.
func (r *RM) ReportUnhealthy(ctx context.Context, node, report string) error {
	return r.send(ctx, "sicken", url.Values{"node": {node}, "report": {report}}, nil)
}
