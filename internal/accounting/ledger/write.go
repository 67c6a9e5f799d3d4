package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const selectCustom = `SELECT custom_seconds, preempted_custom_seconds FROM usage
WHERE application = ? AND epoch = ? AND day = ? AND queue = ? AND recovered = ?`

const upsertRow = `INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?)
ON CONFLICT DO UPDATE SET
  memory_byte_seconds = memory_byte_seconds + excluded.memory_byte_seconds,
  vcore_seconds = vcore_seconds + excluded.vcore_seconds,
  custom_seconds = coalesce(excluded.custom_seconds, custom_seconds),
  preempted_memory_byte_seconds = preempted_memory_byte_seconds + excluded.preempted_memory_byte_seconds,
  preempted_vcore_seconds = preempted_vcore_seconds + excluded.preempted_vcore_seconds,
  preempted_custom_seconds = coalesce(excluded.preempted_custom_seconds, preempted_custom_seconds),
  wait_seconds = coalesce(wait_seconds, excluded.wait_seconds),
  final_status = coalesce(final_status, excluded.final_status),
  hidden = excluded.hidden`

const upsertSpan = `INSERT INTO coverage VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET last_reading = excluded.last_reading, unlisted = max(unlisted, excluded.unlisted)`

// Checkpoint is where a writer goes on from.
type Checkpoint struct {
	// Revision names the write that the tracker's state builds on.
	Revision string
	Tracker  tracker.Tracker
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
	if checkpoint.Tracker.NeedsIndex() {
		if err := l.index(ctx, &checkpoint.Tracker); err != nil {
			return nil, l.explain(err)
		}
	}
	return &checkpoint, nil
}

// Write adds a batch, which the checkpoint's tracker has made. It does all of that or nothing.
// On success the batch is empty, and the checkpoint has the new revision.
func (l *Ledger) Write(ctx context.Context, batch *Batch, checkpoint *Checkpoint) error {
	state, err := json.Marshal(&checkpoint.Tracker.State)
	if err != nil {
		return l.explain(err)
	}
	revision := rand.Text()
	err = l.transact(ctx, func(tx *sql.Tx) error {
		const update = "UPDATE tracker SET revision = ?, state = ? WHERE revision = ? RETURNING revision"
		err := tx.QueryRowContext(ctx, update, revision, string(state), checkpoint.Revision).Scan(&revision)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrOvertaken
		}
		if err != nil {
			return err
		}
		if err := writeRows(ctx, tx, slices.Collect(maps.Values(batch.rows))); err != nil {
			return err
		}
		if err := writeCoverage(ctx, tx, batch); err != nil {
			return err
		}
		return writeCorrections(ctx, tx, batch)
	})
	if err == nil {
		*batch, checkpoint.Revision = Batch{}, revision
	}
	return l.explain(err)
}

func writeRows(ctx context.Context, tx *sql.Tx, rows []*Row) error {
	lookUp, err := tx.PrepareContext(ctx, selectCustom)
	if err != nil {
		return err
	}
	defer lookUp.Close()
	upsert, err := tx.PrepareContext(ctx, upsertRow)
	if err != nil {
		return err
	}
	defer upsert.Close()
	// In order, the rows fill their pages. A context that can end would cost a goroutine for each.
	inOrder := func(a, b *Row) int { return cmp.Compare(a.Application, b.Application) }
	slices.SortStableFunc(rows, inOrder)
	for _, row := range rows {
		if err := writeRow(context.WithoutCancel(ctx), lookUp, upsert, row); err != nil {
			return err
		}
	}
	return nil
}

func writeRow(ctx context.Context, lookUp, upsert *sql.Stmt, row *Row) error {
	var custom, preemptedCustom sql.NullString
	more, morePreempted := onlyCustom(row.Consumed), onlyCustom(row.PreemptedSeconds)
	if len(more)+len(morePreempted) > 0 {
		stored := lookUp.QueryRowContext(ctx, row.Application, row.Epoch, row.Day, row.Queue, row.Recovered)
		if err := stored.Scan(&custom, &preemptedCustom); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if err := errors.Join(addJSON(&custom, more), addJSON(&preemptedCustom, morePreempted)); err != nil {
			return err
		}
	}
	_, err := upsert.ExecContext(ctx, row.Application, row.Epoch, row.Day, row.Queue, row.Recovered, row.User, row.Name,
		row.Consumed[memory], row.Consumed[vcores], custom,
		row.PreemptedSeconds[memory], row.PreemptedSeconds[vcores], preemptedCustom,
		sql.NullFloat64{Float64: row.Wait.Value, Valid: row.Wait.Known}, row.FinalStatus, row.Hidden)
	return err
}

func onlyCustom(amounts cluster.Amounts) cluster.Amounts {
	custom := maps.Clone(amounts)
	delete(custom, memory)
	delete(custom, vcores)
	return custom
}

func addJSON(column *sql.NullString, more cluster.Amounts) error {
	if len(more) == 0 {
		return nil
	}
	stored, err := readAmounts(0, 0, column.String)
	if err != nil {
		return err
	}
	text, err := json.Marshal(tracker.Add(stored, more), json.Deterministic(true))
	*column = sql.NullString{String: string(text), Valid: true}
	return err
}

func writeCoverage(ctx context.Context, tx *sql.Tx, batch *Batch) error {
	for _, kind := range batch.types {
		const upsert = "INSERT INTO resources VALUES (?, ?) ON CONFLICT DO UPDATE SET unit = excluded.unit"
		if _, err := tx.ExecContext(ctx, upsert, kind.Name, string(kind.Unit)); err != nil {
			return err
		}
	}
	for _, span := range batch.spans {
		_, err := tx.ExecContext(ctx, upsertSpan,
			span.First.UnixMilli(), span.Last.UnixMilli(), span.Epoch.UnixMilli(), span.Unlisted)
		if err != nil {
			return err
		}
	}
	for _, lost := range batch.evictions {
		const insert = "INSERT INTO evictions VALUES (?, ?, ?)"
		_, err := tx.ExecContext(ctx, insert, lost.From.UnixMilli(), lost.To.UnixMilli(), lost.Applications)
		if err != nil {
			return err
		}
	}
	return nil
}

// Prune deletes the days before that of a time, and their coverage. The file uses the space again.
func (l *Ledger) Prune(ctx context.Context, before time.Time) error {
	const statements = `DELETE FROM usage WHERE day < ?1;
DELETE FROM evictions WHERE reading_after < ?2;
DELETE FROM coverage WHERE last_reading < ?2;
UPDATE OR REPLACE coverage SET first_reading = ?2 WHERE first_reading < ?2;`
	return l.explain(l.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statements, Day(before), before.Truncate(24*time.Hour).UnixMilli())
		return err
	}))
}
