package cluster

import (
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// testTree has a leaf whose path starts with that of its parent's sibling.
func testTree() *Queue {
	leaf := func(path string) *Queue { return &Queue{Path: path, Leaf: true} }
	return &Queue{Path: "root", Children: []*Queue{
		{Path: "root.a", Children: []*Queue{leaf("root.a.x"), leaf("root.a.y")}},
		{Path: "root.ab", Children: []*Queue{leaf("root.ab.x")}},
		{Path: "root.childless"},
	}}
}

func pathsOf(queues []*Queue) (paths []string) {
	for _, queue := range queues {
		paths = append(paths, queue.Path)
	}
	return paths
}

func TestLineageFollowsWholePartsOfAPath(t *testing.T) {
	for path, want := range map[string][]string{
		"root": {"root"}, "root.ab.x": {"root", "root.ab", "root.ab.x"}, "root.ab.y": nil, "root.a.x.z": nil, "x": nil,
	} {
		if got := pathsOf(testTree().Lineage(path)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestAChildlessParentIsNoLeaf(t *testing.T) {
	if got := pathsOf(slices.Collect(testTree().Leaves())); !slices.Equal(got, []string{"root.a.x", "root.a.y", "root.ab.x"}) {
		t.Errorf("got %q", got)
	}
}

func TestAParentKeepsItsOwnCountWhereAChildsIsUnknown(t *testing.T) {
	parent := testTree().Find("root.a")
	parent.Containers = Containers{Allocated: Some[int64](99), Pending: Some[int64](7)}
	parent.Children[0].Containers = Containers{Allocated: Some[int64](2), Pending: Some[int64](1), Reserved: Some[int64](1)}
	parent.Children[1].Containers = Containers{Allocated: Some[int64](3)}
	parent.SumCounts()
	if want := (Containers{Allocated: Some[int64](5), Pending: Some[int64](7)}); parent.Containers != want {
		t.Errorf("got %+v, want %+v", parent.Containers, want)
	}
}

func TestUsageAddsUpByPartition(t *testing.T) {
	holding := func(partition string, allocated ...int64) QueuePartition {
		return QueuePartition{Usage: Usage{Partition: partition, Allocated: allocated}}
	}
	total := SumUsage([]*Queue{
		{Partitions: []QueuePartition{holding("a100", 1024, 1), holding(DefaultPartition, 512, resource.Unknown)}},
		{Partitions: []QueuePartition{holding(DefaultPartition, 512, 1), holding("a100", 2048, 2)}},
	})
	for partition, want := range map[string]resource.Vector{"a100": {3072, 3}, DefaultPartition: {1024, resource.Unknown}} {
		if got := UsageOn(total, partition).Allocated; !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", partition, got, want)
		}
	}
	if elsewhere := UsageOn(total, "t4"); !elsewhere.Idle() || !elsewhere.Allocated.Complete() {
		t.Errorf("a partition without an entry has %+v", elsewhere)
	}
}

func TestTheAvailableGuaranteeExcludesReservationsAndStopsAtZero(t *testing.T) {
	standing := QueuePartition{
		Guaranteed: resource.Vector{8192, 4},
		Usage:      Usage{Allocated: resource.Vector{2048, 4}, Reserved: resource.Vector{1024, 1}},
	}
	if got := standing.Available(); !slices.Equal(got, resource.Vector{5120, 0}) {
		t.Errorf("got %v", got)
	}
}
