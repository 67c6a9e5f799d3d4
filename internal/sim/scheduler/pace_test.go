package scheduler

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
