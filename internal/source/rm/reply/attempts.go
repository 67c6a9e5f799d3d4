package reply

import "io"

// Attempt is one entry of /ws/v1/cluster/apps/ID/appattempts.
type Attempt struct {
	Number int64
	// StartTime is in milliseconds since 1970.
	StartTime int64
}

// DecodeLatestAttempt reads the attempt with the highest number, which is 0 if there is none.
func DecodeLatestAttempt(body io.Reader) (latest Attempt, err error) {
	_, err = decodeList(body, "appAttempts", "appAttempt", func(d *decoder) {
		var attempt Attempt
		for key := range d.Object() {
			switch string(key) {
			case "id":
				attempt.Number = d.count().Value
			case "startTime":
				attempt.StartTime = d.count().Value
			}
		}
		if attempt.Number >= latest.Number {
			latest = attempt
		}
	})
	return latest, err
}
