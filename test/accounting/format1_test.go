package accounting

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// playFormat1 is what the first release, a043265, was shown when it wrote testdata/format1.db.
// The job that it returns still runs, with 2 GPUs.
func playFormat1(m *model, read func()) *job {
	m.sequence = 9997
	long, moved := m.run(train, "ml", 5, 2), m.run(etl, "bi", 15, 1, 4)
	moved.name = `Nightly "ü", 1`
	m.pass(100)
	read()
	moved.queue = train
	m.preempt(moved.containers[1])
	m.pass(50)
	m.finish(moved, "FAILED")
	m.runShort(3)
	read()
	m.failOver()
	m.rejoin()
	m.pass(86400)
	read()
	return long
}

// The GPU-seconds of the long job, the moved one and the short ones.
const format1Total = 2*(15+100+50+6+1+86400) + (150 + 4*100) + 3*2

func copyFormat1(t *testing.T, mode os.FileMode) string {
	file := filepath.Join(t.TempDir(), "ledger.db")
	harness.Must(t, os.WriteFile(file, []byte(harness.ReadFile(t, "testdata/format1.db")), mode))
	return file
}

// documentedRows is what a query finds that follows the first release's manual.
func documentedRows(t *testing.T, file string) (all []string) {
	db, err := sql.Open("sqlite", file)
	harness.Must(t, err)
	defer db.Close()
	rows, err := db.QueryContext(t.Context(), `SELECT json_array(application, day, queue, user, name,
  sum(memory_byte_seconds), sum(vcore_seconds), total(custom_seconds ->> '$."yarn.io/gpu"'), sum(preempted_memory_byte_seconds),
  total(preempted_custom_seconds ->> '$."yarn.io/gpu"'), sum(wait_seconds), max(final_status), max(hidden), max(recovered))
FROM usage GROUP BY application, day, queue`)
	harness.Must(t, err)
	defer rows.Close()
	for rows.Next() {
		var row string
		harness.Must(t, rows.Scan(&row))
		all = append(all, row)
	}
	harness.Must(t, rows.Err())
	return all
}

func TestFormat1IsReportedUnchangedBeforeAndAfterItsMigration(t *testing.T) {
	old, migrated := copyFormat1(t, 0o400), copyFormat1(t, 0o600)
	l, err := ledger.Create(t.Context(), migrated)
	harness.Must(t, err)
	l.Close()
	ninth := time.Date(2025, 3, 9, 0, 0, 0, 0, time.UTC)
	for _, files := range [][]string{{old}, {migrated}, {old, migrated}} {
		got := reportOnFiles(t, allTime(report.ByQueue), files...)
		summary := fmt.Sprint(got.Total.Seconds[gpuName], got.Total.Lost[gpuName], got.Total.Jobs, got.Total.Failed, got.Total.WaitP95)
		if want := fmt.Sprint(format1Total, 400, 4, 1, 13); summary != want || got.Rows[0].Seconds[gpuName] != 5*100+6 {
			t.Errorf("%d files: got %s and %+v, want %s", len(files), summary, got.Rows, want)
		}
		firstDay := reportOnFiles(t, report.Query{Period: report.Period{From: ninth, To: ninth}, By: []string{report.ByQueue}}, files...)
		if got := firstDay.Total.Seconds[gpuName]; got != 2*55+5*40 {
			t.Errorf("%d files: %v GPU-seconds on the first day", len(files), got)
		}
	}
	if before, after := documentedRows(t, old), documentedRows(t, migrated); len(before) < 8 || !slices.Equal(before, after) {
		t.Errorf("the table usage had\n%q\nand the view has\n%q", before, after)
	}
	if harness.ReadFile(t, old) != harness.ReadFile(t, "testdata/format1.db") {
		t.Error("reading has changed the file")
	}
}

// A ledger begins at 18:00 with a job of 2 GPUs, loses a minute to a failover, and ends at noon of its third day.
func TestGapsInFormat1AreEstimatedFromWholeDays(t *testing.T) {
	file := copyFormat1(t, 0o600)
	db, err := sql.Open("sqlite", file)
	harness.Must(t, err)
	march := func(day, hour, minute int) time.Time { return time.Date(2025, 3, day, hour, minute, 0, 0, time.UTC) }
	_, err = db.ExecContext(t.Context(), fmt.Sprintf(`DELETE FROM usage; DELETE FROM coverage;
INSERT INTO coverage VALUES (%d, %d, 1, 0), (%d, %d, 2, 0);
INSERT INTO usage SELECT 'application_1_0001', 1, column1, 'root.a', 0, 'u', 'n', 0, 0, json_object('yarn.io/gpu', 2 * column2), 0, 0, NULL, NULL, NULL, 0
FROM (VALUES ('2025-03-10', 6 * 3600), ('2025-03-11', 24 * 3600), ('2025-03-12', 12 * 3600 - 60))`,
		march(10, 18, 0).UnixMilli(), march(12, 6, 0).UnixMilli(), march(12, 6, 1).UnixMilli(), march(12, 12, 0).UnixMilli()))
	harness.Must(t, errors.Join(err, db.Close()))
	l, err := ledger.Open(t.Context(), file)
	harness.Must(t, err)
	defer l.Close()
	query := report.Query{Period: report.Period{From: march(10, 0, 0), To: march(12, 0, 0)}, By: []string{report.ByQueue}, Now: march(12, 22, 0)}
	r, err := report.New(t.Context(), []*ledger.Ledger{l}, query)
	harness.Must(t, err)
	harness.Must(t, r.WriteJSON(t.Context(), io.Discard))
	for i, want := range []float64{2 * 18, 2.0 / 60, 2 * 10} {
		if gap := r.Gaps[i]; len(gap.Short) != 1 || math.Abs(gap.Short[0].Hours[gpuName]/want-1) > 0.01 {
			t.Errorf("%s: got %+v, want %v GPU-hours", gap.Reason, gap.Short, want)
		}
	}
}

func TestTheExporterGoesOnFromFormat1(t *testing.T) {
	rm, file := serve(t), copyFormat1(t, 0o600)
	long := playFormat1(rm.model, func() {})
	rm.pass(1000)
	rm.finish(long, "SUCCEEDED")
	rm.runShort(1)
	rm.show()
	e := start(t, withLedger(file), rm.URL)
	awaitLedger(t, file, format1Total+2002)
	harness.Must(t, e.Close())
	got := reportOnFiles(t, allTime(report.ByQueue), "testdata/format1.db", file).Total
	if got.Seconds[gpuName] != format1Total+2002 || got.Jobs != 6 {
		t.Errorf("together with the old file: got %+v", got)
	}
}
