package cluster

import (
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestFreeSpaceIsThatOfThePartitionsHealthyNodes(t *testing.T) {
	snapshot := &Snapshot{Nodes: Some([]Node{
		{Partition: "a100", State: NodeRunning, Free: resource.Vector{4096, 1}},
		{Partition: "a100", State: NodeRunning, Free: resource.Vector{1024, 6}},
		{Partition: "a100", State: NodeRunning, Free: resource.Vector{-2048, 0}},
		{Partition: "a100", State: "unhealthy", Free: resource.Vector{8192, 8}},
		{Partition: "t4", State: NodeRunning, Free: resource.Vector{8192, 8}},
	})}
	got := snapshot.FreeSpace("a100")
	if !slices.Equal(got.Free, resource.Vector{5120, 7}) || !slices.Equal(got.Largest, resource.Vector{4096, 6}) {
		t.Errorf("got %+v", got)
	}
	if got := new(Snapshot).FreeSpace("a100"); got.Free != nil {
		t.Errorf("without nodes, got %+v", got)
	}
}

func TestContainerUseIsKnownOnlyIfEveryBusyNodeMeasuresIt(t *testing.T) {
	measured := Node{Containers: Some[int64](2), ContainerUse: Some(ContainerUse{MemoryBytes: 100, VCores: 1.5})}
	for name, c := range map[string]struct {
		nodes []Node
		want  Optional[ContainerUse]
	}{
		"an idle node is silent": {[]Node{measured, measured, {Containers: Some[int64](0)}}, Some(ContainerUse{200, 3})},
		"a busy node is silent":  {nodes: []Node{measured, {Containers: Some[int64](1)}}},
		"the monitor is off":     {nodes: []Node{{Containers: Some[int64](1), ContainerUse: Some(ContainerUse{})}}},
	} {
		if got := (&Snapshot{Nodes: Some(c.nodes)}).ContainerUse(""); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
