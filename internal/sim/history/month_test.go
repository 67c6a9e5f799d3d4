package history

import (
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const builtin = "../../../scenarios/builtin/"

func makeUpMonth(t testing.TB, until time.Time) *ledger.Ledger {
	config, err := capacityconf.Load(hadoopconf.Dir(builtin))
	harness.Must(t, err)
	played, err := scenario.Load(builtin + scenario.FileName)
	harness.Must(t, err)
	teams, err := policy.Load(builtin + "policy.yml")
	harness.Must(t, err)
	file, err := ledger.CreateSimulated(t.Context(), ledger.MemoryPath())
	harness.Must(t, err)
	t.Cleanup(file.Close)
	harness.Must(t, MakeUp(t.Context(), file, config, played, teams, until))
	return file
}

func TestTheMonthHasTeamsFailuresAndWaits(t *testing.T) {
	// A midnight, a busy afternoon and a Sunday.
	for _, text := range []string{"2026-03-02T00:00:00Z", "2026-07-15T14:30:10Z", "2027-01-31T09:00:00Z"} {
		until, err := time.Parse(time.RFC3339, text)
		harness.Must(t, err)
		reader, err := ledger.NewReader(t.Context(), []*ledger.Ledger{makeUpMonth(t, until)})
		harness.Must(t, err)
		teams, causes, longWaits := map[string]int{}, map[outcome.Cause]int{}, 0
		var preempted float64
		for a, err := range reader.Applications(t.Context(), ledger.Selection{Names: true}) {
			harness.Must(t, err)
			teams[a.Team]++
			for _, run := range a.Usage {
				preempted += run.Preempted.At(0)
			}
			causes[a.Cause]++
			if a.Wait.Value > 30*time.Minute {
				longWaits++
			}
			if a.Ended.IsZero() || !a.Ended.Before(until) {
				t.Errorf("until %v: %s ends at %v", until, a.ID, a.Ended)
			}
		}
		if len(teams) != 4 || teams[""] > 0 || len(causes) < 6 || causes[outcome.Unknown] > 0 || longWaits < 10 || preempted == 0 {
			t.Errorf("until %v: teams %v, causes %v, %d long waits, %v preempted", until, teams, causes, longWaits, preempted)
		}
	}
}

func BenchmarkMakeUp(b *testing.B) {
	for b.Loop() {
		makeUpMonth(b, time.Date(2026, 7, 15, 14, 30, 0, 0, time.UTC))
	}
}
