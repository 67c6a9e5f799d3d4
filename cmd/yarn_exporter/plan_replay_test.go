package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/plan"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// Every six hours, root.a gets four jobs that take 2 GPUs for an hour. With room for one, they wait 0, 1, 2 and 3 hours.
const fourAtOnce = `version: 1
duration: 71h
nodes: [{name: n, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}]
steps:
  - {every: 6h, submit: {application: a, count: 4, queue: root.a, master: {memory: 1Gi, vcores: 1},
      requests: [{runs: 1h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 2}}]}}
`

// A job of root.b that needs 6 GPUs, a minute after those.
const sixAfterThem = `  - {at: 1m, every: 6h, submit: {application: b, queue: root.b, requests: [{runs: 1h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 6}}]}}
`

const quarterForA = "root.queues=a,b root.a.capacity=25 root.a.maximum-capacity=25 root.a.user-limit-factor=9 root.b.capacity=75 "

// plannedFiles writes Hadoop's files. A later setting wins, and those that start with "yarn." go to yarn-site.xml.
func plannedFiles(t *testing.T, settings string) string {
	dir, queues, site := t.TempDir(), "", ""
	for setting := range strings.FieldsSeq("resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator " + settings) {
		key, value, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(key, "yarn.") {
			site += fmt.Sprintf("<property name=%q value=%q/>", key, value)
		} else {
			queues += fmt.Sprintf("<!-- %s --><property><name>yarn.scheduler.capacity.%[1]s</name><value>%s</value></property>\n", key, value)
		}
	}
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, "<configuration>\n"+queues+"</configuration>")
	harness.WriteFile(t, dir, hadoopconf.YarnSiteFile, "<configuration>"+site+"</configuration>")
	harness.WriteFile(t, dir, hadoopconf.ResourceTypesFile, `<configuration><property name="yarn.resource-types" value="yarn.io/gpu"/></configuration>`)
	return dir
}

type plannedWaits struct {
	Jobs      int
	Mean      float64            `json:"wait_mean_seconds"`
	P95       float64            `json:"wait_p95_seconds"`
	MeanRange [2]float64         `json:"wait_mean_range_seconds"`
	Preempted map[string]float64 `json:"preempted_seconds"`
}

type plannedQueue struct {
	Queue, Effect               string
	Recorded, Replayed, Changed plannedWaits
}

type plannedAnswer struct {
	Warnings, Findings []string
	Queues             []plannedQueue
	Partitions         []struct {
		Replayed map[string]float64 `json:"replayed_utilization"`
		Changed  map[string]float64 `json:"changed_utilization"`
		Cost     float64            `json:"added_cost"`
	}
	Suggestion struct {
		Changes    []struct{ Key, New string }
		Gains      bool
		Shortfalls []struct {
			Nodes int `json:"nodes_needed"`
		}
	}
	status int
	log    string
}

// planner has the ledger of a scenario, and the files that it was played under.
type planner struct {
	t         *testing.T
	file, dir string
}

func newPlanner(t *testing.T, settings, played string) planner {
	return plannerOf(t, plannedFiles(t, settings), played)
}

func plannerOf(t *testing.T, dir, played string) planner {
	p := planner{t, filepath.Join(t.TempDir(), "ledger.db"), dir}
	var log bytes.Buffer
	if run(t.Context(), []string{"simulate", "--report", "--hadoop.conf-dir", p.dir, "--accounting.file", p.file,
		"--scenario", harness.WriteFile(t, t.TempDir(), "s.yaml", played)}, &log, &log) != 0 {
		t.Fatal(&log)
	}
	return p
}

func (p planner) under(dir string) planner { return planner{p.t, p.file, dir} }

func (p planner) ask(policy string, flags ...string) (got plannedAnswer) {
	var stdout, stderr bytes.Buffer
	got.status = run(p.t.Context(), append([]string{"plan", "--format=json", "--accounting.file", p.file, "--hadoop.conf-dir", p.dir,
		"--queues.policy-file", harness.WriteFile(p.t, p.t.TempDir(), "policy.yaml", "version: 1\n"+policy)}, flags...), &stdout, &stderr)
	if got.log = stderr.String(); stdout.Len() > 0 {
		harness.Must(p.t, json.Unmarshal(stdout.Bytes(), &got))
	}
	return got
}

