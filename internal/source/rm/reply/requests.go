package reply

import (
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// ResourceRequest is Hadoop's ResourceRequestInfo.
// A request with locality is listed once for each host, once for each rack, and once for "*".
type ResourceRequest struct {
	Priority, AllocationRequestID int64
	// ResourceName is a host, a rack or "*". A request with a placement constraint has none.
	ResourceName        string
	Partition           string
	Capability          resource.Vector
	Containers          int64
	RelaxLocality       bool
	PlacementConstraint string
}

// resourceRequests reads the member of that name of any application.
func (d *decoder) resourceRequests() (requests []ResourceRequest) {
	for range d.List() {
		d.ChargeMemory(int(unsafe.Sizeof(ResourceRequest{})))
		requests = append(requests, d.resourceRequest())
	}
	return requests
}

func (d *decoder) resourceRequest() ResourceRequest {
	request := ResourceRequest{Partition: cluster.DefaultPartition, RelaxLocality: true}
	for key := range d.Object() {
		switch string(key) {
		case "priority":
			request.Priority = d.count().Value
		case "allocationRequestId":
			request.AllocationRequestID = d.count().Value
		case "resourceName":
			request.ResourceName = d.Text()
		case "nodeLabelExpression":
			request.Partition = d.partition()
		case "capability":
			request.Capability = d.vector()
		case "numContainers":
			request.Containers = d.count().Value
		case "relaxLocality":
			request.RelaxLocality = d.flag() != cluster.Some(false)
		case "placementConstraint":
			request.PlacementConstraint = d.Message()
		}
	}
	return request
}
