package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func gpuUseRows(owner, source string) []row[cluster.GPUUse] {
	return []row[cluster.GPUUse]{
		metric.Gauge("yarn_"+owner+"_utilized_resources",
			"Of the GPUs that the "+owner+" holds, how many are at work: two at 80% and 10% give 0.9.",
			source,
			func(u cluster.GPUUse) value { return value{Value: u.Utilized, Known: u.Measured > 0} }),
		metric.Gauge("yarn_"+owner+"_measured_resources",
			"Of the GPUs that the "+owner+" holds, how many have a reading. Divide those at work by this.",
			source,
			func(u cluster.GPUUse) value { return value{Value: float64(u.Measured), Known: u.Measured > 0} }),
	}
}

// eachGPUUse yields one holder's use on each partition where any is known. Its two labels come first.
func eachGPUUse[K comparable](s *scrape, uses map[cluster.GPUHolder[K]]cluster.GPUUse, key K, labels [2]string,
	emit emitter[cluster.GPUUse],
) {
	for _, partition := range s.Partitions {
		if use, known := uses[cluster.GPUHolder[K]{Key: key, Partition: partition.Name}]; known {
			emit(use, labelValues{labels[0], labels[1], partition.Name, cluster.GPUResource})
		}
	}
}

func queueGPUUseTable() anyTable {
	const source = "NodeManager, `apps`"
	return table[cluster.GPUUse]{
		Labels: queueLabels("partition", "resource"),
		Each: func(s *scrape, emit emitter[cluster.GPUUse]) {
			// above has the exported queues that each queue counts for. An unknown leaf is still somewhere under root.
			above := map[string][]*cluster.Queue{"": {s.Root}}
			for _, exported := range s.queues {
				for queue := range exported.All() {
					above[queue.Path] = append(above[queue.Path], exported.Queue)
				}
			}
			uses := cluster.SumGPUUse(s.Snapshot, func(a *cluster.Application) []*cluster.Queue { return above[a.Queue] })
			for _, queue := range s.queues {
				eachGPUUse(s, uses, queue.Queue, [2]string{queue.Path, queue.leaf}, emit)
			}
		},
		Rows: append(gpuUseRows("queue", source),
			metric.Gauge("yarn_queue_possible_mig_resources",
				"Of the GPUs that the queue holds, how many have no reading because they may be in MIG mode.",
				source,
				func(u cluster.GPUUse) value { return number(u.PossibleMIG) })),
	}
}

const withGPUUsage = "NodeManager, with `--collector.gpu-usage`"

func userGPUUseTable() anyTable {
	return table[cluster.GPUUse]{
		Labels: []string{"user", "queue", "partition", "resource"},
		Each: func(s *scrape, emit emitter[cluster.GPUUse]) {
			uses := cluster.SumGPUUse(s.Snapshot, func(a *cluster.Application) [][2]string { return [][2]string{{a.User, a.Queue}} })
			for _, user := range s.users().kept {
				key := [2]string{user.User, user.Queue}
				eachGPUUse(s, uses, key, key, emit)
			}
		},
		Rows: gpuUseRows("user", withGPUUsage),
	}
}

func applicationGPUUseTable() anyTable {
	return table[cluster.GPUUse]{
		Labels: []string{"application", "queue", "partition", "resource"},
		Each: func(s *scrape, emit emitter[cluster.GPUUse]) {
			uses := cluster.SumGPUUse(s.Snapshot, func(a *cluster.Application) []string { return []string{a.ID} })
			for _, application := range s.applications().kept {
				eachGPUUse(s, uses, application.ID, [2]string{application.ID, application.Queue}, emit)
			}
		},
		Rows: gpuUseRows("application", withGPUUsage),
	}
}

func partitionUseTable() anyTable {
	return metric.GaugeTable("yarn_partition_utilized_resources",
		"What the partition's containers really use. GPUs are there only while every held one has a reading.",
		"`nodes` aggregatedContainersPhysicalMemoryMB, containersCPUUsage; GPUs: "+withGPUUsage,
		[]string{"partition", "resource"},
		func(s *scrape, emit emitter[value]) {
			gpus := s.PartitionGPUUse()
			for _, partition := range s.Partitions {
				if use := s.ContainerUse(partition.Name); use.Known {
					emit(value{Value: use.Value.MemoryBytes, Known: true}, labelValues{partition.Name, s.Types[resource.Memory].Name})
					emit(value{Value: use.Value.VCores, Known: true}, labelValues{partition.Name, s.Types[resource.VCores].Name})
				}
				emit(value(gpus[partition.Name]), labelValues{partition.Name, cluster.GPUResource})
			}
		})
}
