package accounting

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

const (
	// A write costs as much for one reading as for several. So with more than busyRows, up to busyReadings share one,
	// which comes after busyDelay at the latest. That is long enough for the next reading of the largest cluster.
	busyRows     = 300
	busyReadings = 3
	busyDelay    = maxPause + 10*time.Second
	// reopenPause is how many times as long as a failed attempt took passes before the next. Checking a large file is slow.
	reopenPause = 5
)

// open opens the ledger unless it is open, or has just failed.
func (r *recorder) open(ctx context.Context) {
	began := time.Now()
	if r.file != nil || began.Before(r.reopenAt) {
		return
	}
	var stored *ledger.Checkpoint
	var err error
	r.file, err = ledger.Create(ctx, r.File)
	if err == nil && !r.Simulated {
		err = r.refuseSimulated(ctx)
	}
	if err == nil {
		stored, err = r.file.Checkpoint(ctx)
	}
	if err != nil {
		if !errors.Is(err, ledger.ErrLocked) {
			r.reopenAt = time.Now().Add(reopenPause * time.Since(began))
		}
		r.fail(err)
		return
	}
	// What is in memory holds only for the revision that it builds on.
	if r.checkpoint == nil || r.checkpoint.Revision != stored.Revision {
		r.checkpoint, r.unwritten, r.spanBegan = stored, ledger.Batch{}, time.Time{}
	}
	r.health.opened()
}

func (r *recorder) refuseSimulated(ctx context.Context) error {
	simulated, err := r.file.Simulated(ctx)
	if simulated {
		return fmt.Errorf("ledger %s: %w", r.File, ledger.ErrSimulated)
	}
	return err
}

// writeSoon writes at once, unless the file is known to work and the cluster is busy.
func (r *recorder) writeSoon() {
	if r.heldBack++; r.heldBack >= busyReadings || r.unwritten.Len() <= busyRows || !r.health.holdBack() {
		r.write()
	} else if r.writeDue == nil {
		r.writeDue = time.After(min((busyReadings+1)*r.Interval, busyDelay))
	}
}

func (r *recorder) write() {
	if r.heldBack, r.writeDue = 0, nil; r.file == nil || r.checkpoint == nil {
		return
	}
	ctx, now := r.accountant.lifetime, time.Now()
	// A clock that leaps ahead must not prune what is still to be kept.
	today := slices.MinFunc([]time.Time{now.Round(0), r.started.Round(0).Add(now.Sub(r.started))}, time.Time.Compare)
	err := r.file.Write(ctx, &r.unwritten, r.checkpoint)
	if err == nil && r.Retention > 0 && !r.prunedOn.Equal(today.Truncate(day)) {
		err = r.file.Prune(ctx, today.Add(-r.Retention))
	}
	if err != nil {
		r.fail(err)
		return
	}
	r.prunedOn = today.Truncate(day)
	r.health.written(now)
}

// fail closes the file, so that the next attempt meets whatever has been put in its place.
func (r *recorder) fail(err error) {
	r.closeFile()
	if r.accountant.lifetime.Err() == nil {
		r.health.failed(err)
	}
}

func (r *recorder) closeFile() {
	if r.file != nil {
		r.file.Close()
		r.file = nil
	}
}
