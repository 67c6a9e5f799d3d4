package reconcile

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// setVisibility compares the list of applications with what the scheduler counts in each queue.
func (r *reconciler) setVisibility() {
	snapshot, before, unlisted := r.snapshot, r.memory.previous.unlisted, map[string]bool{}
	if snapshot.Root == nil {
		return
	}
	listed, masked := map[string]int64{}, map[string]int64{}
	for i := range snapshot.Applications.Value {
		application := &snapshot.Applications.Value[i]
		listed[application.Queue]++
		if application.Masked {
			masked[application.Queue]++
		}
	}
	// A filter drops the applications that would be masked. One whose leaf cannot be told may be the missing one.
	mayBeFiltered := len(masked) == 0 && listed[""] == 0 && r.inStep(cluster.SourceApps)
	var visit func(queue *cluster.Queue)
	visit = func(queue *cluster.Queue) {
		if queue.Leaf {
			counted := queue.ActiveApplications.Value + queue.PendingApplications.Value
			queue.Visibility = cluster.Visibility{Masked: masked[queue.Path], Unlisted: max(counted-listed[queue.Path], 0)}
			// Applications that end or move between the two reads are few, and are not missed twice.
			unlisted[queue.Path] = queue.Visibility.Unlisted > 0
			lasting := before == nil || before[queue.Path]
			if mayBeFiltered && lasting && 2*listed[queue.Path] < counted {
				queue.Visibility.Filtered = queue.Visibility.Unlisted
			}
		}
		for _, child := range queue.Children {
			visit(child)
			queue.Visibility = queue.Visibility.Add(child.Visibility)
		}
	}
	visit(snapshot.Root)
	snapshot.Root.Visibility.Masked += masked[""]
	r.memory.latest.unlisted = unlisted
	r.doubts.Finishing = r.doubts.Finishing || snapshot.Root.Visibility.Unlisted > 0 || r.memory.finishing
	if snapshot.Root.Visibility.Unlisted == 0 && len(snapshot.Applications.Value) > 0 {
		r.memory.listedAllFor = listedAllMemory
	}
}

// ClearFiltered is for a ResourceManager that is known not to filter its list.
func ClearFiltered(root *cluster.Queue) {
	for queue := range root.All() {
		queue.Visibility.Filtered = 0
	}
}

// DiscountFinishing takes out of the filtered applications those that the scheduler counts although they have ended.
// It does so until their ApplicationMaster exits, which may also have happened since the given time.
func DiscountFinishing(snapshot *cluster.Snapshot, ended *reply.Applications, since time.Time) {
	for _, account := range EndedAccounts(ended, snapshot, time.Time{}) {
		if account.Hidden {
			ClearFiltered(snapshot.Root) // A filter would have dropped it.
			return
		}
		lineage := snapshot.Root.Lineage(account.Queue)
		if lineage == nil || account.HeldMemory == 0 && account.Time.Before(since) {
			continue
		}
		if lineage[len(lineage)-1].Visibility.Filtered > 0 {
			for _, queue := range lineage {
				queue.Visibility.Filtered--
			}
		}
	}
}
