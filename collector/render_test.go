package collector

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestScrapesShareTheirSeriesOnlyWhileTheRepliesAreTheSame(t *testing.T) {
	server := replay.Start(t, "gpu-3.4.2")
	// At this duty cycle every reply is reused for a minute.
	reusing := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1e-9})
	nodes, err := reusing.Only("nodes")
	harness.Must(t, err)
	first := reusing.series.Scrape(t.Context(), "").Shared
	if nodes.series.Scrape(t.Context(), "").Shared == first || reusing.series.Scrape(t.Context(), "").Shared != first {
		t.Error("the same collectors on the same replies must share their series, and no others")
	}

	fresh := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
	harness.FromFamilies(fresh.Families(t.Context())).Expect(t, harness.Expected{"yarn_nodes state=running" + a100: 2})
	server.Edit(t, "nodes", `"state":"RUNNING"`, `"state":"LOST"`)
	harness.FromFamilies(fresh.Families(t.Context())).Expect(t, harness.Expected{"yarn_nodes state=lost" + a100: 2})
}
