package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

func march(day int) time.Time { return time.Date(2025, time.March, day, 0, 0, 0, 0, time.UTC) }

func TestALossIsAGapUnlessAnotherLedgerWasReading(t *testing.T) {
	read := func(first, last int) ledger.Span {
		return ledger.Span{First: march(first), Last: march(last), Epoch: march(1)}
	}
	stopped := ledger.Contents{
		Spans:     []ledger.Span{read(1, 4), read(6, 20)},
		Evictions: []ledger.Eviction{{From: march(4), To: march(6), Applications: 3}},
	}
	for name, c := range map[string]struct {
		other ledger.Contents
		want  string
	}{
		"alone":            {ledger.Contents{}, "5-6 not_polled 0, 5-6 evicted 3"},
		"with its copy":    {stopped, "5-6 not_polled 0, 5-6 evicted 3"},
		"another read all": {ledger.Contents{Spans: []ledger.Span{read(3, 7)}}, ""},
		"another was late": {ledger.Contents{Spans: []ledger.Span{read(5, 7)}}, "5-6 evicted 3"},
	} {
		var got []string
		for _, gap := range FindGaps([]ledger.Contents{stopped, c.other}, march(5), march(11), march(25)) {
			got = append(got, fmt.Sprintf("%d-%d %s %d", gap.From.Day(), gap.To.Day(), gap.Reason, gap.Applications))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}
