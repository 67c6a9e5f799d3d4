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
		"a worker taken for the master": {[]ledger.Containers{{Partition: home, Size: size(16, 1, 2), Count: 1, Master: true}},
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
