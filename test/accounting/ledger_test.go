package accounting

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const ledgerUp = "yarn_accounting_ledger_up"

// awaitLedger waits, without a scrape, until the ledger has so many GPU-seconds.
func awaitLedger(t *testing.T, file string, want float64) (got usage) {
	t.Helper()
	harness.Eventually(t, func() error {
		l, err := ledger.Open(t.Context(), file)
		if err != nil {
			return err
		}
		defer l.Close()
		got = reportOn(t, allTime(report.ByQueue), l)
		if got.Total.Seconds[gpuName] != want {
			return fmt.Errorf("the ledger has %v GPU-seconds, want %v", got.Total.Seconds[gpuName], want)
		}
		return nil
	})
	return got
}

func execute(t *testing.T, file, statement string) *sql.DB {
	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(60000)")
	harness.Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.ExecContext(t.Context(), statement)
	harness.Must(t, err)
	return db
}

func TestTheLedgerTakesInWhatIsRetainedAndWhatEndedMeanwhile(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "a ledger?#%.db")
	long := rm.run(train, "ml", 0, 1)
	for wait := range 11 {
		j := rm.run(etl, "bi", wait, 2)
		rm.pass(5)
		rm.finish(j, "SUCCEEDED")
	}
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	first := awaitLedger(t, file, rm.trueGPUSeconds(always)).Rows[0]
	if first.Queue != etl || first.Jobs != 11 || first.WaitMedian != 5 || first.WaitP95 != 9.5 {
		t.Errorf("got %+v", first)
	}
	harness.Must(t, e.Close())

	rm.pass(3600)
	rm.preempt(long.containers[0])
	rm.finish(long, "FAILED")
	rm.pass(3600)
	rm.run(etl, "bi", 0, 0)
	rm.show()
	e = start(t, withLedger(file), rm.URL)
	got := awaitLedger(t, file, rm.trueGPUSeconds(always))
	if got.Total.Failed != 1 || got.Total.Lost[gpuName] != 110+3600 || got.reasons() != "retained_only not_polled" {
		t.Errorf("got %+v", got)
	}
	e.scrape().Expect(t, harness.Expected{ledgerUp: 1, consumed + "root" + gpu: 0})
}

