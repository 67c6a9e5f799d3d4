package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func perNodeSpec() collectorSpec {
	return collectorSpec{
		Info:  Info{Name: "per-node", Help: "Each node's capacity, allocation, utilisation and health."},
		needs: cluster.SourceNodes,
		tables: []anyTable{
			nodeResourcesTable(),
			table[*cluster.Node]{
				Labels: []string{"node", "partition"},
				Each: func(s *scrape, emit emitter[*cluster.Node]) {
					for i := range s.Nodes.Value {
						node := &s.Nodes.Value[i]
						emit(node, labelValues{node.ID, node.Partition})
					}
				},
				Rows: []row[*cluster.Node]{
					metric.Gauge("yarn_node_healthy",
						"Whether the node is running, and so takes containers.",
						"`nodes` state",
						func(n *cluster.Node) value { return boolValue(cluster.Some(n.State == cluster.NodeRunning)) }),
					metric.Gauge("yarn_node_allocated_containers",
						"Containers on the node.",
						"`nodes` numContainers",
						func(n *cluster.Node) value { return count(n.Containers) }),
				},
			},
			metric.InfoTable("yarn_node_info",
				"The node's rack and state, and why it is not healthy.",
				"`nodes` rack, state, healthReport",
				[]string{"node", "partition", "rack", "state", "health_report"},
				func(s *scrape, emit func(labelValues)) {
					for _, node := range s.Nodes.Value {
						emit(labelValues{node.ID, node.Partition, node.Rack, string(node.State), node.HealthReport})
					}
				}),
		},
	}
}

// nodeResource is one resource of one node.
type nodeResource struct {
	resourceAt
	*cluster.Node
}

func nodeResourcesTable() anyTable {
	return table[nodeResource]{
		Labels: []string{"node", "partition", "resource"},
		Each: func(s *scrape, emit emitter[nodeResource]) {
			for i := range s.Nodes.Value {
				node := &s.Nodes.Value[i]
				for _, r := range s.resources {
					if r.position < resource.FirstCustom || r.in(node.Capacity).Value != 0 || r.in(node.Allocated).Value != 0 {
						emit(nodeResource{r, node}, labelValues{node.ID, node.Partition, r.Name})
					}
				}
			}
		},
		Rows: []row[nodeResource]{
			metric.Gauge("yarn_node_capacity_resources",
				"The node's size.",
				"`nodes` totalResource, or used + available",
				func(r nodeResource) value { return r.in(r.Capacity) }),
			metric.Gauge("yarn_node_allocated_resources",
				"Resources held by the node's containers.",
				"`nodes` usedResource",
				func(r nodeResource) value { return r.in(r.Allocated) }),
			metric.Gauge("yarn_node_free_resources",
				"Resources not allocated on the node. Negative if it is overcommitted.",
				"`nodes` availableResource",
				func(r nodeResource) value { return r.in(r.Free) }),
			metric.Gauge("yarn_node_utilized_resources",
				"Memory and cores in use on the host, as it measures them.",
				"`nodes` nodePhysicalMemoryMB, nodeCPUUsage",
				func(r nodeResource) value {
					switch r.position {
					case resource.Memory:
						return value(r.UtilizedMemoryBytes)
					case resource.VCores:
						return value(r.UtilizedCores)
					}
					return value{}
				}),
		},
	}
}
