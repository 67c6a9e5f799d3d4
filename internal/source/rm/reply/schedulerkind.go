package reply

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// DecodeSchedulerKind tells the scheduler by the MBean of its top queue. It returns "" if the reply has none.
func DecodeSchedulerKind(body io.Reader) (kind cluster.Scheduler, err error) {
	_, err = newDecoder(body).decodeMember("beans", func(d *decoder) {
		for range d.List() {
			var name MBeanName
			hasFairShare := false
			for key := range d.Object() {
				if string(key) == "name" {
					_, name = d.mbeanName()
				}
				hasFairShare = hasFairShare || string(key) == "FairShareMB"
			}
			switch {
			case hasFairShare:
				kind = cluster.Fair
			case name.Queue == "default":
				kind = cluster.FIFO
			case name.Queue == "root" && kind == "":
				kind = cluster.Capacity
			}
		}
	})
	if err != nil {
		return "", err
	}
	return kind, nil
}
