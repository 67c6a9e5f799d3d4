package accounting

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// keeper keeps a ledger of a model on the model's clock, with no server in between.
type keeper struct {
	file       *ledger.Ledger
	checkpoint ledger.Checkpoint
	batch      ledger.Batch
	// began is the time of its first reading in the present epoch.
	began time.Time
	// skew is how far the model's clock is ahead of the keeper's.
	skew time.Duration
	t    *testing.T
}

func newKeeper(t *testing.T) *keeper {
	file, err := ledger.InMemory(t.Context())
	harness.Must(t, err)
	t.Cleanup(file.Close)
	return &keeper{file: file, t: t}
}

func (k *keeper) read(m *model, nodes int64) {
	vector := func(a amounts) resource.Vector { return resource.Vector{a.containers * 1024, a.containers, a.gpus} }
	reading := &tracker.Reading{
		Time: m.now.Add(-k.skew), ClockAhead: k.skew, Epoch: m.epoch, Types: resource.NewTypes(resource.Type{Name: gpuName}), ClusterMemory: nodes,
		Since: k.checkpoint.Tracker.Since(),
	}
	for _, j := range m.jobs {
		if j.evicted {
			continue
		}
		used, lost, lostSeconds, held := m.account(j)
		account := cluster.Account{
			ID: j.id, User: j.user, Queue: j.queue, FinalStatus: strings.ToLower(j.status),
			Submitted: j.submitted, Launched: j.launched, Time: m.now, HeldMemory: held * 1024,
			Consumed: vector(used), PreemptedSeconds: vector(lostSeconds), Preempted: [2]int64(vector(lost)),
		}
		if j.status == "" {
			reading.Live = append(reading.Live, account)
		} else if account.Time = j.finished; !j.finished.Before(reading.Since) {
			reading.Ended = append(reading.Ended, account)
		}
	}
	if k.began.Before(m.epoch) {
		k.began = m.now
	}
	following := &k.checkpoint.Tracker
	harness.Must(k.t, k.file.Recall(k.t.Context(), following, following.Returning(reading), reading))
	k.batch.Observe(following, reading, k.began)
}

// restart writes, and goes on from what the file has.
func (k *keeper) restart(t *testing.T) *ledger.Ledger {
	harness.Must(t, k.file.Write(t.Context(), &k.batch, &k.checkpoint))
	stored, err := k.file.Checkpoint(t.Context())
	harness.Must(t, err)
	k.checkpoint = *stored
	return k.file
}

func TestLedgersOfAnHAPairCountEachSecondOnce(t *testing.T) {
	for seed := range uint64(40) {
		m, random := newModel(), rand.New(rand.NewPCG(seed, 0))
		sidecars, both := []*keeper{newKeeper(t), newKeeper(t)}, newKeeper(t)
		// inDoubt is what was used from the last reading before each failover to the one after the nodes were back.
		var inDoubt, settled float64
		for epoch := range 4 {
			read := func(nodes int64) {
				sidecars[epoch%2].read(m, nodes)
				both.read(m, nodes)
			}
			if epoch > 0 {
				m.step(random)
				m.failOver()
				read(0)
				// The nodes come back one by one.
				for _, j := range m.jobs {
					j.containers[len(j.containers)-1].away = false
				}
				m.pass(4)
				read(1)
				m.rejoin()
				m.pass(4)
				read(2)
				m.pass(4)
				read(2)
				inDoubt += m.trueGPUSeconds(always) - settled
			}
			for range 30 {
				m.step(random)
				read(2)
			}
			settled = m.trueGPUSeconds(always)
			both.restart(t)
		}
		jobs, hadoop := 0, 0.0
		for _, j := range m.jobs {
			used, _, _, _ := m.account(j)
			hadoop += float64(used.gpus)
			if j.status != "" {
				jobs++
			}
		}
		first, second, single := sidecars[0].restart(t), sidecars[1].restart(t), both.file
		truth, lost := m.trueGPUSeconds(always), m.trueGPUSeconds(func(c *container) bool { return c.preempted })
		for name, ledgers := range map[string][]*ledger.Ledger{
			"sidecars": {first, second}, "reversed": {second, first}, "one for both": {single},
			"the same twice": {single, single}, "all": {first, single, second},
		} {
			got := reportOn(t, allTime(report.ByQueue), ledgers...).Total
			if counted := got.Seconds[gpuName]; counted > truth || counted < max(hadoop, truth-inDoubt) {
				t.Errorf("seed %d, %s: counted %v of %v, with %v in doubt. Hadoop has %v", seed, name, counted, truth, inDoubt, hadoop)
			}
			if got.Jobs != jobs || got.Lost[gpuName] > lost {
				t.Errorf("seed %d, %s: %d of %d jobs, %v of %v lost", seed, name, got.Jobs, jobs, got.Lost[gpuName], lost)
			}
		}
	}
}

