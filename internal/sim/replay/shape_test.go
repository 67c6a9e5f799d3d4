package replay

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestAJobIsReplayedWithTheWorkThatItDid(t *testing.T) {
	const home = cluster.DefaultPartition
	config, err := capacityconf.Load(hadoopconf.Dir("../../../scenarios/planning"))
	harness.Must(t, err)
	size := func(gibibytes, vcores, gpus float64) ledger.Amounts {
		return ledger.Amounts{gibibytes * (1 << 30), vcores, gpus}
	}
	master, worker := ledger.Containers{Partition: home, Size: size(1, 1, 0), Count: 1, Master: true}, size(4, 1, 2)
	workers := func(count int64) []ledger.Containers {
		return []ledger.Containers{master, {Partition: home, Size: worker, Count: count}}
	}
	// Each job lives for 1,000 s. The scheduler rounds a run time up to the second.
	for name, c := range map[string]struct {
		seen                 []ledger.Containers
		waited, worked, lost float64
		want                 string
	}{
		"its wait is no part of its run time": {workers(2), 400, 2 * 600, 0, "2 of 4096 MiB and 2 GPUs for 9m59.5s"},
		"preempted work is not done twice":    {workers(2), 0, 2 * 1000, 2 * 100, "2 of 4096 MiB and 2 GPUs for 14m59.5s"},
		"a brief peak":                        {workers(100), 0, 10 * 1000, 0, "10 of 4096 MiB and 2 GPUs for 16m39.5s"},
		"tasks that were held back":           {workers(100), 100, 10 * 900, 0, "100 of 4096 MiB and 2 GPUs for 1m29.5s"},
		"never seen":                          {nil, 0, 1000, 0, "1 of 4096 MiB and 2 GPUs for 16m39.5s"},
		"never seen, and larger than a node":  {nil, 0, 6 * 1000, 0, "3 of 8192 MiB and 4 GPUs for 16m39.5s"},
		"seen only as a mean with its master": {[]ledger.Containers{{Partition: home, Size: size(2.5, 1, 2), Count: 1, Mean: true}},
			0, 1000, 0, "1 of 4096 MiB and 2 GPUs for 16m39.5s"},
		"a mean, and a master that stayed longer": {[]ledger.Containers{{Partition: home, Size: size(2.5, 1, 2), Count: 1, Mean: true}},
			0, 500, 0, "1 of 4096 MiB and 2 GPUs for 8m19.5s"},
		"a mean, and more work than it explains": {[]ledger.Containers{{Partition: home, Size: size(2.5, 1, 2), Count: 1, Mean: true}},
			0, 3000, 0, "3 of 4096 MiB and 2 GPUs for 16m39.5s"},
		"a request that no node could meet": {append(workers(1), ledger.Containers{Partition: home, Size: size(4, 1, 8), Count: 1}),
			0, 1000, 0, "1 of 4096 MiB and 2 GPUs for 16m39.5s"},
		"only a master": {nil, 0, 0, 0, ""},
	} {
		began := time.Unix(1e9, 0)
		app := &ledger.Application{Submitted: began, Launched: began, Ended: began.Add(1000 * time.Second), Containers: c.seen,
			Usage: []ledger.Usage{{Partition: home, Consumed: size(1000, 1000, 0).PlusScaled(worker, c.worked), Preempted: size(0, 0, 0).PlusScaled(worker, c.lost)}}}
		waited := time.Duration(c.waited) * time.Second
		job := Job{Place: demand.Place{Queue: "root.train", Partition: home}, Recorded: waited, lasts: 1000*time.Second - waited}
		newShaper(&demand.History{Types: config.Types}, config, map[string]ledger.Amounts{home: size(64, 32, 4)}, time.Second).shape(&job, app, app.Ended)
		got := ""
		for _, r := range job.requests {
			got += fmt.Sprintf("%d of %d MiB and %d GPUs for %s", r.Count, r.Resources["memory"].Value, r.Resources["yarn.io/gpu"].Value, r.Runs)
		}
		if got != c.want || job.master.Resources["memory"].Value != 1024 {
			t.Errorf("%s: got %q and a master of %v, want %q", name, got, job.master.Resources, c.want)
		}
	}
}

