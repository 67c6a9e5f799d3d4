package main

import (
	"context"
	"os"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/sim/history"
)

// simulatedInterval is short, because a reading costs no ResourceManager anything.
const simulatedInterval = 5 * time.Second

// startOf dates a run at full speed. With a ledger it starts at the last UTC midnight that lets it end in the past.
func (f *simulateFlags) startOf(length time.Duration) time.Time {
	if f.serves() || f.ledgerFile == "" {
		return time.Now()
	}
	return time.Now().Add(-length).Truncate(24 * time.Hour)
}

// record plays a run into the ledger, and leaves no file unless it has the whole run.
func (f *simulateFlags) record(ctx context.Context, run history.Run) error {
	file, err := ledger.CreateSimulated(ctx, f.ledgerFile)
	if err != nil {
		return err
	}
	err = run.Record(ctx, file)
	file.Close()
	if err != nil {
		_ = os.Remove(f.ledgerFile) // The run's error says more.
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// keepLedger records a simulation that runs in real time, if it has a ledger.
func (f *simulateFlags) keepLedger(ctx context.Context, yarn *exporter.Exporter) (release func(), err error) {
	if f.ledgerFile == "" {
		return func() {}, nil
	}
	file, err := ledger.CreateSimulated(ctx, f.ledgerFile)
	if err != nil {
		return nil, err
	}
	yarn.KeepLedger(accounting.LedgerConfig{File: f.ledgerFile, Interval: simulatedInterval, Simulated: true})
	return file.Close, nil
}
