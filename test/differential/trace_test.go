//go:build integration

package differential

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// aspect is a group of values that are judged together.
type aspect int

const (
	limits aspect = iota
	usage
	// placement is what each node holds. It is not judged, but often explains a later difference in usage.
	placement
	aspects
)

const subjects = cluster.SourceScheduler | cluster.SourceNodes

// moment is the settled cluster after the steps of one time. A value that is 0 is left out.
type moment struct {
	line    int
	figures [aspects]map[string]string
}

type trace []moment

// player is either scheduler.
type player struct {
	// apply reports whether the action was refused.
	apply   func(scenario.Action) bool
	settled func() *cluster.Snapshot
}

func playLive(t *testing.T, options lab.Options) trace {
	manager, err := lab.Start(t.Context(), options)
	must(t, err)
	defer manager.Close()
	provider, err := rm.New(rm.Config{URLs: []string{manager.URL}})
	must(t, err)
	defer provider.Close()
	return player{
		apply: func(action scenario.Action) bool {
			err := manager.Apply(t.Context(), action)
			if _, refused := errors.AsType[*lab.RefusedError](err); !refused {
				must(t, err)
			}
			return err != nil
		},
		settled: func() *cluster.Snapshot {
			// An AM's requests are made, and can be refused, only once it runs.
			for err := manager.Settle(t.Context()); err != nil; err = manager.Settle(t.Context()) {
				if _, refused := errors.AsType[*lab.RefusedError](err); !refused || !strings.Contains(err.Error(), "Invalid") {
					t.Fatal(err)
				}
			}
			snapshot := provider.Snapshot(t.Context(), subjects)
			if !snapshot.Has(subjects) {
				t.Fatalf("reading the ResourceManager: %+v %+v", snapshot.ResourceManagers, snapshot.Sources)
			}
			// The lab numbers its nodes in the order in which they join.
			snapshot.Nodes.Value = slices.SortedFunc(slices.Values(snapshot.Nodes.Value), func(a, b cluster.Node) int { return strings.Compare(a.ID, b.ID) })
			return snapshot
		},
	}.play(t, options.ConfDir)
}

func playEmbedded(t *testing.T, dir string) trace {
	config, err := capacityconf.Load(hadoopconf.Dir(dir))
	must(t, err)
	embedded, err := scheduler.New(config, &scenario.Scenario{}, scheduler.Options{})
	must(t, err)
	return player{
		apply: func(action scenario.Action) bool { return embedded.Apply(action) != nil },
		settled: func() *cluster.Snapshot {
			embedded.Settle()
			return embedded.Snapshot(t.Context(), subjects)
		},
	}.play(t, dir)
}

func (p player) play(t *testing.T, dir string) trace {
	played, err := scenario.Load(filepath.Join(dir, scenario.FileName))
	must(t, err)
	var result trace
	timeline := played.Timeline()
	for at, more := timeline.Peek(); more; at, more = timeline.Peek() {
		m := moment{figures: [aspects]map[string]string{{}, {}, {}}}
		for event, ok := timeline.Next(at); ok; event, ok = timeline.Next(at) {
			m.line = event.Position.Line
			if _, submits := event.Action.(scenario.Submit); p.apply(event.Action) && submits {
				m.figures[usage][fmt.Sprint("the submit on line ", m.line)] = "refused"
			}
		}
		m.note(p.settled())
		result = append(result, m)
	}
	return result
}

func (m *moment) note(snapshot *cluster.Snapshot) {
	for i, node := range snapshot.Nodes.Value {
		if node.State == cluster.NodeRunning {
			m.figures[placement][fmt.Sprint("node ", i)] = describe(snapshot.Types, node.Allocated)
		}
	}
	for q := range snapshot.Root.All() {
		for _, share := range q.Partitions {
			for about, vectors := range [aspects]map[string]resource.Vector{
				limits: {"guaranteed": share.Guaranteed, "max": share.Max},
				usage:  {"allocated": share.Allocated, "reserved": share.Reserved, "pending": share.Pending},
			} {
				for figure, vector := range vectors {
					if amounts := describe(snapshot.Types, vector); amounts != "" {
						m.figures[about][fmt.Sprint(q.Path, " on ", share.Partition, ", ", figure)] = amounts
					}
				}
			}
		}
	}
}

// describe sorts by name, since the two sides need not list custom types in the same order.
func describe(types resource.Types, vector resource.Vector) string {
	var amounts []string
	for position, kind := range types {
		if amount, known := vector.At(position); !known {
			amounts = append(amounts, kind.Name+" unknown")
		} else if amount != 0 {
			amounts = append(amounts, fmt.Sprintf("%s=%d%s", kind.Name, amount, kind.Unit))
		}
	}
	slices.Sort(amounts)
	return strings.Join(amounts, " ")
}

// difference describes the first moment at which the other trace departs from Hadoop's, or is empty.
func (tr trace) difference(other trace, about aspect) string {
	for i, m := range tr {
		own, others := m.figures[about], other[i].figures[about]
		if maps.Equal(own, others) {
			continue
		}
		text := fmt.Sprintf("after line %d:\n", m.line)
		both := maps.Clone(own)
		maps.Copy(both, others)
		for _, figure := range slices.Sorted(maps.Keys(both)) {
			if own[figure] != others[figure] {
				text += fmt.Sprintf("%s: Hadoop has [%s], not [%s]\n", figure, own[figure], others[figure])
			}
		}
		return text
	}
	return ""
}
