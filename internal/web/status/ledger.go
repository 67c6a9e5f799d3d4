package status

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"golang.org/x/sync/semaphore"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// maxReaders is how many views may read the ledger or wait to. More would take the scrapes' places in the server.
const maxReaders = 8

var errLedgerBusy = errors.New("too many people are reading the ledger just now: try again in a moment")

// ledgerTurns lets one view at a time make a report, since a long one takes both CPU and memory.
type ledgerTurns struct{ waiting, reading *semaphore.Weighted }

func newLedgerTurns() ledgerTurns {
	return ledgerTurns{waiting: semaphore.NewWeighted(maxReaders), reading: semaphore.NewWeighted(1)}
}

func (t ledgerTurns) take(ctx context.Context, read func() error) error {
	if !t.waiting.TryAcquire(1) {
		return errLedgerBusy
	}
	defer t.waiting.Release(1)
	if err := t.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.reading.Release(1)
	return read()
}

// ledger is the path of the exporter's own, or empty.
func (o Options) ledger() string { return cmp.Or(o.Searcher.Ledgers...) }

// withLedger opens the ledger for one view. The writer has its own connection, and waits for no reader.
func (p *Pages) withLedger(ctx context.Context, read func(*ledger.Ledger) error) error {
	file, err := ledger.Open(ctx, p.options.ledger())
	if err != nil {
		return err
	}
	defer file.Close()
	return read(file)
}

// policy may be nil.
func (p *Pages) policy() *policy.Policy {
	if p.options.Policy == nil {
		return nil
	}
	return p.options.Policy()
}

func describeLedgerError(err error) (code int, content problem) {
	switch {
	case errors.Is(err, errLedgerBusy):
		return http.StatusTooManyRequests, problem{Title: "The ledger is busy", Text: sentence(err)}
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusServiceUnavailable, problem{
			Title: "The report takes too long", Text: "Choose a shorter period, or use the report command.",
		}
	}
	return http.StatusServiceUnavailable, problem{Title: "The ledger cannot be read", Text: sentence(err)}
}

func madeUpNotice() notice {
	return notice{
		Title: "This history is made up.", Tone: toneNote,
		Text: "Its jobs and costs come from the embedded scheduler, and describe no real cluster.",
	}
}
