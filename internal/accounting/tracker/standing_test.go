package tracker

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

func TestAWorkersRequestAtTheLaunchIsNotTakenForTheMasters(t *testing.T) {
	asking := func(partition string, memory float64) *Standing {
		return &Standing{MasterPartition: "cpu", Requests: []Containers{{Partition: partition, Size: cluster.Amounts{memoryName: memory}, Count: 1}}}
	}
	for name, c := range map[string]struct {
		readings []*Standing
		want     float64
	}{
		"after the master's own": {[]*Standing{asking("cpu", 1), asking("cpu", 8)}, 1},
		"on another partition":   {[]*Standing{asking("gpu", 8)}, 0},
	} {
		var known application
		for _, now := range c.readings {
			known.noteContainers(now, false)
		}
		if got := known.Master.Size[memoryName]; got != c.want {
			t.Errorf("%s: the master has %v, want %v", name, got, c.want)
		}
	}
}
