package reply

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// ErrRouter is the error for the reply of a federation's Router, which has neither the queues' MBeans nor one queue tree.
var ErrRouter = errors.New("this is a federation's Router: scrape the ResourceManager of each sub-cluster, with an exporter each")

// Info is the reply to /ws/v1/cluster/info.
type Info struct {
	Header
	Active  bool
	Version string
	// StartedOn is in milliseconds since 1970. It changes each time the ResourceManager becomes active.
	StartedOn cluster.Optional[int64]
}

// DecodeInfo reads the reply to /ws/v1/cluster/info.
func DecodeInfo(body io.Reader) (*Info, error) {
	var info Info
	var state, haState, hadoopVersion string
	var id cluster.Optional[int64]
	router := false
	header, err := newDecoder(body).decode("clusterInfo", func(d *decoder, member []byte) bool {
		if string(member) != "clusterInfo" {
			router = router || string(member) == "subCluster"
			return false
		}
		for key := range d.Object() {
			switch string(key) {
			case "subCluster":
				router = true
			case "state":
				state = d.lowerCase()
			case "haState":
				haState = d.lowerCase()
			case "id":
				id = d.count()
			case "startedOn":
				info.StartedOn = d.count()
			case "resourceManagerVersion":
				info.Version = d.Message()
			case "hadoopVersion":
				hadoopVersion = d.Message()
			}
		}
		return true
	})
	if router {
		return nil, ErrRouter
	}
	if err != nil {
		return nil, err
	}
	if state == "" && haState == "" {
		return nil, fmt.Errorf(`%w: its "clusterInfo" has no state`, ErrUnexpected)
	}
	info.Header = header
	info.StartedOn = info.StartedOn.Or(id)
	info.Version = cmp.Or(info.Version, hadoopVersion)
	// Builds from before HA have no haState.
	info.Active = haState == "active" || haState == "" && state == "started"
	return &info, nil
}
