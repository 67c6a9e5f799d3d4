package series

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func failuresTable() anyTable {
	return metric.CounterTable("yarn_queue_application_failures_total",
		"Applications that ended badly since the exporter started, by cause, and by its kind: failed, rejected or killed. "+
			"Present once the cause has occurred.",
		"`ended_apps` state, finalStatus, diagnostics",
		queueLabels("cause", "kind"),
		func(s *scrape, emit emitter[value]) {
			eachAccounted(s, func(queue selectedQueue, totals *accounting.QueueTotals) {
				for _, failure := range slices.SortedFunc(maps.Keys(totals.Failures), compareFailures) {
					group := counterGroup{queue: queue.Path, failure: failure}
					emit(s.grown(group, count(cluster.Some(totals.Failures[failure]))),
						labelValues{queue.Path, queue.leaf, string(failure.Cause), string(failure.Kind)})
				}
			})
		})
}

func compareFailures(a, b accounting.Failure) int {
	return cmp.Or(cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Kind, b.Kind))
}

func savingTable() anyTable {
	return table[*cluster.Snapshot]{
		Each: func(s *scrape, emit emitter[*cluster.Snapshot]) {
			if s.Applications.Known {
				emit(s.Snapshot, labelValues{})
			}
		},
		Rows: []row[*cluster.Snapshot]{
			metric.Gauge("yarn_applications_new_saving",
				"Submissions in NEW_SAVING, which wait for the ResourceManager's state store.",
				"`apps` state",
				func(s *cluster.Snapshot) value { return number(len(s.Saving)) }),
			metric.Gauge("yarn_oldest_new_saving_application_age_seconds",
				"How long the oldest submission in NEW_SAVING has waited. Present only while there is one that ACLs do not hide.",
				"`apps` elapsedTime",
				func(s *cluster.Snapshot) value { return seconds(cluster.OldestAge(s.Saving)) }),
		},
	}
}
