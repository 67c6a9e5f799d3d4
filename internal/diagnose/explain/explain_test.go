package explain_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var everyName = explain.Options{ShowUsers: true, ShowApplications: true}

// The first application fills root.a's maximum of 8 GiB, the second waits behind it, the third has been killed,
// and the fifth is held because its user may run only one.
const steps = `version: 1
nodes: [{name: n, resources: {memory: 32Gi, vcores: 32}}]
steps:
- {at: 0s, submit: {application: secret1, user: secret-ann, queue: a, requests: [{containers: 2, resources: {memory: 4Gi}}]}}
- {at: 5s, submit: {application: secret2, user: secret-bob, queue: a, requests: [{containers: 2, resources: {memory: 4Gi}}]}}
- {at: 6s, submit: {application: secret3, queue: b}}
- {at: 7s, kill: {application: secret3}}
- {at: 8s, submit: {application: secret4, user: secret-cy, queue: b}}
- {at: 9s, submit: {application: secret5, user: secret-cy, queue: b, requests: [{containers: 1, resources: {memory: 1Gi}}]}}
`

// embedded returns the provider that the pages get, with all that the collector wraps around the scheduler.
func embedded(t *testing.T, moreSteps ...string) *scheduler.Scheduler {
	t.Helper()
	properties := lab.Properties{}
	for key, value := range map[string]string{
		"root.queues": "a,b,idle", "root.a.capacity": "25", "root.a.maximum-capacity": "25", "root.b.capacity": "70", "root.idle.capacity": "5",
		"maximum-am-resource-percent": "1", "user.secret-cy.max-parallel-apps": "1",
	} {
		properties[capacity.Prefix+key] = value
	}
	dir := t.TempDir()
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, string(properties.XML()))
	harness.WriteFile(t, dir, scenario.FileName, steps+strings.Join(moreSteps, "\n"))
	harness.WriteFile(t, dir, hadoopconf.YarnSiteFile, string(lab.Properties{"yarn.scheduler.maximum-allocation-mb": "32768"}.XML()))
	config, configErr := capacityconf.Load(hadoopconf.Dir(dir))
	played, scenarioErr := scenario.Load(dir + "/" + scenario.FileName)
	if err := errors.Join(configErr, scenarioErr); err != nil {
		t.Fatal(err)
	}
	simulated, err := scheduler.New(config, played, scheduler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	simulated.RunUntil(time.Minute)
	return simulated
}

func ask(t *testing.T, provider *scheduler.Scheduler, options explain.Options, subject string) (*explain.Explanation, string) {
	t.Helper()
	answer, err := explain.New(provider.FindApplication, options).Explain(t.Context(), provider, subject)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := errors.Join(answer.WriteText(&written), answer.WriteJSON(&written)); err != nil {
		t.Fatal(err)
	}
	return answer, written.String()
}

func TestEachKindOfAnswer(t *testing.T) {
	provider := embedded(t)
	for subject, want := range map[string]explain.Status{
		"application_0_0001": explain.StatusRunning, "application_0_0002": explain.StatusWaiting, " application_0_2\n": explain.StatusWaiting,
		"application_0_0003": explain.StatusEnded, "application_0_0099": explain.StatusNotFound, "application_7_0001": explain.StatusNotFound,
		"root": explain.StatusWaiting, "root.a": explain.StatusWaiting, "a": explain.StatusWaiting,
		"idle": explain.StatusIdle, "job1": explain.StatusNotFound, "": explain.StatusNotFound,
	} {
		if answer, _ := ask(t, provider, everyName, subject); answer.Status != want || (len(answer.Waits) > 0) != (want == explain.StatusWaiting) {
			t.Errorf("%q: %+v", subject, answer)
		}
	}
}

