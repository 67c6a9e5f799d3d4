package nodemanager

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// fakeCluster is a ResourceManager and its NodeManagers on the fake clock.
type fakeCluster struct {
	*Watcher
	log   harness.LogBuffer
	began time.Time

	mutex            sync.Mutex
	nodes            []cluster.Node
	standby          bool
	asked            []cluster.Want
	polls            map[string][]time.Duration
	underWay, atOnce int
}

// behaviour says how long a node's nth poll takes, and how it ends.
type behaviour func(node string, nth int) (time.Duration, error)

var (
	errTool    = &hadoophttp.StatusError{Code: 503}
	errGivenUp = &hadoophttp.StatusError{Code: 503, Remote: hadoophttp.RemoteError{Message: "for 10 times"}}
)

func healthy(string, int) (time.Duration, error) { return 100 * time.Millisecond, nil }
func broken(string, int) (time.Duration, error)  { return 0, errTool }

type innerFunc func(cluster.Want) *cluster.Snapshot

func (f innerFunc) Snapshot(_ context.Context, want cluster.Want) *cluster.Snapshot {
	return f(want)
}

func startCluster(t *testing.T, nodes int, cfg Config, behave behaviour) *fakeCluster {
	c := &fakeCluster{began: time.Now(), polls: map[string][]time.Duration{}}
	for i := range nodes {
		name := fmt.Sprint("n", i)
		c.nodes = append(c.nodes, cluster.Node{ID: name, HTTPAddress: name, State: "running", Capacity: resource.Vector{1, 1, 8}})
	}
	c.nodes = append(c.nodes,
		cluster.Node{ID: "cpu", HTTPAddress: "cpu", State: "running", Capacity: resource.Vector{1, 1}},
		cluster.Node{ID: "lost", HTTPAddress: "lost", State: "lost", Capacity: resource.Vector{1, 1, 8}})
	cfg.Logger = slog.New(slog.NewTextHandler(&c.log, nil))
	c.Watcher = newWatcher(innerFunc(c.snapshot), cfg, func(address string) pollFunc {
		return func(ctx context.Context) outcome { return c.answer(ctx, address, behave) }
	})
	t.Cleanup(c.Close)
	return c
}

func (c *fakeCluster) snapshot(want cluster.Want) *cluster.Snapshot {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.asked = append(c.asked, want)
	s := &cluster.Snapshot{
		ResourceManagers: []cluster.ResourceManager{{Active: !c.standby}},
		Types:            resource.NewTypes(resource.Type{Name: cluster.GPUResource}),
	}
	if !c.standby && want.Contains(cluster.SourceNodes) {
		s.Nodes = cluster.Some(slices.Clone(c.nodes))
	}
	return s
}

func (c *fakeCluster) answer(ctx context.Context, node string, behave behaviour) outcome {
	var nth int
	c.change(func() {
		nth = len(c.polls[node])
		c.polls[node] = append(c.polls[node], time.Since(c.began))
		c.underWay++
		c.atOnce = max(c.atOnce, c.underWay)
	})
	defer c.change(func() { c.underWay-- })
	takes, err := behave(node, nth)
	select {
	case <-time.After(takes):
	case <-ctx.Done():
	}
	if err != nil {
		return failure(err, true)
	}
	return outcome{state: cluster.GPUNodeAnswering, reading: cluster.GPUReading{Devices: make([]cluster.GPUDevice, 8)}}
}

func (c *fakeCluster) change(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
}

func (c *fakeCluster) pollsOf(node string) (times []time.Duration) {
	c.change(func() { times = slices.Clone(c.polls[node]) })
	return times
}

// scrape counts the nodes by state.
func (c *fakeCluster) scrape(t *testing.T) map[cluster.GPUNodeState]int {
	t.Helper()
	states := map[cluster.GPUNodeState]int{}
	snapshot := c.snapshot(cluster.SourceNodes)
	c.Observe(t.Context(), snapshot)
	for _, node := range c.Readings(t.Context(), snapshot).Value {
		states[node.Status]++
		if (node.Status == cluster.GPUNodeAnswering) != (len(node.Devices) > 0) {
			t.Errorf("%s is %s with %d devices", node.ID, node.Status, len(node.Devices))
		}
	}
	return states
}

func pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func TestPollsKeepTheirIntervalHoweverManyScrape(t *testing.T) {
	for _, gap := range []time.Duration{100 * time.Millisecond, 15 * time.Second, 89 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c := startCluster(t, 3, Config{}, healthy)
			for time.Since(c.began)+gap < 90*time.Second {
				pass(gap)
				c.scrape(t)
			}
			pass(89*time.Second - time.Since(c.began))
			for i := range 3 {
				first := time.Duration(i) * 10 * time.Second
				if got := c.pollsOf(fmt.Sprint("n", i)); !slices.Equal(got, []time.Duration{first, first + 30*time.Second, first + time.Minute}) {
					t.Errorf("scraped every %s, node %d is polled at %v", gap, i, got)
				}
			}
			if c.pollsOf("cpu") != nil || c.pollsOf("lost") != nil {
				t.Error("a node without GPUs, or a lost one, is polled")
			}
		})
	}
}

func TestTheResourceManagerIsAskedForNextToNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 3, Config{}, healthy)
		for range 100 {
			pass(14 * time.Second)
			c.scrape(t)
		}
		c.change(func() {
			if len(c.asked) != 101 {
				t.Errorf("100 scrapes and the start took %d snapshots", len(c.asked))
			}
			c.asked = nil
		})
		pass(time.Hour)
		c.change(func() {
			if all, nodes := len(c.asked), len(slices.DeleteFunc(c.asked, func(s cluster.Want) bool { return s == 0 })); all > 120 || nodes > 12 || nodes == 0 {
				t.Errorf("an unscraped hour took %d snapshots, %d with the nodes", all, nodes)
			}
		})
	})
}

func TestAnHourOfFailuresStaysBelowTheNodeManagersLimit(t *testing.T) {
	everyOther := func(_ string, nth int) (time.Duration, error) { return 0, []error{errTool, nil}[nth%2] }
	hangs := func(string, int) (time.Duration, error) { return pollTimeout, context.DeadlineExceeded }
	for name, behave := range map[string]behaviour{"always": broken, "every other time": everyOther, "by hanging": hangs} {
		for _, interval := range []time.Duration{time.Second, DefaultInterval} {
			synctest.Test(t, func(t *testing.T) {
				c := startCluster(t, 1, Config{Interval: interval}, behave)
				for minute := range 12 * 60 {
					pass(time.Minute)
					// Neither a failed health check nor a failover may start the pauses over.
					c.change(func() {
						c.nodes[0].State, c.standby = []cluster.NodeState{"running", "running", "unhealthy"}[minute%3], minute%7 == 6
					})
					c.scrape(t)
				}
				var failures []time.Duration
				for nth, at := range c.pollsOf("n0") {
					if _, err := behave("n0", nth); err != nil {
						failures = append(failures, at)
					}
				}
				if len(failures) < 6 {
					t.Errorf("failing %s, it is given up after %v", name, failures)
				}
				for i := 5; i < len(failures); i++ {
					if failures[i]-failures[i-5] <= time.Hour {
						t.Errorf("failing %s at an interval of %s: six failures in an hour among %v", name, interval, failures)
					}
				}
			})
		}
	}
}

