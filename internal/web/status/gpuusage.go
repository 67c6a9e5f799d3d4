package status

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	maxIdleRows = 5
	// minIdleGPUs keeps a job that is merely not at 100% off the short list.
	minIdleGPUs = 0.5
	// whollyIdleBelow is the utilisation under which a holder does no work. An idle GPU can read a few percent.
	whollyIdleBelow = 0.05
)

// gpuUsage is how many of the held GPUs are at work, on each partition that has nodes with GPUs.
type gpuUsage struct {
	Partition                string
	Held                     int64
	Measured, PossibleMIG    int
	AtWork                   float64
	Nodes, NodesNotAnswering int
	// Queues leave the most idle, and OtherQueues are all the rest that have a reading.
	Queues, OtherQueues []idleHolder[string]
	Applications        []idleHolder[application]
}

// idleHolder is a queue or an application, with how many of its measured GPUs are idle.
type idleHolder[T any] struct {
	Holder   T
	Idle     float64
	Measured int
}

func newGPUUsage(s *cluster.Snapshot, f filter, options Options) []gpuUsage {
	if len(s.GPUNodes.Value) == 0 {
		return nil
	}
	all := cluster.SumGPUUse(s, func(*cluster.Application) []string { return []string{""} })
	byQueue := cluster.SumGPUUse(s, func(a *cluster.Application) []string { return []string{a.Queue} })
	byApplication := cluster.SumGPUUse(s, func(a *cluster.Application) []string { return []string{a.ID} })
	applications := s.ApplicationsByID()
	var usages []gpuUsage
	for _, partition := range s.Partitions {
		use := all[cluster.GPUHolder[string]{Partition: partition.Name}]
		usage := gpuUsage{
			Partition: partition.Name, Measured: use.Measured, PossibleMIG: use.PossibleMIG, AtWork: tenths(use.Utilized),
		}
		queues, most := idlestFirst(byQueue, partition.Name, f.matchesName)
		for _, queue := range queues {
			usage.Queues = append(usage.Queues, newIdleHolder(queue.Key, byQueue[queue]))
		}
		if f.Queue == "" {
			usage.Queues, usage.OtherQueues = usage.Queues[:most], usage.Queues[most:]
		}
		if options.ShowApplicationNames {
			holders, most := idlestFirst(byApplication, partition.Name, func(id string) bool { return f.matchesName(applications[id].Queue) })
			for _, holder := range holders[:most] {
				usage.Applications = append(usage.Applications, newIdleHolder(newApplication(applications[holder.Key], options), byApplication[holder]))
			}
		}
		usage.countNodes(s)
		if usage.Nodes > 0 && f.matchesPartition(partition.Name) && (f.Queue == "" || len(queues) > 0) {
			usages = append(usages, usage)
		}
	}
	return usages
}

func (u *gpuUsage) countNodes(s *cluster.Snapshot) {
	for _, node := range s.GPUNodes.Value {
		if node.Partition != u.Partition {
			continue
		}
		u.Nodes++
		u.Held += s.GPUs(node.Allocated)
		if node.Status != cluster.GPUNodeAnswering {
			u.NodesNotAnswering++
		}
	}
}

func newIdleHolder[T any](holder T, use cluster.GPUUse) idleHolder[T] {
	return idleHolder[T]{Holder: holder, Idle: tenths(use.Idle()), Measured: use.Measured}
}

// idlestFirst puts the holders that do no work before the others, so that large busy ones cannot hide them.
// It also returns how many belong on the short list.
func idlestFirst(
	uses map[cluster.GPUHolder[string]]cluster.GPUUse, partition string, wanted func(key string) bool,
) (ranking []cluster.GPUHolder[string], most int) {
	for holder, use := range uses {
		if holder.Partition == partition && holder.Key != "" && use.Measured > 0 && wanted(holder.Key) {
			ranking = append(ranking, holder)
			if use.Idle() >= minIdleGPUs {
				most++
			}
		}
	}
	working := func(use cluster.GPUUse) int {
		if use.Utilized < whollyIdleBelow*float64(use.Measured) {
			return 0
		}
		return 1
	}
	slices.SortFunc(ranking, func(a, b cluster.GPUHolder[string]) int {
		return cmp.Or(
			cmp.Compare(working(uses[a]), working(uses[b])), cmp.Compare(uses[b].Idle(), uses[a].Idle()), compareNames(a.Key, b.Key))
	})
	return ranking, min(most, maxIdleRows)
}

// atWork is a line for the page of a queue that has measured GPUs on a partition, those below it included.
func atWork(s *cluster.Snapshot, queue *cluster.Queue, partition string) []limit {
	keys := map[string][]string{}
	for leaf := range queue.Leaves() {
		keys[leaf.Path] = []string{queue.Path}
	}
	uses := cluster.SumGPUUse(s, func(a *cluster.Application) []string { return keys[a.Queue] })
	use := uses[cluster.GPUHolder[string]{Key: queue.Path, Partition: partition}]
	if use.Measured == 0 {
		return nil
	}
	return []limit{{Name: "At work", Value: fmt.Sprintf("%v of %d measured", tenths(use.Utilized), use.Measured)}}
}

func tenths(value float64) float64 { return math.Round(value*10) / 10 }
