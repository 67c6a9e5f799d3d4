package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Format 1 has one table, usage, with a row for each application, epoch, UTC day and queue.

const selectFormat1 = `SELECT application, epoch, day, queue, recovered, user, name,
  memory_byte_seconds, vcore_seconds, coalesce(custom_seconds, ''),
  preempted_memory_byte_seconds, preempted_vcore_seconds, coalesce(preempted_custom_seconds, ''),
  wait_seconds, coalesce(final_status, ''), hidden
FROM usage WHERE application BETWEEN ?1 AND ?2 AND length(application) = length(?1)
ORDER BY application, epoch, day, recovered DESC`

// migrate makes a file of format 1 one of this format. It is one transaction, so it happens wholly or not at all.
func (l *Ledger) migrate(ctx context.Context, tx *sql.Tx) error {
	// Another exporter may have come first.
	if format, err := readFormat(ctx, tx); err != nil || format == Version {
		return err
	}
	stored, err := readTypes(ctx, tx, 1)
	if err != nil {
		return err
	}
	spans, err := readSpans(ctx, tx)
	if err != nil {
		return err
	}
	from, to := bounds(time.Time{}, time.Time{})
	blocks, err := readFormat1Blocks(ctx, tx, from, to)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "DROP TABLE resources;"+schema); err != nil {
		return err
	}
	return l.changeWithin(ctx, tx, withTypes(resource.NewTypes(), stored), func(s *store) {
		for _, block := range blocks {
			p := page{issued: block.issued, first: block.number * blockSize, last: block.number*blockSize + blockSize - 1}
			var applications []*Application
			applications, s.err = readFormat1(s.ctx, s, p, s.types, spans)
			for _, a := range applications {
				s.save(a)
			}
		}
		if s.err == nil {
			_, s.err = tx.ExecContext(ctx, fmt.Sprintf("DROP TABLE usage; PRAGMA user_version = %d;", Version)+views)
		}
	})
}

// readFormat1Blocks goes through the table in steps, so that it holds no lock for long.
func readFormat1Blocks(ctx context.Context, db querier, from, to int64) ([]key, error) {
	const query = `SELECT max(application)
FROM (SELECT application, day FROM usage WHERE application > ?1 AND day BETWEEN ?2 AND ?3 ORDER BY application LIMIT 50000)
GROUP BY substr(application, 1, length(application) - 2)`
	firstDay, lastDay := "0000", "9999"
	if from > 0 {
		firstDay = time.UnixMilli(from).UTC().Format(time.DateOnly)
	}
	if end := time.UnixMilli(to).UTC(); end.Year() > 0 && end.Year() < 9999 {
		lastDay = end.Format(time.DateOnly)
	}
	blocks := map[key]bool{}
	for after, id := "", ""; ; {
		highest := after
		err := eachRow(ctx, db, query, []any{after, firstDay, lastDay}, []any{&id}, func() error {
			own, ok := keyOf(id)
			if !ok || own.String() != id {
				return fmt.Errorf("%w: %q is no application's ID", ErrDamaged, id)
			}
			highest, blocks[key{own.issued, own.number / blockSize}] = max(highest, id), true
			return nil
		})
		if err != nil || highest == after {
			return slices.SortedFunc(maps.Keys(blocks), key.compare), err
		}
		after = highest
	}
}

// format1Row has a place for each column.
type format1Row struct {
	Usage
	id, day, user, name, finalStatus string
	builtIn                          [2][resource.FirstCustom]float64
	custom                           [2]string
	wait                             sql.NullFloat64
	hidden                           bool
}

func readFormat1(ctx context.Context, db querier, p page, types resource.Types, spans []Span) (all []*Application, err error) {
	var r format1Row
	places := []any{
		&r.id, &r.Epoch, &r.day, &r.Queue, &r.Recovered, &r.user, &r.name,
		&r.builtIn[0][resource.Memory], &r.builtIn[0][resource.VCores], &r.custom[0],
		&r.builtIn[1][resource.Memory], &r.builtIn[1][resource.VCores], &r.custom[1], &r.wait, &r.finalStatus, &r.hidden,
	}
	// IDs are in order as text only among those of one length, which a block's are.
	for first := p.first; first <= p.last && err == nil; first += blockSize {
		ids := []any{key{p.issued, first}.String(), key{p.issued, min(first+blockSize-1, p.last)}.String()}
		err = eachRow(ctx, db, selectFormat1, ids, places, func() error {
			if len(all) == 0 || all[len(all)-1].ID != r.id {
				own, _ := keyOf(r.id)
				all = append(all, &Application{ID: r.id, key: own, User: r.user, Name: r.name, DaysOnly: true})
			}
			return r.addTo(all[len(all)-1], types, spans)
		})
	}
	return all, err
}

func (r *format1Row) addTo(a *Application, types resource.Types, spans []Span) error {
	run := r.Usage
	var errs [3]error
	run.From, errs[0] = time.Parse(time.DateOnly, r.day)
	run.Consumed, errs[1] = format1Amounts(r.builtIn[0], r.custom[0], types)
	run.Preempted, errs[2] = format1Amounts(r.builtIn[1], r.custom[1], types)
	if err := cmp.Or(errs[:]...); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	run.To = run.From.Add(day)
	// The last day has nothing from after the last reading.
	if len(spans) > 0 && spans[len(spans)-1].Last.After(run.From) && spans[len(spans)-1].Last.Before(run.To) {
		run.To = spans[len(spans)-1].Last
	}
	middle := run.From.Add(run.To.Sub(run.From) / 2)
	if !run.isEmpty() || r.hidden {
		a.Usage = append(a.Usage, run)
	}
	if a.FinalStatus == "" {
		a.Owner, a.epoch = run.Owner, run.Epoch
	}
	a.Hidden, a.LaunchedIn = a.Hidden || r.hidden, cmp.Or(a.LaunchedIn, run.Owner)
	if r.wait.Valid {
		waited := time.Duration(r.wait.Float64 * float64(time.Second)).Round(time.Millisecond)
		a.Launched, a.LaunchedIn, a.Wait = middle, run.Owner, cluster.Some(waited)
		a.Waits = []Wait{{Queue: run.Queue, ForMaster: true, From: middle.Add(-waited), Duration: waited, Epoch: run.Epoch}}
	}
	if r.finalStatus != "" {
		a.FinalStatus, a.Ended, a.Cause = r.finalStatus, middle, outcome.Unknown
		if r.finalStatus == "succeeded" || r.finalStatus == "ended" {
			a.Cause = outcome.Succeeded
		}
	}
	return nil
}

func format1Amounts(builtIn [resource.FirstCustom]float64, custom string, types resource.Types) (Amounts, error) {
	var named cluster.Amounts
	if custom != "" {
		if err := json.Unmarshal([]byte(custom), &named); err != nil {
			return nil, err
		}
	}
	return byPosition(named, types).Plus(builtIn[:]), nil
}
