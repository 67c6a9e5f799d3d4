package accounting

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	wiring "github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// The second job's master starts at once on the default partition. Its workers wait 310 s for the first job's GPUs.
const waitForGPUs = `version: 1
labels: [{name: a100}]
nodes:
  - {name: d, resources: {memory: 64Gi, vcores: 32, yarn.io/gpu: 4}}
  - {name: g, label: a100, resources: {memory: 128Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - {at: 0s, submit: {application: a, queue: root.prod.serve, requests: [{containers: 2, label: a100, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 4}}]}}
  - {at: 103s, submit: {application: b, queue: root.research.train, master: {memory: 1Gi, vcores: 1},
      requests: [{containers: 2, label: a100, resources: {memory: 16Gi, vcores: 4, yarn.io/gpu: 2}}]}}
  - {at: 413s, kill: {application: a}}
  - {at: 1413s, kill: {application: b}}
`

func simulateWaitForGPUs(t *testing.T) *scheduler.Scheduler {
	config, err := capacityconf.Load(hadoopconf.Dir("../../scenarios/gpu"))
	harness.Must(t, err)
	played, err := scenario.Load(harness.WriteFile(t, t.TempDir(), "scenario.yaml", waitForGPUs))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: newModel().epoch.Add(time.Minute)})
	harness.Must(t, err)
	return simulated
}

// recordWaitForGPUs returns a Reader of so many ledgers, each read at its own interval.
func recordWaitForGPUs(t *testing.T, intervals ...time.Duration) *ledger.Reader {
	var ledgers []*ledger.Ledger
	for _, interval := range intervals {
		simulated, file := simulateWaitForGPUs(t), newKeeper(t).file
		recording, err := accounting.NewRecording(t.Context(), file, func(queue string) string { return "team of " + queue })
		harness.Must(t, err)
		for now := time.Duration(0); now <= 2700*time.Second; now += interval {
			simulated.RunUntil(now)
			harness.Must(t, recording.Add(t.Context(), simulated, simulated.Snapshot(t.Context(), accounting.LedgerWants)))
			harness.Must(t, recording.Flush(t.Context()))
		}
		ledgers = append(ledgers, file)
	}
	r, err := ledger.NewReader(t.Context(), ledgers)
	harness.Must(t, err)
	return r
}

func TestTheLedgerHasTheWholeWaitAndUsageByPartition(t *testing.T) {
	for _, intervals := range [][]time.Duration{{20 * time.Second}, {300 * time.Second}, {20 * time.Second, 30 * time.Second}} {
		r := recordWaitForGPUs(t, intervals...)
		var b *ledger.Application
		for a, err := range r.Applications(t.Context(), ledger.Selection{Details: true}) {
			harness.Must(t, err)
			b = a
		}
		last := b.Waits[len(b.Waits)-1]
		if math.Abs(b.Wait.Value.Seconds()-310) > 3 || last.Duration < 305*time.Second ||
			last.Reason != "partition_full" || last.Behind != "root.prod.serve" || last.Partition != "a100" {
			t.Errorf("%v: waited %v: %+v", intervals, b.Wait, b.Waits)
		}
		used := map[string]ledger.Amounts{}
		for _, run := range b.Usage {
			used[run.Partition+", "+run.Team] = used[run.Partition+", "+run.Team].Plus(run.Consumed)
		}
		gpus, _ := r.Types.Index(gpuName)
		master, workers := used["_default, team of "+train], used["a100, team of "+train]
		if len(used) != 2 || math.Abs(master.At(0)/gib-1310) > 10 || master.At(gpus) != 0 || math.Abs(workers.At(gpus)-4000) > 10 {
			t.Errorf("%v: used %v", intervals, used)
		}
		var sizes []string
		for _, own := range b.Containers {
			sizes = append(sizes, fmt.Sprint(own.Count, " of ", own.Size.At(0)/gib, " GiB on ", own.Partition, " ", own.Master))
		}
		if got := strings.Join(sizes, ", "); got != "1 of 1 GiB on _default true, 2 of 16 GiB on a100 false" {
			t.Errorf("%v: containers: %s", intervals, got)
		}
	}
}

func TestTheLedgerHasTheQueuesHistory(t *testing.T) {
	r := recordWaitForGPUs(t, 10*time.Second, 10*time.Second)
	gpus, _ := r.Types.Index(gpuName)
	var got []string
	for samples, err := range r.Queues(t.Context(), time.Time{}, time.Time{}) {
		harness.Must(t, err)
		got = append(got, fmt.Sprint(samples.From.UTC().Format("15:04"), " ", len(samples.Leaves)))
		for _, own := range samples.Leaves {
			if own.Queue == train && own.Partition == "a100" {
				got = append(got, fmt.Sprintf("%.0f %.0f %v %v", 900*own.Allocated.At(gpus), 900*own.Pending.At(gpus), own.Peak.At(gpus), own.Waited))
			}
		}
	}
	// The readings see the wait from 110 s to 420 s, and the 4 GPUs until 1,420 s.
	if want := "00:00 3, 1920 1240 4 [{partition_full 5m10s}], 00:15 2, 2080 0 4 [], 00:30 0"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	var size float64
	for sample, err := range r.Partitions(t.Context(), time.Time{}, time.Time{}) {
		harness.Must(t, err)
		if size += sample.Size.At(gpus) * sample.To.Sub(sample.From).Seconds(); len(sample.Nodes) != 1 || sample.Nodes[0].Count != 1 {
			t.Errorf("got %+v", sample)
		}
	}
	if size != (4+8)*2700 {
		t.Errorf("the partitions had %v GPU-seconds", size)
	}
	limits, err := r.Limits(t.Context(), time.Time{}, time.Time{})
	harness.Must(t, err)
	got = nil
	for _, own := range limits {
		if own.Queue == train && own.Partition == "a100" {
			got = append(got, fmt.Sprint(own.Guarantee.At(gpus), own.Max.At(gpus)))
		}
	}
	if strings.Join(got, ", ") != "6 6" {
		t.Errorf("the guarantee and maximum are %q, want 75%% of 8 GPUs once", got)
	}
}

func TestTheSeriesHaveTheWholeWait(t *testing.T) {
	simulated := simulateWaitForGPUs(t)
	c, err := wiring.Simulate(simulated, series.Options{})
	harness.Must(t, err)
	scrapeUntil := func(from, to time.Duration) (got harness.Series) {
		for now := from; now <= to; now += 20 {
			simulated.RunUntil(now * time.Second)
			got = harness.FromFamilies(c.Series.Families(t.Context()))
		}
		return got
	}
	const longest, sum = "yarn_queue_longest_wait_seconds queue=", "yarn_queue_application_wait_seconds_sum queue="
	got := scrapeUntil(0, 400)
	got.Expect(t, harness.Expected{longest + train: 297, longest + "root": 297})
	got.ExpectAbsent(t, longest+"root.prod", sum+train)
	got = scrapeUntil(420, 480)
	got.ExpectAbsent(t, longest+train)
	if waited := got.Select(sum + train).Sum(); math.Abs(waited-310) > 3 {
		t.Errorf("the histogram has %v s", waited)
	}
}
