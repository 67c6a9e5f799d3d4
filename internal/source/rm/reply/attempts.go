package reply

import (
	"io"
)

// DecodeAttemptStart reads the reply to /ws/v1/cluster/apps/ID/appattempts, and returns when the latest attempt
// started, in milliseconds since 1970. That is 0 if there is none.
func DecodeAttemptStart(body io.Reader) (started int64, err error) {
	_, err = decodeList(body, "appAttempts", "appAttempt", func(d *decoder) {
		for key := range d.Object() {
			if string(key) == "startTime" {
				started = max(started, d.count().Value)
			}
		}
	})
	return started, err
}
