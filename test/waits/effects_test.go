//go:build integration

package waits

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

type effect struct {
	Queue, Partition, Text string
	Preemption             bool
	Guarantee, Maximum     *shift
}

type shift struct{ To []amount }

// observation is the queues' amounts, and how many containers each leaf's applications say that they have lost.
type observation struct {
	*cluster.Snapshot
	preempted map[string]int
}

func (c *clinic) observe(t *testing.T) observation {
	t.Helper()
	seen := observation{newProvider(t, c.URL).Snapshot(t.Context(), cluster.SourceScheduler), map[string]int{}}
	containers, err := c.Containers(t.Context())
	if err != nil || seen.Root == nil {
		t.Fatalf("%v: %+v", err, seen.Sources)
	}
	for _, container := range containers {
		if container.Preempted {
			seen.preempted[container.Queue]++
		}
	}
	return seen
}

// expectOnlyEffects fails the test if another queue's amounts or limits have changed, or it has lost a container,
// and the cure did not say so. The amounts that it gave have to be Hadoop's. It returns the leaves that lost containers.
func (c *clinic) expectOnlyEffects(t *testing.T, before observation, given advice, cure cure) map[string]bool {
	t.Helper()
	if cure.Effects == nil {
		t.Error("the cure has no list of effects")
	}
	after, preempted := c.observe(t), map[string]bool{}
	for queue := range after.Root.All() {
		earlier := before.Root.Find(queue.Path)
		if earlier == nil || queue.Path == given.Waits[0].Queue {
			continue
		}
		if after.preempted[queue.Path] > before.preempted[queue.Path] {
			preempted[queue.Path] = true
			if !slices.ContainsFunc(cure.Effects, func(e effect) bool { return e.Queue == queue.Path && e.Preemption }) {
				t.Errorf("%s lost a container without warning:\n%s", queue.Path, given.text)
			}
		}
		named := slices.ContainsFunc(cure.Effects, func(e effect) bool { return e.Queue == queue.Path })
		if was, is := ownLimits(earlier), ownLimits(queue); was != is && !named {
			t.Errorf("the settings of %s went from %s to %s:\n%s", queue.Path, was, is, given.text)
		}
		for _, partition := range after.Partitions {
			was, is := amountsOn(earlier, partition.Name), amountsOn(queue, partition.Name)
			var said effect
			if i := slices.IndexFunc(cure.Effects, func(e effect) bool { return e.Queue == queue.Path && e.Partition == partition.Name }); i >= 0 {
				said = cure.Effects[i]
			}
			// Fair's shares are given as a bound, and Hadoop does not publish enough to be sure of some maximums.
			guaranteeBounded, maximumUnsure := c.fair && strings.Contains(said.Text, "fair share can"), strings.Contains(said.Text, " may rise ") || strings.Contains(said.Text, " may fall ")
			if !guaranteeBounded && !c.agree(said.Guarantee.applied(was.Guaranteed), is.Guaranteed) {
				t.Errorf("the guarantee of %s on %s went from %v to %v:\n%s", queue.Path, partition.Name, was.Guaranteed, is.Guaranteed, said.Text)
			}
			if !c.agree(said.Maximum.applied(was.Max), is.Max) && (!maximumUnsure || !c.agree(was.Max, is.Max)) {
				t.Errorf("the maximum of %s on %s went from %v to %v:\n%s", queue.Path, partition.Name, was.Max, is.Max, said.Text)
			}
		}
	}
	return preempted
}

func ownLimits(queue *cluster.Queue) string {
	s := queue.Settings
	return fmt.Sprint(slices.Sorted(slices.Values(s.Labels)), s.MaxRunningApplications, s.UserLimitFactor, s.MinimumUserLimitPercent)
}

func amountsOn(queue *cluster.Queue, partition string) cluster.QueuePartition {
	if part := queue.Partition(partition); part != nil {
		return *part
	}
	return cluster.QueuePartition{Guaranteed: resource.Zero(), Max: resource.Zero()}
}

func (s *shift) applied(amounts resource.Vector) resource.Vector {
	result := append(slices.Clone(amounts), 0, 0, 0)[:3]
	if s != nil {
		for _, to := range s.To {
			result[slices.Index([]string{"memory", "vcores", gpu}, to.Resource)] = to.Value
		}
	}
	return result
}

// agree compares the resources that the scheduler enforces.
func (c *clinic) agree(a, b resource.Vector) bool {
	if len(c.Types) == resource.FirstCustom {
		first, _ := a.At(resource.Memory)
		second, _ := b.At(resource.Memory)
		return first == second
	}
	return !a.Exceeds(b) && !b.Exceeds(a)
}
