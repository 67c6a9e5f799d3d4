package tracker

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Reading is the cluster at one moment.
type Reading struct {
	// Time is when the live applications were asked for, by the exporter's clock.
	Time time.Time
	// ClockAhead is by how much the ResourceManager's clock is at least ahead of that.
	ClockAhead time.Duration
	Epoch      time.Time
	Types      resource.Types
	Live       []cluster.Account
	// Ended are the applications that ended at or after Since. They were asked for after the live ones.
	// Earlier accounts of live applications may come with them, oldest first.
	Ended []cluster.Account
	Since time.Time
	// ClusterMemory is the size of the nodes together, and EndedCount the scheduler's own count of ended applications.
	ClusterMemory int64
	EndedCount    cluster.Optional[int64]
	// Unlisted is the number of live applications that access control keeps out of the list.
	Unlisted int64
	// Standings are those of the live applications, by ID.
	Standings map[string]*Standing
	// ForLedger asks for entries that have containers, and can be Placed.
	// Layout then places what no reading saw. It may be nil.
	ForLedger bool
	Layout    Layout
}

// Layout tells on which partition an application has had a resource since a time. Where it cannot, it gives Unplaced.
type Layout interface {
	// Only is the only one that is possible.
	Only(account *cluster.Account, resource string, since time.Time) string
	// Asked is the one that the application named.
	Asked(account *cluster.Account, resource string, since time.Time) string
}

// accounts lists the ended applications, and then the live ones.
func (r *Reading) accounts() []*cluster.Account {
	all := make([]*cluster.Account, 0, len(r.Ended)+len(r.Live))
	for _, accounts := range [...][]cluster.Account{r.Ended, r.Live} {
		for i := range accounts {
			all = append(all, &accounts[i])
		}
	}
	return all
}

// Entry is what one application has added since the reading before.
type Entry struct {
	// Account is the application as it is now. The entry belongs to its queue.
	Account *cluster.Account
	// From and To bound the time in which the amounts were used.
	From, To                              time.Time
	Consumed, Preempted, PreemptedSeconds cluster.Amounts
	// Recovered is true if Consumed may date from before this epoch, so that another exporter may have it too.
	Recovered bool
	// Launched and Ended are true in the one entry that first shows each.
	Launched, Ended bool
	// LostAfter is set if the application had been counted as lost. It is about when it was last read.
	LostAfter time.Time

	// Waits are nothing to go by unless WaitKnown. WaitPartial is true if more of them may have gone unseen.
	Waits                  []Wait
	WaitKnown, WaitPartial bool
	// StartedAfter is the whole wait so far, in the one entry in which the application gets going or gives up.
	StartedAfter cluster.Optional[time.Duration]
	// Containers are those that it was seen to hold or ask for.
	Containers []Containers

	// These place its usage.
	before, now           *Standing
	master                Containers
	workersOn, workersHad []string
}

// Run is the time from the first launch to the end, in the entry that has the end of an application that ran.
func (e *Entry) Run() cluster.Optional[time.Duration] {
	began := e.Account.Launched
	if e.Account.Unmanaged {
		began = e.Account.Submitted
	}
	if !e.Ended || began.IsZero() {
		return cluster.Optional[time.Duration]{}
	}
	return cluster.Some(max(e.Account.Time.Sub(began), 0))
}
