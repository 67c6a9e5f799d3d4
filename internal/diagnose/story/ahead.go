package story

import (
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// ahead counts the applications of the same queue that came earlier and wait too. Priorities and fair ordering can
// change who is served first, so the text says only what was counted.
func (j *Job) ahead() string {
	if leaf := j.findQueue(j.Queue); leaf == nil || !j.Snapshot.Applications.Known || leaf.Visibility.Filtered > 0 {
		return ""
	}
	count := 0
	for i := range j.Snapshot.Applications.Value {
		other := &j.Snapshot.Applications.Value[i]
		if other.Queue == j.Queue && waits(other) && cluster.CompareApplicationIDs(other.ID, j.ID) < 0 {
			count++
		}
	}
	if count == 0 {
		return fmt.Sprintf("No waiting application is ahead of it in %s, by order of submission.", j.Queue)
	}
	return fmt.Sprintf("Ahead of it in %s, by order of submission: %s.", j.Queue, wording.Plural(count, "waiting application"))
}

func waits(a *cluster.Application) bool {
	asks := func(usage cluster.Usage) bool {
		return usage.Pending.Any(func(amount int64) bool { return amount > 0 })
	}
	return a.Waiting || len(a.Requests.Value) > 0 || slices.ContainsFunc(a.Usage, asks)
}
