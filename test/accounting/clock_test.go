package accounting

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const succeeded = ended + "root final_status=succeeded"

// runShort runs jobs of 2 GPU-seconds each, one after another.
func (m *model) runShort(count int) {
	for range count {
		j := m.run(etl, "bi", 0, 1)
		m.pass(2)
		m.finish(j, "SUCCEEDED")
	}
}

func TestAStepOfTheClockLosesNoJob(t *testing.T) {
	for name, steps := range map[string][]int{
		"back 2 minutes": {-120}, "back a year": {-365 * 86400}, "ahead for a moment": {86400, -86400},
	} {
		for _, busy := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
				rm.pass(600)
				rm.runShort(3)
				if busy {
					rm.run(train, "ml", 0, 0)
				}
				rm.pass(40)
				rm.show()
				e := start(t, withLedger(file), rm.URL)
				e.await(harness.Expected{succeeded: 0})
				jobs := 0
				for _, step := range append([]int{0}, steps...) {
					rm.pass(step)
					rm.runShort(10)
					rm.show()
					jobs += 10
					e.await(harness.Expected{succeeded: float64(jobs), consumed + "root" + gpu: float64(2 * jobs), missed + "evicted": 0})
					if got := awaitLedger(t, file, float64(2*(3+jobs))); got.Total.Jobs != 3+jobs {
						t.Errorf("after a step of %d s: %d jobs, want %d", step, got.Total.Jobs, 3+jobs)
					}
				}
			})
		}
	}
}

func TestWhatAClockThatWasAheadHasBilledIsTakenBack(t *testing.T) {
	m, k := newModel(), newKeeper(t)
	m.pass(3600)
	long, ending := m.run(train, "ml", 0, 2), m.run(etl, "bi", 0, 1)
	read := func(seconds int) {
		m.pass(seconds)
		k.read(m, 1)
		k.restart(t)
	}
	read(20)
	const leap = 10 * 86400
	k.skew = leap * time.Second
	read(leap + 20)
	m.finish(ending, "SUCCEEDED")
	m.runShort(1)
	read(18)
	k.skew = 0
	read(-leap + 20)
	read(20)
	m.finish(long, "SUCCEEDED")
	read(20)
	today := m.now.Truncate(24 * time.Hour)
	for _, query := range []report.Query{allTime(report.ByQueue), {Period: report.Period{From: today, To: today}, By: []string{report.ByQueue}}} {
		if got := reportOn(t, query, k.file).Total; got.Seconds[gpuName] != 2*100+40+2 || got.Jobs != 3 {
			t.Errorf("from %v: got %+v, want 242 GPU-seconds of 3 jobs", query.From, got)
		}
	}
}

func TestALedgerWhoseCursorIsInTheFutureIsRepaired(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	rm.runShort(3)
	long := rm.run(train, "ml", 0, 1)
	rm.pass(86400)
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	awaitLedger(t, file, 6+86400)
	harness.Must(t, e.Close())
	// The first release kept no more than this.
	execute(t, file, `UPDATE tracker SET state = json_set(json_remove(state, '$.shown', '$.counted', '$.highest'),
		'$.cursor', '2025-03-10T23:58:00Z')`)
	rm.pass(-86400)
	rm.runShort(20)
	rm.finish(long, "SUCCEEDED")
	rm.show()
	start(t, withLedger(file), rm.URL)
	if got := awaitLedger(t, file, 2*23+40); got.Total.Jobs != 24 {
		t.Errorf("got %+v, want 24 jobs", got.Total)
	}
}

func TestAJobThatVanishesForLongIsBilledOnce(t *testing.T) {
	// The tracker remembers the first hundred, and the ledger all.
	for _, count := range []int{1, 150} {
		m, k := newModel(), newKeeper(t)
		for range count {
			m.run(etl, "ml", 0, 1)
		}
		for _, listed := range []bool{true, false, false, false, false, true, true} {
			for _, j := range m.jobs {
				j.evicted = !listed
			}
			m.pass(2000)
			k.read(m, 1)
			k.restart(t)
		}
		got := reportOn(t, allTime(report.ByQueue), k.file)
		if got.Total.Seconds[gpuName] != float64(count*7*2000) || strings.Contains(got.reasons(), "evicted") {
			t.Errorf("%d jobs of 14,000 s: got %+v", count, got)
		}
	}
}

func TestAJobThatIsMissingAtARestartIsCountedOnce(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	j := rm.run(etl, "ml", 0, 1)
	rm.pass(1000)
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	awaitLedger(t, file, 1000)
	harness.Must(t, e.Close())
	// The first release forgot it after an hour.
	execute(t, file, `UPDATE tracker SET state = json_remove(state, '$.shown', '$.applications')`)
	j.evicted = true
	rm.pass(7200)
	rm.show()
	e = start(t, withLedger(file), rm.URL)
	e.await(harness.Expected{consumed + "root" + gpu: 0, ledgerUp: 1})
	j.evicted = false
	rm.show()
	awaitLedger(t, file, 8200)
	rm.pass(10)
	rm.show()
	awaitLedger(t, file, 8210)
	e.await(harness.Expected{consumed + "root" + gpu: 10})
}

func TestALedgerThatGetsNoReadingsIsDown(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	e := start(t, withLedger(file), rm.URL)
	e.scrape().Expect(t, harness.Expected{ledgerUp: 1})
	for _, failing := range []string{"states", "finishedTimeBegin"} {
		rm.Handle("apps", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has(failing) {
				http.Error(w, "broken", http.StatusInternalServerError)
				return
			}
			_, _ = w.Write(rm.Body("apps"))
		})
		e.await(harness.Expected{ledgerUp: 0})
		rm.Handle("apps", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(rm.Body("apps")) })
		e.await(harness.Expected{ledgerUp: 1})
	}
}

func TestTheFirstScrapeShowsWhetherTheFirstWriteSucceeded(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	e := start(t, withLedger(file), rm.URL)
	e.scrape().Expect(t, harness.Expected{ledgerUp: 1})
	harness.Must(t, e.Close())
	execute(t, file, "CREATE TRIGGER refuse BEFORE UPDATE ON tracker BEGIN SELECT raise(FAIL, 'refused'); END")
	start(t, withLedger(file), rm.URL).scrape().Expect(t, harness.Expected{ledgerUp: 0})
}
