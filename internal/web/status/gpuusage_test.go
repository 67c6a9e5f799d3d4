package status

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestGPUsAtWork(t *testing.T) {
	const other = "application_1772443800000_0043"
	s := withApplications(sample())
	if shown := text(render(t, s, "")); strings.Contains(shown, "at work") {
		t.Errorf("without the collector the page says %q", shown)
	}
	at := func(share float64, holder string) cluster.GPUDevice {
		return cluster.GPUDevice{Utilization: cluster.Some(share), Application: holder}
	}
	mig := cluster.GPUDevice{PossibleMIG: true, Application: other}
	node := &cluster.Node{Partition: "a100", Allocated: resource.Vector{0, 0, 4}}
	s.GPUNodes = cluster.Some([]cluster.GPUNode{
		{Node: node, Status: cluster.GPUNodeAnswering,
			GPUReading: cluster.GPUReading{Devices: []cluster.GPUDevice{at(.2, trainingID), at(0, trainingID), at(.9, other), mig}}},
		{Node: node, Status: cluster.GPUNodeFailing},
	})
	expectText(t, get(t, New(fixed(s), Options{}), "/queue/root.ml", 200), "At work 0.2 of 2 measured")
	page := render(t, s, "")
	expectText(t, page, "a100: 1.1 at work of 3 measured, 8 held", "train 1.8 idle of 2",
		"No reading from 1 of 2 nodes", "1 that may be in MIG mode")
	for _, hidden := range []string{"alice", "secret", other, trainingID} {
		if strings.Contains(text(page), hidden) {
			t.Errorf("the page shows %q", hidden)
		}
	}
	expectText(t, get(t, New(fixed(s), Options{ShowUsers: true, ShowApplicationNames: true}), "/", 200), "by alice 1.8 idle")
	expectText(t, get(t, New(fixed(s), Options{ShowApplicationNames: true}), "/", 200), "<i>secret 1.8 idle")
	if shown := text(render(t, s, "partition=_default")); strings.Contains(shown, "at work") {
		t.Errorf("filtered to another partition, the page says %q", shown)
	}
}
