package ledger

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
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

func expectDays(t *testing.T, l *Ledger, want ...string) {
	t.Helper()
	var got []string
	for rows, err := range l.Applications(t.Context(), "0000", "9999") {
		harness.Must(t, err)
		for _, row := range rows {
			got = append(got, fmt.Sprintf("%s used %v waited %v %s", row.Day, row.Consumed[vcores]/3600, row.Wait.Value/3600, row.FinalStatus))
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
