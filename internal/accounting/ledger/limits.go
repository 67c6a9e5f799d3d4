package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// On a cluster that scales, every queue's limits change all the time. So changes are paid for from a credit,
// which grows by one in limitPause up to maxCredit. Idle queues get only half of it.
const (
	maxCredit  = 4000
	limitPause = 30 * time.Second
)

// Limit is a queue's guarantee and maximum on a partition, from a time until its next Limit.
type Limit struct {
	From             time.Time
	Queue, Partition string
	// Gone is true if the queue was removed.
	Leaf, Gone     bool
	Guarantee, Max Amounts
}

// limit is a Limit that has yet to be written, with the types of its amounts.
type limit struct {
	Limit
	types resource.Types
}

// resume goes on from the limits that a ledger has.
func (h *History) resume(ctx context.Context, r *Reader) error {
	const farFuture = 1 << 50
	stored, err := r.Limits(ctx, time.UnixMilli(farFuture), time.Time{})
	h.types, h.limits = r.Types, map[place]Limit{}
	for _, own := range stored {
		h.limits[own.place()] = own
	}
	return err
}

func (h *History) changedLimits(snapshot *cluster.Snapshot, elapsed time.Duration) (changed []limit) {
	if h.limits == nil {
		h.limits = map[place]Limit{}
	}
	var due []Limit
	var guarantee, maximum Amounts
	listed := 0
	for queue := range snapshot.Root.All() {
		for i := range queue.Partitions {
			given := &queue.Partitions[i]
			where := place{queue.Path, given.Partition}
			old, known := h.limits[where]
			// Nearly all are as they were, so nothing is allocated for those.
			guarantee = h.appendAmounts(guarantee[:0], given.Guaranteed, snapshot.Types, old.Guarantee)
			maximum = h.appendAmounts(maximum[:0], given.Max, snapshot.Types, old.Max)
			if !known && given.Partition != cluster.DefaultPartition && guarantee.isZero() && maximum.isZero() && !h.busy(where) {
				continue
			}
			if listed++; known && queue.Leaf == old.Leaf && guarantee.equal(old.Guarantee) && maximum.equal(old.Max) {
				continue
			}
			own := Limit{
				From: h.at, Queue: queue.Path, Partition: given.Partition, Leaf: queue.Leaf,
				Guarantee: slices.Clone(guarantee), Max: slices.Clone(maximum),
			}
			if known {
				due = append(due, own)
			} else {
				h.limits[where], changed = own, append(changed, limit{own, h.types})
			}
		}
	}
	if listed != len(h.limits) {
		changed = append(changed, h.dropGone(snapshot)...)
	}
	return append(changed, h.afford(due, elapsed)...)
}

// dropGone forgets the limits that a snapshot lacks.
func (h *History) dropGone(snapshot *cluster.Snapshot) (gone []limit) {
	lacking := maps.Clone(h.limits)
	for queue := range snapshot.Root.All() {
		for i := range queue.Partitions {
			delete(lacking, place{queue.Path, queue.Partitions[i].Partition})
		}
	}
	for where, old := range lacking {
		delete(h.limits, where)
		gone = append(gone, limit{Limit: Limit{From: h.at, Queue: old.Queue, Partition: old.Partition, Leaf: old.Leaf, Gone: true}})
	}
	return gone
}

// afford takes as many changes as the credit pays for, the longest overdue first.
func (h *History) afford(due []Limit, elapsed time.Duration) (paid []limit) {
	h.spent = max(h.spent-float64(elapsed)/float64(limitPause), 0)
	slices.SortStableFunc(due, func(a, b Limit) int { return h.limits[a.place()].From.Compare(h.limits[b.place()].From) })
	for _, own := range due {
		if h.spent <= maxCredit/2 || h.spent <= maxCredit && h.busy(own.place()) {
			h.limits[own.place()], h.spent, paid = own, h.spent+1, append(paid, limit{own, h.types})
		}
	}
	return paid
}

func (h *History) busy(where place) bool {
	_, has := h.levels[where]
	return has
}

func (l Limit) place() place { return place{l.Queue, l.Partition} }

func (s *store) saveLimits(limits []limit) {
	for _, own := range limits {
		s.encoder.array(func() {
			s.encoder.amounts(s.inOwnTypes(own.Guarantee, own.types))
			s.encoder.amounts(s.inOwnTypes(own.Max, own.types))
		})
		s.exec("REPLACE INTO limits VALUES (?, ?, ?, ?, ?, ?)",
			own.Queue, own.Partition, own.From.UnixMilli(), own.Leaf, own.Gone, s.encoder.take())
	}
}

// Limits returns the changes in a period in order of time, beginning with the limits that are in force at its start.
func (r *Reader) Limits(ctx context.Context, from, to time.Time) ([]Limit, error) {
	first, end := bounds(from, to)
	var changes []Limit
	inForce := map[place]Limit{}
	for _, s := range r.sources {
		err := s.eachLimit(ctx, first, end, r.Types, func(own Limit) {
			if where := own.place(); own.From.UnixMilli() > first {
				changes = append(changes, own)
			} else if own.From.After(inForce[where].From) {
				inForce[where] = own
			}
		})
		if err != nil {
			return nil, s.explain(err)
		}
	}
	maps.DeleteFunc(inForce, func(_ place, own Limit) bool { return own.Gone })
	changes = slices.AppendSeq(changes, maps.Values(inForce))
	order := func(a, b Limit) int {
		return cmp.Or(a.From.Compare(b.From), a.place().compare(b.place()))
	}
	slices.SortFunc(changes, order)
	return slices.CompactFunc(changes, func(a, b Limit) bool { return order(a, b) == 0 }), nil
}

func (s *source) eachLimit(ctx context.Context, first, end int64, types resource.Types, take func(Limit)) error {
	if s.Format == 1 {
		return nil
	}
	const query = `SELECT queue, partition, max(first), leaf, gone, amounts FROM limits WHERE first <= ?1 GROUP BY queue, partition
UNION ALL SELECT * FROM limits WHERE first > ?1 AND first < ?2`
	var own Limit
	var at int64
	d := s.decoder(types)
	return eachRow(ctx, s.db, query, []any{first, end}, []any{&own.Queue, &own.Partition, &at, &own.Leaf, &own.Gone, &d.text}, func() error {
		d.at, d.room = 0, nil
		d.open()
		own.From, own.Guarantee, own.Max = time.UnixMilli(at), d.amounts(), d.amounts()
		if d.close(); d.damaged {
			return fmt.Errorf("%w: the limits of %q cannot be read", ErrDamaged, own.Queue)
		}
		take(own)
		return nil
	})
}

// QueuePaths lists every queue that is known to have existed. Format 1 knows only those that had usage.
func (r *Reader) QueuePaths(ctx context.Context) (paths []string, _ error) {
	for _, s := range r.sources {
		query := "SELECT DISTINCT queue FROM limits"
		if s.Format == 1 {
			query = "SELECT DISTINCT queue FROM usage WHERE memory_byte_seconds > 0"
		}
		var path string
		err := eachRow(ctx, s.db, query, nil, []any{&path}, func() error {
			paths = append(paths, path)
			return nil
		})
		if err != nil {
			return nil, s.explain(err)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
