//go:build integration

package waits

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const (
	capacityPrefix = "yarn.scheduler.capacity."
	patience       = 15 * time.Second
)

var release = flag.String("hadoop", lab.DefaultVersion, "the Hadoop release on which the advice is followed")

// stuck is a cluster on which one application waits. Its queues are root.team.a, root.team.b and root.other.
type stuck struct {
	name string
	// settings lack the Capacity Scheduler's prefix. Under Fair a key is a queue's path, or user.NAME, and an element.
	settings map[string]string
	// nodes have no label, labelled have the exclusive label x, and lent have a non-exclusive one.
	nodes, labelled, lent []size
	first                 []placedJob
	waiter                placedJob
	// then are settings that are made once the waiter has asked.
	then map[string]string
	// lost is a node, counted from 1, that goes once the waiter has asked.
	lost int
	// want has the reasons in order, and remedy the kind of cure.
	want, remedy string
	// binds is a key that the advice has to have, and spares one that it must not.
	binds, spares string
	// only is all that the settings may be, as keys and values.
	only keys
	// alternative, counted from 1, is followed in place of the first cure.
	alternative int
	// preempts is a queue that has to lose a container to the cure.
	preempts string
	// defaultFlags takes the cure from a page that shows no names.
	defaultFlags bool
}

func (s stuck) status() string {
	if s.settings[capacityACL]+s.settings[fairACL] != "" {
		return "hidden"
	}
	return "waiting"
}

// placedJob is a job with a label, or tied to one of the nodes, counted from 1. There is no node -1.
type placedJob struct {
	job
	label string
	node  int
}

// advice is what a program reads of the JSON.
type advice struct {
	Status string
	Waits  []struct {
		Reason, Queue, Partition string
		Holders                  []struct{ Application string }
		cure
	}
	text string
}

type cure struct {
	Remedy, Command      string
	NeedsRoom            bool `json:"needs_room"`
	NeedsUserName        bool `json:"needs_user_name"`
	Contested, Uncertain bool
	Settings             []setting
	LaterSettings        []setting `json:"later_settings"`
	Blockers             []struct{ Application string }
	RequestChange        *struct {
		Label         *string
		RelaxLocality bool `json:"relax_locality"`
		Resources     []amount
	} `json:"request_change"`
	Effects      []effect
	Alternatives []cure
}

type setting struct{ Key, Value string }

type amount struct {
	Resource, Unit string
	Value          int64
}

func (a advice) reasons() string {
	var reasons []string
	for _, w := range a.Waits {
		reasons = append(reasons, w.Reason)
	}
	return strings.Join(reasons, " ")
}

// clinic plays one stuck cluster after another on a ResourceManager.
type clinic struct {
	*bench
	// kind is fair, Dominant, Default, or preempting. The last two have a mutable configuration store.
	kind          string
	fair, mutable bool
	settings      map[string]string
	// names are those of the live applications by their ids.
	names map[string]string
}

func startClinic(t *testing.T, scheduler string) *clinic {
	t.Helper()
	c := &clinic{kind: scheduler, fair: scheduler == "fair", mutable: scheduler == "Default"}
	options := lab.Options{Version: *release, Files: gpuType(), YarnSite: lab.Properties{
		"yarn.scheduler.include-port-in-node-name": "true", "yarn.acl.enable": "true", "yarn.admin.acl": "yarn",
		"yarn.scheduler.maximum-allocation-mb": "262144", "yarn.scheduler.maximum-allocation-vcores": "256",
	}}
	if c.fair {
		options.YarnSite[schedulerClass], options.YarnSite["yarn.scheduler.fair.update-interval-ms"] = schedulers+"fair.FairScheduler", "50"
		options.Files["fair-scheduler.xml"] = []byte(allocations)
		c.bench = startBench(t, options)
		return c
	}
	switch scheduler {
	case "Default":
		options.Files = map[string][]byte{}
	case "preempting":
		scheduler, c.mutable, options.SteppedPreemption = "Dominant", true, true
		options.YarnSite["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
		options.YarnSite["yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round"] = "1"
	}
	if c.mutable {
		options.YarnSite[lab.StoreKey] = "memory"
	}
	options.YarnSite["yarn.node-labels.enabled"] = "true"
	options.YarnSite[capacityPrefix+"resource-calculator"] = "org.apache.hadoop.yarn.util.resource." + scheduler + "ResourceCalculator"
	c.settings = idle()
	options.Files["capacity-scheduler.xml"] = capacityFile(c.settings)
	c.bench = startBench(t, options)
	c.apply(t, scenario.AddLabel{Name: "x", Exclusive: true})
	c.apply(t, scenario.AddLabel{Name: lenderLabel})
	return c
}

func capacityFile(settings map[string]string) []byte {
	properties := lab.Properties{}
	for key, value := range settings {
		properties[capacityPrefix+key] = value
	}
	return properties.XML()
}

func fairFile(settings map[string]string) []byte {
	elements := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		split := strings.LastIndexByte(key, '.')
		elements[key[:split]] += fmt.Sprintf("<%s>%s</%[1]s>", key[split+1:], settings[key])
	}
	if created := elements["root.team.created"]; created != "" {
		elements["root.team"] += `<queue name="created">` + created + "</queue>"
	}
	return fmt.Appendf(nil, `<allocations>%s<user name="user">%s</user><queue name="root">%s
		<queue name="team">%s<queue name="a">%s</queue><queue name="b">%s</queue></queue><queue name="other">%s</queue>
		</queue></allocations>`, elements["allocations"], elements["user.user"], elements["root"],
		elements["root.team"], elements["root.team.a"], elements["root.team.b"], elements["root.other"])
}

