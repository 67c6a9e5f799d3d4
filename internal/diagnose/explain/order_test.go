package explain_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestAParentsHeadlineNamesTheLeaves(t *testing.T) {
	for want, steps := range map[string][]string{
		"Below root, work waits in 2 queues: root.a (at its maximum), root.b (application limit).": nil,
		"Below root, work waits in root.a: at its maximum.":                                        {"- {at: 10s, kill: {application: secret5}}"},
	} {
		if answer, _ := ask(t, embedded(t, steps...), everyName, "root"); answer.Summary != want {
			t.Errorf("got  %s\nwant %s", answer.Summary, want)
		}
	}
}

// root.a may take 8 GiB and holds 4. A container of 6 does not fit, and one of 1 is asked for after it.
func TestAWaitBehindAnotherApplicationNamesIt(t *testing.T) {
	provider := embedded(t, "- {at: 10s, kill: {application: secret2}}", "- {at: 10s, release: {application: secret1, containers: 1}}",
		"- {at: 11s, submit: {application: large, user: secret-dee, queue: a, requests: [{containers: 1, resources: {memory: 6Gi}}]}}",
		"- {at: 12s, submit: {application: small, user: eve, queue: a, requests: [{containers: 1, resources: {memory: 1Gi}}]}}")
	answer, _ := ask(t, provider, everyName, "application_0_0007")
	w := answer.Waits[0]
	got := fmt.Sprint(len(answer.Waits), " ", w.Reason, " ", w.Remedy, " ", w.Blockers, " ", w.Settings)
	if want := "1 behind_other_work time [application_0_0006 of secret-dee in root.a] []"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if _, written := ask(t, provider, explain.Options{}, "application_0_0007"); strings.Contains(written, "secret") || strings.Contains(written, "0006") {
		t.Errorf("it gives a name away:\n%s", written)
	}
}

// lateNodes gives nodes that were read a minute after the queues.
type lateNodes struct{ cluster.Provider }

func (p lateNodes) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	s := *p.Provider.Snapshot(ctx, want)
	s.Sources = []cluster.SourceStatus{{Source: cluster.SourceScheduler}, {Source: cluster.SourceNodes, Name: "nodes", Began: time.Time{}.Add(time.Minute)}}
	return &s
}

func TestAnAnswerSaysWhatWasReadTooFarApart(t *testing.T) {
	answer, err := explain.New(nil, everyName).Explain(t.Context(), lateNodes{embedded(t)}, "root.a")
	if err != nil || !slices.ContainsFunc(answer.Notes, func(note string) bool { return strings.Contains(note, "10s apart from the nodes") }) {
		t.Errorf("%v: %+v", err, answer)
	}
}

func TestTheBuiltInClusterHasAReasonForEveryWait(t *testing.T) {
	config, configErr := capacityconf.Load(hadoopconf.Dir("../../../scenarios/builtin"))
	played, scenarioErr := scenario.Load("../../../scenarios/builtin/" + scenario.FileName)
	harness.Must(t, errors.Join(configErr, scenarioErr))
	simulated, err := scheduler.New(config, played, scheduler.Options{})
	harness.Must(t, err)
	for now := time.Duration(0); now < 5*time.Minute; now += time.Second {
		simulated.RunUntil(now)
		answer, text := ask(t, simulated, everyName, "root")
		if len(answer.Waits) == 0 || slices.ContainsFunc(answer.Waits, func(w explain.Wait) bool { return w.Reason == wait.ReasonUnknown }) {
			t.Fatalf("after %v:\n%s", now, text)
		}
	}
}
