package collector

import (
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestGoldenOutput(t *testing.T) {
	timings := regexp.MustCompile(`(?m)^(yarn_scrape_\w+_seconds\S+) .*`)
	for _, name := range []string{
		"gpu-2.10.2", "zero_guarantee-3.0.0", "gpu-3.1.1", "gpu-3.2.4", "gpu-3.3.6", "gpu-3.4.2", "gpu-3.5.0",
		"fair-3.4.2", "fifo-3.4.2", "standby-3.4.2",
	} {
		server := replay.Start(t, name)
		var text strings.Builder
		for _, family := range gather(t, server, everything()) {
			if _, err := expfmt.MetricFamilyToText(&text, family); err != nil {
				t.Fatal(err)
			}
		}
		steady := strings.ReplaceAll(timings.ReplaceAllString(text.String(), "$1 0"), strings.TrimPrefix(server.URL, "http://"), "rm:8088")
		harness.ExpectFile(t, "testdata/"+name+".prom", steady, *update)
	}
}

func TestItWorksInAnOrdinaryRegistry(t *testing.T) {
	yarn, err := Open(Config{URLs: []string{replay.Start(t, "gpu-3.4.2").URL}})
	if err != nil {
		t.Fatal(err)
	}
	registry := prometheus.NewPedanticRegistry()
	prometheus.WrapRegistererWith(prometheus.Labels{"cluster": "lab"}, registry).MustRegister(yarn)
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	got := harness.FromFamilies(families)
	got.Expect(t, harness.Expected{"yarn_queue_allocated_resources cluster=lab queue=root" + a100 + gpu: 10})
	got.ExpectAbsent(t, "yarn_node_*", "yarn_user_*", "yarn_application_*")
}
