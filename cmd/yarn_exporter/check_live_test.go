package main

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// editedCopy overrides some of the recorded cluster's keys, each given as key=value.
func editedCopy(t *testing.T, settings ...string) string {
	dir, site := t.TempDir(), "<configuration>"
	harness.Must(t, os.CopyFS(dir, os.DirFS(checkedDir)))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		site += `<property final="true" name="yarn.scheduler.capacity.` + key + `" value="` + value + `"/>`
	}
	harness.WriteFile(t, dir, "core-site.xml", site+"</configuration>")
	return "--hadoop.conf-dir=" + dir
}

func TestCheckLeadsWithWhatChanges(t *testing.T) {
	url := "--yarn.url=" + replay.Start(t, "gpu-3.4.2").URL
	dir := editedCopy(t, "root.research.train.accessible-node-labels.a100.maximum-capacity=100", "root.research.train.user-limit-factor=7")
	_, brief, _ := runCheck(t, url, dir)
	_, whole, _ := runCheck(t, url, dir, "--all")
	const rows = "\nroot"
	if !strings.HasPrefix(brief, "Settings that change:\n  root.research.train.user-limit-factor: ") ||
		strings.Count(brief, rows) != 4 || !strings.Contains(brief, "--all lists them") {
		t.Errorf("want the setting, and a row for each of the four resources:\n%s", brief)
	}
	if strings.Count(whole, rows) < 20 || strings.Contains(whole, "--all lists them") {
		t.Errorf("want every row:\n%s", whole)
	}
	for _, name := range []string{"gpu", "absolute", "mixed", "weights", "shared_label", "am_limit", "preemption"} {
		_, stdout, _ := runCheck(t, "--hadoop.conf-dir=../../scenarios/"+name, "--yarn.url="+replay.Start(t, name+"-3.4.2").URL)
		if !strings.HasPrefix(stdout, "Every guarantee and maximum stays as it is.") {
			t.Errorf("%s, unchanged:\n%s", name, stdout)
		}
	}
	for _, release := range []string{"2.10.2", "3.1.1", "3.2.4", "3.3.6", "3.5.0"} {
		if _, stdout, _ := runCheck(t, editedCopy(t), "--yarn.url="+replay.Start(t, "gpu-"+release).URL); strings.Contains(stdout, " -> ") {
			t.Errorf("%s, unchanged:\n%s", release, stdout)
		}
	}
}

// None of these changes an amount. A setting that children inherit is listed once.
func TestCheckListsTheSettingsThatChange(t *testing.T) {
	url := "--yarn.url=" + replay.Start(t, "gpu-3.4.2").URL
	for edit, change := range map[string]string{
		"root.max-parallel-apps=9":                                                    "(not set) -> 9",
		"root.prod.etl.max-parallel-apps=2":                                           "(not set) -> 2",
		"root.prod.accessible-node-labels=a100,t4":                                    "a100 -> a100,t4",
		"root.prod.serve.default-node-label-expression=a100":                          "(not set) -> a100",
		"root.prod.serve.accessible-node-labels.a100.maximum-am-resource-percent=0.5": "0.1 -> 0.5",
		"root.prod.etl.maximum-applications=7":                                        "2500 -> 7",
		"root.prod.etl.ordering-policy=fair":                                          "fifo -> fair",
	} {
		key, _, _ := strings.Cut(edit, "=")
		if _, stdout, _ := runCheck(t, url, editedCopy(t, edit)); !strings.HasPrefix(stdout, "Settings that change:\n  "+key+": "+change+"\n\n") {
			t.Errorf("%s:\n%s", edit, stdout)
		}
	}
}

func TestCheckFailsOnARefreshThatWouldBeRefused(t *testing.T) {
	status, stdout, _ := runCheck(t, "--yarn.url="+replay.Start(t, "gpu-3.4.2").URL,
		editedCopy(t, "root.research.train.maximum-allocation-mb=2048"))
	if status != 1 || !strings.Contains(stdout, "error: refreshQueues will fail") {
		t.Errorf("status %d:\n%s", status, stdout)
	}
}

func TestAStoreThatCannotBeReadShowsNoChanges(t *testing.T) {
	rm := replay.Start(t, "gpu-3.4.2")
	rm.Handle("conf", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"property":{"key":"yarn.scheduler.configuration.store.class","value":"zk"}}`)
	})
	rm.Handle("scheduler-conf", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	dir := editedCopy(t, "root.research.train.accessible-node-labels.a100.maximum-capacity=100")
	status, stdout, _ := runCheck(t, "--yarn.url="+rm.URL, dir)
	if status != 0 || !strings.Contains(stdout, "zk store") || !strings.Contains(stdout, "yarn.admin.acl") || strings.Contains(stdout, " changed") {
		t.Errorf("status %d:\n%s", status, stdout)
	}
	if _, stdout, _ := runCheck(t, "--yarn.url="+rm.URL, dir, "--as-edit"); strings.Count(stdout, " changed") != 4 {
		t.Errorf("as an edit:\n%s", stdout)
	}
}
