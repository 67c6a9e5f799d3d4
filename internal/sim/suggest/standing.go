package suggest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
)

// A score is a logarithm of waits, so 0.01 in it is worth 1% of the worst wait.
const (
	// negligible is a wait that is not worth a change, in seconds.
	negligible = 30
	// keyCost is what the first changed key has to gain. Further ones cost less and less.
	keyCost   = 0.04
	leastGain = 0.002
	// missCost is for each missed objective, beside the logarithm of by how much.
	missCost = 1
)

// standing is how the queues fare in one replay.
type standing struct {
	// places are the worst off first.
	places  []placeStanding
	queues  []summary.Row
	refused int
	// grain is the seconds by which a wait can differ for no reason but the heartbeats.
	grain float64
}

type placeStanding struct {
	demand.Place
	mean, p95 float64
	// miss is 0 if its objective is met, or it has none.
	miss float64
}

// pain has some of the mean, since the 95th percentile alone is blind to most changes.
func (p placeStanding) pain() float64 { return p.p95 + p.mean/4 }

func newStanding(result *replay.Result, from time.Duration, rules *policy.Policy) *standing {
	s := &standing{queues: result.Queues, grain: result.Heartbeat.Seconds()}
	for _, refusal := range result.Refused {
		s.refused += refusal.Jobs
	}
	for place, waits := range result.WaitsFrom(from) {
		own := placeStanding{Place: place, mean: *waits.Mean, p95: *waits.P95}
		if objective := rules.Of(place.Queue).WaitObjective.Seconds(); objective > 0 && own.p95 > objective {
			own.miss = missCost + math.Log(own.p95/objective)
		}
		s.places = append(s.places, own)
	}
	slices.SortFunc(s.places, func(a, b placeStanding) int {
		return cmp.Or(cmp.Compare(b.miss, a.miss), cmp.Compare(b.pain(), a.pain()),
			cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Partition, b.Partition))
	})
	return s
}

// score is lower for a better candidate. Its norm is close to the worst wait, but also sees the second worst.
func (c *candidate) score() float64 {
	var misses, norm float64
	for _, own := range c.places {
		misses, norm = misses+own.miss, norm+math.Pow(own.pain(), 4)
	}
	return misses + math.Log(negligible+math.Pow(norm, 0.25)) + keyCost*math.Log2(1+float64(len(c.values)))
}

// harms reports whether more jobs are rejected than before, or a critical queue waits longer or loses more work.
func (s *standing) harms(before *standing, rules *policy.Policy) bool {
	critical := func(queue string) bool { return rules.Of(queue).Class == policy.Critical }
	for _, now := range s.places {
		if !critical(now.Queue) {
			continue
		}
		i := slices.IndexFunc(before.places, func(was placeStanding) bool { return was.Place == now.Place })
		if i >= 0 && (now.p95 > before.places[i].p95+s.grain || now.mean > before.places[i].mean+s.grain) {
			return true
		}
	}
	for _, now := range s.queues {
		if now.PreemptedSeconds > 0 && critical(now.Queue) && !slices.ContainsFunc(before.queues, func(was summary.Row) bool {
			return was.Queue == now.Queue && was.Partition == now.Partition && was.Resource == now.Resource && was.PreemptedSeconds >= now.PreemptedSeconds
		}) {
			return true
		}
	}
	return s.refused > before.refused
}

// withAncestors adds each leaf's load to the queues above it.
func withAncestors(leaves map[demand.Place]float64) map[demand.Place]float64 {
	all := map[demand.Place]float64{}
	for place, load := range leaves {
		// Rounded so that the sums are exact, in whichever order they are made.
		load = math.Round(load*(1<<30)) / (1 << 30)
		for end := len(place.Queue); end > 0; end = strings.LastIndexByte(place.Queue, '.') {
			place.Queue = place.Queue[:end]
			all[place] += load
		}
	}
	return all
}
