//go:build integration

package churn

import (
	"errors"
	"flag"
	"fmt"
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
	scrapes = flag.Int("scrapes", 100, "the number of scrapes of each of TestChurn's four clusters")
	seed    = flag.Uint64("seed", 1, "the seed of the work")
	keep    = flag.String("keep", "", "a folder for the replies of the scrapes that are wrong, or at rest and lack a reason")
)

// Hadoop's settings are its defaults, so the MBeans are up to 10 s old, which is some hundreds of scrapes.
func TestChurn(t *testing.T) {
	t.Parallel()
	names := []string{"capacity", "capacity with ACLs", "fair", "fair with ACLs"}
	for i, s := range []setup{{}, {acls: true}, {fair: true}, {fair: true, acls: true}} {
		t.Run(names[i], func(t *testing.T) {
			t.Parallel()
			r := churn(t, s, uint64(i), *scrapes)
			r.checkCountersCatchUp(t)
			c := r.tally
			if c.overlapped < c.scrapes/4 || c.withReservation < c.scrapes/10 || r.done["relabel"] == 0 || r.done["mark"] == 0 {
				t.Error("the work was too tame to prove anything")
			}
			if s.acls && c.withHidden < c.scrapes/2 {
				t.Errorf("applications were hidden in only %d scrapes", c.withHidden)
			}
			if unknown := c.unknownAtRest(); !s.acls && unknown.percent() >= 10 && unknown.whole >= 200 {
				t.Errorf("%v reasons at rest were unknown", unknown)
			}
			absent := c.absentBut(twinGPUs)
			if s.fair && s.acls { // Fair gives these only in the cached MBeans, and by the requests, which ACLs hide.
				absent = c.absentBut(twinGPUs, reservedGPUs, string(lab.Pending))
			} else if s.acls {
				// On a label only the cached MBeans count containers, and only the hidden containers show where a node that
				// changed label has left an application's amounts.
				if all := c.absentBut(); all.percent() >= 10 {
					t.Errorf("%v of all values were absent", all)
				}
				absent = c.absentBut("allocated containers", "reserved containers", "pending containers", string(lab.Allocated))
			}
			// In a short run, one gap that lasts a few seconds is more than 1%.
			if absent.percent() >= 1 && c.scrapes >= 1000 || absent.percent() >= 5 {
				t.Errorf("%v values were absent", absent)
			}
		})
	}
}

// Prometheus usually scrapes less often than Hadoop renews its MBeans. With the requests hidden, those are Fair's only
// source of pending amounts and reserved GPUs.
func TestFairScrapedOnceInAMetricsPeriod(t *testing.T) {
	t.Parallel()
	absent := churn(t, setup{fair: true, acls: true, period: time.Second}, 4, *scrapes/8).tally.absent
	// A gap needs a leaf's first request or reservation to fall between the reads of its MBean and of REST.
	if pending, gpus := absent[string(lab.Pending)], absent[reservedGPUs].add(absent[twinGPUs]); pending.percent() > 40 || gpus.percent() > 40 {
		t.Errorf("%v pending amounts were absent, and %v amounts of reserved GPUs", pending, gpus)
	}
}

// restEvery is how often the cluster comes to rest before a scrape. It is odd, so that the exporters take turns.
const restEvery = 15

// run is one cluster under work, and what has been seen of it.
type run struct {
	*work
	exporters []*exporter
	// replies is nil without -keep.
	replies *recorder
	totals  *totals
	tally   *tally
	// reported counts the wrong scrapes by metric.
	reported map[string]int
	// took is the time of the last scrape.
	took time.Duration
	// settled is true if the scheduler has placed all that it will.
	settled bool
}

type exporter struct {
	*collector.Collector
	counters map[string]float64
}

func churn(t *testing.T, s setup, stream uint64, scrapes int) *run {
	manager := s.start(t)
	join(t, manager, nodeNames()...)
	r := &run{
		work: newWork(s, manager, rand.New(rand.NewPCG(*seed, stream))), totals: newTotals(), reported: map[string]int{},
		tally: &tally{reasons: map[string]int{}, reasonsAtRest: map[string]int{}, absent: map[string]fraction{}},
	}
	address := manager.URL
	if *keep != "" {
		r.replies = newRecorder(t, address)
		address = r.replies.url
	}
	// The per-user collector always has resourceInfo. The default ones have to ask for it.
	configs := []collector.Config{{Collectors: map[string]bool{"per-user": true, "per-application": true, "per-node": true}}, {}}
	// With ACLs some values are only in the MBeans, and are a metrics period old if another client had them renewed.
	if s.acls && s.fair && s.period == 0 {
		configs = configs[1:]
	} else if s.acls {
		configs = configs[:1]
	}
	for _, config := range configs {
		r.exporters = append(r.exporters, &exporter{open(t, config, address), map[string]float64{}})
	}
	r.look(t, &window{})
	for i := range scrapes {
		r.totals.scrape = i
		time.Sleep(s.period * 11 / 10)
		steps := r.random.IntN(7)
		if r.settled = i%restEvery == restEvery-1; r.settled {
			r.settle(t)
			steps = 0
		}
		r.scrapeAcrossSteps(t, r.exporters[i%len(r.exporters)], steps)
	}
	t.Logf("%v\nsteps: %v\n%v", r.tally, r.done, r.totals)
	if len(r.reported) > 0 {
		t.Logf("wrong scrapes: %v", r.reported)
	}
	return r
}

