package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const checkedDir = "../../scenarios/gpu"

func runCheck(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"check"}, args...), &out, &errs)
	return status, out.String(), errs.String()
}

func TestCheckExitStatus(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", "")
	directory := func(queues string) string {
		dir := t.TempDir()
		harness.WriteFile(t, dir, "capacity-scheduler.xml", queues)
		return "--hadoop.conf-dir=" + dir
	}
	oneQueue := func(capacity string) string {
		return directory(`<configuration><property name="yarn.scheduler.capacity.root.queues" value="default"/>
			<property name="yarn.scheduler.capacity.root.default.capacity" value="` + capacity + `"/></configuration>`)
	}
	broken := replay.Start(t, "gpu-3.4.2")
	broken.Handle("scheduler", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	gpu := "--hadoop.conf-dir=" + checkedDir
	for name, test := range map[string]struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		"clean":         {[]string{oneQueue("100")}, 0, "0 errors, 0 warnings", ""},
		"warned":        {[]string{gpu}, 0, "root.prod.etl may ask for partition a100", ""},
		"refused":       {[]string{oneQueue("90")}, 1, "capacity-scheduler.xml:2: error: ", ""},
		"not XML":       {[]string{directory("<configuration>")}, 2, "", "capacity-scheduler.xml:1: not well-formed"},
		"no directory":  {[]string{"--hadoop.conf-dir=" + t.TempDir() + "/lost"}, 2, "", "cannot read the Hadoop configuration directory"},
		"a file":        {[]string{gpu + "/yarn-site.xml"}, 2, "", "is not a directory"},
		"no flag":       {nil, 2, "", "needs --hadoop.conf-dir"},
		"two sources":   {[]string{gpu, "--scenario=s.yaml", "--yarn.url=" + broken.URL}, 2, "", "choose one"},
		"no scenario":   {[]string{gpu, "--scenario=lost.yaml"}, 2, "0 errors", "lost.yaml"},
		"unknown types": {[]string{oneQueue("100"), "--scenario=" + checkedDir + "/scenario.yaml"}, 2, "0 errors", "is not declared"},
		"forbidden":     {[]string{gpu, "--yarn.url=" + broken.URL}, 2, "0 errors", "403"},
		"standby":       {[]string{gpu, "--yarn.url=" + replay.Start(t, "standby-3.4.2").URL}, 2, "0 errors", "standby"},
	} {
		t.Run(name, func(t *testing.T) {
			status, stdout, stderr := runCheck(t, test.args...)
			if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) || (test.stderr == "") != (stderr == "") {
				t.Errorf("got status %d, output %q and errors %q", status, stdout, stderr)
			}
		})
	}
}

func TestAnInterruptedCheckGivesNoVerdict(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	hung := replay.Start(t, "gpu-3.4.2")
	hung.Handle("scheduler", func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	var stdout, stderr strings.Builder
	status := run(ctx, []string{"check", "--hadoop.conf-dir=" + checkedDir, "--yarn.url=" + hung.URL}, &stdout, &stderr)
	if status != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), "interrupted") {
		t.Errorf("waiting for the cluster: got status %d, %q and %q", status, &stdout, &stderr)
	}

	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		interrupt()
		stuck := checkCommand(kingpin.New(program, ""))
		stuck.run = func(context.Context, io.Writer, io.Writer) error {
			<-t.Context().Done()
			return nil
		}
		err := stuck.runInterruptibly(ctx, io.Discard, io.Discard)
		if exit, ok := errors.AsType[*exitError](err); !ok || exit.status != 2 {
			t.Errorf("stuck in a file: got %#v", err)
		}
	})
}

func checkedAmounts(t *testing.T, args ...string) []check.Amount {
	t.Helper()
	status, stdout, stderr := runCheck(t, append(args, "--format=json")...)
	var report check.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 || len(report.Amounts) == 0 {
		t.Fatalf("got status %d, %v, output %q and errors %q", status, err, stdout, stderr)
	}
	return report.Amounts
}

