package collector

import (
	"flag"
	"io"
	"net/http/httptest"
	"testing"

	"github.com/prometheus/common/expfmt"

	"github.com/yarnexporter/yarn_exporter/internal/rm"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

var benchRecording = flag.String("recording", replay.Dir("gpu-3.4.2"), "folder of replies for BenchmarkScrape")

// BenchmarkScrape is one whole scrape in this process, for profiles.
func BenchmarkScrape(b *testing.B) {
	recorded, err := replay.Load(*benchRecording)
	if err != nil {
		b.Fatal(err)
	}
	server := httptest.NewServer(recorded)
	defer server.Close()
	provider, err := rm.New(rm.Config{URLs: []string{server.URL}})
	if err != nil {
		b.Fatal(err)
	}
	defer provider.Close()
	yarn, err := New(provider, Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, family := range yarn.Families(b.Context()) {
			if _, err := expfmt.MetricFamilyToText(io.Discard, family); err != nil {
				b.Fatal(err)
			}
		}
	}
}
