//go:build integration

package plan

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	seeds     = flag.Int("seeds", 0, "slices of a trace to play. With 0, a few jobs of a fixed pattern")
	firstSeed = flag.Int("first-seed", 1, "seed of the first slice")
	span      = flag.Duration("span", 4*time.Minute, "time to which a slice is compressed")
	stagger   = flag.Bool("stagger", false, "let a slice's two nodes report half a heartbeat apart, and not in step")
	keep      = flag.String("keep", "", "folder in which to leave the ledger and the two configurations")
)

const (
	poll = 2 * time.Second
	// heartbeat is Hadoop's default for nodes.
	heartbeat = time.Second
	// A slice has two nodes of 8 GPUs, and asks for sliceLoad of them.
	sliceJobs, sliceGPUs, sliceLoad = 45, 16, 0.75
	// busyJobs make a queue a busy one.
	busyJobs = 5
)

var leaves = []string{"a", "b", "c"}

// A slice has a partition and a parent queue of its own, so that one ResourceManager plays them all side by side.
type slice struct {
	name          string
	jobs          []job
	leaves        []string
	before, after []int
}

// drawSlice compresses consecutive jobs of a trace. Run times keep their proportions, from 4 s to a quarter of the span.
func drawSlice(seed int, trace []job) slice {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	first := random.IntN(len(trace) - sliceJobs)
	s := slice{name: fmt.Sprint("s", seed), jobs: slices.Clone(trace[first : first+sliceJobs])}
	start, length := s.jobs[0].at, max(s.jobs[sliceJobs-1].at-s.jobs[0].at, 1)
	for scale, work := 1e-6, 0.0; work < sliceLoad*sliceGPUs*span.Seconds() && scale < 100; scale *= 1.02 {
		work = 0
		for i, given := range trace[first : first+sliceJobs] {
			s.jobs[i] = job{(given.at - start) / length * span.Seconds(), min(max(given.runs*scale, 4), span.Seconds()/4), min(given.gpus, 4)}
			work += s.jobs[i].runs * float64(s.jobs[i].gpus)
		}
	}
	for range s.jobs {
		s.leaves = append(s.leaves, leaves[[]int{0, 0, 1, 1, 1, 2, 2, 2, 2, 2}[random.IntN(10)]])
	}
	splits := [][]int{{50, 25, 25}, {25, 50, 25}, {25, 25, 50}, {20, 30, 50}, {40, 40, 20}, {20, 20, 60}}
	order := random.Perm(len(splits))
	s.before, s.after = splits[order[0]], splits[order[1]]
	return s
}

// fixedSlice has six jobs of 4 GPUs at once. Their queue may run two at a time before, and four after.
func fixedSlice() slice {
	return slice{name: "s0", jobs: slices.Repeat([]job{{0, 9, 4}}, 6), leaves: slices.Repeat([]string{"c"}, 6),
		before: []int{50, 20, 30}, after: []int{20, 20, 60}}
}

// writeQueues lets each leaf grow to twice its guarantee.
func writeQueues(t *testing.T, dir string, all []slice, split func(slice) []int) string {
	settings, names := map[string]any{"maximum-am-resource-percent": 1, "root.idle.capacity": 100 - 5*len(all)}, []string{"idle"}
	for _, s := range all {
		parent, on := "root."+s.name, ".accessible-node-labels."+s.name
		names = append(names, s.name)
		settings[parent+".queues"], settings[parent+".capacity"], settings[parent+".accessible-node-labels"] = strings.Join(leaves, ","), 5, s.name
		settings["root"+on+".capacity"], settings[parent+on+".capacity"] = 100, 100
		for i, share := range split(s) {
			leaf := parent + "." + leaves[i]
			settings[leaf+".capacity"], settings[leaf+".user-limit-factor"] = share, 10
			settings[leaf+on+".capacity"], settings[leaf+on+".maximum-capacity"] = share, min(2*share, 100)
		}
	}
	settings["root.queues"] = strings.Join(names, ",")
	return writeCluster(t, dir, settings)
}