func TestMalformedIDs(t *testing.T) {
	explainer := explain.New(nil, everyName)
	for _, id := range []string{
		"application_", "application_1", "application_1_x", "application_1_-2", "application_1_99999999999",
		"application_1_2x", "Application_1_2", "http://rm:8088/cluster/apps",
	} {
		if _, err := explainer.Explain(t.Context(), nil, id); !errors.Is(err, explain.ErrMalformedID) {
			t.Errorf("%q: %v", id, err)
		}
	}
}

// Holding 8 GiB and asking for 8 more takes half of the 32.
func TestTheNumbersTheHolderAndTheCure(t *testing.T) {
	answer, _ := ask(t, embedded(t), everyName, "application_0_0002")
	w := answer.Waits[0]
	got := fmt.Sprint(len(answer.Waits), " ", w.Reason, " | ", w.Request.Text, " | ", w.Used, " of ", w.Limit, " | ", w.Holders, " | ", w.Settings)
	want := "1 queue_max | 2 containers with 4 GiB memory, 1 vcore on the default partition | 8 GiB memory of 8 GiB memory | " +
		"[application_0_0001 of secret-ann in root.a: 8 GiB memory] | [yarn.scheduler.capacity.root.a.maximum-capacity = 50]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNamesAreWithheld(t *testing.T) {
	provider := embedded(t)
	for _, subject := range []string{"root", "application_0_0002", "application_0_0005"} {
		if _, written := ask(t, provider, everyName, subject); !strings.Contains(written, "secret-") {
			t.Errorf("%s names no user when it may:\n%s", subject, written)
		}
		_, written := ask(t, provider, explain.Options{}, subject)
		if rest := strings.ReplaceAll(written, subject, ""); strings.Contains(rest, "secret") || strings.Contains(rest, "application_0") {
			t.Errorf("%s gives a name away:\n%s", subject, written)
		}
		if _, written := ask(t, provider, explain.Options{ShowApplications: true}, subject); strings.Contains(written, "secret-") {
			t.Errorf("%s gives a user away:\n%s", subject, written)
		}
	}
	if _, written := ask(t, provider, explain.Options{}, "application_0_0005"); !strings.Contains(written, "user.USER.max-parallel-apps = 2") {
		t.Errorf("the key lacks its placeholder:\n%s", written)
	}
}

func TestNearMissesAreHelped(t *testing.T) {
	provider := embedded(t)
	for _, id := range []string{"1700000000000_0042", "application-1700000000000-0042"} {
		if _, err := explain.New(provider.FindApplication, everyName).Explain(t.Context(), provider, id); !strings.HasSuffix(fmt.Sprint(err), "Try application_1700000000000_0042") {
			t.Errorf("%q: %v", id, err)
		}
	}
	for name, want := range map[string]string{"root.idel": "root.idle", "Idle": "idle"} {
		if answer, _ := ask(t, provider, everyName, name); !strings.HasSuffix(answer.Summary, "The nearest name is "+want+".") {
			t.Errorf("%q: %s", name, answer.Summary)
		}
	}
}

// Of the 32 GiB, 24 are free. The sixth application asks for more than that, and so the seventh is never served.
func TestWhatRoomIsHeldBackFor(t *testing.T) {
	provider := embedded(t,
		"- {at: 10s, submit: {application: secret6, user: secret-di, queue: b, requests: [{containers: 1, resources: {memory: 30Gi}}]}}",
		"- {at: 11s, submit: {application: secret7, user: secret-ed, queue: b, requests: [{containers: 1, resources: {memory: 1Gi}}]}}")
	answer, written := ask(t, provider, everyName, "application_0_0007")
	w := answer.Waits[0]
	if w.Remedy != explain.RemedyUnknown || !slices.Contains(w.RuledOut, "partition_full") || !strings.Contains(w.Advice, "application_0_0006 of secret-di in root.b") {
		t.Error(written)
	}
	if _, written := ask(t, provider, explain.Options{}, "application_0_0007"); strings.Contains(written, "secret") || strings.Contains(written, "_0006") {
		t.Errorf("a name is given away:\n%s", written)
	}
}
