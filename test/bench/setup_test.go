//go:build integration

package bench

import (
	"flag"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	serverCount    = flag.Int("servers", 2, "Prometheus servers that scrape each exporter in BenchmarkSetUp")
	scrapeInterval = flag.Duration("scrape-interval", 15*time.Second, "their interval")
)

// movingCluster is a real ResourceManager on which a job ends and another starts four times a minute.
type movingCluster struct {
	*lab.RM
	replaced int
}

func (c *movingCluster) runMinute(b *testing.B) {
	ticks := time.Tick(minute() / 4)
	for range 4 {
		if c.replaced < clusterSize().Applications {
			harness.Must(b, c.ReplaceApplication(b.Context(), clusterSize(), c.replaced))
			c.replaced++
		}
		<-ticks
	}
}

// setUpCost is in seconds of CPU a minute. The ResourceManager's leaves out what it uses with nobody watching.
type setUpCost struct{ exporter, rm, prometheus float64 }

func (c setUpCost) total() float64 { return c.exporter + c.rm + c.prometheus }

// BenchmarkSetUp measures all that watching a live cluster costs: the exporter, the ResourceManager and Prometheus.
// The set-ups take turns, since a ResourceManager's CPU time cannot be divided among its clients. An iteration is a minute.
func BenchmarkSetUp(b *testing.B) {
	binary, rules := harness.BuildExporter(b), ruleFiles(b, "../../alerts")
	live := &movingCluster{RM: startLarge(b)}
	// The JVM compiles its code over the first requests, which would count against whoever came first.
	warming := withLedger(b, ours(binary, noReuse)).start(b, live.URL)
	for range 12 {
		scrape(b, warming)
	}
	warming.Stop()

	var idle float64
	b.Run("unwatched", func(b *testing.B) {
		idle = cpuPerMinute(b, func() { live.runMinute(b) }, live.PID())[0]
		b.ReportMetric(idle, "rm-s/min")
	})
	cheapestPeer := math.Inf(1)
	for _, peer := range peers {
		b.Run(peer.name, func(b *testing.B) { cheapestPeer = min(cheapestPeer, watch(b, live, idle, peer, nil).total()) })
	}
	watchOurs := func(b *testing.B, c contender) setUpCost {
		cost := watch(b, live, idle, c, rules)
		if !math.IsInf(cheapestPeer, 1) {
			b.ReportMetric(cost.total()/cheapestPeer, "total/peer")
		}
		return cost
	}
	var plain setUpCost
	b.Run("yarn_exporter", func(b *testing.B) { plain = watchOurs(b, ours(binary, "")) })
	if testing.Short() {
		return // Each Prometheus takes five seconds to find its target.
	}
	b.Run("with_a_ledger", func(b *testing.B) {
		b.ReportMetric(watchOurs(b, withLedger(b, ours(binary, ""))).exporter/plain.exporter, "exporter/no-ledger")
	})
	b.Run("idle_left_out", func(b *testing.B) { watchOurs(b, ours(binary, omitIdle)) })
}

// watch measures one set-up, after a minute in which Prometheus takes in the new series.
func watch(b *testing.B, live *movingCluster, idle float64, c contender, rules []string) setUpCost {
	exporter := c.start(b, live.URL)
	pids := []int{exporter.PID(), live.PID()}
	var servers []*harness.Prometheus
	for i := range *serverCount {
		servers = append(servers, watcher{fmt.Sprint(i), exporter, *scrapeInterval, rules}.start(b))
		pids = append(pids, servers[i].PID())
	}
	live.runMinute(b)
	awaitScrape(b, servers[0])
	cpu := cpuPerMinute(b, func() { live.runMinute(b) }, pids...)
	cost := setUpCost{exporter: cpu[0], rm: cpu[1] - idle}
	for i, server := range servers {
		cost.prometheus += cpu[2+i]
		expectAllWorkDone(b, c.name, server)
	}
	b.Logf("s of CPU a minute: exporter %.2f, ResourceManager %.2f, Prometheus %.2f. At the peak: exporter %.0f MiB, one Prometheus %.0f MiB",
		cost.exporter, cost.rm, cost.prometheus, mebibytes(b, exporter.PID(), "VmHWM"), mebibytes(b, servers[0].PID(), "VmHWM"))
	// A slower ResourceManager is asked less often, so a busy machine makes this exporter look cheaper.
	fetches := fmt.Sprintf(`(yarn_scrape_source_duration_seconds{source="scheduler"}[%dm])`, b.N)
	if took := servers[0].Query(b, "avg_over_time"+fetches); len(took) > 0 {
		b.Logf("/scheduler was fetched %.0f times, in %.1f s each", servers[0].Query(b, "changes"+fetches).Sum(), took.Sum())
	}
	b.ReportMetric(cost.total(), "total-s/min")
	return cost
}
