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
	for _, name := range []string{"gpu", "absolute", "mixed", "weights", "shared_label", "am_limit"} {
		_, stdout, _ := runCheck(t, "--hadoop.conf-dir=../../scenarios/"+name, "--yarn.url="+replay.Start(t, name+"-3.4.2").URL)
		if !strings.HasPrefix(stdout, "Every guarantee and maximum stays as it is.") {
			t.Errorf("%s, unchanged:\n%s", name, stdout)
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
