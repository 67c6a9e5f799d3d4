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
	"github.com/yarnexporter/yarn_exporter/internal/policy"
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
func simulate(t testing.TB, settings keys, steps string) *cluster.Snapshot {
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

// root.b and root.c divide a label with 8 GPUs, and root.b holds 4 of them. root.a has no key for the label.
func shutOut() (keys, string) {
	return keys{
			"root.queues": "a,b,c", "root.a.capacity": "50", "root.b.capacity": "25", "root.c.capacity": "25",
			"root" + onX + "capacity": "100", "root.b" + onX + "capacity": "50", "root.c" + onX + "capacity": "50",
			"root.a.user-limit-factor": "10", "root.disable_preemption": "false",
		}, `labels: [{name: x}]
nodes: [{name: cpu, resources: {memory: 64Gi, vcores: 64}}, {name: gpu, label: x, resources: {memory: 64Gi, vcores: 64, yarn.io/gpu: 8}}]
steps:
- {at: 0s, submit: {application: holder, queue: b, requests: [{containers: 4, label: x, resources: {memory: 1Gi, yarn.io/gpu: 1}}]}}
- {at: 5s, submit: {application: waiter, queue: a, requests: [{containers: 2, label: x, resources: {memory: 1Gi, yarn.io/gpu: 1}}]}}
`
}

func criticalQueues(t *testing.T, paths ...string) explain.Options {
	t.Helper()
	content := "version: 1\nqueues:\n"
	for _, path := range paths {
		content += "  " + path + ": {class: critical}\n"
	}
	dir := t.TempDir()
	harness.WriteFile(t, dir, "policy.yaml", content)
	given, err := policy.Load(dir + "/policy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return explain.Options{Policy: given}
}

// 2 of 8 GPUs are 25%. Taken from both siblings, that leaves each 37.5%, which is 3 GPUs.
func TestAGuaranteeComesSecondAndSaysWhatItTakes(t *testing.T) {
	settings, steps := shutOut()
	snapshot := simulate(t, settings, steps)
	cure := cureOf(t, snapshot, criticalQueues(t, "root.b", "root.c"), "a")
	expectSettings(t, cure.Settings, "root.a"+onX+"capacity = 0", "root.a"+onX+"maximum-capacity = 25")
	if len(cure.Effects) > 0 || len(cure.Alternatives) != 1 || !strings.Contains(cure.Advice, "Its own containers can be preempted") {
		t.Fatalf("%+v", cure)
	}
	const falls = ", a critical queue: Its guarantee on partition x falls from 32 GiB memory, 32 vcores, 4 yarn.io/gpu to 24 GiB memory, 24 vcores, 3 yarn.io/gpu."
	effects := cure.Alternatives[0].Effects
	if len(effects) != 2 || effects[1].Text != "root.c"+falls || effects[1].Preemption ||
		!strings.HasPrefix(effects[0].Text, "root.b"+falls) || !effects[0].Preemption || !effects[0].Critical {
		t.Errorf("%+v", effects)
	}

	spared := cureOf(t, snapshot, criticalQueues(t, "root.b"), "a").Alternatives[0]
	expectSettings(t, spared.Settings, "root.a"+onX+"capacity = 25", "root.c"+onX+"capacity = 25")
	if len(spared.Effects) != 1 || spared.Effects[0].Queue != "root.c" {
		t.Errorf("%+v", spared.Effects)
	}
}

// wideParent has a parent whose maximum of 25% is all held, with many leaves below it. The first waits for as much again.
func wideParent(t *testing.T, leaves int) *cluster.Snapshot {
	settings := keys{"root.queues": "team,other", "root.team.capacity": "1w", "root.other.capacity": "3w", "root.team.maximum-capacity": "25"}
	var names []string
	for i := range leaves {
		names = append(names, fmt.Sprint("q", i))
		settings["root.team."+names[i]+".capacity"] = "1w"
	}
	settings["root.team.queues"], settings["root.team.q0.user-limit-factor"] = strings.Join(names, ","), "-1"
	return simulate(t, settings, `nodes: [{name: n, resources: {memory: 64Gi, vcores: 64}}]
steps: [{at: 0s, submit: {application: waiter, queue: q0, requests: [{containers: 8, resources: {memory: 4Gi}}]}}]`)
}

func TestAParentsMaximumNamesItsOtherChildren(t *testing.T) {
	cure := cureOf(t, wideParent(t, 2), everyName, "q0")
	expectSettings(t, cure.Settings, "root.team.maximum-capacity = 50")
	const doubles = ": Its maximum on the default partition rises from 16 GiB memory, 16 vcores to 32 GiB memory, 32 vcores."
	if len(cure.Effects) != 2 || cure.Effects[0].Text != "root.team"+doubles || cure.Effects[1].Text != "root.team.q1"+doubles {
		t.Errorf("%+v", cure.Effects)
	}
	if effects := cureOf(t, wideParent(t, 150), everyName, "q0").Effects; len(effects) != 101 || !strings.HasPrefix(effects[100].Text, "50 more queues") {
		t.Errorf("%d effects, and the last is %+v", len(effects), effects[len(effects)-1])
	}
}

func TestFairsHiddenAMShareIsLeftAlone(t *testing.T) {
	cure := cureOf(t, fairCluster(func(_ *cluster.Queue, _ *cluster.QueuePartition, waiter *cluster.Application) {
		waiter.HeldByAppLimit, waiter.HeldByUserAppLimit = true, true
	}), everyName, "a")
	if len(cure.Settings) != 1 || cure.Settings[0].Key != "user.ann.maxRunningApps" || !cure.Uncertain {
		t.Errorf("%+v", cure)
	}
}