func (a plannedAnswer) expect(t *testing.T, holds bool, texts ...string) {
	t.Helper()
	for _, text := range texts {
		holds = holds && strings.Contains(fmt.Sprint(a.Warnings, a.Findings, a.log), text)
	}
	if !holds {
		t.Errorf("got %+v, want also %q", a, texts)
	}
}

func TestAReplayGivesTheRecordedWaitsAndAChangeOthers(t *testing.T) {
	p := newPlanner(t, quarterForA, fourAtOnce+sixAfterThem)
	got := p.ask("", "--compare", plannedFiles(t, quarterForA+"root.a.maximum-capacity=50"))
	a, b := got.Queues[0], got.Queues[1]
	got.expect(t, a.Recorded.Mean == 5400 && a.Replayed.Mean == 5400 && a.Replayed.P95 == 3*3600 && a.Replayed.Jobs == 48, "comes close")
	// Two of a's start at once. b reserves the node, and gets it after an hour. The other two then take turns beside it.
	got.expect(t, b.Replayed.P95 == 0 && b.Changed.P95 == 3540 && a.Changed.Mean == 2700, "Winners: root.a. Losers: root.b.")

	got = p.ask("prices: [{resource: yarn.io/gpu, per_hour: 2}]", "--add-nodes", "default=1")
	use := got.Partitions[0]
	// Twelve rounds of 14 GPU-hours.
	got.expect(t, got.Queues[0].Changed.Mean == 1800 && use.Cost == 8*2*71 &&
		math.Abs(use.Replayed["yarn.io/gpu"]-12*14.0/8/71) < 1e-3 && math.Abs(use.Changed["yarn.io/gpu"]-12*14.0/16/71) < 1e-3)

	got = p.ask("", "--compare", plannedFiles(t, quarterForA+"root.a.maximum-capacity=100 yarn.resourcemanager.scheduler.monitor.enable=true "+
		"yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round=1"))
	got.expect(t, got.Queues[0].Changed.Preempted["yarn.io/gpu"] > 0 && len(got.Queues[0].Replayed.Preempted) == 0)
}

func TestAReplayFollowsTheNodesAndJobsThatNeverRan(t *testing.T) {
	p := newPlanner(t, quarterForA, fourAtOnce+`  - {at: 35h, join: {name: late, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}}
  - {at: 41h, submit: {application: huge, queue: root.a, user: eve, requests: [{resources: {memory: 1Gi, vcores: 1, yarn.io/gpu: 8}}]}}
  - {at: 41h30m, kill: {application: huge}}
  - {at: 59h, mark: {node: late, state: shutdown}}
`)
	got := p.ask("")
	// Eight rounds on one node, four on two, and the job that gave up.
	want := (8*6 + 4*2 + 0.5) * 3600 / 49
	got.expect(t, math.Abs(got.Queues[0].Recorded.Mean-want) < 1 && math.Abs(got.Queues[0].Replayed.Mean-want) < 1)
}

func TestAReplayKeepsARequestThatAJobDidWithout(t *testing.T) {
	const onX = "yarn.node-labels.enabled=true root.queues=a root.a.capacity=100 root.accessible-node-labels.x.capacity=100 root.a.accessible-node-labels.x.capacity=100 "
	p := newPlanner(t, onX+"root.a.user-limit-factor=9", `version: 1
duration: 10h
nodes: [{name: n, resources: {memory: 256Gi, vcores: 64}}]
labels: [{name: x}]
steps:
  - join: {name: g, label: x, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}
  - submit: {application: hog, queue: root.a, requests: [{label: x, runs: 9h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 8}}]}
  - {at: 1h, submit: {application: both, queue: root.a, master: {memory: 1Gi, vcores: 1},
      requests: [{resources: {memory: 8Gi, vcores: 1}}, {label: x, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 4}}]}}
  - {at: 3h, kill: {application: both}}
`)
	got := p.ask("", "--add-nodes", "x=1")
	// Today it ends without its GPUs. With another node it has the four for its two hours.
	x := got.Partitions[1]
	got.expect(t, math.Abs(x.Replayed["yarn.io/gpu"]-72.0/80) < 1e-3 && math.Abs(x.Changed["yarn.io/gpu"]-(72.0+8)/160) < 1e-3, "comes close")
}

