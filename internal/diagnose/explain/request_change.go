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

// otherRequests lists what could be asked for instead, those that keep more of the original first.
func (v *leafView) otherRequests(d wait.Demand) (requests []cluster.Request) {
	relaxed := cluster.Request{Partition: d.Partition, Size: d.Need, Containers: max(d.Containers, 1)}
	if d.Request != nil && d.Request.Strict && d.Meets(wait.ClassNodes|wait.ClassRoom) {
		requests = append(requests, relaxed)
	}
	var others []cluster.Request
	for _, partition := range v.Partitions {
		unlabelled := partition.Name == cluster.DefaultPartition
		// A request without a label gets the queue's default one.
		reachable := partition.Name != d.Partition && (!unlabelled || v.leaf.Settings.DefaultLabel == "")
		if reachable && (d.Meets(wait.ClassNodes) || unlabelled && v.leavesIdle(d) && d.Meets(^wait.ClassAdmission)) {
			elsewhere := relaxed
			elsewhere.Partition = partition.Name
			requests, others = append(requests, elsewhere), append(others, elsewhere)
		}
	}
	if !d.Whole {
		return requests
	}
	addSmaller := func(request cluster.Request, space func(*cluster.Node) resource.Vector) {
		if request.Size = v.largestPart(request, space); request.Size != nil && !slices.Equal(request.Size, d.Need) {
			requests = append(requests, request)
		}
	}
	if slices.ContainsFunc(d.Obstacles, func(o wait.Obstacle) bool { return o.Permanent && o.Class == wait.ClassMaximum }) {
		room := v.headroom(v.lineage, d.Partition, true)
		addSmaller(relaxed, func(node *cluster.Node) resource.Vector { return v.least(node.Capacity, room) })
	}
	if !d.Meets(wait.ClassNodes) && !d.Has(wait.ReasonFragmented) {
		return requests
	}
	whenEmpty := func(node *cluster.Node) resource.Vector { return node.Capacity }
	// Another label and a smaller size are advised together only if no label alone has a node that is large enough.
	fitsWhole := func(other cluster.Request) bool { return slices.Equal(v.largestPart(other, whenEmpty), d.Need) }
	if !d.Meets(wait.ClassNodes) || slices.ContainsFunc(others, fitsWhole) {
		others = nil
	}
	for _, request := range append([]cluster.Request{relaxed}, others...) {
		addSmaller(request, whenEmpty)
		addSmaller(request, func(node *cluster.Node) resource.Vector { return node.Free })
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
	switch {
	case a.change.Label != nil && v.leavesIdle(a.Demand):
		text += fmt.Sprintf(" It asks for none of what %s is for, so it can keep work that does from starting.", v.partitionName(a.Partition))
	case a.change.Label != nil && v.leavesIdle(original):
		text += " It asks for none of the label's GPUs or other special resources."
	case !original.LacksNodes() && !original.Meets(wait.ClassLimit):
		text += " As it is, only time will help: it starts when other work ends."
	}
	return text
}

func (v *leafView) canAccess(queue *cluster.Queue, partition string) bool {
	labels := queue.Settings.Labels
	return partition == cluster.DefaultPartition || queue == v.Root ||
		slices.Contains(labels, capacity.AnyLabel) || slices.Contains(labels, partition)
}
