//go:build integration

package waits

import (
	"fmt"
	"regexp"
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

func (o observation) queues() int { return len(slices.Collect(o.Root.All())) }

// observeBeforeCure first brings Fair's steady shares up to date. Fair drops the queues of earlier cases on a timer,
// and shares out their part only at the next reload.
func (c *clinic) observeBeforeCure(t *testing.T) observation {
	t.Helper()
	seen := c.observe(t)
	for queues := 0; c.fair && queues != seen.queues(); seen = c.observe(t) {
		queues = seen.queues()
		c.refresh(t, "reloading the same file")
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
	dropped := after.queues() < before.queues() // See observeBeforeCure.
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
			// Fair's shares are given as a bound. So is an amount of which the cure says that it may change.
			unsure := func(what string) bool {
				return regexp.MustCompile(`Its ` + what + ` on (partition \S+|the default partition) may `).MatchString(said.Text)
			}
			fairShare := c.fair && (dropped || strings.Contains(said.Text, "fair share can"))
			if !fairShare && !c.agree(was.Guaranteed, is.Guaranteed, said.Guarantee, unsure("guarantee")) {
				t.Errorf("the guarantee of %s on %s went from %v to %v:\n%s", queue.Path, partition.Name, was.Guaranteed, is.Guaranteed, said.Text)
			}
			if !c.agree(was.Max, is.Max, said.Maximum, unsure("maximum")) {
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

// agree compares the resources that the scheduler enforces. An amount may stop short of a bound, but not pass it.
func (c *clinic) agree(was, is resource.Vector, said *shift, isBound bool) bool {
	enforced := 3
	if len(c.Types) == resource.FirstCustom {
		enforced = 1
	}
	for position, promised := range said.applied(was)[:enforced] {
		before, _ := was.At(position)
		now, _ := is.At(position)
		within := min(before, promised) <= now && now <= max(before, promised)
		if promised != resource.Unknown && now != promised && (!isBound || !within) {
			return false
		}
	}
	return true
}
