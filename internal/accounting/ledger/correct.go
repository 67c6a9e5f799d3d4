package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Recall gives a tracker what the ledger has of some applications.
func (l *Ledger) Recall(
	ctx context.Context, following *tracker.Tracker, accounts []*cluster.Account, reading *tracker.Reading,
) error {
	if len(accounts) == 0 {
		return nil
	}
	r, err := NewReader(ctx, []*Ledger{l})
	if err != nil {
		return err
	}
	for _, account := range accounts {
		a, err := r.Application(ctx, account.ID)
		if err != nil {
			return err
		}
		var past tracker.Past
		if a != nil {
			var consumed, preempted Amounts
			for _, run := range a.Usage {
				consumed, preempted, past.ReadAt = consumed.Plus(run.Consumed), preempted.Plus(run.Preempted), run.From
			}
			past.Consumed, past.PreemptedSeconds = byName(consumed, r.Types), byName(preempted, r.Types)
			past.Launched, past.Ended, past.Waited = !a.Launched.IsZero(), a.FinalStatus != "", a.Wait.Value
		}
		following.Recall(account, past, reading)
	}
	return nil
}

// correct takes out what a clock that was ahead has added, and brings back what it has put into the future.
func (s *store) correct(correction tracker.Correction) {
	for id, excess := range correction.Excess {
		own, _ := keyOf(id)
		for _, a := range s.load([]key{own}, true) {
			a.takeOut(byPosition(excess.Consumed, s.types), excess.Wait)
			s.replace(a)
		}
	}
	if correction.Leap == 0 {
		return
	}
	now := correction.Now.UnixMilli()
	for _, a := range s.loadWhere("last > ?1", now) {
		a.bringBack(correction.Now, correction.Leap)
		s.replace(a)
	}
	s.exec("DELETE FROM partition_samples WHERE first > ?", now)
	s.exec("DELETE FROM queue_samples WHERE first > ?", now)
	s.exec("UPDATE OR REPLACE limits SET first = ?1 WHERE first > ?1", now)
}

// takeOut takes usage out of the latest runs, and time out of the longest wait.
func (a *Application) takeOut(excess Amounts, waited time.Duration) {
	slices.SortStableFunc(a.Usage, func(a, b Usage) int { return cmp.Or(cmp.Compare(a.Epoch, b.Epoch), a.From.Compare(b.From)) })
	for i := range slices.Backward(a.Usage) {
		run := &a.Usage[i]
		run.Consumed, excess = run.Consumed.above(excess), excess.above(run.Consumed)
	}
	a.Usage = slices.DeleteFunc(a.Usage, func(run Usage) bool { return run.isEmpty() })
	if len(a.Waits) > 0 {
		longest := slices.MaxFunc(a.Waits, func(a, b Wait) int { return cmp.Compare(a.Duration, b.Duration) })
		waited = min(waited, longest.Duration)
		a.Waits[slices.Index(a.Waits, longest)].Duration -= waited
		a.Wait.Value -= waited
	}
}

// bringBack moves the times after now: events by the size of the leap, and usage to now.
func (a *Application) bringBack(now time.Time, leap time.Duration) {
	for _, event := range [...]*time.Time{&a.Submitted, &a.Launched, &a.Ended} {
		if event.Sub(now) > leap/2 {
			*event = event.Add(-leap)
		}
	}
	runs := a.Usage
	a.Usage = nil
	for _, run := range runs {
		if run.From.After(now) {
			run.From = now
		}
		if run.To.After(now) {
			run.To = now
		}
		a.addUsage(run)
	}
}
