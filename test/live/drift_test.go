//go:build integration

package live

import (
	"fmt"
	"os/user"
	"strconv"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// driftingCluster has the leaves a and b, and Hadoop's cache of applications on. Only the node d1 has GPUs.
type driftingCluster struct {
	*lab.RM
	t *testing.T
}

func startDrifting(t *testing.T, acls bool) driftingCluster {
	t.Helper()
	const prefix = "yarn.scheduler.capacity."
	queues := lab.Properties{
		prefix + "resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		prefix + "root.queues":         "a,b", prefix + "root.accessible-node-labels.a100.capacity": "100",
		prefix + "root.acl_administer_queue": " ", prefix + "maximum-am-resource-percent": "1",
	}
	for _, leaf := range []string{prefix + "root.a.", prefix + "root.b."} {
		queues[leaf+"capacity"], queues[leaf+"accessible-node-labels.a100.capacity"], queues[leaf+"user-limit-factor"] = "50", "50", "100"
	}
	_, confDir, err := lab.Load("drift", lab.DefaultVersion)
	harness.Must(t, err)
	self, err := user.Current()
	harness.Must(t, err)
	rm, err := lab.Start(t.Context(), lab.Options{
		ConfDir: confDir, Files: map[string][]byte{"capacity-scheduler.xml": queues.XML()},
		YarnSite: lab.Properties{"yarn.apps.cache.enable": "true", "yarn.acl.enable": strconv.FormatBool(acls), "yarn.admin.acl": self.Username},
	})
	harness.Must(t, err)
	t.Cleanup(rm.Close)
	c := driftingCluster{rm, t}
	c.do(scenario.AddLabel{Name: "a100", Exclusive: true}, scenario.Join{Name: "d1", Resources: sized(32, 8)})
	return c
}

func sized(gibibytes, gpus int64) scenario.Amounts {
	return scenario.Amounts{"memory": {Value: gibibytes << 10}, "vcores": {Value: gibibytes}, "yarn.io/gpu": {Value: gpus}}
}

// do ends with heartbeats, so the nodes report a release only after all the actions.
func (c driftingCluster) do(actions ...scenario.Action) {
	c.t.Helper()
	for _, action := range actions {
		harness.Must(c.t, c.Apply(c.t.Context(), action))
	}
	harness.Must(c.t, c.Settle(c.t.Context()))
}

func (c driftingCluster) submit(name, leaf string, containers int) {
	c.t.Helper()
	c.do(scenario.Submit{Application: name, User: name, Queue: "root." + leaf, Requests: []scenario.Containers{{Count: containers, Resources: sized(1, 1)}}})
}

// watch returns a function that scrapes one exporter.
func (c driftingCluster) watch() func() harness.Series {
	c.t.Helper()
	exporter, err := collector.Open(collector.Config{URLs: []string{c.URL}, MaxDutyCycle: 1})
	harness.Must(c.t, err)
	c.t.Cleanup(func() { exporter.Close() })
	return func() harness.Series { return harness.FromFamilies(exporter.Families(c.t.Context())) }
}

func gpusOf(figure, queue, partition string) string {
	if figure == "booked" {
		partition += " figure=used"
	}
	return fmt.Sprintf("yarn_queue_%s_resources queue=%s partition=%s%s", figure, queue, partition, gpu)
}

func TestTheTruthWhereHadoopsBooksHaveDrifted(t *testing.T) {
	t.Parallel()
	for _, acls := range []bool{false, true} {
		t.Run(fmt.Sprint("ACLs ", acls), func(t *testing.T) {
			c := startDrifting(t, acls)
			running := c.watch()
			expect := func(want harness.Expected) {
				t.Helper()
				for _, scrape := range []func() harness.Series{running, running, c.watch()} {
					scrape().Expect(t, want)
				}
			}

			c.submit("ann", "a", 8)
			c.submit("bob", "b", 5)
			expect(harness.Expected{gpusOf("allocated", "root.a", "_default"): 8, gpusOf("pending", "root.b", "_default"): 5})
			// Hadoop's cached list would still say 8 and 0.
			c.do(scenario.Release{Application: "ann", Count: 6})
			expect(harness.Expected{gpusOf("allocated", "root.a", "_default"): 2, gpusOf("allocated", "root.b", "_default"): 5})
			running().ExpectAbsent(t, "yarn_queue_booked_resources")

			c.do(scenario.Release{Application: "ann", Count: 2}, scenario.Release{Application: "bob", Count: 3},
				scenario.Relabel{Nodes: []string{"d1"}, Label: "a100"})
			expect(harness.Expected{
				gpusOf("allocated", "root.a", "_default"): 0, gpusOf("allocated", "root.a", "a100"): 0,
				gpusOf("allocated", "root.b", "_default"): 0, gpusOf("allocated", "root.b", "a100"): 2,
				gpusOf("allocated", "root", "_default"): 0, gpusOf("allocated", "root", "a100"): 2,
				gpusOf("booked", "root.a", "_default"): -2, gpusOf("booked", "root.a", "a100"): 2,
				gpusOf("booked", "root.b", "_default"): -3, gpusOf("booked", "root.b", "a100"): 5,
				"yarn_queue_allocated_containers queue=root":                        2,
				"yarn_queue_absolute_used_capacity_ratio queue=root partition=a100": 2.0 / 8,
			})

			c.do(scenario.Kill{Application: "ann"}, scenario.Kill{Application: "bob"})
			expect(harness.Expected{
				gpusOf("allocated", "root", "_default"): 0, gpusOf("allocated", "root", "a100"): 0,
				gpusOf("booked", "root", "_default"): -5, gpusOf("booked", "root", "a100"): 5,
			})

			// New work hides the drift: no amount in the books is negative any more.
			c.do(scenario.Relabel{Nodes: []string{"d1"}})
			c.submit("cy", "a", 3)
			c.submit("di", "b", 4)
			expect(harness.Expected{
				gpusOf("allocated", "root.a", "_default"): 3, gpusOf("allocated", "root.b", "_default"): 4,
				gpusOf("allocated", "root", "_default"): 7,
			})
			running().Expect(t, harness.Expected{gpusOf("booked", "root.a", "_default"): 1, gpusOf("booked", "root.b", "_default"): 1})
		})
	}
}

func TestDriftInALeafWhoseApplicationIsFinishing(t *testing.T) {
	t.Parallel()
	c := startDrifting(t, false)
	c.do(scenario.Submit{Application: "ann", Queue: "root.a", AM: sized(1, 0), Requests: []scenario.Containers{{Count: 3, Resources: sized(1, 1)}}})
	c.do(scenario.Release{Application: "ann", Count: 1}, scenario.Relabel{Nodes: []string{"d1"}, Label: "a100"})
	harness.Must(t, c.Unregister(t.Context(), "ann", "SUCCEEDED", ""))
	c.watch()().Expect(t, harness.Expected{
		gpusOf("allocated", "root.a", "_default"): 0, gpusOf("allocated", "root.a", "a100"): 2,
		"yarn_queue_allocated_containers queue=root": 3,
	})
}

// Two applications run on both partitions, and neither goes negative. Only their containers tell which has drifted.
func TestDriftThatOnlyTheContainersShow(t *testing.T) {
	t.Parallel()
	c := startDrifting(t, false)
	c.submit("ann", "a", 2)
	c.submit("bob", "b", 2)
	c.do(scenario.Join{Name: "d2", Resources: sized(64, 32)})
	for _, name := range []string{"ann", "bob"} {
		// These fit only on d2.
		c.do(scenario.Request{Application: name, Containers: scenario.Containers{Count: 1, Resources: sized(4, 9)}})
	}
	c.do(scenario.Release{Application: "ann", Count: 1}, scenario.Relabel{Nodes: []string{"d1"}, Label: "a100"})
	scrape := c.watch()
	want := harness.Expected{
		gpusOf("allocated", "root.a", "_default"): 9, gpusOf("allocated", "root.a", "a100"): 1,
		gpusOf("allocated", "root.b", "_default"): 9, gpusOf("allocated", "root.b", "a100"): 2,
	}
	scrape().Expect(t, want)
	want[gpusOf("booked", "root.a", "_default")], want[gpusOf("booked", "root.a", "a100")] = 8, 2
	scrape().Expect(t, want)
}
