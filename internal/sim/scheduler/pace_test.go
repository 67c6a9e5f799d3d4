package scheduler

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func TestHeartbeatsThatTakeTimeServeABurstByNeed(t *testing.T) {
	// The one node has room for two of these.
	const job = "requests: [{runs: 60s, resources: {memory: 7Gi}}]"
	const burst = `
- {at: 100ms, submit: {application: a1, queue: a, ` + job + `}}
- {at: 200ms, submit: {application: a2, queue: a, ` + job + `}}
- {at: 300ms, submit: {application: b1, queue: b, ` + job + `}}`
	settings := lab.Properties{"maximum-am-resource-percent": "1", "root.a.user-limit-factor": "2"}
	for pace, want := range map[time.Duration]map[string]int64{
		0:           {"a1": 0, "a2": 0, "b1": 60_700},
		time.Second: {"a1": 900, "a2": 60_800, "b1": 1_700},
	} {
		options, got := strict(t), map[string]int64{}
		options.Pace, options.Ended = pace, func(name string, waited time.Duration) { got[name] = waited.Milliseconds() }
		load(t, writeCluster(t, settings, burst), options).RunUntil(time.Hour)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("at a pace of %s: %s", pace, diff)
		}
	}
}

// A queue at its maximum has room again only when the small node reports. The large one has had its turn by then.
func TestANodeIsTheFirstToBeOfferedWhatItFrees(t *testing.T) {
	const steps = `
- join: {name: small, resources: {memory: 12Gi, vcores: 12}}
- {submit: {application: b1, queue: b, requests: [{runs: 10s, resources: {memory: 18Gi}}]}}
- {at: 1s, submit: {application: a1, queue: a, requests: [{runs: 60s, resources: {memory: 10Gi}}]}}
- {at: 2s, submit: {application: a2, queue: a, requests: [{runs: 60s, resources: {memory: 10Gi}}]}}
- {at: 70s, submit: {application: b2, queue: b, requests: [{runs: 10s, resources: {memory: 18Gi}}]}}`
	settings := lab.Properties{"maximum-am-resource-percent": "1", "root.a.capacity": "40", "root.a.maximum-capacity": "40", "root.b.capacity": "60"}
	dir := withLargeContainers(t, writeCluster(t, settings, steps))
	options, got := strict(t), map[string]int64{}
	options.Pace, options.Phase = time.Second, 250*time.Millisecond
	options.Ended = func(name string, waited time.Duration) { got[name] = waited.Milliseconds() }
	load(t, dir, options).RunUntil(time.Hour)
	if diff := cmp.Diff(map[string]int64{"b1": 250, "a1": 250, "a2": 59_250, "b2": 250}, got); diff != "" {
		t.Error(diff)
	}
}

// Nodes in step put the two small jobs on the first. Otherwise half of the time each gets one, and the large job has to wait.
func TestStaggeredNodesSpreadTheJobs(t *testing.T) {
	const steps = `
- join: {name: other, resources: {memory: 18Gi, vcores: 18}}
- {at: 10s, every: 10s, until: 20s, submit: {application: small, queue: a, requests: [{runs: 60s, resources: {memory: 1Gi}}]}}
- {at: 30s, submit: {application: large, queue: b, requests: [{runs: 10s, resources: {memory: 18Gi}}]}}`
	dir := withLargeContainers(t, writeCluster(t, lab.Properties{"maximum-am-resource-percent": "1"}, steps))
	waits := func(stagger uint64) (long bool) {
		options := strict(t)
		options.Pace, options.Stagger = time.Second, stagger
		options.Ended = func(_ string, waited time.Duration) { long = long || waited > time.Second }
		load(t, dir, options).RunUntil(time.Hour)
		return long
	}
	spread := 0
	for seed := range uint64(100) {
		if waits(seed + 1) {
			spread++
		}
	}
	if waits(0) || spread < 35 || spread > 65 {
		t.Errorf("it waits in step: %t. Staggered, it waits %d times of 100", waits(0), spread)
	}
}

func withLargeContainers(t *testing.T, dir string) string {
	must(t, os.WriteFile(filepath.Join(dir, hadoopconf.YarnSiteFile), lab.Properties{hadoopconf.MaximumMemoryKey: "18432"}.XML(), 0o644))
	return dir
}
