// Package outcome tells from an application's states and diagnostics why it ended.
//
// Diagnostics mix Hadoop's words with users': a log, an exception, a queue's name, the message of a kill.
// So the states choose which texts are possible, and a text counts only at the place where Hadoop writes it.
package outcome

import "slices"

// Cause is why an application ended. Its values are in series, reports and ledgers.
type Cause string

// The causes. Causes describes each.
const (
	Succeeded       Cause = "succeeded"
	ExitCode        Cause = "exit_code"
	CommandNotFound Cause = "command_not_found"
	Signal          Cause = "signal"
	NotUnregistered Cause = "not_unregistered"
	PhysicalMemory  Cause = "physical_memory"
	VirtualMemory   Cause = "virtual_memory"
	Localization    Cause = "localization"
	NodeLost        Cause = "node_lost"
	NodeUnhealthy   Cause = "node_unhealthy"
	Preempted       Cause = "preempted"
	AMTimeout       Cause = "am_timeout"
	LaunchFailed    Cause = "launch_failed"
	BadQueue        Cause = "bad_queue"
	QueueStopped    Cause = "queue_stopped"
	QueueFull       Cause = "queue_full"
	Token           Cause = "token"
	ReportedFailure Cause = "reported_failure"
	TooLarge        Cause = "too_large"
	KilledByUser    Cause = "killed_by_user"
	Lifetime        Cause = "lifetime"
	Unknown         Cause = "unknown"
)

// Kind groups the causes.
type Kind string

// The kinds. A rejected application never entered a queue.
const (
	KindSucceeded Kind = "succeeded"
	KindFailed    Kind = "failed"
	KindRejected  Kind = "rejected"
	KindKilled    Kind = "killed"
)

// Owner is whose trouble an ending is. It is empty if that is not shown.
type Owner string

// The owners.
const (
	Job   Owner = "job"
	Queue Owner = "queue"
	Node  Owner = "node"
)

// Row is what holds for every application that ends with one cause.
type Row struct {
	Cause Cause
	Kind  Kind
	// Owner is the usual one.
	Owner Owner
	// Summary and Advice name nobody.
	Summary, Advice string
}

// Row returns the cause's row, or that of Unknown for a cause that a later release has written.
func (c Cause) Row() Row {
	return causes[max(slices.IndexFunc(causes, func(row Row) bool { return row.Cause == c }), 0)]
}

// Rejected reports whether the application was turned away before it entered a queue.
func (c Cause) Rejected() bool { return c.Row().Kind == KindRejected }

// KindIn is the kind of one application's ending. A kill is no failure, also where its cause is not shown.
// MapReduce is the exception: it gives up on a task that is too large by killing itself.
func (c Cause) KindIn(state, finalStatus string) Kind {
	if State(state, finalStatus) == "killed" && c != TooLarge {
		return KindKilled
	}
	return c.Row().Kind
}

// Causes returns the table of causes.
func Causes() []Row { return slices.Concat(causes[1:], causes[:1]) }

// State is the one word for how an application fares. Hadoop's "finished" says only that the application unregistered.
func State(state, finalStatus string) string {
	switch {
	case finalStatus == "succeeded" || finalStatus == "ended":
		return "succeeded"
	case (state == "finished" || state == "") && (finalStatus == "failed" || finalStatus == "killed"):
		return finalStatus
	}
	return state
}
