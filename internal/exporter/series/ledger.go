package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func ledgerTable() anyTable {
	return table[accounting.LedgerStatus]{
		Each: func(s *scrape, emit emitter[accounting.LedgerStatus]) {
			if s.ledger.Known {
				emit(s.ledger.Value, labelValues{})
			}
		},
		Rows: []row[accounting.LedgerStatus]{
			metric.Gauge("yarn_accounting_ledger_up",
				"Whether the ledger gets its readings and can be written. On a standby, whether it opens. Present only with --accounting.file.",
				"exporter",
				func(l accounting.LedgerStatus) value { return boolValue(cluster.Some(l.Err == nil)) }),
			metric.Gauge("yarn_accounting_ledger_last_write_timestamp_seconds",
				"When the ledger was last written. Absent before the first write. It does not advance on a standby.",
				"exporter",
				func(l accounting.LedgerStatus) value {
					return value{Value: float64(l.Written.Value.Unix()), Known: l.Written.Known}
				}),
		},
	}
}
