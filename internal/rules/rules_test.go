package rules

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/condition"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var update = flag.Bool("update", false, "rewrite the shipped rules and their reference")

func text(t *testing.T, groups []Group, settings Settings) string {
	t.Helper()
	var printed strings.Builder
	harness.Must(t, Print(&printed, groups, settings))
	return printed.String()
}

func TestGoldenFilesAreWhatIsShipped(t *testing.T) {
	harness.ExpectFile(t, "../../alerts/yarn.rules.yml", text(t, Default(), Settings{}), *update)
	harness.ExpectFile(t, "../../alerts/extra/ratios.rules.yml", text(t, Extra(), Settings{}), *update)
}

func TestReferencePageIsCurrent(t *testing.T) {
	const path, marker = "../../docs/reference/rules.md", "<!-- The rest of this page is generated: make generate -->\n"
	written, _, _ := strings.Cut(harness.ReadFile(t, path), marker)
	var page strings.Builder
	page.WriteString(written + marker)
	for _, part := range [][2]string{{"Pages", "critical"}, {"Tickets", "warning"}} {
		fmt.Fprintf(&page, "\n## %s\n\nThese have `severity=%q`.\n\n| Alert | For | Fires when | `threshold` |\n|---|---|---|---|\n", part[0], part[1])
		for _, alert := range Alerts(Default()) {
			if alert.Severity == part[1] {
				fmt.Fprintf(&page, "| [%[1]s](../runbooks/%[1]s.md) | %s | %s | %s |\n", alert.Alert, alert.For, alert.Fires, alert.Threshold)
			}
		}
	}
	page.WriteString("\n## Conditions\n\nThese are the values of `yarn_condition`'s label. Names in code are [keys of the policy file](#keys-of-the-policy-file).\n\n" +
		"| `condition` | Present while | Value |\n|---|---|---|\n")
	for _, c := range condition.Descriptions() {
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", c.Name, c.Holds, c.Value)
	}
	harness.ExpectFile(t, path, page.String(), *update)
}

// These keep the rules readable, and running on every engine.
func TestRulesStaySimple(t *testing.T) {
	names := map[string]bool{}
	for _, group := range slices.Concat(Default(), Extra()) {
		if len(group.Rules) > 20 {
			t.Errorf("%s has %d rules, and Mimir takes 20", group.Name, len(group.Rules))
		}
		for _, r := range group.Rules {
			name := r.Alert + r.Record
			if lines := strings.Count(strings.TrimSpace(r.Expr), "\n") + 1; lines > 6 {
				t.Errorf("%s has %d lines", name, lines)
			}
			if strings.Contains(r.Expr, "ALERTS") || r.Record != "" && strings.Contains(r.Expr, r.Record) {
				t.Errorf("%s reads itself or ALERTS", name)
			}
			if r.Alert != "" && (names[name] || r.Severity != "warning" && r.Severity != "critical") {
				t.Errorf("%s needs one rule and one severity", name)
			}
			names[name] = true
		}
	}
	if alerts := Alerts(Default()); len(alerts) > 30 {
		t.Errorf("there are %d alerts: merge some", len(alerts))
	}
}

func TestEachThresholdIsMarkedAndEachConditionRead(t *testing.T) {
	printed := text(t, Default(), Settings{})
	for _, alert := range Alerts(Default()) {
		if marked := strings.Contains(printed, "# threshold of "+alert.Alert); marked != (alert.Threshold != "") {
			t.Errorf("%s: marked: %t, described: %q", alert.Alert, marked, alert.Threshold)
		}
	}
	words := strings.FieldsFunc(printed, func(r rune) bool { return r == '"' || r == '|' })
	for _, c := range condition.Descriptions() {
		if !slices.Contains(words, string(c.Name)) {
			t.Errorf("no rule reads the condition %s", c.Name)
		}
	}
}

func load(t *testing.T, settings string) (Settings, error) {
	return LoadSettings(harness.WriteFile(t, t.TempDir(), "s.yml", "version: 1\n"+settings))
}

func TestSettingsChangeEveryPlace(t *testing.T) {
	settings, err := load(t, `job: hadoop/"rm"
replicaLabels: [host]
links: {runbook: "https://wiki/yarn/", dashboard: "https://grafana", status: "https://{{ $labels.cluster }}"}
alerts:
  YarnQueueUsageUnusual: {enabled: false}
  YarnQueueStarved: {for: 1h30m, severity: info}
  YarnPartitionNodesDown: {threshold: 0.5}
`)
	harness.Must(t, err)
	printed := text(t, Default(), settings)
	for _, gone := range []string{`job="yarn"`, "localhost:3000", "localhost:9459", "docs/runbooks", "(instance, pod)", "YarnQueueUsageUnusual", "0.3 #"} {
		if strings.Contains(printed, gone) {
			t.Errorf("%s is left", gone)
		}
	}
	for _, wanted := range []string{
		`up{job="hadoop/\"rm\""}`, "without (instance, pod, host)", "https://wiki/yarn/YarnQueueStarved.md", "https://grafana/d/",
		"for: 1h30m\n        labels:\n          severity: info", "0.5 # threshold of YarnPartitionNodesDown",
	} {
		if !strings.Contains(printed, wanted) {
			t.Errorf("%s is missing", wanted)
		}
	}
}

func TestBadSettingsAreNamedByLine(t *testing.T) {
	for settings, want := range map[string]string{
		"alerts: {YarnQueueStarving: {enabled: false}}":  `there is no alert "YarnQueueStarving"`,
		"alerts: {YarnQueueStarved: {for: 15}}":          "use a time",
		"alerts: {YarnQueueStarved: {threshold: 0.5}}":   "in the policy file",
		"alerts: {YarnNodesMissing: {threshold: 5%}}":    "use a number",
		"alerts: {YarnNodesMissing: {threshold: 5}}":     "is a share",
		"links: {status: 'http://{{ $labels.cluster }'}": "write a label as",
		"links: {status: 'http://{{ $label.cluster }}'}": "write a label as",
		"replicaLabels: [a-b]":                           "use the name of a target label",
		"links: {grafana: x}":                            `unknown key "grafana"`,
	} {
		if _, err := load(t, settings); err == nil || !strings.Contains(err.Error(), "s.yml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", settings, err, want)
		}
	}
}
