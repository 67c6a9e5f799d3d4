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

// placing gives successive reads to one memory.
type placing struct {
	t      *testing.T
	memory Memory
	reads  int64
	doubts Doubts
}

// booked has one application for each pair, which are its containers on the default partition and on x.
func (p *placing) booked(hide bool, pairs ...[2]int) *reply.Applications {
	list := &reply.Applications{}
	for i, pair := range pairs {
		one := listOf(p.t, i, "root.a", "RUNNING", usageOf("", pair[0], 0, 0), usageOf("x", pair[1], 0, 0))
		if hide {
			one.Applications[0].StartedTime = cluster.Some[int64](0)
		}
		list.Header, list.Applications = one.Header, append(list.Applications, one.Applications...)
	}
	return list
}

// next begins a read, 10 minutes after the last, and returns its replies.
func (p *placing) next(nodes *reply.Nodes, list *reply.Applications) Replies {
	p.reads++
	replies := Replies{Scheduler: queuesOf(p.t, leafOf("a", 1, usageOf("x", 0, 0, 0))), Nodes: nodes, Applications: list}
	for _, source := range []cluster.SourceSet{cluster.SourceScheduler, cluster.SourceNodes, cluster.SourceApps} {
		replies.Reads = append(replies.Reads, cluster.SourceStatus{Source: source, Began: time.Unix(600*p.reads, 0)})
	}
	return replies
}

// expectOnX checks the containers that the one user has on x. With -1 they must be absent.
func (p *placing) expectOnX(when string, replies Replies, want int64) {
	p.t.Helper()
	var snapshot *cluster.Snapshot
	snapshot, p.doubts, p.memory = Cluster(replies, p.memory)
	got, known := cluster.UsageOn(snapshot.Users()[0].Usage, "x").Allocated.At(resource.VCores)
	if !known {
		got = -1
	}
	if got != want {
		p.t.Errorf("%s: %d containers on x, not %d", when, got, want)
	}
}

// The books have one container on x. It runs on node a, which had no label when the nodes were read.
func TestContainersShowADriftOnlyIfTheLabelsHeld(t *testing.T) {
	for label, want := range map[string]int64{cluster.DefaultPartition: 0, "x": -1} {
		p := &placing{t: t}
		replies := p.next(nodesHolding(t, 2, 0), p.booked(false, [2]int{0, 1}))
		p.expectOnX("with more than the nodes of x hold", replies, -1)
		replies.Containers = map[string]*reply.Containers{}
		for _, id := range p.doubts.Containers {
			replies.Containers[id] = decoded(t, reply.DecodeContainers, `{"container":[{"assignedNodeId":"a:1","allocatedMB":1024,"allocatedVCores":1}]}`)
		}
		if p.expectOnX("with its containers", replies, -1); !p.doubts.NodesAgain {
			t.Error("the nodes are not asked for again")
		}
		replies.NodesAgain = nodesHolding(t, 2, 0)
		replies.NodesAgain.Nodes[0].Partition = label
		p.expectOnX("with a on "+label, replies, want)
	}
}

func TestAGuessNeitherLapsesNorIsLostWhileItsApplicationFinishes(t *testing.T) {
	p := &placing{t: t}
	drifted := func() *reply.Applications { return p.booked(true, [2]int{0, 2}) }
	p.expectOnX("at first", p.next(nodesHolding(t, 1, 1), drifted()), -1)
	p.expectOnX("while the nodes hold released containers", p.next(nodesHolding(t, 1, 3), drifted()), -1)
	p.expectOnX("once the nodes agree again", p.next(nodesHolding(t, 1, 1), drifted()), 1)

	replies := p.next(nodesHolding(t, 1, 3), &reply.Applications{})
	_, _, p.memory = Cluster(replies, p.memory)
	replies.Finishing = drifted()
	p.expectOnX("once it is finishing", replies, 1)
}

// The nodes hold 4 and 2, and the books have 2 too many on the default partition.
func TestOneApplicationTakesAllTheDriftOnlyIfNoneIsLeftForOthers(t *testing.T) {
	for name, c := range map[string]struct {
		first, second [2]int
		want          int64
	}{
		"it is below zero by both": {[2]int{3, -2}, [2]int{3, 2}, 2},
		"it is below zero by one":  {[2]int{3, -1}, [2]int{3, 1}, -1},
	} {
		p := &placing{t: t}
		p.expectOnX(name, p.next(nodesHolding(t, 4, 2), p.booked(true, c.first, c.second)), -1)
		p.expectOnX(name, p.next(nodesHolding(t, 4, 2), p.booked(true, c.first, c.second)), c.want)
	}
}

func TestContainersAreCountedEvenWhereTheirPlaceIsNotKnown(t *testing.T) {
	p := &placing{t: t}
	replies := p.next(nodesHolding(t, 2, 0), p.booked(false, [2]int{0, 1}))
	entry := &replies.Applications.Applications[0]
	entry.RunningContainers, entry.Allocated = cluster.Some[int64](1), [resource.FirstCustom]int64{1024, 1}
	replies.Scheduler = queuesOf(t, leafOf("a", 1, usageOf("", 0, 0, 0), usageOf("x", 1, 0, 0)))
	snapshot, _, _ := Cluster(replies, Memory{})
	if root := snapshot.Root; root.Partition("x").Allocated != nil || root.Containers.Allocated != cluster.Some[int64](1) {
		t.Errorf("root has %v on x, and %v containers", root.Partition("x").Allocated, root.Containers.Allocated)
	}
}
