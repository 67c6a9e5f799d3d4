package main

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func runExplain(t *testing.T, args ...string) (output string, status int) {
	t.Setenv("HADOOP_CONF_DIR", "")
	var all bytes.Buffer
	status = run(t.Context(), append([]string{"explain"}, args...), &all, &all)
	return all.String(), status
}

func findApplications(t *testing.T, args ...string) []search.Row {
	t.Helper()
	output, _ := runExplain(t, append(args, "--format", "json")...)
	var found search.Result
	if err := json.Unmarshal([]byte(output), &found); err != nil {
		t.Fatal(output)
	}
	return found.Applications
}

// recordSlowJob writes ledger.db and policy.yaml. The job "nightly" waits 2 h for GPUs, and then has 4 for 3 h.
func recordSlowJob(t *testing.T, dir string) (id string) {
	const queues = "yarn.scheduler.capacity."
	harness.WriteFile(t, dir, "capacity-scheduler.xml", string(lab.Properties{
		queues + "resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		queues + "root.queues":         "etl,train", queues + "root.etl.capacity": "50", queues + "root.train.capacity": "50",
		queues + "root.etl.user-limit-factor": "2", queues + "root.train.user-limit-factor": "2",
	}.XML()))
	harness.WriteFile(t, dir, "resource-types.xml", string(lab.Properties{"yarn.resource-types": "yarn.io/gpu"}.XML()))
	harness.WriteFile(t, dir, "policy.yaml", "version: 1\ncurrency: EUR\nprices:\n  - {resource: yarn.io/gpu, per_hour: 2}\n")
	harness.WriteFile(t, dir, "scenario.yaml", `version: 1
duration: 8h
nodes: [{name: gpu, count: 2, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 4}}]
steps:
  - submit: {application: sweep, queue: root.train, requests: [{containers: 8, runs: 3h, resources: {memory: 4Gi, vcores: 1, yarn.io/gpu: 1}}]}
  - at: 1h
    submit:
      {application: nightly, user: alice, queue: root.etl, master: {memory: 1Gi, vcores: 1},
       requests: [{containers: 4, runs: 3h, resources: {memory: 4Gi, vcores: 1, yarn.io/gpu: 1}}]}
  - {at: 7h, submit: {application: oops, queue: root.etl, master: {memory: 1Gi, vcores: 1}}}
  - {at: 7h30m, kill: {application: oops}}
`)
	ledger := filepath.Join(dir, "ledger.db")
	if status, _, stderr := runSimulate(t.Context(), "--hadoop.conf-dir", dir, "--report", "--accounting.file", ledger); status != 0 {
		t.Fatal(stderr)
	}
	return findApplications(t, "--accounting.file", ledger, "--name", "NIGHT")[0].ID
}

func TestExplainAnswersFromTheLedger(t *testing.T) {
	dir := t.TempDir()
	id, ledger := recordSlowJob(t, dir), filepath.Join(dir, "ledger.db")
	forgetful, broken := replay.Start(t, "../endings/refused-acl"), replay.Start(t, "../endings/refused-acl")
	broken.Handle("info", http.NotFound)
	for note, more := range map[string][]string{"": nil, "has forgotten it": {"--yarn.url", forgetful.URL}, "gave none": {"--yarn.url", broken.URL}} {
		output, _ := runExplain(t, append(more, id, "--accounting.file", ledger, "--queues.policy-file", filepath.Join(dir, "policy.yaml"), "--format", "json")...)
		var answer explain.Explanation
		if json.Unmarshal([]byte(output), &answer) != nil || answer.Outcome == nil || answer.Outcome.Cause != "succeeded" ||
			*answer.Used.Cost != 4*3*2 || !strings.Contains(output, "for containers, behind root.train") || !strings.Contains(output, note) {
			t.Errorf("got %s", output)
		}
	}
	killed := findApplications(t, "--accounting.file", ledger, "--state", "unsuccessful")
	if len(killed) != 1 || killed[0].Name != "oops" || killed[0].State != "killed" || killed[0].Cause != "killed_by_user" {
		t.Errorf("got %+v", killed)
	}
	if output, status := runExplain(t, "application_1_0001", "--accounting.file", ledger); status != 0 || !strings.Contains(output, "ledger has no") {
		t.Errorf("got %d, %s", status, output)
	}
	if output, status := runExplain(t, id, "--accounting.file", ledger+".typo"); status != 1 || !strings.Contains(output, "ledger.db.typo") {
		t.Errorf("got %d, %s", status, output)
	}
}

