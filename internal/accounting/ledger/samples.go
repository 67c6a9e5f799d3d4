package ledger

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// samplePage is how much history is read under one lock.
const samplePage = 4 * day

// PartitionSample is one partition in at most a quarter of an hour.
type PartitionSample struct {
	From, To  time.Time
	Partition string
	// Size and Allocated are means.
	Size, Allocated Amounts
	Exclusive       bool
	// Nodes are the healthy ones, as they were last seen.
	Nodes []Nodes
}

// Nodes are a number of nodes of one size.
type Nodes struct {
	Count int64
	Size  Amounts
}

// QueueSamples are the leaves in at most a quarter of an hour. An idle one has no sample.
type QueueSamples struct {
	From, To time.Time
	Leaves   []QueueSample
}

// QueueSample is one leaf on one partition.
type QueueSample struct {
	Queue, Partition string
	// Allocated and Pending are means, and Peak is the most that their sum was.
	Allocated, Pending, Peak Amounts
	Waited                   []Waited
}

// Waited is for how long a leaf had demand pending for one reason.
type Waited struct {
	Reason   wait.Reason
	Duration time.Duration
}

// Partitions yields the samples that begin in a period, in order of time.
func (r *Reader) Partitions(ctx context.Context, from, to time.Time) iter.Seq2[*PartitionSample, error] {
	return readSamples(ctx, r, "partition_samples", from, to, func(d *decoder, from, to time.Time) (all []*PartitionSample) {
		for range d.list() {
			own := &PartitionSample{
				From: from, To: to, Partition: d.word(), Exclusive: d.number() != 0, Size: d.amounts(), Allocated: d.amounts(),
			}
			for range d.list() {
				own.Nodes = append(own.Nodes, Nodes{Count: d.number(), Size: d.amounts()})
			}
			all = append(all, own)
		}
		return all
	})
}

// Queues yields the samples that begin in a period, in order of time. Each, with its amounts, lasts only until the next.
func (r *Reader) Queues(ctx context.Context, from, to time.Time) iter.Seq2[*QueueSamples, error] {
	all := &QueueSamples{}
	return readSamples(ctx, r, "queue_samples", from, to, func(d *decoder, from, to time.Time) []*QueueSamples {
		all.From, all.To, all.Leaves, d.room = from, to, all.Leaves[:0], d.room[:0]
		for range d.list() {
			own := QueueSample{Queue: d.word(), Partition: d.word(), Allocated: d.amounts()}
			if own.Peak = own.Allocated; d.more() {
				own.Pending, own.Peak = d.amounts(), d.amounts()
				for range d.list() {
					own.Waited = append(own.Waited, Waited{wait.Reason(d.word()), d.duration()})
				}
			}
			all.Leaves = append(all.Leaves, own)
		}
		return []*QueueSamples{all}
	})
}

type rawSample struct {
	first, last int64
	text        string
	source      *source
}

// readSamples yields each time once. Where two ledgers have it, the sample that began first or lasted longer counts.
func readSamples[T any](
	ctx context.Context, r *Reader, table string, from, to time.Time, decode func(d *decoder, from, to time.Time) []*T,
) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		first, end := bounds(from, to)
		for covered := first; first < end; {
			raws, next, err := r.fetchSamples(ctx, table, first, end)
			if err != nil {
				yield(nil, err)
				return
			}
			decoders := map[*source]*decoder{}
			for _, s := range r.sources {
				decoders[s] = new(s.decoder(r.Types))
			}
			for _, raw := range raws {
				if raw.last <= covered {
					continue
				}
				d := decoders[raw.source]
				d.start(raw.text)
				samples := decode(d, time.UnixMilli(max(raw.first, covered)), time.UnixMilli(raw.last))
				if covered = raw.last; d.damaged {
					yield(nil, raw.source.explain(fmt.Errorf("%w: a row of %s cannot be read", ErrDamaged, table)))
					return
				}
				for _, own := range samples {
					if !yield(own, nil) {
						return
					}
				}
			}
			first = next
		}
	}
}

// fetchSamples reads a page from the first sample at or after a time, and returns where the next page begins.
func (r *Reader) fetchSamples(ctx context.Context, table string, first, end int64) (raws []rawSample, next int64, _ error) {
	sources := slices.DeleteFunc(slices.Clone(r.sources), func(s *source) bool { return s.Format == 1 })
	next = end
	for _, s := range sources {
		var start int64
		err := s.db.QueryRowContext(ctx, "SELECT coalesce(min(first), 0) FROM "+table+" WHERE first >= ?", first).Scan(&start)
		if err != nil {
			return nil, 0, s.explain(err)
		}
		if start != 0 {
			next = min(next, start+samplePage.Milliseconds())
		}
	}
	for _, s := range sources {
		raw := rawSample{source: s}
		query := "SELECT * FROM " + table + " WHERE first >= ? AND first < ?"
		err := eachRow(ctx, s.db, query, []any{first, next}, []any{&raw.first, &raw.last, &raw.text}, func() error {
			raws = append(raws, raw)
			return nil
		})
		if err == nil {
			s.words, err = readNames(ctx, s.db, s.words)
		}
		if err != nil {
			return nil, 0, s.explain(err)
		}
	}
	slices.SortFunc(raws, func(a, b rawSample) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last)) })
	return raws, next, nil
}
