package wait_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const asker, sibling, stranger = "root.team.a", "root.team.b", "root.other"

// waitCase changes a site, and gives the asker's reason and limiting resource on a partition.
type waitCase struct {
	name, want string
	change     func(s site)
}

// runWaitCases starts each case from the same site.
func runWaitCases(t *testing.T, partition string, base func(s site), cases []waitCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(cluster.Capacity)
			base(s)
			if c.change != nil {
				c.change(s)
			}
			var got []string
			for _, w := range wait.Analyze(s.Snapshot) {
				if w.Queue == asker && w.Partition == partition {
					got = append(got, strings.TrimSpace(string(w.Reason)+" "+w.LimitingResource))
				}
			}
			if diff := cmp.Diff([]string{c.want}, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWaitsThatNeverEnd(t *testing.T) {
	runWaitCases(t, "x", func(s site) {
		s.label("x", cluster.Some(true))
		s.ask(asker, "x", 2, amounts(1, 1, 1))
	}, []waitCase{
		{"no nodes", "resource_absent memory", nil},
		{"no GPUs, and so a maximum of none", "resource_absent yarn.io/gpu", func(s site) { s.idleLabelledNode(amounts(8, 8, 0)) }},
		{"a maximum that rounds to no GPUs", "zero_max yarn.io/gpu", func(s site) {
			s.idleLabelledNode(amounts(64, 64, 4))
			s.queuePartition(asker, "x").Max = amounts(6, 6, 0)
		}},
		{"an ancestor's maximum of 0", "zero_max yarn.io/gpu", func(s site) {
			s.idleLabelledNode(amounts(64, 64, 4))
			s.queuePartition("root.team", "x").Max = resource.Zero()
		}},
		{"an unknown maximum is not 0", "unknown", func(s site) {
			s.idleLabelledNode(amounts(64, 64, 4))
			s.queuePartition(asker, "x").Max = nil
		}},
		{"an unknown size cannot tell the two apart", "unknown", func(s site) {
			s.Partition("x").Capacity = nil
			s.drop(cluster.SourceNodes)
		}},
	})
}

func TestWaitsAtAMaximum(t *testing.T) {
	limit := func(path string, limit resource.Vector) func(site) {
		return func(s site) { s.queuePartition(path, unlabelled).Max = limit }
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(64, 64, 8), asker, amounts(8, 8, 3))
		s.node(unlabelled, amounts(64, 64, 8), sibling, amounts(8, 8, 0))
		s.ask(asker, unlabelled, 5, amounts(4, 4, 2))
	}, []waitCase{
		{"no limit and space", "unknown", nil},
		{"at it", "queue_max memory", limit(asker, amounts(8, 64, 8))},
		{"below it by less than a container", "queue_max yarn.io/gpu", limit(asker, amounts(64, 64, 4))},
		{"space for one container of five", "unknown", limit(asker, amounts(12, 12, 5))},
		{"in vcores", "queue_max vcores", limit(asker, amounts(64, 11, 8))},
		{"the parent's, with a sibling's help", "ancestor_max memory", limit("root.team", amounts(19, 64, 8))},
		{"its own before its parent's", "queue_max vcores", func(s site) {
			limit("root.team", amounts(19, 64, 8))(s)
			limit(asker, amounts(64, 11, 8))(s)
		}},
		{"a sibling's reservation counts", "ancestor_max memory", func(s site) {
			limit("root.team", amounts(24, 64, 8))(s)
			s.reserve(sibling, amounts(6, 1, 0))
		}},
		{"but not under Fair", "unknown", func(s site) {
			s.Scheduler = cluster.Fair
			limit("root.team", amounts(24, 64, 8))(s)
			s.reserve(sibling, amounts(6, 1, 0))
		}},
		{"its own reservation does not", "unknown", func(s site) {
			limit(asker, amounts(12, 12, 5))(s)
			s.reserve(asker, amounts(4, 4, 2))
		}},
		{"without a count, the size is not known", "unknown", func(s site) {
			limit(asker, amounts(64, 64, 4))(s)
			s.drop(cluster.SourceJMX)
		}},
		{"nor with an old count", "unknown", func(s site) {
			limit(asker, amounts(64, 64, 4))(s)
			s.delay(cluster.SourceJMX)
		}},
		{"no space at all needs no count", "queue_max yarn.io/gpu", func(s site) {
			limit(asker, amounts(64, 64, 3))(s)
			s.drop(cluster.SourceJMX)
		}},
		{"Fair's demand comes with the counters", "unknown", func(s site) {
			s.Scheduler = cluster.Fair
			limit(asker, amounts(64, 64, 3))(s)
			s.delay(cluster.SourceJMX)
		}},
		{"above it in something not asked for", "queue_max yarn.io/gpu", func(s site) {
			s.queuePartition(asker, unlabelled).Pending = amounts(20, 20, 0)
			limit(asker, amounts(64, 64, 2))(s)
		}},
		{"at it in something not asked for", "unknown", func(s site) {
			s.queuePartition(asker, unlabelled).Pending = amounts(20, 20, 0)
			limit(asker, amounts(64, 64, 3))(s)
		}},
	})
}

