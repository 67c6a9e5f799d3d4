// Package report adds up and prices the usage in one or more ledgers over a period, and writes it as a table, CSV or JSON.
//
// It holds one application at a time, so its memory follows the number of lines and of waits, not the ledgers' size.
package report

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Report is a query on some ledgers.
type Report struct {
	Query
	// Types are the resources that the ledgers know, and give meaning to all amounts.
	Types resource.Types

	// The rest is complete once the lines have been read.
	Total Line
	// Idle has a line for each partition, with the capacity that no container held. It is no part of the Total.
	Idle     []*Line
	Gaps     []Gap
	Warnings []Warning

	reader  *ledger.Reader
	end     time.Time
	columns []string
	filters []filter
	// lines are those not yet handed over, by their encoded labels. key is room to encode them in.
	lines    map[string]*Line
	key      []byte
	lastLine *Line
	joined   []joinedRun
	// teams are the policy's, by queue.
	teams map[string]string

	days        map[int]*day
	lastDay     *day
	byPartition bool
	shortfalls  shortfalls
	seen        seen
	// unfiltered is nil unless it has yet to decide how the Total is rounded.
	unfiltered *Report
}

// New reads what the ledgers cover.
func New(ctx context.Context, ledgers []*ledger.Ledger, query Query) (*Report, error) {
	reader, err := ledger.NewReader(ctx, ledgers)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Query: query, Types: reader.Types, Gaps: FindGaps(reader.Contents, query.From, query.End(), query.Now),
		reader: reader, end: query.End(), columns: columnsOf(query.By), byPartition: query.uses(ByPartition),
		lines: map[string]*Line{}, days: map[int]*day{}, teams: map[string]string{}, seen: newSeen(),
	}
	for _, key := range slices.Sorted(maps.Keys(query.Where)) {
		r.filters = append(r.filters, filter{key, query.Where[key]})
	}
	if !reader.Simulated() {
		r.shortfalls, err = newShortfalls(ctx, reader, r.Gaps, query.Period)
	}
	return r, err
}

// columnsOf describes an application by its name and user, and by its queue if it is the only key.
func columnsOf(keys []string) (columns []string) {
	for _, key := range keys {
		columns = append(columns, key)
		if key == ByApplication {
			columns = append(columns, byName)
			if !slices.Contains(keys, ByUser) {
				columns = append(columns, ByUser)
			}
			if len(keys) == 1 {
				columns = append(columns, ByQueue)
			}
		}
	}
	return columns
}

// Columns names the lines' labels.
func (r *Report) Columns() []string { return slices.Clone(r.columns) }

// Priced reports whether the lines have costs.
func (r *Report) Priced() bool { return len(r.Policy.Prices()) > 0 }

// Lines reads the ledgers, and hands over each line in order of its labels. It can be called once.
func (r *Report) Lines(ctx context.Context, take func(*Line) error) error {
	selection := ledger.Selection{From: r.From, To: r.end, Borrowed: true, Names: r.uses(TagPrefix, ByApplication)}
	if r.unfiltered = r.newUnfiltered(); r.unfiltered != nil && r.By[0] == ByApplication {
		if err := r.roundAhead(ctx, selection); err != nil {
			return err
		}
	}
	for a, err := range r.reader.Applications(ctx, selection) {
		if err == nil {
			err = r.addApplication(ctx, a)
		}
		if err == nil && r.By[0] == ByApplication {
			err = r.flush(take)
		}
		if err != nil {
			return err
		}
	}
	r.roundAsUnfiltered()
	if err := r.flush(take); err != nil {
		return err
	}
	if err := r.readIdle(ctx); err != nil {
		return err
	}
	if err := r.describeGaps(ctx); err != nil {
		return err
	}
	return r.warn(ctx)
}

