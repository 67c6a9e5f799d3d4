//go:build integration && linux

package plan

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// scenarioOf has jobs on nodes of 8 GPUs, of which they need a share on average. A job's name is its number and its queue.
func scenarioOf(tb testing.TB, jobs []job, load float64, queueOf func(job int) string) *scenario.Scenario {
	played, span, work := &scenario.Scenario{}, jobs[len(jobs)-1].at+1, 0.0
	for _, own := range jobs {
		work += own.runs * float64(own.gpus)
	}
	nodes := int(math.Ceil(work / span / load / 8))
	played.Steps = append(played.Steps, scenario.Step{Count: nodes, Action: scenario.Join{Name: "g", Resources: amounts(512, 64, 8)}})
	for i, own := range jobs {
		each := min(own.gpus, 8)
		played.Steps = append(played.Steps, scenario.Step{At: time.Duration(own.at) * time.Second, Action: scenario.Submit{
			Application: fmt.Sprint(i, "-", queueOf(i)), Queue: queueOf(i), User: fmt.Sprint("u", i/20%30), AM: amounts(1, 1, 0),
			Requests: []scenario.Containers{{Count: (own.gpus + 7) / 8, Resources: amounts(32*each, 4*each, each), Runs: time.Duration(own.runs) * time.Second}},
		}})
	}
	tb.Logf("%d jobs on %d nodes in %.0f days", len(jobs), nodes, span/86400)
	played.Duration = time.Duration(span) * time.Second
	return played
}

func simulate(tb testing.TB, dir string, played *scenario.Scenario, options scheduler.Options) *scheduler.Scheduler {
	config, err := capacityconf.Load(hadoopconf.Dir(dir))
	harness.Must(tb, err)
	simulated, err := scheduler.New(config, played, options)
	harness.Must(tb, err)
	return simulated
}

// trueWorst plays the jobs as they are, with no ledger in between, and returns the longest 95th-percentile wait in hours.
func trueWorst(tb testing.TB, dir string, played *scenario.Scenario) (worst float64) {
	waits := map[string]report.Waits{}
	simulate(tb, dir, played, scheduler.Options{Ended: func(name string, waited time.Duration) {
		_, queue, _ := strings.Cut(name, "-")
		waits[queue] = append(waits[queue], waited.Hours())
	}}).RunUntil(10 * played.Duration)
	for _, own := range waits {
		worst = max(worst, *own.Summary().P95)
	}
	return worst
}

// record keeps a ledger, unless there is one. The cluster is read at an interval, so that short jobs go unseen.
func record(tb testing.TB, dir string, played *scenario.Scenario, interval time.Duration) string {
	path := filepath.Join(dir, "ledger.db")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	simulated := simulate(tb, filepath.Join(dir, "now"), played, scheduler.Options{Start: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)})
	file, err := ledger.Create(tb.Context(), path)
	harness.Must(tb, err)
	defer file.Close()
	recording, err := accounting.NewRecording(tb.Context(), file, nil)
	harness.Must(tb, err)
	for now := time.Duration(0); now < played.Duration; now += interval {
		simulated.RunUntil(now)
		harness.Must(tb, recording.Add(tb.Context(), simulated, simulated.Snapshot(tb.Context(), accounting.LedgerWants)))
	}
	harness.Must(tb, recording.Flush(tb.Context()))
	return path
}

func planCommand(tb testing.TB, binary, dir, file string, flags ...string) *exec.Cmd {
	return exec.CommandContext(tb.Context(), binary, append([]string{"plan", "--format", "json", "--accounting.file", file,
		"--hadoop.conf-dir", filepath.Join(dir, "now")}, flags...)...)
}

// worst returns the longest 95th-percentile waits before and after, in hours: of all jobs, and of those that the search did not see.
func (a answer) worst() (all, unseen [2]float64) {
	for _, q := range a.Queues {
		if q.Changed != nil {
			all = [2]float64{max(all[0], q.Replayed.P95/3600), max(all[1], q.Changed.P95/3600)}
		}
		if q.Unseen != nil {
			unseen = [2]float64{max(unseen[0], q.Unseen.Replayed.P95/3600), max(unseen[1], q.Unseen.Changed.P95/3600)}
		}
	}
	return all, unseen
}

