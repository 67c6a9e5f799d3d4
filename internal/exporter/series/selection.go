package series

import (
	"regexp"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// QueueSelection cuts a large queue tree down to the part worth exporting. Its zero value keeps everything.
// Root always stays, and every queue that stays keeps its whole totals.
type QueueSelection struct {
	// Include and Exclude are tried on a queue's path, and a match covers all that is below it. Exclude wins.
	Include, Exclude *regexp.Regexp
	// MaxDepth folds the queues that are more levels than this below root. Zero is no limit.
	MaxDepth int
	// FoldAutoCreated folds the auto-created queues.
	FoldAutoCreated bool
	// OmitIdleAfter leaves out a queue's series on a partition unless it was seen to hold or ask for something there
	// within this time. Its series for all partitions together stay. Zero leaves out nothing.
	OmitIdleAfter time.Duration
}

// selectedQueue is a queue that is exported.
type selectedQueue struct {
	*cluster.Queue
	// parent is the path of its parent, and empty for root.
	parent string
	// folded is true if it stands in for all that is below it, and so counts as a leaf.
	folded bool
	// leaf is the value of its leaf label.
	leaf string
}

// omittedQueues counts the queues that are left out, by cause.
type omittedQueues struct {
	filtered, tooDeep, autoCreated int
}

// apply returns the queues that stay, parents first.
func (s QueueSelection) apply(root *cluster.Queue) ([]selectedQueue, omittedQueues) {
	walk := selectionWalk{QueueSelection: s}
	if root != nil {
		walk.visit(root, "", 0, s.Include == nil)
	}
	return walk.kept, walk.omitted
}

type selectionWalk struct {
	QueueSelection
	kept    []selectedQueue
	omitted omittedQueues
}

func (w *selectionWalk) visit(queue *cluster.Queue, parent string, depth int, included bool) {
	if depth > 0 && w.Exclude != nil && w.Exclude.MatchString(queue.Path) {
		w.omitted.filtered += countQueues(queue)
		return
	}
	included = included || w.Include.MatchString(queue.Path)
	static, autoCreated := w.split(queue.Children)
	tooDeep := w.MaxDepth > 0 && depth == w.MaxDepth
	folded := len(queue.Children) > 0 && (tooDeep || len(static) == 0)
	if included || depth == 0 {
		w.keep(queue, parent, folded)
	} else {
		w.omitted.filtered++
	}
	if tooDeep {
		w.omitted.tooDeep += countQueues(queue.Children...)
		return
	}
	for _, child := range static {
		w.visit(child, queue.Path, depth+1, included)
	}
	w.omitted.autoCreated += countQueues(autoCreated...)
	if len(autoCreated) > 0 && !folded && included {
		w.keep(standIn(queue.Path+accounting.AutoCreatedSuffix, autoCreated), queue.Path, true)
	}
}

func (w *selectionWalk) keep(queue *cluster.Queue, parent string, folded bool) {
	leaf := strconv.FormatBool(queue.Leaf || folded)
	w.kept = append(w.kept, selectedQueue{Queue: queue, parent: parent, folded: folded, leaf: leaf})
}

func (w *selectionWalk) split(queues []*cluster.Queue) (static, autoCreated []*cluster.Queue) {
	if !w.FoldAutoCreated {
		return queues, nil
	}
	for _, queue := range queues {
		if queue.AutoCreated {
			autoCreated = append(autoCreated, queue)
		} else {
			static = append(static, queue)
		}
	}
	return static, autoCreated
}

// standIn makes one leaf of the auto-created children of a parent that also has static ones, so that leaves still add up to root.
// It has no totals, because a sum of them would fall each time that a queue expires.
func standIn(path string, queues []*cluster.Queue) *cluster.Queue {
	queue := &cluster.Queue{Path: path, Children: queues, AutoCreated: true}
	for _, usage := range cluster.SumUsage(queues) {
		queue.Partitions = append(queue.Partitions, cluster.QueuePartition{Usage: usage, Booked: sumBooked(queues, usage.Partition)})
	}
	queue.SumCounts()
	for _, child := range queues {
		queue.Visibility = queue.Visibility.Add(child.Visibility)
	}
	return queue
}

func countQueues(queues ...*cluster.Queue) int {
	total := len(queues)
	for _, queue := range queues {
		total += countQueues(queue.Children...)
	}
	return total
}
