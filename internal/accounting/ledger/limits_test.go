package ledger

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Each of 100 busy queues changes every five minutes, and the credit pays for ten.
func TestOnAClusterThatScalesEveryQueueGetsItsTurn(t *testing.T) {
	var history History
	var batch Batch
	const readings = 200
	now := march(1, 0)
	for reading := range int64(readings) {
		root := &cluster.Queue{Path: "root"}
		for i := range 100 {
			root.Children = append(root.Children, &cluster.Queue{Path: fmt.Sprint("root.q", i), Leaf: true, Partitions: []cluster.QueuePartition{{
				Usage: cluster.Usage{Partition: cluster.DefaultPartition, Allocated: resource.Vector{1, 1}}, Guaranteed: resource.Vector{1, reading},
			}}})
		}
		now = now.Add(5 * time.Minute)
		batch.Sample(&history, &cluster.Snapshot{Types: resource.NewTypes(), Root: root}, now, reading > 0)
	}
	for _, own := range history.limits {
		if own.Guarantee.At(resource.VCores) < readings-1-10 {
			t.Errorf("%s still has the guarantee of reading %v", own.Queue, own.Guarantee.At(resource.VCores))
		}
	}
	if rows := len(batch.limits); len(history.limits) != 100 || rows > 100+maxCredit+10*readings {
		t.Errorf("%d queues have made %d rows", len(history.limits), rows)
	}
}