func TestWaitsHeedOnlyWhatTheSchedulerDoes(t *testing.T) {
	runWaitCases(t, unlabelled, func(s site) {
		s.Types = resource.NewTypes()
		s.node(unlabelled, amounts(64, 8, 0), asker, amounts(8, 8, 0))
		s.ask(asker, unlabelled, 2, amounts(1, 1, 0))
	}, []waitCase{
		{"the default calculator", "unknown", func(s site) { s.queuePartition(stranger, unlabelled).AMLimit = amounts(6, 1, 0) }},
		{"the dominant one, by an AM limit", "partition_full vcores", func(s site) { s.queuePartition(stranger, unlabelled).AMLimit = amounts(6, 2, 0) }},
		{"by a user limit", "partition_full vcores", func(s site) { s.user(amounts(8, 8, 0), amounts(64, 8, 0)) }},
		{"by a custom resource", "partition_full vcores", func(s site) { s.Types = resource.NewTypes(resource.Type{Name: gpuName}) }},
		{"Fair", "partition_full vcores", func(s site) { s.Scheduler = cluster.Fair }},
		{"FIFO", "unknown", func(s site) { s.Scheduler, s.Types = cluster.FIFO, resource.NewTypes(resource.Type{Name: gpuName}) }},
		{"a stale count, where vcores give the true one", "unknown", func(s site) {
			s.ask(asker, unlabelled, 100, amounts(1, 1, 0))
			s.queuePartition(asker, unlabelled).PendingContainers = cluster.Some[int64](1)
		}},
	})
}

func TestWaitsAtTheAMLimit(t *testing.T) {
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(60, 60, 0), asker, amounts(4, 1, 0))
		s.queuePartition(asker, unlabelled).AMUsed, s.queuePartition(asker, unlabelled).AMLimit = amounts(4, 1, 0), amounts(6, 6, 0)
		s.waitingAM(asker, unlabelled, amounts(4, 1, 0), true)
	}, []waitCase{
		{"the queue's", "am_limit memory", nil},
		{"a user's, whose resource is not known", "am_limit", func(s site) { s.queuePartition(asker, unlabelled).AMLimit = amounts(30, 30, 0) }},
		{"among other demand", "am_limit", func(s site) { s.ask(asker, unlabelled, 1, amounts(8, 1, 0)) }},
		{"without the applications", "am_limit memory", func(s site) { s.drop(cluster.SourceApps) }},
		{"without them and with space for an AM", "unknown", func(s site) {
			s.drop(cluster.SourceApps)
			s.queuePartition(asker, unlabelled).AMLimit = amounts(8, 8, 0)
		}},
		{"without them, asking on two partitions", "unknown", func(s site) {
			s.drop(cluster.SourceApps)
			s.label("x", cluster.Some(true))
			s.ask(asker, "x", 1, amounts(1, 1, 0))
		}},
		{"kept out by something else", "unknown", func(s site) { s.Applications.Value[0].HeldByAMLimit = false }},
		{"a diagnostic that has outlasted the wait", "unknown", func(s site) { s.queues[asker].PendingApplications = cluster.Some[int64](0) }},
		{"an old diagnostic", "unknown", func(s site) {
			s.Scheduler = cluster.Fair
			s.delay(cluster.SourceApps)
		}},
		{"Fair without its counters", "am_limit", func(s site) {
			s.Scheduler = cluster.Fair
			s.queuePartition(asker, unlabelled).Pending = nil
		}},
	})
}

