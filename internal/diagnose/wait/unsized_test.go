package wait_test

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// With stale MBeans and hidden requests, Fair says only how many containers wait. The node has 64 of everything.
func TestFairWithOnlyACountOfContainers(t *testing.T) {
	for name, c := range map[string]struct {
		held, limit resource.Vector
		want        wait.Reason
	}{
		"no memory is free":           {amounts(64, 2, 0), amounts(64, 64, 64), wait.ReasonPartitionFull},
		"the leaf has its maximum":    {amounts(32, 2, 0), amounts(32, 64, 64), wait.ReasonQueueMax},
		"a little memory is free":     {amounts(63, 2, 0), amounts(64, 64, 64), wait.ReasonUnknown},
		"it may need no vcore or GPU": {amounts(2, 64, 64), amounts(64, 64, 64), wait.ReasonUnknown},
	} {
		s := newSite(cluster.Fair)
		s.node(unlabelled, amounts(64, 64, 64), asker, c.held)
		part := s.queuePartition(asker, unlabelled)
		part.Max, part.Pending, s.queues[asker].Containers.Pending = c.limit, nil, cluster.Some[int64](12)
		if got := wait.Analyze(s.Snapshot); len(got) != 1 || got[0].Reason != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
