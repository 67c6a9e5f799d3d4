package series

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

func TestANewCounterReadsZeroUntilEveryScraperHasSeenIt(t *testing.T) {
	first, user := newFirstValues(), counterGroup{queue: "root.a", user: "ml"}
	before := &scrape{totals: &accounting.Totals{}}
	after := &scrape{totals: &accounting.Totals{
		Users: map[accounting.UserQueue]cluster.Amounts{{User: "ml", Queue: "root.a"}: {"vcores": 5}},
	}}
	first.heldAtZero(before, "one")
	first.heldAtZero(before, "two")
	for i, step := range []struct {
		scraper string
		zero    bool
	}{{"", true}, {"one", true}, {"one", true}, {"two", true}, {"one", false}, {"two", false}, {"three", false}, {"", false}} {
		if zero := first.heldAtZero(after, step.scraper)[user]; zero != step.zero {
			t.Errorf("scrape %d, by %q: held at zero is %v", i, step.scraper, zero)
		}
	}
}
