package cluster

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// GPUResource is the name of the resource that Hadoop's GPU plugin manages.
const GPUResource = "yarn.io/gpu"

// GPUNodeState says whether a NodeManager tells of its GPUs.
type GPUNodeState string

// The states of a GPUNode. Only one that is answering has devices.
const (
	// GPUNodePending has not been asked yet, or its last answer is too old.
	GPUNodePending   GPUNodeState = "pending"
	GPUNodeAnswering GPUNodeState = "answering"
	GPUNodeFailing   GPUNodeState = "failing"
	// GPUNodeGivenUp has stopped running nvidia-smi until it restarts.
	GPUNodeGivenUp GPUNodeState = "given_up"
)

// GPUNodeStates lists every state.
func GPUNodeStates() []GPUNodeState {
	return []GPUNodeState{GPUNodePending, GPUNodeAnswering, GPUNodeFailing, GPUNodeGivenUp}
}

// GPUNode is a node that has GPUs, with its latest reading.
type GPUNode struct {
	*Node
	Status GPUNodeState
	GPUReading
}

// GPUReading is what a NodeManager says of its GPUs at one moment.
type GPUReading struct {
	// Time is when it was asked for.
	Time    time.Time
	Devices []GPUDevice
	// Unplaced has an application's ID for each GPU that it holds among the Devices without an Application.
	// Hadoop 3.5.0 does not say which those are.
	Unplaced []string
}

// GPUDevice is one GPU.
type GPUDevice struct {
	// UUID and Model are empty for a device that the NodeManager's configuration lists.
	UUID, Model string
	MinorNumber Optional[int64]
	// Utilization is from 0 to 1.
	Utilization                       Optional[float64]
	MemoryUsedBytes, MemoryTotalBytes Optional[float64]
	// PossibleMIG is true if Utilization is unknown because the device read a 0 that may stand for "not available", as it does in MIG mode.
	PossibleMIG bool
	// Application is the ID of the application that is known to hold it, or empty.
	Application string
}

// GPUs is the number of GPUs in a vector of the snapshot, or 0 if that is not known.
func (s *Snapshot) GPUs(amounts resource.Vector) int64 {
	position, declared := s.Types.Index(GPUResource)
	if !declared {
		return 0
	}
	amount, _ := amounts.At(position)
	return amount
}

// NodesWithGPUs lists the nodes that have GPUs and can have containers, as yet without readings.
func (s *Snapshot) NodesWithGPUs() []GPUNode {
	var nodes []GPUNode
	for i := range s.Nodes.Value {
		node := &s.Nodes.Value[i]
		if node.State.Scheduled() && s.GPUs(node.Capacity) > 0 {
			nodes = append(nodes, GPUNode{Node: node, Status: GPUNodePending})
		}
	}
	return nodes
}
