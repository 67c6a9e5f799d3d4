package explain_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// manySiblings has one parent, half of whose leaves divide a label. Three in ten wait for it and have no share of it.
func manySiblings(tb testing.TB, count int) *cluster.Snapshot {
	settings := keys{
		"root.queues": "team,other", "root.team.capacity": "50", "root.other.capacity": "50", "root.team.maximum-capacity": "50",
		"root" + onX + "capacity": "100", "root.team" + onX + "capacity": "100", "maximum-applications": "1000000",
	}
	var names []string
	var steps strings.Builder
	fmt.Fprintf(&steps, `labels: [{name: x}]
nodes: [{name: n, count: %d, resources: {memory: 64Gi, vcores: 64}}, {name: g, count: %d, label: x, resources: {memory: 64Gi, vcores: 64, yarn.io/gpu: 8}}]
steps:
`, count/5, count/50)
	for i := range count {
		name := fmt.Sprint("q", i)
		names, settings["root.team."+name+".capacity"] = append(names, name), fmt.Sprint(100/float64(count))
		if i >= count/2 {
			settings["root.team."+name+onX+"capacity"] = fmt.Sprint(200 / float64(count))
		}
		if i < count*3/10 {
			fmt.Fprintf(&steps, "- {at: 0s, submit: {application: a%d, queue: %s, requests: [{containers: 8, label: x, resources: {memory: 4Gi, yarn.io/gpu: 1}}]}}\n", i, name)
		}
	}
	settings["root.team.queues"] = strings.Join(names, ",")
	return simulate(tb, settings, steps.String())
}

func TestTheAnswerForAParentStopsAtTwoThousandSettings(t *testing.T) {
	// Each leaf's larger guarantee takes from the 250 siblings that have the label, so the eighth leaf passes the limit.
	answer, err := explain.New(nil, everyName).Queue(t.Context(), manySiblings(t, 500), "root")
	harness.Must(t, err)
	if note := "Only 8 of the 150 waiting leaves are listed."; !slices.Contains(answer.Notes, note) || !strings.Contains(answer.Summary, "150 queues") {
		t.Errorf("want %q, got %q: %s", note, answer.Notes, answer.Summary)
	}
}

func BenchmarkManySiblings(b *testing.B) {
	for _, count := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			snapshot := manySiblings(b, count)
			for _, queue := range []string{"q0", "root"} {
				b.Run(queue, func(b *testing.B) {
					var text bytes.Buffer
					for b.Loop() {
						answer, err := explain.New(nil, everyName).Queue(b.Context(), snapshot, queue)
						harness.Must(b, err)
						text.Reset()
						harness.Must(b, answer.WriteJSON(&text))
					}
					b.ReportMetric(float64(text.Len())/1e6, "MB")
				})
			}
		})
	}
}
