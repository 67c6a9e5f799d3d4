package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// page is a range of numbers that is read under one lock.
type page struct {
	issued, first, last int64
	// Unless to is 0, only the applications that were alive between the two times are read.
	from, to int64
	// Unless it is empty, only the numbers in this JSON array are read, in place of the range.
	only                        string
	names, details, diagnostics bool
	// inlineOnly leaves the earlier usage out.
	inlineOnly bool
}

// rawPage is a page as the file has it. Handing over a row costs more than reading it,
// so each column comes as one text, in order of number.
type rawPage struct {
	page
	records, details string
	// names and tags have nothing between their rows, whose lengths are listed apart.
	names, nameLengths, tags, tagLengths string
	earlier                              map[int64][]string
	endings                              map[int64][3]string
}

// where returns the condition on a table's numbers.
func (p page) where() (condition string, args []any) {
	if p.only != "" {
		return " WHERE issued = ? AND number IN (SELECT value FROM json_each(?))", []any{p.issued, p.only}
	}
	return " WHERE issued = ? AND number BETWEEN ? AND ?", []any{p.issued, p.first, p.last}
}

func (p page) fetch(ctx context.Context, from querier) (*rawPage, error) {
	raw := &rawPage{page: p, earlier: map[int64][]string{}, endings: map[int64][3]string{}}
	numbers, args := p.where()
	where, whereArgs := numbers, args
	if p.to != 0 {
		where, whereArgs = numbers+" AND last >= ? AND first < ?", append(slices.Clip(args), p.from, p.to)
	}
	columns, places := "coalesce(group_concat(record), '')", []any{&raw.records}
	if p.names {
		columns += `, coalesce(group_concat(name, ''), ''), coalesce(group_concat(octet_length(name)), ''),
coalesce(group_concat(tags, ''), ''), coalesce(group_concat(octet_length(tags)), '')`
		places = append(places, &raw.names, &raw.nameLengths, &raw.tags, &raw.tagLengths)
	}
	if p.details {
		columns, places = columns+", coalesce(group_concat(details), '')", append(places, &raw.details)
	}
	err := eachRow(ctx, from, "SELECT "+columns+" FROM records"+where, whereArgs, places, func() error { return nil })
	var number int64
	var texts [3]string
	if err == nil && !p.inlineOnly {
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

// cursor returns the next application of a page, or nil after the last.
type cursor func() (*Application, error)

// cursor decodes one application at a time. Borrowed ones share their memory, which then stays in the processor's cache.
func (raw *rawPage) cursor(d decoder, borrowed bool) cursor {
	records, details, names, tags := d, d, texts{raw.names, decoder{text: raw.nameLengths}}, texts{raw.tags, decoder{text: raw.tagLengths}}
	records.start(raw.records)
	details.start(raw.details)
	a := &Application{}
	return func() (*Application, error) {
		if records.done() {
			return nil, nil
		}
		if borrowed {
			records.room, details.room = records.room[:0], details.room[:0]
			*a = Application{Usage: a.Usage[:0], Tags: a.Tags[:0], Waits: a.Waits[:0], Containers: a.Containers[:0]}
		} else {
			a, records.room, details.room = &Application{}, nil, nil
		}
		records.record(a, raw.issued)
		if raw.page.names {
			name, list := names.next(), tags.next()
			if !borrowed {
				// They would keep the whole page in memory.
				name, list = strings.Clone(name), strings.Clone(list)
			}
			if a.ID, a.Name = a.key.String(), name; list != "" {
				a.Tags = slices.AppendSeq(a.Tags, strings.SplitSeq(list, ","))
			}
		}
		if raw.page.details {
			details.details(a)
		}
		if raw.complete(a, &records); records.damaged || details.damaged {
			return nil, fmt.Errorf("%w: the record of %s cannot be read", ErrDamaged, a.key)
		}
		return a, nil
	}
}

// texts are those of a column, and their lengths.
type texts struct {
	joined  string
	lengths decoder
}

func (t *texts) next() string {
	text := t.joined[:min(int(t.lengths.number()), len(t.joined))]
	t.joined = t.joined[len(text):]
	return text
}

// complete adds what the other tables have of an application.
func (raw *rawPage) complete(a *Application, records *decoder) {
	if a.parts > 0 && !raw.inlineOnly {
		d, parts := *records, raw.earlier[a.key.number]
		earlier := make([]Usage, 0, len(parts)*partRuns+len(a.Usage))
		d.room = make(Amounts, 0, cap(earlier)*d.width)
		for _, part := range parts {
			d.start(part)
			earlier = d.runs(earlier, a.earlierOrigin())
		}
		a.Usage, a.parts, records.damaged = append(earlier, a.Usage...), 0, d.damaged
	}
	if ending, known := raw.endings[a.key.number]; known {
		a.Diagnostics, a.AMNode, a.AMLogsURL = records.decompress(ending[0]), ending[1], ending[2]
	}
}
