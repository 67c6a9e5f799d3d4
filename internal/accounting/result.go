package accounting

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

// Result is what the accounting has to say beside one snapshot.
type Result struct {
	// Totals is nil when they are not known.
	Totals *Totals
	// Sources are the accounting's own.
	Sources []cluster.SourceStatus
	// Ledger is known if there is one, with or without an active ResourceManager.
	Ledger cluster.Optional[LedgerStatus]
}

// Totals are what the applications have used since the exporter started.
type Totals struct {
	// Queues is by path, and a parent includes its children. A queue that has used nothing has no entry.
	Queues map[string]*QueueTotals
	// LongestWait is by path, among the applications that wait now: the longest wait since one last had a worker.
	LongestWait map[string]time.Duration
	// Users is by user and leaf.
	Users map[UserQueue]cluster.Amounts
	// PagesUnread has the queues whose preempted custom resources wait for an application's page.
	PagesUnread map[string]bool
	// PreemptedUnseen has the queues that may have lost containers which no account has shown. Either ACLs keep their
	// applications out of the list, or this is the first reading, which is all that --once has.
	PreemptedUnseen map[string]bool
	// PreemptedBefore is by queue what was lost before the exporter started. It is only looked for where the scheduler's
	// own totals are of no use, and is nil unless the ResourceManager retained every application.
	PreemptedBefore map[string]*QueueTotals
	// Incomplete is true once an application of the active ResourceManager has been evicted unread, or kept out of its list.
	Incomplete bool
	Missed     Missed
}

// AutoCreatedSuffix follows a queue's path to name its auto-created children together.
const AutoCreatedSuffix = ".*"

// UserQueue is one user in one leaf.
type UserQueue struct{ User, Queue string }

// Failure is one way in which applications end badly.
type Failure struct {
	Cause outcome.Cause
	Kind  outcome.Kind
}

// QueueTotals is one queue's part of the Totals.
type QueueTotals struct {
	Consumed, Preempted, PreemptedSeconds cluster.Amounts
	PreemptedContainers                   int64
	// Ended counts applications by final status.
	Ended map[string]int64
	// Failures counts by cause those that did not succeed.
	Failures  map[Failure]int64
	Wait, Run Durations
}

// Missed counts the applications of which something could not be counted, by cause.
type Missed struct {
	Evicted, Hidden, PageUnread int64
}

// Durations is a histogram of durations, in seconds.
type Durations struct {
	// Bounds are the buckets' upper bounds. Counts has how many durations are at most each.
	Bounds []float64
	Counts []uint64
	Count  uint64
	Sum    float64
}

// LedgerStatus is the state of the file that keeps each application's usage.
type LedgerStatus struct {
	// Err says why it cannot be opened or written, or gets no readings.
	Err error
	// Written is the time of the latest write since the exporter started.
	Written cluster.Optional[time.Time]
}
