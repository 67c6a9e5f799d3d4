package reply

import (
	"io"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Workload is the reply to /ws/v1/cluster/apps, read for all that the scheduler knows of each application.
type Workload struct {
	Header
	Applications []Attempt
}

// Attempt is the part of Hadoop's AppInfo that describes an application's current attempt.
type Attempt struct {
	ID, User, Type, Queue string
	Unmanaged             bool
	Priority              int64
	// State is in lower case.
	State string
	// StartedTime and ElapsedTime are in milliseconds. They are 0 if the caller may not view the application.
	StartedTime, ElapsedTime cluster.Optional[int64]
	Diagnostics              Diagnostics
	// Usages are there without view access too, and Requests are not.
	Usages   []Usage
	Requests []ResourceRequest
}

// DecodeWorkload reads a reply to /ws/v1/cluster/apps that has resourceInfo and resourceRequests.
// It keeps only live applications, because a gateway may drop the query that asks for those.
func DecodeWorkload(body io.Reader) (*Workload, error) {
	var workload Workload
	header, err := decodeList(body, "apps", "app", func(d *decoder) {
		attempt := d.attempt()
		live := attempt.State == cluster.ApplicationAccepted || attempt.State == cluster.ApplicationRunning
		if attempt.ID != "" && live {
			d.ChargeMemory(int(unsafe.Sizeof(attempt)))
			workload.Applications = append(workload.Applications, attempt)
		}
	})
	if err != nil {
		return nil, err
	}
	workload.Header = header
	return &workload, nil
}

func (d *decoder) attempt() (attempt Attempt) {
	for key := range d.Object() {
		switch string(key) {
		case "id":
			attempt.ID = d.Text()
		case "user":
			attempt.User = d.Text()
		case "applicationType":
			attempt.Type = d.Text()
		case "queue":
			attempt.Queue = d.queuePath()
		case "state":
			attempt.State = d.lowerCase()
		case "unmanagedApplication":
			attempt.Unmanaged = d.flag().Value
		case "priority":
			attempt.Priority = d.count().Value
		case "startedTime":
			attempt.StartedTime = d.count()
		case "elapsedTime":
			attempt.ElapsedTime = d.count()
		case "diagnostics":
			attempt.Diagnostics = d.diagnostics()
		case "resourceInfo":
			attempt.Usages = d.usages(attempt.Usages)
		case "resourceRequests":
			attempt.Requests = d.resourceRequests()
		}
	}
	return attempt
}
