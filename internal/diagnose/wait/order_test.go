package wait_test

import (
	"slices"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// requestIn is request for any leaf.
func (s site) requestIn(leaf string, count int64, each resource.Vector) {
	s.request(0, each)
	s.ask(leaf, unlabelled, count, each)
	application := &s.Applications.Value[len(s.Applications.Value)-1]
	application.Queue, application.Requests.Value[0].Containers = leaf, count
}

// The one node has 16 GiB, and root.other may take 8 of them. Its container of 10 never starts.
func TestWaitsBehindAnotherQueue(t *testing.T) {
	usedRatio := func(path string, ratio float64) func(site) {
		return func(s site) { s.queuePartition(path, unlabelled).UsedRatio = cluster.Some(ratio) }
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 0), sibling, amounts(7, 1, 0))
		for _, queue := range s.queues {
			queue.Partitions[0].AbsoluteRatio = cluster.Some(0.5)
		}
		usedRatio("root.team", 0.875)(s)
		s.queuePartition(stranger, unlabelled).Max = amounts(8, 8, 0)
		s.requestIn(stranger, 1, amounts(10, 1, 0))
		s.request(1, amounts(2, 1, 0))
	}, []waitCase{
		{"8 of the 9 free GiB are kept", "behind_other_work", nil},
		{"the asker's parent comes first", "unknown", usedRatio(stranger, 1)},
		{"less is kept", "unknown", func(s site) { s.queuePartition(stranger, unlabelled).Max = amounts(7, 7, 0) }},
		{"queues with priorities keep nothing", "unknown", func(s site) { s.Root.Settings.Ordering = "priority-utilization" }},
		{"nor does Fair", "unknown", func(s site) { s.Scheduler = cluster.Fair }},
		{"the other request is hidden", "unknown", func(s site) { s.Applications.Value[0].Requests = cluster.Optional[[]cluster.Request]{} }},
	})
}

// One node has 6 GiB free, and the other 4. The small request's own obstacle shows only to an Inspector, since the
// leaf's reason is that of the large one.
func TestARequestBehindOneOfItsOwnLeaf(t *testing.T) {
	for name, c := range map[string]struct {
		first  resource.Vector
		change func(site)
		ahead  string
	}{
		"one that passes the headroom stops the leaf": {amounts(11, 1, 0), func(site) {}, "application_1_0001"},
		"one that only fits no node is passed over":   {amounts(7, 1, 0), func(site) {}, ""},
		"a higher priority goes first":                {amounts(11, 1, 0), func(s site) { s.Applications.Value[1].Priority = 1 }, ""},
		"fair ordering proves nothing":                {amounts(11, 1, 0), func(s site) { s.queues[asker].Settings.Ordering = "fair" }, ""},
		"but its own application's later request waits": {amounts(7, 1, 0), func(s site) {
			first, later := &s.Applications.Value[0].Requests.Value, s.Applications.Value[1].Requests.Value[0]
			later.Priority = 1
			*first, s.Applications.Value = append(*first, later), s.Applications.Value[:1]
		}, "application_1_0001"},
	} {
		s := newSite(cluster.Capacity)
		s.node(unlabelled, amounts(16, 16, 0), sibling, amounts(10, 1, 0))
		s.node(unlabelled, amounts(16, 16, 0), sibling, amounts(12, 1, 0))
		s.request(1, c.first)
		s.request(1, amounts(1, 1, 0))
		c.change(s)
		var ahead string
		for _, obstacle := range wait.NewInspector(s.Snapshot).Demands(s.queues[asker])[1].Obstacles {
			ahead = obstacle.Ahead.ID
		}
		if ahead != c.ahead {
			t.Errorf("%s: it is behind %q, not %q", name, ahead, c.ahead)
		}
	}
}

// Only the first node has a GPU. It has 6 GiB free, and is reserved for a container of 8.
func TestWaitsForAReservedNode(t *testing.T) {
	hide := func(s site) { s.Applications.Value[0].Requests = cluster.Optional[[]cluster.Request]{} }
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 1), stranger, amounts(10, 1, 0))
		s.node(unlabelled, amounts(7, 16, 0), stranger, resource.Zero())
		s.requestIn(sibling, 1, amounts(8, 1, 0))
		s.lineage(sibling, unlabelled, func(part *cluster.QueuePartition) { part.Reserved = amounts(8, 1, 0) })
		s.request(1, amounts(1, 1, 1))
	}, []waitCase{
		{"no other node could be the reserved one", "nodes_reserved", nil},
		{"the reserved one may just have left", "unknown", func(s site) { s.Partition(unlabelled).Resized = true }},
		{"another could", "unknown", func(s site) { s.node(unlabelled, amounts(16, 16, 0), stranger, amounts(15, 1, 0)) }},
		{"another could, and has room by now", "unknown", func(s site) { s.node(unlabelled, amounts(16, 16, 0), stranger, resource.Zero()) }},
		{"another has room", "unknown", func(s site) { s.node(unlabelled, amounts(2, 2, 1), stranger, resource.Zero()) }},
		{"the size is hidden, but the other node is too small", "nodes_reserved", hide},
		{"it is hidden, and would fit the other nodes", "unknown", func(s site) {
			hide(s)
			s.node(unlabelled, amounts(7, 16, 0), stranger, resource.Zero())
		}},
	})
}

