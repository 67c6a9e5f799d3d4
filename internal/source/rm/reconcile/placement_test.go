package reconcile

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func nodesHolding(t *testing.T, onDefault, onX int) *reply.Nodes {
	const node = `{"id":%q,"state":"RUNNING","nodeLabels":[%s],"usedResource":{"memory":%d,"vCores":%d}}`
	return decoded(t, reply.DecodeNodes, fmt.Sprintf(`{"nodes":{"node":[`+node+`,`+node+`]}}`,
		"a:1", ``, 1024*onDefault, onDefault, "b:1", `"x"`, 1024*onX, onX))
}

// Hadoop books a hidden application's one container on x. The first read of the nodes has one on the default partition.
func TestOneReadOfTheNodesDoesNotMoveAHiddenContainer(t *testing.T) {
	const absent = -1
	type read struct{ onDefault, onX, wantOnX int }
	for name, reads := range map[string][]read{
		"the nodes were read before it started": {{1, 0, absent}, {0, 1, 1}},
		"and then hold a released container":    {{1, 0, absent}, {1, 1, absent}, {0, 1, 1}},
		"the books have drifted":                {{1, 0, absent}, {1, 0, 0}, {2, 0, 0}},
	} {
		var memory Memory
		for i, read := range reads {
			usages := []string{usageOf("", 0, 0, 0), usageOf("x", 1, 0, 0)}
			replies := Replies{
				Scheduler: queuesOf(t, leafOf("a", 1, usages...)), Nodes: nodesHolding(t, read.onDefault, read.onX),
				Applications: listOf(t, 1, "root.a", "RUNNING", usages...),
			}
			replies.Applications.Applications[0].StartedTime = cluster.Some[int64](0)
			for _, source := range []cluster.SourceSet{cluster.SourceScheduler, cluster.SourceNodes, cluster.SourceApps} {
				replies.Reads = append(replies.Reads, cluster.SourceStatus{Source: source, Began: time.Unix(int64(1000+15*i), 0)})
			}
			for range 2 { // The same replies confirm nothing.
				var snapshot *cluster.Snapshot
				snapshot, _, memory = Cluster(replies, memory)
				got, known := cluster.UsageOn(snapshot.Applications.Value[0].Usage, "x").Allocated.At(resource.VCores)
				if !known {
					got = absent
				}
				if got != int64(read.wantOnX) {
					t.Errorf("%s: read %d has %d vcores on x, not %d", name, i, got, read.wantOnX)
				}
			}
		}
	}
}

func TestOneReadOfTheNodesDoesNotMoveAFinishingContainer(t *testing.T) {
	usages := []string{usageOf("", 0, 0, 0), usageOf("x", 1, 0, 0)}
	finishing := listOf(t, 1, "root.a", "RUNNING", usages...)
	finishing.Applications[0].StartedTime = cluster.Some[int64](0)
	snapshot, _, _ := Cluster(Replies{
		Scheduler: queuesOf(t, leafOf("a", 1, usages...)), Nodes: nodesHolding(t, 1, 0),
		Applications: &reply.Applications{}, Finishing: finishing,
	}, Memory{})
	for queue := range snapshot.Root.All() {
		if got := queue.Partition(cluster.DefaultPartition).Allocated; got.Any(nonZero) {
			t.Errorf("%s has %v on the default partition", queue.Path, got)
		}
	}
}
