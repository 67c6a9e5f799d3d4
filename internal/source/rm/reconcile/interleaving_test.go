package reconcile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Four applications move among three leaves, and each leaf and each entry of the list is read at a moment of its own.
// Application i holds and asks for 2^i containers, so no two sets of them have the same sum. The last one is finishing.
func TestNoInterleavingOfMovesChangesRoot(t *testing.T) {
	const applications, total = 4, 1 + 2 + 4 + 8
	leaves, random := []string{"a", "b", "c"}, rand.New(rand.NewPCG(1, 1))
	for range 200 {
		moments := [][]int{{random.IntN(3), random.IntN(3), random.IntN(3), random.IntN(3)}}
		for range 3 {
			next := slices.Clone(moments[len(moments)-1])
			next[random.IntN(applications-1)] = random.IntN(len(leaves))
			moments = append(moments, next)
		}
		someMoment := func() []int { return moments[random.IntN(len(moments))] }
		var entries []string
		for leaf, name := range leaves {
			count, containers := 0, 0
			for i, in := range someMoment() {
				if in == leaf {
					count, containers = count+1, containers+1<<i
				}
			}
			entries = append(entries, leafOf(name, count, usageOf("", containers, containers, 0)))
		}
		lists := [2]*reply.Applications{{}, {}}
		for i := range applications {
			one, list := listOf(t, i, "root."+leaves[someMoment()[i]], "RUNNING", usageOf("", 1<<i, 1<<i, 0)), lists[i/(applications-1)]
			list.Header, list.Applications = one.Header, append(list.Applications, one.Applications...)
		}
		replies := Replies{Scheduler: queuesOf(t, entries...), Applications: lists[0]}
		snapshot, doubts, memory := Cluster(replies, Memory{listedAllFor: listedAllMemory})
		if doubts.Finishing {
			replies.Finishing, replies.Unfiltered = lists[1], true
			snapshot, _, _ = Cluster(replies, memory)
		}
		root, want := snapshot.Root.Partitions[0], resource.Vector{1024 * total, total}
		active := snapshot.Root.ActiveApplications
		if !agree(root.Allocated, want) || !agree(root.Pending, want) || active.Known && active.Value != applications {
			t.Fatalf("across %v, root has %+v and %v active", moments, root.Usage, active)
		}
	}
}

// One application with one container moves from a to b between Hadoop's reads of the two.
func TestFairsSumOfApplicationsNeedsQueuesThatAddUp(t *testing.T) {
	const leaf = `{"type":"fairSchedulerLeafQueueInfo","queueName":"root.%s","allocatedContainers":%[2]d,"numActiveApps":%[2]d,"numPendingApps":0}`
	for inB, known := range []bool{true, false} {
		queues := decoded(t, new(reply.Memo).DecodeScheduler, `{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{
			"queueName":"root","allocatedContainers":1,"childQueues":{"queue":[`+fmt.Sprintf(leaf, "a", 1)+","+fmt.Sprintf(leaf, "b", inB)+`]}}}}}`)
		snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: listOf(t, 1, "root.a", "RUNNING")}, Memory{})
		if got := snapshot.Root.ActiveApplications; got.Known != known || known && got.Value != 1 {
			t.Errorf("with %d in b, root has %v active", inB, got)
		}
	}
}

func capacityOf(percent, mostPercent float64, guaranteed, most resource.Vector) []reply.Capacity {
	return []reply.Capacity{{
		Partition: cluster.DefaultPartition, Absolute: cluster.Some(percent), AbsoluteMax: cluster.Some(mostPercent), Guaranteed: guaranteed, Max: most,
	}}
}

// Root is read with 48 GiB and 48 vcores. The leaf is guaranteed 50%, and may take all.
func TestLimitsAreOfRootsSize(t *testing.T) {
	size := func(count int64) resource.Vector { return resource.Vector{1024 * count, count} }
	for name, c := range map[string]struct{ guaranteed, most, inAmounts, want resource.Vector }{
		"a node of 16 has left since": {size(16), size(32), nil, size(48)},
		"the maximum is an amount":    {size(16), size(32), size(32), size(32)},
		"only its memory is limited":  {size(24), resource.Vector{32 * 1024, 48}, nil, resource.Vector{32 * 1024, 48}},
	} {
		queues := queuesOf(t, leafOf("a", 0, usageOf("", 0, 0, 0)))
		leaf := queues.Root.Children[0]
		queues.Root.Capacities, leaf.Capacities = capacityOf(100, 100, size(48), size(48)), capacityOf(50, 100, c.guaranteed, c.most)
		leaf.Capacities[0].Settings.MaxAmounts = c.inAmounts
		snapshot, _, _ := Cluster(Replies{Scheduler: queues}, Memory{})
		if got := snapshot.Root.Children[0].Partitions[0].Max; !agree(got, c.want) {
			t.Errorf("%s: the maximum is %v, not %v", name, got, c.want)
		}
	}
}

