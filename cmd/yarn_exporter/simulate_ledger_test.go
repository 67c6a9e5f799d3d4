package main

import (
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// Each day, b waits half an hour for the 8 GPUs that a holds for an hour, and then holds 4 for 10 s.
const twoJobsADay = `version: 1
duration: 71h
labels: [{name: a100}]
nodes:
  - {name: d, resources: {memory: 64Gi, vcores: 32}}
  - {name: g, label: a100, resources: {memory: 128Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - {at: 9h, every: 24h, submit: {application: a, queue: root.prod.serve,
      requests: [{containers: 2, label: a100, runs: 1h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 4}}]}}
  - {at: 9h30m, every: 24h, submit: {application: b, queue: root.research.train, master: {memory: 1Gi, vcores: 1},
      requests: [{containers: 2, label: a100, runs: 10s, resources: {memory: 16Gi, vcores: 4, yarn.io/gpu: 2}}]}}
`

func simulateInto(t *testing.T, file string, more ...string) (status int, stdout, stderr string) {
	t.Helper()
	dir := t.TempDir()
	return runSimulate(t.Context(), append(more, "--hadoop.conf-dir=../../scenarios/gpu", "--accounting.file", file,
		"--scenario", harness.WriteFile(t, dir, "scenario.yaml", twoJobsADay),
		"--queues.policy-file", harness.WriteFile(t, dir, "policy.yml", "version: 1\nqueues:\n  root.research: {team: ml}\n"))...)
}

func TestSimulateWritesALedgerInSimulatedTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	// The second run replaces the first.
	for _, mode := range []string{"--report", "--once"} {
		status, stdout, stderr := simulateInto(t, path, mode)
		if status != 0 {
			t.Fatalf("%s: %s", mode, stderr)
		}
		if mode == "--once" {
			series, err := harness.Parse(stdout)
			harness.Must(t, err)
			series.Expect(t, harness.Expected{"yarn_queue_consumed_resource_seconds_total queue=root resource=yarn.io/gpu": 3 * (8*3600 + 4*10)})
		}
	}
	file, err := ledger.Open(t.Context(), path)
	harness.Must(t, err)
	defer file.Close()
	reader, err := ledger.NewReader(t.Context(), []*ledger.Ledger{file})
	harness.Must(t, err)
	gpus, _ := reader.Types.Index("yarn.io/gpu")
	used, waited := map[string]float64{}, map[string]time.Duration{}
	for a, err := range reader.Applications(t.Context(), ledger.Selection{Names: true}) {
		harness.Must(t, err)
		if a.Submitted.UTC().Hour() != 9 || a.Ended.After(time.Now()) {
			t.Errorf("%s ran from %v to %v", a.ID, a.Submitted, a.Ended)
		}
		waited[a.Team] += a.Wait.Value
		for _, run := range a.Usage {
			used[run.Team+" on "+run.Partition] += run.Consumed.At(gpus)
		}
	}
	if math.Round(used[" on a100"]) != 3*8*3600 || math.Round(used["ml on a100"]) != 3*4*10 || waited["ml"] != 3*30*time.Minute {
		t.Errorf("the GPU-seconds are %v, and the waits %v", used, waited)
	}
}

func TestASimulationAndARealClusterNeverShareALedger(t *testing.T) {
	dir := t.TempDir()
	kept, simulated := filepath.Join(dir, "real.db"), filepath.Join(dir, "simulated.db")
	file, err := ledger.Create(t.Context(), kept)
	harness.Must(t, err)
	file.Close()
	for path, says := range map[string]string{kept: "no simulation wrote it", harness.WriteFile(t, dir, "notes", "my notes"): "not a ledger"} {
		before := harness.ReadFile(t, path)
		for _, mode := range []string{"--report", "--web.listen-address=127.0.0.1:0"} {
			if status, _, stderr := simulateInto(t, path, mode); status == 0 || !strings.Contains(stderr, says) || harness.ReadFile(t, path) != before {
				t.Errorf("%s into %s: status %d, %s", mode, path, status, stderr)
			}
		}
	}

	t.Setenv("YARN_EXPORTER_ACCOUNTING_FILE", simulated)
	runSimulate(t.Context(), "--report")
	if _, err := os.Stat(simulated); err == nil {
		t.Error("simulate took the ledger from the environment")
	}

	simulateInto(t, simulated, "--report")
	before := harness.ReadFile(t, simulated)
	yarn, err := exporter.Open(exporter.Config{
		RM: rm.Config{URLs: []string{replay.Start(t, "gpu-3.4.2").URL}}, Ledger: accounting.LedgerConfig{File: simulated},
		Logger: slog.New(slog.DiscardHandler),
	})
	harness.Must(t, err)
	harness.FromFamilies(yarn.Series.Families(t.Context())).Expect(t, harness.Expected{"yarn_accounting_ledger_up": 0})
	if yarn.Close(); harness.ReadFile(t, simulated) != before {
		t.Error("a real cluster was written into a simulated ledger")
	}
}

func TestTheBuiltInClusterWritesItsMonth(t *testing.T) {
	finished, live := filepath.Join(t.TempDir(), "ledger.db"), filepath.Join(t.TempDir(), "ledger.db")
	if status, _, stderr := runSimulate(t.Context(), "--report", "--accounting.file", finished); status != 0 {
		t.Fatal(stderr)
	}
	serving := startServing(t, "simulate", "--accounting.file", live)
	harness.Eventually(t, func() error {
		return serving.scrape(t, "").Check(harness.Expected{"yarn_accounting_ledger_up": 1})
	})
	daysAgo := func(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }
	for _, path := range []string{finished, live} {
		var bill strings.Builder
		run(t.Context(), []string{"report", "--accounting.file", path, "--by", "team", "--from", daysAgo(29), "--to", daysAgo(2)}, &bill, &bill)
		for _, want := range []string{"\nanalytics ", "\ndata-platform ", "\nresearch ", "\nserving ", "without a gap"} {
			if !strings.Contains(bill.String(), want) {
				t.Errorf("the bill from %s lacks %q:\n%s", path, want, &bill)
			}
		}
	}
}
