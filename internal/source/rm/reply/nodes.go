package reply

import (
	"io"
	"math"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Nodes is the reply to /ws/v1/cluster/nodes.
type Nodes struct {
	Header
	Nodes []Node
}

// Node is one entry of the reply, which is Hadoop's NodeInfo.
type Node struct {
	ID, Rack, Partition, HTTPAddress string
	State                            cluster.NodeState
	HealthReport                     string
	Containers                       cluster.Optional[int64]
	// These are the NodeManager's report of its opportunistic containers.
	OpportunisticRunning, OpportunisticQueued, OpportunisticGiB, OpportunisticVCores cluster.Optional[int64]
	// These are nil from an old ResourceManager.
	TotalResource, UsedResource, AvailableResource resource.Vector
	// PhysicalMemoryBytes and CPUUsage are the whole host's, from resourceUtilization. CPUUsage is in cores.
	PhysicalMemoryBytes, CPUUsage cluster.Optional[float64]
	// ContainersMemoryBytes and ContainersCPUUsage are its containers' together. ContainersCPUUsage is in vcores.
	ContainersMemoryBytes, ContainersCPUUsage cluster.Optional[float64]
	// Used and Available hold memory and vcores, which is all that an old ResourceManager gives.
	// They read 0 on a node that the scheduler does not have.
	Used, Available [resource.FirstCustom]int64
}

// DecodeNodes reads the reply to /ws/v1/cluster/nodes.
func DecodeNodes(body io.Reader) (*Nodes, error) {
	var nodes []*Node
	header, err := decodeList(body, "nodes", "node", func(d *decoder) {
		if node := d.node(); node.ID != "" {
			d.ChargeMemory(int(unsafe.Sizeof(node)))
			nodes = append(nodes, &node)
		}
	})
	return ifWhole(&Nodes{Header: header, Nodes: values(nodes)}, err)
}

func (d *decoder) node() Node {
	unknown := [...]int64{resource.Unknown, resource.Unknown}
	node := Node{Partition: cluster.DefaultPartition, Used: unknown, Available: unknown}
	for key := range d.Object() {
		switch string(key) {
		case "id":
			node.ID = d.Text()
		case "nodeHTTPAddress":
			node.HTTPAddress = d.Text()
		case "rack":
			node.Rack = d.Text()
		case "state":
			node.State = cluster.NodeState(d.lowerCase())
		case "healthReport":
			node.HealthReport = d.Message()
		case "nodeLabels":
			for range d.List() {
				node.Partition = d.partition()
			}
		case "numContainers":
			node.Containers = d.count()
		case "numRunningOpportContainers":
			node.OpportunisticRunning = d.count()
		case "numQueuedContainers":
			node.OpportunisticQueued = d.count()
		case "usedMemoryOpportGB":
			node.OpportunisticGiB = d.count()
		case "usedVirtualCoresOpport":
			node.OpportunisticVCores = d.count()
		case "totalResource":
			node.TotalResource = d.vector()
		case "usedResource":
			node.UsedResource = d.vector()
		case "availableResource":
			node.AvailableResource = d.vector()
		case "usedMemoryMB":
			node.Used[resource.Memory] = d.amount()
		case "usedVirtualCores":
			node.Used[resource.VCores] = d.amount()
		case "availMemoryMB":
			node.Available[resource.Memory] = d.amount()
		case "availableVirtualCores":
			node.Available[resource.VCores] = d.amount()
		case "resourceUtilization":
			d.utilization(&node)
		}
	}
	return node
}

func (d *decoder) utilization(node *Node) {
	for key := range d.Object() {
		switch string(key) {
		case "nodePhysicalMemoryMB":
			node.PhysicalMemoryBytes = d.mebibytes()
		case "nodeCPUUsage":
			node.CPUUsage = d.number()
		case "aggregatedContainersPhysicalMemoryMB":
			node.ContainersMemoryBytes = d.mebibytes()
		case "containersCPUUsage":
			node.ContainersCPUUsage = d.number()
		}
	}
}

// mebibytes reads a size in MiB as bytes.
func (d *decoder) mebibytes() cluster.Optional[float64] {
	size := d.number()
	size.Value = math.Round(size.Value * (1 << 20))
	return size
}
