package monitoring

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// selector is a use of one of the exporter's series, or of a recorded one, in a query.
type selector struct {
	name     string
	matchers []matcher
}

type matcher struct{ label, operator, value string }

var (
	selectorPattern = regexp.MustCompile(`((?:\w+:)?yarn[_:][\w:]+)(?:\{([^}]*)\})?`)
	matcherPattern  = regexp.MustCompile(`(\w+)(=~|!~|!=|=)(?:["']([^"']*)["']|%q)`)
)

func selectors(query string) []selector {
	var found []selector
	for _, match := range selectorPattern.FindAllStringSubmatch(query, -1) {
		s := selector{name: match[1]}
		for _, m := range matcherPattern.FindAllStringSubmatch(match[2], -1) {
			s.matchers = append(s.matchers, matcher{m[1], m[2], m[3]})
		}
		found = append(found, s)
	}
	return found
}

// selects reports whether a sample has every label that the selector names, with any fixed value that it asks for.
// The target's labels are not the exporter's, and the recordings do not hold every reason to wait.
func (s selector) selects(sample harness.Sample) bool {
	return sample.Name == s.name && !slices.ContainsFunc(s.matchers, func(m matcher) bool {
		value, present := sample.Labels[m.label]
		fixed := m.operator == "=" && m.value != "" && !strings.HasPrefix(m.value, "$") && m.label != "reason"
		// Root's books go wrong only on a live cluster: see test/live.
		fixed = fixed && (s.name != "yarn_queue_booked_resources" || m.label != "queue")
		return m.label != "cluster" && (!present || fixed && value != m.value)
	})
}

// shippedQueries maps each query of the rules, their annotations and the dashboards to where it stands.
func shippedQueries(t *testing.T) map[string]string {
	t.Helper()
	queries := map[string]string{}
	for _, r := range shippedRules(t) {
		for _, query := range []string{r.Expr, r.Annotations["description"], r.Annotations["reason"]} {
			queries[query] = r.Alert + r.Record
		}
	}
	for _, board := range shippedDashboards(t) {
		for _, v := range board.Templating.List {
			queries[v.Query] = board.UID + ": $" + v.Name
		}
		for _, panel := range board.Panels {
			for _, target := range panel.Targets {
				queries[target.Expr] = board.UID + ": " + panel.Title
			}
		}
	}
	return queries
}

// optInSeries are those that need a policy file, a ledger or a limit on running applications.
func optInSeries(t *testing.T) harness.Series {
	t.Helper()
	rm := replay.Start(t, "gpu-3.4.2")
	rm.Edit(t, "scheduler", `"maxParallelApps":2147483647`, `"maxParallelApps":100`)
	dir := t.TempDir()
	const policy = "{version: 1, queues: {root: {team: all, wait_objective: 5m}}, partitions: {_default: {expected_nodes: 9}}}"
	exporter, err := collector.Open(collector.Config{
		URLs:       []string{rm.URL},
		PolicyFile: harness.WriteFile(t, dir, "policy.yml", policy),
		Ledger:     collector.Ledger{File: filepath.Join(dir, "ledger")},
	})
	harness.Must(t, err)
	defer exporter.Close()
	good := harness.FromFamilies(exporter.Families(t.Context()))
	harness.WriteFile(t, dir, "policy.yml", "version: none")
	return append(good, harness.FromFamilies(exporter.Families(t.Context()))...)
}

// rareSeries need an event that no recording has. Their documented labels stand for them.
func rareSeries(t *testing.T) (rare harness.Series) {
	t.Helper()
	for _, metric := range harness.Catalogue(t, project(t, ".")) {
		if metric.Name == "yarn_queue_application_failures_total" || metric.Name == "yarn_gpu_idle_holder_age_seconds" {
			sample := harness.Sample{Name: metric.Name, Labels: labels{}}
			for _, label := range metric.Labels {
				sample.Labels[label] = "true"
			}
			if _, ok := sample.Labels["kind"]; ok {
				sample.Labels["queue"], sample.Labels["kind"] = "root", "rejected"
			}
			rare = append(rare, sample)
		}
	}
	return rare
}

// misbookedSeries are those of a scheduler whose books have every queue's used memory below 0.
func misbookedSeries(t *testing.T) harness.Series {
	t.Helper()
	rm := replay.Start(t, "gpu-3.4.2")
	used := regexp.MustCompile(`("used":\{"memory":)(.*?"value":)`)
	rm.SetBody("scheduler", used.ReplaceAllString(string(rm.Body("scheduler")), "$1-$2-"))
	exporter, err := collector.Open(collector.Config{URLs: []string{rm.URL}})
	harness.Must(t, err)
	return harness.FromFamilies(exporter.Families(t.Context()))
}

func TestRulesAndPanelsUseOnlySeriesThatHadoopYields(t *testing.T) {
	yielded := slices.Concat(gpuUsageSeries(t), optInSeries(t), misbookedSeries(t), rareSeries(t))
	for _, recording := range replay.Recordings(t) {
		exporter, err := collector.Open(collector.Config{URLs: []string{replay.Start(t, recording).URL}})
		harness.Must(t, err)
		yielded = append(yielded, harness.FromFamilies(exporter.Families(t.Context()))...)
	}
	rules := shippedRules(t)
	for query, place := range shippedQueries(t) {
		for _, s := range selectors(query) {
			recorded := slices.ContainsFunc(rules, func(r rule) bool { return r.Record == s.name })
			if !recorded && !slices.ContainsFunc(yielded, s.selects) {
				t.Errorf("%s: no rule records %v, and no recorded ResourceManager yields it", place, s)
			}
		}
	}
}

func TestRulesNameOnlyRealReasons(t *testing.T) {
	var reasons []wait.Reason
	for _, row := range wait.Reasons() {
		reasons = append(reasons, row.Name)
	}
	for query, place := range shippedQueries(t) {
		if strings.Contains(query, "yarn_accounting_missed_applications_total") {
			continue // Its reasons are not those of a wait.
		}
		for _, match := range regexp.MustCompile(`\breason=~?"([^"]*)"`).FindAllStringSubmatch(query, -1) {
			for reason := range strings.SplitSeq(match[1], "|") {
				if !slices.Contains(reasons, wait.Reason(reason)) {
					t.Errorf("%s: there is no reason %q", place, reason)
				}
			}
		}
	}
}

func TestOnlyTheListOfAlertsNeedsRecordingRules(t *testing.T) {
	for _, board := range shippedDashboards(t) {
		for _, panel := range board.Panels {
			for _, target := range panel.Targets {
				recorded := slices.ContainsFunc(selectors(target.Expr), func(s selector) bool { return strings.Contains(s.name, ":") })
				if recorded && panel.Title != "Firing alerts" {
					t.Errorf("%s: %s needs a recording rule", board.UID, panel.Title)
				}
			}
		}
	}
}