func TestALedgerThatIsMovedAwayGoesOnInANewFile(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	j := rm.run(etl, "ml", 0, 1)
	rm.pass(10)
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	awaitLedger(t, file, 10)
	harness.Must(t, os.Rename(file, file+".old"))
	awaitLedger(t, file, 10)
	j.queue = train
	rm.pass(5)
	rm.show()
	awaitLedger(t, file, 15)
	harness.Must(t, e.Close())
	got := reportOnFiles(t, allTime(report.ByQueue), file+".old", file).Rows
	if len(got) != 2 || got[0].Seconds[gpuName] != 10 || got[1].Seconds[gpuName] != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestTwoExportersOnOneFileCountOnce(t *testing.T) {
	rm, file, random := serve(t), filepath.Join(t.TempDir(), "ledger.db"), rand.New(rand.NewPCG(3, 4))
	start(t, withLedger(file), rm.URL)
	start(t, withLedger(file), rm.URL)
	for range 10 {
		rm.step(random)
		rm.step(random)
		rm.show()
		awaitLedger(t, file, rm.trueGPUSeconds(always))
	}
}

func TestAnUnusableFileStopsNoMetricAndIsLeftAlone(t *testing.T) {
	create := func(t *testing.T, file string) {
		l, err := ledger.Create(t.Context(), file)
		harness.Must(t, err)
		l.Close()
	}
	write := func(content string) func(*testing.T, string) {
		return func(t *testing.T, file string) { harness.Must(t, os.WriteFile(file, []byte(content), 0o600)) }
	}
	for name, c := range map[string]struct {
		prepare func(t *testing.T, file string)
		cause   error
	}{
		"text":             {write(strings.Repeat("notes\n", 500)), ledger.ErrNotLedger},
		"one byte":         {write("\n"), ledger.ErrNotLedger},
		"another database": {func(t *testing.T, file string) { execute(t, file, "CREATE TABLE t (a)") }, ledger.ErrNotLedger},
		"another database with pending writes": {func(t *testing.T, file string) {
			execute(t, file+".open", "PRAGMA journal_mode = WAL; CREATE TABLE t (a)")
			write(harness.ReadFile(t, file+".open"))(t, file)
			write(harness.ReadFile(t, file+".open-wal"))(t, file+"-wal")
		}, ledger.ErrNotLedger},
		"newer": {func(t *testing.T, file string) {
			create(t, file)
			execute(t, file, "PRAGMA user_version = 3")
		}, ledger.ErrNewer},
		"cut short": {func(t *testing.T, file string) {
			create(t, file)
			harness.Must(t, os.Truncate(file, 9000))
		}, ledger.ErrDamaged},
		"bad pages": {func(t *testing.T, file string) {
			create(t, file)
			content := []byte(harness.ReadFile(t, file))
			for page := 4096; page < len(content); page += 4096 {
				copy(content[page:], bytes.Repeat([]byte{0xff}, 100))
			}
			write(string(content))(t, file)
		}, ledger.ErrDamaged},
	} {
		t.Run(name, func(t *testing.T) {
			rm, file, log := serve(t), filepath.Join(t.TempDir(), "ledger.db"), &harness.LogBuffer{}
			c.prepare(t, file)
			before, cfg := harness.ReadFile(t, file), withLedger(file)
			cfg.Logger = slog.New(slog.NewTextHandler(log, nil))
			e := start(t, cfg, rm.URL)
			e.await(harness.Expected{ledgerUp: 0, consumed + "root" + gpu: 0})
			rm.run(etl, "ml", 0, 2)
			rm.pass(3)
			rm.show()
			e.await(harness.Expected{ledgerUp: 0, consumed + "root" + gpu: 6})
			harness.Must(t, e.Close())
			if strings.Count(log.String(), "level=ERROR") != 1 || !strings.Contains(log.String(), c.cause.Error()) {
				t.Errorf("want one line with %q:\n%s", c.cause, log)
			}
			if err := readAll(t, file); !errors.Is(err, c.cause) {
				t.Errorf("the report fails with %v, want %v", err, c.cause)
			}
			if harness.ReadFile(t, file) != before {
				t.Error("the file has changed")
			}
		})
	}
}

func readAll(t *testing.T, file string) error {
	l, err := ledger.Open(t.Context(), file)
	if err != nil {
		return err
	}
	defer l.Close()
	r, err := report.New(t.Context(), []*ledger.Ledger{l}, allTime(report.ByQueue))
	if err != nil {
		return err
	}
	return r.Lines(t.Context(), func(*report.Line) error { return nil })
}

func TestALockLosesNothing(t *testing.T) {
	t.Parallel()
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	j := rm.run(etl, "ml", 0, 2)
	rm.pass(1)
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	awaitLedger(t, file, 2)
	db := execute(t, file, "BEGIN EXCLUSIVE")
	rm.pass(10)
	rm.finish(j, "SUCCEEDED")
	rm.show()
	if err := readAll(t, file); !errors.Is(err, ledger.ErrLocked) {
		t.Errorf("the report fails with %v", err)
	}
	e.await(harness.Expected{ledgerUp: 0, ended + "root final_status=succeeded": 1})
	harness.Must(t, db.Close())
	awaitLedger(t, file, 22)
	e.await(harness.Expected{ledgerUp: 1})
}

func TestTheLedgerKeepsTheDaysOfItsRetention(t *testing.T) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	rm.epoch = time.Now().Truncate(time.Second).AddDate(0, 0, -12)
	for _, job := range []struct{ daysAgo, gpus int }{{12, 100}, {9, 10}, {1, 1}} {
		rm.now = rm.epoch.AddDate(0, 0, 12-job.daysAgo)
		j := rm.run(etl, "bi", 0, int64(job.gpus))
		rm.pass(1)
		rm.finish(j, "SUCCEEDED")
	}
	rm.show()
	cfg := withLedger(file)
	cfg.Ledger.Retention = 10 * 24 * time.Hour
	e := start(t, cfg, rm.URL)
	e.await(harness.Expected{ledgerUp: 1})
	if got := reportOnFiles(t, allTime(report.ByQueue), file).Total.Seconds[gpuName]; got != 10+1 {
		t.Errorf("%v GPU-seconds are left, want those of 9 days and 1 day ago", got)
	}
}

func TestOnABusyClusterReadingsShareAWriteAndAStopLosesNone(t *testing.T) {
	const jobs = 400
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	for range jobs {
		rm.run(etl, "bi", 0, 1)
	}
	rm.pass(10)
	rm.show()
	e := start(t, collector.Config{Ledger: collector.Ledger{File: file, Interval: time.Hour}}, rm.URL)
	awaitLedger(t, file, 10*jobs)
	rm.pass(10)
	rm.show()
	e.await(harness.Expected{ledgerUp: 1, consumed + "root" + gpu: 10 * jobs})
	harness.Must(t, e.Close())
	if got := reportOnFiles(t, allTime(report.ByQueue), file).Total.Seconds[gpuName]; got != 20*jobs {
		t.Errorf("the ledger has %v GPU-seconds", got)
	}
}
