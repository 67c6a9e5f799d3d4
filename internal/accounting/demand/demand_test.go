package demand

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	// Of 16 GPUs, small is guaranteed 4 and may hold no more.
	queues = "root.queues=small,large root.small.capacity=25 root.small.maximum-capacity=25 root.large.capacity=75 " +
		"resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
	// Every 8 hours, two jobs of small take turns with its GPUs, for 2 hours each. large holds 2 for 4 hours.
	shifts = `version: 1
duration: 2d
nodes: [{name: n, count: 2, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}]
steps:
  - {at: 1h, every: 8h, submit: {application: a, count: 2, queue: root.small, master: {memory: 1Gi, vcores: 1},
      requests: [{runs: 2h, resources: {memory: 1Gi, vcores: 1, yarn.io/gpu: 4}}]}}
  - {at: 1h, every: 8h, submit: {application: b, queue: root.large, master: {memory: 1Gi, vcores: 1},
      requests: [{runs: 4h, resources: {memory: 1Gi, vcores: 1, yarn.io/gpu: 2}}]}}
`
	gpus = 2
)

func start() time.Time { return time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC) }

// record reads the shifts every five minutes in each span of hours. change may alter what is read.
func record(t *testing.T, change func(hours float64, s *cluster.Snapshot), spans ...[2]float64) *ledger.Reader {
	dir, properties := t.TempDir(), ""
	for setting := range strings.FieldsSeq(queues) {
		key, value, _ := strings.Cut(setting, "=")
		properties += fmt.Sprintf("<property><name>yarn.scheduler.capacity.%s</name><value>%s</value></property>", key, value)
	}
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, "<configuration>"+properties+"</configuration>")
	harness.WriteFile(t, dir, "resource-types.xml",
		"<configuration><property><name>yarn.resource-types</name><value>yarn.io/gpu</value></property></configuration>")
	config, err := capacityconf.Load(hadoopconf.Dir(dir))
	harness.Must(t, err)
	played, err := scenario.Load(harness.WriteFile(t, dir, "scenario.yaml", shifts))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: start()})
	harness.Must(t, err)
	file, err := ledger.InMemory(t.Context())
	harness.Must(t, err)
	t.Cleanup(file.Close)
	for _, span := range spans {
		recording, err := accounting.NewRecording(t.Context(), file, nil)
		harness.Must(t, err)
		// Half a minute lets the heartbeats of each event pass.
		for now := time.Duration(span[0]*60) * time.Minute; now.Hours() <= span[1]; now += 5 * time.Minute {
			simulated.RunUntil(now + 30*time.Second)
			snapshot := simulated.Snapshot(t.Context(), accounting.LedgerWants)
			if change != nil {
				change(now.Hours(), snapshot)
			}
			harness.Must(t, recording.Add(t.Context(), simulated, snapshot))
		}
		harness.Must(t, recording.Flush(t.Context()))
	}
	reader, err := ledger.NewReader(t.Context(), []*ledger.Ledger{file})
	harness.Must(t, err)
	return reader
}

func read(t *testing.T, reader *ledger.Reader, objectives *policy.Policy) *History {
	h, err := Read(t.Context(), reader, report.PeriodOf(start(), start().AddDate(0, 1, 0), time.UTC), objectives, start())
	harness.Must(t, err)
	return h
}

func expectText(t *testing.T, sentences []string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(strings.Join(sentences, "\n"), text) {
			t.Errorf("want %q in %q", text, sentences)
		}
	}
}

