package monitoring

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// gpuUsageSeries scrapes a recorded ResourceManager, one of whose nodes gives a recorded NodeManager's reply.
func gpuUsageSeries(t *testing.T) harness.Series {
	t.Helper()
	reply := harness.ReadFile(t, project(t, "internal/source/nodemanager/testdata/3.4.2/gpu.json"))
	node := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// The two were recorded on different clusters.
		_, _ = w.Write([]byte(strings.ReplaceAll(reply, "1798213994068", "1798198587707")))
	}))
	defer node.Close()
	rm := replay.Start(t, "gpu-3.4.2")
	const entry = `"id":"localhost:20000","nodeHostName":"localhost","nodeHTTPAddress":"`
	rm.Edit(t, "nodes", entry, entry+node.Listener.Addr().String())
	exporter, err := collector.Open(collector.Config{
		URLs: []string{rm.URL}, Collectors: map[string]bool{"gpu-usage": true, "per-application": true},
		GPUUsage: collector.GPUUsage{Wait: true},
	})
	harness.Must(t, err)
	defer exporter.Close()
	return harness.FromFamilies(exporter.Families(t.Context()))
}