// The leaf is guaranteed 16 GiB of 64, and its user holds 17.
func TestWaitsAtTheUserLimit(t *testing.T) {
	user := func(s site) *cluster.User { return &s.queues[asker].Users[0] }
	factor := func(value float64) func(site) {
		return func(s site) { s.queues[asker].Settings.UserLimitFactor = cluster.Some(value) }
	}
	held := func(amount resource.Vector) cluster.Usage {
		return cluster.Usage{Partition: unlabelled, Allocated: amount, Reserved: resource.Zero()}
	}
	// Two users ask, so each may have half of what they hold together, and at least a quarter of the leaf's.
	shared := func(published resource.Vector) func(site) {
		return func(s site) {
			factor(-1)(s)
			s.queues[asker].Settings.MinimumUserLimitPercent = cluster.Some(25.0)
			s.user(resource.Zero(), published).Asking = cluster.Some(true)
			user(s).Asking, user(s).Limit = cluster.Some(true), published
		}
	}
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(64, 64, 8), asker, amounts(17, 4, 1))
		s.queuePartition(asker, unlabelled).Guaranteed = amounts(16, 16, 2)
		s.queues[asker].Settings.MinimumUserLimitPercent = cluster.Some(100.0)
		factor(1)(s)
		s.user(amounts(17, 4, 1), amounts(16, 16, 2))
		s.ask(asker, unlabelled, 3, amounts(1, 1, 0))
	}, []waitCase{
		{"over it", "user_limit memory", nil},
		{"whatever limit is published", "user_limit memory", func(s site) { user(s).Limit = amounts(64, 64, 8) }},
		{"a published limit alone", "unknown", factor(-1)},
		{"a larger factor", "unknown", factor(1.5)},
		{"a limit that rounds up to what is held", "unknown", factor(1.01)},
		{"a user with more weight", "unknown", func(s site) { user(s).Weight = cluster.Some(2.0) }},
		{"no guarantee, so only the maximum counts", "unknown", func(s site) { s.queuePartition(asker, unlabelled).Guaranteed = resource.Zero() }},
		{"in GPUs", "user_limit yarn.io/gpu", func(s site) { user(s).Used[unlabelled] = amounts(17, 4, 3) }},
		{"over it in a resource that does not dominate", "unknown", func(s site) { s.queuePartition(asker, unlabelled).Guaranteed = amounts(16, 32, 2) }},
		{"by books that a change of label has left too high", "unknown", func(s site) {
			s.label("x", cluster.Some(true))
			s.Applications.Value = []cluster.Application{{Queue: asker, Usage: []cluster.Usage{held(amounts(9, 2, 1))}}}
		}},
		{"by books that the user's applications bear out", "user_limit memory", func(s site) {
			s.label("x", cluster.Some(true))
			s.Applications.Value = []cluster.Application{{Queue: asker, Usage: []cluster.Usage{held(amounts(17, 4, 1))}}}
		}},
		{"by books with GPUs that the leaf does not hold", "user_limit memory", func(s site) {
			s.label("x", cluster.Some(true))
			user(s).Used[unlabelled] = amounts(17, 4, 3)
		}},
		{"with GPUs of a node that came after the size was read", "unknown", func(s site) {
			factor(-1)(s)
			user(s).Asking, user(s).Used[unlabelled] = cluster.Some(true), amounts(17, 4, 12)
		}},
		{"over it only by a reservation", "unknown", func(s site) { s.reserve(asker, amounts(1, 1, 0)) }},
		{"over an equal share", "user_limit memory", shared(amounts(9, 3, 1))},
		{"which Hadoop has yet to work out", "unknown", shared(amounts(18, 18, 3))},
		{"the demand may be another user's", "unknown", func(s site) { s.user(resource.Zero(), amounts(16, 16, 2)) }},
		{"the other user asks for nothing", "user_limit memory", func(s site) {
			s.user(resource.Zero(), amounts(16, 16, 2)).Asking = cluster.Some(false)
		}},
		{"this one is known to ask", "user_limit memory", func(s site) {
			s.user(resource.Zero(), amounts(16, 16, 2))
			user(s).Asking = cluster.Some(true)
		}},
		{"this one asks for nothing", "unknown", func(s site) { user(s).Asking = cluster.Some(false) }},
		{"the user also runs on a label", "user_limit memory", func(s site) {
			s.label("x", cluster.Some(true))
			s.node("x", amounts(8, 8, 1), asker, amounts(1, 1, 0))
			user(s).Used["x"] = amounts(1, 1, 0)
		}},
		{"beside a full partition that it may borrow", "user_limit memory", func(s site) {
			s.label("x", cluster.Some(false))
			s.node("x", amounts(8, 8, 1), stranger, amounts(8, 8, 1))
		}},
	})
}

