package collector

import (
	"flag"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

var update = flag.Bool("update", false, "rewrite the golden files and the generated docs")

const (
	mib = 1 << 20
	gib = 1 << 30
	// The ends of selectors.
	gpu    = " resource=yarn.io/gpu"
	memory = " resource=memory"
	vcores = " resource=vcores"
	plain  = " partition=_default"
	a100   = " partition=a100"
)

func everything() Config {
	return Config{Collectors: map[string]bool{"per-node": true, "per-user": true, "per-application": true}}
}

// gather scrapes a ResourceManager, and puts the output through the checks of a registry and of promtool.
func gather(t *testing.T, server *replay.RM, cfg Config) []*dto.MetricFamily {
	t.Helper()
	cfg.URLs = []string{server.URL}
	yarn := open(t, cfg)
	built := yarn.Families(t.Context())
	families, err := prometheus.Gatherers{prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return built, nil })}.Gather()
	if err != nil || len(families) != len(built) {
		t.Fatalf("a registry keeps %d of %d families: %v", len(families), len(built), err)
	}
	if problems, err := promlint.NewWithMetricFamilies(families).Lint(); err != nil || len(problems) > 0 {
		t.Fatalf("lint: %v, %v", problems, err)
	}
	return families
}

func scrapeOf(t *testing.T, server *replay.RM) harness.Series {
	t.Helper()
	return harness.FromFamilies(gather(t, server, everything()))
}

func recording(t *testing.T, name string) harness.Series {
	t.Helper()
	return scrapeOf(t, replay.Start(t, name))
}

func open(t *testing.T, cfg Config) *Collector {
	t.Helper()
	yarn, err := Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = yarn.Close() })
	return yarn
}
