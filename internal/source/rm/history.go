package rm

import (
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// maxReadGap is how long before or after the queues a source may be read, and still be weighed against them.
	maxReadGap = 10 * time.Second
	// maxRenewalGap is the longest time between two reads of the MBeans that says something of the metrics period.
	maxRenewalGap = 90 * time.Second
	// listedAllMemory covers the few lists in a row that can miss an application because it ends or moves.
	listedAllMemory = 5
)

// history is what earlier replies of one active ResourceManager say about the present ones.
type history struct {
	mutex sync.Mutex

	mbeans     *reply.MBeans
	mbeansRead time.Time
	// renewals counts the latest reads in a row that found new MBeans.
	renewals int
	// stale has the queues for which those gave no pending amount. It is replaced, and never changed.
	stale map[string]bool

	applications *reply.Applications
	// unlisted has the leaves of which that list lacks applications, and unlistedBefore those of the list before it.
	unlisted, unlistedBefore map[string]bool
	// listedAllFor is the number of further lists for which one that lacked no application still counts.
	listedAllFor int
	// movedNear is the read of the queues at which a list last showed an application in another queue than before.
	movedNear time.Time

	// nonRunnable is of the queues that were read at queuesRead, and nonRunnableBefore of the read before.
	queuesRead                     time.Time
	nonRunnable, nonRunnableBefore map[string]bool

	scheduler cluster.Scheduler
	drift     reconcile.Drift
}

// annotate tells how the replies stand to each other and to the earlier ones.
func (h *history) annotate(replies *reconcile.Replies, entries []cache.Entry) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	replies.Outdated = outdated(entries)
	for _, entry := range entries {
		if mbeans, ok := entry.Reply.(*reply.MBeans); ok && entry.Status.Began.After(h.mbeansRead) {
			h.noteMBeans(mbeans, entry.Status.Began)
		}
		if queues, ok := entry.Reply.(*reply.Scheduler); ok && entry.Status.Began.After(h.queuesRead) {
			h.queuesRead, h.nonRunnableBefore = entry.Status.Began, h.nonRunnable
			h.nonRunnable = reconcile.LeavesWithNonRunnable(queues)
		}
	}
	replies.NonRunnableBefore, replies.StaleBefore = h.nonRunnableBefore, h.stale
	// Hadoop renews its MBeans when they are read, if its metrics period has passed. Two renewals in a row show that
	// the period is no longer than the time between reads.
	replies.MBeansRenewed = h.renewals >= 2 && replies.MBeans == h.mbeans && !replies.Outdated.Contains(cluster.SourceJMX)

	if replies.Applications != nil && replies.Applications != h.applications {
		if h.applications != nil && anyMoved(h.applications, replies.Applications) {
			h.movedNear = h.queuesRead
		}
		h.applications, h.unlistedBefore = replies.Applications, h.unlisted
		h.listedAllFor = max(h.listedAllFor-1, 0)
	}
	replies.UnlistedBefore, replies.ListedAllLately = h.unlistedBefore, h.listedAllFor > 0
	replies.Moved = !h.movedNear.IsZero() && h.movedNear.Equal(h.queuesRead)

	if replies.Scheduler != nil {
		h.scheduler = replies.Scheduler.Kind
	}
	replies.KnownScheduler, replies.Drift = h.scheduler, h.drift
	for _, entry := range entries {
		if entry.Status.Began.After(replies.Read) {
			replies.Read = entry.Status.Began
		}
	}
	if replies.Scheduler != nil {
		replies.Read = h.queuesRead
	}
}

func (h *history) noteDrift(drift reconcile.Drift) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.drift = drift
}

func anyMoved(before, now *reply.Applications) bool {
	queues := make(map[string]string, len(before.Applications))
	for i := range before.Applications {
		queues[before.Applications[i].ID] = before.Applications[i].Queue
	}
	for i := range now.Applications {
		if queue, known := queues[now.Applications[i].ID]; known && queue != now.Applications[i].Queue {
			return true
		}
	}
	return false
}

// noteMBeans goes by the heap in use, which is hardly ever the same twice.
func (h *history) noteMBeans(mbeans *reply.MBeans, read time.Time) {
	if h.mbeans != nil && h.mbeans.Health.HeapUsedBytes != mbeans.Health.HeapUsedBytes &&
		read.Sub(h.mbeansRead) <= maxRenewalGap {
		h.renewals++
	} else {
		h.renewals = 0
	}
	if h.mbeans == nil || !fromCache(h.mbeans, mbeans) {
		h.stale = nil
	}
	h.mbeans, h.mbeansRead = mbeans, read
}

func fromCache(before, now *reply.MBeans) bool {
	sameCounts := func(a, b *reply.QueueMBean) bool { return a.Containers == b.Containers }
	return now.Health.HeapUsedBytes.Known && before.Health.HeapUsedBytes == now.Health.HeapUsedBytes &&
		slices.EqualFunc(before.Queues, now.Queues, sameCounts)
}

func (h *history) noteStale(snapshot *cluster.Snapshot, replies *reconcile.Replies) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !snapshot.DemandInDoubt || replies.MBeans == nil || replies.MBeans != h.mbeans {
		return
	}
	stale := map[string]bool{}
	for queue := range snapshot.Root.All() {
		stale[queue.Path] = h.stale[queue.Path] || queue.Partitions[0].Pending == nil
	}
	h.stale = stale
}

func (h *history) noteSnapshot(snapshot *cluster.Snapshot) {
	if snapshot.Root == nil || !snapshot.Applications.Known {
		return
	}
	unlisted := map[string]bool{}
	for leaf := range snapshot.Root.Leaves() {
		if leaf.Visibility.Unlisted > 0 {
			unlisted[leaf.Path] = true
		}
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unlisted = unlisted
	if len(unlisted) == 0 && len(snapshot.Applications.Value) > 0 {
		h.listedAllFor = listedAllMemory
	}
}

func (h *history) noteScheduler(kind cluster.Scheduler) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.scheduler = kind
}

// outdated returns the sources that were read too long before or after the queues, as when one of the two stalls.
func outdated(entries []cache.Entry) (sources cluster.SourceSet) {
	for _, queues := range entries {
		if queues.Status.Source != cluster.SourceScheduler {
			continue
		}
		for _, entry := range entries {
			gap := entry.Status.Began.Sub(queues.Status.Began)
			if gap < -maxReadGap || gap > queues.Status.Took+maxReadGap {
				sources |= entry.Status.Source
			}
		}
	}
	return sources
}