// The files of a running cluster must give what Hadoop itself reports, from its live nodes and from its scenario's.
func TestCheckOfTheRunningConfigurationChangesNothing(t *testing.T) {
	for _, name := range []string{"gpu", "absolute", "mixed", "weights", "shared_label"} {
		t.Run(name, func(t *testing.T) {
			dir := "../../scenarios/" + name
			live := checkedAmounts(t, "--hadoop.conf-dir="+dir, "--yarn.url="+replay.Start(t, name+"-3.4.2").URL)
			for _, a := range live {
				if a.Guaranteed == nil || a.TodayGuaranteed == nil || *a.Guaranteed != *a.TodayGuaranteed || *a.Max != *a.TodayMax {
					t.Errorf("%s on %s changes in %s", a.Queue, a.Partition, a.Resource)
				}
			}
			for _, a := range checkedAmounts(t, "--hadoop.conf-dir="+dir, "--scenario="+dir+"/scenario.yaml") {
				if !slices.ContainsFunc(live, func(b check.Amount) bool {
					return a.Queue == b.Queue && a.Partition == b.Partition && a.Resource == b.Resource && *a.Guaranteed == *b.TodayGuaranteed && *a.Max == *b.TodayMax
				}) {
					t.Errorf("%s on %s differs from Hadoop's in %s", a.Queue, a.Partition, a.Resource)
				}
			}
		})
	}
}

func TestCheckShowsAChangeBesideToday(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(checkedDir)); err != nil {
		t.Fatal(err)
	}
	harness.WriteFile(t, dir, "core-site.xml", `<configuration><property final="true" value="50"
		name="yarn.scheduler.capacity.root.research.accessible-node-labels.a100.maximum-capacity"/></configuration>`)
	t.Setenv("HADOOP_CONF_DIR", dir)
	amounts := checkedAmounts(t, "--yarn.url="+replay.Start(t, "gpu-3.4.2").URL)
	at := slices.IndexFunc(amounts, func(a check.Amount) bool {
		return a.Queue == "root.research.train" && a.Partition == "a100" && a.Resource == "yarn.io/gpu"
	})
	// The queue's own maximum is 75% of its parent's, which goes from 16 GPUs to 8.
	if at < 0 || *amounts[at].Max != 6 || *amounts[at].TodayMax != 12 {
		t.Errorf("got row %d of %v", at, amounts)
	}
}

func TestCheckWarnsOfLimitsBelowPresentUse(t *testing.T) {
	dir, url := t.TempDir(), "--yarn.url="+replay.Start(t, "gpu-3.4.2").URL
	if err := os.CopyFS(dir, os.DirFS(checkedDir)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	// Some queues hold more than their guarantees, but that is no news.
	if _, stdout, _ := runCheck(t, url); strings.Contains(stdout, "-below-use") || !strings.Contains(stdout, "stays as it is") {
		t.Errorf("on unchanged files: got %s", stdout)
	}
	const research = "yarn.scheduler.capacity.root.research.accessible-node-labels.a100."
	harness.WriteFile(t, dir, "core-site.xml", `<configuration>
		<property final="true" value="25" name="`+research+`maximum-capacity"/>
		<property final="true" value="12.5" name="`+research+`capacity"/>
		<property final="true" value="87.5" name="`+strings.Replace(research, "research", "prod", 1)+`capacity"/></configuration>`)
	_, stdout, _ := runCheck(t, url)
	// The partition has 16 GPUs and 256 GiB. Five containers there hold 2 GPUs and 8 GiB each.
	for _, want := range []string{
		"root.research holds 10 yarn.io/gpu on partition a100, and its maximum falls to 4.",
		"root.research.train holds 40960Mi memory on partition a100, and its guarantee falls to 32768Mi.",
		"10 yarn.io/gpu against 2",
	} {
		if !strings.Contains(stdout, want) {
			t.Errorf("got %s, want %q in it", stdout, want)
		}
	}
	harness.WriteFile(t, dir, "yarn-site.xml",
		`<configuration><property name="yarn.resourcemanager.scheduler.monitor.enable" value="true"/></configuration>`)
	if _, stdout, _ := runCheck(t, url); !strings.Contains(stdout, "maximum falls to 4. The rest can be preempted") {
		t.Errorf("with preemption: got %s", stdout)
	}
}

func TestCheckOfADirectoryWithOnlyFairsFile(t *testing.T) {
	dir := t.TempDir()
	harness.WriteFile(t, dir, "fair-scheduler.xml", `<allocations><queue name="a.b"/></allocations>`)
	status, stdout, _ := runCheck(t, "--hadoop.conf-dir="+dir)
	if status != 1 || !strings.Contains(stdout, "[bad-queue-name]") || !strings.Contains(stdout, "[scheduler-not-set]") {
		t.Errorf("got status %d and %s", status, stdout)
	}
}
