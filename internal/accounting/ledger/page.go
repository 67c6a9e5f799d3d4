package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// page is a range of numbers that is read under one lock.
type page struct {
	issued, first, last int64
	// Unless to is 0, only the applications that were alive between the two times are read.
	from, to             int64
	details, diagnostics bool
	// inlineOnly leaves the earlier usage out.
	inlineOnly bool
	borrowed   bool
}

// rawPage is a page as the file has it. Its lists are in order of number.
type rawPage struct {
	issued  int64
	records []rawRecord
	earlier map[int64][]string
	endings map[int64][3]string
	// whole is true if it has the earlier usage.
	whole bool
}

// rawRecord is one record with its details, or any number of records without.
type rawRecord struct{ record, name, tags, details string }

func (p page) fetch(ctx context.Context, from querier) (*rawPage, error) {
	const numbers = " WHERE issued = ?1 AND number BETWEEN ?2 AND ?3"
	raw := &rawPage{issued: p.issued, earlier: map[int64][]string{}, endings: map[int64][3]string{}, whole: !p.inlineOnly}
	args := []any{p.issued, p.first, p.last}
	where, whereArgs := numbers, args
	if p.to != 0 {
		where, whereArgs = numbers+" AND last >= ?4 AND first < ?5", []any{p.issued, p.first, p.last, p.from, p.to}
	}
	var own rawRecord
	// Handing over a row costs more than reading it, so the records come as one text.
	query, places := "SELECT coalesce(group_concat(record), '') FROM records"+where, []any{&own.record}
	if p.details {
		query = "SELECT record, name, tags, details FROM records" + where + " ORDER BY number"
		places = []any{&own.record, &own.name, &own.tags, &own.details}
	}
	err := eachRow(ctx, from, query, whereArgs, places, func() error {
		raw.records = append(raw.records, own)
		return nil
	})
	var number int64
	var texts [3]string
	if err == nil && raw.whole {
		query := "SELECT number, usage FROM earlier_usage" + numbers + " ORDER BY number, part"
		err = eachRow(ctx, from, query, args, []any{&number, &texts[0]}, func() error {
			raw.earlier[number] = append(raw.earlier[number], texts[0])
			return nil
		})
	}
	if err == nil && p.diagnostics {
		query := "SELECT number, diagnostics, node, logs_url FROM endings" + numbers
		err = eachRow(ctx, from, query, args, []any{&number, &texts[0], &texts[1], &texts[2]}, func() error {
			raw.endings[number] = texts
			return nil
		})
	}
	return raw, err
}

// fetchAtOnce reads a page and the names that it uses as they were at one moment.
func (p page) fetchAtOnce(ctx context.Context, db *sql.DB, names []string) (*rawPage, []string, error) {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, names, err
	}
	defer func() { _ = tx.Rollback() }() // It has changed nothing.
	ctx = context.WithoutCancel(ctx)
	raw, err := p.fetch(ctx, tx)
	if err == nil {
		names, err = readNames(ctx, tx, names)
	}
	return raw, names, err
}

func (raw *rawPage) decode(d decoder) (applications []*Application, err error) {
	d.room.empty()
	for _, own := range raw.records {
		for d.text = own.record; d.text != ""; {
			a := d.room.newApplication()
			a.Name = own.name
			d.record(a, raw.issued)
			rest := d.text
			raw.complete(a, own, &d)
			d.text = rest
			if d.damaged {
				return nil, fmt.Errorf("%w: the record of %s cannot be read", ErrDamaged, a.key)
			}
			applications = append(applications, a)
		}
	}
	return applications, nil
}

func (raw *rawPage) complete(a *Application, own rawRecord, d *decoder) {
	if own.tags != "" {
		a.Tags = strings.Split(own.tags, ",")
	}
	if d.text = own.details; d.text != "" {
		d.details(a)
	}
	if a.parts > 0 && raw.whole {
		var earlier []Usage
		for _, d.text = range raw.earlier[a.key.number] {
			earlier = d.runs(earlier, a.earlierOrigin())
		}
		a.Usage, a.parts = append(earlier, a.Usage...), 0
	}
	if ending, known := raw.endings[a.key.number]; known {
		a.Diagnostics, a.AMNode, a.AMLogsURL = d.decompress(ending[0]), ending[1], ending[2]
	}
}
