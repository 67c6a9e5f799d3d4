package accounting

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Each minute, the tree has a thousand new auto-created queues in place of the last, and every other one uses 1 vcore-second.
func TestOnlyTheLatestGoneQueuesKeepTheirTotals(t *testing.T) {
	const rounds, used = 25, 500
	path := func(round, i int) string { return fmt.Sprintf("root.r%d-%d", round, i) }
	totals, now := newQueueTotals(), time.Unix(1, 0)
	use := func(queue string) {
		totals.add(&tracker.Entry{Account: &cluster.Account{Queue: queue}, Consumed: cluster.Amounts{"vcores": 1}})
	}
	for round := range rounds {
		root := &cluster.Queue{Path: rootPath, Children: []*cluster.Queue{{Path: "root.static"}}}
		for i := range 2 * used {
			root.Children = append(root.Children, &cluster.Queue{Path: path(round, i), AutoCreated: true})
		}
		now = now.Add(time.Minute)
		totals.follow(root, now)
		for i := range used {
			use(path(round, i))
		}
		if round == 0 {
			use("root.static")
		}
	}

	got := totals.publish()
	// The last round's queues exist, and the 20 rounds before it are the 10,000 that are kept.
	for round := range rounds {
		for i := range used {
			if kept, want := got[path(round, i)] != nil, round >= 4; kept != want {
				t.Fatalf("%s kept: %t, want %t", path(round, i), kept, want)
			}
		}
	}
	for queue, want := range map[string]float64{
		rootPath: rounds*used + 1, rootPath + AutoCreatedSuffix: rounds * used, "root.static": 1,
	} {
		if consumed := got[queue].Consumed["vcores"]; consumed != want {
			t.Errorf("%s consumed %v, want %v", queue, consumed, want)
		}
	}
	if remembered, want := len(totals.lastSeen), 10_000+2*used+2; remembered != want {
		t.Errorf("%d queues are remembered, want %d", remembered, want)
	}

	totals.follow(&cluster.Queue{Path: rootPath}, now.Add(24*time.Hour+time.Second))
	if left := len(totals.publish()); left != 2 {
		t.Errorf("a day later %d totals are left, want root's two", left)
	}
}
