//go:build integration

package waits

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// follow does what the advice says, and reports whether a container of the waiter started because of it.
// Where it says that room is needed, that is made by ending the work that it names, and then all the rest.
func (c *clinic) follow(t *testing.T, s stuck, name string, given advice, cure cure) bool {
	t.Helper()
	before, earlier := c.containers(t, name), c.observeBeforeCure(t)
	c.change(t, cure, given.text)
	if change := cure.RequestChange; change != nil {
		j, each := s.waiter, s.waiter.asked()
		if change.Label != nil {
			j.label = *change.Label
		}
		if change.RelaxLocality {
			j.node = 0
		}
		for _, amount := range change.Resources {
			each[amount.Resource] = scenario.Amount{Value: amount.Value, Unit: resource.Unit(amount.Unit)}
		}
		// The new application has to get more containers than the old one had.
		c.end(t, name)
		name += "again"
		if err := c.place(t, name, j, each); err != nil {
			t.Fatalf("%v\n%s", err, given.text)
		}
	}
	c.settle(t)
	preempted := c.expectOnlyEffects(t, earlier, given, cure)
	if s.preempts != "" && !preempted[s.preempts] {
		t.Errorf("%s lost no container", s.preempts)
	}
	started := func() bool { return c.containers(t, name) > before }
	if !cure.NeedsRoom {
		return c.eventually(t, started)
	}
	if started() {
		if cure.Remedy == "time" && !cure.Contested && len(preempted) == 0 {
			t.Errorf("it started, though only time was to help:\n%s", given.text)
		}
		return true
	}
	if cure.Remedy == "nodes" {
		c.join(t, strings.TrimPrefix(given.Waits[0].Partition, cluster.DefaultPartition), size{256, 256, 16})
	} else {
		before -= c.makeRoom(t, name, given)
	}
	c.settle(t)
	// Other work that waited can have taken that room, or held the rest.
	if !started() && cure.Remedy != "nodes" {
		before -= c.makeRoom(t, name, advice{})
		c.settle(t)
	}
	return c.eventually(t, started)
}

// change makes a cure's settings: by running its command if the store is mutable, and else in the file.
func (c *clinic) change(t *testing.T, cure cure, context string) {
	t.Helper()
	settings := asKeys(slices.Concat(cure.Settings, cure.LaterSettings))
	maps.Copy(c.settings, settings)
	if len(settings) == 0 {
		return
	}
	if c.mutable != (cure.Command != "") {
		t.Fatalf("a mutable store, and no other, needs a command:\n%s", context)
	}
	if !c.mutable {
		c.refresh(t, context)
		return
	}
	// A real shell splits the command. Hadoop's own client then gets what it would have.
	output, err := exec.CommandContext(t.Context(), "sh", "-c", `yarn() { printf '%s\0' "$@"; }; `+cure.Command).Output()
	if arguments := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"); err == nil && arguments[0] == "schedulerconf" {
		err = c.SchedulerConf(t.Context(), arguments[1:]...)
	} else if !strings.Contains(string(output), "successfully") {
		err = fmt.Errorf("%s: %w", output, err)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, context)
	}
}

func asKeys(settings []setting) keys {
	found := keys{}
	for _, s := range settings {
		found[strings.TrimPrefix(s.Key, capacityPrefix)] = s.Value
	}
	return found
}

// makeRoom returns how many of its own containers the waiter gave back.
func (c *clinic) makeRoom(t *testing.T, waiter string, given advice) (released int) {
	t.Helper()
	var holders []string
	for _, w := range given.Waits {
		for _, holder := range slices.Concat(w.Holders, w.Blockers) {
			if holder.Application != "" {
				holders = append(holders, c.names[holder.Application])
			}
		}
	}
	for _, name := range slices.Clone(c.applications) {
		switch {
		case name != waiter && (len(holders) == 0 || slices.Contains(holders, name)):
			c.end(t, name)
		case name == waiter && (slices.Contains(holders, name) || given.Waits == nil):
			if released = c.containers(t, name); released > 0 {
				c.apply(t, scenario.Release{Application: name, Count: released})
			}
		}
	}
	return released
}

func (c *clinic) end(t *testing.T, name string) {
	t.Helper()
	c.apply(t, scenario.Kill{Application: name})
	c.applications = slices.DeleteFunc(c.applications, func(other string) bool { return other == name })
}

// containers counts by the application's own account.
func (c *clinic) containers(t *testing.T, name string) (count int) {
	t.Helper()
	held, err := c.Containers(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, container := range held {
		if container.Application == name && !container.Preempted {
			count++
		}
	}
	return count
}
