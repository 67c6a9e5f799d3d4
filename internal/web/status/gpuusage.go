package status

import (
	"cmp"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	maxIdleRows = 3
	// minIdleGPUs keeps a job that is merely not at 100% off the list.
	minIdleGPUs = 0.5
)

// gpuUsage is how many of the held GPUs are at work, on each partition that has nodes with GPUs.
type gpuUsage struct {
	Partition                string
	Held                     int64
	Measured, PossibleMIG    int
	AtWork                   float64
	Nodes, NodesNotAnswering int
	Queues                   []idleHolder[string]
	Applications             []idleHolder[application]
}

// idleHolder is a queue or an application that leaves some of its measured GPUs idle.
type idleHolder[T any] struct {
	Holder   T
	Idle     float64
	Measured int
}

func newGPUUsage(s *cluster.Snapshot, f filter, options Options) []gpuUsage {
	if len(s.GPUNodes.Value) == 0 || f.Queue != "" {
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
			Queues: mostIdle(byQueue, partition.Name, func(path string) string { return path }),
		}
		if options.ShowApplicationNames {
			usage.Applications = mostIdle(byApplication, partition.Name, func(id string) application { return newApplication(applications[id], options) })
		}
		usage.countNodes(s)
		if usage.Nodes > 0 && f.matchesPartition(partition.Name) {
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

func mostIdle[T any](uses map[cluster.GPUHolder[string]]cluster.GPUUse, partition string, show func(key string) T) []idleHolder[T] {
	var ranking []cluster.GPUHolder[string]
	for holder, use := range uses {
		if holder.Partition == partition && holder.Key != "" && use.Idle() >= minIdleGPUs {
			ranking = append(ranking, holder)
		}
	}
	slices.SortFunc(ranking, func(a, b cluster.GPUHolder[string]) int {
		return cmp.Or(cmp.Compare(uses[b].Idle(), uses[a].Idle()), compareNames(a.Key, b.Key))
	})
	var rows []idleHolder[T]
	for _, holder := range ranking[:min(len(ranking), maxIdleRows)] {
		rows = append(rows, idleHolder[T]{Holder: show(holder.Key), Idle: tenths(uses[holder].Idle()), Measured: uses[holder].Measured})
	}
	return rows
}

func tenths(value float64) float64 { return math.Round(value*10) / 10 }
