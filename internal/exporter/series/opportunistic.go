package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func opportunisticContainersTable() anyTable {
	return metric.GaugeTable("yarn_partition_opportunistic_containers",
		"Opportunistic containers on the partition's nodes, running or queued. Queue amounts leave them out.",
		"`nodes` numRunningOpportContainers, numQueuedContainers",
		[]string{"partition", "state"},
		func(s *scrape, emit emitter[value]) {
			for _, partition := range s.Partitions {
				sum := s.Opportunistic(partition.Name)
				emit(count(sum.Queued), labelValues{partition.Name, "queued"})
				emit(count(sum.Running), labelValues{partition.Name, "running"})
			}
		})
}

func opportunisticResourcesTable() anyTable {
	return metric.GaugeTable("yarn_partition_opportunistic_resources",
		"Memory and vcores of the running opportunistic containers. Each node rounds its memory up to whole GiB.",
		"`nodes` usedMemoryOpportGB, usedVirtualCoresOpport",
		[]string{"partition", "resource"},
		func(s *scrape, emit emitter[value]) {
			for _, partition := range s.Partitions {
				held := s.Opportunistic(partition.Name).Held
				for _, r := range s.resources[:min(len(s.resources), resource.FirstCustom)] {
					emit(r.in(held), labelValues{partition.Name, r.Name})
				}
			}
		})
}
