package reply

import (
	"io"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Containers is the reply to /ws/v1/cluster/apps/ID/appattempts/ATTEMPT/containers.
// The reply names no units, so its Types have none: amounts are in the cluster's declared units.
type Containers struct {
	Header
	Containers []Container
}

// Container is one live container, which is Hadoop's ContainerInfo.
type Container struct {
	ID, Node string
	Priority int64
	// StartedTime is when it was allocated, in milliseconds.
	StartedTime int64
	Resources   resource.Vector
}

// DecodeContainers reads an attempt's containers.
func DecodeContainers(body io.Reader) (*Containers, error) {
	var containers Containers
	header, err := newDecoder(body).decode("", func(d *decoder, key []byte) bool {
		if string(key) != "container" {
			return false
		}
		for range d.List() {
			container := d.container()
			d.ChargeMemory(int(unsafe.Sizeof(container)) + 8*cap(container.Resources))
			containers.Containers = append(containers.Containers, container)
		}
		return true
	})
	containers.Header = header
	return ifWhole(&containers, err)
}

func (d *decoder) container() Container {
	container := Container{Resources: make(resource.Vector, len(d.types))}
	for key := range d.Object() {
		switch string(key) {
		case "containerId":
			container.ID = d.Text()
		case "assignedNodeId":
			container.Node = d.Text()
		case "priority":
			container.Priority = d.count().Value
		case "startedTime":
			container.StartedTime = d.count().Value
		case "allocatedMB":
			container.Resources[resource.Memory] = d.amount()
		case "allocatedVCores":
			container.Resources[resource.VCores] = d.amount()
		case "allocatedResources":
			for range d.WrappedList("entry") {
				container.Resources = d.allocatedResource(container.Resources)
			}
		}
	}
	return container
}

func (d *decoder) allocatedResource(amounts resource.Vector) resource.Vector {
	var kind resource.Type
	value := resource.Unknown
	for key := range d.Object() {
		switch string(key) {
		case "key":
			kind.Name = d.Text()
		case "value":
			value = d.amount()
		}
	}
	position, ok := d.position(kind)
	if !ok {
		return amounts
	}
	for len(amounts) <= position {
		amounts = append(amounts, 0)
	}
	amounts[position] = value
	return amounts
}