func TestAReplaySaysFirstWhereItCannotBeTrusted(t *testing.T) {
	p := newPlanner(t, quarterForA, fourAtOnce+sixAfterThem)
	got := p.under(plannedFiles(t, quarterForA+"root.a.maximum-capacity=100")).ask("")
	got.expect(t, strings.Contains(got.Warnings[0], "differ much from the recorded ones in root.a"))
	got = p.under(plannedFiles(t, quarterForA+"root.a.priority=3 queue-mappings=u:%user:a")).ask("")
	got.expect(t, strings.Contains(got.Warnings[0], "Not modelled: yarn.scheduler.capacity.root.a.priority") && !strings.Contains(got.Warnings[1], "mapp"))
	got = p.ask("", "--compare", plannedFiles(t, "root.queues=a root.a.capacity=100"))
	got.expect(t, got.Queues[1].Changed.Jobs == 0, "would reject 12 jobs of root.b", "Losers: root.b")
	got = p.under(plannedFiles(t, "root.queues=c root.c.capacity=100")).ask("", "--add-nodes", "_default=1")
	got.expect(t, strings.Count(fmt.Sprint(got.Warnings), "would reject") == 1 && !strings.Contains(fmt.Sprint(got.Findings), "difference"), "no jobs that can be replayed")

	fair := p.under(plannedFiles(t, "yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"))
	got = fair.ask("")
	got.expect(t, got.status == 0 && got.Queues[0].Recorded.Jobs == 48, "only the Capacity Scheduler")
	got = fair.ask("", "--add-nodes", "_default=1")
	got.expect(t, got.status == 1 && got.Queues[0].Recorded.Jobs == 48, "only the Capacity Scheduler")
	for flags, want := range map[string]string{
		"--add-nodes=a100=1": `no node in a partition "a100". It has _default`, "--add-nodes=_default=0": "from 1 to", "--add-nodes=2": "as in _default=2",
		"--suggest=" + p.dir: "is not empty", "--suggest=x --compare=y": "either", "--compare=nowhere": "--compare: cannot read",
	} {
		got = p.ask("", strings.Fields(flags)...)
		got.expect(t, got.status != 0 && len(got.Queues) == 0, want)
	}
	got = newPlanner(t, quarterForA, strings.Replace(fourAtOnce, "71h", "5h", 1)).ask("", "--suggest", t.TempDir())
	got.expect(t, got.status == 1, "too short for a suggestion: it has 4 jobs")
}

func TestASuggestionChangesFewValuesInEveryMode(t *testing.T) {
	const amounts = "[memory=%d,vcores=%d,yarn.io/gpu=%d]"
	for name, settings := range map[string]string{
		"maximum": quarterForA,
		// A user gets no more than the guarantee.
		"percentages": "root.queues=a,b root.a.capacity=15 root.b.capacity=85",
		"weights":     "root.queues=a,b root.a.capacity=1w root.b.capacity=6w",
		"amounts":     fmt.Sprintf("root.queues=a,b root.a.capacity="+amounts+" root.b.capacity="+amounts, 32768, 8, 1, 229376, 56, 7),
	} {
		t.Run(name, func(t *testing.T) {
			p, into := newPlanner(t, settings, fourAtOnce), filepath.Join(t.TempDir(), "new")
			got := p.ask("queues: {root.a: {wait_objective: 61m}}", "--suggest", into)
			got.expect(t, got.Suggestion.Gains && len(got.Suggestion.Changes) <= 2 && got.Queues[0].Changed.P95 <= 3600, "Every wait objective is met")
			want := harness.ReadFile(t, filepath.Join(p.dir, hadoopconf.CapacityFile))
			for _, change := range got.Suggestion.Changes {
				want = regexp.MustCompile("("+change.Key+"</name><value>)[^<]*").ReplaceAllString(want, "${1}"+change.New)
			}
			if written := harness.ReadFile(t, filepath.Join(into, hadoopconf.CapacityFile)); written != want {
				t.Errorf("wrote %s", written)
			}
			if status, stdout, _ := runCheck(t, "--hadoop.conf-dir", into); status != 0 {
				t.Error(stdout)
			}
			again := p.ask("", "--compare", into)
			again.expect(t, again.Queues[0].Changed.Mean == got.Queues[0].Changed.Mean)
		})
	}
}

