package status

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// table is the queue tree on one partition.
type table struct {
	Partition string
	Facts     []string
	Columns   []column
	Rows      []row
	// Total is how many rows the filter lets through. AllLink shows them all, and is empty if they are all here.
	Total   int
	AllLink string
}

// column is one resource.
type column struct {
	Name                    string
	Size, Free, LargestFree amount
	position                int
}

// IsGPU is true for the resource that a narrow screen shows first.
func (c column) IsGPU() bool { return isGPU(c.Name) }

type row struct {
	Path, Partition string
	Depth           int
	Parent          bool
	// State is empty for a queue that runs.
	State            string
	Reason           *reason
	LimitingResource string
	Bars             []bar
}

// maxIndent is the deepest level that the style sheet indents.
const maxIndent = 6

// newTables has a table for each of the partitions on which a queue under top passes the filter.
func newTables(s *cluster.Snapshot, top *cluster.Queue, partitions []string, waits []wait.Wait, f filter) []table {
	var tables []table
	for _, name := range partitions {
		limit := max(rowsPerPage/len(partitions), minRowsPerTable)
		if t := newTable(s, name, newTree(s, top, name, waits, f), f, limit); len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

func newTable(s *cluster.Snapshot, partition string, tree tree, f filter, limit int) table {
	t := table{Partition: partition, Facts: partitionFacts(s, partition), Columns: columns(s, partition, tree)}
	shown := tree.choose(len(tree))
	t.Total = len(shown)
	if t.Total > limit && !f.All {
		all := f
		all.Partition, all.All = partition, true
		shown, t.AllLink = tree.choose(limit), all.link()
	}
	for _, b := range shown {
		t.Rows = append(t.Rows, newRow(b, t.Columns, s.Types))
	}
	return t
}

func partitionFacts(s *cluster.Snapshot, name string) []string {
	var facts []string
	if name == cluster.DefaultPartition {
		facts = append(facts, "nodes without a label")
	} else if partition := s.Partition(name); partition != nil && partition.Exclusive.Known {
		facts = append(facts, map[bool]string{true: "exclusive", false: "non-exclusive"}[partition.Exclusive.Value])
	}
	if s.Nodes.Known {
		running := 0
		for i := range s.Nodes.Value {
			if node := &s.Nodes.Value[i]; node.Partition == name && node.State == cluster.NodeRunning {
				running++
			}
		}
		facts = append(facts, wording.Plural(running, "healthy node"))
	}
	return facts
}

func columns(s *cluster.Snapshot, name string, queues tree) []column {
	var size resource.Vector
	if partition := s.Partition(name); partition != nil {
		size = partition.Capacity
	}
	space := s.FreeSpace(name)
	var found []column
	for position, kind := range s.Types {
		if !slices.ContainsFunc(queues, func(b branch) bool { return s.Involves(&b.part.Usage, position) }) {
			continue
		}
		of := func(amounts resource.Vector) amount { return amountOf(amounts, position, kind.Unit) }
		found = append(found, column{
			Name: kind.Name, Size: of(size), Free: of(space.Free), LargestFree: of(space.Largest), position: position,
		})
	}
	return found
}

func newRow(b branch, columns []column, types resource.Types) row {
	r := row{
		Path: b.queue.Path, Partition: b.part.Partition, Parent: !b.queue.Leaf, Depth: min(b.depth, maxIndent),
		Reason: b.reason, LimitingResource: b.limitingResource,
	}
	if b.queue.State != "running" {
		r.State = b.queue.State
	}
	for _, c := range columns {
		drawn := newBar(b.part, c.position, types[c.position])
		drawn.Limiting = c.Name == b.limitingResource
		r.Bars = append(r.Bars, drawn)
	}
	return r
}
