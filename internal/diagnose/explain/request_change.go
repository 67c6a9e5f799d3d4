package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// bestCandidate finds the change to a request that leaves the least in its way, if the nodes are what stops it.
// A request that only has to wait for room is changed only if that starts it at once.
func (v *leafView) bestCandidate(d wait.Demand) candidate {
	best := candidate{Demand: d}
	if !best.lacksRoom() {
		best.contested = len(d.Obstacles) > 0 && v.contested(best)
		return best
	}
	if d.Need == nil || !v.Nodes.Known {
		return best
	}
	impossible := best.LacksNodes()
	for _, request := range v.alternatives(d) {
		tried := candidate{Demand: d, change: v.difference(d, request)}
		tried.Partition, tried.Need, tried.Request = request.Partition, request.Size, &request
		tried.Obstacles = v.inspector.Try(v.leaf, d.Application, request)
		tried.contested = !tried.lacksRoom() && v.contested(tried)
		if (impossible || !tried.lacksRoom()) && v.cost(tried) < v.cost(best) {
			best = tried
		}
	}
	return best
}

// cost orders candidates: one that starts at once, one that needs an administrator, one that waits, and one that cannot.
func (v *leafView) cost(a candidate) int {
	switch {
	case a.LacksNodes():
		return 4
	case a.lacksRoom():
		return 3
	case !v.canAccess(v.leaf, a.Partition):
		return 2
	case a.Meets(wait.ClassLimit):
		return 1
	}
	return 0
}

// alternatives lists other requests, those that keep more of the original first.
func (v *leafView) alternatives(d wait.Demand) (requests []cluster.Request) {
	relaxed := cluster.Request{Partition: d.Partition, Size: d.Need, Containers: max(d.Containers, 1)}
	if d.Request != nil && d.Request.Strict {
		requests = append(requests, relaxed)
	}
	var others []cluster.Request
	if d.Meets(wait.ClassNodes) {
		for _, partition := range v.Partitions {
			// A request without a label gets the queue's default one.
			unreachable := partition.Name == cluster.DefaultPartition && v.leaf.Settings.DefaultLabel != ""
			if partition.Name != d.Partition && !unreachable {
				elsewhere := relaxed
				elsewhere.Partition = partition.Name
				requests, others = append(requests, elsewhere), append(others, elsewhere)
			}
		}
	}
	if !d.Whole || !d.Meets(wait.ClassNodes) && !d.Has(wait.ReasonFragmented) {
		return requests
	}
	whenEmpty := func(node *cluster.Node) resource.Vector { return node.Capacity }
	now := func(node *cluster.Node) resource.Vector { return node.Free }
	// Another label and a smaller size are advised together only if no label alone has a node that is large enough.
	if slices.ContainsFunc(others, func(other cluster.Request) bool { return slices.Equal(v.largestPart(other, whenEmpty), d.Need) }) {
		others = nil
	}
	for _, request := range append([]cluster.Request{relaxed}, others...) {
		for _, space := range []func(*cluster.Node) resource.Vector{whenEmpty, now} {
			if size := v.largestPart(request, space); size != nil && !slices.Equal(size, d.Need) {
				smaller := request
				smaller.Size = size
				requests = append(requests, smaller)
			}
		}
	}
	return requests
}

// largestPart cuts a container down to the node on which most of it is left. It returns nil if each lacks a resource.
func (v *leafView) largestPart(request cluster.Request, space func(*cluster.Node) resource.Vector) (best resource.Vector) {
	step, mostKept := v.minimumAllocation(), 0.0
	for _, node := range v.healthyNodes(request.Partition) {
		size, kept := slices.Clone(request.Size), 1.0
		for _, position := range v.inspector.Enforced() {
			if room := at(space(node), position); size[position] > max(room, 0) {
				size[position] = limits.StepDown(max(room, 0), step[position])
				kept *= float64(size[position]) / float64(request.Size[position])
			}
		}
		if kept > mostKept {
			best, mostKept = size, kept
		}
	}
	return best
}

func (v *leafView) difference(d wait.Demand, request cluster.Request) *RequestChange {
	change := &RequestChange{RelaxLocality: d.Request != nil && d.Request.Strict}
	if request.Partition != d.Partition {
		change.Label = new(strings.TrimPrefix(request.Partition, cluster.DefaultPartition))
	}
	if !slices.Equal(request.Size, d.Need) {
		change.Resources = v.amounts(request.Size)
	}
	return change
}

func (v *leafView) describeChange(original wait.Demand, a candidate) string {
	var parts []string
	switch label := a.change.Label; {
	case label == nil:
	case *label == "":
		parts = append(parts, "ask without a node label")
	default:
		parts = append(parts, "ask with the node label "+*label)
	}
	if a.change.Resources != nil {
		parts = append(parts, "ask for containers of at most "+joinAmounts(a.change.Resources))
	}
	if a.change.RelaxLocality {
		parts = append(parts, "relax locality")
	}
	text := fmt.Sprintf("Change the request: %s.", strings.Join(parts, ", and "))
	if !original.LacksNodes() {
		text += " As it is, only time will help: it starts when other work ends."
	}
	return text
}

func (v *leafView) canAccess(queue *cluster.Queue, partition string) bool {
	labels := queue.Settings.Labels
	return partition == cluster.DefaultPartition || queue == v.Root ||
		slices.Contains(labels, capacity.AnyLabel) || slices.Contains(labels, partition)
}
