//go:build integration

package monitoring

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// notice is an alert as Alertmanager's API and webhook give it.
type notice struct {
	Labels      labels `json:"labels"`
	Annotations labels `json:"annotations,omitempty"`
}

// alertmanager runs the shipped example, with its receivers on a webhook of the test's and its waits cut short.
type alertmanager struct {
	*harness.Process
	mutex sync.Mutex
	// delivered is keyed by the receiver, the status and the labels that say where the trouble is.
	delivered map[string]notice
}

func startAlertmanager(t *testing.T) *alertmanager {
	t.Helper()
	return startAlertmanagerWith(t, harness.ReadFile(t, project(t, "alerts/alertmanager.yml")))
}

func startAlertmanagerWith(t *testing.T, config string) *alertmanager {
	t.Helper()
	a := &alertmanager{delivered: map[string]notice{}}
	webhook := httptest.NewServer(a)
	t.Cleanup(webhook.Close)
	config = regexp.MustCompile(`url: http://[^/]+`).ReplaceAllString(config, "url: "+webhook.URL)
	config = regexp.MustCompile(`(group_wait|group_interval): \w+`).ReplaceAllString(config, "$1: 2s")
	dir, address := t.TempDir(), harness.FreeAddress(t)
	a.Process = harness.Serve(t, exec.Command("prometheus-alertmanager", "--config.file="+harness.WriteFile(t, dir, "alertmanager.yml", config),
		"--storage.path="+dir, "--web.listen-address="+address, "--cluster.listen-address="), address)
	return a
}

