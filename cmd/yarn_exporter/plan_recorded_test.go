package main

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestPlanFromTheLedgerAlone(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", "")
	path := filepath.Join(t.TempDir(), "ledger.db")
	if status, _, stderr := simulateInto(t, path, "--report"); status != 0 {
		t.Fatal(stderr)
	}
	planWith := func(wantStatus int, args ...string) (stdout, stderr string) {
		t.Helper()
		var out, log strings.Builder
		if status := run(t.Context(), append([]string{"plan"}, args...), &out, &log); status != wantStatus {
			t.Fatalf("%v: status %d: %s", args, status, &log)
		}
		return out.String(), log.String()
	}

	// Each day, training waits half an hour for GPUs that are within its guarantee.
	const finding = "root.research.train on a100 is held back."
	if table, _ := planWith(0, path); !strings.HasPrefix(table, "Warning: The history is short.") || !strings.Contains(table, finding) {
		t.Errorf("got\n%s", table)
	}

	type queue struct {
		Queue, Partition string
		Recorded         struct {
			Median    float64            `json:"wait_median_seconds"`
			P95       float64            `json:"wait_p95_seconds"`
			Guarantee map[string]float64 `json:"guarantee"`
		}
	}
	var got struct{ Queues []queue }
	text, _ := planWith(0, "--accounting.file", path, "--format=json")
	harness.Must(t, json.Unmarshal([]byte(text), &got))
	at := slices.IndexFunc(got.Queues, func(q queue) bool { return q.Queue == "root.research.train" && q.Partition == "a100" })
	if own := got.Queues[at].Recorded; math.Abs(own.Median-1800) > 3 || math.Abs(own.P95-1800) > 3 || own.Guarantee["yarn.io/gpu"] != 6 {
		t.Errorf("got %+v", own)
	}

	text, notes := planWith(0, path, "--format=csv")
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	harness.Must(t, err)
	if own := lines[1+at]; own[2] != "held_back" || own[slices.Index(lines[0], "yarn.io/gpu_demand_peak")] != "4" || !strings.Contains(notes, finding) {
		t.Errorf("got %v\n%s", own, notes)
	}

	if _, stderr := planWith(exitFailed, path, "--period=2020"); !strings.Contains(stderr, "no history of the queues from 2020-01-01") {
		t.Errorf("got %s", stderr)
	}
	if _, stderr := planWith(exitUsage); !strings.Contains(stderr, "needs --accounting.file") {
		t.Errorf("got %s", stderr)
	}
}
