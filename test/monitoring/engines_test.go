//go:build integration

package monitoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"testing"
	"time"

	v1 "github.com/prometheus/client_golang/api/prometheus/v1"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const zeroLimit = "YarnQueueDemandCanNeverStart"

// firingSince is when the one alert of that name began to be pending, if it now fires for its team.
func firingSince(t *testing.T, prometheus *harness.Prometheus) (time.Time, error) {
	t.Helper()
	result, err := prometheus.API.Alerts(t.Context())
	var found []v1.Alert
	for _, alert := range result.Alerts {
		if alert.Labels["alertname"] == zeroLimit {
			found = append(found, alert)
		}
	}
	if len(found) != 1 || found[0].State != v1.AlertStateFiring || found[0].Labels["team"] != "data" {
		return time.Time{}, errors.Join(err, fmt.Errorf("the alerts are %v", found))
	}
	// Prometheus stores whole seconds.
	return found[0].ActiveAt.Truncate(time.Second), nil
}

func TestAnAlertKeepsItsTimeThroughAFailoverAndARestart(t *testing.T) {
	t.Parallel()
	incident, err := scenario.Load(project(t, incidents+"/zero-maximum.yaml"))
	harness.Must(t, err)
	incident.Duration = 0 // The lab would wait it out.
	first, second, err := lab.StartPair(t.Context(), lab.Options{ConfDir: project(t, incidents)})
	harness.Must(t, err)
	t.Cleanup(first.Close)
	t.Cleanup(second.Close)
	harness.Must(t, first.Activate(t.Context()))
	harness.Must(t, first.Play(t.Context(), incident))

	binary, policy := harness.BuildExporter(t), teamPolicy(t)
	sidecars := []*harness.Process{harness.StartExporter(t, binary, "--yarn.url="+first.URL, policy), harness.StartExporter(t, binary, "--yarn.url="+second.URL, policy)}
	storage, config := t.TempDir(), harness.ScrapeConfig(sidecars...)+fmt.Sprintf("rule_files: [%q]\n", hastenedRules(t, 4*time.Second)+"/yarn.rules.yml")
	start := func() *harness.Prometheus {
		// Prometheus restores only an alert whose "for" is longer than this.
		return harness.StartPrometheusAs(t, currentPrometheus, storage, config, "--rules.alert.for-grace-period=1s")
	}
	prometheus := start()
	var began time.Time
	harness.Eventually(t, func() (err error) {
		began, err = firingSince(t, prometheus)
		return err
	})
	expectSameTime := func(after string) {
		eventually(t, after, func() error {
			since, err := firingSince(t, prometheus)
			if err == nil && !since.Equal(began) {
				return fmt.Errorf("it is active since %v, want %v", since, began)
			}
			return err
		})
	}
	awaitQuery := func(query string, want float64) {
		eventually(t, query, func() error { return prometheus.Query(t, query).Check(harness.Expected{"": want}) })
	}

	harness.Must(t, first.Standby(t.Context()))
	awaitQuery(`count(ALERTS{alertname="YarnNoActiveResourceManager", alertstate="firing"})`, 1)
	harness.Must(t, second.Activate(t.Context()))
	// The lab has no state store, so the nodes and the application come again.
	harness.Must(t, second.Play(t.Context(), incident))
	awaitQuery(fmt.Sprintf(`count(yarn_condition{condition="zero_limit", instance=%q})`, address(sidecars[1])), 1)
	expectSameTime("the failover")

	prometheus.Stop()
	prometheus = start()
	expectSameTime("the restart")
}

func teamPolicy(t *testing.T) string {
	t.Helper()
	return "--queues.policy-file=" + harness.WriteFile(t, t.TempDir(), "policy.yml", "{version: 1, queues: {root.prod: {team: data}}}")
}

func TestVmalertRunsEveryRuleAndFires(t *testing.T) {
	t.Parallel()
	exporter := harness.StartExporter(t, harness.BuildExporter(t), "simulate", "--scenario="+project(t, incidents+"/zero-maximum.yaml"), teamPolicy(t))
	alertmanager := startAlertmanager(t)
	serve := func(program string, flags ...string) *harness.Process {
		listen := harness.FreeAddress(t)
		return harness.Serve(t, exec.Command(program, append(flags, "-httpListenAddr="+listen)...), listen)
	}
	scrapes := fmt.Sprintf("scrape_configs: [{job_name: yarn, scrape_interval: 2s, static_configs: [{targets: [%q], labels: {cluster: lab}}]}]", address(exporter))
	database := serve("victoria-metrics", "-storageDataPath="+t.TempDir(), "-search.latencyOffset=1s", "-search.minStalenessInterval=1m",
		"-promscrape.config="+harness.WriteFile(t, t.TempDir(), "scrape.yml", scrapes))
	vmalert := serve("vmalert", "-rule="+hastenedRules(t, 2*time.Second)+"/*.yml", "-evaluationInterval=2s", "-rule.evalDelay=1s",
		"-datasource.url="+database.URL, "-remoteWrite.url="+database.URL, "-notifier.url="+alertmanager.URL)

	page := alertmanager.await(t, "pager firing lab "+neverStarts)
	if page.Labels["team"] != "data" || page.Annotations["reason"] != "zero_max (yarn.io/gpu)" {
		t.Errorf("got %v", page)
	}
	eventually(t, "every rule has run", func() error {
		body, err := harness.Get(t.Context(), vmalert.URL+"/api/v1/rules")
		var reply struct {
			Data struct {
				Groups []struct {
					Rules []struct {
						Name, LastError string
						LastEvaluation  time.Time
					}
				}
			}
		}
		err = errors.Join(err, json.Unmarshal([]byte(body), &reply))
		evaluated := 0
		for _, group := range reply.Data.Groups {
			for _, r := range group.Rules {
				if r.LastError != "" {
					err = errors.Join(err, fmt.Errorf("%s: %s", r.Name, r.LastError))
				} else if !r.LastEvaluation.IsZero() {
					evaluated++
				}
			}
		}
		if want := len(shippedRules(t)); evaluated != want {
			err = errors.Join(err, fmt.Errorf("%d of %d rules have run", evaluated, want))
		}
		return err
	})
}
