package accounting

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// counters decides which entries count towards the series, and adds them up.
type counters struct {
	// started is when the exporter started.
	started   time.Time
	following *tracker.Tracker
	// baseline is true until the first reading of a ResourceManager that was active before the exporter started.
	// What that reading holds, an earlier process may have counted.
	baseline bool
	// sawPreviousEpoch is true if no other exporter can have counted what the applications bring into this epoch.
	sawPreviousEpoch bool

	queues *queueTotals
	users  *userTotals
	// pages is nil for a scheduler that counts preempted custom resources itself.
	pages  *pages
	missed Missed
	// preemptedUnseen is Totals.PreemptedUnseen. filteredAt is when ACLs last kept a leaf's applications unlisted.
	preemptedUnseen map[string]bool
	filteredAt      map[string]time.Time
	longestWait     map[string]time.Duration
	preempted       preemptedCounts
	preemptedBefore map[string]*QueueTotals
}

// trackerFor returns the tracker that is to observe a reading. It starts a new one where the last cannot go on.
func (c *counters) trackerFor(reading *tracker.Reading, snapshot *cluster.Snapshot) *tracker.Tracker {
	switch {
	case c.following == nil || c.baseline:
		c.baseline = reading.Epoch.Before(c.started.Add(max(reading.ClockAhead, 0)).Truncate(time.Millisecond))
		c.following = tracker.StartingAt(reading.Epoch)
		// Where the scheduler's preemption totals are spoilt, only all the applications together can replace them.
		if c.baseline && !anyPreemptedNegative(snapshot.Root) {
			c.following = tracker.StartingWith(reading)
		}
	case reading.Epoch.Equal(c.following.Epoch):
	case len(snapshot.ResourceManagers) > 1:
		c.sawPreviousEpoch = !c.following.ReadAt.IsZero()
	default:
		// The other member of an HA pair may have been active in between, with a sidecar of its own.
		c.following = tracker.StartingAt(reading.Epoch)
	}
	return c.following
}

func (c *counters) observe(reading *tracker.Reading, snapshot *cluster.Snapshot) {
	c.queues.follow(snapshot.Root, reading.Time)
	first := c.following.ReadAt.IsZero()
	c.preempted.follow(c.following, reading.Epoch)
	entries, evicted := c.following.Observe(reading)
	if c.baseline {
		c.preemptedBefore = preemptedSoFar(entries, reading)
	}
	// Where not every user has a place, the largest come first.
	memory := reading.Types[resource.Memory].Name
	slices.SortStableFunc(entries, func(a, b tracker.Entry) int {
		return cmp.Compare(b.Consumed[memory], a.Consumed[memory])
	})
	for i := range entries {
		entry := &entries[i]
		// A gateway that drops the query lists hidden applications whenever they ended.
		if first && entry.Ended && entry.Recovered && entry.Account.Hidden {
			continue
		}
		c.addPreempted(entry, reading, snapshot.Root)
		if !c.baseline {
			c.add(entry, reading)
		}
	}
	c.preempted.remember(reading.Live, snapshot.Root)
	c.missed.Evicted += evicted
	c.preempted.incomplete = c.preempted.incomplete || evicted > 0 || reading.Unlisted > 0
	if c.pages != nil {
		c.missed.PageUnread += c.pages.forget(c.following, reading.Time)
	}
	c.noteUnseen(snapshot.Root, reading.Time)
	c.noteLongestWaits(reading)
	c.baseline = false
}

// addPreempted books what an entry has lost, which can belong to another leaf than its usage.
func (c *counters) addPreempted(entry *tracker.Entry, reading *tracker.Reading, root *cluster.Queue) {
	containers := c.preempted.raise(entry.Account)
	if containers == 0 && len(entry.Preempted)+len(entry.PreemptedSeconds) == 0 {
		return
	}
	account := *entry.Account
	account.Queue = c.preempted.lostIn(&account, root)
	if c.pages != nil && len(entry.Preempted) > 0 && len(reading.Types) > resource.FirstCustom {
		c.notePage(&account, reading.Epoch)
	}
	if !c.baseline {
		c.queues.addPreempted(account.Queue, entry, containers)
	}
}

func (c *counters) noteLongestWaits(reading *tracker.Reading) {
	c.longestWait = map[string]time.Duration{}
	for i := range reading.Live {
		if waited := c.following.WaitingFor(reading.Live[i].ID); waited.Known {
			for path := range c.queues.including(reading.Live[i].Queue) {
				c.longestWait[path] = max(c.longestWait[path], waited.Value)
			}
		}
	}
}

// noteUnseen treats an unlisted application like one whose page cannot be read.
func (c *counters) noteUnseen(root *cluster.Queue, now time.Time) {
	c.preemptedUnseen = map[string]bool{}
	for queue := range root.All() {
		filtered := queue.Visibility.Filtered > 0
		if c.baseline && (filtered || queue.Totals.PreemptedContainers.Value > 0) {
			c.preemptedUnseen[queue.Path] = true
		}
		// One reading cannot tell a filter from an application that has just ended.
		if !c.baseline && filtered && queue.Leaf {
			c.filteredAt[queue.Path] = now
		}
	}
	maps.DeleteFunc(c.filteredAt, func(_ string, at time.Time) bool { return now.Sub(at) > pagePatience })
	for leaf := range c.filteredAt {
		for path := range c.queues.including(leaf) {
			c.preemptedUnseen[path] = true
		}
	}
}

func (c *counters) notePage(account *cluster.Account, epoch time.Time) {
	if !c.baseline || !account.Ended() {
		c.pages.note(account, epoch, c.baseline)
	}
}

func (c *counters) add(entry *tracker.Entry, reading *tracker.Reading) {
	if !c.sawPreviousEpoch {
		if entry.Recovered {
			entry.Consumed = nil
		}
		if launched := entry.Account.Launched; !launched.IsZero() && launched.Before(reading.Epoch) {
			entry.StartedAfter.Known = false
		}
	}
	c.queues.add(entry)
	c.users.add(entry, reading.Time)
	if entry.Ended && entry.Account.Hidden {
		c.missed.Hidden++
	}
}

// publish returns totals that nothing will change, and the status of the pages.
func (c *counters) publish() (*Totals, cluster.SourceStatus) {
	totals := &Totals{
		Queues: c.queues.publish(), Missed: c.missed, LongestWait: c.longestWait,
		PagesUnread: map[string]bool{}, PreemptedUnseen: c.preemptedUnseen,
		PreemptedBefore: c.preemptedBefore, Incomplete: c.preempted.incomplete,
	}
	totals.Users = c.users.publish(totals.Queues)
	if c.pages == nil {
		return totals, cluster.SourceStatus{}
	}
	due, failing := c.pages.dueQueues()
	for _, leaf := range due {
		for path := range c.queues.including(leaf) {
			totals.PagesUnread[path] = true
		}
	}
	status := c.pages.status
	status.Err = nil
	if failing {
		status.Err = status.LastFailure.Value.Err
	}
	return totals, status
}