// play submits the jobs in real time. It returns each queue's waits, by when the applications heard of their first worker.
// Heartbeats keep to the clock, so that the machine's load does not set their pace.
func play(t *testing.T, manager *lab.RM, all []slice, round string) map[string][]float64 {
	type submission struct {
		queue string
		at    time.Time
	}
	waiting, waited, due := map[string]submission{}, map[string][]float64{}, arrivals(all, round)
	began, latest := time.Now(), time.Duration(0)
	step := heartbeat
	if *stagger {
		step /= 2
	}
	for beat, busy := step, true; busy; beat += step {
		for ; len(due) > 0 && due[0].at < beat; due = due[1:] {
			time.Sleep(due[0].at - time.Since(began))
			waiting[due[0].Application] = submission{due[0].Queue, time.Now()}
			harness.Must(t, manager.Submit(t.Context(), due[0].Submission))
		}
		time.Sleep(beat - time.Since(began))
		latest = max(latest, time.Since(began)-beat)
		sendHeartbeats(t, manager, all, int(beat/step))
		containers, err := manager.Containers(t.Context())
		harness.Must(t, err)
		for _, c := range containers {
			if own, waits := waiting[c.Application]; waits && !c.AM {
				waited[own.queue] = append(waited[own.queue], time.Since(own.at).Seconds())
				delete(waiting, c.Application)
			}
		}
		if busy = len(due)+len(waiting)+len(containers) > 0; time.Since(began) > 5**span {
			t.Fatalf("%d jobs never started", len(waiting))
		}
	}
	t.Logf("%s: heartbeats were at most %.1f s late", round, latest.Seconds())
	return waited
}

func sendHeartbeats(t *testing.T, manager *lab.RM, all []slice, turn int) {
	if !*stagger {
		harness.Must(t, manager.Heartbeat(t.Context()))
		return
	}
	for i, s := range all {
		harness.Must(t, manager.Offer(t.Context(), fmt.Sprint(s.name, "n", (turn+i)%2)))
	}
	harness.Must(t, manager.HeartbeatApplications(t.Context()))
}

type arrival struct {
	lab.Submission
	at time.Duration
}

// arrivals has the jobs of all slices in order of time.
func arrivals(all []slice, round string) (due []arrival) {
	for _, s := range all {
		for i, own := range s.jobs {
			due = append(due, arrival{lab.Submission{Label: s.name, Exits: true, Submit: scenario.Submit{
				Application: fmt.Sprint(round, "-", s.name, "-", i), Queue: "root." + s.name + "." + s.leaves[i], User: fmt.Sprint("u", i%3),
				AM: amounts(1, 1, 0), Requests: []scenario.Containers{{Count: 1, Label: s.name,
					Resources: amounts(16*own.gpus, 2*own.gpus, own.gpus), Runs: time.Duration(own.runs * float64(time.Second))}},
			}}, time.Duration(own.at * float64(time.Second))})
		}
	}
	slices.SortStableFunc(due, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
	return due
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value / float64(len(values))
	}
	return sum
}