// refresh fails the test if Hadoop refuses the settings.
func (c *clinic) refresh(t *testing.T, context string) {
	t.Helper()
	queues := capacityFile(c.settings)
	if c.fair {
		queues = capacityFile(nil)
		if err := os.WriteFile(filepath.Join(c.Dir, "fair-scheduler.xml"), fairFile(c.settings), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	if c.mutable { // Formatting a store fills it from the file.
		harness.WriteFile(t, c.Dir, "capacity-scheduler.xml", string(queues))
		err = c.SchedulerConf(t.Context(), "-format")
	} else {
		err = c.Refresh(t.Context(), queues)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, context)
	}
}

func (c *clinic) settle(t *testing.T) {
	t.Helper()
	if err := c.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func (c *clinic) place(t *testing.T, name string, j placedJob, each scenario.Amounts) error {
	t.Helper()
	submit := scenario.Submit{Application: name, Queue: "root." + j.queue, User: "user" + j.user, AM: j.am.amounts()}
	if j.count == 0 {
		submit.AM = each
	}
	if err := c.Apply(t.Context(), submit); err != nil {
		return err
	}
	c.applications = append(c.applications, name)
	containers := scenario.Containers{Count: j.count, Resources: each, Label: j.label}
	switch {
	case j.count == 0:
		return nil
	case j.node == 0:
		return c.Apply(t.Context(), scenario.Request{Application: name, Containers: containers})
	}
	hosts := []string{"gone.invalid"}
	for _, node := range c.provider.Snapshot(t.Context(), cluster.SourceNodes).Nodes.Value {
		if node.State == cluster.NodeRunning {
			hosts = append(hosts, node.ID)
		}
	}
	slices.Sort(hosts)
	return c.RequestOn(t.Context(), name, hosts[max(j.node, 0)], containers)
}

func (j placedJob) asked() scenario.Amounts { return cmp.Or(j.each, j.am).amounts() }

func idle() keys {
	return keys{"root.queues": "idle", "root.idle.capacity": "100", "root.idle.state": "STOPPED"}
}

// removeQueues lets the next case start afresh: a refresh keeps a queue's settings on a label after its keys have gone.
// Queues that create others stay.
func (c *clinic) removeQueues(t *testing.T) {
	t.Helper()
	if c.fair || strings.Contains(c.settings["root.queues"], "legacy") {
		return
	}
	for key, children := range maps.Clone(c.settings) {
		if parent, isParent := strings.CutSuffix(key, ".queues"); isParent {
			for child := range strings.SplitSeq(children, ",") {
				c.settings[parent+"."+child+".state"] = "STOPPED"
			}
		}
	}
	c.refresh(t, "stopping the queues")
	c.settings = idle()
	c.refresh(t, "removing the queues")
}

// arrange brings the wait about, and returns the waiter's name. The error is Hadoop's refusal of a job.
func (c *clinic) arrange(t *testing.T, s stuck) (string, error) {
	t.Helper()
	c.join(t, "", s.nodes...)
	c.join(t, "x", s.labelled...)
	c.join(t, lenderLabel, s.lent...)
	c.removeQueues(t)
	c.settings = maps.Clone(s.settings)
	c.refresh(t, fmt.Sprint(s.settings))
	name := ""
	for _, j := range append(slices.Clone(s.first), s.waiter) {
		c.serial++
		name = fmt.Sprint("job", c.serial)
		if err := c.place(t, name, j, j.asked()); err != nil {
			return "", err
		}
		c.settle(t)
	}
	if s.then != nil {
		maps.Copy(c.settings, s.then)
		c.refresh(t, fmt.Sprint(s.then))
	}
	if s.lost > 0 {
		c.apply(t, scenario.Mark{Nodes: c.nodes[s.lost-1 : s.lost], State: scenario.Shutdown})
		c.nodes = slices.Delete(c.nodes, s.lost-1, s.lost)
		c.settle(t)
	}
	if s.settings[fairACL] != "" { // Only JMX has the sizes then, and Do waits for it.
		return name, c.Do(t.Context())
	}
	return name, nil
}

// explain asks about an application through a provider of its own, as the command does.
func (c *clinic) explain(t *testing.T, name string) advice {
	t.Helper()
	provider := newProvider(t, c.URL)
	c.names = map[string]string{}
	id := ""
	for _, application := range provider.Snapshot(t.Context(), cluster.SourceApps).Applications.Value {
		c.names[application.ID] = application.Name
		if application.Name == name {
			id = application.ID
		}
	}
	return ask(t, provider, id)
}

func ask(t *testing.T, provider exporter.Cluster, subject string) advice {
	t.Helper()
	answer, err := explain.New(provider.FindApplication, explain.Options{ShowUsers: true, ShowApplications: true}).Explain(t.Context(), provider, subject)
	if err != nil {
		t.Fatal(err)
	}
	var encoded, text bytes.Buffer
	var given advice
	if err := cmp.Or(answer.WriteJSON(&encoded), answer.WriteText(&text), json.Unmarshal(encoded.Bytes(), &given)); err != nil {
		t.Fatal(err)
	}
	given.text = text.String()
	return given
}

// eventually settles the cluster until a condition holds. On a busy machine Fair's update thread can miss one settling,
// and the sources can be read too far apart to prove anything together.
func (c *clinic) eventually(t *testing.T, holds func() bool) bool {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); c.settle(t) {
		if time.Now().After(deadline) {
			return holds()
		}
	}
	return true
}

// cureAll checks the answer for each case, and follows its advice.
func (c *clinic) cureAll(t *testing.T, cases ...stuck) {
	for _, s := range cases {
		t.Run(s.name, func(t *testing.T) {
			defer c.clear(t)
			name, err := c.arrange(t, s)
			if err != nil {
				t.Fatal(err)
			}
			var given advice
			right := c.eventually(t, func() bool {
				given = c.explain(t, name)
				return given.Status == s.status() && given.reasons() == s.want && given.Waits[0].Remedy == s.remedy
			})
			t.Log(given.text)
			if !right {
				t.Fatalf("want %s for %s, cured by %s", s.status(), s.want, s.remedy)
			}
			chosen := append([]cure{given.Waits[0].cure}, given.Waits[0].Alternatives...)[s.alternative]
			has := func(key string) bool { return asKeys(chosen.Settings)[key] != "" }
			if s.binds != "" && !has(s.binds) || has(s.spares) {
				t.Errorf("want %q and not %q among the settings", s.binds, s.spares)
			}
			if s.only != nil && !maps.Equal(s.only, asKeys(chosen.Settings)) {
				t.Errorf("want only %v", s.only)
			}
			if !c.follow(t, s, name, given, chosen) {
				t.Fatalf("no container started:\n%s", c.explain(t, c.applications[len(c.applications)-1]).text)
			}
			allStarted := func() bool { return len(c.explain(t, name).Waits) == 0 }
			if chosen.Remedy == "settings" && !chosen.NeedsRoom && !c.eventually(t, allStarted) {
				t.Errorf("some still wait:\n%s", c.explain(t, name).text)
			}
		})
	}
}

// testPlainAnswers asks about what does not wait, as a caller who may view no application.
func testPlainAnswers(t *testing.T, c *clinic) {
	defer c.clear(t)
	name, err := c.arrange(t, stuck{settings: closed(percentages(nil)), nodes: []size{{64, 64}}, waiter: asks("team.a", 1, size{1, 1})})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(subject, status, text string) {
		t.Helper()
		if given := ask(t, newProvider(t, c.URL), subject); given.Status != status || len(given.Waits) > 0 || !strings.Contains(given.text, text) {
			t.Errorf("want %s and %q for %s, got %s:\n%s", status, text, subject, given.Status, given.text)
		}
	}
	c.explain(t, name)
	id := slices.Collect(maps.Keys(c.names))[0]
	expect(id, "hidden", "ACLs hide its requests")
	expect("team", "idle", "Nothing waits in root.team.")
	expect(id+"999", "not_found", "knows no application")
	c.end(t, name)
	expect(id, "ended", "KILLED")
}
