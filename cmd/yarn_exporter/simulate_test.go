package main

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func runSimulate(ctx context.Context, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(ctx, append([]string{"simulate"}, args...), &out, &errs)
	return status, out.String(), errs.String()
}

func TestSimulateOncePrintsTheEndOfACycle(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	status, stdout, stderr := runSimulate(t.Context(), "--once")
	series, err := harness.Parse(stdout)
	if status != 0 || err != nil || !strings.Contains(stderr, "values are simulated") ||
		strings.Contains(stderr, "level=warn") {
		t.Fatalf("status %d, %v:\n%s", status, err, stderr)
	}
	// The next cycle's training has just begun: each node fits one container of 4 GPUs beside the 2 that serve.
	const train = " queue=root.research.train partition=a100 resource=yarn.io/gpu"
	series.Expect(t, harness.Expected{
		"yarn_scheduler_info scheduler=embedded": 1, "yarn_queue_guaranteed_resources" + train: 12,
		"yarn_queue_allocated_resources" + train: 16, "yarn_queue_reserved_resources" + train: 8,
		"yarn_queue_pending_resources" + train:                           8,
		"yarn_queue_wait_reason_info queue=root.sandbox reason=zero_max": 1,
	})
}

func TestSimulateServesAsTimePasses(t *testing.T) {
	address := harness.FreeAddress(t)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan int)
	go func() {
		status, _, _ := runSimulate(ctx, "--scenario=../../scenarios/gpu/scenario.yaml",
			"--web.listen-address="+address)
		ended <- status
	}()
	harness.Eventually(t, func() error {
		text, err := harness.Get(ctx, "http://"+address+"/metrics")
		if err != nil {
			return err
		}
		series, err := harness.Parse(text)
		if err != nil {
			return err
		}
		return series.Check(harness.Expected{"yarn_queue_reserved_resources queue=root.research.etl " +
			"partition=_default resource=yarn.io/gpu": 2})
	})
	if stop(); <-ended != 0 {
		t.Error("it did not stop cleanly")
	}
}

func TestSimulateSaysWhatItDidAndWhatIsWrong(t *testing.T) {
	const gpu = "--hadoop.conf-dir=../../scenarios/gpu"
	dir := t.TempDir()
	harness.WriteFile(t, dir, "capacity-scheduler.xml", `<configuration><property name="yarn.scheduler.capacity.root.queues" value="a"/>
		<property name="yarn.scheduler.capacity.root.a.capacity" value="100"/>
		<property name="yarn.scheduler.capacity.root.a.priority" value="5"/></configuration>`)
	stray := "--scenario=" + harness.WriteFile(t, dir, "stray.yaml",
		"version: 1\nsteps:\n- submit: {application: x, queue: b}")
	for name, test := range map[string]struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		"report":       {[]string{gpu, "--report"}, 0, "~PEAK USE", ""},
		"refused step": {[]string{stray, "--once"}, 0, "yarn_up 1", "stray.yaml:3: at 0s: there is no queue b"},
		"not modelled": {[]string{stray, "--once"}, 0, "yarn_up 1", "key=yarn.scheduler.capacity.root.a.priority"},
		"no scenario":  {[]string{"--hadoop.conf-dir=" + dir}, 1, "", "with --scenario FILE"},
		"bad scenario": {[]string{gpu, "--scenario=" + harness.WriteFile(t, dir, "bad.yaml", "version: 1\nnode: []")},
			1, "", `bad.yaml:2: a scenario has the unknown key "node"`},
		"no queues": {[]string{stray, "--hadoop.conf-dir=" + t.TempDir()}, 1, "",
			"capacity-scheduler.xml does not exist"},
		"bad flag": {[]string{"--report", "--queues.include=("}, 1, "", "--queues.include"},
	} {
		status, stdout, stderr := runSimulate(t.Context(), test.args...)
		if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: status %d\n%.300s\n%s", name, status, stdout, stderr)
		}
	}
}

func TestAnInterruptedSimulationPrintsNoFigures(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if status, stdout, stderr := runSimulate(ctx, "--once"); status != 1 || stdout != "" ||
		!strings.Contains(stderr, "interrupted") {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
}

func TestProgressMakesWayForTheLog(t *testing.T) {
	for terminal, want := range map[bool]string{true: eraseLine + "Simulated 6h of 1d (25%)" + eraseLine + "a warning\n", false: "a warning\n"} {
		var screen strings.Builder
		bar := &progress{log: &screen, terminal: terminal}
		bar.show(6*time.Hour, 24*time.Hour)
		if _, err := bar.Write([]byte("a warning\n")); err != nil {
			t.Fatal(err)
		}
		if bar.clear(); screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	}
}
