package reply

import (
	"io"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Diagnostics can hold a whole log. They start with Hadoop's verdict, and end with the exception.
const (
	diagnosticsHead = 2 << 10
	diagnosticsTail = 4 << 10
)

// Requests is a reply to /ws/v1/cluster/apps or /ws/v1/cluster/apps/ID, read for what the applications ask for.
type Requests struct {
	Header
	Applications []Requester
	// Size is that of a list, in bytes, without the excess of long strings.
	Size int64
}

// Requester is the part of Hadoop's AppInfo that says what an application waits for.
type Requester struct {
	ID, Name, User, Queue string
	// State and FinalStatus are in lower case.
	State, FinalStatus string
	// StartedTime is 0 if the caller may not view the application, whose requests are then left out.
	StartedTime       cluster.Optional[int64]
	RunningContainers cluster.Optional[int64]
	// Reserved holds memory and vcores.
	Reserved [resource.FirstCustom]int64
	// Diagnostics is kept only from the reply about one application.
	Diagnostics string
	Requests    []ResourceRequest
}

// Live reports whether the application is accepted or running. A gateway that drops the query lets others through.
func (r *Requester) Live() bool {
	return r.State == cluster.ApplicationAccepted || r.State == cluster.ApplicationRunning
}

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

// DecodeRequests reads a reply to /ws/v1/cluster/apps that has resourceRequests. Past a size, it gives jsonstream.ErrLimit.
func DecodeRequests(body io.Reader, maxSize int64) (*Requests, error) {
	var requests Requests
	header, err := decodeList(body, "apps", "app", func(d *decoder) {
		d.LimitSize(maxSize)
		requests.add(d, d.requester(false))
		requests.Size = d.Size()
	})
	if err != nil {
		return nil, err
	}
	requests.Header = header
	return &requests, nil
}

// DecodeApplicationRequests reads the reply to /ws/v1/cluster/apps/ID.
func DecodeApplicationRequests(body io.Reader) (*Requests, error) {
	var requests Requests
	header, err := decodeMember(body, "app", func(d *decoder) { requests.add(d, d.requester(true)) })
	if err != nil {
		return nil, err
	}
	requests.Header = header
	return &requests, nil
}

func (r *Requests) add(d *decoder, requester Requester) {
	if requester.ID != "" {
		d.ChargeMemory(int(unsafe.Sizeof(requester)))
		r.Applications = append(r.Applications, requester)
	}
}

func (d *decoder) requester(diagnostics bool) (requester Requester) {
	requester.Reserved = [...]int64{resource.Unknown, resource.Unknown}
	for key := range d.Object() {
		switch string(key) {
		case "id":
			requester.ID = d.Text()
		case "name":
			requester.Name = d.Message()
		case "user":
			requester.User = d.Text()
		case "queue":
			requester.Queue = d.queuePath()
		case "state":
			requester.State = d.lowerCase()
		case "finalStatus":
			requester.FinalStatus = d.lowerCase()
		case "startedTime":
			requester.StartedTime = d.count()
		case "diagnostics":
			if diagnostics {
				requester.Diagnostics = d.Excerpt(d.Bytes(), diagnosticsHead, diagnosticsTail)
			}
		case "runningContainers":
			requester.RunningContainers = d.count()
		case "reservedMB":
			requester.Reserved[resource.Memory] = d.amount()
		case "reservedVCores":
			requester.Reserved[resource.VCores] = d.amount()
		case "resourceRequests":
			requester.Requests = d.resourceRequests()
		}
	}
	return requester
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
