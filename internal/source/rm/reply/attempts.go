package reply

import (
	"cmp"
	"io"
	"slices"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

// Attempt is one entry of /ws/v1/cluster/apps/ID/appattempts.
type Attempt struct {
	Number int64
	// StartTime and FinishedTime are in milliseconds since 1970.
	StartTime, FinishedTime int64
	Node, LogsLink          string
}

// DecodeAttempts reads the attempts, and puts them in order.
func DecodeAttempts(body io.Reader) (attempts []Attempt, err error) {
	_, err = decodeList(body, "appAttempts", "appAttempt", func(d *decoder) {
		var attempt Attempt
		for key := range d.Object() {
			switch string(key) {
			case "id":
				attempt.Number = d.count().Value
			case "startTime":
				attempt.StartTime = d.count().Value
			case "finishedTime":
				attempt.FinishedTime = d.count().Value
			case "nodeId":
				attempt.Node = d.Text()
			case "logsLink":
				attempt.LogsLink = d.Text()
			}
		}
		d.ChargeMemory(int(unsafe.Sizeof(attempt)))
		attempts = append(attempts, attempt)
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(attempts, func(a, b Attempt) int { return cmp.Compare(a.Number, b.Number) })
	return attempts, nil
}

// DecodeAttemptPage reads the diagnostics from /cluster/appattempt/ID, the only place that has an earlier attempt's.
func DecodeAttemptPage(body io.Reader) (string, error) {
	lines, err := readCell(body, "Diagnostics Info:")
	return outcome.Shorten(lines), err
}

// DecodeLatestAttempt reads the attempt with the highest number, which is 0 if there is none.
func DecodeLatestAttempt(body io.Reader) (Attempt, error) {
	attempts, err := DecodeAttempts(body)
	if len(attempts) == 0 {
		return Attempt{}, err
	}
	return attempts[len(attempts)-1], nil
}
