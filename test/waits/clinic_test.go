//go:build integration

package waits

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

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
		err = c.formatStore(t.Context())
	} else {
		err = c.Refresh(t.Context(), queues)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, context)
	}
}

// formatStore sends what yarn schedulerconf -format would, without the seconds that its JVM takes to start.
func (c *clinic) formatStore(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+"/ws/v1/cluster/scheduler-conf/format?user.name=yarn", nil)
	if err != nil {
		return err
	}
	reply, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", reply.Status, body)
	}
	return nil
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
