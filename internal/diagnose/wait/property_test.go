package wait_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// world is a random site, with the containers that its snapshot gives only the sums of.
type world struct {
	site
	pending map[[2]string][]resource.Vector
}

func randomWorld(random *rand.Rand) world {
	w := world{newSite([]cluster.Scheduler{cluster.Capacity, cluster.Capacity, cluster.Fair}[random.IntN(3)]), map[[2]string][]resource.Vector{}}
	if w.Scheduler == cluster.Capacity {
		w.label("x", cluster.Some(random.IntN(2) == 0))
	}
	leaves := []string{asker, sibling, stranger}
	upTo := func(most resource.Vector) resource.Vector {
		return amounts(random.Int64N(most[0]/1024+1), random.Int64N(most[1]+1), random.Int64N(most[2]+1))
	}
	for _, partition := range w.Partitions {
		gpus := random.Int64N(3) * 2
		// Many nodes overflow the summary of what is free.
		for range []int{0, 1, 2, 3, 200}[random.IntN(5)] {
			size := amounts(40, 40, gpus)
			held := upTo(size)
			held[1] = max(held[1], 39-held[0]/1024)
			w.node(partition.Name, size, leaves[random.IntN(3)], held)
		}
		for _, path := range []string{"root.team", asker, sibling, stranger} {
			if part := w.queuePartition(path, partition.Name); random.IntN(3) == 0 {
				part.Max = part.Allocated.Add(upTo(amounts(30, 30, 2)))
			}
		}
		for _, leaf := range leaves {
			for range random.IntN(4) {
				container, key := upTo(amounts(43, 29, 2)).Add(amounts(1, 1, 0)), [2]string{leaf, partition.Name}
				w.ask(leaf, partition.Name, 1, container)
				w.pending[key] = append(w.pending[key], container)
			}
		}
	}
	return w
}

func exceeds(container, space resource.Vector) bool {
	return space.Sub(container).Any(func(left int64) bool { return left < 0 })
}

// reach lists the partitions on which a demand may start.
func (w world) reach(partition string) []string {
	if x := w.Partition("x"); partition == unlabelled && x != nil && !x.Exclusive.Value {
		return []string{unlabelled, "x"}
	}
	return []string{partition}
}

func (w world) fitsANode(container resource.Vector, partition string) bool {
	return slices.ContainsFunc(w.Nodes.Value, func(node cluster.Node) bool { return node.Partition == partition && !exceeds(container, node.Free) })
}

func (w world) fitsAnEmptyNode(container resource.Vector, partition string) bool {
	return slices.ContainsFunc(w.Nodes.Value, func(node cluster.Node) bool { return node.Partition == partition && !exceeds(container, node.Capacity) })
}

// holds tries a reason on each container and node, the slow way.
func (w world) holds(waiter wait.Wait) bool {
	position, _ := w.Types.Index(waiter.LimitingResource)
	at := func(amounts resource.Vector) int64 { amount, _ := amounts.At(position); return amount }
	containers, reach := w.pending[[2]string{waiter.Queue, waiter.Partition}], w.reach(waiter.Partition)
	some := func(test func(resource.Vector) bool) bool { return slices.ContainsFunc(containers, test) }
	overMax := func(path string) bool {
		part := w.queuePartition(path, waiter.Partition)
		return some(func(c resource.Vector) bool { return at(part.Allocated)+at(c) > at(part.Max) })
	}
	if waiter.Reason == wait.ReasonMayBorrow {
		blocked := func(c resource.Vector) bool {
			over := func(path string) bool {
				part := w.queuePartition(path, unlabelled)
				return exceeds(part.Allocated.Add(c), part.Max)
			}
			return !w.fitsANode(c, unlabelled) || over(waiter.Queue) || waiter.Queue != stranger && over("root.team")
		}
		return len(reach) > 1 && some(blocked)
	}
	for _, lender := range reach[1:] {
		if !some(func(c resource.Vector) bool { return !w.fitsANode(c, lender) }) {
			return false
		}
	}
	anywhere := func(test func(partition string) bool) bool { return slices.ContainsFunc(reach, test) }
	asked := some(func(c resource.Vector) bool { return at(c) > 0 })
	inTeam := strings.HasPrefix(waiter.Queue, "root.team.")
	switch waiter.Reason {
	case wait.ReasonResourceAbsent:
		return asked && at(w.Partition(waiter.Partition).Capacity) == 0 && w.neverLent(containers, reach)
	case wait.ReasonZeroMax:
		zero := at(w.queuePartition(waiter.Queue, waiter.Partition).Max) == 0 || inTeam && at(w.queuePartition("root.team", waiter.Partition).Max) == 0
		return asked && zero && w.neverLent(containers, reach)
	case wait.ReasonNoNodeFits:
		return some(func(c resource.Vector) bool { return !anywhere(func(p string) bool { return w.fitsAnEmptyNode(c, p) }) })
	case wait.ReasonQueueMax:
		return overMax(waiter.Queue)
	case wait.ReasonAncestorMax:
		return inTeam && overMax("root.team")
	case wait.ReasonPartitionFull:
		return anywhere(func(p string) bool {
			return some(func(c resource.Vector) bool { return at(c) > at(w.FreeSpace(p).Free) })
		})
	case wait.ReasonFragmented:
		return anywhere(func(p string) bool {
			return some(func(c resource.Vector) bool { return !w.fitsANode(c, p) }) && some(func(c resource.Vector) bool { return at(c) <= at(w.FreeSpace(p).Free) })
		})
	}
	return false
}

