//go:build integration

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	serverCount    = flag.Int("servers", 2, "Prometheus servers that scrape each exporter in BenchmarkSetUp")
	scrapeInterval = flag.Duration("scrape-interval", 15*time.Second, "their interval")
)

// setUp is a real ResourceManager, an exporter that reads it, and the servers that scrape that.
type setUp struct {
	name     string
	rm       *lab.RM
	exporter *harness.Process
	servers  []*harness.Prometheus
}

// startClusters has each JVM compile its code first, which would otherwise count against the exporter.
func startClusters(b *testing.B, binary string, count int) (clusters []*lab.RM) {
	var warmed sync.WaitGroup
	defer warmed.Wait()
	for range count {
		rm := startLarge(b)
		warming := withLedger(b, ours(binary, noReuse)).start(b, rm.URL)
		warmed.Go(func() {
			defer warming.Stop()
			for range 12 {
				scrape(b, warming)
			}
		})
		clusters = append(clusters, rm)
	}
	return clusters
}

func startSetUp(b *testing.B, rm *lab.RM, c contender, rules []string) setUp {
	s := setUp{name: c.name, rm: rm, exporter: c.start(b, rm.URL)}
	for i := range *serverCount {
		s.servers = append(s.servers, watcher{fmt.Sprint(i), s.exporter, *scrapeInterval, rules}.start(b))
	}
	return s
}

// pids has the exporter, the ResourceManager, and then the servers.
func (s setUp) pids() []int {
	pids := []int{s.exporter.PID(), s.rm.PID()}
	for _, server := range s.servers {
		pids = append(pids, server.PID())
	}
	return pids
}

// setUpCost is in seconds of CPU a minute. The ResourceManager's leaves out what one uses with nobody watching.
type setUpCost struct{ exporter, rm, prometheus float64 }

func (c setUpCost) total() float64 { return c.exporter + c.rm + c.prometheus }

// report takes the CPU of each of the set-up's pids.
func (s setUp) report(b *testing.B, cpu []float64, unwatched float64) setUpCost {
	cost := setUpCost{exporter: cpu[0], rm: cpu[1] - unwatched}
	for i, server := range s.servers {
		cost.prometheus += cpu[2+i]
		expectAllWorkDone(b, s.name, server)
	}
	// A slower ResourceManager is asked less often, so a busy machine can make this exporter look cheaper.
	fetches := s.servers[0].Query(b, fmt.Sprintf(`changes(yarn_scrape_source_duration_seconds{source="scheduler"}[%dm])`, b.N))
	line := fmt.Sprintf("%-16s exporter %.3f, ResourceManager %.2f, Prometheus %.2f, in all %.2f. At the peak: exporter %.0f MiB, one Prometheus %.0f MiB",
		s.name, cost.exporter, cost.rm, cost.prometheus, cost.total(), mebibytes(b, s.exporter.PID(), "VmHWM"), mebibytes(b, s.servers[0].PID(), "VmHWM"))
	if len(fetches) > 0 {
		line += fmt.Sprintf(". %.0f fetches", fetches.Sum())
	}
	b.Log(line)
	return cost
}

// motion returns a function that lasts a minute, in which a job ends and another starts four times on each cluster.
// The moments vary, or a reading that comes once a minute would meet one of them always or never.
func motion(b *testing.B, clusters []*lab.RM) func() {
	replaced, random := 0, rand.New(rand.NewPCG(1, 2))
	return func() {
		ticks := time.Tick(minute() / 4)
		for range 4 {
			time.Sleep(time.Duration(random.Int64N(int64(minute() / 5))))
			if replaced < clusterSize().Applications {
				for _, rm := range clusters {
					harness.Must(b, rm.ReplaceApplication(b.Context(), clusterSize(), replaced))
				}
				replaced++
			}
			<-ticks
		}
	}
}

// BenchmarkSetUp measures all that watching a live cluster costs: the exporter, the ResourceManager and Prometheus.
// The set-ups run side by side, so that a busy machine slows them all alike. Each has a ResourceManager of its own,
// since one's CPU time cannot be divided among its clients. An iteration is a minute, after two to settle.
func BenchmarkSetUp(b *testing.B) {
	binary, rules := harness.BuildExporter(b), ruleFiles(b, "../../alerts")
	own := []contender{ours(binary, ""), withLedger(b, ours(binary, "")), {"idle left out", ours(binary, omitIdle).command}}
	if testing.Short() {
		own = own[:1]
	}
	// The first cluster stays unwatched.
	clusters := startClusters(b, binary, 1+len(own)+len(peers))
	var setUps []setUp
	for i, c := range own {
		setUps = append(setUps, startSetUp(b, clusters[1+i], c, rules))
		// If all read in the same seconds of each minute, two cores are too few, and scrapes time out.
		time.Sleep(minute() / time.Duration(len(own)))
	}
	for i, peer := range peers {
		setUps = append(setUps, startSetUp(b, clusters[1+len(own)+i], peer, nil))
	}
	runMinute, pids := motion(b, clusters), []int{clusters[0].PID()}
	runMinute()
	runMinute()
	for _, s := range setUps {
		awaitScrape(b, s.servers[0])
		pids = append(pids, s.pids()...)
	}
	cpu := cpuPerMinute(b, runMinute, pids...)
	b.Logf("Seconds of CPU a minute, beyond the %.2f of an unwatched ResourceManager:", cpu[0])
	var costs []setUpCost
	for each := range slices.Chunk(cpu[1:], 2+*serverCount) {
		costs = append(costs, setUps[len(costs)].report(b, each, cpu[0]))
	}
	if len(own) > 1 {
		b.ReportMetric(costs[1].exporter/costs[0].exporter, "ledger/none")
	}
	if len(peers) > 0 {
		cheapest := slices.MinFunc(costs[len(own):], func(x, y setUpCost) int { return cmp.Compare(x.total(), y.total()) })
		b.ReportMetric(costs[0].total()/cheapest.total(), "total/peer")
	}
}