// look adds the present state to a window.
func (r *run) look(t *testing.T, w *window) {
	before := r.truth.Applications
	now, err := r.observe(t.Context())
	harness.Must(t, err)
	r.totals.note(now)
	// The scheduler drops a failed attempt on one event and adds the next on another. In between it counts neither.
	for _, a := range r.truth.Applications {
		if slices.ContainsFunc(before, func(b lab.Application) bool { return b.ID == a.ID && b.Attempt != a.Attempt }) {
			*w = append(*w, slices.DeleteFunc(slices.Clone(now), func(claim lab.Claim) bool {
				return claim.ID == a.ID && (claim.Kind == activeApplication || claim.Kind == pendingApplication)
			}))
		}
	}
	// As an attempt ends, the scheduler asks again for the containers that its master had not fetched, and then drops
	// the requests. See AbstractYarnScheduler.recoverResourceRequestForContainer.
	var askedAgain state
	for _, claim := range now {
		if claim.Kind == lab.Released && slices.ContainsFunc(before, func(b lab.Application) bool {
			return b.Name == claim.Application && !slices.ContainsFunc(r.truth.Applications, func(a lab.Application) bool { return a.Attempt == b.Attempt })
		}) {
			claim.Kind, claim.Count = lab.Pending, 1
			askedAgain = append(askedAgain, claim)
		}
	}
	if len(askedAgain) > 0 {
		*w = append(*w, slices.Concat(now, askedAgain))
	}
	*w = append(*w, now)
}

// settle sends heartbeats until the scheduler places nothing more, and runs no preemption, which need not end.
func (r *run) settle(t *testing.T) {
	// A request borrows only after a missed offer for each node, and Fair notices demand every half second.
	enoughRounds, enoughTime := 2*len(nodes), time.Duration(0)
	if r.fair {
		enoughTime = 1200 * time.Millisecond
	}
	for rounds, changed := 0, time.Now(); rounds < enoughRounds || time.Since(changed) < enoughTime; rounds++ {
		if rounds >= enoughRounds {
			time.Sleep(enoughTime / 4)
		}
		harness.Must(t, r.manager.Heartbeat(t.Context()))
		w := window{r.totals.last}
		r.look(t, &w)
		if held, placed := w.bounds(lab.Allocated, on("")), w.bounds(lab.Placed, on("")); !held.exact() || !placed.exact() {
			rounds, changed = 0, time.Now()
		}
	}
}

func (r *run) newJudge() *judge {
	return &judge{setup: r.setup, window: window{r.totals.last}, users: r.users, asked: r.asked, settled: r.settled}
}

func (r *run) scrapeAcrossSteps(t *testing.T, e *exporter, steps int) {
	if r.replies != nil {
		r.replies.forget()
	}
	j, done := r.newJudge(), make(chan time.Duration, 1)
	go func() {
		began := time.Now()
		j.series = scrape(t, e.Collector)
		done <- time.Since(began)
	}()
	// This pause waits for nothing. It spreads the steps over the time in which Hadoop reads its queues.
	time.Sleep(time.Duration(r.random.Float64() * float64(r.took) / 4))
	if steps > 0 && len(done) == 0 {
		r.tally.overlapped++
	}
	var taken []string
	for range steps {
		what, err := r.step(t.Context())
		harness.Must(t, err)
		taken = append(taken, what)
		r.look(t, &j.window)
		harness.Must(t, r.manager.HeartbeatApplications(t.Context()))
		r.look(t, &j.window)
	}
	r.took = <-done

	j.checkSigns()
	j.checkAmounts()
	j.checkBooks()
	j.checkApplications()
	j.checkNodes()
	j.checkSettings()
	j.checkReasons()
	j.checkCounters(r.totals, false)
	j.checkNoneFell(e.counters)
	r.tally.add(j)
	if len(j.faults) > 0 {
		r.report(t, j, taken)
	} else if unknown := j.series.Select("yarn_queue_wait_reason_info reason=unknown"); r.replies != nil && r.settled && !r.acls && len(unknown) > 0 {
		r.replies.save(t, j, fmt.Sprint("at rest: ", unknown), r.tally.scrapes)
	}
}

// report shows a scrape only if it is among the first with its kind of fault, since a lasting one would hide the rest.
func (r *run) report(t *testing.T, j *judge, taken []string) {
	t.Fail()
	shown := map[string]int{}
	j.faults = slices.DeleteFunc(j.faults, func(fault string) bool {
		name, _, _ := strings.Cut(strings.Replace(fault, "{", " ", 1), " ")
		if shown[name]++; shown[name] == 1 {
			r.reported[name]++
		}
		return shown[name] > 3 || r.reported[name] > 3
	})
	if len(j.faults) == 0 {
		return
	}
	report := fmt.Sprintf("scrape %d, across the steps %q:\n%s", r.tally.scrapes, taken, strings.Join(j.faults, "\n"))
	t.Log(report)
	if r.replies != nil {
		r.replies.save(t, j, report, r.tally.scrapes)
	}
}

// checkCountersCatchUp waits for Hadoop to renew its MBeans, when each counter must be exact.
func (r *run) checkCountersCatchUp(t *testing.T) {
	if t.Failed() {
		return
	}
	harness.Eventually(t, func() error {
		j := r.newJudge()
		j.series = scrape(t, r.exporters[0].Collector)
		if j.checkCounters(r.totals, true); len(j.faults) > 0 {
			time.Sleep(time.Second / 2)
			return errors.New(strings.Join(j.faults, "\n"))
		}
		return nil
	})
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
