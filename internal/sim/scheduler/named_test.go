package scheduler

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

const (
	gpu       = "yarn.io/gpu"
	unlabeled = cluster.DefaultPartition
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(dir string, options Options) (*Scheduler, error) {
	config, err := capacityconf.Load(hadoopconf.Dir(dir))
	if err != nil {
		return nil, err
	}
	played, err := scenario.Load(filepath.Join(dir, scenario.FileName))
	if err != nil {
		return nil, err
	}
	return New(config, played, options)
}

func load(t testing.TB, dir string, options Options) *Scheduler {
	t.Helper()
	s, err := open(dir, options)
	must(t, err)
	return s
}

func playNamed(t *testing.T, name string) *cluster.Snapshot {
	t.Helper()
	s := load(t, filepath.Join("..", "..", "..", "scenarios", name), strict(t))
	s.RunToEnd()
	return s.Snapshot(t.Context(), cluster.WholeCluster)
}

func queueOf(t *testing.T, snapshot *cluster.Snapshot, path string) *cluster.Queue {
	t.Helper()
	for q := range snapshot.Root.All() {
		if q.Path == path {
			return q
		}
	}
	t.Fatalf("there is no queue %s", path)
	return nil
}

// wantAmounts holds a queue's amounts of one resource on one partition.
type wantAmounts struct {
	queue, partition, resource                    string
	allocated, reserved, pending, guaranteed, max int64
}

func (want wantAmounts) check(t *testing.T, snapshot *cluster.Snapshot) {
	t.Helper()
	share := queueOf(t, snapshot, want.queue).Partition(want.partition)
	position, _ := snapshot.Types.Index(want.resource)
	at := func(v resource.Vector) int64 { return v[position] }
	got := wantAmounts{want.queue, want.partition, want.resource, at(share.Allocated), at(share.Reserved),
		at(share.Pending), at(share.Guaranteed), at(share.Max)}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNamedScenariosEndWithTheirTrueValues(t *testing.T) {
	for name, all := range map[string][]wantAmounts{
		"gpu": {
			{"root.prod.etl", unlabeled, gpu, 6, 0, 0, 2, 8}, {"root.research.etl", unlabeled, gpu, 0, 2, 2, 1, 8},
			{"root.research.train", "a100", gpu, 10, 0, 0, 12, 12}, {"root.prod.etl", "a100", gpu, 0, 0, 0, 0, 0},
		},
		"preemption": {{"root.batch", "a100", gpu, 4, 0, 0, 4, 8}, {"root.urgent", "a100", gpu, 4, 0, 0, 4, 8}},
		"zero_guarantee": {{"root.tiny", unlabeled, "memory", 1024, 0, 0, 0, 18432},
			{"root.a1", "y", "memory", 1024, 0, 0, 18432, 18432}},
		"shared_label": {{"root.b", unlabeled, "memory", 4096, 0, 0, 1638, 4096},
			{"root.b", "label1", "memory", 3072, 0, 2048, 0, 0}},
		"drift": {{"root.main", "a100", gpu, 2, 0, 0, 4, 4},
			{"root.main", unlabeled, "memory", 0, 0, 0, 16384, 16384}},
		"moved":    {{"root.o", unlabeled, gpu, 2, 0, 0, 4, 8}, {"root.p", unlabeled, gpu, 0, 0, 0, 4, 8}},
		"am_limit": {{"root.default", unlabeled, "memory", 4096, 0, 8192, 61440, 61440}},
		"weights": {{"root.prod", unlabeled, gpu, 6, 0, 0, 12, 16},
			{"root.users.alice", unlabeled, gpu, 2, 0, 0, 3, 4}},
		"absolute": {{"root.ml.train", unlabeled, gpu, 6, 0, 0, 10, 12},
			{"root.cpu", unlabeled, gpu, 0, 0, 0, 0, 0}},
		"mixed": {{"root.ml", unlabeled, gpu, 6, 0, 0, 8, 12}},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := playNamed(t, name)
			for _, want := range all {
				want.check(t, snapshot)
			}
		})
	}
}

func TestPreemptionCountsWholeSecondsAContainer(t *testing.T) {
	snapshot := playNamed(t, "preemption")
	for _, path := range []string{"root", "root.batch"} {
		totals := queueOf(t, snapshot, path).Totals
		got := fmt.Sprint(totals.PreemptedContainers.Value, totals.Preempted, totals.PreemptedSeconds)
		if want := "2 [16384 8 4] [49152 24 12]"; got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
