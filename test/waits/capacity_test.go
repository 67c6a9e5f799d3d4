//go:build integration

package waits

import (
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// queueSettings gives each trial the leaves team.a, team.b and open, with no limits but the trial's own.
// In those, a key is a queue's relative path and a setting, such as team.a.maximum-capacity.
func queueSettings(trials []trial) keys {
	settings := keys{"maximum-am-resource-percent": "1"}
	var names []string
	for _, tr := range trials {
		names = append(names, tr.name)
		top := "root." + tr.name + "."
		// Weights spare the siblings from adding up to 100.
		own := map[string]string{
			"queues": "team,open", "team.queues": "a,b", "capacity": "1w", "team.capacity": "1w", "open.capacity": "1w",
			"team.a.capacity": "1w", "team.b.capacity": "1w",
			"team.a.user-limit-factor": "1000", "team.b.user-limit-factor": "1000", "open.user-limit-factor": "1000",
		}
		for key, value := range tr.settings {
			own[key] = value
		}
		for key, value := range own {
			settings[top+key] = value
			split := strings.LastIndexByte(key, '.') + 1
			if !tr.unlabelled && slices.Contains([]string{"capacity", "maximum-capacity", "maximum-am-resource-percent"}, key[split:]) {
				settings[top+key[:split]+"accessible-node-labels."+tr.name+"."+key[split:]] = value
			}
		}
		settings[top+"accessible-node-labels"] = " "
		if !tr.unlabelled {
			settings[top+"accessible-node-labels"], settings[top+"default-node-label-expression"] = tr.name, tr.name
			settings["root.accessible-node-labels."+tr.name+".capacity"] = "100"
		}
	}
	settings["root.queues"] = strings.Join(names, ",")
	return settings
}

// configure replaces the queues with those of the trials, and adds their labels.
func (c *clinic) configure(t *testing.T, trials []trial) {
	t.Helper()
	c.removeQueues(t)
	for _, tr := range trials {
		if !tr.unlabelled {
			c.apply(t, scenario.AddLabel{Name: tr.name, Exclusive: true})
		}
	}
	c.settings = queueSettings(trials)
	c.refresh(t, "the trials' queues")
}

func gpuType() map[string][]byte {
	return map[string][]byte{"resource-types.xml": lab.Properties{"yarn.resource-types": gpu}.XML()}
}

func capped(queue, percent string) map[string]string {
	return map[string]string{queue + ".maximum-capacity": percent}
}

// hold is a job without an AM container.
func hold(queue string, count int, each size) job { return job{queue: queue, count: count, each: each} }

func neverStarting() []trial {
	return []trial{
		{name: "noNodes", waiter: hold("team.a", 1, size{1, 1}), want: "resource_absent memory", newNode: size{8, 8}},
		{name: "noGPUs", nodes: []size{{8, 8}}, waiter: hold("team.a", 2, size{1, 1, 1}), want: "resource_absent " + gpu, newNode: size{8, 8, 2}},
		{
			name: "maximumRoundsToNoGPU", settings: map[string]string{"team.b.capacity": "9w", "team.a.maximum-capacity": "20"},
			nodes: []size{{64, 64, 4}}, waiter: hold("team.a", 1, size{1, 1, 1}), want: "zero_max " + gpu,
		},
	}
}

func limited() []trial {
	oneShare := map[string]string{"team.a.user-limit-factor": "1"}
	return []trial{
		{
			name: "atMaximum", settings: capped("team.a", "50"), nodes: []size{{16, 16}},
			waiter: hold("team.a", 10, size{1, 1}), want: "queue_max memory",
		},
		{
			name: "oneGPUShortOfMaximum", settings: capped("team.a", "50"), nodes: []size{{64, 64, 8}},
			first: []job{hold("team.a", 1, size{1, 1, 3})}, waiter: hold("team.a", 2, size{1, 1, 2}), want: "queue_max " + gpu,
		},
		{
			name: "atMaximumInVcores", settings: capped("team.a", "50"), nodes: []size{{64, 16}},
			waiter: hold("team.a", 3, size{1, 4}), want: "queue_max vcores",
		},
		{
			name: "parentAtMaximum", settings: capped("team", "50"), nodes: []size{{16, 16}},
			first: []job{hold("team.b", 3, size{2, 1})}, waiter: hold("team.a", 2, size{2, 1}), want: "ancestor_max memory",
		},
		{
			name: "amLimit", settings: map[string]string{"team.a.maximum-am-resource-percent": "0.1"}, nodes: []size{{60, 60}},
			first: []job{{queue: "team.a", am: size{4, 1}}}, waiter: job{queue: "team.a", am: size{4, 1}}, want: "am_limit memory",
		},
		{
			name: "parallelLimit", settings: map[string]string{"team.a.max-parallel-apps": "1"}, nodes: []size{{60, 60}},
			first: []job{{queue: "team.a", am: size{4, 1}}}, waiter: job{queue: "team.a", am: size{4, 1}}, want: "app_limit", endFirst: true,
		},
		// The guarantee is 16 GiB, and a user gets one container past it.
		{name: "userLimit", settings: oneShare, nodes: []size{{64, 32}}, waiter: hold("team.a", 6, size{4, 1}), want: "user_limit memory"},
		{
			name: "userLimitBesideAContentUser", settings: oneShare, nodes: []size{{64, 32}},
			first: []job{{queue: "team.a", user: "Content", count: 1, each: size{1, 1}}}, waiter: hold("team.a", 6, size{4, 1}), want: "user_limit memory",
		},
		{
			name: "atUserLimitIsNotOverIt", settings: oneShare, nodes: []size{{64, 32}},
			first:  []job{hold("team.a", 4, size{4, 1}), hold("open", 1, size{48, 1})},
			waiter: hold("team.a", 1, size{4, 1}), want: "partition_full memory", newNode: size{4, 1},
		},
		{
			name: "anotherUserIsOverTheLimit", settings: oneShare, nodes: []size{{64, 32}},
			first:  []job{{queue: "team.a", user: "Greedy", count: 5, each: size{4, 1}}, hold("open", 1, size{44, 1})},
			waiter: hold("team.a", 1, size{4, 1}), want: "partition_full memory", newNode: size{4, 1},
		},
	}
}

func crowded() []trial {
	return []trial{
		{name: "fullIsNoMaximum", nodes: []size{{8, 8}}, waiter: hold("team.a", 10, size{1, 1}), want: "partition_full memory", newNode: size{2, 2}},
		{
			name: "heldGPUsAreNotAbsent", nodes: []size{{64, 64, 2}}, first: []job{hold("open", 1, size{1, 1, 2})},
			waiter: hold("team.a", 1, size{1, 1, 1}), want: "partition_full " + gpu, newNode: size{1, 1, 1},
		},
		{
			name: "scatteredGPUs", nodes: []size{{64, 64, 4}, {64, 64, 4}}, first: []job{hold("open", 2, size{1, 1, 3})},
			waiter: hold("team.a", 3, size{1, 1, 2}), want: "fragmented " + gpu, newNode: size{8, 8, 8},
		},
		{
			name: "reservationIsNoMaximum", settings: capped("team.a", "25"),
			nodes: []size{{64, 64, 4}, {64, 64, 4}}, first: []job{hold("open", 2, size{1, 1, 3})},
			waiter: hold("team.a", 1, size{1, 1, 2}), want: "fragmented " + gpu, newNode: size{1, 1, 2},
		},
		{
			name: "shapeFitsNoNode", nodes: []size{{4, 8, 4}, {64, 8}},
			waiter: hold("team.a", 1, size{8, 1, 1}), want: "no_node_fits memory", newNode: size{8, 1, 1},
		},
		{
			// The other leaf may take 8 GiB, and those are kept for its container of 10.
			name: "roomKeptForAnotherQueue", settings: capped("team.b", "50"), nodes: []size{{16, 16}},
			first: []job{hold("team.b", 1, size{10, 1})}, wantOfFirst: "queue_max memory",
			waiter: hold("open", 5, size{2, 1}), want: "behind_other_work", endFirst: true,
		},
		{
			name: "onlyGPUNodeIsReserved", nodes: []size{{16, 16, 1}, {7, 16}},
			first: []job{hold("open", 1, size{10, 1}), hold("team.b", 1, size{8, 1})}, wantOfFirst: "fragmented memory",
			waiter: hold("team.a", 1, size{1, 1, 1}), want: "nodes_reserved", endFirst: true,
		},
		{
			name: "strandedGPUs", nodes: []size{{8, 8, 4}, {64, 8}}, first: []job{hold("open", 1, size{8, 1, 1})},
			waiter: hold("team.a", 2, size{1, 1, 1}), want: "fragmented memory", newNode: size{8, 8, 4},
		},
	}
}

func borrowing() []trial {
	return []trial{
		{
			name: "lenderIsFullToo", unlabelled: true, nodes: []size{{4, 4}}, borrowed: []size{{4, 4}},
			waiter: hold("team.a", 10, size{1, 1}), want: "partition_full memory", newNode: size{2, 2},
		},
		{
			name: "lendersGPUsAreNotAbsent", unlabelled: true, nodes: []size{{8, 8}}, borrowed: []size{{8, 8, 2}},
			waiter: hold("team.a", 3, size{1, 1, 1}), want: "partition_full " + gpu, newNode: size{1, 1, 1},
		},
		{
			name: "amsDoNotBorrow", unlabelled: true, nodes: []size{{4, 4}}, borrowed: []size{{8, 8}}, first: []job{hold("open", 1, size{4, 1})},
			waiter: job{queue: "team.a", am: size{2, 1}}, want: "partition_full memory", newNode: size{2, 2},
		},
	}
}

func TestDominantCalculator(t *testing.T) {
	c := startClinic(t, "Dominant")
	t.Run("reasons", func(t *testing.T) {
		labelled := slices.Concat(neverStarting(), limited(), crowded())
		c.configure(t, slices.Concat(labelled, borrowing()))
		c.join(t, "", size{1024, 1024}) // AMs outside the cluster count against the default partition's limit on AMs.
		c.run(t, labelled...)
		for _, tr := range borrowing() {
			c.run(t, tr)
		}
	})
	t.Run("advice", func(t *testing.T) { c.cureAll(t, stuckUnderCapacity()...) })
	t.Run("random", c.cureRandomWaits)
	// These queues stay for good, and so come last.
	t.Run("created", func(t *testing.T) { c.cureAll(t, stuckInCreatedQueues()...) })
}

// Under this calculator the nodes here run out of vcores long before the waiter stops, and it makes no difference.
func TestDefaultCalculator(t *testing.T) {
	trials := []trial{
		{name: "full", nodes: []size{{8, 2}}, waiter: hold("team.a", 10, size{1, 1}), want: "partition_full memory", newNode: size{2, 1}},
		{name: "atMaximum", settings: capped("team.a", "50"), nodes: []size{{16, 2}}, waiter: hold("team.a", 10, size{1, 1}), want: "queue_max memory"},
		{
			name: "scattered", nodes: []size{{8, 1}, {8, 1}}, first: []job{hold("open", 2, size{5, 1})},
			waiter: hold("team.a", 2, size{4, 1}), want: "fragmented memory", newNode: size{16, 1},
		},
		{
			name: "userLimit", settings: map[string]string{"team.a.user-limit-factor": "1"}, nodes: []size{{64, 2}},
			waiter: hold("team.a", 6, size{4, 1}), want: "user_limit memory",
		},
		{
			name: "zeroMaximum", settings: map[string]string{"team.a.capacity": "0w", "team.a.maximum-capacity": "0", "team.a.maximum-applications": "9"}, nodes: []size{{8, 8}},
			waiter: hold("team.a", 1, size{1, 1}), want: "zero_max memory",
		},
	}
	c := startClinic(t, "Default")
	t.Run("reasons", func(t *testing.T) {
		c.configure(t, trials)
		c.run(t, trials...)
	})
	t.Run("advice", func(t *testing.T) { c.cureAll(t, stuckAndHidden()...) })
	t.Run("random", c.cureRandomWaits)
	t.Run("answers", func(t *testing.T) { testPlainAnswers(t, c) })
}

// This ResourceManager has preemption on, and a mutable configuration store.
func TestCuresBesidePreemption(t *testing.T) {
	c := startClinic(t, "preempting")
	t.Run("advice", func(t *testing.T) { c.cureAll(t, stuckBesidePreemption()...) })
	t.Run("random", c.cureRandomWaits)
}
