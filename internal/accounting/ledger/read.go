package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// pageRows is about how many rows are read under one lock.
const pageRows = 2000

const rowColumns = `application, epoch, day, queue, recovered, user, name,
  memory_byte_seconds, vcore_seconds, custom_seconds,
  preempted_memory_byte_seconds, preempted_vcore_seconds, preempted_custom_seconds, wait_seconds, final_status, hidden`

const selectRows = `SELECT ` + rowColumns + `
FROM usage WHERE application > ? AND day BETWEEN ? AND ? ORDER BY application, epoch, day, queue, recovered`

// Contents is what a ledger has beside its rows.
type Contents struct {
	Types     resource.Types
	Spans     []Span
	Evictions []Eviction
}

// Contents reads the small tables.
func (l *Ledger) Contents(ctx context.Context) (contents Contents, err error) {
	var kind resource.Type
	var from, to, epoch, number int64
	readType := func(rows *sql.Rows) error {
		err := rows.Scan(&kind.Name, &kind.Unit)
		contents.Types = append(contents.Types, kind)
		return err
	}
	readSpan := func(rows *sql.Rows) error {
		err := rows.Scan(&from, &to, &epoch, &number)
		span := Span{time.UnixMilli(from), time.UnixMilli(to), time.UnixMilli(epoch), number}
		contents.Spans = append(contents.Spans, span)
		return err
	}
	readEviction := func(rows *sql.Rows) error {
		err := rows.Scan(&from, &to, &number)
		contents.Evictions = append(contents.Evictions, Eviction{time.UnixMilli(from), time.UnixMilli(to), number})
		return err
	}
	for table, read := range map[string]func(*sql.Rows) error{
		"resources": readType, "coverage": readSpan, "evictions": readEviction,
	} {
		if err := l.readQuery(ctx, "SELECT * FROM "+table, read); err != nil {
			return Contents{}, l.explain(err)
		}
	}
	return contents, nil
}

func (l *Ledger) readQuery(ctx context.Context, query string, read func(*sql.Rows) error) error {
	rows, err := l.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Applications yields the rows of one application after another, in order of ID, from one day to another.
// It holds no lock while it yields, so a slow reader does not hold up the exporter.
func (l *Ledger) Applications(ctx context.Context, firstDay, lastDay string) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		// The next page is read while the caller works on this one.
		var next []Row
		var nextErr error
		var reading sync.WaitGroup
		defer reading.Wait()
		readAfter := func(application string) {
			reading.Go(func() { next, nextErr = l.readPage(ctx, application, firstDay, lastDay) })
		}
		readAfter("")
		for {
			reading.Wait()
			page, err := next, nextErr
			if err != nil {
				yield(nil, l.explain(err))
				return
			}
			if len(page) == 0 {
				return
			}
			readAfter(page[len(page)-1].Application)
			for start, end := 0, 1; start < len(page); end++ {
				if end < len(page) && page[end].Application == page[start].Application {
					continue
				}
				if !yield(page[start:end:end], nil) {
					return
				}
				start = end
			}
		}
	}
}

// readPage returns the rows of some whole applications.
func (l *Ledger) readPage(ctx context.Context, after, firstDay, lastDay string) ([]Row, error) {
	rows, err := l.db.QueryContext(ctx, selectRows, after, firstDay, lastDay)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	page := make([]Row, 0, pageRows)
	var scanned scannedRow
	for rows.Next() {
		row, err := scanned.scan(rows)
		if err != nil {
			return nil, err
		}
		if len(page) >= pageRows && row.Application != page[len(page)-1].Application {
			break
		}
		page = append(page, row)
	}
	return page, rows.Err()
}

// scannedRow has a place for each column, which all rows of a page use in turn.
type scannedRow struct {
	row                                 Row
	consumed, preempted                 [resource.FirstCustom]float64
	custom, preemptedCustom, finalState sql.NullString
	wait                                sql.NullFloat64
}

func (s *scannedRow) scan(rows *sql.Rows) (Row, error) {
	r := &s.row
	err := rows.Scan(&r.Application, &r.Epoch, &r.Day, &r.Queue, &r.Recovered, &r.User, &r.Name,
		&s.consumed[resource.Memory], &s.consumed[resource.VCores], &s.custom,
		&s.preempted[resource.Memory], &s.preempted[resource.VCores], &s.preemptedCustom,
		&s.wait, &s.finalState, &r.Hidden)
	if err != nil {
		return Row{}, err
	}
	r.Wait, r.FinalStatus = cluster.Optional[float64]{Value: s.wait.Float64, Known: s.wait.Valid}, s.finalState.String
	var preemptedErr error
	r.Consumed, err = readAmounts(s.consumed[resource.Memory], s.consumed[resource.VCores], s.custom.String)
	r.PreemptedSeconds, preemptedErr = readAmounts(
		s.preempted[resource.Memory], s.preempted[resource.VCores], s.preemptedCustom.String)
	return *r, errors.Join(err, preemptedErr)
}

func readAmounts(memorySeconds, vcoreSeconds float64, custom string) (amounts cluster.Amounts, err error) {
	if memorySeconds > 0 || vcoreSeconds > 0 {
		amounts = cluster.Amounts{memory: memorySeconds, vcores: vcoreSeconds}
	}
	if custom == "" {
		return amounts, nil
	}
	if err := json.Unmarshal([]byte(custom), &amounts); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return amounts, nil
}
