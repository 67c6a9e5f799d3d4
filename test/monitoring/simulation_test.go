//go:build integration

package monitoring

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// simulation is a scenario to play on the embedded scheduler, under the eyes of the rules.
type simulation struct {
	scenario, confDir, policyFile string
	// until cuts the scenario short. From failover, nothing is reported for three minutes, and then by another sidecar.
	until, failover time.Duration
}

// play scrapes the scenario for a trial.
func (s simulation) play(t *testing.T, r *trial) (history, time.Duration) {
	t.Helper()
	played, err := scenario.Load(s.scenario)
	harness.Must(t, err)
	if s.until == 0 {
		s.until = played.Duration
	}
	config, err := capacityconf.Load(hadoopconf.Dir(s.confDir))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: time.Unix(0, 0), Refused: func(err error) { t.Log(err) }})
	harness.Must(t, err)
	options := series.Options{Collectors: map[string]bool{"gpu-usage": true}, PolicyFile: s.policyFile}
	first, err := exporter.Simulate(simulated, options)
	harness.Must(t, err)
	second, err := exporter.Simulate(successor{simulated, time.Unix(0, 0).Add(s.failover)}, options)
	harness.Must(t, err)

	interval := time.Duration(r.Interval)
	scrapes, recorded := int(s.until/interval)+1, recorder{}
	for scrape := range scrapes {
		now := time.Duration(scrape) * interval
		simulated.RunUntil(now)
		sidecar, instance := first, "rm1:9459"
		if s.failover > 0 && now >= s.failover {
			sidecar, instance = second, "rm2:9459"
			if now < s.failover+3*time.Minute {
				continue
			}
		}
		recorded.add(t, scrape, instance, slices.DeleteFunc(sidecar.Series.Scrape(t.Context(), "").Families(), func(f metric.Family) bool {
			return !r.read[f.Name] && !r.read[f.Name+"_sum"]
		}))
	}
	recorded[`up{job="yarn"}`] = slices.Repeat([]string{"1"}, scrapes)
	return recorded.history(scrapes), s.until
}

// successor is the ResourceManager that has taken over. Like Hadoop's, it knows of no node that had left.
type successor struct {
	exporter.Cluster
	started time.Time
}

func (s successor) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	snapshot := *s.Cluster.Snapshot(ctx, want)
	snapshot.ResourceManagers = []cluster.ResourceManager{{Active: true, Started: cluster.Some(s.started)}}
	snapshot.Nodes.Value = slices.DeleteFunc(slices.Clone(snapshot.Nodes.Value), func(node cluster.Node) bool {
		return node.State != cluster.NodeRunning && node.State != cluster.NodeUnhealthy
	})
	return &snapshot
}
