package accounting

import (
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// labelled has no GPU on the default partition, and no node on h100.
func labelled() *cluster.Snapshot {
	leaf := func(path string, labels ...string) *cluster.Queue {
		return &cluster.Queue{Path: path, Leaf: true, Settings: cluster.QueueSettings{Labels: labels}}
	}
	partition := func(name string, size ...int64) cluster.Partition {
		return cluster.Partition{Name: name, Exclusive: cluster.Some(true), Capacity: size}
	}
	gpuOnly := leaf("root.gpu-only", "a100")
	gpuOnly.Partitions = []cluster.QueuePartition{{
		Usage: cluster.NoUsage(cluster.DefaultPartition), Max: resource.Zero(), Settings: cluster.PartitionSettings{MaxCapacity: cluster.Some(0.0)},
	}}
	return &cluster.Snapshot{
		Types: resource.NewTypes(resource.Type{Name: "gpu"}),
		Root: &cluster.Queue{Path: "root", Children: []*cluster.Queue{
			leaf("root.any", "*"), leaf("root.plain"), leaf("root.vision", "t4"), leaf("root.new", "a100", "h100"), gpuOnly,
		}},
		Partitions: []cluster.Partition{
			partition(cluster.DefaultPartition, 8192, 8, 0), partition("a100", 8192, 8, 4), partition("h100", 0, 0, 0), partition("t4", 8192, 8, 4),
		},
		Nodes: cluster.Some([]cluster.Node{{ID: "d:1", Partition: cluster.DefaultPartition}, {ID: "t:1", Partition: "t4"}}),
	}
}

func TestWhereAJobThatNoReadingSawHasRun(t *testing.T) {
	var l layout
	start := time.Unix(1_800_000_000, 0)
	l.update(labelled(), start, false)
	l.update(labelled(), start.Add(DefaultInterval), true)
	for _, c := range []struct{ queue, label, master, resource, only, asked string }{
		{queue: "root.any", resource: "gpu"},
		{queue: "root.deleted", resource: "gpu"},
		{queue: "root.plain", resource: "memory", only: cluster.DefaultPartition},
		{queue: "root.vision", resource: "gpu", only: "t4"},
		{queue: "root.vision", resource: "memory"},
		{queue: "root.gpu-only", resource: "memory", only: "a100"},
		{queue: "root.new", resource: "gpu", only: "a100"},
		{queue: "root.any", label: "t4", master: "t:1", resource: "memory", asked: "t4"},
		{queue: "root.any", label: "t4", master: "d:1", resource: "memory"},
		{queue: "root.any", label: "t4", master: "d:1", resource: "gpu", asked: "t4"},
		{queue: "root.any", label: "h100", resource: "gpu"},
		{queue: "root.any", label: "<Not set>", resource: "gpu"},
	} {
		account, began := &cluster.Account{Queue: c.queue, Label: c.label, AMNode: c.master}, start.Add(time.Second)
		if only, asked := l.Only(account, c.resource, began), l.Asked(account, c.resource, began); only != c.only || asked != c.asked {
			t.Errorf("%+v: got %q and %q", c, only, asked)
		}
	}

	if got := l.Only(&cluster.Account{Queue: "root.new"}, "gpu", start.Add(-time.Hour)); got != "" {
		t.Errorf("h100 may have had nodes before the first reading, but the job is on %s", got)
	}
	shared := labelled()
	shared.Partitions[1].Exclusive = cluster.Some(false)
	l.update(shared, start.Add(2*DefaultInterval), true)
	if got := l.Only(&cluster.Account{Queue: "root.plain"}, "memory", start.Add(time.Second)); got != "" {
		t.Errorf("any queue can borrow a100, but the job is on %s", got)
	}
}

func TestAHiddenApplicationShowsWhereItRuns(t *testing.T) {
	snapshot := labelled()
	snapshot.Applications = cluster.Some([]cluster.Application{
		{ID: "hidden", Queue: "root.any", Masked: true, Usage: []cluster.Usage{{Partition: "a100", Allocated: resource.Vector{1024, 1, 2}}}},
	})
	if got := readStandings(snapshot)["hidden"]; got == nil || got.Held["a100"]["gpu"] != 2 || got.Waits.Value {
		t.Errorf("got %+v", got)
	}
}
