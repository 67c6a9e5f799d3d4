package accounting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

var errStalled = errors.New("no reading has reached it for too long")

// health says whether the ledger is being kept. It is safe for concurrent use.
type health struct {
	file   string
	logger *slog.Logger
	// After interval without a reading, a failed poll counts. After stallLimit, so does any other cause.
	interval, stallLimit, timeout time.Duration
	// decided is closed at the first write or failure.
	decided chan struct{}
	decide  func()

	mutex             sync.Mutex
	fileErr, pollErr  error
	isOpen, onStandby bool
	// lastFed is when the ledger last took a reading.
	lastWrite, lastFed, dueFrom time.Time
}

func newHealth(cfg LedgerConfig, timeout time.Duration) *health {
	h := &health{
		file: cfg.File, logger: cfg.Logger, interval: cfg.Interval, timeout: timeout,
		stallLimit: max(cfg.Interval, maxPause) + maxPause + 2*timeout,
		decided:    make(chan struct{}), dueFrom: time.Now(),
	}
	h.decide = sync.OnceFunc(func() { close(h.decided) })
	return h
}

func (h *health) opened() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.isOpen = true
}

func (h *health) written(now time.Time) {
	defer h.decide()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.fileErr != nil {
		h.logger.Info("The ledger works again", "file", h.file)
	}
	h.fileErr, h.pollErr, h.lastWrite, h.lastFed, h.dueFrom = nil, nil, now, now, now
}

// holdBack notes a reading, and reports whether its write may wait: only a write shows that the file works.
func (h *health) holdBack() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.lastWrite.IsZero() || h.fileErr != nil {
		return false
	}
	h.pollErr, h.lastFed, h.dueFrom = nil, time.Now(), time.Now()
	return true
}

// failed takes an error of the file. Only a write shows that it works again.
func (h *health) failed(err error) {
	defer h.decide()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.fileErr == nil {
		h.logger.Error("Cannot keep the ledger. The metrics go on, and it catches up once it can be written", "err", err)
	}
	h.fileErr = err
}

// notFed takes the error of a reading, which its source has logged.
func (h *health) notFed(err error) {
	defer h.decide()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.pollErr = fmt.Errorf("the ledger gets no readings: %w", err)
}

// standby notes that there is nothing to write.
func (h *health) standby() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.onStandby, h.pollErr, h.dueFrom = true, nil, time.Now()
}

// active takes the outcome of a poll. One that only outlasts its scrape can still reach the ledger.
func (h *health) active(pollErr error) {
	if pollErr != nil && !errors.Is(pollErr, cache.ErrLate) {
		h.notFed(pollErr)
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.onStandby = h.onStandby && pollErr == nil && h.lastWrite.IsZero()
}

// awaitFirstOutcome keeps a scrape for a moment, and a caller without a deadline for as long as a write can take.
func (h *health) awaitFirstOutcome(ctx context.Context) {
	patience := h.timeout
	if _, limited := ctx.Deadline(); limited {
		patience = openPatience
	}
	select {
	case <-h.decided:
	case <-ctx.Done():
	case <-time.After(patience):
	}
}

// state is not known until something shows it: a write, a failure, or an open file on a standby.
func (h *health) state() cluster.Optional[LedgerStatus] {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	status := LedgerStatus{
		Err: h.fileErr, Written: cluster.Optional[time.Time]{Value: h.lastWrite, Known: !h.lastWrite.IsZero()},
	}
	if h.lastWrite.IsZero() || time.Since(h.lastFed) > h.interval {
		status.Err = cmp.Or(status.Err, h.pollErr)
	}
	if time.Since(h.dueFrom) > h.stallLimit {
		status.Err = cmp.Or(status.Err, errStalled)
	}
	known := status.Err != nil || status.Written.Known || h.onStandby && h.isOpen
	return cluster.Optional[LedgerStatus]{Value: status, Known: known}
}
