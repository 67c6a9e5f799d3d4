package scheduler

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// twoQueues is root.a and root.b with half each, and no user limit, under settings that add to that or replace it.
func twoQueues(settings lab.Properties) []byte {
	all := lab.Properties{
		"resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		"user-limit-factor":   "-1", "root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50",
	}
	maps.Copy(all, settings)
	prefixed := lab.Properties{}
	for key, value := range all {
		prefixed[capacity.Prefix+key] = value
	}
	return prefixed.XML()
}

// writeCluster makes a folder with two queues, one node of 18 GiB and 18 vcores, and the given steps from line 4 on.
func writeCluster(t *testing.T, settings lab.Properties, steps string) string {
	dir := t.TempDir()
	text := "version: 1\nnodes: [{name: n, resources: {memory: 18Gi, vcores: 18}}]\nsteps:" + steps
	must(t, os.WriteFile(filepath.Join(dir, scenario.FileName), []byte(text), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, hadoopconf.CapacityFile), twoQueues(settings), 0o644))
	return dir
}

func strict(t *testing.T) Options { return Options{Refused: func(err error) { t.Error(err) }} }

func at(t *testing.T, s *Scheduler, when time.Duration) *cluster.Snapshot {
	s.RunUntil(when)
	return s.Snapshot(t.Context(), cluster.WholeCluster)
}

func TestYARN6870WholeVcoresLeaveExactFreeCapacityForEver(t *testing.T) {
	s := load(t, writeCluster(t, nil, `
- every: 1m
  until: 3h
  submit:
    application: job
    queue: a
    requests:
    - {containers: 6, runs: 30s, resources: {vcores: 2}}
    - {containers: 1, runs: 30s, resources: {vcores: 4}}
    - {containers: 2, runs: 10s, resources: {vcores: 2}}`), strict(t))
	for cycle := time.Duration(0); cycle < 3*time.Hour; cycle += time.Minute {
		wantAmounts{"root.a", unlabeled, "vcores", 18, 0, 2, 9, 18}.check(t, at(t, s, cycle))
		checkEmpty(t, at(t, s, cycle+30*time.Second))
	}
}

func TestARequestIsRoundedUpToTheMinimumAllocation(t *testing.T) {
	s := load(t, writeCluster(t, nil, `
- submit: {application: job, queue: a, requests: [{resources: {}}, {resources: {memory: 1025, vcores: 3}}]}`), strict(t))
	wantAmounts{"root.a", unlabeled, "memory", 1024 + 2048, 0, 0, 9216, 18432}.check(t, at(t, s, 0))
	wantAmounts{"root.a", unlabeled, "vcores", 1 + 3, 0, 0, 9, 18}.check(t, at(t, s, 0))
}

func TestTheDefaultCalculatorCountsMemoryAlone(t *testing.T) {
	s := load(t, writeCluster(t, lab.Properties{"resource-calculator": "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"}, `
- submit: {application: job, queue: a, requests: [{containers: 10, resources: {memory: 2Gi, vcores: 4}}]}`), strict(t))
	wantAmounts{"root.a", unlabeled, "memory", 18432, 0, 2048, 9216, 18432}.check(t, at(t, s, 0))
}

func TestQueuesAreServedByTheirDominantResource(t *testing.T) {
	// Each container takes a sixth of one resource. Four of each leave 2 GiB and 2 vcores, which is too little for
	// either.
	s := load(t, writeCluster(t, nil, `
- submit: {application: memory, queue: a, requests: [{containers: 9, resources: {memory: 3Gi, vcores: 1}}]}
- submit: {application: cpu, queue: b, requests: [{containers: 9, resources: {memory: 1Gi, vcores: 3}}]}`), strict(t))
	wantAmounts{"root.a", unlabeled, "memory", 12288, 0, 15360, 9216, 18432}.check(t, at(t, s, 0))
	wantAmounts{"root.b", unlabeled, "vcores", 12, 0, 15, 9, 18}.check(t, at(t, s, 0))
}

