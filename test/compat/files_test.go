package compat_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// documentedFacts reads the manual's tables. They have the metrics and wait reasons that no recording gives, and the
// defaults that the help leaves out.
func (b build) documentedFacts(t *testing.T) (facts []string) {
	for _, metric := range harness.Catalogue(t, b.tree) {
		facts = append(facts, "documented "+describeMetric(metric.Name, metric.Type, metric.Labels))
	}
	row := regexp.MustCompile("(?m)^\\| `(--[^`]+)` \\|([^|]*)\\|")
	for _, cells := range row.FindAllStringSubmatch(harness.ReadFile(t, b.tree+"/docs/reference/flags.md"), -1) {
		facts = append(facts, fmt.Sprintf("default %s %q", cells[1], strings.Trim(cells[2], " `")))
	}
	reason := regexp.MustCompile("(?m)^\\| `([a-z_]+)` \\|")
	for _, cells := range reason.FindAllStringSubmatch(harness.ReadFile(t, b.tree+"/docs/reference/wait-reasons.md"), -1) {
		if cells[1] != "reason" { // The table's heading.
			facts = append(facts, "wait-reason "+cells[1])
		}
	}
	return facts
}

func describeMetric(name, kind string, labels []string) string {
	return fmt.Sprintf("%s{%s} %s", name, strings.Join(slices.Sorted(slices.Values(labels)), ","), strings.ToLower(kind))
}

func (b build) ruleFacts(t *testing.T) (facts []string) {
	extra, _ := filepath.Glob(b.tree + "/alerts/extra/*.rules.yml") // A release may have none.
	for _, file := range slices.Concat(harness.Glob(t, b.tree+"/alerts/*.rules.yml"), extra) {
		var content struct {
			Groups []struct {
				Rules []struct{ Alert, Record string }
			}
		}
		harness.Must(t, yaml.Unmarshal([]byte(harness.ReadFile(t, file)), &content))
		for _, group := range content.Groups {
			for _, rule := range group.Rules {
				if rule.Alert != "" {
					facts = append(facts, "alert "+rule.Alert)
				} else {
					facts = append(facts, "record "+rule.Record)
				}
			}
		}
	}
	// Installed rules link to these.
	for _, file := range harness.Glob(t, b.tree+"/docs/runbooks/*.md") {
		facts = append(facts, "runbook "+filepath.Base(file))
	}
	return facts
}

func (b build) dashboardFacts(t *testing.T) (facts []string) {
	for _, file := range harness.Glob(t, b.tree+"/dashboards/*.json") {
		var dashboard struct {
			UID        string
			Templating struct{ List []struct{ Name string } }
		}
		harness.Must(t, json.Unmarshal([]byte(harness.ReadFile(t, file)), &dashboard))
		facts = append(facts, "dashboard "+dashboard.UID)
		for _, variable := range dashboard.Templating.List {
			facts = append(facts, "dashboard "+dashboard.UID+" $"+variable.Name)
		}
	}
	return facts
}

func (b build) chartFacts(t *testing.T) (facts []string) {
	var values map[string]any
	harness.Must(t, yaml.Unmarshal([]byte(harness.ReadFile(t, b.tree+"/deploy/helm/yarn-exporter/values.yaml")), &values))
	walk("", values, func(path string, value any) {
		facts = append(facts, fmt.Sprintf("chart %s %#v", path, value))
	})
	return facts
}

// walk visits each scalar, empty list and empty map of a decoded document.
func walk(path string, value any, visit func(path string, value any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			walk(path+"."+key, member, visit)
		}
		if len(value) == 0 {
			visit(path, "{}")
		}
	case []any:
		for _, entry := range value {
			walk(path+"[]", entry, visit)
		}
		if len(value) == 0 {
			visit(path, "[]")
		}
	default:
		visit(path, value)
	}
}
