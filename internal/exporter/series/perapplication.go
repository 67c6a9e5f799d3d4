package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func perApplicationSpec() collectorSpec {
	return collectorSpec{
		Info:  Info{Name: "per-application", Help: "What the largest applications hold and ask for."},
		needs: cluster.SourceScheduler | cluster.SourceApps | cluster.ApplicationUsage,
		tables: []anyTable{
			table[usageResource]{
				Labels: []string{"application", "queue", "partition", "resource"},
				Each: func(s *scrape, emit emitter[usageResource]) {
					for _, application := range s.applications().kept {
						eachUsage(s, application.ID, application.Queue, application.Usage, emit)
					}
				},
				Rows: usageRows("application", "`apps` resourceInfo; Fair, FIFO: memory and vcores held and reserved"),
			},
			applicationGPUUseTable(),
			table[cluster.Application]{
				Labels: []string{"application", "queue"},
				Each: func(s *scrape, emit emitter[cluster.Application]) {
					for _, application := range s.applications().kept {
						emit(application, labelValues{application.ID, application.Queue})
					}
				},
				Rows: []row[cluster.Application]{
					metric.Gauge("yarn_application_allocated_containers",
						"Containers that the application holds.",
						"`apps` runningContainers",
						func(a cluster.Application) value { return count(a.Containers) }),
					metric.Gauge("yarn_application_age_seconds",
						"Time since the application was submitted.",
						"`apps` elapsedTime",
						func(a cluster.Application) value { return seconds(a.Age) }),
				},
			},
			metric.InfoTable("yarn_application_info",
				"The application's name, user, type and state.",
				"`apps`",
				[]string{"application", "queue", "name", "user", "application_type", "state"},
				func(s *scrape, emit func(labelValues)) {
					for _, a := range s.applications().kept {
						emit(labelValues{a.ID, a.Queue, a.Name, a.User, a.Type, a.State})
					}
				}),
			metric.GaugeTable("yarn_applications_omitted",
				"Applications with no series, because larger ones fill the limit.",
				"exporter",
				nil,
				func(s *scrape, emit emitter[value]) { emit(s.applications().omitted, labelValues{}) }),
		},
	}
}
