package cluster

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Account is what the scheduler says that one application has used so far. Its amounts are not counters:
// a move takes them to another queue, and a failover loses part of them.
//
// Its times are by the scheduler's clock, and zero where they are not known.
type Account struct {
	ID, Name, User, Type string
	Tags                 []string
	// Queue is the full path of its leaf. If that cannot be told, it is the name that the application gives.
	Queue string
	// Label is the partition that an ended application named for its containers, or empty. A request can name another.
	Label string
	// Epoch is when the ResourceManager that gave the account became active.
	Epoch time.Time
	// Hidden is true if access control keeps the caller from viewing the application. It then has no times.
	Hidden bool
	// FinalStatus is in lower case, and empty until the application has ended.
	FinalStatus string
	// Launched is the first ApplicationMaster's launch, which an Unmanaged one never has.
	Submitted, Launched time.Time
	Unmanaged           bool
	// Time is the moment of the account, or the application's end.
	Time time.Time
	// HeldMemory is in MiB. An application that has ended holds some until its ApplicationMaster exits.
	HeldMemory int64
	// Consumed is in resource-seconds, and PreemptedSeconds is the part of it that preempted containers had.
	Consumed, PreemptedSeconds resource.Vector
	// Preempted is the size of the preempted containers, in memory and vcores.
	Preempted           [resource.FirstCustom]int64
	PreemptedContainers int64

	// State is the scheduler's, in lower case. Cause is empty until it has ended.
	State    string
	Cause    outcome.Cause
	Attempts int
	// Diagnostics is what Hadoop said of an end that was no success. AMNode and AMLogsURL are of the last attempt.
	Diagnostics, AMNode, AMLogsURL string
}

// Amounts are by resource name, in base units. Unlike a Vector, they outlast a change of the cluster's types.
type Amounts map[string]float64

// Ended reports whether the application has ended.
func (a *Account) Ended() bool { return a.FinalStatus != "" }

// The names of SourceEnded and SourcePages.
const (
	EndedSourceName = "ended_apps"
	PagesSourceName = "app_pages"
)

// RejoinLimit is how long a NodeManager looks for a ResourceManager: yarn.resourcemanager.connect.max-wait.ms.
const RejoinLimit = 15 * time.Minute

// Epoch is when the active ResourceManager became active, or zero if that is not known.
func (s *Snapshot) Epoch() time.Time {
	var latest time.Time
	for _, manager := range s.ResourceManagers {
		if manager.Active && manager.Started.Value.After(latest) {
			latest = manager.Started.Value
		}
	}
	return latest
}
