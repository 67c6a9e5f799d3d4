package ledger

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// place is a queue on a partition. With no queue, it is the partition itself.
type place struct{ queue, partition string }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.queue, other.queue), cmp.Compare(p.partition, other.partition))
}

// History is what a writer remembers of the queues between two readings. Its zero value remembers nothing.
type History struct {
	// types only grows, and gives meaning to all amounts here.
	types resource.Types
	// The latest reading's values count until the next.
	at     time.Time
	levels map[place]level
	// nodes are the latest that were read, by partition.
	nodes map[string][]Nodes
	// open is the quarter of an hour that is being filled.
	open *sample

	limits map[place]Limit
	// spent is how much of the credit for changes of limits is gone.
	spent float64
}

// level is what a busy leaf or a partition has at one reading.
type level struct {
	allocated, pending, size Amounts
	reason                   wait.Reason
	exclusive                bool
}

// sample adds up the levels within one quarter of an hour, each times its seconds.
type sample struct {
	types    resource.Types
	from, to time.Time
	sums     map[place]*levelSum
	nodes    map[string][]Nodes
}

type levelSum struct {
	level
	peak   Amounts
	waited map[wait.Reason]time.Duration
}

// Sample records the queues and partitions of a snapshot, at a time of its ResourceManager's clock.
// Unless it follows the snapshot before without a break, the time in between stays unknown.
func (b *Batch) Sample(h *History, snapshot *cluster.Snapshot, now time.Time, follows bool) {
	h.types, b.types = withTypes(withTypes(h.types, snapshot.Types), b.types), withTypes(b.types, snapshot.Types)
	now = now.Truncate(time.Millisecond)
	elapsed := now.Sub(h.at)
	switch {
	case follows && elapsed <= 0 && elapsed > -time.Minute:
		// The reply's date is only good to the second.
		now = h.at
	case !follows || elapsed < 0 || elapsed > day:
		h.open, h.at = nil, now
	}
	for h.at.Before(now) {
		end := h.at.Truncate(quarter).Add(quarter)
		if h.open == nil || h.open.from.Before(end.Add(-quarter)) {
			h.open = &sample{from: h.at, sums: map[place]*levelSum{}}
		}
		if len(b.samples) == 0 || b.samples[len(b.samples)-1] != h.open {
			b.samples = append(b.samples, h.open)
		}
		h.open.types, h.open.nodes, h.open.to = h.types, h.nodes, slices.MinFunc([]time.Time{end, now}, time.Time.Compare)
		h.open.add(h.levels, h.open.to.Sub(h.at))
		h.at = h.open.to
	}
	h.readLevels(snapshot)
	if snapshot.Nodes.Known {
		h.readNodes(snapshot)
	}
	if !snapshot.NodesRejoining {
		b.limits = append(b.limits, h.changedLimits(snapshot, max(elapsed, 0))...)
	}
}

func (s *sample) add(levels map[place]level, duration time.Duration) {
	for where, own := range levels {
		sum := s.sums[where]
		if sum == nil {
			sum = &levelSum{waited: map[wait.Reason]time.Duration{}}
			s.sums[where] = sum
		}
		sum.allocated = sum.allocated.PlusScaled(own.allocated, duration.Seconds())
		sum.pending = sum.pending.PlusScaled(own.pending, duration.Seconds())
		sum.size, sum.exclusive = sum.size.PlusScaled(own.size, duration.Seconds()), own.exclusive
		sum.peak = sum.peak.Plus(slices.Clone(own.allocated).Plus(own.pending).above(sum.peak))
		if own.reason != "" {
			sum.waited[own.reason] += duration
		}
	}
}

// amounts converts a vector. Where an amount is not known, the one of the reading before stands.
func (h *History) amounts(vector resource.Vector, types resource.Types, before Amounts) Amounts {
	return h.appendAmounts(nil, vector, types, before)
}

// appendAmounts is amounts, with the room of an empty list.
func (h *History) appendAmounts(amounts Amounts, vector resource.Vector, types resource.Types, before Amounts) Amounts {
	for i, kind := range types {
		amount, known := vector.At(i)
		if known && amount <= 0 {
			continue
		}
		position, _ := h.types.Index(kind.Name)
		base, _ := kind.Unit.Base(amount)
		if !known {
			base = before.At(position)
		}
		if base > 0 {
			amounts = append(amounts, make(Amounts, len(h.types)-len(amounts))...)
			amounts[position] = base
		}
	}
	return amounts
}

