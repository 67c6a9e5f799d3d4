package status

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// The summary stays within about one screen, whether it shows every reason or a chosen one.
const (
	waitsPerGroup       = 3
	waitsPerChosenGroup = 12
)

// waitSummary says what waits, by reason.
type waitSummary struct {
	Groups []waitGroup
	// Unknown counts the leaves whose demand the ResourceManager does not give.
	Unknown int
}

type waitGroup struct {
	Reason reason
	Waits  []waitLine
	// More counts those that are left out, and MoreLink shows them.
	More     int
	MoreLink string
}

type waitLine struct {
	wait.Wait
	// Pending is of Resource: the limiting one, or else the one of which the most is asked for.
	Pending  amount
	Resource string
	size     float64
}

// newWaitSummary covers the leaves that pass the filter. What can never start comes first, and in each group the largest.
func newWaitSummary(s *cluster.Snapshot, waits []wait.Wait, f filter) waitSummary {
	var summary waitSummary
	leaves := map[string]*cluster.Queue{}
	for queue := range s.Root.All() {
		if queue.Leaf && f.matchesName(queue.Path) {
			leaves[queue.Path] = queue
			if demandUnknown(queue, f) {
				summary.Unknown++
			}
		}
	}
	known, byReason := reasons(), map[reason][]waitLine{}
	for _, w := range waits {
		if leaf := leaves[w.Queue]; leaf != nil && f.matchesPartition(w.Partition) && f.matchesReason(w.Reason) {
			shown := reasonOf(w, known)
			byReason[shown] = append(byReason[shown], newWaitLine(w, leaf, s))
		}
	}
	for shown, lines := range byReason {
		slices.SortFunc(lines, func(a, b waitLine) int {
			return cmp.Or(cmp.Compare(b.size, a.size), compareNames(a.Queue, b.Queue), compareNames(a.Partition, b.Partition))
		})
		summary.Groups = append(summary.Groups, newWaitGroup(shown, lines, f))
	}
	slices.SortFunc(summary.Groups, func(a, b waitGroup) int {
		return cmp.Or(cmp.Compare(a.Reason.urgency(), b.Reason.urgency()), cmp.Compare(a.Reason.rank, b.Reason.rank))
	})
	return summary
}

func newWaitGroup(shown reason, lines []waitLine, f filter) waitGroup {
	most := waitsPerGroup
	switch {
	case f.Waiting != shown.Name:
		f.Waiting = shown.Name
	case f.All:
		most = len(lines)
	default:
		most, f.All = waitsPerChosenGroup, true
	}
	most = min(most, len(lines))
	return waitGroup{Reason: shown, Waits: lines[:most], More: len(lines) - most, MoreLink: f.link()}
}

func newWaitLine(w wait.Wait, leaf *cluster.Queue, s *cluster.Snapshot) waitLine {
	line := waitLine{Wait: w, Resource: w.LimitingResource}
	part := leaf.Partition(w.Partition)
	if part == nil {
		return line
	}
	var position int
	line.size, position = waitSize(s, part)
	if limiting, named := s.Types.Index(w.LimitingResource); named {
		position = limiting
	} else if line.size == 0 {
		return line
	}
	line.Resource, line.Pending = s.Types[position].Name, amountOf(part.Pending, position, s.Types[position].Unit)
	return line
}

// waitSize is the largest share of the cluster that a queue waits for in any resource, and that resource's position.
func waitSize(s *cluster.Snapshot, part *cluster.QueuePartition) (share float64, position int) {
	for i := range s.Types {
		var whole int64
		for _, partition := range s.Partitions {
			size, _ := partition.Capacity.At(i)
			whole += max(size, 0)
		}
		pending, known := part.Pending.At(i)
		if own := float64(pending) / float64(max(whole, 1)); known && own > share {
			share, position = own, i
		}
	}
	return share, position
}

// demandUnknown reports whether a leaf could wait without its values showing it.
func demandUnknown(leaf *cluster.Queue, f filter) bool {
	return slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool {
		return f.matchesPartition(part.Partition) && part.DemandUnknown()
	})
}
