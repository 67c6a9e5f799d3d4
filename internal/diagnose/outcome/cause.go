// Package outcome names the causes of an application's end.
package outcome

// Cause is why an application ended.
type Cause string

// The causes.
const (
	Succeeded Cause = "succeeded"
	BadQueue  Cause = "bad_queue"
	Unknown   Cause = "unknown"
)

// Rejected reports whether the application was never admitted to a queue.
func (c Cause) Rejected() bool { return c == BadQueue }
