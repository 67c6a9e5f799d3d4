package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func nodes(listed *reply.Nodes, snapshot *cluster.Snapshot) []cluster.Node {
	translate := translateREST(listed.Types, snapshot.Types)
	result := make([]cluster.Node, 0, len(listed.Nodes))
	positions := make(map[string]int, len(listed.Nodes))
	for i := range listed.Nodes {
		node := reconcileNode(&listed.Nodes[i], translate, snapshot)
		// A node that has come back can be listed among the dead as well.
		if position, seen := positions[node.ID]; !seen {
			positions[node.ID] = len(result)
			result = append(result, node)
		} else if node.State.Scheduled() {
			result[position] = node
		}
	}
	return result
}

func reconcileNode(listed *reply.Node, translate translation, snapshot *cluster.Snapshot) cluster.Node {
	node := cluster.Node{
		ID: listed.ID, Rack: listed.Rack, Partition: listed.Partition, HTTPAddress: listed.HTTPAddress,
		State: listed.State, HealthReport: listed.HealthReport,
		Capacity:            translate(listed.TotalResource),
		Allocated:           translate(listed.UsedResource),
		Free:                translate(listed.AvailableResource),
		Containers:          listed.Containers,
		UtilizedMemoryBytes: listed.PhysicalMemoryBytes,
		UtilizedCores:       listed.CPUUsage,
	}
	if ignoresLabels(snapshot) {
		node.Partition = cluster.DefaultPartition
	}
	// A node that does not measure itself reports zeros, and -1 for a CPU that it has not sampled yet.
	if node.UtilizedMemoryBytes.Known && node.UtilizedMemoryBytes.Value <= 0 {
		node.UtilizedMemoryBytes, node.UtilizedCores = cluster.Optional[float64]{}, cluster.Optional[float64]{}
	}
	if node.UtilizedCores.Value < 0 {
		node.UtilizedCores = cluster.Optional[float64]{}
	}
	if !node.State.Scheduled() {
		// The scheduler has dropped the node, so its zeros mean nothing. Only an unhealthy node still reports.
		node.Allocated, node.Free, node.Containers = nil, nil, cluster.Optional[int64]{}
		if node.State != cluster.NodeUnhealthy {
			node.UtilizedMemoryBytes, node.UtilizedCores = cluster.Optional[float64]{}, cluster.Optional[float64]{}
		}
		return node
	}
	node.ContainerUse = containerUse(listed)
	node.Opportunistic = opportunistic(listed)
	if node.Allocated == nil {
		node.Allocated = onlyBuiltIn(listed.Used, snapshot.Types)
	}
	if node.Free == nil {
		node.Free = onlyBuiltIn(listed.Available, snapshot.Types)
	}
	if node.Capacity == nil {
		node.Capacity = node.Allocated.Add(node.Free)
	}
	return node
}

// containerUse is not known of a node that measures nothing, and so reports only zeros.
func containerUse(listed *reply.Node) cluster.Optional[cluster.ContainerUse] {
	memory, vcores := listed.ContainersMemoryBytes, listed.ContainersCPUUsage
	measures := listed.PhysicalMemoryBytes.Value > 0 || memory.Value > 0
	if !measures || !memory.Known || !vcores.Known || memory.Value < 0 || vcores.Value < 0 {
		return cluster.Optional[cluster.ContainerUse]{}
	}
	return cluster.Some(cluster.ContainerUse{MemoryBytes: memory.Value, VCores: vcores.Value})
}

func opportunistic(listed *reply.Node) cluster.Opportunistic {
	result := cluster.Opportunistic{Running: listed.OpportunisticRunning, Queued: listed.OpportunisticQueued}
	if gib, vcores := listed.OpportunisticGiB, listed.OpportunisticVCores; gib.Known && vcores.Known {
		result.Held = resource.Vector{resource.Express(gib.Value, "Gi", resource.Mebi), vcores.Value}
	}
	return result
}
