package condition

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// site has one leaf, which holds 20 of its guaranteed 50 MiB, on four nodes.
type site struct {
	Facts
	leaf *cluster.Queue
	part *cluster.QueuePartition
}

func newSite() *site {
	leaf := &cluster.Queue{Path: "root.a", Leaf: true, ActiveApplications: cluster.Some[int64](1), Partitions: []cluster.QueuePartition{{
		Usage:      cluster.Usage{Partition: "p", Allocated: resource.Vector{20, 1}, Reserved: resource.Zero(), Pending: resource.Zero()},
		Guaranteed: resource.Vector{50, 5}, Max: resource.Vector{80, 8},
	}}}
	return &site{leaf: leaf, part: &leaf.Partitions[0], Facts: Facts{Snapshot: &cluster.Snapshot{
		Types: resource.NewTypes(), Root: &cluster.Queue{Path: "root", Children: []*cluster.Queue{leaf}},
		Partitions: []cluster.Partition{{Name: "p", Capacity: resource.Vector{100, 10}}},
		Nodes:      cluster.Some(slices.Repeat([]cluster.Node{{Partition: "p", State: cluster.NodeRunning}}, 4)),
	}}}
}

func waitsFor(reason wait.Reason) func(*site) {
	return func(s *site) {
		s.part.Pending = resource.Vector{1, 1}
		s.Waits = []wait.Wait{{Queue: "root.a", Partition: "p", Reason: reason}}
	}
}

func TestJudge(t *testing.T) {
	const backlog, served, mebibyte = "backlog 1048576", "served 0", 1 << 20
	for name, c := range map[string]struct {
		change func(*site)
		policy string
		want   []string
	}{
		"all is well":            {change: func(*site) {}},
		"below its guarantee":    {change: waitsFor(wait.ReasonPartitionFull), want: []string{"starved 0.4", backlog, served}},
		"for no known reason":    {change: waitsFor(wait.ReasonUnknown), want: []string{"starved 0.4", backlog, served}},
		"at its own limit":       {change: waitsFor(wait.ReasonUserLimit), want: []string{backlog, served}},
		"with a lower threshold": {waitsFor(wait.ReasonUnknown), "queues: {root: {alerts: {starved_below: 30%, no_progress: false}}}", nil},
		"best effort":            {waitsFor(wait.ReasonUnknown), "queues: {root.a: {class: best_effort}}", nil},
		"above its maximum":      {change: func(s *site) { s.part.Max[0] = 10 }, want: []string{fmt.Sprint("above_maximum ", 20*mebibyte)}},
		"an unknown maximum":     {change: func(s *site) { s.part.Max = nil }},
		"no guarantee":           {change: func(s *site) { s.part.Guaranteed = resource.Zero() }, want: []string{fmt.Sprint("no_guarantee ", 20*mebibyte)}},
		"an unknown guarantee":   {change: func(s *site) { s.part.Guaranteed = nil }},
		"late for its workers": {func(s *site) { s.LongestWaits = map[string]time.Duration{"root.a": time.Hour} },
			"queues: {root: {wait_objective: 5m}}", []string{"late 3600"}},
		"fewer nodes than expected": {func(s *site) {
			s.Nodes.Value[0].State, s.Nodes.Value[1].State = cluster.NodeLost, cluster.NodeUnhealthy
		},
			"partitions: {p: {expected_nodes: 5}}", []string{"nodes_unhealthy 0.2", "nodes_below_expected 0.4"}},
		"unknown nodes": {func(s *site) { s.Nodes = cluster.Optional[[]cluster.Node]{} }, "partitions: {p: {expected_nodes: 5}}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite()
			c.change(s)
			var err error
			s.Policy, err = policy.Load(harness.WriteFile(t, t.TempDir(), "policy.yml", "version: 1\n"+c.policy))
			harness.Must(t, err)
			var got []string
			for _, found := range Judge(s.Facts).Conditions {
				got = append(got, fmt.Sprintf("%s %.9g", found.Name, found.Value))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestTwoQueuesThatWaitBesideRoomAreUnexplained(t *testing.T) {
	for reason, want := range map[wait.Reason]bool{wait.ReasonUnknown: true, wait.ReasonBehind: true, wait.ReasonQueueMax: false} {
		s := newSite()
		waitsFor(wait.ReasonUnknown)(s)
		for i := range s.Nodes.Value {
			s.Nodes.Value[i].Free = resource.Vector{15, 2}
		}
		second := *s.leaf
		second.Path = "root.b"
		s.Root.Children, s.Waits = append(s.Root.Children, &second), append(s.Waits, wait.Wait{Queue: "root.b", Partition: "p", Reason: reason})
		if got := slices.ContainsFunc(Judge(s.Facts).Conditions, func(c Condition) bool { return c.Name == Unexplained }); got != want {
			t.Errorf("beside %s: %t, want %t", reason, got, want)
		}
	}
}

func TestAStandbyIsNoProofThatAllIsWell(t *testing.T) {
	if found := Judge(Facts{Snapshot: &cluster.Snapshot{}}); found.Complete || len(found.Conditions) > 0 {
		t.Errorf("got %+v", found)
	}
}
