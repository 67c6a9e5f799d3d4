//go:build integration

package waits

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const (
	schedulerClass = "yarn.resourcemanager.scheduler.class"
	schedulers     = "org.apache.hadoop.yarn.server.resourcemanager.scheduler."
)

const allocations = `<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxAMShareDefault>-1</queueMaxAMShareDefault>
  <queue name="atMaximum">
    <queue name="a"><maxResources>memory-mb=65536, vcores=64, yarn.io/gpu=3</maxResources></queue>
    <queue name="open"/>
  </queue>
  <queue name="parentAtMaximum">
    <queue name="team"><maxResources>memory-mb=65536, vcores=4, yarn.io/gpu=16</maxResources><queue name="a"/><queue name="b"/></queue>
    <queue name="open"/>
  </queue>
  <queue name="amLimit">
    <queue name="a"><maxResources>memory-mb=12288, vcores=12, yarn.io/gpu=0</maxResources><maxAMShare>0.5</maxAMShare></queue>
    <queue name="open"/>
  </queue>
  <queue name="runningLimit">
    <queue name="a"><maxRunningApps>1</maxRunningApps></queue>
    <queue name="open"/>
  </queue>
</allocations>`

func TestFair(t *testing.T) {
	c := startClinic(t, "fair")
	t.Run("reasons", func(t *testing.T) { testFairReasons(t, c.bench) })
	t.Run("advice", func(t *testing.T) { c.cureAll(t, stuckUnderFair()...) })
	t.Run("random", c.cureRandomWaits)
}

func testFairReasons(t *testing.T, b *bench) {
	withAM := job{queue: "a", am: size{4, 1}}
	b.join(t, "", size{256, 256, 16})
	b.run(t,
		trial{name: "atMaximum", unlabelled: true, waiter: hold("a", 3, size{1, 1, 2}), want: "queue_max " + gpu},
		trial{name: "parentAtMaximum", unlabelled: true, first: []job{hold("team.b", 1, size{1, 3})}, waiter: hold("team.a", 1, size{1, 2}), want: "ancestor_max vcores"},
		trial{name: "amLimit", unlabelled: true, first: []job{withAM}, waiter: withAM, want: "am_limit memory"},
		trial{name: "runningLimit", unlabelled: true, first: []job{withAM}, waiter: withAM, want: "app_limit", endFirst: true},
	)
	b.run(t, trial{
		name: "fullIsNoMaximum", unlabelled: true, nodes: []size{{64, 4}},
		waiter: hold("a", 6, size{1, 1}), want: "partition_full vcores", newNode: size{2, 2},
	})
	b.run(t, trial{
		name: "scattered", unlabelled: true, nodes: []size{{8, 8, 4}, {8, 8, 4}}, first: []job{hold("b", 2, size{1, 1, 3})},
		waiter: hold("a", 1, size{1, 1, 2}), want: "fragmented " + gpu, newNode: size{1, 1, 2},
	})
}

// FIFO heeds memory alone, so the nodes' lack of vcores makes no difference.
func TestFIFO(t *testing.T) {
	b := startBench(t, lab.Options{YarnSite: lab.Properties{schedulerClass: schedulers + "fifo.FifoScheduler"}})
	b.oneQueue = true
	b.run(t, trial{name: "full", unlabelled: true, nodes: []size{{8, 1}}, waiter: hold("", 10, size{1, 1}), want: "partition_full memory", newNode: size{2, 1}})
	b.run(t, trial{name: "scattered", unlabelled: true, nodes: []size{{8, 1}, {8, 1}}, waiter: hold("", 4, size{5, 1}), want: "fragmented memory", newNode: size{10, 1}})
}
