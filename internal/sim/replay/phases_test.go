package replay

import (
	"testing"
	"time"
)

func TestHeartbeatsFallAsTheLaunchesDid(t *testing.T) {
	start := time.Unix(1e9, 0)
	for name, c := range map[string]struct {
		launches  []time.Duration
		shares    [2]float64
		staggered bool
	}{
		"no launch":               {nil, [2]float64{0.25, 0.75}, false},
		"in step, and one late":   {[]time.Duration{9500, 500, 2500, 6500, 100_500, 4500}, [2]float64{0.25, 0.25}, false},
		"in step, across the end": {[]time.Duration{1900, 3900, 4100, 6100}, [2]float64{0.05, 0.95}, false},
		"at all moments":          {[]time.Duration{0, 2500, 5000, 7500}, [2]float64{0.25, 0.75}, true},
	} {
		var launches []time.Time
		for _, milliseconds := range c.launches {
			launches = append(launches, start.Add(milliseconds*time.Millisecond))
		}
		p := phasesOf(launches, start, 2*time.Second)
		if got := [2]float64{p.share(0, 2), p.share(1, 2)}; got != c.shares || (p.stagger(0) != 0) != c.staggered {
			t.Errorf("%s: got %v and %+v, want %+v", name, got, p, c)
		}
	}
}