func (a *alertmanager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message struct {
		Receiver string
		Alerts   []struct {
			notice
			Status string
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, alert := range message.Alerts {
		a.delivered[message.Receiver+" "+alert.Status+" "+alert.identity()] = alert.notice
	}
}

func (n notice) identity() string {
	return strings.Join(strings.Fields(n.Labels["cluster"]+" "+n.Labels["alertname"]+" "+n.Labels["partition"]+" "+n.Labels["queue"]), " ")
}

func (a *alertmanager) deliveries() map[string]notice {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return maps.Clone(a.delivered)
}

func (a *alertmanager) await(t *testing.T, key string) notice {
	t.Helper()
	harness.Eventually(t, func() error {
		if _, ok := a.deliveries()[key]; !ok {
			return fmt.Errorf("%q is not among %q", key, slices.Sorted(maps.Keys(a.deliveries())))
		}
		return nil
	})
	return a.deliveries()[key]
}

func (a *alertmanager) post(t *testing.T, alerts []notice) {
	t.Helper()
	body, err := json.Marshal(alerts)
	harness.Must(t, err)
	response, err := http.Post(a.URL+"/api/v2/alerts", "application/json", bytes.NewReader(body))
	harness.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("Alertmanager answered %s", response.Status)
	}
}

func (a *alertmanager) uninhibited(t *testing.T) []string {
	t.Helper()
	body, err := harness.Get(t.Context(), a.URL+"/api/v2/alerts?inhibited=false")
	harness.Must(t, err)
	var alerts []notice
	harness.Must(t, json.Unmarshal([]byte(body), &alerts))
	var identities []string
	for _, alert := range alerts {
		identities = append(identities, alert.identity())
	}
	return slices.Sorted(slices.Values(identities))
}

func TestAlertmanagerGivesOnePageForOneCause(t *testing.T) {
	t.Parallel()
	const heldBack = ""
	// Each cluster has its own trouble. An alert is written as its cluster, name, partition, queue and condition.
	receivers := map[string]string{
		"no-rm YarnNoActiveResourceManager":                   "pager",
		"no-rm YarnResourceManagerDown":                       heldBack,
		"no-rm YarnSchedulerStalled":                          heldBack,
		"no-host YarnExporterAbsent":                          "pager",
		"no-host YarnExporterDown":                            heldBack,
		"split YarnMultipleActiveResourceManagers":            "pager",
		"split YarnPartitionNodesDown a100":                   heldBack,
		"nodes YarnPartitionNodesDown a100":                   "pager",
		"nodes YarnNodesMissing a100":                         heldBack,
		"nodes YarnQueueDemandCanNeverStart a100 root.ml":     heldBack,
		"nodes YarnCriticalQueueInTrouble a100 root.prod":     heldBack,
		"nodes YarnMostQueuesBlocked":                         heldBack,
		"nodes YarnCriticalQueueInTrouble _default root.prod": "pager",
		"nodes YarnQueueStarved _default root.ml":             "tickets",
		"stall YarnSchedulerStalled":                          "pager",
		"stall YarnQueueStarved a100 root.ml":                 heldBack,
		"few YarnNodesMissing a100":                           "tickets",
		"few YarnUsageAnomalous a100 root.ml above_maximum":   heldBack,
		"few YarnUsageAnomalous a100 root.b no_guarantee":     "tickets",
		"few YarnQueueDemandCanNeverStart a100 root.ml":       "pager",
		"few YarnResourceManagerDown":                         "tickets",
		"heap YarnResourceManagerHeapExhausted":               "pager",
		"heap YarnSchedulerStalled":                           heldBack,
		"stop YarnAllQueuesStopped":                           "pager",
		"stop YarnQueueRefusesApplications - root.ml":         heldBack,
		"fail YarnMostQueuesFailing":                          "pager",
		"fail YarnQueueApplicationsFailing - root.ml":         heldBack,
		"wait YarnQueueStarved a100 root.a":                   "tickets",
		"wait YarnQueueMakesNoProgress a100 root.a":           heldBack,
		"wait YarnQueueMakesNoProgress a100 root.b":           "tickets",
	}
	var alerts []notice
	var audible []string
	want := map[string]notice{}
	for words, receiver := range receivers {
		alert := shippedNotice(t, strings.Fields(words))
		alerts = append(alerts, alert)
		if receiver != heldBack {
			audible = append(audible, alert.identity())
			want[receiver+" firing "+alert.identity()] = alert
		}
	}
	slices.Sort(audible)
	a := startAlertmanager(t)
	a.post(t, alerts)
	for key := range want {
		a.await(t, key)
	}
	if diff := cmp.Diff(audible, a.uninhibited(t)); diff != "" {
		t.Errorf("alerts that are not inhibited (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want, a.deliveries(), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("deliveries (-want +got):\n%s", diff)
	}
}

// Under kube-prometheus-stack's defaults, a page mutes every ticket of its name and namespace.
func TestStockInhibitionMutesNoOtherTeam(t *testing.T) {
	t.Parallel()
	a := startAlertmanagerWith(t, `route: {receiver: nobody}
receivers: [{name: nobody}]
inhibit_rules:
  - {source_matchers: [severity=critical], target_matchers: ["severity=~warning|info"], equal: [namespace, alertname]}
  - {source_matchers: [severity=warning], target_matchers: [severity=info], equal: [namespace, alertname]}
`)
	// The first two show that the inhibition is at work.
	alerts := []notice{
		{Labels: labels{"alertname": "Mixed", "severity": "critical", "queue": "root.prod", "namespace": "hadoop"}},
		{Labels: labels{"alertname": "Mixed", "severity": "warning", "queue": "root.research", "namespace": "hadoop"}},
	}
	audible := []string{alerts[0].identity()}
	for _, shipped := range shippedAlerts(t) {
		for team, class := range (labels{"prod": "critical", "research": "normal"}) {
			alert := notice{Labels: labels{"alertname": shipped.Alert, "namespace": "hadoop", "queue": "root." + team, "team": team, "class": class}}
			maps.Copy(alert.Labels, shipped.Labels)
			alerts, audible = append(alerts, alert), append(audible, alert.identity())
		}
	}
	slices.Sort(audible)
	a.post(t, alerts)
	harness.Eventually(t, func() error {
		if diff := cmp.Diff(audible, a.uninhibited(t)); diff != "" {
			return fmt.Errorf("alerts that are not inhibited (-want +got):\n%s", diff)
		}
		return nil
	})
}

func TestAlertmanagerRoutesByTeam(t *testing.T) {
	t.Parallel()
	for alert, want := range map[string]string{
		"severity=warning team=research":  "research",
		"severity=critical team=research": "pager,research",
		"severity=warning team=unrouted":  "tickets",
		"severity=critical team=unrouted": "pager",
		"severity=warning":                "tickets",
		"severity=critical":               "pager",
	} {
		arguments := append([]string{"config", "routes", "test", "--config.file=" + project(t, "alerts/alertmanager.yml")},
			strings.Fields(alert)...)
		printed, err := exec.CommandContext(t.Context(), "amtool", arguments...).Output()
		harness.Must(t, err)
		if got := strings.TrimSpace(string(printed)); got != want {
			t.Errorf("%s goes to %s, want %s", alert, got, want)
		}
	}
}

// shippedNotice gives an alert the severity that its rule does.
func shippedNotice(t *testing.T, words []string) notice {
	t.Helper()
	alerts := shippedAlerts(t)
	shipped := alerts[slices.IndexFunc(alerts, func(r rule) bool { return r.Alert == words[1] })]
	alert := notice{Labels: labels{"severity": shipped.Labels["severity"]}}
	for i, word := range words {
		if word != "-" {
			alert.Labels[[]string{"cluster", "alertname", "partition", "queue", "condition"}[i]] = word
		}
	}
	return alert
}
