package reconcile

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// maxRenewalGap is the longest time between two reads of the MBeans that says something of the metrics period.
	maxRenewalGap = 90 * time.Second
	// listedAllMemory covers the few lists in a row that can miss an application because it ends or moves.
	listedAllMemory = 5
)

// Memory is what earlier replies of one active ResourceManager say about later ones. The zero value knows nothing.
// Its maps are replaced and never changed, so a copy is a Memory of its own.
type Memory struct {
	scheduler cluster.Scheduler
	drift     drift

	// latest is of the queues that were read at queuesRead, and previous of the read before.
	queuesRead       time.Time
	latest, previous findings

	mbeans     *reply.MBeans
	mbeansRead time.Time
	// renewals counts the latest reads in a row that found new MBeans.
	renewals int

	applications *reply.Applications
	// listedAllFor is the number of further lists for which one that lacked no application still counts.
	listedAllFor int
	// finishing is true if some application was finishing when that was last asked.
	finishing bool
	// movedNear is the read of the queues at which a list last showed an application in another queue than before.
	movedNear time.Time
}

// findings are what one read of the queues has shown that the next has to confirm. Each is nil until it is known.
type findings struct {
	// nonRunnable has the leaves with applications that max-parallel-apps holds, by their short names.
	nonRunnable map[string]bool
	// unlisted has the leaves of which the list lacked applications.
	unlisted map[string]bool
	// stale has the queues of the Fair Scheduler whose present MBeans are out of date.
	stale map[string]bool
	// sizes has each partition's memory, by the queues and by the nodes.
	sizes map[string][2]int64
}

// noteReplies takes in those that are new.
func (m *Memory) noteReplies(replies Replies) {
	if read := replies.read(cluster.SourceScheduler).Began; replies.Scheduler != nil && read.After(m.queuesRead) {
		m.queuesRead, m.previous = read, m.latest
		m.latest.nonRunnable = leavesWithNonRunnable(replies.Scheduler)
	}
	if read := replies.read(cluster.SourceJMX).Began; replies.MBeans != nil && read.After(m.mbeansRead) {
		m.noteMBeans(replies.MBeans, read)
	}
	if replies.Applications != nil && replies.Applications != m.applications {
		if m.applications != nil && anyMoved(m.applications, replies.Applications) {
			m.movedNear = m.queuesRead
		}
		m.applications, m.listedAllFor = replies.Applications, max(m.listedAllFor-1, 0)
	}
	if replies.Finishing != nil {
		m.finishing = len(replies.Finishing.Applications) > 0
	}
	if replies.Scheduler != nil {
		m.scheduler = replies.Scheduler.Kind
	} else if replies.SchedulerKind != "" {
		m.scheduler = replies.SchedulerKind
	}
}

// moved reports whether some application has changed queue between the lists around the latest read of the queues.
func (m *Memory) moved() bool { return !m.movedNear.IsZero() && m.movedNear.Equal(m.queuesRead) }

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
func (m *Memory) noteMBeans(mbeans *reply.MBeans, read time.Time) {
	if m.mbeans != nil && m.mbeans.Health.HeapUsedBytes != mbeans.Health.HeapUsedBytes &&
		read.Sub(m.mbeansRead) <= maxRenewalGap {
		m.renewals++
	} else {
		m.renewals = 0
	}
	if m.mbeans == nil || !fromCache(m.mbeans, mbeans) {
		m.latest.stale, m.previous.stale = nil, nil
	}
	m.mbeans, m.mbeansRead = mbeans, read
}

func fromCache(before, now *reply.MBeans) bool {
	sameCounts := func(a, b *reply.QueueMBean) bool { return a.Containers == b.Containers }
	return now.Health.HeapUsedBytes.Known && before.Health.HeapUsedBytes == now.Health.HeapUsedBytes &&
		slices.EqualFunc(before.Queues, now.Queues, sameCounts)
}

// mbeansRenewed reports whether the MBeans are known not to come from Hadoop's cache. Hadoop renews them when they are
// read, if its metrics period has passed. Two renewals in a row show that the period is no longer than between reads.
func (r *reconciler) mbeansRenewed() bool {
	return r.memory.renewals >= 2 && r.replies.MBeans == r.memory.mbeans && r.inStep(cluster.SourceJMX)
}

// noteStale remembers the queues whose MBeans gave no pending amount.
func (r *reconciler) noteStale() {
	m := &r.memory
	m.latest.stale = m.previous.stale
	if !r.doubts.Demand || r.replies.MBeans == nil || r.replies.MBeans != m.mbeans {
		return
	}
	m.latest.stale = map[string]bool{}
	for queue := range r.snapshot.Root.All() {
		m.latest.stale[queue.Path] = m.previous.stale[queue.Path] || queue.Partitions[0].Pending == nil
	}
}