func TestDemandAgainstGuarantee(t *testing.T) {
	reader := record(t, nil, [2]float64{0, 48})
	h := read(t, reader, nil)
	var got []string
	for _, q := range h.Queues {
		got = append(got, fmt.Sprintf("%s %s: %.1f %.1f, %.1f %.1f %.1f, %.2f %s, %d %.1f %.1f", q.Queue, q.Verdict,
			q.Guarantee[q.Resource], q.Unused[gpus], q.DemandMean[gpus], q.DemandP95[gpus], q.DemandPeak[gpus],
			q.WaitingShare(), q.MainReason().Name, q.Waits.Jobs, *q.Waits.Mean/3600, *q.Waits.P95/3600))
	}
	// In 8 hours, small asks for 8 GPUs for 2 hours and for 4 for another 2. Every other job of it waits 2 hours.
	want := []string{
		"root.large too_large: 12.0 11.0, 1.0 2.0 2.0, 0.00 , 6 0.0 0.0", "root.small too_small: 4.0 2.0, 3.0 8.0 8.0, 0.25 queue_max, 12 1.0 2.0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	expectText(t, h.Findings, "root.small is too small. It needs 8 yarn.io/gpu at busy times, and is guaranteed 4. It waited for 25% of the time",
		"root.large is too large. It is guaranteed 12 yarn.io/gpu, and needs at most 2 for 95% of the time.")
	expectText(t, h.Warnings, "The history is short. It has 48 h")

	patient, err := policy.Load(harness.WriteFile(t, t.TempDir(), "p.yaml", "version: 1\nqueues: {root: {wait_objective: 3h}}"))
	harness.Must(t, err)
	if got := read(t, reader, patient).Queues[1].Verdict; got != Fits {
		t.Errorf("within its objective, it is %s", got)
	}

	series, err := OverTime(t.Context(), reader, start(), start().Add(48*time.Hour), func(string) bool { return true }, 6)
	harness.Must(t, err)
	if len(series) != 1 || len(series[0].Points) != 6 || series[0].Resource != gpus {
		t.Fatalf("got %+v", series)
	}
	for _, p := range series[0].Points {
		if got := fmt.Sprintf("%.1f %.1f %.1f %.1f", p.Allocated[gpus], p.Demand[gpus], p.Peak[gpus], p.Guarantee[gpus]); got != "3.0 4.0 10.0 16.0" {
			t.Errorf("from %v: %s", p.From, got)
		}
	}
}

func TestAPoorHistoryGivesNoConfidentVerdict(t *testing.T) {
	h := read(t, record(t, nil, [2]float64{1, 1.5}), nil)
	if expectText(t, h.Warnings, "too short", "30 min"); len(h.Findings) > 0 || h.Queues[0].Verdict != "" {
		t.Errorf("got %q", h.Findings)
	}

	// The gap is no idle time.
	h = read(t, record(t, nil, [2]float64{0, 8}, [2]float64{24, 32}), nil)
	if expectText(t, h.Warnings, "for 16 h, or 50% of the time, the cluster was not read"); math.Abs(h.Queues[1].DemandMean[gpus]-3) > 0.01 {
		t.Errorf("the mean demand is %v", h.Queues[1].DemandMean)
	}

	h = read(t, record(t, func(hours float64, s *cluster.Snapshot) {
		if hours >= 8 {
			s.Root.Children = slices.DeleteFunc(slices.Clone(s.Root.Children), func(q *cluster.Queue) bool { return q.Path == "root.large" })
		}
	}, [2]float64{0, 8.75}), nil)
	if expectText(t, h.Warnings, "no longer exist, and get no verdict: root.large."); h.Queues[0].Verdict != "" || h.Queues[0].Guarantee[gpus] != 12 {
		t.Errorf("got %+v", h.Queues[0])
	}
}

func TestWithoutHistoryThereIsNoPlan(t *testing.T) {
	old, err := ledger.Open(t.Context(), "../../../test/accounting/testdata/format1.db")
	harness.Must(t, err)
	defer old.Close()
	format1, err := ledger.NewReader(t.Context(), []*ledger.Ledger{old})
	harness.Must(t, err)
	for want, reader := range map[string]*ledger.Reader{
		"because it is in format 1": format1, "queues yet": record(t, nil), "It covers 2026-03-02 to 2026-03-02": record(t, nil, [2]float64{0, 1}),
	} {
		_, err := Read(t.Context(), reader, report.PeriodOf(start().AddDate(0, 0, 5), start().AddDate(0, 0, 9), time.UTC), nil, start())
		if !errors.Is(err, ErrNoHistory) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestThePercentileNeedsOnlyTheHighestLevels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, trend := range []float64{-0.01, 0, 0.01} {
		var kept highest
		var all []float64
		for i := range 2000 {
			all = append(all, 100+float64(random.IntN(10))+trend*float64(i))
			kept.add(level{all[i], 1}, 100)
		}
		if slices.Sort(all); len(kept.levels) > 201 || kept.cut(100) != all[2000-101] {
			t.Errorf("got %v of %d, want %v", kept.cut(100), len(kept.levels), all[2000-101])
		}
	}
}
