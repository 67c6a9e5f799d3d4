//go:build integration

package accounting

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func ledgerFlags(rm *served, file string) []string {
	return []string{
		"--yarn.url=" + rm.URL, "--yarn.max-duty-cycle=1", "--accounting.file=" + file, "--accounting.interval=1ms",
		"--accounting.retention=0",
	}
}

func TestTheLedgerOfAProcess(t *testing.T) {
	binary := harness.BuildExporter(t)
	t.Run("a hundred kills change no total", func(t *testing.T) { killAHundredTimes(t, binary) })
	t.Run("a full disk loses nothing", func(t *testing.T) { fillTheDisk(t, binary) })
	t.Run("a migration survives kills and a full disk", func(t *testing.T) { disturbTheMigration(t, binary) })
}

func killAHundredTimes(t *testing.T, binary string) {
	rm, random := serve(t), rand.New(rand.NewPCG(5, 6))
	killed, calm := filepath.Join(t.TempDir(), "killed.db"), filepath.Join(t.TempDir(), "calm.db")
	start(t, withLedger(calm), rm.URL)
	interrupted := 0
	for range 100 {
		command := exec.CommandContext(t.Context(), binary, append(ledgerFlags(rm, killed), "--web.listen-address=127.0.0.1:0")...)
		rm.step(random)
		rm.show()
		harness.Must(t, command.Start())
		// Each kill comes while the exporter is at work: soon after a transaction has begun its journal.
		for began := time.Now(); !exists(killed+"-journal") && time.Since(began) < harness.Patience; {
			time.Sleep(100 * time.Microsecond)
		}
		rm.step(random)
		rm.show()
		time.Sleep(time.Duration(random.IntN(2)*random.IntN(30_000)) * time.Microsecond)
		harness.Must(t, command.Process.Kill())
		_ = command.Wait()
		if exists(killed + "-journal") {
			interrupted++
		}
		// A kill within the very first transaction leaves an empty file.
		if err := readAll(t, killed); err != nil && harness.ReadFile(t, killed) != "" {
			t.Fatal(err)
		}
	}
	t.Logf("%d kills interrupted a transaction", interrupted)
	harness.StartExporter(t, binary, ledgerFlags(rm, killed)...)
	rm.run(etl, "last", 0, 1)
	rm.pass(1)
	rm.show()
	awaitLedger(t, killed, rm.trueGPUSeconds(always))
	awaitLedger(t, calm, rm.trueGPUSeconds(always))
	query := allTime(report.ByApplication)
	if diff := cmp.Diff(reportOnFiles(t, query, calm).Rows, reportOnFiles(t, query, killed).Rows); diff != "" {
		t.Errorf("-undisturbed +killed:\n%s", diff)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A limit on the size of the exporter's files stands in for the disk, since it needs no privilege.
func fillTheDisk(t *testing.T, binary string) {
	rm, file := serve(t), filepath.Join(t.TempDir(), "ledger.db")
	process := harness.StartExporter(t, binary, ledgerFlags(rm, file)...)
	await := func(want harness.Expected) {
		t.Helper()
		harness.Eventually(t, func() error { return process.Scrape(t).Check(want) })
	}
	limit := func(bytes uint64) {
		harness.Must(t, unix.Prlimit(process.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	await(harness.Expected{ledgerUp: 1, consumed + "root" + gpu: 0})
	limit(64 << 10)
	for i := range 1000 {
		rm.run(etl, "user"+strconv.Itoa(i), 0, 1)
	}
	rm.pass(2)
	rm.show()
	await(harness.Expected{ledgerUp: 0, consumed + "root" + gpu: 2000})
	limit(unix.RLIM_INFINITY)
	await(harness.Expected{ledgerUp: 1})
	awaitLedger(t, file, 2000)
	if log := process.Log(); strings.Count(log, "Cannot keep the ledger") != 1 {
		t.Errorf("want one line about the ledger:\n%s", log)
	}
}

func disturbTheMigration(t *testing.T, binary string) {
	const copies = 20_000
	rm, file := serve(t), copyFormat1(t, 0o600)
	playFormat1(rm.model, func() {})
	rm.show()
	// Copies of a job of 2 GPU-seconds make the migration last, and spill out of SQLite's cache.
	harness.Must(t, execute(t, file, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < `+strconv.Itoa(copies)+`)
INSERT INTO usage SELECT printf('application_1000_%04d', i), epoch, day, queue, recovered, user, name, memory_byte_seconds, vcore_seconds,
  custom_seconds, 0, 0, NULL, wait_seconds, final_status, hidden FROM n, usage WHERE application LIKE '%_10000'`).Close())
	before := harness.ReadFile(t, file)
	expectFormat1 := func(when string) {
		t.Helper()
		// Opening it rolls back what was begun.
		harness.Must(t, readAll(t, file))
		if harness.ReadFile(t, file) != before {
			t.Fatalf("the file has changed %s", when)
		}
	}
	hasGrown := func() bool {
		info, err := os.Stat(file)
		return err == nil && info.Size() > int64(len(before))
	}
	for _, underWay := range []func() bool{func() bool { return exists(file + "-journal") }, hasGrown} {
		command := exec.CommandContext(t.Context(), binary, append(ledgerFlags(rm, file), "--web.listen-address=127.0.0.1:0")...)
		harness.Must(t, command.Start())
		for began := time.Now(); !underWay() && time.Since(began) < harness.Patience; {
			time.Sleep(100 * time.Microsecond)
		}
		harness.Must(t, command.Process.Kill())
		_ = command.Wait()
		// On a busy machine the kill can come after the commit.
		if !exists(file + "-journal") {
			awaitLedger(t, file, format1Total+2*copies)
			harness.Must(t, os.WriteFile(file, []byte(before), 0o600))
		}
		expectFormat1("after a kill")
	}

	// The shell's limit is in blocks of 512 bytes.
	limited := harness.WriteFile(t, t.TempDir(), "limited", fmt.Sprintf("#!/bin/sh\nulimit -S -f %d\nexec '%s' \"$@\"\n", len(before)/512+200, binary))
	harness.Must(t, os.Chmod(limited, 0o700))
	process := harness.StartExporter(t, limited, ledgerFlags(rm, file)...)
	harness.Eventually(t, func() error { return process.Scrape(t).Check(harness.Expected{ledgerUp: 0}) })
	if log := process.Log(); !strings.Contains(log, "stays in format 1") {
		t.Errorf("the log does not say what failed:\n%s", log)
	}
	awaitLedger(t, file, format1Total+2*copies)
	unlimited := &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}
	harness.Must(t, unix.Prlimit(process.PID(), unix.RLIMIT_FSIZE, unlimited, nil))
	rm.pass(10)
	rm.show()
	harness.Eventually(t, func() error { return process.Scrape(t).Check(harness.Expected{ledgerUp: 1}) })
	awaitLedger(t, file, format1Total+2*copies+20)
}
