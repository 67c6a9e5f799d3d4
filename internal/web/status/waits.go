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
	// More counts those that are left out, and MoreLink shows them. It is empty on the page that it would lead to.
	More     int
	MoreLink string
}

type waitLine struct {
	wait.Wait
	// Pending is of the limiting resource.
	Pending amount
}

// newWaitSummary covers the leaves that pass the filter. What can never start comes first.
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
			return cmp.Or(compareNames(a.Queue, b.Queue), compareNames(a.Partition, b.Partition))
		})
		summary.Groups = append(summary.Groups, newWaitGroup(shown, lines, f))
	}
	slices.SortFunc(summary.Groups, func(a, b waitGroup) int {
		return cmp.Or(cmp.Compare(a.Reason.urgency(), b.Reason.urgency()), cmp.Compare(a.Reason.rank, b.Reason.rank))
	})
	return summary
}

func newWaitGroup(shown reason, lines []waitLine, f filter) waitGroup {
	group, most := waitGroup{Reason: shown}, waitsPerChosenGroup
	if f.Waiting != shown.Name {
		f.Waiting = shown.Name
		group.MoreLink, most = f.link(), waitsPerGroup
	}
	group.Waits = lines[:min(len(lines), most)]
	group.More = len(lines) - len(group.Waits)
	return group
}

func newWaitLine(w wait.Wait, leaf *cluster.Queue, s *cluster.Snapshot) waitLine {
	line := waitLine{Wait: w}
	position, named := s.Types.Index(w.LimitingResource)
	if part := leaf.Partition(w.Partition); part != nil && named {
		line.Pending = amountOf(part.Pending, position, s.Types[position].Unit)
	}
	return line
}

// demandUnknown reports whether a leaf could wait without its values showing it.
func demandUnknown(leaf *cluster.Queue, f filter) bool {
	return slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool {
		return f.matchesPartition(part.Partition) && part.DemandUnknown()
	})
}
