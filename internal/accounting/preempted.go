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
	// queues has each live application's leaf, and counted the scheduler's count for each leaf, at the reading before.
	queues  map[string]string
	counted map[string]int64
	// incomplete is Totals.Incomplete.
	incomplete bool
}

// follow starts again in a new epoch, and otherwise drops the applications that are no longer followed.
func (p *preemptedCounts) follow(following *tracker.Tracker, epoch time.Time) {
	if p.byApplication == nil || !p.epoch.Equal(epoch) {
		*p = preemptedCounts{epoch: epoch, byApplication: map[string]int64{}, counted: map[string]int64{}}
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

// lostIn returns the leaf in which an application has lost containers since the reading before. If it has moved,
// that is the one which it has left, unless only the new one has counted a loss meanwhile.
func (p *preemptedCounts) lostIn(account *cluster.Account, root *cluster.Queue) string {
	before, known := p.queues[account.ID]
	if !known || before == account.Queue {
		return account.Queue
	}
	rose := func(path string) bool {
		leaf := root.Find(path)
		return leaf != nil && leaf.Totals.PreemptedContainers.Value > p.counted[path]
	}
	if rose(account.Queue) && !rose(before) {
		return account.Queue
	}
	return before
}

// remember keeps what lostIn needs of a reading.
func (p *preemptedCounts) remember(live []cluster.Account, root *cluster.Queue) {
	p.queues = make(map[string]string, len(live))
	for i := range live {
		p.queues[live[i].ID] = live[i].Queue
	}
	for leaf := range root.Leaves() {
		if count := leaf.Totals.PreemptedContainers.Value; count > 0 {
			p.counted[leaf.Path] = count
		}
	}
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
		totals.addPreempted(entries[i].Account.Queue, &entries[i], entries[i].Account.PreemptedContainers)
	}
	return totals.publish()
}
