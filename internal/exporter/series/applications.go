package series

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func applicationsSpec() collectorSpec {
	return collectorSpec{
		Info:   Info{Name: "applications", Help: "The live applications, summed up per queue.", Default: true},
		needs:  cluster.SourceScheduler | cluster.SourceApps,
		tables: []anyTable{liveApplicationsTable(), appSummaryTable(), unresolvedTable(), hiddenTable(), savingTable()},
	}
}

func eachAppSummary(s *scrape, emit emitter[*cluster.AppSummary]) {
	if !s.Applications.Known {
		return
	}
	appSummaries := s.appSummaries()
	for _, queue := range s.queues {
		if summary, credible := appSummaries.Of(queue.Queue); credible {
			emit(summary, labelValues{queue.Path, queue.leaf})
		}
	}
}

func liveApplicationsTable() anyTable {
	inOrder := func(a, b cluster.ApplicationKind) int {
		return cmp.Or(cmp.Compare(a.State, b.State), cmp.Compare(a.Type, b.Type))
	}
	return metric.GaugeTable("yarn_queue_live_applications",
		"Applications by state, accepted or running, and by type: the 20 commonest, or _other. Present only above 0.",
		"`apps` state, applicationType",
		queueLabels("state", "application_type"),
		func(s *scrape, emit emitter[value]) {
			eachAppSummary(s, func(summary *cluster.AppSummary, queue labelValues) {
				for _, kind := range slices.SortedFunc(maps.Keys(summary.ByKind), inOrder) {
					emit(number(summary.ByKind[kind]), labelValues{queue[0], queue[1], kind.State, kind.Type})
				}
			})
		})
}

func appSummaryTable() anyTable {
	return table[*cluster.AppSummary]{
		Labels: queueLabels(),
		Each:   eachAppSummary,
		Rows: []row[*cluster.AppSummary]{
			metric.Gauge("yarn_queue_oldest_waiting_application_age_seconds",
				"The longest present wait for an ApplicationMaster's container, since submission or the last failed attempt. "+
					"Present only while one waits.",
				"`apps` elapsedTime; appattempts startTime",
				func(c *cluster.AppSummary) value { return seconds(c.OldestWaiting()) }),
			metric.Gauge("yarn_queue_am_limited_applications",
				"Applications blocked by the queue's or their user's AM limit.",
				"`apps` diagnostics",
				func(c *cluster.AppSummary) value { return number(c.HeldByAMLimit) }),
			metric.Gauge("yarn_queue_nonfinite_usage_applications",
				"Applications whose share of the queue Hadoop gives as infinite or NaN (YARN-7699).",
				"`apps` queueUsagePercentage",
				func(c *cluster.AppSummary) value { return number(c.NonFiniteUsage) }),
		},
	}
}

func hiddenTable() anyTable {
	return metric.GaugeTable("yarn_applications_hidden",
		"Live applications that the exporter's user may not view: listed with blank values, or filtered out.",
		"`apps` startedTime 0; `scheduler` counts less those listed",
		nil,
		func(s *scrape, emit emitter[value]) {
			if s.Applications.Known && s.Root != nil {
				emit(number(int(s.Root.Visibility.Hidden())), labelValues{})
			}
		})
}

func unresolvedTable() anyTable {
	return metric.GaugeTable("yarn_applications_unresolved",
		"Applications counted only under root, because the name that they give fits no leaf, or several.",
		"`apps` queue",
		nil,
		func(s *scrape, emit emitter[value]) {
			if !s.Applications.Known || s.Root == nil {
				return
			}
			unresolved := 0
			for i := range s.Applications.Value {
				if s.Applications.Value[i].Queue == "" {
					unresolved++
				}
			}
			emit(number(unresolved), labelValues{})
		})
}
