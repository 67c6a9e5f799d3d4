package series

import (
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func nodesSpec() collectorSpec {
	return collectorSpec{
		Info:   Info{Name: "nodes", Help: "Node counts, and what is free and what is really used on each partition.", Default: true},
		needs:  cluster.SourceNodes,
		tables: []anyTable{nodeCountTable(), freeSpaceTable(), opportunisticContainersTable(), opportunisticResourcesTable(), partitionUseTable()},
	}
}

func nodeCountTable() anyTable {
	return metric.GaugeTable("yarn_nodes",
		"Nodes by state: new, running, unhealthy, decommissioning, decommissioned, lost, rebooted or shutdown.",
		"`nodes` state",
		[]string{"partition", "state"},
		func(s *scrape, emit emitter[value]) {
			if !s.Nodes.Known {
				return
			}
			for _, partition := range s.Partitions {
				// The zeros let a rule see the first node of a state arrive.
				counts := map[cluster.NodeState]int{}
				for _, state := range cluster.NodeStates() {
					counts[state] = 0
				}
				for i := range s.Nodes.Value {
					if node := &s.Nodes.Value[i]; node.Partition == partition.Name {
						counts[node.State]++
					}
				}
				for _, state := range slices.Sorted(maps.Keys(counts)) {
					emit(number(counts[state]), labelValues{partition.Name, string(state)})
				}
			}
		})
}

// freeResource is one resource of what a partition has free.
type freeResource struct {
	resourceAt
	cluster.FreeSpace
}

func freeSpaceTable() anyTable {
	return table[freeResource]{
		Labels: []string{"partition", "resource"},
		Each: func(s *scrape, emit emitter[freeResource]) {
			for _, partition := range s.Partitions {
				free := s.FreeSpace(partition.Name)
				for _, r := range s.resources {
					emit(freeResource{r, free}, labelValues{partition.Name, r.Name})
				}
			}
		},
		Rows: []row[freeResource]{
			metric.Gauge("yarn_partition_free_resources",
				"Resources free on the partition's healthy nodes together.",
				"`nodes` availableResource",
				func(r freeResource) value { return r.in(r.Free) }),
			metric.Gauge("yarn_partition_largest_free_resources",
				"The most that is free on any one healthy node. No larger container can start.",
				"`nodes` availableResource",
				func(r freeResource) value { return r.in(r.Largest) }),
		},
	}
}