// The traces have no queues. These four are made up, with guarantees that do not fit their demand.
func TestASuggestionCutsTheWorstWaitOfATrace(t *testing.T) {
	if *traces == "" {
		t.Skip("needs -traces")
	}
	binary, top := harness.BuildExporter(t), cmp.Or(*keep, t.TempDir())
	settings := map[string]any{"root.queues": "vision,speech,ranking,sandbox", "maximum-applications": 100000}
	for name, share := range map[string]int{"vision": 40, "speech": 30, "ranking": 20, "sandbox": 10} {
		settings["root."+name+".capacity"], settings["root."+name+".maximum-capacity"], settings["root."+name+".user-limit-factor"] = share, 2*share, -1
	}
	draw := strings.Fields("ranking ranking ranking ranking ranking vision vision speech speech sandbox")
	for _, trace := range harness.Glob(t, *traces) {
		dir := filepath.Join(top, filepath.Base(trace))
		writeCluster(t, filepath.Join(dir, "now"), settings)
		played, into := scenarioOf(t, readTrace(t, trace), 0.6, func(job int) string { return draw[job/20%10] }), t.TempDir()
		got := runPlan(t, planCommand(t, binary, dir, record(t, dir, played, time.Hour), "--suggest", into))
		all, unseen := got.worst()
		before, after := trueWorst(t, filepath.Join(dir, "now"), played), trueWorst(t, into, played)
		t.Logf("%s, in hours: the trace itself %.1f -> %.1f, as predicted %.1f, on the unseen days %.1f. Changes: %v",
			filepath.Base(trace), before, after, all, unseen, got.Suggestion.Changes)
		if before == 0 || after > before*2/3 {
			t.Error("that is less than a third")
		}
	}
}

// BenchmarkQuarter has 100,000 jobs in 200 leaves of equal guarantees, of which the busiest get 30 times the jobs of the idlest.
func BenchmarkQuarter(b *testing.B) {
	binary, dir := harness.BuildExporter(b), cmp.Or(*keep, b.TempDir())
	settings, parents := map[string]any{"maximum-applications": 1000000}, []string{}
	for p := range 10 {
		parent, leaves := fmt.Sprint("root.p", p), []string{}
		for l := range 20 {
			leaf := fmt.Sprint(parent, ".l", l)
			leaves = append(leaves, fmt.Sprint("l", l))
			settings[leaf+".capacity"], settings[leaf+".maximum-capacity"], settings[leaf+".user-limit-factor"] = 5, 15, 10
		}
		parents = append(parents, fmt.Sprint("p", p))
		settings[parent+".queues"], settings[parent+".capacity"], settings[parent+".maximum-capacity"] = strings.Join(leaves, ","), 10, 40
	}
	settings["root.queues"] = strings.Join(parents, ",")
	writeCluster(b, filepath.Join(dir, "now"), settings)
	file := record(b, dir, scenarioOf(b, madeUpTrace(100_000, 90*24*time.Hour), 0.7, func(job int) string {
		_, even := math.Modf(float64(job) * math.Phi)
		leaf := int(200 * even * even)
		return fmt.Sprint("root.p", leaf%10, ".l", leaf/10)
	}), 30*time.Minute)
	// A child's peak memory starts at its parent's.
	debug.FreeOSMemory()
	harness.Must(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	// Under the tight files no leaf may borrow, and many miss the objective.
	for key := range settings {
		if strings.Contains(key, ".l") && strings.HasSuffix(key, ".maximum-capacity") {
			settings[key] = 5
		}
	}
	tight := filepath.Join(dir, "tight")
	writeCluster(b, filepath.Join(tight, "now"), settings)
	objective := harness.WriteFile(b, tight, "policy.yaml", "version: 1\nqueues: {root: {wait_objective: 10m}}")
	b.Run("replay", func(b *testing.B) { measure(b, func() *exec.Cmd { return planCommand(b, binary, dir, file) }) })
	b.Run("suggest", func(b *testing.B) {
		measure(b, func() *exec.Cmd { return planCommand(b, binary, dir, file, "--suggest", b.TempDir()) })
	})
	b.Run("tight_replay", func(b *testing.B) { measure(b, func() *exec.Cmd { return planCommand(b, binary, tight, file) }) })
	b.Run("tight_suggest", func(b *testing.B) {
		measure(b, func() *exec.Cmd {
			return planCommand(b, binary, tight, file, "--suggest", b.TempDir(), "--queues.policy-file", objective)
		})
	})
}

func measure(b *testing.B, newCommand func() *exec.Cmd) {
	for b.Loop() {
		command := newCommand()
		if got := runPlan(b, command); got.Suggestion != nil {
			all, unseen := got.worst()
			b.Logf("%d changes, cut short: %t. The worst wait in hours: %.1f, and on the unseen days %.1f. Shortfalls: %+v",
				len(got.Suggestion.Changes), got.Suggestion.CutShort, all, unseen, got.Suggestion.Shortfalls)
		}
		b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "MiB")
	}
}