func (r *Report) addApplication(ctx context.Context, a *ledger.Application) error {
	rejected := WasRejected(a)
	if rejected || failedUnstarted(a) {
		if exists, err := r.queueExisted(ctx, a.Queue); err != nil {
			return err
		} else if !exists || a.Cause == outcome.BadQueue || a.Queue == "root" {
			a.Team, a.Queue, rejected = r.owner(a.Owner).Team, "", true
		}
	}
	r.shortfalls.meet(a)
	counted := false
	var partition string
	if r.byPartition && len(a.Usage) > 0 {
		partition = cmp.Or(MainPartition(a), Unplaced)
	}
	for _, own := range r.join(a.Usage) {
		counted = r.addRun(a, own.run) || counted
		if r.unfiltered != nil {
			r.unfiltered.addRun(a, own.run)
		}
	}
	lineAt := func(t time.Time, owner ledger.Owner) *Line {
		if e := (entry{a, r.owner(owner), partition, r.dayOf(t)}); e.day.inPeriod && e.passes(r.filters) {
			counted = true
			return r.lineOf(&e)
		}
		return nil
	}
	if a.Wait.Known && !rejected {
		if line := lineAt(a.WaitCountsAt(), a.LaunchedIn); line != nil {
			line.Waits = append(line.Waits, a.Wait.Value.Seconds())
			r.seen.wait(a)
		}
	}
	if a.FinalStatus != "" {
		if line := lineAt(a.Ended, a.Owner); line != nil {
			line.countEnd(a.FinalStatus)
			r.Total.countEnd(a.FinalStatus)
		}
	}
	if counted {
		r.seen.application(a)
	}
	return nil
}

func (r *Report) lineOf(e *entry) *Line {
	// Most entries of an application are of one line.
	if r.lastLine != nil && slices.EqualFunc(r.columns, r.lastLine.Labels, func(column, label string) bool { return e.label(column) == label }) {
		return r.lastLine
	}
	r.key = r.key[:0]
	for _, column := range r.columns {
		label := e.label(column)
		r.key = append(binary.AppendUvarint(r.key, uint64(len(label))), label...)
	}
	line := r.lines[string(r.key)]
	if line == nil {
		line = &Line{Labels: make([]string, len(r.columns))}
		for i, column := range r.columns {
			// A tag is part of a longer text, which would stay in memory with it.
			line.Labels[i] = strings.Clone(e.label(column))
		}
		r.lines[string(r.key)] = line
	}
	r.lastLine = line
	return line
}

func (r *Report) flush(take func(*Line) error) error {
	lines := sortedLines(r.lines)
	clear(r.lines)
	r.lastLine = nil
	settle(lines, &r.Total)
	waits := 0
	for _, line := range lines {
		waits += len(line.Waits)
	}
	r.Total.Waits = slices.Grow(r.Total.Waits, waits)
	for _, line := range lines {
		r.Total.Waits = append(r.Total.Waits, line.Waits...)
		if err := take(line); err != nil {
			return err
		}
	}
	return nil
}

func sortedLines(lines map[string]*Line) []*Line {
	return slices.SortedFunc(maps.Values(lines), func(a, b *Line) int { return slices.Compare(a.Labels, b.Labels) })
}

// readIdle leaves Idle empty under a filter that capacity does not have, such as a team.
// It also learns the partitions, to check the prices against.
func (r *Report) readIdle(ctx context.Context) error {
	wanted := r.filtersOnly(ByPartition, ByDay, ByMonth)
	if !wanted && !r.Priced() {
		return nil
	}
	lines, idle := map[string]*Line{}, make(ledger.Amounts, len(r.Types))
	for sample, err := range r.reader.Partitions(ctx, r.From, r.end) {
		if err != nil {
			return err
		}
		r.seen.partitions[sample.Partition] = true
		e := entry{partition: sample.Partition, day: r.dayOf(sample.From)}
		if !wanted || !e.passes(r.filters) {
			continue
		}
		for i := range idle {
			idle[i] = max(sample.Size.At(i)-sample.Allocated.At(i), 0) * sample.To.Sub(sample.From).Seconds()
		}
		if lines[e.partition] == nil {
			lines[e.partition] = &Line{Labels: []string{e.partition}}
		}
		lines[e.partition].add(&usage{consumed: idle, share: 1, cost: r.tariffOf(&e).cost(idle)}, 1)
	}
	r.Idle = sortedLines(lines)
	settle(r.Idle, r.IdleTotal())
	return nil
}

// IdleTotal adds up the lines of Idle.
func (r *Report) IdleTotal() *Line {
	total := &Line{}
	for _, line := range r.Idle {
		total.add(&usage{consumed: line.Consumed, share: 1, cost: line.cost}, 1)
		total.Cost += line.Cost
	}
	return total
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
