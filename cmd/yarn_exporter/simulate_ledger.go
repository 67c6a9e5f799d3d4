package main

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/history"
	"github.com/yarnexporter/yarn_exporter/scenarios"
)

const (
	// simulatedInterval is short, because a reading costs no ResourceManager anything.
	simulatedInterval = 5 * time.Second
	// madeUpRetention bounds the memory of a built-in cluster that is left running.
	madeUpRetention = (history.MadeUpDays + 2) * 24 * time.Hour
)

// startOf dates a run at full speed. With a ledger it starts at the last UTC midnight that lets it end in the past.
func (f *simulateFlags) startOf(length time.Duration) time.Time {
	if f.serves() || f.ledgerFile == "" {
		return time.Now()
	}
	return time.Now().Add(-length).Truncate(24 * time.Hour)
}

// record fills the ledger, and leaves no file unless it has the whole run.
func (f *simulateFlags) record(ctx context.Context, fill func(context.Context, *ledger.Ledger) error) error {
	file, err := ledger.CreateSimulated(ctx, f.ledgerFile)
	if err != nil {
		return err
	}
	err = fill(ctx, file)
	file.Close()
	if err != nil {
		_ = os.Remove(f.ledgerFile) // The run's error says more.
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// makesUpHistory is true for the built-in cluster, whose two minutes are too few for a bill or a plan.
func (f *simulateFlags) makesUpHistory() bool { return f.scenario == "" }

// recordMadeUp writes the built-in cluster's month into the ledger.
func (f *simulateFlags) recordMadeUp(ctx context.Context, given *policy.Policy) error {
	return f.record(ctx, func(ctx context.Context, file *ledger.Ledger) error {
		_, err := makeUpHistory(ctx, file, given, time.Now())
		return err
	})
}

// keepLedger records a simulation that runs in real time from a start, if it has a ledger.
func (f *simulateFlags) keepLedger(ctx context.Context, yarn *exporter.Exporter, start time.Time) (release func(), err error) {
	cfg := accounting.LedgerConfig{File: f.ledgerFile, Interval: simulatedInterval, Simulated: true}
	if f.makesUpHistory() && cfg.File == "" {
		cfg.File, cfg.Retention = ledger.MemoryPath(), madeUpRetention
	}
	if cfg.File == "" {
		return func() {}, nil
	}
	file, err := ledger.CreateSimulated(ctx, cfg.File)
	if err != nil {
		return nil, err
	}
	if f.makesUpHistory() {
		teams, err := makeUpHistory(ctx, file, yarn.Series.Policy(), start)
		if err != nil {
			file.Close()
			return nil, err
		}
		cfg.Policy = func() *policy.Policy { return cmp.Or(yarn.Series.Policy(), teams) }
	}
	yarn.KeepLedger(cfg)
	return file.Close, nil
}

// makeUpHistory returns the teams and prices that it went by: the given ones, or else the built-in ones.
func makeUpHistory(ctx context.Context, file *ledger.Ledger, given *policy.Policy, until time.Time) (*policy.Policy, error) {
	config, builtin, err := loadBuiltin()
	if err != nil {
		return nil, err
	}
	teams, err := policy.Parse(scenarios.BuiltinPolicy(), "policy.yml")
	if err != nil {
		return nil, err
	}
	teams = cmp.Or(given, teams)
	return teams, history.MakeUp(ctx, file, config, builtin, teams, until)
}
