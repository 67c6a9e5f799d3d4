package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

const (
	twoQueues = "root.queues=a,b root.a.capacity=70 root.b.capacity=30 "
	// mapped makes up for the lack of a default queue.
	mapped = "queue-mappings=u:%user:%user "
	labelX = ".accessible-node-labels.x."
)

// directory holds a cluster with GPUs. Its settings are apart by spaces, and the first is on line 2.
// Those that start with "yarn." keep their names, and those that start with "site:" go to yarn-site.xml.
func directory(settings string) fstest.MapFS {
	var queues, site strings.Builder
	for setting := range strings.FieldsSeq(settings + " resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator") {
		key, value, _ := strings.Cut(setting, "=")
		file := &queues
		if name, inSite := strings.CutPrefix(key, "site:"); inSite {
			file, key = &site, name
		} else if !strings.HasPrefix(key, "yarn.") {
			key = capacity.Prefix + key
		}
		fmt.Fprintf(file, "\n<property name='%s' value='%s'/>", key, value)
	}
	return fstest.MapFS{
		hadoopconf.CapacityFile: {Data: []byte("<configuration>" + queues.String() + "</configuration>")},
		hadoopconf.YarnSiteFile: {Data: []byte("<configuration>" + site.String() + "</configuration>")},
		"resource-types.xml":    {Data: []byte(`<configuration><property name="yarn.resource-types" value="yarn.io/gpu"/></configuration>`)},
	}
}

