//go:build integration

package monitoring

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"
	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// The oldest Prometheus that the rules support is Debian 12's own. .ci/engines installs a current one beside it.
const (
	oldestPromtool    = "promtool"
	currentPromtool   = "promtool-current"
	currentPrometheus = "prometheus-current"
)

func run(t *testing.T, program string, arguments ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, arguments...).CombinedOutput(); err != nil {
		t.Errorf("%s %s: %v\n%s", program, arguments[0], err, output)
	}
}

func writeYAML[T any](t *testing.T, value T) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	harness.Must(t, err)
	return harness.WriteFile(t, t.TempDir(), "generated.yml", string(text))
}

// ruleTest is one of promtool's tests.
type ruleTest struct {
	Interval model.Duration
	Input    []inputSeries `yaml:"input_series"`
	Alerts   []alertCheck  `yaml:"alert_rule_test,omitempty"`
	Queries  []queryCheck  `yaml:"promql_expr_test,omitempty"`
}

type inputSeries struct{ Series, Values string }

type alertCheck struct {
	At       model.Duration  `yaml:"eval_time"`
	Name     string          `yaml:"alertname"`
	Expected []expectedAlert `yaml:"exp_alerts"`
}

type expectedAlert struct {
	Labels      labels `yaml:"exp_labels"`
	Annotations labels `yaml:"exp_annotations"`
}

type queryCheck struct {
	Expr     string           `yaml:"expr"`
	At       model.Duration   `yaml:"eval_time"`
	Expected []expectedSample `yaml:"exp_samples"`
}

type expectedSample struct {
	Labels string
	Value  float64
}

// add makes a history one cluster among others. Its targets also have an env label, which alerts must keep.
func (r *ruleTest) add(cluster string, h history) {
	for _, series := range slices.Sorted(maps.Keys(h)) {
		labelled := withLabel(withLabel(series, "env", "test"), "cluster", cluster)
		if !strings.Contains(series, "job=") {
			labelled = withLabel(labelled, "job", "yarn")
		}
		r.Input = append(r.Input, inputSeries{labelled, h[series]})
	}
}

// run evaluates the rules in their order, at each scrape.
func (r ruleTest) run(t *testing.T, promtool string, rules []rule) {
	t.Helper()
	file := writeYAML(t, ruleFile{Groups: []ruleGroup{{Name: "all", Rules: rules}}})
	run(t, promtool, "test", "rules", writeYAML(t, struct {
		RuleFiles []string       `yaml:"rule_files"`
		Interval  model.Duration `yaml:"evaluation_interval"`
		Tests     []ruleTest
	}{[]string{file}, r.Interval, []ruleTest{r}}))
}

// needed returns the rules that some alerts or records need, and no other.
func needed(rules []rule, names ...string) []rule {
	wanted := func(r rule) bool { return slices.Contains(names, r.Alert+r.Record) }
	for grown := true; grown; {
		grown = false
		for _, r := range rules {
			for _, s := range selectors(r.Expr + r.Annotations["description"]) {
				if wanted(r) && !slices.Contains(names, s.name) {
					names, grown = append(names, s.name), true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return !wanted(r) })
}

// enforced gives every rule one more label, as the Prometheus Operator does to enforce a namespace.
func enforced(rules []rule) []rule {
	rules = slices.Clone(rules)
	for i := range rules {
		own := labels{"namespace": "hadoop"}
		maps.Copy(own, rules[i].Labels)
		rules[i].Labels = own
	}
	return rules
}

// eachEngine runs a test on the oldest Prometheus, and on a current one with a label on every rule.
func eachEngine(t *testing.T, test func(t *testing.T, promtool string, rules []rule, added labels)) {
	rules := rulesIn(t, project(t, defaultRules), project(t, extraRules))
	t.Run("oldest", func(t *testing.T) { test(t, oldestPromtool, rules, nil) })
	t.Run("current", func(t *testing.T) { test(t, currentPromtool, enforced(rules), labels{"namespace": "hadoop"}) })
}

func TestRulesAreValidAndRecordsRight(t *testing.T) {
	t.Parallel()
	for _, promtool := range []string{oldestPromtool, currentPromtool} {
		run(t, promtool, "check", "rules", "--lint-fatal", project(t, defaultRules), project(t, extraRules))
		run(t, promtool, "test", "rules", "testdata/records.test.yml")
	}
}

func minutes(count int) model.Duration { return model.Duration(time.Duration(count) * time.Minute) }

// seenByTwo has two sidecars report every series that names none.
func (h history) seenByTwo() history {
	both := history{}
	for series, values := range h {
		if strings.Contains(series, "instance=") {
			both[series] = values
			continue
		}
		for _, sidecar := range []string{"rm1", "rm2"} {
			both[withLabel(withLabel(series, "pod", sidecar), "instance", sidecar+":9459")] = values
		}
	}
	return both
}
