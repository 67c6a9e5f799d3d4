package main

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// retainingRM has three applications from 2 March 2026, each with 1 GiB for an hour, and some GPU-hours.
func retainingRM(t *testing.T) *replay.RM {
	const noon = 1772452800000
	var infos []string
	for i, app := range []struct{ user, queue, status string }{
		{"=cmd|' /C calc'!A0", "root.prod.etl", "SUCCEEDED"}, {"00123", "root.prod.serve", "FAILED"},
		{"a,\"b\"\n", "root.research.train", "KILLED"},
	} {
		infos = append(infos, fmt.Sprintf(`{"id":"application_1_%04d","user":%q,"queue":%q,"state":"FINISHED","finalStatus":%q,`+
			`"startedTime":%d,"launchTime":%d,"finishedTime":%d,"memorySeconds":3686400,"vcoreSeconds":3600,`+
			`"resourceSecondsMap":{"entry":[{"key":"yarn.io/gpu","value":%d}]}}`,
			i, app.user, app.queue, app.status, noon-i*10_000, noon, noon+3_600_000, (i+1)*3600))
	}
	rm := replay.Start(t, "gpu-3.4.2")
	rm.SetBody("apps", `{"apps":{"app":[`+strings.Join(infos, ",")+`]}}`)
	return rm
}

func runReport(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, log strings.Builder
	status = run(t.Context(), append([]string{"report"}, args...), &out, &log)
	return out.String(), log.String(), status
}

func TestReportFromALedgerAndFromTheResourceManager(t *testing.T) {
	rm, dir := retainingRM(t), t.TempDir()
	file := filepath.Join(dir, "ledger.db")
	series, _, _ := runOnce(t, "--yarn.url", rm.URL, "--accounting.file", file, "--accounting.retention=0")
	series.Expect(t, harness.Expected{"yarn_accounting_ledger_up": 1})
	teams := harness.WriteFile(t, dir, "policy.yaml", "version: 1\nqueues:\n  root.prod: {team: data}\n")

	for _, source := range [][]string{{"--accounting.file", file}, {"--accounting.file", file, file}, {"--yarn.url", rm.URL}} {
		for by, want := range map[string][]string{
			"user": {"'00123 1 2 1 1 0 10", "'=cmd|' /C calc'!A0 1 1 1 0 0 0", `a,"b"\n 1 3 1 0 1 20`},
			"team": {" 1 3 1 0 1 20", "data 2 3 2 1 0 5"},
		} {
			stdout, stderr, status := runReport(t, append(source,
				"--to=2026-03-02", "--format=csv", "--by", by, "--queues.policy-file", teams)...)
			records, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
			if err != nil || status != 0 || !strings.HasPrefix(stderr, "Gap from 2026-03-01 00:00:00 to 2026-03-03 00:00:00: No ledger") {
				t.Fatalf("%v: status %d, %v\n%s", source, status, err, stderr)
			}
			var got []string
			for _, r := range records {
				got = append(got, strings.Join([]string{r[0], r[1], r[4], r[9], r[10], r[11], r[12]}, " "))
			}
			header := by + " memory_gib_hours yarn.io/gpu_hours jobs failed killed wait_median_seconds"
			if diff := cmp.Diff(append([]string{header}, want...), got); diff != "" {
				t.Errorf("%v by %s:\n%s", source, by, diff)
			}
		}
	}
	table, _, _ := runReport(t, "--accounting.file", file, "--from=2026-03-02", "--by=application")
	if !strings.Contains(table, `a,"b"\n`) || !strings.Contains(strings.Join(strings.Fields(table), " "), "(total) - - - 3.000 3.000 0.000 6.000") {
		t.Errorf("got\n%s", table)
	}
}

func TestReportSaysWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	notes := harness.WriteFile(t, dir, "notes.txt", strings.Repeat("notes ", 100))
	for args, want := range map[string]string{
		"":                                    "needs --accounting.file or --yarn.url",
		"--current-teams":                     "--current-teams needs --queues.policy-file",
		"--from=2026-02-30":                   `--from is "2026-02-30"`,
		"--from=2026-02-02 --to=2026-02-01":   "is after --to",
		"--accounting.file=" + dir + "/no.db": "no such file",
		"--accounting.file=" + dir:            "not a ledger",
		"--accounting.file=" + notes:          "not a ledger",
		"--yarn.url=" + replay.Start(t, "standby-3.4.2").URL: "standby",
	} {
		if stdout, stderr, status := runReport(t, strings.Fields(args)...); status == 0 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %q, %q", args, status, stdout, stderr)
		}
	}
}

func TestAJobWithAHugeNameIsBilled(t *testing.T) {
	rm, file := retainingRM(t), filepath.Join(t.TempDir(), "ledger.db")
	rm.Edit(t, "apps", `"user":"00123"`, `"user":"ann","name":"`+strings.Repeat("n", 9<<20)+`"`)
	runOnce(t, "--yarn.url", rm.URL, "--accounting.file", file, "--accounting.retention=0")
	stdout, stderr, _ := runReport(t, "--accounting.file", file, "--to=2026-03-02", "--format=csv", "--by=application")
	if !strings.Contains(stdout, "\napplication_1_0001,"+strings.Repeat("n", 300)+"...,ann,root.prod.serve,1,") {
		t.Errorf("got %.2000s\n%s", stdout, stderr)
	}
}
