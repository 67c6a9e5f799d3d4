package accounting

import (
	"maps"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// preemptedCounts has how many containers each application has lost to preemption in one epoch.
type preemptedCounts struct {
	epoch         time.Time
	byApplication map[string]int64
	// incomplete is Totals.Incomplete.
	incomplete bool
}

// follow starts again in a new epoch, and otherwise drops the applications that are no longer followed.
func (p *preemptedCounts) follow(following *tracker.Tracker, epoch time.Time) {
	if p.byApplication == nil || !p.epoch.Equal(epoch) {
		*p = preemptedCounts{epoch: epoch, byApplication: map[string]int64{}}
	}
	maps.DeleteFunc(p.byApplication, func(id string, _ int64) bool { return !following.Follows(id) })
}

// raise returns how many more containers an application has lost.
func (p *preemptedCounts) raise(account *cluster.Account) int64 {
	more := account.PreemptedContainers - p.byApplication[account.ID]
	if more <= 0 {
		return 0
	}
	p.byApplication[account.ID] = account.PreemptedContainers
	return more
}

func anyPreemptedNegative(root *cluster.Queue) bool {
	for queue := range root.All() {
		if queue.Totals.PreemptedNegative() {
			return true
		}
	}
	return false
}

// preemptedSoFar adds up a first reading, if that has every application of its epoch.
func preemptedSoFar(entries []tracker.Entry, reading *tracker.Reading) map[string]*QueueTotals {
	if reading.Since.After(reading.Epoch) || reading.Unlisted > 0 ||
		!reading.EndedCount.Known || int64(len(reading.Ended)) < reading.EndedCount.Value {
		return nil
	}
	totals := newQueueTotals()
	for i := range entries {
		totals.add(&entries[i])
		totals.addPreempted(entries[i].Account.Queue, entries[i].Account.PreemptedContainers)
	}
	return totals.publish()
}
