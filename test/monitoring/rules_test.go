package monitoring

import (
	"path/filepath"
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

// Pages of former alerts stay, since installed rules link to them. Each is now one cause of an alert, whose runbook leads to it.
func TestEveryAlertHasARunbookAndEveryRunbookAnAlert(t *testing.T) {
	var linked strings.Builder
	for _, alert := range shippedAlerts(t) {
		path := "docs/runbooks/" + alert.Alert + ".md"
		if got := alert.Annotations["runbook_url"]; got != path {
			t.Errorf("%s links to %q, want %s", alert.Alert, got, path)
		}
		text := harness.ReadFile(t, project(t, path))
		for _, part := range []string{"# " + alert.Alert + "\n", "## Meaning\n", "## Impact\n", "## Diagnosis\n", "## Mitigation\n"} {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %q", path, part)
			}
		}
		linked.WriteString(path + text)
	}
	for _, path := range glob(t, "docs/runbooks/*.md") {
		if !strings.Contains(linked.String(), filepath.Base(path)) {
			t.Errorf("no alert leads to %s", filepath.Base(path))
		}
	}
}

func TestEveryAlertHasAFiringAndAQuietCase(t *testing.T) {
	alerts := shippedAlerts(t)
	for _, alert := range alerts {
		cases := casesOf(t, alert.Alert)
		fires := slices.ContainsFunc(cases, func(c alertCase) bool { return len(c.Fires) > 0 })
		quiet := slices.ContainsFunc(cases, func(c alertCase) bool { return len(c.Fires) == 0 })
		if !fires || !quiet {
			t.Errorf("%s: has a firing case: %t, has a quiet case: %t", alert.Alert, fires, quiet)
		}
	}
	if files := harness.Glob(t, "testdata/cases/*.yml"); len(files) != len(alerts) {
		t.Errorf("there are %d files of cases for %d alerts", len(files), len(alerts))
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
