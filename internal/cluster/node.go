package cluster

import "github.com/yarnexporter/yarn_exporter/internal/resource"

// NodeState is Hadoop's state of a node, in lower case.
type NodeState string

// The states. Only a running node takes new containers.
const (
	NodeNew             NodeState = "new"
	NodeRunning         NodeState = "running"
	NodeUnhealthy       NodeState = "unhealthy"
	NodeDecommissioning NodeState = "decommissioning"
	NodeDecommissioned  NodeState = "decommissioned"
	NodeLost            NodeState = "lost"
	NodeRebooted        NodeState = "rebooted"
	NodeShutdown        NodeState = "shutdown"
)

// NodeStates lists every state.
func NodeStates() []NodeState {
	return []NodeState{NodeNew, NodeRunning, NodeUnhealthy, NodeDecommissioning, NodeDecommissioned, NodeLost, NodeRebooted, NodeShutdown}
}

// Scheduled reports whether the scheduler has the node, so that it can hold containers and counts toward its partition.
func (s NodeState) Scheduled() bool { return s == NodeRunning || s == NodeDecommissioning }

// Down reports whether the node takes no containers now, and has not been retired for good.
func (s NodeState) Down() bool { return s != NodeRunning && s != NodeDecommissioned }

// Stopped reports whether the NodeManager's process is known to have ended. A lost one may only be cut off.
func (s NodeState) Stopped() bool { return s == NodeShutdown || s == NodeDecommissioned }

// Node is one NodeManager.
type Node struct {
	// ID is the node's host and port.
	ID, Rack, Partition string
	// HTTPAddress is the host and port of its web server.
	HTTPAddress  string
	State        NodeState
	HealthReport string
	// Free is Capacity less Allocated. A reservation does not reduce it.
	Capacity, Allocated, Free resource.Vector
	Containers                Optional[int64]
	// Opportunistic containers are in none of the above.
	Opportunistic Opportunistic
	// The utilisation is what the host measures, as opposed to what the scheduler has handed out.
	UtilizedMemoryBytes, UtilizedCores Optional[float64]
	// ContainerUse is the part of that which its containers use.
	ContainerUse Optional[ContainerUse]
}

// FreeSpace is what a partition's healthy nodes have free.
type FreeSpace struct {
	// Free is the sum over the nodes, and Largest the most on any one. Two resources' Largest can be on different nodes.
	Free, Largest resource.Vector
}

// FreeSpace adds up what is free on a partition. Its vectors are nil if the nodes are not known.
func (s *Snapshot) FreeSpace(partition string) FreeSpace {
	if !s.Nodes.Known {
		return FreeSpace{}
	}
	space := FreeSpace{Free: resource.Zero(), Largest: resource.Zero()}
	for i := range s.Nodes.Value {
		if node := &s.Nodes.Value[i]; node.Partition == partition && node.State == NodeRunning {
			// An overcommitted node has nothing free, and takes nothing from the others.
			free := node.Free.Max(resource.Zero())
			space.Free, space.Largest = space.Free.Add(free), space.Largest.Max(free)
		}
	}
	return space
}

// Node returns the node with an ID, or nil.
func (s *Snapshot) Node(id string) *Node {
	for i := range s.Nodes.Value {
		if s.Nodes.Value[i].ID == id {
			return &s.Nodes.Value[i]
		}
	}
	return nil
}