func TestAUserPassesTheLimitByOneContainerAtMost(t *testing.T) {
	s := load(t, writeCluster(t, lab.Properties{"root.a.user-limit-factor": "1"}, `
- submit: {application: job, queue: a, requests: [{containers: 18, resources: {}}]}`), strict(t))
	wantAmounts{"root.a", unlabeled, "vcores", 10, 0, 8, 9, 18}.check(t, at(t, s, 0))
}

func TestTheAMLimitLetsTheNextInWhenOneFinishes(t *testing.T) {
	s := load(t, writeCluster(t, nil, `
- submit: {application: job, count: 2, queue: a, master: {memory: 2Gi}, requests: [{runs: 1m, resources: {}}]}`), strict(t))
	for _, step := range []struct {
		when time.Duration
		want string
	}{{59 * time.Second, "job-1 running false, job-2 accepted true, "}, {time.Minute, "job-2 running false, "},
		{2 * time.Minute, ""}} {
		got := ""
		for _, app := range at(t, s, step.when).Applications.Value {
			got += fmt.Sprintf("%s %s %t, ", app.Name, app.State, app.HeldByAMLimit)
		}
		if got != step.want {
			t.Errorf("at %s: got %q, want %q", step.when, got, step.want)
		}
	}
}

func TestWorkStartsOverWhenItsNodeGoes(t *testing.T) {
	s := load(t, writeCluster(t, nil, `
- submit: {application: job, queue: a, requests: [{runs: 1m, resources: {}}, {resources: {vcores: 4}}]}
- {at: 50s, mark: {node: n, state: lost}}
- {at: 70s, mark: {node: n, state: running}}`), strict(t))
	wantAmounts{"root.a", unlabeled, "vcores", 0, 0, 1, 0, 0}.check(t, at(t, s, 69*time.Second))
	wantAmounts{"root.a", unlabeled, "vcores", 1, 0, 0, 9, 18}.check(t, at(t, s, 129*time.Second))
	checkEmpty(t, at(t, s, 130*time.Second))
}

