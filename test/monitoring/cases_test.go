//go:build integration

package monitoring

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// TestEachAlertOnItsCases gives an alert only the records that it reads, which shows that the others can be deleted.
// Its cases share a Prometheus, each as a cluster.
func TestEachAlertOnItsCases(t *testing.T) {
	t.Parallel()
	for _, alert := range shippedAlerts(t) {
		t.Run(alert.Alert, func(t *testing.T) {
			t.Parallel()
			cases := casesOf(t, alert.Alert)
			histories := map[string]history{}
			for _, c := range cases {
				histories[c.Name] = history(c.Series).judged(t, c.policy(t)).seenByTwo()
			}
			eachEngine(t, func(t *testing.T, promtool string, rules []rule, added labels) {
				rules = withoutLinks(needed(rules, alert.Alert))
				// A check sees the alerts of every cluster, so only cases of one length can share a test.
				tests := map[model.Duration]*ruleTest{}
				for _, c := range cases {
					if tests[c.At] == nil {
						tests[c.At] = &ruleTest{Interval: cmp.Or(c.Interval, minutes(1)), Alerts: []alertCheck{{At: c.At, Name: alert.Alert}}}
					}
					tests[c.At].add(c.cluster(), histories[c.Name])
					c.addChecks(tests[c.At], alert, added)
				}
				for _, test := range tests {
					test.run(t, promtool, rules)
				}
			})
		})
	}
}

// cluster is empty for a Prometheus with no series at all, whose alerts have no such label.
func (c alertCase) cluster() string {
	if len(c.Series) == 0 {
		return ""
	}
	return c.Name
}

func (c alertCase) policy(t *testing.T) *policy.Policy {
	t.Helper()
	loaded, err := policy.Load(harness.WriteFile(t, t.TempDir(), "policy.yml", "version: 1\n"+c.Policy))
	harness.Must(t, err)
	return loaded
}

func (c alertCase) addChecks(test *ruleTest, alert rule, added labels) {
	for _, firing := range c.Fires {
		expected := expectedAlert{Labels: labels{"job": "yarn", "severity": alert.Labels["severity"]}, Annotations: labels{"description": firing.Says}}
		if c.cluster() != "" {
			expected.Labels["cluster"], expected.Labels["env"] = c.cluster(), "test"
		}
		maps.Copy(expected.Labels, firing.Labels)
		maps.Copy(expected.Labels, added)
		if firing.Reason != "" {
			expected.Annotations["reason"] = firing.Reason
		}
		test.Alerts[0].Expected = append(test.Alerts[0].Expected, expected)
	}
	// The alert has not fired by QuietAt. A case that ends quiet has never fired, unless it says until when it did not.
	until := cmp.Or(c.QuietAt, c.At)
	if c.QuietAt > 0 || len(c.Fires) == 0 {
		fired := withLabel(`ALERTS{alertstate="firing"}`, "cluster", c.cluster())
		test.Queries = append(test.Queries, queryCheck{Expr: "present_over_time(" + fired + "[30d])", At: until})
	}
}

// withoutLinks leaves the annotations that differ from case to case.
func withoutLinks(rules []rule) []rule {
	rules = slices.Clone(rules)
	for i := range rules {
		rules[i].Annotations = maps.Clone(rules[i].Annotations)
		maps.DeleteFunc(rules[i].Annotations, func(name, _ string) bool { return name == "summary" || strings.HasSuffix(name, "_url") })
	}
	return rules
}
