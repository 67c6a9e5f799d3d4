package series

import (
	"maps"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// placedQueue is one queue on one partition.
type placedQueue struct {
	*selectedQueue
	on *cluster.QueuePartition
}

// lastUse remembers when each queue last used each partition. It is safe for concurrent use.
type lastUse struct {
	// keep is how long an idle queue stays exported. Zero is for ever.
	keep time.Duration

	mutex sync.Mutex
	// times is keyed by the queue's path and the partition.
	times map[[2]string]time.Time
}

// exported notes what is in use now, and returns what keeps its series. A queue that has not been seen in use counts
// as long idle: otherwise each restart and failover would give Prometheus every series after all.
func (l *lastUse) exported(s *scrape) (placed []placedQueue) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	maps.DeleteFunc(l.times, func(_ [2]string, used time.Time) bool { return s.Time.Sub(used) > l.keep })
	for q := range s.queues {
		for p := range s.queues[q].Partitions {
			queue := placedQueue{&s.queues[q], &s.queues[q].Partitions[p]}
			if l.keep == 0 || queue.parent == "" || l.recent(queue, s.Time) {
				placed = append(placed, queue)
			}
		}
	}
	return placed
}

func (l *lastUse) recent(queue placedQueue, now time.Time) bool {
	key := [2]string{queue.Path, queue.on.Partition}
	if queue.inUse() {
		l.times[key] = now
	}
	_, used := l.times[key]
	return used
}

// An application that may not start yet asks for nothing, and the queue does not say on which partition it will.
func (q placedQueue) inUse() bool {
	some := func(amount int64) bool { return amount != 0 }
	return q.on.Allocated.Any(some) || q.on.Reserved.Any(some) || q.on.Pending.Any(some) || q.on.AMUsed.Any(some) ||
		q.PendingApplications.Value > 0 || q.on.Booked != nil
}
