package wait

import (
	"net"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// locality proves that a request which does not relax locality has no room on any node that it names.
// It is permanent if none of them is a healthy node of its partition that could hold the container when empty.
func (a *analyzer) locality(d *demand, own *partitionSpace) Obstacle {
	if d.request == nil || !d.request.Strict || own.free == nil {
		return Obstacle{}
	}
	var shapes, sizes largestShapes
	for _, node := range a.namedNodes(d.request) {
		partition := a.partitionOfNode(node)
		if partition != d.Partition && (!d.mayBorrow || !a.spaces.lenders[partition]) {
			continue
		}
		if a.mayHold(node.Free, d.need) {
			return Obstacle{}
		}
		if a.mayHold(node.Capacity, d.need) {
			shapes.add(resource.Vector(a.amounts(node.Free)))
		}
		sizes.add(resource.Vector(a.amounts(node.Capacity)))
	}
	switch {
	case len(sizes) == 0:
		return Obstacle{Reason: ReasonLocality, Resource: NoResource, Permanent: true}
	case len(shapes) == 0:
		found := a.fitsNoShape(ReasonLocality, d, sizes)
		found.Permanent = found.proved()
		return found
	case a.fragmented(d, own).proved() && !d.mayBorrow:
		return Obstacle{} // No other node has room either.
	}
	return a.fitsNoShape(ReasonLocality, d, shapes)
}

// namedNodes returns the healthy nodes that a request names, by their host or by their rack.
func (a *analyzer) namedNodes(request *cluster.Request) (nodes []*cluster.Node) {
	if a.placements == nil {
		a.placements = map[string][]*cluster.Node{}
		for i := range a.Nodes.Value {
			node := &a.Nodes.Value[i]
			if node.State != cluster.NodeRunning {
				continue
			}
			for _, name := range placementNames(node) {
				a.placements[name] = append(a.placements[name], node)
			}
		}
	}
	for _, name := range slices.Concat(request.Hosts, request.Racks) {
		nodes = append(nodes, a.placements[name]...)
	}
	return nodes
}

func (a *analyzer) namesLentNode(request *cluster.Request) bool {
	return !a.Nodes.Known || slices.ContainsFunc(a.namedNodes(request), func(node *cluster.Node) bool {
		return a.spaces.lenders[node.Partition]
	})
}

// placementNames are the names by which a request can ask for a node.
// Its id is one under yarn.scheduler.include-port-in-node-name.
func placementNames(node *cluster.Node) [3]string {
	host, _, _ := net.SplitHostPort(node.ID) // An id without a port is a host already.
	return [...]string{node.ID, host, node.Rack}
}

// allows reports whether a request, which can be nil, may start on a node.
func allows(request *cluster.Request, node *cluster.Node) bool {
	if request == nil || !request.Strict {
		return true
	}
	names := placementNames(node)
	return slices.ContainsFunc(names[:], func(name string) bool {
		return slices.Contains(request.Hosts, name) || slices.Contains(request.Racks, name)
	})
}
