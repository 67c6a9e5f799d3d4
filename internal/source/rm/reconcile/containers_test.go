package reconcile

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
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

// The leaf has one reserved container. A borrower's has moved in and ended, which leaves the count one too high,
// and the books on the label too low. The list has no counts, as under ACLs.
func TestAReservedCountAfterABorrowersMove(t *testing.T) {
	for borrowers, want := range []cluster.Optional[int64]{cluster.Some[int64](1), {}} {
		drift := int64(borrowers)
		queues := queuesOf(t, leafOf("a", 1, usageOf("", 3, 1, 0), usageOf("x", 0, 0, 0)))
		leaf := queues.Root.Children[0]
		leaf.Containers.Reserved = cluster.Some(1 + drift)
		leaf.Usages[0].Reserved, leaf.Usages[1].Reserved = resource.Vector{1024, 1}, resource.Vector{-1024 * drift, -drift}
		list := listOf(t, 1, "root.a", "RUNNING", usageOf("", 2, 1, 0))
		list.Applications[0].Usages[0].Reserved = resource.Vector{1024, 1}
		snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: list}, Memory{})
		if got := snapshot.Root.Children[0].Containers.Reserved; got != want {
			t.Errorf("after %d moves the count is %v, not %v", borrowers, got, want)
		}
	}
}

// The leaf's pending application is a running one, which has moved in. The list also has a new one.
func TestANewApplicationIsNotTakenForTheLeafsPendingOne(t *testing.T) {
	queues := queuesOf(t, leafOf("a", 0, usageOf("", 0, 0, 0)))
	queues.Root.Children[0].PendingApplications = cluster.Some[int64](1)
	list := listOf(t, 1, "root.a", "RUNNING", usageOf("", 0, 0, 0))
	list.Applications = append(list.Applications, listOf(t, 2, "root.a", "ACCEPTED", usageOf("", 0, 0, 0)).Applications...)
	snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: list}, Memory{})
	if got := snapshot.Root.ActiveApplications; got.Known && got.Value != 0 {
		t.Errorf("root has %v active, and none was", got)
	}
}

func TestANewPendingApplicationDoesNotHideOneThatMoves(t *testing.T) {
	queues := queuesOf(t, leafOf("a", 0, usageOf("", 0, 0, 0)), leafOf("b", 0, usageOf("", 0, 0, 0)))
	queues.Root.Children[1].PendingApplications = cluster.Some[int64](1)
	list := listOf(t, 1, "root.a", "RUNNING", usageOf("", 0, 0, 0))
	snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: list}, Memory{listedAllFor: listedAllMemory})
	if got := snapshot.Root.ActiveApplications; got.Known && got.Value != 1 {
		t.Errorf("root has %v active, and one ran throughout", got)
	}
}
