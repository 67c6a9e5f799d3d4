package explain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// drawLimits has two applications of one leaf, for which the node has room, under limits that may or may not bind.
func drawLimits(random *rand.Rand) (keys, string) {
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	settings := keys{
		"root.queues": "team,other", "root.team.capacity": "40", "root.other.capacity": "60",
		"root.team.queues": "a,b", "root.team.a.capacity": "25", "root.team.b.capacity": "75",
		"root.team.maximum-capacity": pick("0", "40", "60", "100"), "root.team.a.maximum-capacity": pick("0", "25", "50", "100"),
		"root.team.a.user-limit-factor": pick("1", "3", "-1"), "root.team.a.maximum-am-resource-percent": pick("0.01", "0.1", "1"),
	}
	settings[pick("root.team", "root.team.a", "user.ann", "user.nobody")+".max-parallel-apps"] = "1"
	return settings, fmt.Sprintf(`nodes: [{name: n, resources: {memory: 64Gi, vcores: 64, yarn.io/gpu: 8}}]
steps:
- {at: 0s, submit: {application: first, queue: a, user: ann, master: {memory: %sGi}}}
- {at: 5s, submit: {application: second, queue: a, user: ann, master: {memory: 2Gi}, requests: [{containers: %d, resources: {memory: %sGi, yarn.io/gpu: %s}}]}}
`, pick("1", "4"), 1+random.IntN(6), pick("1", "4", "8"), pick("0", "1"))
}

func allocated(snapshot *cluster.Snapshot) int64 {
	return snapshot.Root.Partition(cluster.DefaultPartition).Allocated[resource.Memory]
}

// With any one of a cure's settings left out, less starts.
func TestEverySettingOfACureIsNeeded(t *testing.T) {
	tried := 0
	for seed := range uint64(40) {
		settings, steps := drawLimits(rand.New(rand.NewPCG(seed, 0)))
		before := simulate(t, settings, steps)
		answer, err := explain.New(nil, everyName).Queue(t.Context(), before, "a")
		if err != nil {
			t.Fatal(err)
		}
		if len(answer.Waits) == 0 || answer.Waits[0].Remedy != explain.RemedySettings {
			continue
		}
		tried++
		cure := answer.Waits[0].Settings
		cured := allocated(simulate(t, settings.with(cure), steps))
		if cured <= allocated(before) {
			t.Errorf("seed %d: %v starts nothing", seed, cure)
		}
		for i, setting := range cure {
			// Under a parent's 0, Hadoop publishes a maximum of 0 and one of 100 alike. The cure must lower neither.
			if settings["root.team.maximum-capacity"] == "0" && strings.HasSuffix(setting.String(), "root.team.a.maximum-capacity = 100") {
				continue
			}
			if allocated(simulate(t, settings.with(slices.Delete(slices.Clone(cure), i, i+1)), steps)) >= cured {
				t.Errorf("seed %d: as much starts without %v, of %v\n%v\n%s", seed, setting, cure, settings, steps)
			}
		}
	}
	if tried < 20 {
		t.Errorf("only %d draws were cured by settings", tried)
	}
}