func TestASuggestionSparesACriticalQueueAndCountsTheNodesInstead(t *testing.T) {
	p, into := newPlanner(t, quarterForA, fourAtOnce+sixAfterThem), t.TempDir()
	got := p.ask("queues: {root.a: {wait_objective: 1m}, root.b: {class: critical}}", "--suggest", into)
	// A quarter of four nodes holds all four jobs.
	written, _ := os.ReadDir(into)
	got.expect(t, len(written) == 0 && got.Suggestion.Shortfalls[0].Nodes == 3, "no suggestion", "makes a critical queue worse", "3 nodes")

	// Here the critical queue's work begins on the days that the search does not see.
	got = newPlanner(t, quarterForA, fourAtOnce+strings.Replace(sixAfterThem, "1m", "60h1m", 1)).ask("queues: {root.b: {class: critical}}", "--suggest", into)
	got.expect(t, len(got.Suggestion.Changes) == 0, "makes a critical queue worse")
}

func TestASuggestionThatFitsOnlyThePastSaysSo(t *testing.T) {
	later := "  - {at: 30h, every: 2h, submit: {application: b, queue: root.b, requests: [{runs: 1h, resources: {memory: 1Gi, vcores: 1}}]}}\n"
	got := newPlanner(t, quarterForA, strings.Replace(fourAtOnce, "every: 6h", "every: 6h, until: 24h", 1)+later).ask("", "--suggest", t.TempDir())
	got.expect(t, len(got.Suggestion.Changes) == 1 && !got.Suggestion.Gains, "gains nothing")
}

// search asks for a suggestion, as the command would, after a change to the question.
func (p planner) search(ctx context.Context, into string, change func(*plan.Question)) (*plan.Plan, error) {
	flags := replayFlags{confDir: p.dir, suggest: into}
	question, err := flags.question()
	harness.Must(p.t, err)
	file, err := ledger.Open(ctx, p.file)
	harness.Must(p.t, err)
	defer file.Close()
	reader, err := ledger.NewReader(ctx, []*ledger.Ledger{file})
	harness.Must(p.t, err)
	objectives, err := policy.Load(harness.WriteFile(p.t, p.t.TempDir(), "policy.yaml", "version: 1\nqueues: {root.a: {wait_objective: 1m}}"))
	harness.Must(p.t, err)
	made, err := plan.New(ctx, reader, plan.Latest(reader.Contents, time.UTC), objectives, time.Now())
	harness.Must(p.t, err)
	question.Progress = func(string, float64) {}
	change(&question)
	return made, made.Replay(ctx, question)
}

func TestAnInterruptedSearchWritesNothing(t *testing.T) {
	into := filepath.Join(t.TempDir(), "new")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := newPlanner(t, quarterForA, fourAtOnce).search(ctx, into, func(question *plan.Question) {
		question.Progress = func(doing string, _ float64) {
			if doing == "Searching" {
				interrupt()
			}
		}
	})
	if _, missing := os.Stat(into); !errors.Is(err, context.Canceled) || missing == nil {
		t.Errorf("got %v, and of the folder %v", err, missing)
	}
}

func TestASearchThatRunsOutOfTimeClaimsNothing(t *testing.T) {
	made, err := newPlanner(t, quarterForA, fourAtOnce).search(t.Context(), t.TempDir(), func(question *plan.Question) { question.Deadline = time.Now() })
	harness.Must(t, err)
	got := plannedAnswer{Warnings: made.Warnings, Findings: made.Findings}
	got.expect(t, made.Suggestion.Folder == "", "The search ran out of time", "nothing better in the time that it had", "Try --add-nodes _default=N")
}

func TestASearchThatRunsOutOfTimeGivesWhatItHasFound(t *testing.T) {
	p, into := newPlanner(t, quarterForA, fourAtOnce), t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		made, err := p.search(t.Context(), into, func(question *plan.Question) {
			// The time is up when the first replays of the search have ended.
			question.Progress = func(doing string, _ float64) {
				if doing == "Searching" {
					time.Sleep(searchTime)
				}
			}
		})
		harness.Must(t, err)
		got := plannedAnswer{Warnings: made.Warnings, Findings: made.Findings}
		got.expect(t, *made.Queues[0].Changed.P95 == 0, "The search ran out of time", "The suggestion changes 1 setting")
	})
}
