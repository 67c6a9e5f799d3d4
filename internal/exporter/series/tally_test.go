package series

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/condition"
)

func TestNodesThatRejoinDoNotLookLikeAnAutoscalers(t *testing.T) {
	for _, rejoining := range []bool{false, true} {
		var text strings.Builder
		err := OfFindings(condition.Judge(condition.Facts{Snapshot: &cluster.Snapshot{
			Partitions:     []cluster.Partition{{Name: "p"}},
			Nodes:          cluster.Some([]cluster.Node{{Partition: "p", State: cluster.NodeRunning}}),
			NodesRejoining: rejoining,
		}})).WriteText(&text)
		if got := text.String(); err != nil || !strings.Contains(got, `tally="in_service"} 1`) || strings.Contains(got, `tally="not_lost"} 1`) == rejoining {
			t.Errorf("rejoining %t: %v\n%s", rejoining, err, got)
		}
	}
}
