package explain_test

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// keys lack the Capacity Scheduler's prefix.
type keys map[string]string

func (k keys) with(settings []explain.Setting) keys {
	changed := maps.Clone(k)
	for _, setting := range settings {
		changed[strings.TrimPrefix(setting.Key, capacity.Prefix)] = setting.Value
	}
	return changed
}

// simulate fails the test if Hadoop would refuse the settings.
func simulate(t *testing.T, settings keys, steps string) *cluster.Snapshot {
	t.Helper()
	properties := lab.Properties{capacity.Prefix + "resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}
	for key, value := range settings {
		properties[capacity.Prefix+key] = value
	}
	dir := t.TempDir()
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, string(properties.XML()))
	harness.WriteFile(t, dir, scenario.FileName, "version: 1\n"+steps)
	harness.WriteFile(t, dir, hadoopconf.YarnSiteFile, string(lab.Properties{
		"yarn.resource-types": "yarn.io/gpu", "yarn.node-labels.enabled": "true", "yarn.scheduler.maximum-allocation-mb": "65536",
		"yarn.resourcemanager.scheduler.monitor.enable": strconv.FormatBool(settings["root.disable_preemption"] == "false"),
	}.XML()))
	config, configErr := capacityconf.Load(hadoopconf.Dir(dir))
	played, scenarioErr := scenario.Load(dir + "/" + scenario.FileName)
	if err := errors.Join(configErr, scenarioErr); err != nil {
		t.Fatal(err)
	}
	simulated, err := scheduler.New(config, played, scheduler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	simulated.RunUntil(5 * time.Minute)
	return simulated.Snapshot(t.Context(), explain.Sources)
}

// cureOf returns the cure of the first wait in a queue.
func cureOf(t *testing.T, snapshot *cluster.Snapshot, options explain.Options, queue string) explain.Cure {
	t.Helper()
	answer, err := explain.New(nil, options).Queue(t.Context(), snapshot, queue)
	if err != nil || len(answer.Waits) == 0 {
		t.Fatalf("%v: %+v", err, answer)
	}
	return answer.Waits[0].Cure
}

func expectSettings(t *testing.T, settings []explain.Setting, want ...string) {
	t.Helper()
	if got := strings.ReplaceAll(fmt.Sprint(settings), capacity.Prefix, ""); got != fmt.Sprint(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const onX = ".accessible-node-labels.x."

// Two AMs wait to run on a label, where root.a's 1% has no vcore. Of 16 vcores, one is 6.25%.
// The siblings divide the other 93% as they did their 99%.
func TestSiblingsStillAddUpTo100(t *testing.T) {
	settings := keys{
		"root.queues": "a,b,c", "root.a.capacity": "50", "root.b.capacity": "25", "root.c.capacity": "25", "root" + onX + "capacity": "100",
		"root.a" + onX + "capacity": "1", "root.b" + onX + "capacity": "66", "root.c" + onX + "capacity": "33",
		"root.a.default-node-label-expression": "x", "root.a.user-limit-factor": "10", "maximum-am-resource-percent": "2",
	}
	const steps = `labels: [{name: x}]
nodes: [{name: n, label: x, resources: {memory: 64Gi, vcores: 16}}]
steps:
- {at: 0s, submit: {application: first, queue: a, master: {memory: 1Gi}}}
- {at: 5s, submit: {application: second, queue: a, master: {memory: 1Gi}}}
`
	cure := cureOf(t, simulate(t, settings, steps), everyName, "a")
	expectSettings(t, cure.Settings, "root.a"+onX+"capacity = 7", "root.b"+onX+"capacity = 62", "root.c"+onX+"capacity = 31")
	if waiting := simulate(t, settings.with(cure.Settings), steps).Root.PendingApplications.Value; waiting != 0 {
		t.Errorf("%d applications still wait", waiting)
	}
}

// fairCluster has 64 GiB and one leaf, in which an AM of 4 GiB waits.
func fairCluster(change func(*cluster.Queue, *cluster.QueuePartition, *cluster.Application)) *cluster.Snapshot {
	size, am := resource.Vector{65536, 64}, resource.Vector{4096, 1}
	part := cluster.QueuePartition{Usage: cluster.NoUsage(cluster.DefaultPartition), Guaranteed: size, FairShare: size, Max: size, AMUsed: resource.Zero()}
	leaf := &cluster.Queue{Path: "root.a", Leaf: true, Partitions: []cluster.QueuePartition{part}, PendingApplications: cluster.Some[int64](1)}
	waiter := cluster.Application{
		ID: "application_1_0002", User: "ann", Queue: leaf.Path, State: cluster.ApplicationAccepted, Waiting: true,
		Requests: cluster.Some([]cluster.Request{{Partition: cluster.DefaultPartition, Size: am, Containers: 1}}),
	}
	leaf.Partitions[0].Pending = am
	change(leaf, &leaf.Partitions[0], &waiter)
	return &cluster.Snapshot{
		Scheduler: cluster.Fair, Types: resource.NewTypes(), Applications: cluster.Some([]cluster.Application{waiter}),
		Partitions: []cluster.Partition{{Name: cluster.DefaultPartition, Capacity: size}},
		Root:       &cluster.Queue{Path: "root", Children: []*cluster.Queue{leaf}, Partitions: []cluster.QueuePartition{part}},
	}
}

func TestFairsAMShareAdmitsTheAM(t *testing.T) {
	atTheLimit := func(_ *cluster.Queue, part *cluster.QueuePartition, waiter *cluster.Application) {
		part.AMUsed, part.AMLimit, waiter.HeldByAMLimit = resource.Vector{4096, 1}, resource.Vector{6554, 7}, true
	}
	// Two AMs of 4 GiB are 12.5% of 64.
	expectSettings(t, cureOf(t, fairCluster(atTheLimit), everyName, "a").Settings, "<maxAMShare>0.13</maxAMShare> in queue root.a")

	for name, change := range map[string]func(*cluster.QueuePartition, *cluster.Application){
		"the AMs need more than the fair share": func(part *cluster.QueuePartition, _ *cluster.Application) {
			part.FairShare, part.Guaranteed = resource.Vector{7168, 7}, resource.Vector{7168, 7}
		},
		"the AM's size is hidden": func(part *cluster.QueuePartition, waiter *cluster.Application) {
			part.AMUsed, part.Pending, waiter.Requests, waiter.Masked = resource.Zero(), nil, cluster.Optional[[]cluster.Request]{}, true
		},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := fairCluster(func(leaf *cluster.Queue, part *cluster.QueuePartition, waiter *cluster.Application) {
				atTheLimit(leaf, part, waiter)
				change(part, waiter)
			})
			expectSettings(t, cureOf(t, snapshot, everyName, "a").Settings, "<maxAMShare>-1</maxAMShare> in queue root.a")
		})
	}
}
