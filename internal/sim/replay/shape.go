package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// evidence is what the ledger shows of a job's containers.
type evidence int

const (
	seen evidence = iota
	unseen
	neverRan
)

const (
	// briefPeak: a job that held under this share of its most containers, on average, is replayed at that average.
	// But if it also waited for the share heldBack of its run time, it held so few because it got no more.
	briefPeak, heldBack = 0.25, 0.05
)

// shaper turns what a ledger has of an application into containers that do the same work.
type shaper struct {
	types     resource.Types
	config    *capacityconf.Config
	heartbeat time.Duration
	// smallest is the minimum allocation, and largest the most that one node of each partition has.
	smallest ledger.Amounts
	largest  map[string]ledger.Amounts
	// limits has each leaf's, in order of time, on the partitions where they bind all its containers.
	limits map[demand.Place][]ledger.Limit
	// held is what each queue held on average, by partition.
	held map[string]map[string]ledger.Amounts
	// masters has the latest that was seen in each queue.
	masters map[string]ledger.Containers
	// sizes lets jobs share their few sizes.
	sizes map[string]scenario.Amounts
}

func newShaper(history *demand.History, config *capacityconf.Config, largest map[string]ledger.Amounts, heartbeat time.Duration) *shaper {
	s := &shaper{types: history.Types, config: config, heartbeat: heartbeat, largest: largest, held: map[string]map[string]ledger.Amounts{},
		limits: map[demand.Place][]ledger.Limit{}, masters: map[string]ledger.Containers{}, sizes: map[string]scenario.Amounts{}}
	s.smallest = s.inBaseUnits(config.MinimumAllocation)
	for _, q := range history.Queues {
		if s.held[q.Queue] == nil {
			s.held[q.Queue] = map[string]ledger.Amounts{}
		}
		s.held[q.Queue][q.Partition] = q.Allocated
	}
	return s
}

func (s *shaper) inBaseUnits(vector resource.Vector) ledger.Amounts {
	amounts := make(ledger.Amounts, len(s.types))
	for i, kind := range s.types {
		if position, declared := s.config.Types.Index(kind.Name); declared {
			amounts[i], _ = s.config.Types[position].Unit.Base(vector[position])
		}
	}
	return amounts
}

// shape gives a job its master and its requests.
func (s *shaper) shape(job *Job, app *ledger.Application, last time.Time) evidence {
	workers := slices.DeleteFunc(slices.Clone(app.Containers), func(own ledger.Containers) bool { return own.Master })
	home := s.likelyPartition(job, app)
	if len(workers) > 0 {
		home = workers[len(workers)-1].Partition
	}
	work := workOf(app, home)
	var master ledger.Containers
	if !app.Unmanaged {
		master = s.masterOf(job, app, work, home)
		job.master = scenario.Containers{Count: 1, Label: master.Partition, Resources: s.asSize(master.Size)}
		if !app.Launched.IsZero() {
			work[master.Partition] = work[master.Partition].PlusScaled(master.Size, -last.Sub(app.Launched).Seconds())
		}
		if len(workers) == 1 && workers[0].Mean && workers[0].Partition == master.Partition {
			workers[0] = withoutMaster(job, app, workers[0], master.Size, work)
		}
	}
	room := func(partition string) ledger.Amounts { return s.room(job, master, partition, app.Submitted, last) }
	if len(workers) == 0 {
		return s.atMeanSize(job, app, work, room)
	}
	if onlyWaited := last.Sub(app.Submitted)-job.Recorded < time.Second; !onlyWaited {
		for _, partition := range partitionsOf(workers) {
			// What was too large to be granted did none of the work, and would hold up the queue for good.
			others := func(own ledger.Containers) bool {
				return own.Partition != partition || !own.Mean && exceeds(own.Size, room(partition))
			}
			s.request(job, slices.DeleteFunc(slices.Clone(workers), others), work[partition])
		}
	}
	met := job.requests
	for _, own := range workers {
		if slices.ContainsFunc(met, func(request scenario.Containers) bool { return request.Label == own.Partition }) {
			continue
		}
		own = s.fitted(job, own)
		job.requests = append(job.requests, scenario.Containers{Count: int(own.Count), Label: own.Partition, Resources: s.asSize(own.Size), Runs: job.lasts})
		if len(met) > 0 {
			job.doesWithout = append(job.doesWithout, own.Partition)
		}
	}
	if len(met) == 0 {
		return neverRan
	}
	return seen
}

func partitionsOf(all []ledger.Containers) (partitions []string) {
	for _, own := range all {
		if !slices.Contains(partitions, own.Partition) {
			partitions = append(partitions, own.Partition)
		}
	}
	return partitions
}

// workOf is the resource-seconds by partition. What preemption undid is left out, since a replay loses its own.
func workOf(app *ledger.Application, home string) map[string]ledger.Amounts {
	work := map[string]ledger.Amounts{}
	for i := range app.Usage {
		run := &app.Usage[i]
		partition := cmp.Or(run.Partition, home)
		work[partition] = work[partition].Plus(run.Consumed).PlusScaled(run.Preempted, -1)
	}
	return work
}

