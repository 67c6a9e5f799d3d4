package wait_test

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// The asker holds 2 GPUs, and asks for two more containers.
func TestAContainerOverAMaximumIsPermanent(t *testing.T) {
	for name, c := range map[string]struct {
		capped        string
		limit, each   int64
		rejoining     bool
		wantReason    wait.Reason
		wantPermanent bool
	}{
		"each fits the maximum": {asker, 3, 3, false, wait.ReasonQueueMax, false},
		"each is over it":       {asker, 3, 4, false, wait.ReasonQueueMax, true},
		"over a parent's":       {"root.team", 3, 4, false, wait.ReasonAncestorMax, true},
		"a maximum of 0":        {asker, 0, 1, false, wait.ReasonZeroMax, true},
		"while nodes rejoin":    {asker, 3, 4, true, "", false},
	} {
		s := newSite(cluster.Capacity)
		s.node(unlabelled, amounts(64, 64, 16), asker, amounts(2, 2, 2))
		s.queuePartition(c.capped, unlabelled).Max = amounts(64, 64, c.limit)
		s.ask(asker, unlabelled, 2, amounts(1, 1, c.each))
		s.NodesRejoining = c.rejoining
		got := wait.Analyze(s.Snapshot)
		if len(got) != 1 || got[0].Permanent != c.wantPermanent || c.wantReason != "" && got[0].Reason != c.wantReason {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
