package capture

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

func (b *builder) state() *scenario.State {
	state := &scenario.State{}
	for _, p := range b.Partitions {
		if p.Name != cluster.DefaultPartition {
			exclusive := p.Exclusive.Value || !p.Exclusive.Known
			state.Labels = append(state.Labels, scenario.AddLabel{Name: p.Name, Exclusive: exclusive})
		}
	}
	for _, n := range b.nodes {
		state.Nodes = append(state.Nodes,
			scenario.Join{Name: n.ID, Label: label(n.Partition), Resources: b.amounts(n.Capacity)})
	}
	leaves := map[string]*cluster.Queue{}
	for q := range b.Root.All() {
		leaves[q.Path] = q
		if q.Leaf && q.AutoCreated {
			state.Queues = append(state.Queues, scenario.CreateQueue{Path: q.Path})
		}
	}
	for _, app := range b.applications {
		state.Applications = append(state.Applications, scenario.Recover{
			Application: app.ID, Queue: app.Queue, User: cmp.Or(app.User, scenario.DefaultUser), Type: typeOf(app),
			Admission: app.admission, InactiveUser: len(app.Requests) > 0 && isInactive(app.User, leaves[app.Queue]),
			Containers: b.containerSets(app, leaves[app.Queue]),
		})
	}
	state.Unseen = b.unseen.notes(b.applications)
	return state
}

func isInactive(user string, leaf *cluster.Queue) bool {
	return slices.ContainsFunc(leaf.Users,
		func(u cluster.User) bool { return u.Name == user && u.Asking == cluster.Some(false) })
}

// typeOf is never blank, which a submitter may choose and a scenario does not allow.
func typeOf(app *application) string { return cmp.Or(strings.TrimSpace(app.Type), "YARN") }

func label(partition string) string {
	if partition == cluster.DefaultPartition {
		return ""
	}
	return partition
}

func (b *builder) amounts(v resource.Vector) scenario.Amounts {
	amounts := scenario.Amounts{}
	for i, kind := range b.Types {
		value, _ := v.At(i)
		if i == resource.Memory {
			kind.Unit = ""
		}
		if value > 0 {
			amounts[kind.Name] = scenario.Amount{Value: value, Unit: kind.Unit}
		}
	}
	return amounts
}

// prioritized is a set of containers on its way into the order of priority.
type prioritized struct {
	scenario.ContainerSet
	size     resource.Vector
	priority int64
}

func (b *builder) containerSets(app *application, leaf *cluster.Queue) []scenario.ContainerSet {
	var all []prioritized
	unlabeled := app.unlabeledPriorities()
	for _, c := range app.containers {
		set := scenario.ContainerSet{AM: c.am, Label: label(askedPartition(c, leaf, unlabeled)), Running: []string{c.node.ID}}
		all = append(all, prioritized{set, c.size, c.priority})
	}
	lacksAM := app.lacksAM()
	for i, request := range app.Requests {
		if b.Partition(request.Partition) == nil {
			b.unseen.unknownLabels++
			continue
		}
		set := scenario.ContainerSet{
			Label: label(request.Partition), Pending: int(min(request.Containers, scenario.MaxPending)),
			Reserved: app.reserved[i], Constrained: request.Strict || request.Constraint != "",
		}
		if lacksAM && request.Priority == amPriority && request.Containers == 1 {
			set.AM, lacksAM = true, false
		}
		all = append(all, prioritized{set, request.Size, request.Priority})
	}
	slices.SortStableFunc(all, func(x, y prioritized) int { return cmp.Compare(x.order(), y.order()) })

	var sets []scenario.ContainerSet
	for i, next := range all {
		if i == 0 || !next.continues(all[i-1]) {
			sets = append(sets, scenario.ContainerSet{Resources: b.amounts(next.size), Label: next.Label, AM: next.AM})
		}
		last := &sets[len(sets)-1]
		last.Running, last.Reserved = append(last.Running, next.Running...), append(last.Reserved, next.Reserved...)
		last.Pending, last.Constrained = min(last.Pending+next.Pending, scenario.MaxPending), next.Constrained
	}
	return sets
}

func (p prioritized) order() int64 {
	if p.AM {
		return math.MinInt64
	}
	return p.priority
}

func (p prioritized) continues(before prioritized) bool {
	return !p.AM && !before.AM && p.priority == before.priority && p.Label == before.Label &&
		equal(p.size, before.size) && (before.Pending == 0 || p.Constrained == before.Constrained)
}

// unlabeledPriorities are those at which the application holds or asks for containers on the default partition.
func (app *application) unlabeledPriorities() map[int64]bool {
	unlabeled := map[int64]bool{}
	for _, c := range app.containers {
		unlabeled[c.priority] = unlabeled[c.priority] || c.node.Partition == cluster.DefaultPartition
	}
	for _, request := range app.Requests {
		unlabeled[request.Priority] = unlabeled[request.Priority] || request.Partition == cluster.DefaultPartition
	}
	return unlabeled
}

// askedPartition tells a container that has borrowed its node's partition, which is the first to be preempted.
// The ResourceManager does not say so, but the queue's access can, or a request or a container at the same priority.
func askedPartition(c container, leaf *cluster.Queue, unlabeled map[int64]bool) string {
	labels := leaf.Settings.Labels
	if !slices.Contains(labels, capacity.AnyLabel) && !slices.Contains(labels, c.node.Partition) {
		return cluster.DefaultPartition
	}
	if unlabeled[c.priority] {
		return cluster.DefaultPartition
	}
	return c.node.Partition
}
