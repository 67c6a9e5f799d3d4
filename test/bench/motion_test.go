//go:build integration

package bench

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// motionSteps is how many steps are recorded. Each takes the ResourceManager a minute or more.
const motionSteps = 2

// BenchmarkMotion measures one scrape that shares nothing, on the replies of a real ResourceManager that changes between
// scrapes. An iteration goes through the steps once. Peaks of memory take several iterations to settle.
func BenchmarkMotion(b *testing.B) {
	dirs := recordMotion(b)
	var steps []*replay.RM
	for _, dir := range dirs {
		step, err := replay.Load(dir)
		harness.Must(b, err)
		steps = append(steps, step)
	}
	gpus := heldGPUs(b, dirs[motionSteps])
	contenders := slices.Concat([]contender{ours(harness.BuildExporter(b), noReuse)}, peers, []contender{baseline()})
	b.Run("some_change", func(b *testing.B) {
		expectChange(b, steps, 0.05)
		measureMotion(b, steps, gpus, contenders)
	})
	b.Run("all_change", func(b *testing.B) {
		for i, step := range steps {
			step.Edit(b, "scheduler", `"maxParallelApps":2147483647`, `"maxParallelApps":`+strconv.Itoa(10_000+i))
			step.Edit(b, "jmx", `"tag.Hostname" : "`, `"tag.Hostname" : "`+strconv.Itoa(i))
		}
		expectChange(b, steps, 1)
		measureMotion(b, steps, gpus, contenders)
	})
}

// recordMotion returns a folder of replies for the large cluster, and one for each step after that.
// In each step one application in 20 is replaced, and every node reports.
func recordMotion(b *testing.B) (dirs []string) {
	top := cmp.Or(*recording, b.TempDir())
	for step := range motionSteps + 1 {
		dirs = append(dirs, filepath.Join(top, "motion", strconv.Itoa(step)))
	}
	if _, err := os.Stat(filepath.Join(dirs[motionSteps], "metrics.json")); err == nil {
		return dirs
	}
	live, size := startLarge(b), clusterSize()
	defer live.Close()
	record(b, live, dirs[0])
	replaced := (size.Applications + 19) / 20
	for step, dir := range dirs[1:] {
		var actions []scenario.Action
		for i := range replaced {
			actions = append(actions, lab.Replacement(size, step*replaced+i)...)
		}
		harness.Must(b, live.Do(b.Context(), actions...))
		record(b, live, dir)
	}
	return dirs
}

// measureMotion logs each contender's median cost. The first is this exporter, and the ratios are to the first peer.
func measureMotion(b *testing.B, steps []*replay.RM, gpus float64, contenders []contender) {
	var current atomic.Pointer[replay.RM]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	defer server.Close()
	var entrants []entrant
	for _, c := range contenders {
		entrants = append(entrants, entrant{c, server.URL})
	}
	current.Store(steps[0])
	costs := compete(b, entrants, func(round func()) {
		for b.Loop() {
			for _, step := range steps {
				current.Store(step)
				round()
			}
		}
	})
	b.ReportMetric(0, "ns/op")
	expectGPUs(b, parse(b, costs[0].body), gpus)
	var medians []time.Duration
	for i, c := range contenders {
		var cpu []time.Duration
		for rounds := range slices.Chunk(costs[i].cpu, len(steps)) {
			cpu = append(cpu, mean(rounds[1:])) // The first goes back in time.
		}
		medians = append(medians, median(cpu))
		b.Logf("%-16s %5d ms of CPU a scrape (%d to %d) %5.0f MiB at the peak %7d series", c.name, medians[i].Milliseconds(),
			slices.Min(cpu).Milliseconds(), slices.Max(cpu).Milliseconds(), costs[i].peakMiB, len(parse(b, costs[i].body)))
	}
	if len(peers) > 0 {
		b.ReportMetric(float64(medians[0])/float64(medians[1]), "cpu/peer")
		b.ReportMetric(costs[0].peakMiB/costs[1].peakMiB, "memory/peer")
	}
}

// expectChange keeps the benchmark from measuring a cluster that stands still. It compares the entries' text.
func expectChange(b *testing.B, steps []*replay.RM, least float64) {
	shares := map[string]float64{}
	for name, list := range map[string]struct{ source, start, live string }{
		"leaves":       {"scheduler", `{"type":"capacitySchedulerLeafQueueInfo"`, ""},
		"nodes":        {"nodes", `{"rack":`, ""},
		"applications": {"apps", `{"id":"application_`, `"finishedTime":0,`},
		"MBeans":       {"jmx", `"name" : "Hadoop:`, ""},
	} {
		shares[name] = 1
		var before []string
		for i, step := range steps {
			entries := strings.Split(string(step.Body(list.source)), list.start)[1:]
			entries = slices.DeleteFunc(entries, func(entry string) bool { return !strings.Contains(entry, list.live) })
			if i > 0 {
				changed := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return slices.Contains(before, entry) })
				shares[name] = min(shares[name], float64(len(changed))/float64(len(entries)))
			}
			before = entries
		}
	}
	var report []string
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		report = append(report, strconv.Itoa(int(100*shares[name]))+"% of the "+name)
	}
	b.Log("Each step changes at least", strings.Join(report, ", "))
	if changed := min(shares["leaves"], shares["nodes"], shares["applications"]); changed < least || math.IsNaN(changed) {
		b.Errorf("want at least %.0f%% of the leaves, nodes and applications", 100*least)
	}
}
