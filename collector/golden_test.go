package collector

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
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

func TestTextIsWhatTheLibraryWrites(t *testing.T) {
	var out output
	for _, g := range append(groups(), alwaysGroup()) {
		for _, metric := range g.metrics() {
			f, labeller := family{definition: metric}, newLabeller(metric.labels)
			for i, value := range []float64{0, -1, 99999, 100000, -1234567, 1e21, 0.5, 1e-7, math.NaN()} {
				if labels := labeller.set(labelValues{fmt.Sprint(i), "a\"b\\c\nd", "é\xff"}); labels != nil {
					f.add(labels, cluster.Some(value))
				}
			}
			out = append(out, f)
		}
	}
	var got, want strings.Builder
	for _, family := range out.protobuf() {
		if _, err := expfmt.MetricFamilyToText(&want, family); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.writeText(&got); err != nil || got.String() != want.String() {
		t.Errorf("%v\n%s", err, cmp.Diff(want.String(), got.String()))
	}
	if _, err := harness.Parse(got.String()); err != nil || strings.Contains(got.String(), " NaN\n") {
		t.Errorf("the text is invalid, or has a NaN: %v", err)
	}
}

func TestItWorksInAnOrdinaryRegistry(t *testing.T) {
	yarn, err := Dial(replay.Start(t, "gpu-3.4.2").URL)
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
	got.Expect(t, harness.Figures{"yarn_queue_allocated_resources cluster=lab queue=root" + a100 + gpu: 10})
	got.ExpectAbsent(t, "yarn_node_*", "yarn_user_*", "yarn_application_*")
}
