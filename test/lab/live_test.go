//go:build integration

package lab

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestARefusalToStartCarriesHadoopsMessage(t *testing.T) {
	queues := Properties{"yarn.scheduler.capacity.root.queues": "a", "yarn.scheduler.capacity.root.a.capacity": "70"}
	_, err := Start(t.Context(), Options{Files: map[string][]byte{queuesFile: queues.XML()}})
	if refused, ok := errors.AsType[*RefusedError](err); !ok || !strings.Contains(refused.Message, "0.7") {
		t.Errorf("got %v", err)
	}
}

func TestAPairFailsOverAndRecords(t *testing.T) {
	s, confDir, err := Load("am_limit", DefaultVersion)
	must(t, err)
	first, second, err := StartPair(t.Context(), Options{ConfDir: confDir})
	must(t, err)
	defer first.Close()
	defer second.Close()
	must(t, first.Activate(t.Context()))
	must(t, first.Standby(t.Context()))
	must(t, second.Activate(t.Context()))
	must(t, second.Play(t.Context(), s))
	checkListensOnLoopback(t, second)

	// The second recording has to replace the first one's files.
	dir := t.TempDir()
	must(t, first.Record(t.Context(), dir))
	redirect, err := os.ReadFile(filepath.Join(dir, "scheduler.http"))
	if err != nil || !strings.HasPrefix(string(redirect), "307\n") {
		t.Errorf("the standby's reply is %q: %v", redirect, err)
	}
	must(t, second.Record(t.Context(), dir))
	if stale, _ := filepath.Glob(filepath.Join(dir, "*.http")); len(stale) > 0 {
		t.Errorf("left behind: %v", stale)
	}
	account, err := os.ReadFile(filepath.Join(dir, "containers.txt"))
	if want := "one|root.default|d1|_default|memory=4096Mi,vcores=1|held\n"; err != nil || string(account) != want {
		t.Errorf("got %q and %v, want %q", account, err, want)
	}
}

func checkListensOnLoopback(t *testing.T, rm *RM) {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", rm.PID()))
	must(t, err)
	own := map[string]bool{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // It may have been closed since.
		own[target] = true
	}
	const listening, loopbackInHex = "0A", "0100007F:"
	table, err := os.ReadFile("/proc/net/tcp")
	must(t, err)
	servers := 0
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); fields[3] == listening && own["socket:["+fields[9]+"]"] {
			servers++
			if !strings.HasPrefix(fields[1], loopbackInHex) {
				t.Errorf("it listens on %s", fields[1])
			}
		}
	}
	if servers != 5 {
		t.Errorf("found %d of its 5 servers", servers)
	}
}

func TestALargeClusterTakesWorkAndRefusesWhatIsTooLarge(t *testing.T) {
	rm, err := StartLarge(t.Context(), Size{Parents: 2, Leaves: 2, Nodes: 3}, Options{})
	must(t, err)
	defer rm.Close()
	for i, label := range largeLabels()[:2] {
		must(t, rm.Do(t.Context(), scenario.Submit{
			Application: fmt.Sprint("a", i), Queue: fmt.Sprintf("root.org%d.team%[1]dx0", i),
			Requests: []scenario.Containers{{Count: 4, Label: label, Resources: largeAmounts(8, 2, 1, 50)}},
		}))
	}
	err = rm.Apply(t.Context(), scenario.Request{Application: "a0", Containers: scenario.Containers{Count: 1, Resources: largeAmounts(999, 1, 0, 0)}})
	if _, ok := errors.AsType[*RefusedError](err); !ok {
		t.Errorf("a request for 999 GiB gives %v", err)
	}
	must(t, rm.Do(t.Context(), scenario.Kill{Application: "a0"}, scenario.Release{Application: "a1", Count: 3}))
	got, err := rm.Containers(t.Context())
	must(t, err)
	amounts, err := largeAmounts(8, 2, 1, 50).Vector(rm.Types)
	must(t, err)
	want := []Container{{Application: "a1", Queue: "root.org1.team1x0", Node: "n1", Partition: "a100", Amounts: amounts}}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Container{}, "Ran")); diff != "" {
		t.Error(diff)
	}
}

