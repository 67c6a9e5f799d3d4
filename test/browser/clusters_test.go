//go:build integration

package browser

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const gpu = "yarn.io/gpu"

func play(t *testing.T, source hadoopconf.Source, played *scenario.Scenario) *scheduler.Scheduler {
	t.Helper()
	config, err := capacityconf.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	simulation, err := scheduler.New(config, played, scheduler.Options{Start: time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	simulation.RunToEnd()
	return simulation
}

func gpuCluster(t *testing.T) *scheduler.Scheduler {
	t.Helper()
	played, dir, err := lab.Load("gpu", lab.DefaultVersion)
	if err != nil {
		t.Fatal(err)
	}
	return play(t, hadoopconf.Dir(dir), played)
}

// busyCluster adds waits of three kinds. root.prod.etl asks for GPUs on a100, where its maximum is 0.
func busyCluster(t *testing.T) *scheduler.Scheduler {
	t.Helper()
	simulation := gpuCluster(t)
	submit(t, simulation, "root.prod.serve", "", 6, 8, 0)
	submit(t, simulation, "root.prod.serve", "a100", 3, 16, 1)
	submit(t, simulation, "root.research.train", "a100", 3, 16, 2)
	submit(t, simulation, "root.prod.etl", "a100", 2, 8, 1)
	return simulation
}

// largeCluster has 1,021 queues on 100 nodes. Only the very last leaf waits, at its maximum.
func largeCluster(t *testing.T) *scheduler.Scheduler {
	t.Helper()
	settings := lab.Properties{}
	divide := func(parent, stem string, count int) (children []string) {
		var names []string
		for i := range count {
			names = append(names, fmt.Sprintf("%s%d", stem, i))
			children = append(children, parent+"."+names[i])
			settings[capacity.Prefix+children[i]+".capacity"] = fmt.Sprint(100 / count)
		}
		settings[capacity.Prefix+parent+".queues"] = strings.Join(names, ",")
		return children
	}
	for _, parent := range divide("root", "org", 20) {
		divide(parent, "team", 50)
	}
	settings[capacity.Prefix+"root.org19.team49.maximum-capacity"] = "2"
	settings[capacity.Prefix+"root.org19.maximum-capacity"] = "5"
	simulation := play(t, hadoopconf.FS(fstest.MapFS{hadoopconf.CapacityFile: {Data: settings.XML()}}), &scenario.Scenario{
		Steps: []scenario.Step{{Count: 100, Action: scenario.Join{Name: "node", Resources: scenario.Amounts{"memory": {Value: 102400}, "vcores": {Value: 100}}}}},
	})
	submit(t, simulation, "root.org19.team49", "", 50, 1, 0)
	return simulation
}

// submit starts an application whose containers have a vcore for each 2 GiB, or at least one.
func submit(t *testing.T, simulation *scheduler.Scheduler, queue, label string, count int, gibibytes, gpus int64) {
	t.Helper()
	each := scenario.Amounts{"memory": {Value: gibibytes * 1024}, "vcores": {Value: max(gibibytes/2, 1)}}
	if gpus > 0 {
		each[gpu] = scenario.Amount{Value: gpus}
	}
	requests := []scenario.Containers{{Count: count, Label: label, Resources: each}}
	if err := simulation.Apply(scenario.Submit{Application: queue + label, Queue: queue, User: "user", Type: "SPARK", Requests: requests}); err != nil {
		t.Fatal(err)
	}
	simulation.Settle()
}

// serve puts the page on loopback under a prefix, as a reverse proxy would.
func serve(t *testing.T, provider cluster.Provider, prefix string) *httptest.Server {
	t.Helper()
	return servePages(t, status.New(provider, status.Options{Find: finderOf(provider)}), prefix)
}

func servePages(t *testing.T, page *status.Pages, prefix string) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case prefix + "/metrics":
			fmt.Fprint(w, `<html><link rel="icon" href="data:,">the series`)
			return
		case prefix:
			r.URL.Path += "/"
		}
		http.StripPrefix(prefix, page).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

// gpuClusterWith is gpuCluster with some of the Capacity Scheduler's settings changed.
func gpuClusterWith(t *testing.T, changes lab.Properties) *scheduler.Scheduler {
	t.Helper()
	played, dir, err := lab.Load("gpu", lab.DefaultVersion)
	harness.Must(t, err)
	files := fstest.MapFS{}
	for _, path := range harness.Glob(t, filepath.Join(dir, "*.xml")) {
		files[filepath.Base(path)] = &fstest.MapFile{Data: []byte(harness.ReadFile(t, path))}
	}
	var added strings.Builder
	for key, value := range changes {
		fmt.Fprintf(&added, "<property><name>%s</name><value>%s</value></property>", capacity.Prefix+key, value)
	}
	file := files[hadoopconf.CapacityFile]
	file.Data = []byte(strings.Replace(string(file.Data), "</configuration>", added.String()+"</configuration>", 1))
	return play(t, hadoopconf.FS(files), played)
}

// failingProxy stands before a ResourceManager, and answers 503 for one path until failing is cleared.
func failingProxy(t *testing.T, target, path string) (address string, failing *atomic.Bool) {
	t.Helper()
	parsed, err := url.Parse(target)
	harness.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(parsed)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	failing = &atomic.Bool{}
	failing.Store(true)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failing.Load() && strings.HasSuffix(r.URL.Path, path) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, failing
}

// finderOf is nil for the providers that only alter a snapshot.
func finderOf(provider cluster.Provider) cluster.Finder {
	if whole, ok := provider.(exporter.Cluster); ok {
		return whole.FindApplication
	}
	return nil
}
