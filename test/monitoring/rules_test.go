package monitoring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func shippedAlerts(t *testing.T) []rule {
	t.Helper()
	return slices.DeleteFunc(shippedRules(t), func(r rule) bool { return r.Alert == "" })
}

func TestEveryAlertHasARunbook(t *testing.T) {
	alerts := shippedAlerts(t)
	for _, alert := range alerts {
		path := "docs/runbooks/" + alert.Alert + ".md"
		if got := alert.Annotations["runbook_url"]; got != path {
			t.Errorf("%s links to %q, want %s", alert.Alert, got, path)
		}
		text := harness.ReadFile(t, project(t, path))
		for _, part := range []string{"# " + alert.Alert + "\n", "## Meaning\n", "## Impact\n", "## Diagnosis\n", "## Mitigation\n", "yarn "} {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %q", path, part)
			}
		}
	}
	if runbooks := glob(t, "docs/runbooks/*.md"); len(runbooks) != len(alerts) {
		t.Errorf("there are %d runbooks for %d alerts", len(runbooks), len(alerts))
	}
}

func TestAlertsOnAQueueHaveItsTeamAndLinks(t *testing.T) {
	for _, alert := range shippedAlerts(t) {
		if !strings.HasPrefix(alert.Annotations["dashboard_url"], "http://localhost:3000/d/") {
			t.Errorf("%s links to no dashboard", alert.Alert)
		}
		linked := strings.HasPrefix(alert.Annotations["status_url"], "http://localhost:9459/")
		if strings.Contains(alert.Annotations["description"], "$labels.queue") && (!linked || alert.Labels["team"] == "") {
			t.Errorf("%s lacks its queue's team or page", alert.Alert)
		}
	}
}

func TestNothingReadsTheOptionalSeries(t *testing.T) {
	optional := map[string]bool{}
	for _, r := range rulesIn(t, project(t, optionalRules)) {
		optional[r.Record] = true
	}
	for query, place := range shippedQueries(t) {
		for _, s := range selectors(query) {
			if optional[s.name] && !optional[place] {
				t.Errorf("%s reads %s", place, s.name)
			}
		}
	}
}

func TestEveryAlertHasAFiringAndAQuietCase(t *testing.T) {
	for _, alert := range shippedAlerts(t) {
		var fires, quiet bool
		for _, test := range readYAML[ruleTests](t, project(t, "alerts/tests/"+alert.Alert+".test.yml")).Tests {
			if verdict := test.verdict(); verdict.Name == alert.Alert {
				fires = fires || len(verdict.Expected) > 0
				quiet = quiet || len(verdict.Expected) == 0
			}
		}
		if !fires || !quiet {
			t.Errorf("%s: has a firing case: %t, has a quiet case: %t", alert.Alert, fires, quiet)
		}
	}
}

func TestAlertsPageAgreesWithTheRules(t *testing.T) {
	page := harness.ReadFile(t, project(t, "docs/guide/alerts.md"))
	forUsers := rulesIn(t, project(t, "alerts/recording.rules.yml"), project(t, optionalRules))
	for _, r := range slices.Concat(shippedAlerts(t), forUsers) {
		want := "`" + r.Record + "`"
		if r.Alert != "" {
			want = fmt.Sprintf("| [%[1]s](../runbooks/%[1]s.md) | %s | %s |", r.Alert, r.severity(), r.For)
		}
		if !strings.Contains(page, want) {
			t.Errorf("docs/guide/alerts.md lacks %s", want)
		}
	}
}

func TestAlertmanagerExampleNamesRealAlerts(t *testing.T) {
	alerts := shippedAlerts(t)
	for _, name := range regexp.MustCompile(`Yarn[A-Z]\w+`).FindAllString(harness.ReadFile(t, project(t, "alerts/alertmanager.yml")), -1) {
		if !slices.ContainsFunc(alerts, func(r rule) bool { return r.Alert == name }) {
			t.Errorf("there is no alert %s", name)
		}
	}
}
