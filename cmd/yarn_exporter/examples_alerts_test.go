package main

import (
	"regexp"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// Amiss has the scenarios, and the policy file of the page on alerts.
func (e *example) Amiss() {
	e.Scenarios()
	e.saveFromAlertsPage("policy.yaml", "teams:")
}

// RuleSettings has that page's settings file.
func (e *example) RuleSettings() { e.saveFromAlertsPage("settings.yml", "job:") }

func (e *example) saveFromAlertsPage(name, firstKey string) {
	block := regexp.MustCompile("(?s)```yaml\n(version: 1\n" + firstKey + ".*?)```")
	harness.WriteFile(e.t, e.dir, name, block.FindStringSubmatch(harness.ReadFile(e.t, "../../docs/guide/alerts.md"))[1])
}
