package series

import (
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

// agedSource is a source's status with its age at the time of the scrape.
type agedSource struct {
	cluster.SourceStatus
	age time.Duration
}

func scrapeStatusTables() []anyTable {
	return []anyTable{
		table[outcome]{
			Labels: []string{"collector"},
			Each: func(s *scrape, emit emitter[outcome]) {
				for _, o := range s.outcomes {
					emit(o, labelValues{o.name})
				}
			},
			Rows: []row[outcome]{
				metric.Gauge("yarn_scrape_collector_success",
					"Whether the collector had every source that it needs. A standby skips all collectors.",
					"exporter",
					func(o outcome) value { return boolValue(cluster.Some(o.success)) }),
				metric.Gauge("yarn_scrape_collector_duration_seconds",
					"Time that the collector and the slowest fetch behind it took.",
					"exporter",
					func(o outcome) value { return seconds(cluster.Some(o.took)) }),
			},
		},
		table[agedSource]{
			Labels: []string{"source"},
			Each: func(s *scrape, emit emitter[agedSource]) {
				for _, source := range s.Sources {
					// The ended applications are read after the snapshot has got its time.
					emit(agedSource{SourceStatus: source, age: max(s.Time.Sub(source.Began), source.Took)}, labelValues{source.Name})
				}
			},
			Rows: []row[agedSource]{
				metric.Gauge("yarn_scrape_source_success",
					"Whether this scrape has values from the source.",
					"exporter",
					func(r agedSource) value { return boolValue(cluster.Some(r.Err == nil)) }),
				metric.Gauge("yarn_scrape_source_duration_seconds",
					"Time that the source's latest fetch took.",
					"exporter",
					func(r agedSource) value { return value{Value: r.Took.Seconds(), Known: !r.Began.IsZero()} }),
				metric.Gauge("yarn_scrape_source_age_seconds",
					"Time since the source's values were asked for. They are reused to keep within the duty cycle.",
					"exporter",
					func(r agedSource) value { return value{Value: r.age.Seconds(), Known: r.Err == nil} }),
			},
		},
		metric.GaugeTable("yarn_scrape_nonfinite_values",
			"Infinite or NaN values in the source's reply, by field. Present only above 0.",
			"exporter",
			[]string{"source", "field"},
			func(s *scrape, emit emitter[value]) {
				for _, source := range s.Sources {
					for _, field := range slices.Sorted(maps.Keys(source.NonFinite)) {
						emit(number(source.NonFinite[field]), labelValues{source.Name, field})
					}
				}
			}),
	}
}
