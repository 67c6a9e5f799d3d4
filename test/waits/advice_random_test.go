//go:build integration

package waits

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	randomWaits = flag.Int("waits", 3, "how many random waits to explain and cure on each ResourceManager")
	firstSeed   = flag.Uint64("seed", 50001, "the seed of the first of them")
)

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) between(least, most int64) int64 { return least + d.Int64N(most-least+1) }

func (d dice) number(least, most int64) string { return strconv.FormatInt(d.between(least, most), 10) }

// shares gives two siblings theirs in one of the three modes. Amounts are parts of a whole, in GiB and vcores.
func (d dice) shares(mode int, whole int64) (first, second string, firstsWhole int64) {
	percent := d.between(10, 90)
	firstsWhole = max(whole*percent/100, 2)
	amounts := func(part int64) string { return fmt.Sprintf("[memory=%d,vcores=%d]", part*1024, part) }
	switch mode {
	case 0:
		return fmt.Sprint(percent), fmt.Sprint(100 - percent), firstsWhole
	case 1:
		return d.number(1, 9) + "w", d.number(1, 9) + "w", firstsWhole
	}
	return amounts(firstsWhole), amounts(max(whole-firstsWhole, 0)), firstsWhole
}

func (d dice) capacitySettings(gpus bool) keys {
	mode := d.IntN(3)
	settings := keys{}
	for _, label := range []string{"", "x"} {
		team, other, teamsWhole := d.shares(mode, 48)
		a, b, _ := d.shares(mode, teamsWhole)
		if label != "" && d.oneIn(3) {
			// The team has no key for the label, or explicit zeros.
			team = []string{"", []string{"0", "0w", ""}[mode]}[d.IntN(2)]
			a, b = team, team
			if mode == 0 {
				other = "100"
			}
		}
		settings = merged(settings, capacities(label, team, other, a, b))
		for _, queue := range []string{"root.team", "root.team.a"} {
			key := queue + ".maximum-capacity"
			if label != "" {
				key = queue + onX + "maximum-capacity"
			}
			switch {
			case team == "" || !d.oneIn(3):
			case mode != 2 && d.oneIn(4):
				settings[key] = "0"
			case mode == 2 && !gpus:
				settings[key] = fmt.Sprintf("[memory=%d,vcores=%d]", teamsWhole*1024, teamsWhole)
			case mode == 2:
				settings[key] = fmt.Sprintf("[memory=%d,vcores=%d,%s=2]", teamsWhole*1024, teamsWhole, gpu)
			default:
				settings[key] = d.number(10, 80)
			}
		}
	}
	for key, value := range (keys{
		"root.team.a.user-limit-factor": d.number(1, 8), "root.other.user-limit-factor": "10", "maximum-am-resource-percent": "0.5",
	}) {
		settings[key] = value
	}
	if d.oneIn(4) {
		settings["root.team.a.maximum-am-resource-percent"] = "0.05"
	}
	if d.oneIn(4) {
		settings["root.team.a.minimum-user-limit-percent"] = d.number(10, 50)
	}
	if d.oneIn(5) {
		settings[[]string{"root.team.a", "root.team", "user.user"}[d.IntN(3)]+".max-parallel-apps"] = "1"
	}
	if d.oneIn(5) {
		settings["root.team.a.ordering-policy"] = "fair"
	}
	if d.oneIn(5) {
		settings["legacy-queue-mode.enabled"] = "false"
	}
	return settings
}

func (d dice) fairSettings() keys {
	settings := keys{}
	if d.oneIn(2) {
		settings["allocations.defaultQueueSchedulingPolicy"] = "drf"
	}
	for _, queue := range []string{"root.team", "root.team.a"} {
		if d.oneIn(2) {
			settings[queue+".maxResources"] = fmt.Sprintf("memory-mb=%d, vcores=%d, %s=%d", d.between(8, 40)*1024, d.between(4, 20), gpu, d.between(2, 6))
		}
	}
	if d.oneIn(2) {
		settings["root.team.a.maxAMShare"] = []string{"0.1", "0.1", "0", "-1"}[d.IntN(4)]
	}
	if d.oneIn(4) {
		settings[[]string{"root.team.a", "root.team", "user.user"}[d.IntN(3)]+".maxRunningApps"] = "1"
	}
	return settings
}

func (d dice) job(queue string, labels bool, gpus int64) placedJob {
	if d.oneIn(4) {
		return withAM(queue, size{d.between(1, 6), 1})
	}
	j := asks(queue, int(d.between(1, 6)), size{d.between(1, 12), d.between(1, 4), gpus * max(d.between(-2, 3), 0)})
	if labels && d.oneIn(2) {
		j.label = "x"
	}
	return j
}

