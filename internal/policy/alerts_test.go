package policy

import (
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestAlertsAreInheritedKeyByKey(t *testing.T) {
	policy, err := Parse([]byte(`version: 1
partitions:
  a100: {expected_nodes: 12}
teams:
  ml: {alerts: {failed_share: 90%, idle_gpus: false}}
queues:
  root: {alerts: {starved_below: 0.5, failed_share: 0.6}}
  root.ml: {team: ml, alerts: {limit_wait: 1h}}
  root.ml.serve: {alerts: {idle_gpus: true}}
  root.ml.guests: {team: other}
  root.spare: {class: best_effort, alerts: {never_starts: true}}
`), "p.yaml")
	harness.Must(t, err)
	for path, change := range map[string]func(*Alerts){
		"root.etl":        func(*Alerts) {},
		"root.ml.train":   func(a *Alerts) { a.FailedShare, a.IdleGPUs, a.LimitWait = .9, false, time.Hour },
		"root.ml.serve.a": func(a *Alerts) { a.FailedShare, a.LimitWait = .9, time.Hour },
		"root.ml.guests":  func(a *Alerts) { a.LimitWait = time.Hour },
		"root.spare": func(a *Alerts) {
			a.Starved, a.NoProgress, a.Late, a.FreeGPUs, a.NoGuarantee, a.Preemption, a.Unusual = false, false, false, false, false, false, false
		},
	} {
		want := (*Policy)(nil).AlertsOf(path)
		want.StarvedBelow, want.FailedShare = .5, .6
		if change(&want); policy.AlertsOf(path) != want {
			t.Errorf("%s has %+v, want %+v", path, policy.AlertsOf(path), want)
		}
	}
	if policy.ExpectedNodes("a100") != 12 || policy.ExpectedNodes("_default") != 0 {
		t.Errorf("the expected nodes are %v", policy.expectedNodes)
	}
}

func TestBadAlertsAreNamedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"queues: {root: {alerts: {starving: false}}}":   `has the unknown key "starving": use never_starts, starved`,
		"queues: {root: {alerts: {starved: 50%}}}":      "use true or false",
		"queues: {root: {alerts: {failed_share: 50}}}":  "use a share",
		"queues: {root: {alerts: {failed_share: NaN}}}": "use a share",
		"queues: {root: {alerts: {unusual_factor: 1}}}": "use a number above 1",
		"partitions: {a100: {expected_nodes: 0}}":       "use a whole number",
		"teams: {ml: {alerts: {late: false}}}":          `no queue has the team "ml"`,
	} {
		_, err := Parse([]byte("version: 1\n"+text), "p.yaml")
		if err == nil || !strings.HasPrefix(err.Error(), "p.yaml:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
