package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// The most that the answer for a queue lists.
const (
	maxRequestsPerLeaf  = 10
	maxLeaves           = 20
	maxLeavesInHeadline = 3
	// maxSettings ends the list early where each cure changes hundreds of siblings.
	maxSettings = 2000
)

func (e *Explainer) explainQueue(ctx context.Context, s *cluster.Snapshot, name string) *Explanation {
	answer := newExplanation(s)
	matches := findQueues(s.Root, name)
	if len(matches) != 1 {
		answer.Status, answer.Summary = StatusNotFound, describeNoQueue(s.Root, name, matches)
		return answer
	}
	queue := matches[0]
	answer.Queue = queue.Path
	if queue.State == "stopped" || queue.State == "draining" {
		answer.note("%s is %s, so it refuses new applications.", queue.Path, strings.ToUpper(queue.State))
	}
	if hidden := queue.Visibility.Hidden(); hidden > 0 {
		answer.note("ACLs hide the requests of %s.", plural(hidden, "application"))
	}
	waiting, unexplained := e.addLeaves(answer, s, queue)
	if unexplained != nil {
		// Diagnostics are an addition, so a look-up that fails or is refused leaves the answer whole.
		if report, err := e.find(ctx, s, unexplained.ID); err == nil {
			e.setDiagnostics(answer, report.Account.Diagnostics)
		}
	}
	answer.Status, answer.Summary = StatusIdle, fmt.Sprintf("Nothing waits in %s.", queue.Path)
	for leaf := range queue.Leaves() {
		if slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool { return part.DemandUnknown() }) {
			answer.Status, answer.Summary = StatusUnknown, fmt.Sprintf("Whether anything waits in %s is not known.", queue.Path)
		}
	}
	if len(answer.Waits) > 0 {
		answer.Status = StatusWaiting
		answer.Summary = headline(queue, answer.Waits, waiting)
	}
	return answer
}

// headline gives each reason to the leaf that has it: "at its maximum" is seldom true of the parent too.
func headline(queue *cluster.Queue, waits []Wait, waiting int) string {
	var leaves []string
	for _, w := range waits {
		leaves = appendNew(leaves, w.Queue)
	}
	switch {
	case queue.Leaf:
		return fmt.Sprintf("Work waits in %s: %s", queue.Path, summarise(waits))
	case waiting == 1:
		return fmt.Sprintf("Below %s, work waits in %s: %s", queue.Path, leaves[0], summarise(waits))
	}
	var named []string
	for _, leaf := range leaves[:min(len(leaves), maxLeavesInHeadline)] {
		own := slices.DeleteFunc(slices.Clone(waits), func(w Wait) bool { return w.Queue != leaf })
		named = append(named, fmt.Sprintf("%s (%s)", leaf, titles(own)))
	}
	if more := waiting - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("Below %s, work waits in %d queues: %s.%s", queue.Path, waiting, strings.Join(named, ", "), outlook(waits))
}

// addLeaves adds the waits at and below a queue. It returns the number of leaves that wait, and the first application
// for which nothing is proved, or nil.
func (e *Explainer) addLeaves(answer *Explanation, s *cluster.Snapshot, queue *cluster.Queue) (waiting int, unexplained *cluster.Application) {
	inspector := wait.NewInspector(s)
	others := allWaiting(s.Root, inspector)
	listedLeaves, settings := 0, 0
	for leaf := range queue.Leaves() {
		demands := inspector.Demands(leaf)
		if len(demands) == 0 {
			continue
		}
		waiting++
		if listedLeaves == maxLeaves || settings > maxSettings {
			continue
		}
		listed := mostTelling(demands)
		if left := len(demands) - len(listed); left > 0 {
			answer.note("%s has %s not listed. Ask about an application to see its own.", leaf.Path, plural(int64(left), "more request"))
		}
		for _, d := range listed {
			if unexplained == nil && len(d.Obstacles) == 0 {
				unexplained = d.Application
			}
		}
		view := leafView{Snapshot: s, inspector: inspector, leaf: leaf, options: e.options, others: others}
		waits := view.waits(answer, listed)
		answer.Waits = append(answer.Waits, waits...)
		listedLeaves, settings = listedLeaves+1, settings+countSettings(waits)
	}
	if waiting > listedLeaves {
		answer.note("Only %d of the %d waiting leaves are listed.", listedLeaves, waiting)
	}
	if waiting > 1 {
		answer.note("Each leaf's settings are worked out on their own. Apply those of one leaf, and then ask again.")
	}
	return waiting, unexplained
}

func countSettings(waits []Wait) (count int) {
	for _, w := range waits {
		for _, cure := range append([]Cure{w.Cure}, w.Alternatives...) {
			count += len(cure.Settings) + len(cure.LaterSettings)
		}
	}
	return count
}

// mostTelling picks the oldest demands, but first one for each different set of obstacles, so that none is left out.
func mostTelling(demands []wait.Demand) []wait.Demand {
	var chosen, rest []int
	seen := map[string]bool{}
	for i, d := range demands {
		kind := d.Partition
		for _, obstacle := range d.Obstacles {
			kind += fmt.Sprint(" ", obstacle.Reason, obstacle.Resource, obstacle.Permanent)
		}
		if seen[kind] {
			rest = append(rest, i)
		} else {
			chosen = append(chosen, i)
		}
		seen[kind] = true
	}
	chosen = append(chosen, rest...)[:min(len(demands), maxRequestsPerLeaf)]
	slices.Sort(chosen)
	listed := make([]wait.Demand, len(chosen))
	for i, position := range chosen {
		listed[i] = demands[position]
	}
	return listed
}

// findQueues returns the queue with a path, or else those whose paths end in the name.
func findQueues(root *cluster.Queue, name string) (matches []*cluster.Queue) {
	for _, path := range []string{name, root.Path + "." + name} {
		if queue := root.Find(path); queue != nil {
			return []*cluster.Queue{queue}
		}
	}
	for queue := range root.All() {
		if strings.HasSuffix(queue.Path, "."+name) {
			matches = append(matches, queue)
		}
	}
	return matches
}

func describeNoQueue(root *cluster.Queue, name string, matches []*cluster.Queue) string {
	if len(matches) > 1 {
		return fmt.Sprintf("%s end in %q, such as %s and %s. Give the full path.",
			plural(int64(len(matches)), "queue"), name, matches[0].Path, matches[1].Path)
	}
	text := fmt.Sprintf("There is no queue %.200q.", name)
	var names []string
	for queue := range root.All() {
		names = append(names, queue.Path, queue.Path[strings.LastIndexByte(queue.Path, '.')+1:])
	}
	if nearest := hadoopconf.Nearest(name, names...); nearest != "" {
		text += fmt.Sprintf(" The nearest name is %s.", nearest)
	}
	return text
}