func TestWaitsForSpace(t *testing.T) {
	want := func(count int64, each resource.Vector, then ...func(site)) func(site) {
		return func(s site) {
			s.ask(asker, unlabelled, count, each)
			for _, change := range then {
				change(s)
			}
		}
	}
	noNodes := func(s site) { s.drop(cluster.SourceNodes) }
	// One node has 2 GiB and 2 GPUs free, the other 10 GiB and 1 GPU.
	runWaitCases(t, unlabelled, func(s site) {
		s.node(unlabelled, amounts(16, 16, 4), stranger, amounts(14, 1, 2))
		s.node(unlabelled, amounts(16, 16, 4), asker, amounts(6, 1, 3))
	}, []waitCase{
		{"more than is free", "partition_full yarn.io/gpu", want(1, amounts(1, 1, 4))},
		{"which the queues alone show", "partition_full memory", want(2, amounts(13, 1, 0), noNodes)},
		{"more than any node has free", "fragmented yarn.io/gpu", want(4, amounts(1, 1, 3))},
		{"which they do not", "unknown", want(4, amounts(1, 1, 3), noNodes)},
		{"nor do old nodes", "unknown", want(4, amounts(1, 1, 3), func(s site) { s.delay(cluster.SourceNodes) })},
		{"nor a node with an unknown amount", "unknown", want(4, amounts(1, 1, 3), func(s site) { s.Nodes.Value[0].Free[2] = resource.Unknown })},
		{"an unhealthy node is no space", "fragmented yarn.io/gpu", want(4, amounts(1, 1, 3), func(s site) {
			s.Nodes.Value = append(s.Nodes.Value, cluster.Node{Partition: unlabelled, State: "unhealthy", Free: amounts(64, 64, 8)})
		})},
		{"a large sum of small containers", "unknown", want(100, amounts(1, 1, 1))},
		{"a shape whose parts fit different nodes", "fragmented memory", want(1, amounts(4, 1, 2))},
		{"a mean that is no container's shape", "unknown", want(1, amounts(7, 1, 1), want(1, amounts(1, 1, 2)))},
		{"GPUs on a node with no memory", "fragmented memory", want(5, amounts(1, 1, 2), func(s site) { s.Nodes.Value[0].Free[0] = 0 })},
		{"a reservation that reaches the maximum", "fragmented yarn.io/gpu", func(s site) {
			s.reserve(asker, amounts(1, 1, 3))
			s.queuePartition(asker, unlabelled).Max = amounts(16, 16, 6)
		}},
		{"a reservation is past the limits", "fragmented yarn.io/gpu", func(s site) {
			s.reserve(asker, amounts(1, 1, 3))
			s.queuePartition(asker, unlabelled).Max = amounts(16, 16, 4)
		}},
		{"promised to another queue", "partition_full memory", want(1, amounts(2, 1, 0), func(s site) { s.reserve(sibling, amounts(11, 1, 0)) })},
		{"a limit comes before space", "queue_max yarn.io/gpu", want(1, amounts(1, 1, 4), func(s site) { s.queuePartition(asker, unlabelled).Max = amounts(16, 16, 6) })},
		{"Fair uses labelled nodes too", "unknown", want(1, amounts(4, 1, 1), func(s site) { s.Scheduler, s.Nodes.Value[1].Partition = cluster.Fair, "x" })},
	})
}

