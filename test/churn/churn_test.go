//go:build integration

package churn

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	scrapes = flag.Int("scrapes", 125, "the number of scrapes of each of TestChurn's four clusters")
	seed    = flag.Uint64("seed", 1, "the seed of the work")
)

// Hadoop's settings are its defaults, so the MBeans are up to 10 s old, which is some hundreds of scrapes.
func TestChurn(t *testing.T) {
	t.Parallel()
	names := []string{"capacity", "capacity with ACLs", "fair", "fair with ACLs"}
	tallies := make([]tally, len(names))
	t.Cleanup(func() {
		made, complete := 0, 0
		for _, c := range tallies {
			made, complete = made+c.scrapes, complete+c.complete
		}
		if complete*100 < made*99 {
			t.Errorf("only %d of %d scrapes have every amount that Hadoop gives away", complete, made)
		}
	})
	for i, s := range []setup{{}, {acls: true}, {fair: true}, {fair: true, acls: true}} {
		t.Run(names[i], func(t *testing.T) {
			t.Parallel()
			c := churn(t, s, uint64(i), *scrapes)
			tallies[i] = c
			if c.overlapped < c.scrapes/4 || c.withReservation < c.scrapes/10 || !s.fair && c.preempted == 0 {
				t.Error("the work was too tame to prove anything")
			}
			if s.acls && c.withHidden < c.scrapes/2 {
				t.Errorf("applications were hidden in only %d scrapes", c.withHidden)
			}
			if !s.acls && c.missedAtRest > 0 {
				t.Errorf("%d reasons were unknown although there was an obstacle", c.missedAtRest)
			}
		})
	}
}

// Prometheus usually scrapes less often than Hadoop renews its MBeans. With the requests hidden, those are Fair's only
// source of pending amounts and reserved GPUs.
func TestFairScrapedOnceInAMetricsPeriod(t *testing.T) {
	t.Parallel()
	c := churn(t, setup{fair: true, acls: true, period: time.Second}, 4, *scrapes/8)
	// A gap needs a leaf's first request or reservation to fall between the reads of its MBean and of REST.
	if c.pending < c.scrapes/3 || c.reservedGPUs < c.scrapes/3 {
		t.Errorf("of %d scrapes, %d have what is pending, and %d the reserved GPUs", c.scrapes, c.pending, c.reservedGPUs)
	}
}

func churn(t *testing.T, s setup, stream uint64, scrapes int) tally {
	manager := s.start(t)
	s.join(t, manager, nodeNames()...)
	w := newWork(s, manager, rand.New(rand.NewPCG(*seed, stream)))
	// The per-user collector always has resourceInfo. The default ones have to ask for it.
	exporters := []*collector.Collector{open(t, collector.Config{Collectors: map[string]bool{"per-user": true}}, manager.URL)}
	if s.period == 0 {
		exporters = append(exporters, open(t, collector.Config{}, manager.URL))
	}

	counts, state, took := tally{reasons: map[string]int{}}, []lab.Claim{}, time.Duration(0)
	previous := make([]harness.Series, len(exporters))
	for i := range scrapes {
		time.Sleep(s.period * 11 / 10)
		j, turn := judge{setup: s, window: window{state}, users: w.users, asked: w.asked, applications: map[string]int64{}}, i%len(exporters)
		w.noteApplications(j.applications)
		done := make(chan time.Duration, 1)
		go func() {
			began := time.Now()
			j.series = scrape(t, exporters[turn])
			done <- time.Since(began)
		}()
		// This pause waits for nothing. It spreads the steps over the time in which Hadoop reads its queues.
		time.Sleep(time.Duration(w.random.Float64() * float64(took) / 4))
		steps := w.random.IntN(7)
		if steps > 0 && len(done) == 0 {
			counts.overlapped++
		}
		for range steps {
			harness.Must(t, w.step(t.Context()))
			harness.Must(t, manager.HeartbeatApplications(t.Context()))
			truth, err := manager.Truth(t.Context())
			harness.Must(t, err)
			state = truth.Claims
			j.window = append(j.window, state)
			w.noteApplications(j.applications)
		}
		took = <-done

		j.checkAmounts()
		j.checkCounters(previous[turn])
		j.checkSettings()
		j.checkReasons()
		counts.add(&j)
		previous[turn] = j.series
		if len(j.faults) > 0 && counts.wrong <= 10 {
			t.Errorf("scrape %d, across the steps %v:\n%s", i, w.log[len(w.log)-steps:], strings.Join(j.faults[:min(len(j.faults), 8)], "\n"))
		}
	}
	containers, err := manager.Containers(t.Context())
	harness.Must(t, err)
	counts.preempted = len(slices.DeleteFunc(containers, func(container lab.Container) bool { return !container.Preempted }))
	t.Logf("%+v, after the steps %v", counts, w.done)
	return counts
}

// open reuses no reply, so that each scrape is about its own window.
func open(t *testing.T, config collector.Config, url string) *collector.Collector {
	t.Helper()
	config.URLs, config.MaxDutyCycle = []string{url}, 1
	exporter, err := collector.Open(config)
	harness.Must(t, err)
	t.Cleanup(func() { _ = exporter.Close() })
	scrape(t, exporter) // The ResourceManager's first replies are slow.
	return exporter
}

func scrape(t *testing.T, exporter *collector.Collector) harness.Series {
	return harness.FromFamilies(exporter.Families(t.Context()))
}
