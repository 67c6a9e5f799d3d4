package wait_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// request adds a running application to the asker, with one request on the default partition.
func (s site) request(count int64, each resource.Vector) *cluster.Application {
	s.ask(asker, unlabelled, count, each)
	s.Applications.Value = append(s.Applications.Value, cluster.Application{
		ID: fmt.Sprintf("application_1_%04d", len(s.Applications.Value)+1), Queue: asker, Containers: cluster.Some[int64](1),
		Requests: cluster.Some([]cluster.Request{{Partition: unlabelled, Size: each, Containers: count}}),
	})
	return &s.Applications.Value[len(s.Applications.Value)-1]
}

// twoHosts has a busy node with GPUs, and an idle one without.
func twoHosts(s site) {
	s.node(unlabelled, amounts(16, 16, 4), stranger, amounts(14, 1, 0))
	s.node(unlabelled, amounts(64, 16, 0), stranger, resource.Zero())
	s.Nodes.Value[0].ID, s.Nodes.Value[0].Rack = "busy:8041", "/left"
	s.Nodes.Value[1].ID, s.Nodes.Value[1].Rack = "idle:8041", "/right"
}

func TestWaitsOfTrueShapes(t *testing.T) {
	amongSmallOnes := func(each resource.Vector, then ...func(site)) func(site) {
		return func(s site) {
			s.request(1, each)
			s.request(50, amounts(1, 1, 0))
			for _, change := range then {
				change(s)
			}
		}
	}
	only := func(hosts, racks []string) func(site) {
		return func(s site) {
			request := &s.request(1, amounts(4, 1, 0)).Requests.Value[0]
			request.Strict, request.Hosts, request.Racks = true, hosts, racks
		}
	}
	forget := func(s site) { s.Applications.Value[0].Requests = cluster.Optional[[]cluster.Request]{} }
	runWaitCases(t, unlabelled, twoHosts, []waitCase{
		{"larger than every node", "no_node_fits memory", amongSmallOnes(amounts(65, 1, 0))},
		{"too much memory for the nodes with GPUs", "no_node_fits memory", amongSmallOnes(amounts(32, 1, 1))},
		{"too much for what they have free", "fragmented memory", amongSmallOnes(amounts(4, 1, 1))},
		{"which the sum hides", "unknown", amongSmallOnes(amounts(65, 1, 0), forget)},
		{"but not a hidden AM's own sum", "no_node_fits memory", amongSmallOnes(amounts(65, 1, 0), forget, func(s site) {
			s.Applications.Value[0].Waiting = true
			s.Applications.Value[0].Usage = []cluster.Usage{{Partition: unlabelled, Pending: amounts(65, 1, 0)}}
		})},
		{"while nodes rejoin", "unknown", amongSmallOnes(amounts(65, 1, 0), func(s site) { s.NodesRejoining = true })},
		{"old requests that still add up", "no_node_fits memory", amongSmallOnes(amounts(65, 1, 0), func(s site) { s.delay(cluster.SourceApps) })},
		{"old requests that do not", "unknown", amongSmallOnes(amounts(65, 1, 0), func(s site) {
			s.delay(cluster.SourceApps)
			s.ask(asker, unlabelled, 1, amounts(1, 1, 0))
		})},
		{"a request that the queue does not count yet", "unknown", amongSmallOnes(amounts(65, 1, 0), func(s site) {
			s.queuePartition(asker, unlabelled).Pending = amounts(50, 50, 0)
		})},
		{"on a busy host", "locality memory", only([]string{"busy"}, nil)},
		{"in a busy rack", "locality memory", only(nil, []string{"/left"})},
		{"on a host that is not there", "locality", only([]string{"gone"}, nil)},
		{"on either of two hosts", "unknown", only([]string{"busy", "idle"}, nil)},
		{"on an idle host, with its port", "unknown", only([]string{"idle:8041"}, nil)},
	})
}

func TestUnsatisfiableDemandNamesItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		change func(site)
		want   []string
	}{
		"a wait that ends": {func(s site) { s.request(1, amounts(4, 1, 1)) }, nil},
		"a forgotten label": {func(s site) {
			s.Nodes.Value[0].Partition, s.Partition(unlabelled).Capacity = "x", amounts(64, 16, 0)
			s.request(1, amounts(1, 1, 1))
		}, []string{"resource_absent request"}},
		"the only node with GPUs is unhealthy": {func(s site) {
			s.Nodes.Value[0].State, s.Partition(unlabelled).Capacity = "unhealthy", amounts(64, 16, 0)
			s.request(1, amounts(1, 1, 1))
		}, []string{"resource_absent nodes"}},
		"a container over the maximum of a busy queue": {func(s site) {
			s.queuePartition(asker, unlabelled).Allocated = amounts(2, 1, 0)
			s.queuePartition(asker, unlabelled).Max = amounts(8, 8, 4)
			s.request(1, amounts(9, 1, 0))
		}, []string{"queue_max request"}},
		"an oversized container does not hide a maximum of 0": {func(s site) {
			s.queuePartition(asker, unlabelled).Max = amounts(80, 32, 0)
			s.request(1, amounts(65, 1, 0))
			s.request(1, amounts(1, 1, 1))
		}, []string{"no_node_fits request", "zero_max configuration"}},
	} {
		s := newSite(cluster.Capacity)
		twoHosts(s)
		c.change(s)
		var got []string
		for _, never := range wait.Analyze(s.Snapshot)[0].Unsatisfiable {
			got = append(got, fmt.Sprint(never.Reason, " ", never.Cause))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// The leaf runs one application and holds another.
func TestWaitsAtTheLimitOnApplications(t *testing.T) {
	underFair := func(then func(site)) func(site) {
		return func(s site) {
			s.Scheduler, s.queues[asker].NonRunnableApplications = cluster.Fair, cluster.Optional[int64]{}
			then(s)
		}
	}
	runWaitCases(t, unlabelled, func(s site) {
		twoHosts(s)
		s.Applications.Value = []cluster.Application{{ID: "a", Queue: asker, Containers: cluster.Some[int64](1)}}
		s.waitingAM(asker, unlabelled, amounts(1, 1, 0), false)
		s.Applications.Value[1].ID = "b"
		leaf, one := s.queues[asker], cluster.Some[int64](1)
		leaf.ActiveApplications, leaf.PendingApplications, leaf.NonRunnableApplications = one, one, one
		s.user(resource.Zero(), resource.Zero()).RunnableApplications = one
	}, []waitCase{
		{"the counts and the list agree", "app_limit", nil},
		{"the counts alone", "app_limit", func(s site) { s.drop(cluster.SourceApps) }},
		{"a filtered list", "app_limit", func(s site) { s.Applications.Value, s.queues[asker].Visibility.Unlisted = nil, 2 }},
		{"counts that were read while one ended", "unknown", func(s site) { s.queues[asker].Users[0].RunnableApplications.Value = 2 }},
		{"Fair's limit is reached", "app_limit", underFair(func(s site) { s.queues[asker].Settings.MaxRunningApplications = cluster.Some[int64](1) })},
		{"Fair says that the user's is", "app_limit", underFair(func(s site) { s.Applications.Value[1].HeldByUserAppLimit = true })},
		{"Fair's diagnostics have outlasted the limit", "unknown", underFair(func(s site) { s.Applications.Value[1].HeldByAppLimit = true })},
	})
}

// It ran in another leaf, and has moved into one that is at its AM limit.
func TestAPendingApplicationThatAsksForNothingDoesNotWait(t *testing.T) {
	s := newSite(cluster.Capacity)
	s.node(unlabelled, amounts(16, 16, 0), asker, amounts(2, 2, 0))
	s.queues[asker].PendingApplications, s.queues[asker].NonRunnableApplications = cluster.Some[int64](1), cluster.Some[int64](0)
	if got := wait.Analyze(s.Snapshot); len(got) > 0 {
		t.Errorf("it waits: %+v", got)
	}
}