func TestThePredictionComesTrue(t *testing.T) {
	all, binary, dir := drawSlices(t), harness.BuildExporter(t), cmp.Or(*keep, t.TempDir())
	now := writeQueues(t, filepath.Join(dir, "now"), all, func(s slice) []int { return s.before })
	other := writeQueues(t, filepath.Join(dir, "other"), all, func(s slice) []int { return s.after })
	manager, err := lab.Start(t.Context(), lab.Options{ConfDir: now})
	harness.Must(t, err)
	defer manager.Close()
	for _, s := range all {
		harness.Must(t, manager.Apply(t.Context(), scenario.AddLabel{Name: s.name, Exclusive: true}))
		for i := range sliceGPUs / 8 {
			harness.Must(t, manager.Apply(t.Context(), scenario.Join{Name: fmt.Sprint(s.name, "n", i), Label: s.name, Resources: amounts(256, 64, 8)}))
		}
	}
	// A cold JVM cannot keep up with the heartbeats.
	warmUp := all[0]
	warmUp.jobs, warmUp.leaves = slices.Repeat([]job{{0, 0.5, 1}}, len(leaves)), leaves
	play(t, manager, []slice{warmUp}, "warm-up")
	harness.Must(t, manager.Do(t.Context()))

	file := filepath.Join(dir, "ledger.db")
	exporter := harness.StartExporter(t, binary, "--yarn.url", manager.URL, "--accounting.file", file, "--accounting.interval", poll.String())
	exporter.Scrape(t)
	before := play(t, manager, all, "before")
	harness.Eventually(t, func() error {
		if ended := exporter.Scrape(t).Select("yarn_queue_application_wait_seconds_count queue=root").Sum(); int(ended) < len(all)*len(all[0].jobs) {
			return fmt.Errorf("the exporter has seen %v jobs", ended)
		}
		return manager.Do(t.Context())
	})
	exporter.Scrape(t)
	exporter.Stop()
	harness.Must(t, manager.Refresh(t.Context(), []byte(harness.ReadFile(t, filepath.Join(other, hadoopconf.CapacityFile)))))
	after := play(t, manager, all, "after")
	truth, err := json.Marshal([]map[string][]float64{before, after})
	harness.Must(t, err)
	harness.WriteFile(t, dir, "waits.json", string(truth))

	judge(t, runPlan(t, exec.CommandContext(t.Context(), binary, "plan", "--format", "json", "--accounting.file", file,
		"--hadoop.conf-dir", now, "--compare", other)), before, after)
}

func drawSlices(t *testing.T) (all []slice) {
	if *seeds == 0 {
		return []slice{fixedSlice()}
	}
	sources := [][]job{madeUpTrace(1000, 24*time.Hour)}
	if *traces != "" {
		sources = nil
		for _, path := range harness.Glob(t, *traces) {
			sources = append(sources, readTrace(t, path))
		}
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		all = append(all, drawSlice(seed, sources[seed%len(sources)]))
	}
	return all
}

func runPlan(tb testing.TB, command *exec.Cmd) (got answer) {
	var log strings.Builder
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		tb.Fatal(err, log.String())
	}
	harness.Must(tb, json.Unmarshal(output, &got))
	return got
}

func judge(t *testing.T, predicted answer, before, after map[string][]float64) {
	near := func(got, want float64) bool { return math.Abs(got-want) <= max(0.2*want, 2*poll.Seconds()) }
	busy, changes := 0, 0
	for _, queue := range slices.Sorted(maps.Keys(after)) {
		if len(after[queue]) < busyJobs {
			continue
		}
		busy++
		// A job whose usage could not be placed has a row of its own.
		var recorded, replayed, changed float64
		for _, q := range predicted.Queues {
			if q.Queue == queue && q.Changed != nil {
				share := float64(q.Changed.Jobs) / float64(len(after[queue]))
				recorded, replayed, changed = recorded+share*q.Recorded.Mean, replayed+share*q.Replayed.Mean, changed+share*q.Changed.Mean
			}
		}
		was, is := mean(before[queue]), mean(after[queue])
		t.Logf("%-11s %2d jobs. Before: real %5.1f s, recorded %5.1f, replayed %5.1f. After: real %5.1f, predicted %5.1f",
			queue, len(after[queue]), was, recorded, replayed, is, changed)
		if !near(changed, is) {
			t.Errorf("%s: the prediction misses by more than 20%% and two polls", queue)
		}
		if !near(min(was, is), max(was, is)) {
			if changes++; (is-was)*(changed-replayed) <= 0 {
				t.Errorf("%s: the direction of the change is wrong", queue)
			}
		}
	}
	if t.Logf("%d busy queues, %d clear changes", busy, changes); len(predicted.Queues) < busy {
		t.Error("some queues were not predicted")
	}
}
