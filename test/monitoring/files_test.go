package monitoring

import (
	"path/filepath"
	"testing"

	"github.com/prometheus/common/model"
	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// project gives the absolute path of a file of the project.
func project(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("../..", path))
	harness.Must(t, err)
	return absolute
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	return harness.Glob(t, project(t, pattern))
}

func readYAML[T any](t *testing.T, path string) T {
	t.Helper()
	var value T
	harness.Must(t, yaml.Unmarshal([]byte(harness.ReadFile(t, path)), &value))
	return value
}

type labels map[string]string

// rule is a recording rule or an alert.
type rule struct {
	Record      string `yaml:",omitempty"`
	Alert       string `yaml:",omitempty"`
	Expr        string
	For         string `yaml:",omitempty"`
	Labels      labels `yaml:",omitempty"`
	Annotations labels `yaml:",omitempty"`
}

type ruleGroup struct {
	Name  string
	Rules []rule
}

type ruleFile struct{ Groups []ruleGroup }

const (
	defaultRules = "alerts/yarn.rules.yml"
	extraRules   = "alerts/extra/ratios.rules.yml"
)

func shippedRules(t *testing.T) []rule {
	t.Helper()
	return rulesIn(t, project(t, defaultRules), project(t, extraRules))
}

func rulesIn(t *testing.T, paths ...string) []rule {
	t.Helper()
	var rules []rule
	for _, path := range paths {
		for _, group := range readYAML[ruleFile](t, path).Groups {
			rules = append(rules, group.Rules...)
		}
	}
	return rules
}

// alertCase is an entry of a file in testdata/cases. Its series are the exporter's ordinary ones, in promtool's notation.
type alertCase struct {
	Name string
	// Fires are the alerts at At. None has fired by QuietAt.
	At       model.Duration
	QuietAt  model.Duration `yaml:"quiet_at"`
	Interval model.Duration
	Policy   string
	Series   map[string]string
	Fires    []struct {
		Labels       labels
		Says, Reason string
	}
}

func casesOf(t *testing.T, alert string) []alertCase {
	t.Helper()
	return readYAML[[]alertCase](t, "testdata/cases/"+alert+".yml")
}
