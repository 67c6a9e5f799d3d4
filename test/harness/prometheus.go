package harness

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
)

// Prometheus is a real Prometheus server, from PATH.
type Prometheus struct {
	*Process
	API v1.API
}

// ScrapeConfig is a configuration that scrapes some exporters every second, as job "yarn" of cluster "lab". More can be appended.
func ScrapeConfig(exporters ...*Process) string {
	var targets []string
	for _, exporter := range exporters {
		targets = append(targets, strings.TrimPrefix(exporter.URL, "http://"))
	}
	return fmt.Sprintf(`global: {scrape_interval: 1s, evaluation_interval: 1s}
scrape_configs:
  - job_name: yarn
    static_configs:
      - targets: [%s]
        labels: {cluster: lab}
`, strings.Join(targets, ", "))
}

// StartPrometheus runs a Prometheus with the given configuration until the test ends.
func StartPrometheus(tb testing.TB, config string) *Prometheus {
	tb.Helper()
	return StartPrometheusOn(tb, tb.TempDir(), config)
}

// StartPrometheusOn is StartPrometheus with a folder of blocks, as promtool makes them.
func StartPrometheusOn(tb testing.TB, blocks, config string) *Prometheus {
	tb.Helper()
	return StartPrometheusAs(tb, "prometheus", blocks, config)
}

// StartPrometheusAs is StartPrometheusOn with another program, and further flags.
func StartPrometheusAs(tb testing.TB, program, blocks, config string, flags ...string) *Prometheus {
	tb.Helper()
	dir, address := tb.TempDir(), FreeAddress(tb)
	process := Serve(tb, exec.Command(program, append(flags, "--config.file="+WriteFile(tb, dir, "prometheus.yml", config),
		"--storage.tsdb.path="+blocks, "--web.listen-address="+address)...), address)
	client, err := api.NewClient(api.Config{Address: process.URL})
	if err != nil {
		tb.Fatal(err)
	}
	return &Prometheus{Process: process, API: v1.NewAPI(client)}
}

// Query evaluates an expression now. A result that has lost its metric's name has the name "".
func (p *Prometheus) Query(tb testing.TB, expression string) Series {
	tb.Helper()
	return p.QueryAt(tb, expression, time.Time{})
}

// QueryAt is Query at a given time. The zero time is now.
func (p *Prometheus) QueryAt(tb testing.TB, expression string, at time.Time) Series {
	tb.Helper()
	result, _, _, err := p.API.Query(tb.Context(), expression, at)
	vector, ok := result.(model.Vector)
	if err != nil || !ok {
		tb.Fatalf("query %s: got %v, %v", expression, result, err)
	}
	var series Series
	for _, element := range vector {
		sample := Sample{Name: string(element.Metric[model.MetricNameLabel]), Labels: map[string]string{}, Value: float64(element.Value)}
		for name, value := range element.Metric {
			if name != model.MetricNameLabel {
				sample.Labels[string(name)] = string(value)
			}
		}
		series = append(series, sample)
	}
	return series
}