func TestARestartIsNoticed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 2, Config{}, func(node string, _ int) (time.Duration, error) {
			return 0, map[string]error{"n0": errGivenUp, "n1": errTool}[node]
		})
		pass(3 * time.Hour)
		if got := c.scrape(t); got["given_up"] != 1 || got["failing"] != 1 {
			t.Errorf("got %v", got)
		}
		if polls := c.pollsOf("n0"); polls[len(polls)-1]-polls[len(polls)-2] != 10*time.Minute {
			t.Errorf("a node that has given up is polled at %v", polls)
		}
		before := len(c.pollsOf("n1"))
		// A lost node may only be cut off, so its NodeManager is the one that failed.
		for more, away := range []cluster.NodeState{cluster.NodeLost, cluster.NodeShutdown} {
			for _, state := range []cluster.NodeState{away, cluster.NodeRunning} {
				c.change(func() { c.nodes[1].State = state })
				c.scrape(t)
			}
			pass(time.Second)
			if got := len(c.pollsOf("n1")) - before; got != more {
				t.Errorf("a node that was %s and came back has had %d polls, want %d", away, got, more)
			}
		}
		if lines := strings.Count(c.log.String(), "\n"); lines != 2 {
			t.Errorf("want a line for each node, got:\n%s", &c.log)
		}
	})
}

func TestAFailedOrStaleReadingIsNotServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 1, Config{}, func(_ string, nth int) (time.Duration, error) {
			return []time.Duration{0, 0, 0, time.Hour}[nth], []error{nil, errTool, nil, nil}[nth]
		})
		// The polls are at 0, 30, 90 and 120 s.
		for _, step := range []struct {
			second time.Duration
			state  cluster.GPUNodeState
		}{{29, "answering"}, {31, "failing"}, {89, "failing"}, {91, "answering"}, {149, "answering"}, {151, "pending"}} {
			pass(step.second*time.Second - time.Since(c.began))
			if got := c.scrape(t); got[step.state] != 1 {
				t.Errorf("at %d s: got %v, want %s", step.second, got, step.state)
			}
		}
	})
}

func TestAStandbyPollsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 1, Config{}, healthy)
		pass(10 * time.Second)
		c.change(func() { c.standby = true })
		pass(25 * time.Second) // No scrape tells of it.
		before := len(c.pollsOf("n0"))
		pass(time.Hour)
		if polls := c.pollsOf("n0"); len(polls) != before {
			t.Errorf("polled at %v", polls)
		}
		c.change(func() { c.standby = false })
		pass(31 * time.Second)
		if got := c.scrape(t); got["answering"] != 1 {
			t.Errorf("once active again: %v", got)
		}
	})
}

func TestStalledNodesHoldUpNeitherScrapesNorOtherNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 1000, Config{}, func(node string, _ int) (time.Duration, error) {
			if strings.HasSuffix(node, "0") {
				return pollTimeout, errors.New("stalled")
			}
			return 2 * time.Second, nil
		})
		pass(45 * time.Second)
		for range 20 {
			began := time.Now()
			if got := c.scrape(t); got["answering"] != 900 || got["failing"] != 100 || time.Since(began) != 0 {
				t.Fatalf("after %s: got %v in %s", time.Since(c.began), got, time.Since(began))
			}
			pass(15 * time.Second)
		}
		if warnings := strings.Count(c.log.String(), "WARN"); warnings != maxWarnings {
			t.Errorf("%d warnings", warnings)
		}
	})
}

func TestWaitingPollsEachNodeOnceWithBoundedConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 1000, Config{Wait: true, Interval: time.Second}, func(string, int) (time.Duration, error) { return 9 * time.Second, nil })
		if got := c.scrape(t); got["answering"] != 1000 || c.atOnce != maxConcurrent {
			t.Errorf("got %v, with %d polls at once", got, c.atOnce)
		}
		pass(time.Hour)
		if polls := c.pollsOf("n7"); len(polls) != 1 || len(c.asked) != 1 {
			t.Errorf("polled at %v, and took %d snapshots", polls, len(c.asked))
		}
	})
}

func TestNothingIsPolledAfterClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCluster(t, 2, Config{}, healthy)
		pass(time.Second)
		c.Close()
		c.scrape(t)
		pass(time.Hour)
		if len(c.pollsOf("n0")) != 1 || len(c.pollsOf("n1")) != 0 {
			t.Errorf("polled at %v", c.polls)
		}
	})
}