func (h *History) readLevels(snapshot *cluster.Snapshot) {
	before, reasons := h.levels, map[place]wait.Reason{}
	h.levels = make(map[place]level, len(before))
	for _, waiting := range wait.Analyze(snapshot) {
		reasons[place{waiting.Queue, waiting.Partition}] = waiting.Reason
	}
	for _, partition := range snapshot.Partitions {
		where := place{partition: partition.Name}
		h.levels[where] = level{
			size:      h.amounts(partition.Capacity, snapshot.Types, before[where].size),
			exclusive: partition.Exclusive.Value || !partition.Exclusive.Known,
		}
	}
	for leaf := range snapshot.Root.Leaves() {
		for i := range leaf.Partitions {
			given := &leaf.Partitions[i]
			where := place{leaf.Path, given.Partition}
			own := level{
				allocated: h.amounts(given.Allocated, snapshot.Types, before[where].allocated),
				pending:   h.amounts(given.Pending, snapshot.Types, before[where].pending), reason: reasons[where],
			}
			if own.allocated.isZero() && own.pending.isZero() && own.reason == "" {
				continue
			}
			whole := h.levels[place{partition: given.Partition}]
			whole.allocated = whole.allocated.Plus(own.allocated)
			h.levels[where], h.levels[place{partition: given.Partition}] = own, whole
		}
	}
}

func (h *History) readNodes(snapshot *cluster.Snapshot) {
	h.nodes = map[string][]Nodes{}
	for i := range snapshot.Nodes.Value {
		node := &snapshot.Nodes.Value[i]
		if node.State != cluster.NodeRunning {
			continue
		}
		size, groups := h.amounts(node.Capacity, snapshot.Types, nil), h.nodes[node.Partition]
		if at := slices.IndexFunc(groups, func(group Nodes) bool { return slices.Equal(group.Size, size) }); at >= 0 {
			groups[at].Count++
		} else {
			h.nodes[node.Partition] = append(groups, Nodes{Count: 1, Size: size})
		}
	}
}

func (s *store) saveHistory(batch *Batch) {
	e := &s.encoder
	for _, own := range batch.samples {
		places := slices.SortedFunc(maps.Keys(own.sums), place.compare)
		leaves := slices.IndexFunc(append(places, place{queue: "end"}), func(where place) bool { return where.queue != "" })
		// A mean needs no more than whole MiB, and thousandths of the others.
		mean := func(sum Amounts) Amounts {
			means := s.inOwnTypes(sum, own.types)
			for i := range means {
				if means[i] /= own.to.Sub(own.from).Seconds(); i == resource.Memory {
					means[i] = math.Round(means[i]/resource.Mebibyte) * resource.Mebibyte
				} else {
					means[i] = math.Round(means[i]*1000) / 1000
				}
			}
			return means
		}
		encodeList(e, places[:leaves], func(e *encoder, where *place) {
			e.words(where.partition)
			e.numbers(flags(own.sums[*where].exclusive))
			e.amounts(mean(own.sums[*where].size))
			e.amounts(mean(own.sums[*where].allocated))
			encodeList(e, own.nodes[where.partition], func(e *encoder, group *Nodes) {
				e.numbers(group.Count)
				e.amounts(s.inOwnTypes(group.Size, own.types))
			})
		})
		s.exec("REPLACE INTO partition_samples VALUES (?, ?, ?)", own.from.UnixMilli(), own.to.UnixMilli(), e.take())
		encodeList(e, places[leaves:], func(e *encoder, where *place) {
			sum := own.sums[*where]
			e.words(where.queue, where.partition)
			allocated, peak := mean(sum.allocated), s.inOwnTypes(sum.peak, own.types)
			e.amounts(allocated)
			if sum.pending.isZero() && len(sum.waited) == 0 && allocated.equal(peak) {
				return
			}
			e.amounts(mean(sum.pending))
			e.amounts(peak)
			encodeList(e, slices.Sorted(maps.Keys(sum.waited)), func(e *encoder, reason *wait.Reason) {
				e.words(string(*reason))
				e.numbers(sum.waited[*reason].Milliseconds())
			})
		})
		s.exec("REPLACE INTO queue_samples VALUES (?, ?, ?)", own.from.UnixMilli(), own.to.UnixMilli(), e.take())
	}
	s.saveLimits(batch.limits)
}

// inOwnTypes returns a copy of amounts that are by other types.
func (s *store) inOwnTypes(amounts Amounts, types resource.Types) Amounts {
	own := make(Amounts, len(s.types))
	for i, amount := range amounts {
		if position, known := s.types.Index(types[i].Name); known {
			own[position] = amount
		}
	}
	return own
}
