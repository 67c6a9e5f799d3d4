package series

import (
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func partitionsSpec() collectorSpec {
	return collectorSpec{
		Info:  Info{Name: "partitions", Help: "Each partition's size and exclusivity.", Default: true},
		needs: cluster.SourceScheduler | cluster.SourceLabels,
		tables: []anyTable{
			metric.GaugeTable("yarn_partition_capacity_resources",
				"The size of the partition's schedulable nodes together.",
				"`scheduler` root's effectiveMinResource; Fair: clusterResources; else `labels` or `nodes`",
				[]string{"partition", "resource"},
				func(s *scrape, emit emitter[value]) {
					for _, partition := range s.Partitions {
						for _, r := range s.resources {
							emit(r.in(partition.Capacity), labelValues{partition.Name, r.Name})
						}
					}
				}),
			metric.InfoTable("yarn_partition_info",
				"Whether the partition is exclusive. If not, requests without a label may borrow it.",
				"`labels` exclusivity",
				[]string{"partition", "exclusive"},
				func(s *scrape, emit func(labelValues)) {
					for _, partition := range s.Partitions {
						if partition.Exclusive.Known {
							emit(labelValues{partition.Name, strconv.FormatBool(partition.Exclusive.Value)})
						}
					}
				}),
		},
	}
}
