package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func resourceManagerTables() []anyTable {
	return []anyTable{
		metric.GaugeTable("yarn_up",
			"Whether a ResourceManager answered, active or standby.",
			"`info`",
			nil,
			func(s *scrape, emit emitter[value]) { emit(boolValue(cluster.Some(s.Up())), labelValues{}) }),
		table[cluster.ResourceManager]{
			Labels: []string{"address"},
			Each: func(s *scrape, emit emitter[cluster.ResourceManager]) {
				for _, manager := range s.ResourceManagers {
					emit(manager, labelValues{manager.Address})
				}
			},
			Rows: []row[cluster.ResourceManager]{
				metric.Gauge("yarn_resourcemanager_up",
					"Whether this ResourceManager answered.",
					"`info`",
					func(m cluster.ResourceManager) value { return boolValue(cluster.Some(m.Err == nil)) }),
				metric.Gauge("yarn_resourcemanager_active",
					"1 if this ResourceManager is active, 0 if it is standby.",
					"`info` haState",
					func(m cluster.ResourceManager) value {
						return boolValue(cluster.Optional[bool]{Value: m.Active, Known: m.Err == nil})
					}),
				metric.Gauge("yarn_resourcemanager_start_time_seconds",
					"When this ResourceManager started or last became active, which resets its counters.",
					"`info` startedOn",
					func(m cluster.ResourceManager) value {
						return value{Value: float64(m.Started.Value.UnixMilli()) / 1000, Known: m.Started.Known}
					}),
			},
		},
		metric.InfoTable("yarn_resourcemanager_info",
			"The ResourceManager's Hadoop release.",
			"`info` resourceManagerVersion",
			[]string{"address", "version"},
			func(s *scrape, emit func(labelValues)) {
				for _, manager := range s.ResourceManagers {
					if manager.Err == nil {
						emit(labelValues{manager.Address, manager.Version})
					}
				}
			}),
		metric.InfoTable("yarn_scheduler_info",
			"The scheduler: capacity, fair, fifo, or embedded if the values are simulated.",
			"`scheduler` type",
			[]string{"scheduler"},
			func(s *scrape, emit func(labelValues)) {
				if s.Simulated {
					emit(labelValues{"embedded"})
				} else if s.Scheduler != "" {
					emit(labelValues{string(s.Scheduler)})
				}
			}),
		metric.InfoTable("yarn_resource_info",
			"The unit of a resource's series: bytes or count.",
			"units of each resource block",
			[]string{"resource", "unit"},
			func(s *scrape, emit func(labelValues)) {
				if s.Root == nil && !s.Nodes.Known {
					return
				}
				for _, r := range s.resources {
					unit := "count"
					if r.Unit.IsBytes() {
						unit = "bytes"
					}
					emit(labelValues{r.Name, unit})
				}
			}),
	}
}