func TestAnApplicationFinishesWhenItsContainersHaveRun(t *testing.T) {
	_, confDir, err := Load("am_limit", DefaultVersion)
	must(t, err)
	rm, err := Start(t.Context(), Options{ConfDir: confDir})
	must(t, err)
	defer rm.Close()
	// The AM limit lets the second in only once the ResourceManager has seen the first one finish.
	s, err := scenario.Read(strings.NewReader(`
version: 1
duration: 1s
nodes: [{name: n, resources: {memory: 60Gi, vcores: 60}}]
steps:
- submit: {application: first, queue: root.default, master: {memory: 4Gi}, requests: [{containers: 2, runs: 300ms, resources: {}}]}
- submit: {application: second, queue: root.default, master: {memory: 4Gi}}`), "inline.yaml")
	must(t, err)
	must(t, rm.Play(t.Context(), s))
	harness.Eventually(t, func() error {
		must(t, rm.Heartbeat(t.Context()))
		held, err := rm.Containers(t.Context())
		if must(t, err); len(held) != 1 || held[0].Application != "second" || !held[0].AM {
			return fmt.Errorf("the applications hold %+v", held)
		}
		return nil
	})
	must(t, rm.KillAs(t.Context(), "second", "ann"))
	expectListed(t, rm, "second", "KILLED", "killed by user ann")
	checkEndings(t, rm)
}

// checkEndings takes an application through each way in which an attempt ends. It needs one idle node, n.
func checkEndings(t *testing.T, rm *RM) {
	ctx, gibibyte := t.Context(), scenario.Amounts{"memory": {Value: 1024, Unit: resource.Mebi}}
	expectClaims := func(want map[ClaimKind]int64) {
		t.Helper()
		truth, err := rm.Truth(ctx)
		must(t, err)
		got := map[ClaimKind]int64{}
		for _, claim := range truth.Claims {
			if claim.Application == "job" && claim.Queue == "root.default" && claim.Kind != Placed {
				got[claim.Kind] += claim.Count
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("the scheduler has %v, want %v", got, want)
		}
	}
	submit := scenario.Submit{Application: "job", Queue: "root.default", AM: gibibyte, Requests: []scenario.Containers{{Count: 2, Resources: gibibyte}}}
	must(t, rm.Submit(ctx, Submission{Submit: submit, Name: "a & b", Tags: []string{"team=ml", "x"}, Attempts: 2, Lifetime: time.Hour}))
	must(t, rm.Settle(ctx))
	expectClaims(map[ClaimKind]int64{Allocated: 3})
	must(t, rm.ExpireAM(ctx, "job"))
	expectClaims(map[ClaimKind]int64{Released: 3, Pending: 1})
	must(t, rm.Settle(ctx))
	must(t, rm.Unregister(ctx, "job", "FAILED", "no input"))
	expectClaims(map[ClaimKind]int64{Allocated: 3})
	expectListed(t, rm, "job", "FINISHED", "no input", "a & b", "team=ml")
	must(t, rm.ExitAM(ctx, "job", 0, ""))
	expectClaims(map[ClaimKind]int64{Released: 3})

	for name, end := range map[string]func() error{
		"exitCode: 13": func() error { return rm.ExitAM(ctx, "exitCode: 13", 13, "") },
		"*lost* node":  func() error { return errors.Join(rm.ReportUnhealthy(ctx, "n", "full"), rm.HeartbeatApplications(ctx)) },
	} {
		must(t, rm.Apply(ctx, scenario.Mark{Nodes: []string{"n"}, State: scenario.Running}))
		must(t, rm.Submit(ctx, Submission{Submit: scenario.Submit{Application: name, Queue: "root.default", AM: gibibyte}, Name: "job", Attempts: 1}))
		must(t, rm.Settle(ctx))
		must(t, rm.Launch(ctx, name))
		must(t, end())
		expectListed(t, rm, name, name)
	}
}

func expectListed(t *testing.T, rm *RM, application string, texts ...string) {
	t.Helper()
	id, err := rm.ID(t.Context(), application)
	must(t, err)
	_, listed, err := fetch(t.Context(), rm.URL+"/ws/v1/cluster/apps/"+id)
	must(t, err)
	for _, text := range texts {
		if !strings.Contains(string(listed), text) {
			t.Errorf("%s lacks %q: %s", application, text, listed)
		}
	}
}