func TestWaitsBesideANonExclusivePartition(t *testing.T) {
	lend := func(held resource.Vector, then ...func(site)) func(site) {
		return func(s site) {
			s.node("x", amounts(8, 8, 2), stranger, held)
			for _, change := range then {
				change(s)
			}
		}
	}
	idle, full := resource.Zero(), amounts(8, 8, 2)
	wantGPUs := func(s site) { s.queuePartition(asker, unlabelled).Pending = amounts(2, 2, 2) }
	shutOut := func(s site) { s.queuePartition(asker, unlabelled).Max = resource.Zero() }
	noLabels := func(s site) { s.drop(cluster.SourceLabels) }
	runWaitCases(t, unlabelled, func(s site) {
		s.label("x", cluster.Some(false))
		s.node(unlabelled, amounts(8, 8, 0), sibling, amounts(8, 8, 0))
		s.ask(asker, unlabelled, 2, amounts(1, 1, 0))
	}, []waitCase{
		{"it has space", "may_borrow", lend(idle)},
		{"it is full too", "partition_full memory", lend(full)},
		{"it has the GPUs, idle", "may_borrow", lend(idle, wantGPUs)},
		{"it has the GPUs, all held", "partition_full yarn.io/gpu", lend(full, wantGPUs)},
		{"it has no nodes", "resource_absent yarn.io/gpu", wantGPUs},
		{"a maximum of 0 is not for ever", "queue_max memory", lend(full, shutOut)},
		{"unless it has no nodes", "zero_max memory", shutOut},
		{"it may be exclusive, and has space", "unknown", lend(idle, noLabels)},
		{"it may be exclusive, and is full", "partition_full memory", lend(full, noLabels)},
		{"it may be exclusive, and has the GPUs", "unknown", lend(full, wantGPUs, noLabels)},
		{"an AM does not borrow", "partition_full memory", lend(idle, func(s site) {
			s.queuePartition(asker, unlabelled).Pending, s.queuePartition(asker, unlabelled).PendingContainers = idle, cluster.Some[int64](0)
			s.waitingAM(asker, unlabelled, amounts(1, 1, 0), false)
		})},
	})
}

func TestWaitsCoverApplicationsWithoutDemand(t *testing.T) {
	s := newSite(cluster.Capacity)
	s.Applications.Value = []cluster.Application{
		{Queue: asker, Waiting: true, AMPartition: "unlisted"},
		{Queue: asker, Waiting: true, AMPartition: "unlisted"},
		{Queue: asker, Waiting: true},
		{Queue: sibling, Waiting: true},
		{Queue: stranger, AMPartition: unlabelled},
		{Queue: "root.deleted", Waiting: true, AMPartition: unlabelled},
	}
	s.queuePartition(stranger, unlabelled).Pending = amounts(-1, -1, 0)
	want := []wait.Wait{
		{Queue: asker, Partition: "unlisted", Reason: wait.ReasonUnknown},
		{Queue: sibling, Partition: unlabelled, Reason: wait.ReasonUnknown},
	}
	if diff := cmp.Diff(want, wait.Analyze(s.Snapshot)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if s.Root = nil; wait.Analyze(s.Snapshot) != nil {
		t.Error("there are waits without queues")
	}
}

// crowdedSite has a waiting leaf for every two nodes, and no two nodes alike.
func crowdedSite(leaves int64) site {
	s := newSite(cluster.Capacity)
	for i := range 2 * leaves {
		s.node(unlabelled, amounts(2*leaves, 2*leaves, 8), stranger, amounts(i, 2*leaves-i, 7))
	}
	s.ask(asker, unlabelled, 3, amounts(1, 1, 1))
	for i := range leaves - 1 {
		leaf := *s.queues[asker]
		leaf.Path = fmt.Sprintf("root.team.q%d", i)
		s.queues["root.team"].Children = append(s.queues["root.team"].Children, &leaf)
	}
	return s
}

func TestWaitsAllocateLittle(t *testing.T) {
	s := crowdedSite(1000)
	if allocations := testing.AllocsPerRun(3, func() { wait.Analyze(s.Snapshot) }); allocations > 100 {
		t.Errorf("%.0f allocations for 1,000 waiting queues and 2,000 nodes", allocations)
	}
}

func BenchmarkWaits(b *testing.B) {
	for _, leaves := range []int64{1000, 10000} {
		s := crowdedSite(leaves)
		b.Run(fmt.Sprint(leaves), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				wait.Analyze(s.Snapshot)
			}
		})
	}
}
