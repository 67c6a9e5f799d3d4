package collector

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

// Ledger keeps each application's usage in an SQLite file. With it, the cluster is read even while nobody collects.
// A file that cannot be used is no error of Open: it shows in the log and in a series.
type Ledger struct {
	// File is the path. Without one there is no ledger.
	File string
	// Interval is the longest time between two readings. Zero means 20 seconds.
	Interval time.Duration
	// Retention is how long a day's usage is kept. Zero keeps it for ever.
	Retention time.Duration
}

func (l Ledger) keep(provider *accounting.Provider, logger *slog.Logger) {
	if l.File != "" {
		provider.KeepLedger(accounting.LedgerConfig{
			File: l.File, Interval: cmp.Or(l.Interval, accounting.DefaultInterval), Retention: l.Retention,
			Logger: cmp.Or(logger, slog.New(slog.DiscardHandler)),
		})
	}
}

func ledgerTable() anyTable {
	return table[cluster.LedgerStatus]{
		Each: func(s *scrape, emit emitter[cluster.LedgerStatus]) {
			if s.Ledger.Known {
				emit(s.Ledger.Value, labelValues{})
			}
		},
		Rows: []row[cluster.LedgerStatus]{
			metric.Gauge("yarn_accounting_ledger_up",
				"Whether the ledger gets its readings and can be written. On a standby, whether it opens. Present only with --accounting.file.",
				"exporter",
				func(l cluster.LedgerStatus) value { return boolValue(cluster.Some(l.Err == nil)) }),
			metric.Gauge("yarn_accounting_ledger_last_write_timestamp_seconds",
				"When the ledger was last written. Absent until then, and it stands still on a standby.",
				"exporter",
				func(l cluster.LedgerStatus) value {
					return value{Value: float64(l.Written.Value.Unix()), Known: l.Written.Known}
				}),
		},
	}
}
