package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func march(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

// writeJob writes the one reading, on March 9, of a job that waited for two hours and then held a vcore for 30.
func writeJob(t *testing.T, l *Ledger, checkpoint *Checkpoint) error {
	reading := &tracker.Reading{Time: march(9, 0), Epoch: march(1, 0), Types: resource.NewTypes(), Ended: []cluster.Account{{
		ID: fmt.Sprintf("application_%d_0001", march(1, 0).UnixMilli()), Queue: "root.a", FinalStatus: "failed",
		Submitted: march(2, 21), Launched: march(2, 23), Time: march(4, 5), Consumed: resource.Vector{1024 * 30 * 3600, 30 * 3600},
	}}}
	var batch Batch
	batch.Observe(&checkpoint.Tracker, reading, reading.Time)
	return l.Write(t.Context(), &batch, checkpoint)
}

func create(t *testing.T) *Ledger {
	l, err := Create(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	harness.Must(t, err)
	t.Cleanup(l.Close)
	return l
}

func readAll(t *testing.T, selection Selection, ledgers ...*Ledger) (all []*Application) {
	t.Helper()
	r, err := NewReader(t.Context(), ledgers)
	harness.Must(t, err)
	for a, err := range r.Applications(t.Context(), selection) {
		harness.Must(t, err)
		all = append(all, a)
	}
	return all
}

func vcoreSeconds(a *Application, from, to time.Time) (sum float64) {
	for _, run := range a.Usage {
		sum += run.Share(from, to) * run.Consumed.At(resource.VCores)
	}
	return sum
}

func expectDays(t *testing.T, l *Ledger, want ...string) {
	t.Helper()
	var got []string
	a := readAll(t, Selection{}, l)[0]
	for day := 1; day < 10; day++ {
		from, to := march(day, 0), march(day+1, 0)
		within := func(t time.Time) bool { return !t.Before(from) && t.Before(to) }
		waited, status := 0.0, ""
		if within(a.WaitCountsAt()) {
			waited = a.Wait.Value.Hours()
		}
		if within(a.Ended) {
			status = a.FinalStatus
		}
		if used := vcoreSeconds(a, from, to); used > 0 {
			got = append(got, fmt.Sprintf("%s used %v waited %v %s", from.Format(time.DateOnly), used/3600, waited, status))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUsageWaitAndEndAreBookedOnTheirOwnDays(t *testing.T) {
	l := create(t)
	harness.Must(t, writeJob(t, l, &Checkpoint{}))
	expectDays(t, l, "2026-03-02 used 1 waited 2 ", "2026-03-03 used 24 waited 0 ", "2026-03-04 used 5 waited 0 failed")
}

func TestPruningKeepsTheWholeDayOfItsTime(t *testing.T) {
	l := create(t)
	harness.Must(t, writeJob(t, l, &Checkpoint{}))
	harness.Must(t, l.Prune(t.Context(), march(3, 23)))
	expectDays(t, l, "2026-03-03 used 24 waited 0 ", "2026-03-04 used 5 waited 0 failed")
	harness.Must(t, l.Prune(t.Context(), march(5, 0)))
	if left := readAll(t, Selection{}, l); len(left) > 0 {
		t.Errorf("%+v is left", left[0])
	}
}

func TestAWriteOnAnOldRevisionAddsNothing(t *testing.T) {
	l := create(t)
	harness.Must(t, writeJob(t, l, &Checkpoint{}))
	if err := writeJob(t, l, &Checkpoint{}); !errors.Is(err, ErrOvertaken) {
		t.Errorf("got %v", err)
	}
	stored, err := l.Checkpoint(t.Context())
	harness.Must(t, err)
	harness.Must(t, writeJob(t, l, stored))
	expectDays(t, l, "2026-03-02 used 1 waited 2 ", "2026-03-03 used 24 waited 0 ", "2026-03-04 used 5 waited 0 failed")
}

func TestABackupIsWholeAndReplacesNothing(t *testing.T) {
	l, target := create(t), filepath.Join(t.TempDir(), "copy's.db")
	harness.Must(t, writeJob(t, l, &Checkpoint{}))
	harness.Must(t, Backup(t.Context(), l.name, target))
	if err := Backup(t.Context(), l.name, target); !errors.Is(err, os.ErrExist) {
		t.Errorf("a second copy to the same file gives %v", err)
	}
	if files := harness.Glob(t, filepath.Dir(target)+"/*"); len(files) != 1 {
		t.Errorf("the folder has %q", files)
	}
	copied, err := Open(t.Context(), target)
	harness.Must(t, err)
	defer copied.Close()
	expectDays(t, copied, "2026-03-02 used 1 waited 2 ", "2026-03-03 used 24 waited 0 ", "2026-03-04 used 5 waited 0 failed")
}

func TestADamagedRecordIsAnError(t *testing.T) {
	l := create(t)
	harness.Must(t, writeJob(t, l, &Checkpoint{}))
	var record string
	harness.Must(t, l.db.QueryRowContext(t.Context(), "SELECT record FROM records").Scan(&record))
	for _, damaged := range []string{record[:len(record)/2], record[1:], "[1,999999" + record[4:], "[]", "null", record + "]"} {
		_, err := l.db.ExecContext(t.Context(), "UPDATE records SET record = ?", damaged)
		harness.Must(t, err)
		r, err := NewReader(t.Context(), []*Ledger{l})
		harness.Must(t, err)
		if _, err := r.Application(t.Context(), key{march(1, 0).UnixMilli(), 1}.String()); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s gives %v", damaged, err)
		}
	}
}

func TestAllThatIsKnownOfAnEndComesBack(t *testing.T) {
	l := create(t)
	account := cluster.Account{
		ID: fmt.Sprintf("application_%d_0001", march(1, 0).UnixMilli()), Queue: "root.a", Type: "SPARK", Tags: []string{"userid=zoë", "b"},
		State: "failed", FinalStatus: "failed", Cause: outcome.ExitCode, Attempts: 2, Submitted: march(2, 21), Time: march(4, 5),
		Diagnostics: strings.Repeat("\tat a.b(\x00ü)\n", 500), AMNode: "n:1", AMLogsURL: "http://n/logs",
	}
	batch, checkpoint := Batch{Team: strings.ToUpper}, &Checkpoint{}
	reading := &tracker.Reading{Time: march(9, 0), Epoch: march(1, 0), Types: resource.NewTypes(), Ended: []cluster.Account{account}}
	batch.Observe(&checkpoint.Tracker, reading, reading.Time)
	harness.Must(t, l.Write(t.Context(), &batch, checkpoint))
	a := readAll(t, Selection{Details: true, Diagnostics: true}, l)[0]
	got := fmt.Sprintln(a.Team, a.Type, a.Tags, a.State, a.Cause, a.Attempts, a.AMNode, a.AMLogsURL, a.Wait.Value)
	if want := "ROOT.A SPARK [userid=zoë b] failed exit_code 2 n:1 http://n/logs 32h0m0s\n"; got != want || a.Diagnostics != account.Diagnostics {
		t.Errorf("got %s and %d bytes of diagnostics, want %s", got, len(a.Diagnostics), want)
	}
}
