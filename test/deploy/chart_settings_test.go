//go:build integration

package deploy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/rules"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const withRules = "--set=prometheusRule.enabled=true"

func TestChartGivesTheRulesThatTheCommandPrints(t *testing.T) {
	t.Parallel()
	const settings = `
  job: hadoop/"rm"
  replicaLabels: [host, zone]
  alerts:
    YarnQueueUsageUnusual: {enabled: false}
    YarnQueueStarved: {enabled: true, for: 1h30m, severity: info}
    YarnExporterDown: {for: 0}
    YarnPartitionNodesDown: {threshold: 0.5}
    YarnResourceManagerEventBacklog: {threshold: 2000000}
  links:
    runbook: https://wiki.example.com/yarn
    dashboard: https://example.com/grafana/
    status: https://yarn-{{ $labels.cluster }}.example.com
`
	loaded, err := rules.LoadSettings(write(t, filepath.Join(t.TempDir(), "settings.yml"), "  version: 1"+settings))
	harness.Must(t, err)
	var printed strings.Builder
	harness.Must(t, rules.Print(&printed, slices.Concat(rules.Default(), rules.Extra()), loaded))

	values := write(t, filepath.Join(t.TempDir(), "values.yaml"), "prometheusRule:\n  extraRules: true"+settings)
	text := render(t, chartDir, withImage, withURL, withRules, "--values="+values)["PrometheusRule"][0].text
	if diff := cmp.Diff(decode[ruleFile](t, printed.String()), decode[struct{ Spec ruleFile }](t, text).Spec); diff != "" {
		t.Errorf("(-command +chart):\n%s", diff)
	}
	_, spec, _ := strings.Cut(text, "\nspec:\n")
	run(t, "promtool", "check", "rules", "--lint-fatal", write(t, filepath.Join(t.TempDir(), "rules.yml"), spec))
}

func TestChartRefusesWrongSettings(t *testing.T) {
	t.Parallel()
	const starved = "prometheusRule.alerts.YarnQueueStarved"
	for setting, reason := range map[string]string{
		"prometheusRule.alerts.YarnQueueStarving.enabled=false": "there is no alert YarnQueueStarving",
		starved + "=false":                                    starved + " takes the keys",
		starved + ".disabled=true":                            "not disabled",
		starved + ".enabled=no":                               "enabled is true or false",
		starved + ".for=15":                                   `for is a time such as 90s or 1h30m, not "15"`,
		starved + ".severity=":                                "severity is empty",
		starved + ".threshold=1":                              "in the policy file",
		"prometheusRule.alerts.YarnNodesMissing.threshold=5%": "is a number",
		"prometheusRule.replicaLabels={a-b}":                  "names of target labels",
		"prometheusRule.links.grafana=http://a":               "not grafana",
		"policy.file=a,policy.existingConfigMap=b":            "not both",
	} {
		expectFailure(t, command(t, "helm", "template", chartDir, withImage, withURL, withRules, "--set="+setting), reason)
	}
}

func TestChartNamesAreValidForAnyRelease(t *testing.T) {
	t.Parallel()
	// Kubernetes holds a Service's name to RFC 1035.
	valid := regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)
	for _, release := range []string{"prod.eu", "3.4.2", "yarn-exporter.v2", strings.Repeat("a.", 26) + "a"} {
		text := run(t, "helm", "template", release, chartDir, withImage, withURL, "--show-only=templates/service.yaml")
		if name := decode[struct{ Metadata struct{ Name string } }](t, text).Metadata.Name; !valid.MatchString(name) {
			t.Errorf("the release %s has the Service %q", release, name)
		}
	}
}

// helm upgrade --reuse-values gives the templates none of the keys that are newer than the installed release.
func TestChartDoesWithoutItsNewerValues(t *testing.T) {
	t.Parallel()
	without := render(t, chartDir, withImage, withURL, withRules,
		"--set=policy=null,accounting=null,prometheusRule.alerts=null,prometheusRule.links=null,prometheusRule.extraRules=null,prometheusRule.job=null,prometheusRule.replicaLabels=null")
	for kind, objects := range render(t, chartDir, withImage, withURL, withRules) {
		if diff := cmp.Diff(objects[0].text, without[kind][0].text); diff != "" {
			t.Errorf("%s (-with +without):\n%s", kind, diff)
		}
	}
}

func TestChartPodRereadsItsPolicy(t *testing.T) {
	t.Parallel()
	url := "--set=yarn.urls={" + replay.Start(t, recording).URL + "}"
	asYAML := "--set=policy.file.version=1,policy.file.queues.root.team=one"
	asText := "--set-file=policy.file=" + write(t, filepath.Join(t.TempDir(), "teams.yml"), "\ufeffversion: 1\r\nqueues:\r\n  root: {team: two}\r\n")
	before, after := render(t, chartDir, withImage, url, asYAML), render(t, chartDir, withImage, url, asText)
	expectValidPod(t, before["Deployment"][0].text)
	if diff := cmp.Diff(before["Deployment"][0].text, after["Deployment"][0].text); diff != "" {
		t.Errorf("a new policy would restart the pod:\n%s", diff)
	}
	expectContains(t, before["Deployment"][0].text, `name: "prod-yarn-exporter-policy"`)
	expectContains(t, before["ConfigMap"][0].text, "name: prod-yarn-exporter-policy\n")
	expectContains(t, render(t, chartDir, withImage, url, "--set=policy.existingConfigMap=mine")["Deployment"][0].text, `name: "mine"`, "policy-file")

	_, c := podCommand(t, nil, url, asYAML)
	path := strings.TrimPrefix(c.Args[len(c.Args)-1], "--queues.policy-file=")
	exporter := serveOnLoopback(t, c)
	exporter.Scrape(t).Expect(t, harness.Expected{"yarn_queue_policy_info queue=root team=one": 1})

	// The kubelet writes the new version elsewhere, and swaps a link.
	harness.Must(t, os.Symlink(write(t, filepath.Join(t.TempDir(), "policy.yml"), after["ConfigMap"][0].Data["policy.yml"]), path+".new"))
	harness.Must(t, os.Rename(path+".new", path))
	harness.Eventually(t, func() error {
		return exporter.Scrape(t).Check(harness.Expected{"yarn_queue_policy_info queue=root team=two": 1})
	})
}
