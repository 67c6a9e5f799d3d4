package accounting

import (
	"context"
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// recordingRows is how many rows a Recording writes at once.
const recordingRows = 5000

// Recording keeps a ledger of the snapshots that it is given, as one span. It reads no clock, so their time may be simulated.
type Recording struct {
	file       *ledger.Ledger
	checkpoint *ledger.Checkpoint
	unwritten  ledger.Batch
	layout     layout
	began      time.Time
}

// NewRecording goes on from what a ledger has. team gives a queue's team, and may be nil.
func NewRecording(ctx context.Context, file *ledger.Ledger, team func(queue string) string) (*Recording, error) {
	checkpoint, err := file.Checkpoint(ctx)
	if err != nil {
		return nil, err
	}
	return &Recording{file: file, checkpoint: checkpoint, unwritten: ledger.Batch{Team: team}}, nil
}

// Add records a snapshot that was made with the LedgerWants, and the applications that have ended before it.
func (r *Recording) Add(ctx context.Context, source Source, snapshot *cluster.Snapshot) error {
	reading := NewReading(source, snapshot)
	if err := completeFor(ctx, &r.checkpoint.Tracker, source, snapshot, reading); err != nil {
		return fmt.Errorf("%s: %w", cluster.EndedSourceName, err)
	}
	follows := !r.began.IsZero()
	if !follows {
		r.began = reading.Time
	}
	enter(&r.unwritten, r.checkpoint, &r.layout, snapshot, *reading, r.began, follows)
	if r.unwritten.Len() < recordingRows {
		return nil
	}
	return r.Flush(ctx)
}

// Flush writes all that has been added.
func (r *Recording) Flush(ctx context.Context) error {
	return r.file.Write(ctx, &r.unwritten, r.checkpoint)
}

// enter puts all that a ledger keeps of one reading into a batch.
func enter(
	batch *ledger.Batch, checkpoint *ledger.Checkpoint, places *layout, snapshot *cluster.Snapshot,
	reading tracker.Reading, spanBegan time.Time, follows bool,
) {
	places.update(snapshot, reading.Now(), follows)
	defer places.release()
	reading.ForLedger, reading.Layout = true, places
	reading.Standings = withObstacles(reading.Standings, snapshot, places.leaves)
	batch.Observe(&checkpoint.Tracker, &reading, spanBegan)
	batch.Sample(&checkpoint.History, snapshot, reading.Now(), follows)
}
