package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// index tells a tracker which applications the ledger has, oldest first.
func (l *Ledger) index(ctx context.Context, following *tracker.Tracker) error {
	const query = "SELECT application, count(final_status) > 0 FROM usage GROUP BY application"
	return l.readQuery(ctx, query, func(rows *sql.Rows) error {
		var application string
		var ended bool
		err := rows.Scan(&application, &ended)
		following.Index(application, ended)
		return err
	})
}

// Recall gives a tracker what the ledger has of some applications.
func (l *Ledger) Recall(
	ctx context.Context, following *tracker.Tracker, accounts []*cluster.Account, reading *tracker.Reading,
) error {
	for _, account := range accounts {
		rows, err := scanAll(l.db.QueryContext(ctx, "SELECT "+rowColumns+" FROM usage WHERE application = ?", account.ID))
		if err != nil {
			return l.explain(err)
		}
		var past tracker.Past
		for _, row := range rows {
			past.Consumed = tracker.Add(past.Consumed, row.Consumed)
			past.PreemptedSeconds = tracker.Add(past.PreemptedSeconds, row.PreemptedSeconds)
			past.Launched, past.Ended = past.Launched || row.Wait.Known, past.Ended || row.FinalStatus != ""
			past.ReadAt, _ = time.Parse(time.DateOnly, row.Day)
		}
		following.Recall(account, past, reading)
	}
	return nil
}

func scanAll(rows *sql.Rows, err error) (all []*Row, _ error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var scanned scannedRow
	for rows.Next() {
		row, err := scanned.scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, &row)
	}
	return all, rows.Err()
}

func writeCorrections(ctx context.Context, tx *sql.Tx, batch *Batch) error {
	remove := func(condition, value string) ([]*Row, error) {
		return scanAll(tx.QueryContext(ctx, "DELETE FROM usage WHERE "+condition+" RETURNING "+rowColumns, value))
	}
	for application, excess := range batch.excess {
		rows, err := remove("application = ?", application)
		if err != nil {
			return err
		}
		if err := writeRows(ctx, tx, without(rows, excess)); err != nil {
			return err
		}
	}
	if batch.lastDay != "" {
		rows, err := remove("day > ?", batch.lastDay)
		if err != nil {
			return err
		}
		for _, row := range rows {
			row.Day = batch.lastDay
		}
		if err := writeRows(ctx, tx, rows); err != nil {
			return err
		}
	}
	for _, lastRead := range batch.found {
		const statements = `UPDATE evictions SET applications = applications - 1
WHERE rowid = (SELECT min(rowid) FROM evictions WHERE reading_after >= ?1);
DELETE FROM evictions WHERE applications <= 0`
		if _, err := tx.ExecContext(ctx, statements, lastRead.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}

// without takes amounts out of an application's rows, from the latest back, and drops the rows that this empties.
func without(rows []*Row, excess cluster.Amounts) []*Row {
	slices.SortFunc(rows, func(a, b *Row) int { return cmp.Compare(b.Day, a.Day) })
	for _, row := range rows {
		row.Consumed, excess = tracker.Above(row.Consumed, excess), tracker.Above(excess, row.Consumed)
	}
	return slices.DeleteFunc(rows, func(row *Row) bool {
		return len(row.Consumed)+len(row.PreemptedSeconds) == 0 && !row.Wait.Known && row.FinalStatus == "" && !row.Hidden
	})
}