func TestGPUsThatCouldNotBePlacedGoWhereTheQueueHeldSome(t *testing.T) {
	gpus := ledger.Amounts{1, 1, 1}
	shapes := shaper{
		largest: map[string]ledger.Amounts{cluster.DefaultPartition: {1, 1}, "a100": gpus, "t4": gpus},
		held:    map[string]map[string]ledger.Amounts{"root.a": {cluster.DefaultPartition: {9, 9}, "a100": {}, "t4": gpus}},
	}
	job := &Job{Place: demand.Place{Queue: "root.a", Partition: cluster.DefaultPartition}}
	for want, consumed := range map[string]ledger.Amounts{"t4": gpus, cluster.DefaultPartition: {1, 1}} {
		if got := shapes.likelyPartition(job, &ledger.Application{Usage: []ledger.Usage{{Consumed: consumed}}}); got != want {
			t.Errorf("%v went to %s, want %s", consumed, got, want)
		}
	}
}

// Each job ran for 10 s in a queue of at most 32 GiB and 2 GPUs, and is shaped after one whose master had GPUs.
func TestAJobThatRanFitsItsQueue(t *testing.T) {
	const home = cluster.DefaultPartition
	config, err := capacityconf.Load(hadoopconf.Dir("../../../scenarios/planning"))
	harness.Must(t, err)
	began, place := time.Unix(1e9, 0), demand.Place{Queue: "root.train", Partition: home}
	shapes := newShaper(&demand.History{Types: config.Types}, config, map[string]ledger.Amounts{home: {64 << 30, 32, 4}}, time.Second)
	shapes.noteLimits([]ledger.Limit{
		{From: began.Add(-time.Hour), Queue: place.Queue, Partition: home, Leaf: true, Max: ledger.Amounts{32 << 30, 16, 2}},
		{From: began.Add(time.Hour), Queue: place.Queue, Partition: home, Leaf: true, Max: ledger.Amounts{64 << 30, 32, 4}},
	}, nil)
	shape := func(held ledger.Amounts, lasts time.Duration, seen []ledger.Containers) (Job, evidence) {
		job := Job{Place: place, Recorded: 10*time.Second - lasts, lasts: lasts}
		app := &ledger.Application{Submitted: began, Launched: began, Ended: began.Add(10 * time.Second), Containers: seen,
			Usage: []ledger.Usage{{Partition: home, Consumed: ledger.Amounts{}.PlusScaled(held, 10)}}}
		found := shapes.shape(&job, app, app.Ended)
		return job, found
	}
	gpuMaster := ledger.Containers{Partition: home, Size: ledger.Amounts{4 << 30, 1, 2}, Count: 1, Master: true}
	mean := []ledger.Containers{{Partition: home, Size: ledger.Amounts{2.5 * (1 << 30), 1, 2}, Count: 1, Mean: true}}
	for name, c := range map[string]struct {
		lasts time.Duration
		seen  []ledger.Containers
		count int
	}{
		"seen as a mean":                      {10 * time.Second, mean, 1},
		"seen as a mean, its wait overstated": {5 * time.Second, mean, 2},
		"never seen":                          {10 * time.Second, nil, 1},
		"never seen, its wait overstated":     {5 * time.Second, nil, 2},
	} {
		if alone, _ := shape(gpuMaster.Size, 10*time.Second, []ledger.Containers{gpuMaster}); alone.master.Resources["yarn.io/gpu"].Value != 2 {
			t.Fatalf("a job of one container lost its GPUs: %+v", alone)
		}
		job, _ := shape(ledger.Amounts{5 << 30, 2, 2}, c.lasts, c.seen)
		if len(job.requests) != 1 || job.requests[0].Count != c.count || job.requests[0].Resources["yarn.io/gpu"].Value != 2 ||
			job.requests[0].Resources["memory"].Value != 4096 || job.master.Resources["yarn.io/gpu"].Value != 0 {
			t.Errorf("%s: got %+v and a master of %v, want %d of 4 GiB and 2 GPUs", name, job.requests, job.master.Resources, c.count)
		}
	}
	// It will give up when it did, and not hold up the queue for good.
	beside := []ledger.Containers{gpuMaster, {Partition: home, Size: gpuMaster.Size, Count: 1}}
	if _, found := shape(ledger.Amounts{5 << 30, 2, 2}, 10*time.Second, beside); found != neverRan {
		t.Error("a worker that never fitted beside its master counts as one that ran")
	}
}
