package story

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// ahead counts the waiting applications of the same queue that come before it. A FIFO leaf serves the highest priority
// first. Under fair ordering the turns change with each container, so the text says what was counted.
func (j *Job) ahead() string {
	leaf := j.findQueue(j.Queue)
	if leaf == nil || !j.Snapshot.Applications.Known || leaf.Visibility.Filtered > 0 {
		return ""
	}
	fifo := j.Snapshot.Scheduler == cluster.Capacity && cmp.Or(leaf.Settings.Ordering, "fifo") == "fifo"
	count, order := 0, "order of submission"
	for i := range j.Snapshot.Applications.Value {
		other := &j.Snapshot.Applications.Value[i]
		if other.Queue != j.Queue || other.ID == j.ID || !waits(other) {
			continue
		}
		first := cluster.CompareApplicationIDs(other.ID, j.ID) < 0
		if fifo && other.Priority != j.Priority {
			first, order = other.Priority > j.Priority, "priority and order of submission"
		}
		if first {
			count++
		}
	}
	if count == 0 {
		return fmt.Sprintf("No waiting application is ahead of it in %s, by %s.", j.Queue, order)
	}
	return fmt.Sprintf("Ahead of it in %s, by %s: %s.", j.Queue, order, wording.Plural(count, "waiting application"))
}

func waits(a *cluster.Application) bool {
	asks := func(usage cluster.Usage) bool {
		return usage.Pending.Any(func(amount int64) bool { return amount > 0 })
	}
	return a.Waiting || len(a.Requests.Value) > 0 || slices.ContainsFunc(a.Usage, asks)
}