// Two nodes have GPUs and 3 GiB free, and a third has neither. Another leaf asks for containers of 4 GiB and a GPU.
func TestCountsReservedNodesOnlyFromKnownContainers(t *testing.T) {
	reserved := func(amount resource.Vector) func(site) {
		return func(s site) {
			s.lineage(sibling, unlabelled, func(part *cluster.QueuePartition) { part.Reserved = amount })
		}
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 4), stranger, amounts(13, 1, 0))
		s.node(unlabelled, amounts(16, 16, 4), stranger, amounts(13, 1, 0))
		s.node(unlabelled, amounts(32, 16, 0), stranger, amounts(16, 1, 0))
		s.requestIn(sibling, 2, amounts(4, 1, 1))
		s.request(1, amounts(1, 1, 1))
	}, []waitCase{
		{"two of those", "nodes_reserved", reserved(amounts(8, 2, 2))},
		{"one, and another whose request has gone", "unknown", reserved(amounts(8, 2, 1))},
		{"two that may have no GPU", "unknown", reserved(resource.Vector{8192, 2, resource.Unknown})},
		{"one that is in two leaves", "unknown", func(s site) {
			reserved(amounts(4, 1, 1))(s)
			s.requestIn(stranger, 1, amounts(4, 1, 1))
			s.queuePartition(stranger, unlabelled).Reserved = amounts(4, 1, 1)
		}},
	})
}

// Two containers of 2 GiB and a GPU wait, and nothing else is in their way.
func TestWaitsForItsOwnReservation(t *testing.T) {
	reserved := func(amount resource.Vector) func(site) {
		return func(s site) { s.queuePartition(asker, unlabelled).Reserved = amount }
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 4), stranger, resource.Zero())
		s.request(2, amounts(2, 1, 1))
	}, []waitCase{
		{"for one", "reserved", reserved(amounts(2, 1, 1))},
		{"for both", "reserved", reserved(amounts(4, 2, 2))},
		{"for a request that has gone", "unknown", reserved(amounts(5, 2, 2))},
		{"which differed only in GPUs", "unknown", reserved(amounts(2, 1, 0))},
		{"or may have", "unknown", reserved(resource.Vector{2048, 1, resource.Unknown})},
	})
}

// The leaf holds 1 GPU of the 4 that it may, and asks for 2.
func TestWaitsForPhantomUsage(t *testing.T) {
	booked := func(gpus int64) func(site) {
		return func(s site) { s.queuePartition(asker, unlabelled).Booked = &cluster.Books{Used: amounts(1, 1, gpus)} }
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 8), asker, amounts(1, 1, 1))
		s.queuePartition(asker, unlabelled).Max = amounts(8, 8, 4)
		s.ask(asker, unlabelled, 1, amounts(1, 1, 2))
	}, []waitCase{
		{"the books say 3", "phantom_usage yarn.io/gpu", booked(3)},
		{"they say 2", "unknown", booked(2)},
	})
}

// /scheduler took 15 s, and the requests were read after it.
func TestSlowQueuesKeepTheReason(t *testing.T) {
	newerNodes := func(more int64) func(site) {
		return func(s site) {
			i := slices.IndexFunc(s.Sources, func(status cluster.SourceStatus) bool { return status.Source == cluster.SourceNodes })
			s.Sources[i].Began = s.Sources[i].Began.Add(time.Minute)
			s.Nodes.Value[1].Allocated = amounts(more, 0, 0)
		}
	}
	runWaitCases(t, unlabelled, func(s site) {
		twoHosts(s)
		s.request(1, amounts(4, 1, 1))
		s.request(50, amounts(1, 1, 0))
		s.Sources[0].Took = 15 * time.Second
		s.Sources = append(s.Sources, cluster.SourceStatus{Source: cluster.SourceRequests, Began: s.Sources[0].Began.Add(15 * time.Second)})
	}, []waitCase{
		{"in one scrape", "fragmented memory", nil},
		{"with newer nodes that hold as much", "fragmented memory", newerNodes(0)},
		{"that hold much more", "unknown", newerNodes(8)},
		{"which still show their sizes", "no_node_fits memory", func(s site) {
			s.request(1, amounts(65, 1, 0))
			newerNodes(8)(s)
		}},
		{"in a later one, which has newer replies of the rest", "fragmented memory", func(s site) {
			for i := range s.Sources[1:] {
				s.Sources[1+i].Began = s.Sources[0].Began.Add(time.Minute)
			}
		}},
	})
}
