package reply

import "io"

// LastReservation is the one reservation whose node the Capacity Scheduler names, in its CapacitySchedulerHealthInfo.
type LastReservation struct {
	// Both are "N/A" before the first. Queue is a full path, or only the last part.
	Node, Queue string
}

// DecodeLastReservation reads nothing else of the reply to /ws/v1/cluster/scheduler.
func DecodeLastReservation(body io.Reader) (last LastReservation, err error) {
	_, err = newDecoder(body).decodeMember("scheduler", func(d *decoder) {
		d.at("schedulerInfo.health.operationsInfo", func() {
			for range d.List() {
				if name, found := d.lastOperation(); name == "last-reservation" {
					last = found
				}
			}
		})
	})
	return last, err
}

func (d *decoder) lastOperation() (name string, place LastReservation) {
	for key := range d.Object() {
		switch string(key) {
		case "operation":
			name = d.Text()
		case "nodeId":
			place.Node = d.Text()
		case "queue":
			place.Queue = d.queuePath()
		}
	}
	return name, place
}
