package series

import (
	"maps"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// spoiltSeconds is less than what one falsely preempted container takes from the vcore-seconds, which is the time
// since 1970, and more than two reads in the wrong order can differ by.
const spoiltSeconds = 1e9

// lossPart is one total of preemption: a resource's amount or its seconds. Without a resource, it counts containers.
type lossPart struct {
	resource string
	seconds  bool
}

// loss is what a queue has lost to preemption.
type loss map[lossPart]float64

func (l loss) plus(factor float64, other loss) loss {
	sum := loss{}
	maps.Copy(sum, l)
	for part, amount := range other {
		sum[part] += factor * amount
	}
	return sum
}

func (l loss) atLeast(other loss) loss {
	most := loss{}
	for part := range l.plus(1, other) {
		most[part] = max(l[part], other[part])
	}
	return most
}

// lossCheck holds the Capacity Scheduler's preemption totals against the applications' accounts.
//
// The scheduler also counts containers that had ended or were only reserved, and gives the latter a negative lifetime.
// Its totals are exported for as long as the applications bear them out, because they outlast a restart of the
// exporter. After that a queue's counters go on by what its applications lose. It is safe for concurrent use.
type lossCheck struct {
	mutex sync.Mutex
	epoch time.Time
	// compared is true once this epoch's totals have been read together with the accounts.
	compared bool
	// firstEpoch is the one that Totals.PreemptedBefore is about.
	firstEpoch cluster.Optional[time.Time]
	queues     map[string]*queueLoss
}

// queueLoss is kept for each queue that has lost something.
type queueLoss struct {
	// booked is the latest sum of the accounts since the exporter started. With offset, it is comparable to the scheduler's.
	booked, offset loss
	exported       loss
	// spoilt is true for good once the scheduler's seconds have gone back. overruled can pass.
	spoilt, overruled bool
}

// check returns the loss of each queue that has any. It is nil where it is not known.
func (c *lossCheck) check(s *scrape) map[string]loss {
	if s.Scheduler != cluster.Capacity || s.Simulated || s.Root == nil || !s.Root.Totals.PreemptedContainers.Known {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.follow(s)
	checked, agrees := map[string]loss{}, map[string]bool{}
	for _, queue := range s.queues {
		given, own := givenLoss(s, &queue.Totals), c.queues[queue.Path]
		if own == nil {
			if len(given) == 0 && (s.totals == nil || len(bookedLoss(s.totals.Queues[queue.Path])) == 0) {
				continue
			}
			own = &queueLoss{}
			c.queues[queue.Path] = own
		}
		vcoreSeconds := lossPart{resource: s.Types[resource.VCores].Name, seconds: true}
		own.spoilt = own.spoilt || queue.Totals.PreemptedNegative() ||
			given[lossPart{}] > 0 && given[vcoreSeconds] < own.exported[vcoreSeconds]-spoiltSeconds
		checked[queue.Path] = nil
		if s.totals == nil {
			if !own.spoilt && !own.overruled {
				own.exported = own.exported.atLeast(given)
				checked[queue.Path] = own.exported
			}
			continue
		}
		expected, known := c.expected(s, queue.Path, own, given)
		// A move books a loss to another queue than the scheduler does, which cancels out further up.
		agrees[queue.Path] = !own.spoilt && (agrees[queue.parent] || given[lossPart{}] == expected[lossPart{}])
		own.overruled = own.spoilt || !agrees[queue.Path] && !s.totals.Incomplete && given[lossPart{}] > expected[lossPart{}]
		if !own.overruled {
			own.offset, expected = own.offset.atLeast(given.plus(-1, own.booked)), given
		}
		own.exported = own.exported.atLeast(expected)
		if known || !own.overruled {
			checked[queue.Path] = own.exported
		}
	}
	c.compared = c.compared || s.totals != nil
	maps.DeleteFunc(c.queues, func(path string, _ *queueLoss) bool {
		_, exists := checked[path]
		return !exists && (s.totals == nil || s.totals.Queues[path] == nil)
	})
	return checked
}

// follow starts again with a new epoch.
func (c *lossCheck) follow(s *scrape) {
	if c.queues == nil {
		c.queues = map[string]*queueLoss{}
	}
	if !c.epoch.Equal(s.Epoch()) {
		c.epoch, c.compared = s.Epoch(), false
		for path, own := range c.queues {
			c.queues[path] = &queueLoss{booked: own.booked, offset: loss{}.plus(-1, own.booked)}
		}
	}
	c.firstEpoch = c.firstEpoch.Or(cluster.Some(c.epoch))
}

// expected is what a queue has lost by its applications' accounts, and whether those can be relied on.
func (c *lossCheck) expected(s *scrape, path string, own *queueLoss, given loss) (loss, bool) {
	own.booked = bookedLoss(s.totals.Queues[path])
	before := s.totals.PreemptedBefore
	switch {
	case c.compared:
	case !own.spoilt:
		own.offset = given.plus(-1, own.booked)
	case c.epoch.Equal(c.firstEpoch.Value):
		// Without those that were evicted, the counters start at 0, which Prometheus takes for a reset.
		own.offset = bookedLoss(before[path])
	}
	return own.booked.plus(1, own.offset), !s.totals.PreemptedUnseen[path] || before != nil && !s.totals.Incomplete
}

func givenLoss(s *scrape, totals *cluster.Totals) loss {
	if totals.PreemptedContainers.Value == 0 && !totals.PreemptedSeconds.Any(func(seconds int64) bool { return seconds != 0 }) {
		return nil
	}
	given := loss{{}: float64(totals.PreemptedContainers.Value)}
	for _, r := range s.resources {
		given[lossPart{resource: r.Name}] = r.in(totals.Preempted).Value
		given[lossPart{resource: r.Name, seconds: true}] = r.in(totals.PreemptedSeconds).Value
	}
	return given
}

func bookedLoss(totals *accounting.QueueTotals) loss {
	if totals == nil || totals.PreemptedContainers == 0 {
		return nil
	}
	booked := loss{{}: float64(totals.PreemptedContainers)}
	for name, amount := range totals.Preempted {
		booked[lossPart{resource: name}] = amount
	}
	for name, seconds := range totals.PreemptedSeconds {
		booked[lossPart{resource: name, seconds: true}] = seconds
	}
	return booked
}
