package rm

import (
	"compress/gzip"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func snapshotOf(t *testing.T, cfg Config, want cluster.Want) *cluster.Snapshot {
	t.Helper()
	provider, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer provider.Close()
	snapshot := provider.Snapshot(t.Context(), want)
	if !snapshot.Has(want.Sources()) {
		t.Fatalf("readings: %+v", snapshot.Sources)
	}
	return snapshot
}

func TestURLsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"rm":                                  "http://rm:8088",
		" RM.example.com:1234/ ":              "http://rm.example.com:1234",
		"[::1]":                               "http://[::1]:8088",
		"HTTPS://knox/gateway/yarn//":         "https://knox/gateway/yarn",
		"http://rm:8088/ws/v1/cluster/info":   "http://rm:8088",
		"http://rm:8088/cluster#applications": "http://rm:8088",
	} {
		if got, err := parseURL(text); err != nil || got.String() != want {
			t.Errorf("%q is %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "ftp://u:hunter2@rm", "http://", "http://u:hunter2@rm:port", "rm:99999", "http://rm?token=hunter2", "http://u:hunter2%@rm", "http:/rm", "http://u:123/hunter2@rm", "http://u:123#hunter2@rm", "a b"} {
		if _, err := New(Config{URLs: []string{text}}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := New(Config{URLs: []string{"rm", "http://rm:8088/"}}); err == nil {
		t.Error("one ResourceManager passes as two")
	}
}

func TestRequestsAskForNoMoreThanIsNeeded(t *testing.T) {
	rm := replay.Start(t, "gpu-3.4.2")
	snapshotOf(t, Config{URLs: []string{rm.URL + "/gateway/"}, Client: hadoophttp.Config{UserName: "a&b c"}}, cluster.SourceApps|cluster.SourceJMX)
	if asked := len(rm.Requests("scheduler")) + len(rm.Requests("nodes")) + len(rm.Requests("labels")); asked > 0 {
		t.Errorf("%d requests for sources that are not wanted", asked)
	}
	apps, jmx := rm.Requests("apps")[0], rm.Requests("jmx")[0]
	query := apps.URL.Query()
	if apps.URL.Path != "/gateway/ws/v1/cluster/apps" || query.Get("user.name") != "a&b c" || query.Get("states") != "NEW_SAVING,ACCEPTED,RUNNING" ||
		!strings.Contains(query.Get("deSelects"), "resourceInfo") || apps.Header.Get("Accept-Encoding") != "" {
		t.Errorf("asked for %s with %v", apps.URL, apps.Header)
	}
	if !strings.HasSuffix(jmx.URL.Query().Get("qry"), "name=*Metrics") {
		t.Errorf("asked for %s", jmx.URL)
	}
}

func TestNodesAreFetchedForSizesOnlyWhereTheSchedulerLacksThem(t *testing.T) {
	for recording, fetches := range map[string]int{"gpu-2.10.2": 1, "gpu-3.4.2": 0} {
		rm := replay.Start(t, recording)
		snapshot := snapshotOf(t, Config{URLs: []string{rm.URL}}, cluster.SourceScheduler)
		if memory, _ := snapshot.Partition("a100").Capacity.At(0); memory != 2*131072 || len(rm.Requests("nodes")) != fetches {
			t.Errorf("%s: %d MiB after %d fetches of the nodes", recording, memory, len(rm.Requests("nodes")))
		}
	}
}

func TestARemoteResourceManagerIsAskedForGzip(t *testing.T) {
	// The recording stands in for a proxy, so the name is never looked up.
	proxy := replay.Start(t, "gpu-3.4.2")
	proxy.Handle("scheduler", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept-Encoding") != "gzip" || r.Host != "rm.invalid:8088" {
			t.Errorf("asked %s with %v", r.Host, r.Header)
		}
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(append([]byte("\uFEFF"), proxy.Body("scheduler")...))
		_ = packed.Close()
	})
	through, _ := url.Parse(proxy.URL)
	cfg := Config{URLs: []string{"rm.invalid"}}
	cfg.Client.HTTP.ProxyURL = config.URL{URL: through}
	if snapshot := snapshotOf(t, cfg, cluster.SourceScheduler); len(snapshot.Root.Children) != 2 {
		t.Errorf("root has %d children", len(snapshot.Root.Children))
	}
}