func TestARefusedStepIsReportedOnceAndChangesNothing(t *testing.T) {
	dir := writeCluster(t, nil, `
- {every: 1s, until: 5s, submit: {application: lost, queue: root.c}}
- submit: {application: job, queue: a, requests: [{resources: {memory: 9Gi}}]}
- submit: {application: parent, queue: root}
- refresh: {file: next.xml}`)
	must(t, os.WriteFile(filepath.Join(dir, "next.xml"), twoQueues(lab.Properties{"root.a.capacity": "70"}), 0o644))
	var got []string
	s := load(t, dir, Options{Refused: func(err error) { got = append(got, err.Error()) }})
	wantAmounts{"root.a", unlabeled, "vcores", 0, 0, 0, 9, 18}.check(t, at(t, s, time.Minute))
	want := []string{":4: at 0s: cannot create queue root.c",
		":5: at 0s: a request of job: a container with memory=9216Mi", ":6: at 0s: root is a parent", ":7: at 0s: "}
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFaultOfTheScenarioShowsBeforeTheRun(t *testing.T) {
	for step, want := range map[string]string{
		"submit: {application: job, queue: a, master: {yarn.io/gpu: 1}}": `:4: resource "yarn.io/gpu" is not declared`,
		"refresh: {file: missing.xml}":                                   "missing.xml",
	} {
		if _, err := open(writeCluster(t, nil, "\n- {at: 1d, "+step+"}"), Options{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := open("../../../scenarios/fair", Options{}); err == nil ||
		!strings.Contains(err.Error(), "only the Capacity Scheduler") {
		t.Errorf("got %v for the Fair Scheduler", err)
	}
}

func TestSettingsThatAreNotModelledAreNamed(t *testing.T) {
	dir := writeCluster(t, lab.Properties{
		"root.a.priority": "3", "root.a.user-settings.ann.weight": "0.5", "queue-mappings": "u:ann:b",
		"from-a-later-release": "1",
		"root.b.priority":      "0", "root.b.ordering-policy": "fair", "root.b.acl_submit_applications": "*",
		"node-locality-delay": "40",
	}, "")
	var got []string
	load(t, dir, Options{Unmodelled: func(p hadoopconf.Property) {
		got = append(got,
			strings.TrimPrefix(p.Key, capacity.Prefix))
	}})
	slices.Sort(got)
	if diff := cmp.Diff([]string{"from-a-later-release", "queue-mappings", "root.a.priority",
		"root.a.user-settings.ann.weight"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheDocsListEverySettingThatIsNotModelled(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/embedded-scheduler.md")
	must(t, err)
	for _, setting := range append(ignoredForCluster(), ignoredForQueues()...) {
		key := strings.TrimPrefix(strings.TrimPrefix(setting.key, capacity.Prefix), preemptionPrefix)
		if !strings.Contains(string(page), "`"+key+"`") {
			t.Errorf("docs/reference/embedded-scheduler.md lacks %s", key)
		}
	}
}

func TestTheReportGivesWaitsAndLostWork(t *testing.T) {
	s := load(t, "../../../scenarios/preemption", strict(t))
	s.RunToEnd()
	var report strings.Builder
	must(t, s.Report().WriteText(&report))
	// root.urgent asks at 2.8 s. The round at 3 s warns two containers of 8 GiB and 2 GPUs, and the one at 3.3 s kills
	// them.
	for _, want := range []string{
		"root.batch a100 memory 16Gi 32Gi 32Gi 48 Gi-seconds 0s 0s",
		"root.batch a100 yarn.io/gpu 4 8 8 12 unit-seconds 0s 0s",
		"root.urgent a100 yarn.io/gpu 4 8 4 0 500ms 500ms",
		"root.urgent _default vcores 8 16 0 0 - -",
	} {
		if !strings.Contains(strings.Join(strings.Fields(report.String()), " "), want) {
			t.Errorf("no row %q in:\n%s", want, &report)
		}
	}
}

func TestTheReportSaysWhatItLeavesOut(t *testing.T) {
	s := load(t, writeCluster(t, nil, `
- submit: {application: job, queue: a, requests: [{containers: 100, runs: 1h, resources: {memory: 2Gi}}]}
- submit: {application: misspelt, count: 3, queue: aa}`), Options{})
	s.RunToEnd()
	var report strings.Builder
	must(t, s.Report().WriteText(&report))
	for _, want := range []string{"still waiting at the end: 91.", `had not finished: 100. A longer "duration"`,
		"missing here: 1."} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("no %q in:\n%s", want, &report)
		}
	}
}

func TestTheBuiltInClusterShowsEverythingSoonAndKeepsItUp(t *testing.T) {
	s := load(t, "../../../scenarios/builtin",
		Options{Refused: strict(t).Refused, Unmodelled: func(p hadoopconf.Property) { t.Error(p) }})
	for _, start := range []time.Duration{0, 6 * time.Hour} {
		const position = 2
		lostBefore, _ := at(t, s, start).Root.Totals.Preempted.At(position)
		seen := map[string]bool{}
		for now := start; now < start+20*time.Second; now += 5 * time.Second {
			root := at(t, s, now).Root
			lost, _ := root.Totals.Preempted.At(position)
			gpus := root.Partition("a100")
			for name, amount := range map[string]int64{
				"allocated": gpus.Allocated[position], "pending": gpus.Pending[position],
				"reserved": gpus.Reserved[position], "preempted": lost - lostBefore,
			} {
				if amount > 0 {
					seen[name] = true
				}
			}
		}
		if len(seen) != 4 || len(s.applications) > 8 {
			t.Errorf("in the 20 s after %s: GPUs were %v, and %d applications are left", start, seen,
				len(s.applications))
		}
	}
}
