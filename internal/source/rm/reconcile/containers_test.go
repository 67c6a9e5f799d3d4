package reconcile

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// In each case one application is active all the time, and the list is from another moment than the queues.
func TestAParentsActiveApplications(t *testing.T) {
	one, absent := cluster.Some[int64](1), cluster.Optional[int64]{}
	for name, c := range map[string]struct {
		activeInB, pendingInB int64
		acceptedInB           bool
		want                  cluster.Optional[int64]
	}{
		"it moves, and both leaves count it":  {1, 0, false, one},
		"both replies have a pending one":     {0, 1, true, one},
		"only the queues have a pending one":  {0, 1, false, absent},
		"only the list has one that may pend": {0, 0, true, absent},
	} {
		queues := queuesOf(t, leafOf("a", 1, usageOf("", 0, 0, 0)), leafOf("b", int(c.activeInB), usageOf("", 0, 0, 0)))
		queues.Root.Children[1].PendingApplications = cluster.Some(c.pendingInB)
		list := listOf(t, 1, "root.a", "RUNNING", usageOf("", 0, 0, 0))
		if c.acceptedInB {
			list.Applications = append(list.Applications, listOf(t, 2, "root.b", "ACCEPTED", usageOf("", 0, 0, 0)).Applications...)
		}
		snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: list}, Memory{listedAllFor: listedAllMemory})
		if got := snapshot.Root.ActiveApplications; got.Known != c.want.Known || got.Known && got != c.want {
			t.Errorf("%s: root has %v, not %v", name, got, c.want)
		}
	}
}
