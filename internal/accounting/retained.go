package accounting

import (
	"context"
	"errors"
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// ErrStandby is the error of Retained where no ResourceManager is active.
var ErrStandby = errors.New("the ResourceManager is standby")

// Retained returns a ledger in memory, with all that a ResourceManager still retains.
func Retained(ctx context.Context, source Source) (*ledger.Ledger, error) {
	snapshot := source.Snapshot(ctx, Needs|cluster.ApplicationUsage)
	if snapshot.Root == nil || !snapshot.Accounts.Known {
		return nil, unreadable(snapshot)
	}
	retained, err := ledger.InMemory(ctx)
	if err != nil {
		return nil, err
	}
	recording, err := NewRecording(ctx, retained, nil)
	if err == nil {
		err = recording.Add(ctx, source, snapshot)
	}
	if err == nil {
		err = recording.Flush(ctx)
	}
	if err != nil {
		retained.Close()
		return nil, err
	}
	return retained, nil
}

func unreadable(snapshot *cluster.Snapshot) error {
	for _, status := range snapshot.Sources {
		if status.Err != nil {
			return fmt.Errorf("%s: %w", status.Name, status.Err)
		}
	}
	return ErrStandby
}
