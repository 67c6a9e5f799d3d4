package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestExplain(t *testing.T) {
	answering := func(status int, body string) string {
		rm := replay.Start(t, "gpu-3.4.2")
		rm.Handle("app", func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
		return "--yarn.url=" + rm.URL
	}
	const id = "application_1_0001"
	gpu, standby := "--yarn.url="+replay.Start(t, "gpu-3.4.2").URL, "--yarn.url="+replay.Start(t, "standby-3.4.2").URL
	ended := answering(200, `{"app":{"id":"`+id+`","state":"FINISHED","finalStatus":"FAILED","name":"a\u001b[2J","diagnostics":"one\ntwo"}}`)
	missing := answering(404, `{"RemoteException":{"exception":"NotFoundException","message":"not found"}}`)
	pair := t.TempDir()
	harness.WriteFile(t, pair, hadoopconf.YarnSiteFile, string(lab.Properties{
		"yarn.resourcemanager.ha.enabled": "true", "yarn.resourcemanager.ha.rm-ids": "one,two", "yarn.resourcemanager.ha.id": "one",
		"yarn.resourcemanager.webapp.address.one": strings.TrimPrefix(standby, "--yarn.url=http://"),
		"yarn.resourcemanager.webapp.address.two": strings.TrimPrefix(gpu, "--yarn.url=http://"),
	}.XML()))
	for name, test := range map[string]struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		"a queue":       {[]string{"root.research.etl", gpu}, 0, "In the way (fragmented)", ""},
		"as JSON":       {[]string{"root.research.etl", gpu, "--format=json"}, 0, `"reason": "fragmented"`, ""},
		"two of a name": {[]string{"etl", gpu}, 0, "2 queues end in", ""},
		"ended":         {[]string{id, ended}, 0, "reported that it failed.\nName: a\\x1b[2J.", ""},
		"missing":       {[]string{id, missing}, 0, "knows no application " + id, ""},
		"refused":       {[]string{id, answering(403, "")}, 1, "", "HTTP 403"},
		"malformed":     {[]string{"application_1", gpu}, 2, "", "an application id looks like"},
		"standby":       {[]string{"root", standby}, 1, "", "pass --yarn.url for each member"},
		"HA by files":   {[]string{"root.research.etl", "--hadoop.conf-dir", pair}, 0, "In the way (fragmented)", ""},
		"no files":      {[]string{"root", "--hadoop.conf-dir", t.TempDir()}, 2, "", "correct that or pass --yarn.url"},
		"no subject":    {[]string{gpu}, 2, "", "give an application id or a queue"},
	} {
		var stdout, stderr strings.Builder
		status := run(t.Context(), append([]string{"explain"}, test.args...), &stdout, &stderr)
		if status != test.status || !strings.Contains(stdout.String(), test.stdout) || !strings.Contains(stderr.String(), test.stderr) {
			t.Errorf("%s: status %d\n%s%s", name, status, &stdout, &stderr)
		}
	}
}

func TestExplainSaysWhatToTryWhenTheAddressIsWrong(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for _, subject := range []string{"root.a", "application_1767225600000_0042", "--state=failed"} {
		var stderr strings.Builder
		status := run(t.Context(), []string{"explain", subject, "--yarn.url", server.URL}, io.Discard, &stderr)
		if status != 1 || !strings.Contains(stderr.String(), "check that --yarn.url is the ResourceManager's web address") {
			t.Errorf("%s: status %d, %s", subject, status, &stderr)
		}
	}
}
