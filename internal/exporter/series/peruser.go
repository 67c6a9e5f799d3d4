package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func perUserSpec() collectorSpec {
	return collectorSpec{
		Info:           Info{Name: "per-user", Help: "What the largest users hold and ask for."},
		needs:          cluster.SourceScheduler | cluster.SourceApps | cluster.ApplicationUsage,
		uses:           cluster.SettledAmounts | cluster.SourceJMX | cluster.QueueMBeans | cluster.UserMBeans,
		readsAmounts:   true,
		usesAccounting: true,
		tables: []anyTable{
			userConsumedTable(),
			table[usageResource]{
				Labels: []string{"user", "queue", "partition", "resource"},
				Each: func(s *scrape, emit emitter[usageResource]) {
					for _, user := range s.users().kept {
						eachUsage(s, user.User, user.Queue, user.Usage, emit)
					}
				},
				Rows: usageRows("user", "`apps` resourceInfo; Fair: `jmx` user MBeans"),
			},
			userGPUUseTable(),
			metric.GaugeTable("yarn_users_omitted",
				"Users with no series, because larger ones fill the limit or their usage is not known.",
				"exporter",
				nil,
				func(s *scrape, emit emitter[value]) { emit(s.users().omitted, labelValues{}) }),
		},
	}
}
