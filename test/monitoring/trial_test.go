//go:build integration

package monitoring

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"
)

// trial has promtool run all the rules over several histories at once, each as a cluster. That costs far less than a run for each.
type trial struct {
	ruleTest
	rules []rule
	// read has the names of the series that the rules read.
	read map[string]bool
}

func newTrial(t *testing.T, interval model.Duration) *trial {
	t.Helper()
	r := &trial{ruleTest: ruleTest{Interval: interval}, rules: rulesIn(t, project(t, defaultRules)), read: map[string]bool{"up": true}}
	for _, rule := range r.rules {
		for _, selected := range selectors(rule.Expr) {
			r.read[selected.name] = true
		}
	}
	return r
}

// unread saves promtool most of its work. No rule reads a leaf's series where it is 0.
func (r *trial) unread(series, values string) bool {
	name, _, _ := strings.Cut(series, "{")
	return !r.read[name] || strings.Contains(series, `leaf="true"`) && !strings.ContainsAny(values, "123456789")
}

// add has a history pass some checks at its end. No alert may fire twice in it.
func (r *trial) add(name string, h history, duration time.Duration, checks ...queryCheck) {
	maps.DeleteFunc(h, r.unread)
	r.ruleTest.add(name, h)
	twice := queryCheck{Expr: fmt.Sprintf(`count_over_time((ALERTS{%[1]s} unless ALERTS{%[1]s} offset %[2]s)[%[3]s:%[2]s]) > 1`,
		firing, r.Interval, model.Duration(duration))}
	for _, check := range append(checks, twice) {
		// Every selector is narrowed, since promtool lets a query load only 10,000 samples.
		own := queryCheck{Expr: strings.ReplaceAll(check.Expr, "{", fmt.Sprintf("{cluster=%q, ", name)), At: model.Duration(duration)}
		for _, sample := range check.Expected {
			own.Expected = append(own.Expected, expectedSample{withLabel(sample.Labels, "cluster", name), sample.Value})
		}
		r.Queries = append(r.Queries, own)
	}
}

const firing = `alertstate="firing"`

// holds checks that an expression has a result.
func holds(expr string) queryCheck {
	return queryCheck{Expr: "group by (cluster) (" + expr + ")", Expected: []expectedSample{{Labels: "{}", Value: 1}}}
}

func offset(span time.Duration) string {
	if span == 0 {
		return ""
	}
	return " offset " + model.Duration(span).String()
}

// never checks that no such alert has fired until some time before the end.
func never(matchers string, beforeEnd time.Duration) queryCheck {
	return queryCheck{Expr: fmt.Sprintf(`present_over_time(ALERTS{%s, %s}[30d]%s)`, firing, matchers, offset(beforeEnd))}
}

// firesAt checks that such an alert fires some time before the end.
func firesAt(matchers string, beforeEnd time.Duration) queryCheck {
	return holds(fmt.Sprintf(`ALERTS{%s, %s}%s`, firing, matchers, offset(beforeEnd)))
}

// onlyFired checks the alerts that have fired at any time. Each is given as its name, and then its queue if it has one.
func onlyFired(alerts ...string) queryCheck {
	check := queryCheck{Expr: `group by (cluster, alertname, queue) (present_over_time(ALERTS{` + firing + `}[30d]))`}
	for _, alert := range alerts {
		name, queue, _ := strings.Cut(alert, " ")
		check.Expected = append(check.Expected, expectedSample{withLabel(withLabel("{}", "alertname", name), "queue", queue), 1})
	}
	return check
}

// run takes the oldest Prometheus for the days, and a current one with a label on every rule for the hours.
// Each alert's own cases run on both.
func (r *trial) run(t *testing.T) {
	t.Helper()
	if r.Interval > minutes(1) {
		r.ruleTest.run(t, oldestPromtool, r.rules)
	} else {
		r.ruleTest.run(t, currentPromtool, enforced(r.rules))
	}
}
