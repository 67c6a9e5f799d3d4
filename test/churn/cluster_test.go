//go:build integration

package churn

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const (
	gpu = "yarn.io/gpu"
	// gpuLabel is exclusive, and requests without a label may borrow sharedLabel.
	gpuLabel, sharedLabel = "gpu", "shared"
	// userLimited is the one leaf with a user limit, and capped the one with a maximum of its own, as root.b has.
	userLimited = "root.a.y"
	capped      = "root.a.x"
	// protected is never preempted.
	protected = "root.b.y"
	// administrator alone may view the applications where ACLs are on.
	administrator = "operator"
)

var (
	leaves    = []string{capped, userLimited, "root.b.x", protected, "root.c"}
	queues    = append([]string{"root", "root.a", "root.b"}, leaves...)
	resources = []string{"memory", "vcores", gpu}
	// Sizes are in MiB, vcores and GPUs.
	nodes = map[string]resource.Vector{
		"cpu1": {16384, 16, 0}, "cpu2": {16384, 16, 0}, "gpu1": {16384, 16, 4}, "gpu2": {16384, 16, 4},
		"shared1": {16384, 16, 0}, "shared2": {16384, 16, 0},
	}
	// percentages are the queues' capacities in the two configurations that refreshes switch between.
	percentages = map[string][2]int{
		"root": {100, 100}, "root.a": {50, 25}, "root.b": {25, 50}, "root.c": {25, 25},
		capped: {50, 75}, userLimited: {50, 25}, "root.b.x": {75, 50}, protected: {25, 50},
	}
	maximums = map[string]int{capped: 50, "root.b": 75}
)

const maxApplications = 100

type setup struct {
	fair, acls bool
	// period is the metrics period. With 0 it is Hadoop's default.
	period time.Duration
}

// schedulerPartitions are those that the scheduler tells apart. Fair takes no notice of labels.
func (s setup) schedulerPartitions() []string {
	if s.fair {
		return []string{cluster.DefaultPartition}
	}
	return []string{cluster.DefaultPartition, gpuLabel, sharedLabel}
}

// homeLabel is the one with which a node joins.
func homeLabel(node string) string {
	if label := strings.TrimRight(node, "12"); label != "cpu" {
		return label
	}
	return ""
}

// maximum is the most that a queue may hold on a partition of some size. Fair's limits are amounts, of all the nodes.
func (s setup) maximum(queue string, size resource.Vector) resource.Vector {
	percent, limited := maximums[queue]
	if !limited && queue != "root" {
		return s.maximum(parentOf(queue), size)
	}
	return size.Map(func(position int, amount int64) int64 {
		switch {
		case !limited:
			return amount
		case s.fair:
			return min(amount, allNodes()[position]*int64(percent)/100)
		}
		return amount * int64(percent) / 100
	})
}

func allNodes() resource.Vector {
	total := resource.Vector{0, 0, 0}
	for _, size := range nodes {
		total = total.Add(size)
	}
	return total
}

func parentOf(queue string) string { return queue[:strings.LastIndexByte(queue, '.')] }

// share is a queue's guarantee over its partition's size.
func share(queue string, configuration int) float64 {
	if queue == "root" {
		return 1
	}
	return share(parentOf(queue), configuration) * float64(percentages[queue][configuration]) / 100
}

func capacityXML(configuration int) []byte {
	settings := lab.Properties{}
	set := func(key, value string) { settings["yarn.scheduler.capacity."+key] = value }
	set("resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	set("maximum-am-resource-percent", "1")
	set("root.queues", "a,b,c")
	set("root.a.queues", "x,y")
	set("root.b.queues", "x,y")
	set("root.acl_administer_queue", " ")
	set(protected+".disable_preemption", "true")
	for _, queue := range queues {
		for _, prefix := range []string{queue + ".", queue + ".accessible-node-labels." + gpuLabel + ".", queue + ".accessible-node-labels." + sharedLabel + "."} {
			set(prefix+"capacity", strconv.Itoa(percentages[queue][configuration]))
			if percent, limited := maximums[queue]; limited {
				set(prefix+"maximum-capacity", strconv.Itoa(percent))
			}
		}
	}
	for _, leaf := range leaves {
		set(leaf+".maximum-applications", strconv.Itoa(maxApplications))
		set(leaf+".user-limit-factor", "-1")
	}
	set(userLimited+".user-limit-factor", "1")
	return settings.XML()
}

func (s setup) fairXML() []byte {
	limit := func(queue string) string {
		most := s.maximum(queue, allNodes())
		return fmt.Sprintf("<maxResources>memory-mb=%d, vcores=%d, %s=%d</maxResources>", most[0], most[1], gpu, most[2])
	}
	return []byte(`<allocations>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queueMaxAMShareDefault>-1</queueMaxAMShareDefault>
  <defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout>
  <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
  <queue name="root">
    <aclAdministerApps> </aclAdministerApps>
    <queue name="a"><weight>2</weight><queue name="x">` + limit(capped) + `</queue><queue name="y"/></queue>
    <queue name="b">` + limit("root.b") + `<queue name="x"/><queue name="y"/></queue>
    <queue name="c"/>
  </queue>
</allocations>`)
}

func (s setup) start(t *testing.T) *lab.RM {
	t.Helper()
	options := lab.Options{
		Files: map[string][]byte{
			"resource-types.xml": lab.Properties{"yarn.resource-types": gpu}.XML(),
			// In place of the lab's, which shortens the 10 s for which Hadoop caches its MBeans.
			"hadoop-metrics2.properties": nil,
		},
		YarnSite: lab.Properties{"yarn.scheduler.maximum-allocation-mb": "16384", "yarn.node-labels.enabled": "true"},

		SteppedPreemption: true,
	}
	if s.fair {
		options.YarnSite["yarn.scheduler.fair.preemption"] = "true"
		options.YarnSite["yarn.scheduler.fair.preemption.cluster-utilization-threshold"] = "0"
		options.Files["fair-scheduler.xml"] = s.fairXML()
		options.YarnSite["yarn.resourcemanager.scheduler.class"] = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"
	} else {
		options.Files["capacity-scheduler.xml"] = capacityXML(0)
		options.YarnSite["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
		// By default a round takes a tenth of the cluster at most, which here is less than most containers.
		options.YarnSite["yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round"] = "1"
		options.YarnSite["yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor"] = "1"
	}
	if s.period > 0 {
		options.Files["hadoop-metrics2.properties"] = fmt.Appendf(nil, "*.period=%.0f\n", s.period.Seconds())
	}
	if s.acls {
		options.YarnSite["yarn.acl.enable"], options.YarnSite["yarn.admin.acl"] = "true", administrator
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	manager, err := lab.Start(ctx, options)
	harness.Must(t, err)
	t.Cleanup(manager.Close)
	harness.Must(t, manager.Apply(ctx, scenario.AddLabel{Name: gpuLabel, Exclusive: true}))
	harness.Must(t, manager.Apply(ctx, scenario.AddLabel{Name: sharedLabel}))
	return manager
}

func join(t *testing.T, manager *lab.RM, names ...string) {
	t.Helper()
	for _, name := range names {
		harness.Must(t, manager.Apply(t.Context(), scenario.Join{Name: name, Label: homeLabel(name), Resources: amounts(nodes[name])}))
	}
}

func nodeNames() []string { return slices.Sorted(maps.Keys(nodes)) }

func amounts(size resource.Vector) scenario.Amounts {
	return scenario.Amounts{"memory": {Value: size[0], Unit: resource.Mebi}, "vcores": {Value: size[1]}, gpu: {Value: size[2]}}
}