func randomStuck(seed uint64, scheduler string) stuck {
	d, fair, gpus := dice{rand.New(rand.NewPCG(seed, uint64(len(scheduler))))}, scheduler == "fair", int64(1)
	s := stuck{name: fmt.Sprint("seed", seed), settings: d.capacitySettings(scheduler != "Default")}
	switch scheduler {
	case "fair":
		s.settings = d.fairSettings()
	case "Default":
		s.settings, gpus = closed(s.settings), 0
	}
	for range d.between(1, 3) {
		s.nodes = append(s.nodes, size{8 * d.between(1, 4), 4 * d.between(2, 6), 2 * gpus * max(d.between(-2, 2), 0)})
		if !fair {
			s.labelled = append(s.labelled, size{8 * d.between(1, 4), 4 * d.between(2, 6), 4 * gpus})
		}
	}
	if !fair && d.oneIn(6) {
		s.lent = []size{{4 * d.between(1, 2), 4}}
	}
	for range d.between(0, 3) {
		s.first = append(s.first, d.job([]string{"team.a", "team.b", "other"}[d.IntN(3)], !fair, gpus).by([]string{"", "Two"}[d.IntN(2)]))
	}
	s.waiter, s.defaultFlags = d.job("team.a", !fair, gpus), d.oneIn(2)
	// No sum shows that a hidden request names hosts.
	if s.waiter.count > 0 && s.waiter.label == "" && scheduler != "Default" && d.oneIn(8) {
		s.waiter.node = []int{-1, 1}[d.IntN(2)]
	}
	if d.oneIn(3) {
		s.alternative, s.defaultFlags = int(d.between(1, 2)), false
	}
	return s
}

// cureRandomWaits draws clusters until enough of them make the last application wait, and follows the advice.
func (c *clinic) cureRandomWaits(t *testing.T) {
	tally := map[string]int{}
	for seed, waits := *firstSeed, 0; waits < *randomWaits; seed++ {
		if seed-*firstSeed > 20*uint64(*randomWaits) {
			t.Fatalf("only %d of the draws wait", waits)
		}
		s := randomStuck(seed, c.kind)
		t.Run(s.name, func(t *testing.T) {
			defer c.clear(t)
			name, err := c.arrange(t, s)
			if _, refused := errors.AsType[*lab.RefusedError](err); refused {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			// The lab does not ask again for a container that is preempted.
			if c.containers(t, name) == max(s.waiter.count, 1) || c.wasPreempted(t, name) {
				return
			}
			waits++
			t.Logf("%+v", s)
			tally[c.cureRandomWait(t, s, name)]++
		})
	}
	t.Logf("of %d waits: %v", *randomWaits, tally)
}

// cureRandomWait returns the outcome in words.
func (c *clinic) cureRandomWait(t *testing.T, s stuck, name string) string {
	given := c.explain(t, name)
	if s.defaultFlags {
		given = c.readPage(t, name, given)
	}
	if t.Log(given.text); len(given.Waits) == 0 {
		t.Fatal("it waits, but the answer does not say so")
	}
	first := given.Waits[0].cure
	// An uncertain cure's alternatives hold only under a condition.
	if others := first.Alternatives; s.alternative > 0 && len(others) > 0 && !first.Uncertain {
		first = others[min(s.alternative, len(others))-1]
		t.Logf("following alternative %d", min(s.alternative, len(others)))
	}
	// The reader can see in the file what Hadoop does not publish.
	if first.Remedy == "unknown" && first.Uncertain && s.settings["user.user.maxRunningApps"] != "" {
		first = c.explain(t, name).Waits[0].Alternatives[0]
	}
	if first.Remedy == "unknown" && len(first.Blockers) > 0 {
		return "only suspects named"
	}
	if first.Remedy == "unknown" {
		return "no advice"
	}
	if c.follow(t, s, name, given, first) {
		return "cured by " + first.Remedy
	}
	// A cure that says that a hidden limit may bind too gets one more try, with a new answer.
	name = c.applications[len(c.applications)-1]
	again := c.explain(t, name)
	if first.Uncertain && len(again.Waits) > 0 {
		second := again.Waits[0].cure
		if second.Remedy == "unknown" && len(second.Alternatives) > 0 {
			second = second.Alternatives[0]
		}
		if c.follow(t, s, name, again, second) {
			return "cured at the second try"
		}
	}
	t.Errorf("no container started:\n%s", again.text)
	return "not cured"
}

func (c *clinic) wasPreempted(t *testing.T, name string) bool {
	containers, err := c.Containers(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(containers, func(held lab.Container) bool { return held.Application == name && held.Preempted })
}
