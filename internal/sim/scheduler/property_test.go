package scheduler

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/generate"
)

const (
	propertySeeds = 80
	propertySteps = 40
)

func TestTheBooksBalanceAfterEveryStep(t *testing.T) {
	var preempted, reservations, completions int64
	for seed := range uint64(propertySeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dir := t.TempDir()
			must(t, generate.Write(dir, generate.Options{Seed: seed, Steps: propertySteps, Timed: true}))
			s := load(t, dir, Options{})
			var snapshot *cluster.Snapshot
			for now := time.Duration(0); now <= s.scenario.Duration && !t.Failed(); now += 5 * time.Second {
				s.RunUntil(now)
				snapshot = s.Snapshot(t.Context(), cluster.WholeCluster)
				checkUsage(t, snapshot, countedResources(s))
				reservations += snapshot.Root.Containers.Reserved.Value
			}
			preempted += snapshot.Root.Totals.PreemptedContainers.Value
			completions += snapshot.Root.Totals.Completed.Value

			atOnce := load(t, dir, Options{})
			atOnce.RunUntil(s.now)
			if again := atOnce.Snapshot(t.Context(), cluster.WholeCluster); !reflect.DeepEqual(snapshot, again) {
				t.Errorf("a second run, without stops, differs:\n%s", cmp.Diff(snapshot, again))
			}

			for _, app := range snapshot.Applications.Value {
				must(t, s.Apply(scenario.Kill{Application: app.Name}))
			}
			s.Settle()
			checkEmpty(t, s.Snapshot(t.Context(), cluster.WholeCluster))
		})
	}
	if preempted == 0 || reservations == 0 || completions == 0 {
		t.Errorf("the scenarios are too tame: %d preemptions, %d reservations, %d completions", preempted, reservations,
			completions)
	}
}

// sums holds allocated, reserved and pending amounts by partition.
type sums map[string][3]resource.Vector

func (s sums) add(usage cluster.Usage) {
	for i, amounts := range [...]resource.Vector{usage.Allocated, usage.Reserved, usage.Pending} {
		if sum := s[usage.Partition]; !amounts.IsZero() {
			sum[i] = amounts.Add(append(resource.Zero(), sum[i]...))
			s[usage.Partition] = sum
		}
	}
}

func sumOf(queues ...*cluster.Queue) sums {
	result := sums{}
	for _, q := range queues {
		for _, share := range q.Partitions {
			result.add(share.Usage)
		}
	}
	return result
}

func isNegative(amount int64) bool { return amount < 0 }

func checkUsage(t *testing.T, snapshot *cluster.Snapshot, counted int) {
	byLeaf := map[string]sums{}
	for q := range snapshot.Root.All() {
		byLeaf[q.Path] = sums{}
	}
	for _, app := range snapshot.Applications.Value {
		for _, usage := range app.Usage {
			byLeaf[app.Queue].add(usage)
		}
	}
	for q := range snapshot.Root.All() {
		parts := sumOf(q.Children...)
		if q.Leaf {
			parts = byLeaf[q.Path]
		}
		if own := sumOf(q); !reflect.DeepEqual(own, parts) {
			t.Errorf("at %s, %s has %v and its parts %v", snapshot.Time, q.Path, own, parts)
		}
		for _, share := range q.Partitions {
			for _, amounts := range [...]resource.Vector{share.Allocated, share.Reserved, share.Pending, share.AMUsed,
				share.Guaranteed} {
				if amounts.Any(isNegative) {
					t.Errorf("at %s, %s has a negative amount: %+v", snapshot.Time, q.Path, share)
				}
			}
			if ratio := share.UsedRatio.Value + share.AbsoluteUsedRatio.Value; math.IsNaN(ratio) ||
				math.IsInf(ratio, 0) {
				t.Errorf("at %s, %s has a ratio that is not finite: %+v", snapshot.Time, q.Path, share)
			}
		}
	}
	checkNodes(t, snapshot, counted)
}

// checkNodes looks at the counted resources alone, since the default calculator hands out vcores without looking.
func checkNodes(t *testing.T, snapshot *cluster.Snapshot, counted int) {
	onNodes, inQueues := sums{}, sums{}
	for _, n := range snapshot.Nodes.Value {
		if n.Capacity.Sub(n.Allocated)[:counted].Any(isNegative) || n.State != cluster.NodeRunning &&
			!n.Allocated.IsZero() {
			t.Errorf("at %s, a node is overcommitted: %+v", snapshot.Time, n)
		}
		onNodes.add(cluster.Usage{Partition: n.Partition, Allocated: n.Allocated, Reserved: resource.Zero(),
			Pending: resource.Zero()})
	}
	for _, share := range snapshot.Root.Partitions {
		inQueues.add(cluster.Usage{Partition: share.Partition, Allocated: share.Allocated, Reserved: resource.Zero(),
			Pending: resource.Zero()})
	}
	if !reflect.DeepEqual(onNodes, inQueues) {
		t.Errorf("at %s, the nodes hold %v and the queues %v", snapshot.Time, onNodes, inQueues)
	}
}

func checkEmpty(t *testing.T, snapshot *cluster.Snapshot) {
	none := cluster.Some[int64](0)
	for q := range snapshot.Root.All() {
		if len(sumOf(q)) > 0 || len(q.Users) > 0 ||
			q.Containers != (cluster.Containers{Allocated: none, Pending: none, Reserved: none}) {
			t.Errorf("after the last release %s has %+v", q.Path, q)
		}
		for _, share := range q.Partitions {
			if q.Leaf && !share.AMUsed.IsZero() {
				t.Errorf("after the last release %s has AMs of %v", q.Path, share.AMUsed)
			}
		}
	}
	if totals := snapshot.Root.Totals; totals.AllocatedContainers != totals.ReleasedContainers ||
		totals.Submitted != cluster.Sum(totals.Completed, totals.Killed) {
		t.Errorf("after the last release the totals are %+v", totals)
	}
	checkNodes(t, snapshot, len(snapshot.Types))
}

func countedResources(s *Scheduler) int {
	if s.config.Dominant {
		return len(s.config.Types)
	}
	return 1
}
