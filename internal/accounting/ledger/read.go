package ledger

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// pageBlocks is how many blocks are read under one lock.
const pageBlocks = 20

// Contents is what a ledger has beside its applications and its history.
type Contents struct {
	Format    int
	Simulated bool
	Types     resource.Types
	Spans     []Span
	Evictions []Eviction
}

// Reader reads some ledgers of one cluster as one, with each second once. One goroutine at a time may use it.
type Reader struct {
	// Types gives meaning to all Amounts. The custom ones are in order of name.
	Types resource.Types
	// Contents has an entry for each ledger.
	Contents []Contents
	sources  []*source
}

// source is one ledger of a Reader.
type source struct {
	*Ledger
	Contents
	// words are the file's names, as far as they have been read.
	words []string
}

// Selection says which applications to read, and how much of each.
type Selection struct {
	// Those are read that were alive at some time from From until just before To. A zero time is no limit.
	From, To time.Time
	// Names, Details and Diagnostics add the fields that Application marks so. Details includes Names.
	Names, Details, Diagnostics bool
	NewestFirst                 bool
	// Borrowed is quicker, but an application and its lists last only until the next one is yielded.
	Borrowed bool
}

// NewReader reads the ledgers' small tables.
func NewReader(ctx context.Context, ledgers []*Ledger) (*Reader, error) {
	r := &Reader{Types: resource.NewTypes()}
	for _, l := range ledgers {
		contents, err := l.contents(ctx)
		if err != nil {
			return nil, l.explain(err)
		}
		r.Types, r.Contents = withTypes(r.Types, contents.Types), append(r.Contents, contents)
		r.sources = append(r.sources, &source{Ledger: l, Contents: contents})
	}
	slices.SortFunc(r.Types[resource.FirstCustom:], func(a, b resource.Type) int { return cmp.Compare(a.Name, b.Name) })
	return r, nil
}

// Simulated reports whether one of the ledgers is of the embedded scheduler.
func (r *Reader) Simulated() bool {
	return slices.ContainsFunc(r.Contents, func(own Contents) bool { return own.Simulated })
}

func (l *Ledger) contents(ctx context.Context) (contents Contents, err error) {
	if contents.Format, err = readFormat(ctx, l.db); err != nil {
		return contents, err
	}
	if contents.Simulated, err = l.Simulated(ctx); err != nil {
		return contents, err
	}
	if contents.Types, err = readTypes(ctx, l.db, contents.Format); err != nil {
		return contents, err
	}
	if contents.Spans, err = readSpans(ctx, l.db); err != nil {
		return contents, err
	}
	var from, to, number int64
	err = eachRow(ctx, l.db, "SELECT * FROM evictions", nil, []any{&from, &to, &number}, func() error {
		contents.Evictions = append(contents.Evictions, Eviction{time.UnixMilli(from), time.UnixMilli(to), number})
		return nil
	})
	return contents, err
}

func readSpans(ctx context.Context, from querier) (spans []Span, err error) {
	var first, last, epoch, unlisted int64
	err = eachRow(ctx, from, "SELECT * FROM coverage", nil, []any{&first, &last, &epoch, &unlisted}, func() error {
		spans = append(spans, Span{time.UnixMilli(first), time.UnixMilli(last), time.UnixMilli(epoch), unlisted})
		return nil
	})
	return spans, err
}

// bounds are a period's limits in milliseconds.
func bounds(from, to time.Time) (first, end int64) {
	return milliseconds(from), cmp.Or(milliseconds(to), math.MaxInt64)
}

// Application returns all that is known of one application, or nil.
func (r *Reader) Application(ctx context.Context, id string) (*Application, error) {
	own, ok := keyOf(id)
	if !ok {
		return nil, nil
	}
	p := page{issued: own.issued, first: own.number, last: own.number, names: true, details: true, diagnostics: true}
	next, err := r.fetch(ctx, p, false)
	if err != nil {
		return nil, err
	}
	return next()
}

// Applications yields applications in order of ID, each with the usage of its whole life.
// It holds no lock while it yields, so a slow reader does not hold up the exporter.
func (r *Reader) Applications(ctx context.Context, selection Selection) iter.Seq2[*Application, error] {
	return func(yield func(*Application, error) bool) {
		pages, err := r.pages(ctx, selection)
		if err != nil {
			yield(nil, err)
			return
		}
		// The next pages are fetched while this one is decoded and used.
		fetched, stop := make(chan cursor, 1), make(chan struct{})
		var fetching sync.WaitGroup
		defer fetching.Wait()
		defer close(stop)
		fetching.Go(func() { r.fetchAll(ctx, pages, selection, fetched, stop) })
		for next := range fetched {
			if !yieldPage(next, selection, yield) {
				return
			}
		}
	}
}

// fetchAll is one goroutine for all pages, since SQLite's parser has to grow the stack of each.
func (r *Reader) fetchAll(ctx context.Context, pages []page, selection Selection, fetched chan<- cursor, stop <-chan struct{}) {
	defer close(fetched)
	for _, p := range pages {
		next, err := r.fetch(ctx, p, selection.Borrowed && !selection.NewestFirst)
		if err == nil && selection.NewestFirst {
			next, err = next.reversed()
		}
		if err != nil {
			next = func() (*Application, error) { return nil, err }
		}
		select {
		case fetched <- next:
		case <-stop:
			return
		}
		if err != nil {
			return
		}
	}
}

func yieldPage(next cursor, selection Selection, yield func(*Application, error) bool) bool {
	from, to := bounds(selection.From, selection.To)
	for {
		a, err := next()
		switch {
		case err != nil:
			yield(nil, err)
			return false
		case a == nil:
			return true
		case a.aliveWithin(from, to) && !yield(a, nil):
			return false
		}
	}
}

// pages divides the blocks that any ledger has in a period.
func (r *Reader) pages(ctx context.Context, selection Selection) (pages []page, _ error) {
	from, to := bounds(selection.From, selection.To)
	var blocks []key
	for _, s := range r.sources {
		own, err := readBlocks(ctx, s.db, s.Format, from, to)
		if err != nil {
			return nil, s.explain(err)
		}
		blocks = append(blocks, own...)
	}
	slices.SortFunc(blocks, key.compare)
	for _, block := range slices.Compact(blocks) {
		first, last := block.number*blockSize, block.number*blockSize+blockSize-1
		if i := len(pages) - 1; i >= 0 && pages[i].issued == block.issued && pages[i].last+1 == first &&
			last-pages[i].first < pageBlocks*blockSize {
			pages[i].last = last
			continue
		}
		pages = append(pages, page{
			issued: block.issued, first: first, last: last, from: from, to: to,
			names: selection.Names || selection.Details, details: selection.Details, diagnostics: selection.Diagnostics,
		})
	}
	if selection.NewestFirst {
		slices.Reverse(pages)
	}
	return pages, nil
}

func readBlocks(ctx context.Context, db querier, format int, from, to int64) (blocks []key, err error) {
	if format == 1 {
		return readFormat1Blocks(ctx, db, from, to)
	}
	var own key
	const query = "SELECT issued, hundred FROM blocks WHERE last >= ? AND first < ?"
	err = eachRow(ctx, db, query, []any{from, to}, []any{&own.issued, &own.number}, func() error {
		blocks = append(blocks, own)
		return nil
	})
	return blocks, err
}