// neverLent reports whether some container could start on no node of the non-exclusive partition.
func (w world) neverLent(containers []resource.Vector, reach []string) bool {
	return len(reach) == 1 || slices.ContainsFunc(containers, func(container resource.Vector) bool { return !w.fitsAnEmptyNode(container, "x") })
}

func TestEveryReasonHoldsForSomeContainer(t *testing.T) {
	seen := map[wait.Reason]int{}
	for seed := range uint64(1500) {
		truth, seenAs := randomWorld(rand.New(rand.NewPCG(seed, 0))), randomWorld(rand.New(rand.NewPCG(seed, 0)))
		random := rand.New(rand.NewPCG(seed, 1))
		for _, source := range []cluster.SourceSet{cluster.SourceJMX, cluster.SourceLabels, cluster.SourceNodes, cluster.SourceApps} {
			switch random.IntN(10) {
			case 0:
				seenAs.drop(source)
			case 1:
				seenAs.delay(source)
			}
		}
		left := len(truth.pending)
		for _, waiter := range wait.Analyze(seenAs.Snapshot) {
			seen[waiter.Reason]++
			key := [2]string{waiter.Queue, waiter.Partition}
			if truth.pending[key] == nil || waiter.Reason != wait.ReasonUnknown && !truth.holds(waiter) {
				t.Fatalf("seed %d: %+v does not hold for %v", seed, waiter, truth.pending[key])
			}
			delete(truth.pending, key)
			left--
		}
		if left != 0 {
			t.Fatalf("seed %d: no reason for %v", seed, truth.pending)
		}
	}
	if len(seen) != 9 {
		t.Errorf("the worlds gave only %v", seen)
	}
}

// With one container its shape is known, so there is no excuse for unknown.
func TestALoneContainerThatFitsNowhereGetsAReason(t *testing.T) {
	for seed := range uint64(1000) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 0)))
		for _, waiter := range wait.Analyze(w.Snapshot) {
			containers := w.pending[[2]string{waiter.Queue, waiter.Partition}]
			if waiter.Reason != wait.ReasonUnknown || len(containers) > 1 || len(w.Nodes.Value) > 32 {
				continue
			}
			if !slices.ContainsFunc(w.reach(waiter.Partition), func(partition string) bool { return w.fitsANode(containers[0], partition) }) {
				t.Fatalf("seed %d: %+v, though %v fits nowhere", seed, waiter, containers[0])
			}
		}
	}
}

func TestWaitsLeaveTheSnapshotAlone(t *testing.T) {
	for seed := range uint64(50) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 0)))
		state := func() string {
			text, err := json.Marshal([]any{w.Root, w.Partitions, w.Nodes, w.Applications})
			if err != nil {
				t.Fatal(err)
			}
			return string(text)
		}
		before, first := state(), fmt.Sprint(wait.Analyze(w.Snapshot))
		if state() != before || fmt.Sprint(wait.Analyze(w.Snapshot)) != first {
			t.Fatalf("seed %d: the snapshot or its waits changed", seed)
		}
	}
}