// atMeanSize is for a job whose workers no reading saw. One that held no more than its master gets none.
func (s *shaper) atMeanSize(job *Job, app *ledger.Application, work map[string]ledger.Amounts, room func(partition string) ledger.Amounts) evidence {
	for _, partition := range slices.Sorted(maps.Keys(work)) {
		mean := ledger.Amounts{}.PlusScaled(work[partition], 1/job.lasts.Seconds())
		if app.Unmanaged || mean.At(resource.Memory) >= s.smallest[resource.Memory]/2 {
			count := partsToFit(mean, room(partition))
			part := ledger.Containers{Partition: partition, Size: ledger.Amounts{}.PlusScaled(mean, 1/count), Count: int64(count), Mean: true}
			s.request(job, []ledger.Containers{part}, work[partition])
		}
	}
	switch {
	case len(job.requests) > 0:
		return unseen
	case app.Launched.IsZero() && len(app.Usage) == 0:
		return neverRan
	}
	return seen
}

// request adds the workers of one partition, which all run for as long as it takes to do their work.
func (s *shaper) request(job *Job, workers []ledger.Containers, work ledger.Amounts) {
	var together ledger.Amounts
	var containers float64
	if len(workers) == 1 && workers[0].Mean && workers[0].Size.At(resource.Memory) > 0 {
		// The work shows if more of them ran between two readings.
		own := &workers[0]
		own.Count = max(own.Count, int64(math.Round(work.At(resource.Memory)/job.lasts.Seconds()/own.Size[resource.Memory])))
	}
	for i := range workers {
		workers[i] = s.fitted(job, workers[i])
		together = together.PlusScaled(workers[i].Size, float64(workers[i].Count))
		containers += float64(workers[i].Count)
	}
	seconds := work.At(resource.Memory) / together.At(resource.Memory)
	// A master has no GPUs, so these show the workers' time best. But Hadoop drops up to one GPU-second of each container.
	for i := resource.FirstCustom; i < len(together); i++ {
		if together[i] > 0 && work.At(i) > 0 {
			seconds = min(max(seconds, work.At(i)/together[i]), (work.At(i)+containers)/together[i])
			break
		}
	}
	if len(workers) == 0 || !(seconds > 0) {
		return
	}
	for _, own := range workers {
		count := float64(own.Count)
		if share := seconds / job.lasts.Seconds(); share < briefPeak && job.Recorded.Seconds() < heldBack*job.lasts.Seconds() {
			count = math.Ceil(count * share)
		}
		// The scheduler ends a container at the next heartbeat, which is half of one late on average.
		runs := min(seconds*float64(own.Count)/count, job.lasts.Seconds()) - s.heartbeat.Seconds()/2
		job.requests = append(job.requests, scenario.Containers{Count: int(count), Label: own.Partition,
			Resources: s.asSize(own.Size), Runs: max(time.Duration(runs*float64(time.Second)), time.Millisecond)})
	}
}

// fitted makes containers that Hadoop could have granted of those that are known only by their mean.
func (s *shaper) fitted(job *Job, given ledger.Containers) ledger.Containers {
	if given.Count = max(given.Count, 1); !given.Mean {
		return given
	}
	most := s.config.MaximumAllocation
	if leaf := s.config.Queue(job.Place.Queue); leaf != nil {
		most = leaf.MaximumAllocation
	}
	largest, count := s.inBaseUnits(most), float64(given.Count)
	total := make(ledger.Amounts, len(s.types)).PlusScaled(given.Size, count)
	for i, amount := range total {
		if largest[i] = min(largest[i], s.largest[given.Partition].At(i)); largest[i] > 0 {
			count = max(count, math.Ceil(amount/largest[i]-0.05))
		}
	}
	given.Count, given.Size = int64(count), make(ledger.Amounts, len(total))
	for i, amount := range total {
		unit, _ := s.types[i].Unit.Base(1)
		step := max(s.smallest[i], unit)
		given.Size[i] = min(max(math.Round(amount/count/step)*step, s.smallest[i]), max(largest[i], s.smallest[i]))
	}
	return given
}

func (s *shaper) asSize(amounts ledger.Amounts) scenario.Amounts {
	key := fmt.Sprint(amounts)
	if s.sizes[key] == nil {
		s.sizes[key] = named(amounts, s.types)
	}
	return s.sizes[key]
}

func named(amounts ledger.Amounts, types resource.Types) scenario.Amounts {
	size := scenario.Amounts{}
	for i, amount := range amounts {
		if unit, _ := types[i].Unit.Base(1); amount > 0 {
			size[types[i].Name] = scenario.Amount{Value: int64(math.Round(amount / unit)), Unit: types[i].Unit}
		}
	}
	return size
}
