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

func TestAQueueThatAnotherReplacesIsGone(t *testing.T) {
	var history History
	var batch Batch
	for hour, paths := range [][]string{{"a", "b"}, {"a", "b"}, {"a", "c"}, {"a", "b", "c"}} {
		root := &cluster.Queue{Path: "root"}
		for i, path := range paths {
			root.Children = append(root.Children, &cluster.Queue{Path: path, Leaf: true, Partitions: []cluster.QueuePartition{{
				Usage: cluster.Usage{Partition: cluster.DefaultPartition}, Guaranteed: resource.Vector{0, int64(1 + i)},
			}}})
		}
		batch.Sample(&history, &cluster.Snapshot{Types: resource.NewTypes(), Root: root}, march(1, hour), hour > 0)
	}
	var got string
	for _, own := range batch.limits {
		got += fmt.Sprintf("%d %s %v %v; ", own.From.Hour(), own.Queue, own.Guarantee.At(resource.VCores), own.Gone)
	}
	if want := "0 a 1 false; 0 b 2 false; 2 c 2 false; 2 b 0 true; 3 b 2 false; 3 c 3 false; "; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
