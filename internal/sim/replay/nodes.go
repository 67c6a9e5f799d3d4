package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// ErrNoNodes is for a period of which the ledger has no nodes, as under format 1.
var ErrNoNodes = errors.New("the ledger has no record of the nodes in this period")

// hardware is the nodes that there were.
type hardware struct {
	types resource.Types
	// exclusive has every partition.
	exclusive map[string]bool
	kinds     []nodeKind
	// changes are in order of time. Those with no time are in force from the start.
	changes []nodeChange
	// usual is the kind of which each partition had most, when it last had any.
	usual map[string]int
}

type nodeKind struct {
	partition string
	size      ledger.Amounts
}

type nodeChange struct {
	at          time.Time
	kind, count int
}

// Added is a number of further nodes for each partition.
type Added map[string]int

func (h *hardware) readNodes(ctx context.Context, reader *ledger.Reader, from, to time.Time) error {
	h.types, h.exclusive, h.usual = reader.Types, map[string]bool{}, map[string]int{}
	counts := map[int]int{}
	for sample, err := range reader.Partitions(ctx, from.Truncate(15*time.Minute), to) {
		if err != nil {
			return err
		}
		at := sample.From
		if _, known := h.exclusive[sample.Partition]; !known && !at.After(from) {
			at = time.Time{}
		}
		h.exclusive[sample.Partition] = sample.Exclusive
		if len(sample.Nodes) == 0 && sample.Size.At(resource.Memory) > 0 {
			continue // Its nodes could not be read, or the last of them went within the sample.
		}
		now := h.count(sample)
		for kind := range h.kinds {
			if h.kinds[kind].partition == sample.Partition && now[kind] != counts[kind] {
				counts[kind], h.changes = now[kind], append(h.changes, nodeChange{at, kind, now[kind]})
			}
		}
	}
	if len(h.changes) == 0 {
		return ErrNoNodes
	}
	// Jobs from before the first record of nodes get those nodes.
	for i, first := 0, h.changes[0].at; i < len(h.changes) && h.changes[i].at.Equal(first); i++ {
		h.changes[i].at = time.Time{}
	}
	return nil
}

// count returns how many nodes of each kind a sample has.
func (h *hardware) count(sample *ledger.PartitionSample) map[int]int {
	counts, most := map[int]int{}, int64(0)
	for _, group := range sample.Nodes {
		kind := slices.IndexFunc(h.kinds, func(k nodeKind) bool { return k.partition == sample.Partition && slices.Equal(k.size, group.Size) })
		if kind < 0 {
			kind, h.kinds = len(h.kinds), append(h.kinds, nodeKind{sample.Partition, group.Size})
		}
		if counts[kind] += int(group.Count); group.Count > most {
			most, h.usual[sample.Partition] = group.Count, kind
		}
	}
	return counts
}

func (h *hardware) largest() map[string]ledger.Amounts {
	largest := map[string]ledger.Amounts{}
	for _, kind := range h.kinds {
		if largest[kind.partition] == nil {
			largest[kind.partition] = make(ledger.Amounts, len(h.types))
		}
		for i, amount := range kind.size {
			largest[kind.partition][i] = max(largest[kind.partition][i], amount)
		}
	}
	return largest
}

// UsualNode returns the size of the nodes that are added to a partition, and how many nodes it had in the end.
func (h *hardware) UsualNode(partition string) (size ledger.Amounts, nodes int, _ error) {
	usual, known := h.usual[partition]
	if !known {
		return nil, 0, fmt.Errorf("the ledger shows no node in a partition %q. It has %s",
			partition, wording.Abridge(slices.Sorted(maps.Keys(h.usual))))
	}
	for kind, count := range h.lastCounts() {
		if h.kinds[kind].partition == partition {
			nodes += count
		}
	}
	return h.kinds[usual].size, nodes, nil
}

func (h *hardware) lastCounts() []int {
	counts := make([]int, len(h.kinds))
	for _, change := range h.changes {
		counts[change.kind] = change.count
	}
	return counts
}

// Sizes returns each partition's size in the end, in a configuration's types.
func (h *hardware) Sizes(types resource.Types, added Added) map[string]resource.Vector {
	sizes := map[string]resource.Vector{}
	for kind, count := range h.lastCounts() {
		own := h.kinds[kind]
		total := ledger.Amounts{}.PlusScaled(own.size, float64(count+h.extra(kind, added)))
		size, _ := named(total, h.types).Vector(types) // Play reports a type that is not declared.
		sizes[own.partition] = size.Add(sizes[own.partition].Or(resource.Zero()))
	}
	return sizes
}

func (h *hardware) extra(kind int, added Added) int {
	if partition := h.kinds[kind].partition; h.usual[partition] == kind {
		return added[partition]
	}
	return 0
}

// nodeSteps lets the nodes come and go. One that goes lets its containers finish, as the ledger's jobs did finish.
func (w *Workload) nodeSteps(added Added) (steps []scenario.Step) {
	for _, name := range slices.Sorted(maps.Keys(w.exclusive)) {
		if name != cluster.DefaultPartition {
			steps = append(steps, scenario.Step{Action: scenario.AddLabel{Name: name, Exclusive: w.exclusive[name]}})
		}
	}
	var changes []nodeChange
	for kind := range w.kinds {
		changes = append(changes, nodeChange{kind: kind})
	}
	running, joined := make([]int, len(w.kinds)), make([]int, len(w.kinds))
	for _, change := range append(changes, w.changes...) {
		own, count := w.kinds[change.kind], change.count+w.extra(change.kind, added)
		size := named(own.size, w.types)
		for i := min(running[change.kind], count); i < max(running[change.kind], count); i++ {
			name := fmt.Sprintf("%d-%d", change.kind, i)
			step := scenario.Step{At: max(change.at.Sub(w.Start), 0), Action: scenario.Mark{Nodes: []string{name}, State: scenario.Running}}
			if i >= count {
				step.Action = scenario.Mark{Nodes: []string{name}, State: scenario.Decommissioning}
			} else if i >= joined[change.kind] {
				step.Action = scenario.Join{Name: name, Label: own.partition, Resources: size}
			}
			steps = append(steps, step)
		}
		running[change.kind], joined[change.kind] = count, max(joined[change.kind], count)
	}
	return steps
}