// A ledger that starts late takes a running application's past for that of its present queue, spread over its days.
func TestWhatOneLedgerSawWinsOverWhatAnotherEstimated(t *testing.T) {
	m, early, late := newModel(), newKeeper(t), newKeeper(t)
	j := m.run(etl, "ml", 0, 1)
	m.pass(60)
	early.read(m, 1)
	j.queue = train
	m.allocate(j, 9)
	m.pass(60)
	late.read(m, 1)
	first, second := early.restart(t), late.restart(t)
	for _, ledgers := range [][]*ledger.Ledger{{first, second}, {second, first}} {
		got := reportOn(t, allTime(report.ByQueue), ledgers...).Rows
		if len(got) != 2 || got[0].Seconds[gpuName] != 60 || got[1].Seconds[gpuName] != 600 {
			t.Errorf("got %+v, want 60 GPU-seconds in %s and 600 in %s", got, etl, train)
		}
	}
}

func TestDaysAreUTCAndAddUp(t *testing.T) {
	m, k := newModel(), newKeeper(t)
	j := m.run(etl, "ml", 0, 2)
	m.pass(60 + 86400 + 40)
	m.finish(j, "FAILED")
	k.read(m, 1)
	file := k.restart(t)
	for day, want := range map[int]float64{8: 0, 9: 2 * 60, 10: 2 * 86400, 11: 2 * 40} {
		date := time.Date(2025, 3, day, 0, 0, 0, 0, time.UTC)
		got := reportOn(t, report.Query{Period: report.Period{From: date, To: date}, By: []string{report.ByUser}}, file).Total
		if got.Seconds[gpuName] != want || (got.Failed == 1) != (day == 11) {
			t.Errorf("March %d: got %+v, want %v GPU-seconds", day, got, want)
		}
	}
	harness.Must(t, file.Prune(t.Context(), time.Date(2025, 3, 11, 15, 0, 0, 0, time.UTC)))
	if got := reportOn(t, allTime(report.ByUser), file).Total.Seconds[gpuName]; got != 2*40 {
		t.Errorf("%v GPU-seconds are left after pruning, want the last day's", got)
	}
}

func TestGapsAreWhatNoLedgerCovers(t *testing.T) {
	epoch := time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	day := func(n int) time.Time { return epoch.AddDate(0, 0, n-1) }
	watch := func(k *keeper, from, to int, epoch time.Time, unlisted int64) {
		for _, now := range []time.Time{day(from), day(to)} {
			k.batch.Observe(&k.checkpoint.Tracker, &tracker.Reading{Time: now, Epoch: epoch, Unlisted: unlisted}, day(from))
		}
	}
	first, second := newKeeper(t), newKeeper(t)
	watch(first, 2, 5, epoch, 0)
	watch(second, 4, 8, epoch, 0)
	watch(first, 9, 10, epoch, 0)
	watch(second, 12, 20, day(11), 7)
	otherCluster := newKeeper(t)
	watch(otherCluster, 15, 17, epoch, 0)
	query := report.Query{Period: report.Period{From: day(1), To: day(31)}, By: []string{report.ByQueue}, Now: day(25)}
	var got []string
	for _, gap := range reportOn(t, query, first.restart(t), second.restart(t), second.file, otherCluster.restart(t)).Gaps {
		got = append(got, fmt.Sprint(gap.From.Day(), "-", gap.To.Day(), " ", gap.Reason))
	}
	want := "1-2 retained_only, 8-9 not_polled, 10-12 failover, 12-20 unlisted, 15-17 several_clusters, 20-25 not_read_yet"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestTheTrackerForgetsHistory(t *testing.T) {
	m, k := newModel(), newKeeper(t)
	m.run(etl, "ml", 0, 1)
	for range 500 {
		j := m.run(etl, "bi", 0, 1)
		m.pass(10)
		m.finish(j, "SUCCEEDED")
		k.read(m, 1)
	}
	if kept := len(k.checkpoint.Tracker.Applications); kept > 6 {
		t.Errorf("it remembers %d applications, of which one is live", kept)
	}
}
