// Package waits proves the wait reasons on real ResourceManagers, recorded and live.
package waits

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const (
	gpu        = "yarn.io/gpu"
	everything = cluster.WholeCluster | cluster.SourceRequests
)

func newProvider(t *testing.T, url string) *rm.Provider {
	t.Helper()
	provider, err := rm.New(rm.Config{URLs: []string{url}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(provider.Close)
	return provider
}

// describe lists the waits of the queues whose path has a prefix.
func describe(snapshot *cluster.Snapshot, prefix string) (found []string) {
	for _, w := range wait.Analyze(snapshot) {
		if strings.HasPrefix(w.Queue, prefix) {
			found = append(found, strings.TrimSpace(fmt.Sprintf("%s on %s: %s %s", w.Queue, w.Partition, w.Reason, w.LimitingResource)))
		}
	}
	return found
}

// Each recording also has to give the same reason, a weaker one or none when any of its sources is missing.
func TestRecordings(t *testing.T) {
	const scattered, scatteredBefore33 = "root.research.etl on _default: fragmented " + gpu, "root.research.batch on _default: fragmented " + gpu
	for recording, want := range map[string]string{
		"gpu-3.1.1": scatteredBefore33, "gpu-3.2.4": scatteredBefore33, "gpu-2.10.2": scatteredBefore33,
		"gpu-3.3.6": scattered, "gpu-3.4.2": scattered, "gpu-3.5.0": scattered,
		"shared_label-3.1.4": "root.b on label1: zero_max memory",
		"shared_label-3.4.2": "root.b on label1: zero_max memory",
		"am_limit-3.4.2":     "root.default on _default: am_limit memory",
		"fair-3.4.2":         "root.prod.etl on _default: queue_max " + gpu,
		"fair_default-3.4.2": "root.b on _default: partition_full " + gpu,
		"fifo-3.4.2":         "root on _default: partition_full memory",
		"moved-3.4.2":        "",
	} {
		t.Run(recording, func(t *testing.T) {
			provider := newProvider(t, replay.Start(t, recording).URL)
			got := strings.Join(describe(provider.Snapshot(t.Context(), everything), ""), "\n")
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			where, _, _ := strings.Cut(want, ":")
			applications := provider.Snapshot(t.Context(), cluster.SourceScheduler|cluster.SourceApps).Applications.Value
			for sources := range 2 * cluster.QueueMBeans {
				if !cluster.WholeCluster.Contains(sources) {
					continue
				}
				if sources.Contains(cluster.QueueMBeans) {
					sources |= cluster.SettledAmounts
				}
				snapshot := provider.Snapshot(t.Context(), sources)
				for _, got := range describe(snapshot, "") {
					// In these a node is reserved for the container, which the queues alone show.
					reserves := strings.HasPrefix(recording, "gpu") || strings.HasPrefix(recording, "fair_default")
					if got != want && got != where+": unknown" && (got != where+": reserved" || !reserves) {
						t.Errorf("with sources %05b: %s", sources, got)
					}
				}
				if snapshot.Root != nil {
					expectAnswers(t, snapshot, applications)
				}
			}
		})
	}
}

// expectAnswers asks about root and each application, also as one that ACLs hide and the AM limit holds.
// However little is known, each wait is put into words, and root's answer has the reasons of the series.
func expectAnswers(t *testing.T, snapshot *cluster.Snapshot, applications []cluster.Application) {
	t.Helper()
	for _, visible := range applications {
		hidden := cluster.Application{
			ID: "application_1_0001", Queue: visible.Queue, State: cluster.ApplicationAccepted, Masked: true, Waiting: true, HeldByAMLimit: true,
		}
		for subject, application := range map[string]cluster.Application{"root": visible, visible.ID: visible, hidden.ID: hidden} {
			found := lookedUp{snapshot, application}
			answer, err := explain.New(found.FindApplication, explain.Options{}).Explain(t.Context(), found, subject)
			if err != nil {
				t.Fatalf("%s: %v", subject, err)
			}
			for _, w := range answer.Waits {
				expectWords(t, w)
			}
			for _, proved := range wait.Analyze(snapshot) {
				same := func(w explain.Wait) bool {
					return w.Queue == proved.Queue && w.Partition == proved.Partition && w.Reason == proved.Reason
				}
				if subject == "root" && !slices.ContainsFunc(answer.Waits, same) {
					t.Errorf("the answer for root lacks %+v: %+v", proved, answer.Waits)
				}
			}
		}
	}
}

// expectWords requires whole sentences that give the numbers of the wait, and name whose limit it is.
func expectWords(t *testing.T, w explain.Wait) {
	t.Helper()
	for _, text := range []string{w.Obstacle, w.Advice} {
		if !strings.HasSuffix(text, ".") || strings.Contains(text, "%!") || strings.Contains(text, "  ") {
			t.Errorf("%s: %q is no sentence", w.Reason, text)
		}
	}
	named := []string{w.LimitingResource, w.LimitQueue}
	if w.Limit != nil && w.Reason != wait.ReasonZeroMax {
		named = append(named, w.Limit.String())
	}
	for _, name := range named {
		if w.Limit != nil && !strings.Contains(w.Obstacle, name) {
			t.Errorf("%s: %q does not give %s", w.Reason, w.Obstacle, name)
		}
	}
	if w.Permanent && w.Remedy == explain.RemedyTime {
		t.Errorf("%s can never end by itself, but the advice is %q", w.Reason, w.Advice)
	}
}
