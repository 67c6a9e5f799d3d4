package ledger

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
)

// Checkpoint is where a writer goes on from.
type Checkpoint struct {
	// Revision names the write that the tracker's state builds on.
	Revision string
	Tracker  tracker.Tracker
	History  History
}

// Checkpoint reads the state of the latest write.
func (l *Ledger) Checkpoint(ctx context.Context) (*Checkpoint, error) {
	var checkpoint Checkpoint
	var state []byte
	if err := l.db.QueryRowContext(ctx, "SELECT * FROM tracker").Scan(&checkpoint.Revision, &state); err != nil {
		return nil, l.explain(err)
	}
	if err := json.Unmarshal(state, &checkpoint.Tracker.State); err != nil {
		return nil, l.explain(fmt.Errorf("%w: %w", ErrDamaged, err))
	}
	r, err := NewReader(ctx, []*Ledger{l})
	if err != nil {
		return nil, err
	}
	if checkpoint.Tracker.NeedsIndex() {
		for a, err := range r.Applications(ctx, Selection{}) {
			if err != nil {
				return nil, err
			}
			checkpoint.Tracker.Index(a.key.String(), a.FinalStatus != "")
		}
	}
	return &checkpoint, checkpoint.History.resume(ctx, r)
}

// Write adds a batch, which the checkpoint's tracker has made. It does all of that or nothing.
// On success the batch is empty, and the checkpoint has the new revision.
func (l *Ledger) Write(ctx context.Context, batch *Batch, checkpoint *Checkpoint) error {
	// Its names cannot repeat, and looking for repeats takes a fifth of the time.
	state, err := json.Marshal(&checkpoint.Tracker.State, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return l.explain(err)
	}
	revision := rand.Text()
	err = l.change(ctx, batch.types, func(s *store) {
		s.advance(checkpoint.Revision, revision, string(state))
		s.add(batch.applications)
		s.saveCoverage(batch)
		s.saveHistory(batch)
		for _, correction := range batch.corrections {
			s.correct(correction)
		}
	})
	if err == nil {
		*batch, checkpoint.Revision = Batch{Team: batch.Team}, revision
	}
	return err
}

func (s *store) advance(from, to, state string) {
	if s.err != nil {
		return
	}
	const update = "UPDATE tracker SET revision = ?, state = ? WHERE revision = ? RETURNING revision"
	if s.err = s.tx.QueryRowContext(s.ctx, update, to, state, from).Scan(&to); errors.Is(s.err, sql.ErrNoRows) {
		s.err = ErrOvertaken
	}
}

func (s *store) saveCoverage(batch *Batch) {
	for _, kind := range batch.declared {
		s.exec("UPDATE resources SET unit = ?2 WHERE name = ?1 AND unit != ?2", kind.Name, string(kind.Unit))
	}
	for _, span := range batch.spans {
		s.exec(`INSERT INTO coverage VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET last_reading = excluded.last_reading, unlisted = max(unlisted, excluded.unlisted)`,
			span.First.UnixMilli(), span.Last.UnixMilli(), span.Epoch.UnixMilli(), span.Unlisted)
	}
	for _, lost := range batch.evictions {
		s.exec("INSERT INTO evictions VALUES (?, ?, ?)", lost.From.UnixMilli(), lost.To.UnixMilli(), lost.Applications)
	}
	for _, lastRead := range batch.found {
		s.exec(`UPDATE evictions SET applications = applications - 1
WHERE rowid = (SELECT min(rowid) FROM evictions WHERE reading_after >= ?)`, lastRead.UnixMilli())
		s.exec("DELETE FROM evictions WHERE applications <= 0")
	}
}

// Prune deletes all before the UTC day of a time. The file uses the space again.
func (l *Ledger) Prune(ctx context.Context, before time.Time) error {
	cut := before.Truncate(day)
	return l.change(ctx, nil, func(s *store) {
		const old = `(issued, number) IN (SELECT r.issued, r.number FROM blocks b CROSS JOIN records r
ON r.issued = b.issued AND r.number BETWEEN b.hundred * 100 AND b.hundred * 100 + 99 WHERE b.first < ?1 AND r.last < ?1)`
		for _, statement := range []string{
			"DELETE FROM earlier_usage WHERE " + old, "DELETE FROM endings WHERE " + old, "DELETE FROM records WHERE " + old,
			"DELETE FROM blocks WHERE last < ?1",
			"DELETE FROM partition_samples WHERE first < ?1", "DELETE FROM queue_samples WHERE first < ?1",
			`DELETE FROM limits WHERE first < ?1 AND (gone OR EXISTS (SELECT * FROM limits later
WHERE later.queue = limits.queue AND later.partition = limits.partition AND later.first > limits.first AND later.first <= ?1))`,
			"DELETE FROM evictions WHERE reading_after < ?1", "DELETE FROM coverage WHERE last_reading < ?1",
			"UPDATE OR REPLACE coverage SET first_reading = ?1 WHERE first_reading < ?1",
		} {
			s.exec(statement, cut.UnixMilli())
		}
		for _, a := range s.loadWhere("first < ?1", cut.UnixMilli()) {
			a.Usage = slices.DeleteFunc(a.Usage, func(run Usage) bool { return run.From.Before(cut) })
			s.replace(a)
		}
	})
}
