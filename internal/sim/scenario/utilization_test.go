package scenario

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

func TestUtilization(t *testing.T) {
	read := func(key string) (*Scenario, error) {
		return Read(strings.NewReader("version: 1\nsteps:\n  - submit: {application: a, queue: q, requests: [{resources: {vcores: 1}"+key+"}]}\n"), "s.yaml")
	}
	for key, want := range map[string]cluster.Optional[float64]{
		"": {}, ", utilization: 0": cluster.Some(0.0), ", utilization: 0.85": cluster.Some(.85), ", utilization: 85%": cluster.Some(.85),
	} {
		got, err := read(key)
		if err != nil || got.Steps[0].Action.(Submit).Requests[0].Utilization != want {
			t.Errorf("%q gives %+v, %v", key, got, err)
		}
	}
	for _, value := range []string{"85", "101%", "-0.1", "NaN", "high"} {
		if _, err := read(", utilization: " + value); err == nil || !strings.Contains(err.Error(), `s.yaml:3: "utilization"`) {
			t.Errorf("%s gives %v", value, err)
		}
	}
}
