// Package seriestest gives tests the series of snapshots alone, with no accounting.
package seriestest

import (
	"context"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
)

// Of returns a Collector for a provider.
func Of(tb testing.TB, provider cluster.Provider, options series.Options) *series.Collector {
	tb.Helper()
	collector, err := series.New(func(ctx context.Context, want cluster.Want) (*cluster.Snapshot, accounting.Result) {
		return provider.Snapshot(ctx, want), accounting.Result{}
	}, options)
	if err != nil {
		tb.Fatal(err)
	}
	return collector
}
