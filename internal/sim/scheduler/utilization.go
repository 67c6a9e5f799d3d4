package scheduler

import (
	"fmt"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	gpuModel  = "Simulated GPU"
	gpuMemory = 80 << 30
	// These keep a scenario with an absurd node or cluster from filling the memory. Such a one has no devices.
	maxGPUs        = 256
	maxClusterGPUs = 1_000_000
)

// containerUse is what a node's containers use by the scenario's word. An AM uses nothing.
func (n *node) containerUse() cluster.Optional[cluster.ContainerUse] {
	var use cluster.ContainerUse
	for _, c := range n.containers {
		share := c.ask.utilization
		if !share.Known && !c.ask.isAM() {
			return cluster.Optional[cluster.ContainerUse]{}
		}
		use.MemoryBytes += math.Round(share.Value*float64(c.ask.size[resource.Memory])) * resource.Mebibyte
		use.VCores += share.Value * float64(c.ask.size[resource.VCores])
	}
	return cluster.Some(use)
}

// exportGPUNodes gives the readings that the snapshot's nodes would.
func (s *Scheduler) exportGPUNodes(snapshot *cluster.Snapshot) []cluster.GPUNode {
	nodes := snapshot.NodesWithGPUs()
	position, _ := s.config.Types.Index(cluster.GPUResource)
	for i := range nodes {
		nodes[i].Status = cluster.GPUNodeAnswering
		n := s.nodesByName[nodes[i].ID]
		if n.size[position] > maxGPUs || s.size[position] > maxClusterGPUs {
			continue
		}
		n.assignGPUs(position)
		for minor, holder := range n.gpus {
			nodes[i].Devices = append(nodes[i].Devices, exportGPU(n, minor, holder))
		}
	}
	return nodes
}

// assignGPUs gives new containers the lowest free devices, as GpuResourceAllocator does. Scheduling does not need
// them, so this waits for a snapshot. Under the default calculator a node can be short of devices.
func (n *node) assignGPUs(position int) {
	if n.gpus == nil {
		n.gpus = make([]*container, n.size[position])
	}
	for minor, holder := range n.gpus {
		if holder != nil && holder.gone {
			n.gpus[minor] = nil
		}
	}
	for _, c := range n.containers {
		if slices.Contains(n.gpus, c) {
			continue
		}
		missing := c.ask.size[position]
		for minor, holder := range n.gpus {
			if holder == nil && missing > 0 {
				n.gpus[minor] = c
				missing--
			}
		}
	}
}

func exportGPU(n *node, minor int, holder *container) cluster.GPUDevice {
	device := cluster.GPUDevice{
		UUID: fmt.Sprintf("GPU-%08x-0000-0000-0000-%012x", n.index, minor), Model: gpuModel,
		MinorNumber: cluster.Some(int64(minor)), Utilization: cluster.Some(0.0),
		MemoryTotalBytes: cluster.Some[float64](gpuMemory),
	}
	if holder != nil {
		device.Application, device.Utilization = holder.ask.app.id(), holder.ask.utilization
	}
	if device.Utilization.Known {
		device.MemoryUsedBytes = cluster.Some(math.Round(device.Utilization.Value * gpuMemory))
	}
	return device
}
