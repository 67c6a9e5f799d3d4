package status

import (
	"context"
	"encoding/csv"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	simulation "github.com/yarnexporter/yarn_exporter/internal/sim/history"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
)

// Each day at 18:00 UTC, alice holds 8 GPUs for an hour. From 18:30 bob waits for 4, and then holds them for 30 minutes.
const threeDays = `version: 1
duration: 72h
labels: [{name: a100}]
nodes:
  - {name: d, resources: {memory: 64Gi, vcores: 32}}
  - {name: g, label: a100, resources: {memory: 128Gi, vcores: 64, yarn.io/gpu: 8}}
steps:
  - {at: 18h, every: 24h, submit: {application: secret, user: alice, queue: root.prod.serve,
      requests: [{containers: 2, label: a100, runs: 1h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 4}}]}}
  - {at: 18h30m, every: 24h, submit: {application: <marquee>, user: bob, queue: root.research.train,
      requests: [{containers: 2, label: a100, runs: 30m, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 2}}]}}
`

const (
	prices = `version: 1
currency: EUR
prices: [{resource: yarn.io/gpu, per_hour: 4}, {resource: memory, per_hour: 0}, {resource: vcores, per_hour: 0}]
queues: {root.prod: {team: serving}, root.research: {team: "=<marquee>"}}
`
	march = "/usage?from=2026-03-01&to=2026-03-03"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// withThreeDays returns options whose ledger has threeDays from a time.
func withThreeDays(t *testing.T, start time.Time) Options {
	t.Helper()
	played, teams := must(scenario.Read(strings.NewReader(threeDays), "scenario")), must(policy.Parse([]byte(prices), "policy"))
	simulated := must(scheduler.New(must(capacityconf.Load(hadoopconf.Dir("../../../scenarios/gpu"))), played, scheduler.Options{Start: start}))
	path := filepath.Join(t.TempDir(), "ledger.db")
	file := must(ledger.CreateSimulated(t.Context(), path))
	defer file.Close()
	if err := (simulation.Run{Scheduler: simulated, Duration: played.Duration, Teams: teams}).Record(t.Context(), file); err != nil {
		t.Fatal(err)
	}
	return Options{Searcher: search.Searcher{Ledgers: []string{path}}, Policy: func() *policy.Policy { return teams }}
}

func inMarch(t *testing.T) Options {
	return withThreeDays(t, time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC))
}

func part(document *html.Node, id string) *html.Node {
	found := having(document, "id")
	if i := slices.IndexFunc(found, func(node *html.Node) bool { return attribute(node, "id") == id }); i >= 0 {
		return found[i]
	}
	return &html.Node{}
}

func TestUsageHasTheBillAndAsksNoResourceManager(t *testing.T) {
	pages := New(providerFunc(func(context.Context, cluster.Want) *cluster.Snapshot { panic("asked") }), inMarch(t))
	all := get(t, pages, march, http.StatusOK)
	expectText(t, all, "This history is made up", "Cost 120.00 EUR", "Idle capacity 2,184.00 EUR")
	if gaps := text(part(all, "gaps")); strings.Contains(gaps, "Gap ") {
		t.Errorf("the ledger covers these days: %s", gaps)
	}
	expectText(t, part(all, "rows"), "serving 96.00 24.0 48.0 6.00 3 0", "=<marquee> 24.00 6.0 24.0 3.00 3 0 30 min 30 min", "Total 120.00")
	expectText(t, part(all, "times"), "2026-03-01 40.00 10.0", "2026-03-03 40.00 10.0")
	// A day's 40 EUR fill the scale, and serving has 32 of them.
	if drawn := having(part(all, "charts"), "d"); attribute(drawn[1], "d")[:22] != "M12 100.0H88V20.0H12ZM" {
		t.Errorf("serving's bars are %s", attribute(drawn[1], "d"))
	}

	// In India, alice's hour runs from 23:30 to 00:30.
	india := get(t, pages, march+"&team=serving&time-zone=Asia/Kolkata", http.StatusOK)
	expectText(t, part(india, "times"), "2026-03-01 16.00", "2026-03-02 32.00")
	expectText(t, part(india, "rows"), "root.prod.serve 80.00")
	expectText(t, part(india, "gaps"), "2026-03-01 00:00:00 to 2026-03-01 05:30:00: No ledger covers")
	expectText(t, part(get(t, pages, "/usage?period=2026&queue=root.research", http.StatusOK), "times"), "2026-03 24.00")
	expectText(t, get(t, pages, march+"&team=nobody", http.StatusOK), "No usage")
}

func TestUsageAsCSV(t *testing.T) {
	pages := New(fixed(sample()), inMarch(t))
	response := request(pages, http.MethodGet, march+"&format=csv")
	lines := must(csv.NewReader(response.Body).ReadAll())
	cost := slices.Index(lines[0], "cost")
	if len(lines) != 7 || lines[1][0] != "'=<marquee>" || lines[1][1] != "2026-03-01" || lines[1][cost] != "8.00" {
		t.Errorf("the CSV is %q", lines)
	}
	if name := response.Header().Get("Content-Disposition"); name != `attachment; filename="made-up-usage-2026-03-01-to-2026-03-03.csv"` {
		t.Errorf("it is sent as %s", name)
	}
	if totals := request(pages, http.MethodGet, march+"&format=csv&rows=totals").Body.String(); !strings.Contains(totals, ",96.00,") {
		t.Errorf("the totals are %s", totals)
	}
}

