package status

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// branch is a queue on one partition.
type branch struct {
	queue            *cluster.Queue
	part             *cluster.QueuePartition
	reason           *reason
	limitingResource string
	// waitSize is 0 unless the queue has a reason.
	waitSize float64
	// parent is a position in the tree, or -1.
	parent, depth int
	// wanted is true if the filter asks for the queue itself, and not only for one below it.
	wanted bool
}

// tree lists the queues, parents first.
type tree []branch

func newTree(s *cluster.Snapshot, root *cluster.Queue, partition string, waits []wait.Wait, f filter) tree {
	waiting := map[string]wait.Wait{}
	for _, w := range waits {
		if w.Partition == partition {
			waiting[w.Queue] = w
		}
	}
	known, unlisted := reasons(), &cluster.QueuePartition{Usage: cluster.Usage{Partition: partition}}
	var t tree
	var add func(queue *cluster.Queue, parent, depth int)
	add = func(queue *cluster.Queue, parent, depth int) {
		w := waiting[queue.Path]
		b := branch{
			queue: queue, part: cmp.Or(queue.Partition(partition), unlisted),
			limitingResource: w.LimitingResource, parent: parent, depth: depth,
		}
		if w.Reason != "" {
			b.reason = new(reasonOf(w, known))
			b.waitSize, _ = waitSize(s, b.part)
		}
		// Hadoop lists a label for every queue that may name it, even if the queue can never run there.
		shutOut := partition != cluster.DefaultPartition && parent >= 0 && b.part.Max.IsZero()
		present := b.reason != nil || !b.part.Idle() || b.part != unlisted && !shutOut
		b.wanted = present && f.matchesName(queue.Path) && f.matchesReason(w.Reason)
		t = append(t, b)
		self := len(t) - 1
		for _, child := range slices.SortedFunc(slices.Values(queue.Children), byPath) {
			add(child, self, depth+1)
		}
	}
	add(root, -1, 0)
	return t
}

func byPath(a, b *cluster.Queue) int { return compareNames(a.Path, b.Path) }

// urgency is lowest for the rows that must not be left out.
func (b branch) urgency() int {
	switch {
	case b.reason != nil:
		return b.reason.urgency()
	case !b.part.Idle():
		return 2
	}
	return 3
}

// choose keeps the most urgent of the wanted queues, with their ancestors, until it has about limit rows.
func (t tree) choose(limit int) []branch {
	var wanted []int
	for i, b := range t {
		if b.wanted {
			wanted = append(wanted, i)
		}
	}
	slices.SortStableFunc(wanted, func(i, j int) int {
		return cmp.Or(
			cmp.Compare(t[i].urgency(), t[j].urgency()), cmp.Compare(t[j].waitSize, t[i].waitSize), cmp.Compare(t[i].depth, t[j].depth))
	})
	kept, count := make([]bool, len(t)), 0
	for _, i := range wanted {
		if count >= limit {
			break
		}
		for ; i >= 0 && !kept[i]; i = t[i].parent {
			kept[i] = true
			count++
		}
	}
	chosen := make([]branch, 0, count)
	for i, b := range t {
		if kept[i] {
			chosen = append(chosen, b)
		}
	}
	return chosen
}