func inspect(t *testing.T, settings string) *capacityconf.Config {
	t.Helper()
	config, err := check.Inspect(hadoopconf.FS(directory(settings)))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func wantFindings(t *testing.T, report *check.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		if f.Rule == "no-default-queue" {
			continue // Few of the trees here have one. The rule has its own test.
		}
		got = append(got, fmt.Sprintf("%s %s %d %s", f.Severity, f.Rule, f.Line,
			strings.TrimPrefix(f.Key, capacity.Prefix)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
}

func TestWarnings(t *testing.T) {
	const amounts = "root.queues=a root.a.capacity=[memory=8,vcores=8] "
	for settings, want := range map[string]string{
		twoQueues + "root.a.acl_submit_applications=* root.a.user-settings.ann.b.weight=1 user.ann.max-parallel-apps=1":                              "",
		"root.queues=a,b root.a.capacity=100 root.b.capacity=0 root.b.maximum-applications=5":                                                        "zero-guarantee 4 root.b.capacity",
		"root.queues=a,b root.a.capacity=100 root.b.state=STOPPED":                                                                                   "",
		twoQueues + "root.a" + labelX + "capacity=100 root.b" + labelX + "maximum-capacity=50":                                                       "zero-guarantee 2 root.b" + labelX + "capacity",
		twoQueues + "root.a" + labelX + "capacity=100":                                                                                               "zero-maximum 2 root.b" + labelX + "capacity",
		twoQueues + "root.a" + labelX + "capacity=100 root.b.accessible-node-labels=,":                                                               "",
		"root.queues=a root.a.capacity=100 root.a" + labelX + "capacity=100 root.a.accessible-node-labels=,":                                         "no-label-access 4 root.a" + labelX + "capacity",
		twoQueues + "yarn.scheduler.root.a.maximum-capacity=80":                                                                                      "unknown-key 5 yarn.scheduler.root.a.maximum-capacity",
		twoQueues + "yarn.schedular.capacity.maximum-applications=80":                                                                                "unknown-key 5 yarn.schedular.capacity.maximum-applications",
		twoQueues + "site:yarn.scheduler.fair.preemption=true site:yarn.app.root.logger=INFO":                                                        "",
		twoQueues + "root.user-limit-factor=2":                                                                                                       "no-effect 5 root.user-limit-factor",
		twoQueues + "root.a.leaf-queue-template.capacity=5":                                                                                          "no-effect 5 root.a.leaf-queue-template.capacity",
		twoQueues + "mapping-rule-json={}":                                                                                                           "no-effect 5 mapping-rule-json",
		twoQueues + "yarn.resourcemanager.scheduler.monitor.enable=true":                                                                             "no-effect 5 yarn.resourcemanager.scheduler.monitor.enable",
		twoQueues + "site:yarn.scheduler.configuration.store.class=zk":                                                                               "mutable-store 2 yarn.scheduler.configuration.store.class",
		twoQueues + "site:yarn.acl.enable=true root.a.acl_submit_applications=ann":                                                                   "open-acl 5 root.a.acl_submit_applications",
		twoQueues + "site:yarn.acl.enable=true root.a.acl_submit_applications=ann root.acl_submit_applications=&#32; root.acl_administer_queue=yarn": "",
		twoQueues + "mapping-rule-format=json mapping-rule-json-file=/etc/rules.json":                                                                "missing-file 6 mapping-rule-json-file",
		twoQueues + "maximum-applications=3":                                                                                                         "rejects-submissions 4 root.b.capacity",
		twoQueues + "root.a.user-limit-factor=0":                                                                                                     "rejects-submissions 5 root.a.user-limit-factor",
		amounts + "root.a.maximum-capacity=[memory=8,vcores=8]":                                                                                      "zero-maximum 4 root.a.maximum-capacity",
		amounts + "root.a.maximum-capacity=[memory=8,vcores=8,yarn.io/gpu=0]":                                                                        "",
		twoQueues + "root.c.d.capacity=5":                                                                                                            "unknown-queue 5 root.c.d.capacity",
		twoQueues + "a.capacity=5":                                                                                                                   "unknown-queue 5 a.capacity",
		twoQueues + "root.a.auto-queue-creation-v2.enabled=true root.a.ann.capacity=2w":                                                              "",
		twoQueues + "root.a.maximum-capactiy=80":                                                                                                     "unknown-key 5 root.a.maximum-capactiy",
		twoQueues + "root.a.maximum-capacity=50":                                                                                                     "above-maximum 3 root.a.capacity",
		twoQueues + "maximum-am-resource-percent=10":                                                                                                 "master-limit 5 maximum-am-resource-percent",
		twoQueues + "root.a.reservable=yes":                                                                                                          "ignored-value 5 root.a.reservable",
		"root.a.capacity=5 " + twoQueues:                                                                                                             "overridden-key 2 root.a.capacity",
		"root.queues=a root.a.capacity=90 legacy-queue-mode.enabled=false":                                                                           "capacity-sum 3 root.a.capacity",
		amounts + "root.a.queues=b root.a.b.capacity=[memory=4,vcores=9]":                                                                            "capacity-sum 3 root.a.capacity",
		"root.queues=a root.a.capacity=[memory=8,vcores=8,gpu=1]":                                                                                    "undeclared-type 3 root.a.capacity",
		"root.queues=a root.a.capacity=[memory=8,vcores=8,yarn.io/gpu=1k]":                                                                           "converted-unit 3 root.a.capacity",
		twoQueues + "root.a.auto-queue-creation-v2.enabled=true root.a.auto-queue-creation-v2.template.capacity=10":                                  "bad-template 6 root.a.auto-queue-creation-v2.template.capacity",
	} {
		t.Run(settings, func(t *testing.T) {
			if report := check.Review(inspect(t, settings), nil); want == "" {
				wantFindings(t, report)
			} else {
				wantFindings(t, report, "warning "+want)
			}
		})
	}
}

func TestAQueueWithoutCapacityGetsBothWarnings(t *testing.T) {
	wantFindings(t, check.Review(inspect(t, "root.queues=a,b root.a.capacity=100 root.b.capacity=0"), nil),
		"warning rejects-submissions 4 root.b.capacity", "warning zero-guarantee 4 root.b.capacity")
}

func scenarioNodes(t *testing.T, config *capacityconf.Config) *check.Nodes {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(`version: 1
nodes:
  - {name: n, count: 2, resources: {memory: 1Gi, vcores: 4, yarn.io/gpu: 1}}
steps:
  - {at: 1s, mark: {node: n1, state: lost}}
`), "scenario.yaml")
	if err != nil {
		t.Fatal(err)
	}
	nodes, err := check.ScenarioNodes(s, config.Types)
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

func wantText(t *testing.T, report *check.Report, want string) {
	t.Helper()
	var text strings.Builder
	if err := report.WriteText(&text, false); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, text.String()); diff != "" {
		t.Errorf("text (-want +got):\n%s", diff)
	}
}

func TestAmountsOnAScenario(t *testing.T) {
	config := inspect(t, "root.queues=a,b root.a.capacity=75 root.b.capacity=25 root.b.maximum-capacity=50 queue-mappings=u:%user:a")
	wantText(t, check.Review(config, scenarioNodes(t, config)), `QUEUE   PARTITION  RESOURCE     GUARANTEE  MAXIMUM
root    _default   memory       2048Mi     2048Mi
root    _default   vcores       8          8
root    _default   yarn.io/gpu  2          2
root.a  _default   memory       1536Mi     2048Mi
root.a  _default   vcores       6          8
root.a  _default   yarn.io/gpu  1          2
root.b  _default   memory       512Mi      1024Mi
root.b  _default   vcores       2          4
root.b  _default   yarn.io/gpu  0          1

capacity-scheduler.xml:4: warning: The guarantee of root.b rounds down to 0 of the 2 yarn.io/gpu on the default partition. [guarantee-rounds-to-zero]
  key: yarn.scheduler.capacity.root.b.capacity
  fix: Raise its share of the partition above 50%, or give it an amount.

Not checked: Settings outside the scheduler, such as addresses, security, HA and recovery.
0 errors, 1 warning
`)
}

func TestAShareTooSmallForAnyMemory(t *testing.T) {
	config := inspect(t, "root.queues=a,b root.a.capacity=99.99 root.b.capacity=0.01")
	wantFindings(t, check.Review(config, scenarioNodes(t, config)), "warning zero-guarantee 4 root.b.capacity")
}

func TestALabelThatTheNodesLack(t *testing.T) {
	config := inspect(t, "root.queues=a root.a.capacity=100 root.a"+labelX+"capacity=100")
	wantFindings(t, check.Review(config, scenarioNodes(t, config)), "warning unknown-label 4 root.a"+labelX+"capacity")
}

func TestErrorsLeaveNoAmounts(t *testing.T) {
	config := inspect(t, "root.queues=a root.a.capacity=90 root.b.capacity=10")
	report := check.Review(config, scenarioNodes(t, config))
	wantFindings(t, report, "error capacity-sum 3 root.a.capacity", "warning unknown-queue 4 root.b.capacity")
	if report.Amounts != nil {
		t.Errorf("got %v", report.Amounts)
	}
}

func TestAmountsBesideToday(t *testing.T) {
	size := resource.Vector{4096, 8}
	queue := func(path string, guaranteed resource.Vector, children ...*cluster.Queue) *cluster.Queue {
		share := cluster.QueuePartition{Usage: cluster.Usage{Partition: cluster.DefaultPartition},
			Guaranteed: guaranteed, Max: size}
		return &cluster.Queue{Path: path, State: "running", Leaf: children == nil, AutoCreated: path == "root.ann",
			Children: children, Partitions: []cluster.QueuePartition{share}}
	}
	today := &cluster.Snapshot{
		Scheduler: cluster.Capacity, Types: resource.NewTypes(),
		Partitions: []cluster.Partition{{Name: cluster.DefaultPartition, Capacity: size}},
		Root: queue("root", size, queue("root.old", resource.Vector{2048, 4}),
			queue("root.ann", resource.Vector{2048, 4})),
	}
	config := inspect(t, "root.queues=new root.new.capacity=3w root.auto-queue-creation-v2.enabled=true")
	nodes, err := check.LiveNodes(today, config.Types)
	if err != nil {
		t.Fatal(err)
	}
	report := check.Review(config, nodes)
	wantFindings(t, report, "error refresh 0 root.old.state", "warning needs-restart 1 yarn.resource-types")
	report.Findings, report.NotChecked = nil, nil
	wantText(t, report, `QUEUE     PARTITION  RESOURCE  GUARANTEE  MAXIMUM  GUARANTEE TODAY  MAXIMUM TODAY  ALLOCATED  CHANGE
root.ann  _default   memory    1024Mi     4096Mi   2048Mi           4096Mi         -          changed
root.ann  _default   vcores    2          8        4                8              -          changed
root.new  _default   memory    3072Mi     4096Mi   -                -              -          new
root.new  _default   vcores    6          8        -                -              -          new
root.old  _default   memory    -          -        2048Mi           4096Mi         -          removed
root.old  _default   vcores    -          -        4                8              -          removed
Not shown: 2 rows with no change. --all lists them.

1 error, 2 warnings
`)

	today.Partitions[0].Capacity = nil
	if _, err := check.LiveNodes(today, config.Types); err == nil {
		t.Error("a partition of unknown size was taken for empty")
	}
}

func TestNamesStayText(t *testing.T) {
	report := check.Review(inspect(t, twoQueues+"root.x&#10;&#x9b;&lt;y.capacity=1"), nil)
	var text, encoded strings.Builder
	if err := report.WriteText(&text, false); err != nil || !strings.Contains(text.String(), `root.x\n\u009b<y.capacity`) {
		t.Errorf("got %q and %v", text.String(), err)
	}
	var decoded check.Report
	if err := report.WriteJSON(&encoded); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || !cmp.Equal(&decoded, report) {
		t.Errorf("got %s and %v", encoded.String(), err)
	}
}

func TestAnotherScheduler(t *testing.T) {
	config, err := check.Inspect(hadoopconf.Dir("../../../scenarios/fifo"))
	if err != nil {
		t.Fatal(err)
	}
	if report := check.Review(config, nil); len(report.Findings) != 1 || report.Findings[0].Rule != "not-capacity" ||
		report.Errors != 0 {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestReviewLeavesTheConfigurationAsItIs(t *testing.T) {
	// Java's HashMap puts these three in another order than the file does.
	config := inspect(t, "root.queues=c,b,a root.a.capacity=1w root.b.capacity=1w root.c.capacity=1w "+
		"root.auto-queue-creation-v2.enabled=true root.ann.user-limit-factor=2")
	nodes, err := check.LiveNodes(&cluster.Snapshot{
		Scheduler: cluster.Capacity, Types: config.Types,
		Partitions: []cluster.Partition{{Name: cluster.DefaultPartition, Capacity: resource.Vector{4096, 4, 4}}},
		Root: &cluster.Queue{Path: "root",
			Children: []*cluster.Queue{{Path: "root.ann", Leaf: true, AutoCreated: true}}},
	}, config.Types)
	if err != nil {
		t.Fatal(err)
	}
	unread := config.Unread()
	report := check.Review(config, nodes)
	if !slices.ContainsFunc(report.Amounts,
		func(a check.Amount) bool { return a.Queue == "root.ann" && a.Guaranteed != nil }) {
		t.Error("the review left the auto-created queue out")
	}
	var paths []string
	for q := range config.Root.All() {
		paths = append(paths, q.Path)
	}
	if !slices.Equal(paths, []string{"root", "root.c", "root.b", "root.a"}) || config.Queue("root.ann") != nil {
		t.Errorf("the review changed the queues to %v", paths)
	}
	if diff := cmp.Diff(unread, config.Unread()); diff != "" {
		t.Errorf("the review changed the unread keys:\n%s", diff)
	}
}

// Hadoop lists no share for root on a label that no key names, nor for a template's queue without applications.
func TestUnchangedFilesChangeNothing(t *testing.T) {
	size, none := resource.Vector{8192, 8, 0}, resource.Zero()
	queue := func(path string, guaranteed resource.Vector, children ...*cluster.Queue) *cluster.Queue {
		share := cluster.QueuePartition{Usage: cluster.Usage{Partition: cluster.DefaultPartition}, Guaranteed: guaranteed, Max: size}
		return &cluster.Queue{Path: path, Leaf: children == nil, AutoCreated: children == nil, Children: children,
			Partitions: []cluster.QueuePartition{share}}
	}
	config := inspect(t, "root.queues=a root.a.capacity=100 root.a.auto-create-child-queue.enabled=true root.a.leaf-queue-template.capacity=50")
	nodes, err := check.LiveNodes(&cluster.Snapshot{
		Scheduler: cluster.Capacity, Types: config.Types,
		Partitions: []cluster.Partition{{Name: cluster.DefaultPartition, Capacity: size}, {Name: "worker", Capacity: size}},
		Root:       queue("root", size, queue("root.a", size, queue("root.a.idle", none), queue("root.a.busy", resource.Vector{4096, 4}))),
	}, config.Types)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := check.Review(config, nodes).WriteText(&text, false); err != nil || !strings.Contains(text.String(), "stays as it is") {
		t.Errorf("got %s and %v", text.String(), err)
	}
}