func TestExplainFindsApplications(t *testing.T) {
	url := replay.Start(t, "../endings/report-tags-and-real-user").URL
	for flags, want := range map[string]string{
		"--tag userid=bob": "0021", "--tag userid": "", "--user hive": "0021 0020", "--name hive-1": "0020", "--tag DAG:billing --to 2026-12-31": "0023",
		"--cause lifetime": "0014", "short --state killed": "0014", "--user hive --limit 1": "0021", "--from 2027-01-01 --state ended": "",
	} {
		var got []string
		for _, row := range findApplications(t, append(strings.Fields(flags), "--yarn.url", url)...) {
			got = append(got, row.ID[len(row.ID)-4:])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s finds %v, want %s", flags, got, want)
		}
	}
	for flags, want := range map[string]string{
		"--cause oom": "physical_memory", "--state done": "succeeded", "--from yesterday": "2027-01-31", "": "give an application id",
		"--from 2027-01-02 --to 2027-01-01": "ends before", "application_1_1 --user ann": "not both",
	} {
		if output, status := runExplain(t, append(strings.Fields(flags), "--yarn.url", url)...); status != exitUsage || !strings.Contains(output, want) {
			t.Errorf("%s gives %d, %s", flags, status, output)
		}
	}
}

// The figures are the sums of the recordings' memorySeconds and vcoreSeconds.
func TestTheRecordedEndingsAreReportedByCauseAndTag(t *testing.T) {
	type figures struct{ jobs, mebibyteSeconds, vcoreSeconds float64 }
	for _, c := range []struct {
		recording, by string
		want          map[string]figures
	}{
		{"report-failures-by-cause", "cause", map[string]figures{
			"exit_code": {2, 2313 + 2401, 17 + 18}, "command_not_found": {1, 2121, 15}, "not_unregistered": {3, 1953 + 4345 + 4273, 15 + 33 + 33},
			"signal": {2, 2112 + 2149, 15 + 16}, "localization": {2, 1836 + 1802, 13 + 14}, "am_timeout": {1, 5030, 38},
		}},
		{"report-tags-and-real-user", "tag:userid", map[string]figures{"alice": {1, 22627, 8}, "bob": {1, 20779, 8}}},
		{"report-tags-and-real-user", "tag:project", map[string]figures{"churn": {1, 18754, 6}}},
		{"report-tags-and-real-user", "tag:dag", map[string]figures{"billing": {1, 17306, 6}}},
		{"report-tags-and-real-user", "queue", map[string]figures{"": {3, 0, 0}, "default": {}}},
	} {
		stdout, stderr, _ := runReport(t, "--yarn.url", replay.Start(t, "../endings/"+c.recording).URL,
			"--by", c.by, "--from", "2026-12-31", "--to", "2026-12-31", "--format", "json")
		var report struct{ Rows []map[string]any }
		if err := json.Unmarshal([]byte(stdout), &report); err != nil {
			t.Fatal(stdout, stderr)
		}
		got := map[string]figures{}
		for _, row := range report.Rows {
			key, _ := row[c.by].(string)
			seconds := row["resource_seconds"].(map[string]any)
			got[key] = figures{row["jobs"].(float64), math.Round(seconds["memory"].(float64) / (1 << 20)), math.Round(seconds["vcores"].(float64))}
		}
		for key, want := range c.want {
			if got[key] != want {
				t.Errorf("by %s, %q has %v, want %v", c.by, key, got[key], want)
			}
		}
	}
}