// Root's books have 6 of 8, of which 2 are phantoms in the empty leaf. The application with the other 4 may be in two leaves.
func TestRootsBooksHaveToGiveItsPercentage(t *testing.T) {
	for inC, want := range []resource.Vector{{6 * 1024, 6}, nil} {
		queues := queuesOf(t, leafOf("a", 0, usageOf("", 2, 0, 0), usageOf("x", -2, 0, 0)),
			leafOf("b", 1, usageOf("", 4, 0, 0)), leafOf("c", inC, usageOf("", 4*inC, 0, 0)))
		queues.Root.Capacities = capacityOf(100, 100, resource.Vector{8 * 1024, 8}, resource.Vector{8 * 1024, 8})
		queues.Root.Capacities[0].Used = cluster.Some(75.0)
		snapshot, _, _ := Cluster(Replies{Scheduler: queues}, Memory{})
		if got := snapshot.Root.Partitions[0].Booked.Used; !slices.Equal(got, want) {
			t.Errorf("with %d in c, root's books have %v, not %v", inC, got, want)
		}
	}
}

func TestMastersAreAbsentBesideOneThatIsNegative(t *testing.T) {
	for name, onX := range map[string]struct{ leaf, application int }{"in the leaf": {-1, 0}, "in an application that moved in": {0, -1}} {
		queues := queuesOf(t, leafOf("a", 1, usageOf("", 1, 0, 2), usageOf("x", 0, 0, onX.leaf)))
		list := listOf(t, 1, "root.a", "RUNNING", usageOf("", 1, 0, 1-onX.application), usageOf("x", 0, 0, onX.application))
		snapshot, _, _ := Cluster(Replies{Scheduler: queues, Applications: list}, Memory{})
		if got := snapshot.Root.Children[0].Partitions[0].AMUsed; got != nil {
			t.Errorf("%s: one ApplicationMaster of 1 GiB uses %v", name, got)
		}
	}
}

// The listed application is between two leaves. The one that a counts is finishing, and so is not listed.
func TestAFinishingApplicationDoesNotHideAFairMove(t *testing.T) {
	const leaf = `{"type":"fairSchedulerLeafQueueInfo","queueName":"root.%s","numActiveApps":%d,"numPendingApps":0}`
	for inB, again := range []bool{true, false} {
		queues := decoded(t, new(reply.Memo).DecodeScheduler, `{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{
			"queueName":"root","childQueues":{"queue":[`+fmt.Sprintf(leaf, "a", 1)+","+fmt.Sprintf(leaf, "b", inB)+`]}}}}}`)
		if _, doubts, _ := Cluster(Replies{Scheduler: queues, Applications: listOf(t, 1, "root.b", "RUNNING")}, Memory{}); doubts.Motion != again {
			t.Errorf("with %d in b, Motion is %v", inB, doubts.Motion)
		}
	}
}

// The application asked for three containers of 5 GiB with 2 GPUs. It now holds 5 GiB more, and has as much reserved.
func TestAReservationMayBeForARequestThatNoListHad(t *testing.T) {
	types := resource.NewTypes(resource.Type{Name: "yarn.io/gpu"})
	listing := func(seconds, asks, gibibytes int64) []*reply.Applications {
		held := [resource.FirstCustom]int64{1024 * gibibytes, 2 * gibibytes / 5}
		return []*reply.Applications{{Applications: []reply.Application{{
			ID: "application_1_0001", ElapsedTime: cluster.Some(1000 * seconds), Allocated: held, Reserved: held,
			Requests: []reply.ResourceRequest{{ResourceName: anyLocation, Containers: asks, Capability: resource.Vector{5120, 2, 2}}},
		}}}}
	}
	within := &tree{reconciler: &reconciler{snapshot: &cluster.Snapshot{Types: types}}}
	for name, c := range map[string]struct {
		asks  int64
		known []bool
	}{"one of the three has started": {2, []bool{true, true, true}}, "all three still wait": {3, []bool{false, false, true}}} {
		reservable := ReservableSizes(listing(0, 3, 0), nil)
		for i, known := range c.known {
			lists := listing(10+2*int64(i), c.asks, 5)
			reservable = ReservableSizes(lists, reservable)
			entry := &lists[0].Applications[0]
			if gpus, ok := within.requestedBy(entry, types, reservable[entry.ID]).reserved.At(resource.FirstCustom); ok != known || ok && gpus != 2 {
				t.Errorf("%s: after %d s, %d GPUs are reserved (known: %v)", name, 2*i, gpus, ok)
			}
		}
	}
}

// An application has moved from a to b with its reservation. Only the drift of the empty leaf is known.
func TestOneLeafsDriftDoesNotHideAReservation(t *testing.T) {
	queues := queuesOf(t, leafOf("a", 0, usageOf("", 0, 0, 0)), leafOf("b", 1, usageOf("", 1, 1, 0)))
	queues.Root.Children[0].Usages[0].Reserved = resource.Vector{1024, 1}
	left := []cluster.Usage{{Partition: cluster.DefaultPartition, Allocated: resource.Vector{-1024, -1}, Reserved: resource.Vector{1024, 1}, Pending: resource.Zero()}}
	memory := Memory{drift: drift{leaves: map[string]leafDrift{"root.a": {believed: left, measured: left}}}}
	list := listOf(t, 1, "root.b", "RUNNING")
	list.Applications[0].Usages = nil
	replies := Replies{Scheduler: queues, Applications: list}
	if _, doubts, _ := Cluster(replies, memory); !doubts.Amounts {
		t.Error("nothing is reserved, and there is no doubt")
	}
}