func TestTheLedgersPagesFollowTheRuleOnNames(t *testing.T) {
	options := inMarch(t)
	for _, c := range []struct {
		target       string
		users, names bool
	}{
		{march + "&by=user", true, false}, {march + "&by=+USER&format=csv", true, false}, {march + "&user=alice", true, false},
		{march + "&where=User%3Dalice", true, false}, {march + "&by=application", true, true}, {march + "&by=tag:userid", true, true},
		{march + "&tag:userid=alice", true, true}, {march + "&by=team,user", true, false},
		{"/applications?user=alice", true, false}, {"/applications?name=secret", false, true}, {"/applications?tag=x", true, true},
		{"/applications", false, false}, {march, false, false},
	} {
		for _, allowed := range [][2]bool{{false, false}, {true, false}, {false, true}, {true, true}} {
			options.ShowUsers, options.ShowApplicationNames = allowed[0], allowed[1]
			response := request(New(fixed(sample()), options), http.MethodGet, c.target)
			body := response.Body.String()
			if refused := c.users && !allowed[0] || c.names && !allowed[1]; refused != (response.Code == http.StatusForbidden) ||
				refused && !strings.Contains(body, "show-names") {
				t.Errorf("%s with %v: status %d", c.target, allowed, response.Code)
			}
			if !allowed[0] && strings.Contains(body, "alice") || !allowed[1] && strings.Contains(body, "secret") || strings.Contains(body, "<marquee") && !strings.Contains(c.target, "csv") {
				t.Errorf("%s with %v gives a name away, or makes markup of one", c.target, allowed)
			}
		}
	}
}

func TestTheLedgersPagesSayWhatIsWrong(t *testing.T) {
	expectText(t, get(t, New(fixed(sample()), Options{}), "/usage", http.StatusOK), "keeps no ledger", "--accounting.file ledger.db")
	options := inMarch(t)
	pages := New(fixed(sample()), options)
	for target, says := range map[string]string{
		"/usage?from=01/02/2026": "put the year first", "/usage?time-zone=Mars": "IANA name", "/usage?by=colour": "the keys are",
		"/usage?from=1970&to=9999": "at most 10 years", "/usage?by=day": "one other key", "/usage?format=xml": "use html or csv",
		"/applications?state=odd": "is no state", "/applications?to=soon": `To is "soon"`, "/applications?limit=0": "from 1 to 1000",
	} {
		expectText(t, get(t, pages, target, http.StatusBadRequest), says)
	}

	pages.reports.waiting.TryAcquire(maxReaders)
	expectText(t, get(t, pages, march, http.StatusTooManyRequests), "try again")
	if err := os.WriteFile(options.ledger(), []byte("no ledger"), 0o600); err != nil {
		t.Fatal(err)
	}
	pages = New(fixed(sample()), options)
	expectText(t, get(t, pages, march, http.StatusServiceUnavailable), "The ledger cannot be read")
	expectText(t, get(t, pages, "/queue/root.etl", http.StatusOK), "not a ledger", "Applications")
}

func TestApplicationsAreFoundInTheLedgerAndAmongTheLive(t *testing.T) {
	options := inMarch(t)
	options.ShowUsers = true
	pages := New(fixed(withApplications(sample())), options)
	for query, want := range map[string]string{
		"queue=root.research":                      "0006 0004 0002",
		"state=ended&from=2026-03-03":              "0006 0005",
		"user=alice&state=succeeded&to=2026-03-02": "0003 0001",
		"state=ended&period=2026-03-02&time-zone=" + url.QueryEscape("Asia/Kolkata"): "0003 0002 0001",
		"state=ended&limit=1": "0006", "cause=physical_memory": "", "state=live&queue=root.ml.train": "0042",
	} {
		var found []string
		for _, row := range having(part(get(t, pages, "/applications?"+query, http.StatusOK), "found"), "data-key") {
			id := attribute(row, "data-key")
			found = append(found, id[len(id)-4:])
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("?%s finds %q, want %q", query, got, want)
		}
	}
	expectText(t, get(t, pages, "/applications?state=ended&limit=1", http.StatusOK), "by bob SPARK succeeded root. research. train 2026-03-03 18:30 60 min", "Show more")
}

func TestDemandIsDrawnAgainstTheGuarantee(t *testing.T) {
	options := withThreeDays(t, time.Now().Add(-4*24*time.Hour).Truncate(24*time.Hour))
	s := sample()
	s.Root.Children[0].Path = "root.prod"
	pages := New(fixed(s), options)
	for _, target := range []string{"/usage?team=serving", "/queue/root.prod"} {
		demand := part(get(t, pages, target, http.StatusOK), "demand")
		// It holds all 8 GPUs of a100, and is guaranteed a quarter of them.
		expectText(t, demand, "yarn.io/gpu on a100 8 4 0", "guarantee")
		for _, path := range having(having(demand, "aria-label")[0], "d") {
			drawn := attribute(path, "d")
			if class := attribute(path, "class"); class == "limit" && !strings.HasPrefix(drawn, "M0 75.0H") || class == "held" && !strings.Contains(drawn, "V0.0H") {
				t.Errorf("%s: %s is %.60s", target, class, drawn)
			}
		}
	}
}
