package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// An application keeps at most so many different waits and sizes of containers.
const (
	maxWaits      = 16
	maxContainers = 8
)

// Owner is a queue, and the team that the policy gave it at the time. That is empty if none was recorded.
type Owner struct{ Queue, Team string }

// Application is all that is known of one application. Its times are zero where they are not known, or not yet.
type Application struct {
	User, Type string
	// Owner is where it was last, and LaunchedIn where its wait counts.
	Owner
	LaunchedIn Owner
	State      string
	// FinalStatus and Cause are empty until it has ended.
	FinalStatus                string
	Cause                      outcome.Cause
	Submitted, Launched, Ended time.Time
	Attempts                   int
	Hidden, Unmanaged          bool
	// DaysOnly marks one from format 1. Launched and Ended are then noon of their UTC day, and Wait is the master's alone.
	DaysOnly bool
	// Wait is the whole wait so far. WaitPartial is true if it ran unwatched for long enough to have waited more.
	Wait        cluster.Optional[time.Duration]
	WaitPartial bool
	// Usage is in order of epoch and time.
	Usage []Usage

	// These are read with Selection.Names.
	ID, Name string
	Tags     []string
	// These are read with Selection.Details.
	Waits      []Wait
	Containers []Containers
	// These are read with Selection.Diagnostics, and kept only if it did not succeed.
	Diagnostics, AMNode, AMLogsURL string

	key key
	// epoch is that of its end, or of its latest reading. parts counts its rows in earlier_usage that Usage lacks.
	epoch, parts int64
}

// Wait is all that an application has waited for one cause.
type Wait struct {
	Queue, Partition string
	// Reason is empty if it was not seen. Behind is the queue that held what was needed, or whose limit it was.
	Reason wait.Reason
	Behind string
	// ForMaster is true before the first master's launch.
	ForMaster bool
	From      time.Time
	Duration  time.Duration
	Epoch     int64
}

// Containers are those of one size. Count is the most that were held and asked for at once.
type Containers struct {
	Partition string
	Size      Amounts
	Count     int64
	Master    bool
	// Mean is true if only their sum was seen, so that they may have differed.
	Mean bool
}

// WaitCountsAt is the time to whose period the wait belongs.
func (a *Application) WaitCountsAt() time.Time { return cmp.Or(a.Launched, a.Ended, a.Submitted) }

// life returns the first and the last moment of which something is recorded, in milliseconds since 1970.
func (a *Application) life() (first, last int64) {
	include := func(t time.Time) {
		if at := milliseconds(t); at != 0 {
			first, last = min(cmp.Or(first, at), at), max(last, at)
		}
	}
	include(a.Submitted)
	include(a.Launched)
	include(a.Ended)
	if !a.Submitted.IsZero() && a.Ended.IsZero() {
		include(a.Submitted.Add(a.Wait.Value))
	}
	for i := range a.Usage {
		include(a.Usage[i].From)
		include(a.Usage[i].To)
	}
	return first, last
}

// aliveWithin also holds for an application that has no time at all.
func (a *Application) aliveWithin(from, to int64) bool {
	if submitted := milliseconds(a.Submitted); submitted >= from && submitted < to && submitted != 0 {
		return true
	}
	first, last := a.life()
	return first == 0 || first < to && last >= from
}

// absorb adds what was read of the application later.
func (a *Application) absorb(more *Application) {
	if a.FinalStatus == "" || a.DaysOnly {
		a.describeAs(more)
	}
	a.LaunchedIn = cmp.Or(more.LaunchedIn, a.LaunchedIn)
	a.Wait.Value, a.Wait.Known = a.Wait.Value+more.Wait.Value, a.Wait.Known || more.Wait.Known
	a.WaitPartial = a.WaitPartial || more.WaitPartial
	for _, own := range more.Usage {
		a.addUsage(own)
	}
	for _, own := range more.Waits {
		a.addWait(own)
	}
	for _, own := range more.Containers {
		a.addContainers(own)
	}
}

// describeAs takes all but the sums from a later account. What that does not show stays.
func (a *Application) describeAs(later *Application) {
	a.Owner, a.Hidden, a.Unmanaged, a.epoch = later.Owner, later.Hidden, later.Unmanaged, later.epoch
	a.User, a.Name, a.Type = cmp.Or(later.User, a.User), cmp.Or(later.Name, a.Name), cmp.Or(later.Type, a.Type)
	a.State, a.FinalStatus = cmp.Or(later.State, a.State), cmp.Or(later.FinalStatus, a.FinalStatus)
	a.Cause, a.Attempts = cmp.Or(later.Cause, a.Cause), max(later.Attempts, a.Attempts)
	a.Diagnostics, a.AMNode, a.AMLogsURL = later.Diagnostics, later.AMNode, later.AMLogsURL
	a.Submitted, a.Launched = cmp.Or(later.Submitted, a.Submitted), cmp.Or(later.Launched, a.Launched)
	a.Ended = cmp.Or(later.Ended, a.Ended)
	if len(later.Tags) > 0 {
		a.Tags = later.Tags
	}
	if a.DaysOnly && !later.Submitted.IsZero() {
		a.DaysOnly, a.WaitPartial = false, a.Wait.Known || len(a.Usage) > 0
	}
}

func (a *Application) addWait(more Wait) {
	sameCause := func(own Wait) bool {
		own.From, own.Duration = more.From, more.Duration
		return own == more
	}
	if len(a.Waits) >= maxWaits && !slices.ContainsFunc(a.Waits, sameCause) {
		more = Wait{ForMaster: more.ForMaster, From: more.From, Duration: more.Duration, Epoch: more.Epoch}
	}
	if i := slices.IndexFunc(a.Waits, sameCause); i >= 0 {
		a.Waits[i].Duration += more.Duration
	} else {
		a.Waits = append(a.Waits, more)
	}
}

// addContainers keeps one master. Of means it keeps the largest of a partition, until as many are seen exactly.
func (a *Application) addContainers(more Containers) {
	for i := range a.Containers {
		own := &a.Containers[i]
		switch {
		case own.Master && more.Master:
			*own = more
		case own.Master || more.Master || own.Partition != more.Partition:
			continue
		case own.Mean || more.Mean:
			if more.Count > own.Count || more.Count == own.Count && own.Mean {
				*own = more
			}
		case own.Size.equal(more.Size):
			own.Count = max(own.Count, more.Count)
		default:
			continue
		}
		return
	}
	if len(a.Containers) < maxContainers {
		a.Containers = append(a.Containers, more)
	}
}
