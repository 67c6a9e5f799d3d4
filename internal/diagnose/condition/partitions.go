package condition

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Tally counts a partition's nodes, so that rules can tell one that is lost from one that left on purpose.
type Tally struct {
	Partition string
	// InService are running or unhealthy. NotLost falls only when a node is lost, and rises when one joins.
	InService, NotLost, Lost int
	// Rejoining is true while some may be on their way back to a new ResourceManager.
	Rejoining bool
	// Expected is the policy's, or 0.
	Expected int
	// Unhealthy has those nodes' IDs.
	Unhealthy []string
}

func (j *judge) tally(partition string) Tally {
	tally := Tally{Partition: partition, Rejoining: j.NodesRejoining, Expected: j.Policy.ExpectedNodes(partition)}
	for i := range j.Nodes.Value {
		node := &j.Nodes.Value[i]
		if node.Partition != partition {
			continue
		}
		switch node.State {
		case cluster.NodeLost:
			tally.Lost++
			continue
		case cluster.NodeUnhealthy:
			tally.Unhealthy = append(tally.Unhealthy, node.ID)
			tally.InService++
		case cluster.NodeRunning:
			tally.InService++
		}
		tally.NotLost++
	}
	return tally
}

func (j *judge) judgePartitions() {
	for _, partition := range j.Partitions {
		j.judgeOvercommitted(partition)
		tally := j.tally(partition.Name)
		if j.Nodes.Known {
			j.judgeNodes(tally)
		}
		waits := slices.DeleteFunc(slices.Clone(j.waiting), func(w waiting) bool { return w.partition() != partition.Name })
		if j.judgeShortage(partition, waits) && j.emptyByAccident(partition, tally, len(waits)) {
			j.add(Empty, Owner{}, partition.Name, 1)
		}
		j.judgeCapped(partition.Name, waits)
	}
}

func (j *judge) judgeNodes(tally Tally) {
	j.Tallies = append(j.Tallies, tally)
	if len(tally.Unhealthy) > 0 {
		j.add(NodesUnhealthy, Owner{}, tally.Partition, float64(len(tally.Unhealthy))/float64(max(tally.InService, tally.Expected)))
	}
	if missing := tally.Expected - tally.InService; missing > 0 {
		j.add(NodesBelowExpected, Owner{}, tally.Partition, float64(missing)/float64(tally.Expected))
	}
}

func (j *judge) judgeOvercommitted(partition cluster.Partition) {
	if j.Root == nil || j.Root.Partition(partition.Name) == nil {
		return
	}
	for position := range j.enforced {
		held := amount(j.Root.Partition(partition.Name).Allocated, position)
		if size, known := partition.Capacity.At(position); known && held > size {
			j.addAmount(Overcommitted, Owner{}, partition.Name, position, held)
		}
	}
}

// judgeShortage reports whether the partition is short of anything. Requests that could never start do not make it so.
func (j *judge) judgeShortage(partition cluster.Partition, waits []waiting) (short bool) {
	for position, kind := range j.Types {
		var pending, possible int64
		proved := false
		for _, w := range waits {
			pending += amount(w.Pending, position)
			if len(w.Unsatisfiable) == 0 {
				possible += amount(w.Pending, position)
			}
			proved = proved || w.lacks(kind.Name)
		}
		free, known := j.free[partition.Name].At(position)
		overflows := known && possible > free || pending > 0 && j.nearlyFull(partition.Name, position)
		if proved || overflows && position != resource.VCores {
			j.addAmount(Short, Owner{}, partition.Name, position, pending)
			short = true
		}
	}
	return short
}

// lacks reports whether more nodes with the resource would end the wait.
func (w *waiting) lacks(name string) bool {
	forRoom := w.Reason == wait.ReasonPartitionFull || w.Reason == wait.ReasonFragmented || w.Reason == wait.ReasonResourceAbsent
	return forRoom && w.LimitingResource == name || slices.ContainsFunc(w.Unsatisfiable, func(never wait.Unsatisfiable) bool {
		return never.Cause == wait.CauseNodes && never.LimitingResource == name
	})
}

// emptyByAccident needs no history. One queue that asks for an unused label is no accident,
// and neither is the default partition of a cluster whose nodes all have labels.
func (j *judge) emptyByAccident(partition cluster.Partition, tally Tally, queues int) bool {
	hasNodes := func(p cluster.Partition) bool { return !none(p.Capacity, resource.Memory) }
	labelled := partition.Name != cluster.DefaultPartition
	return !hasNodes(partition) && (labelled && (tally.Lost > 0 || queues > 1) || !slices.ContainsFunc(j.Partitions, hasNodes))
}

// judgeCapped is for limits that are shares of the partition. When nodes fail, queues stop at those and leave room unused.
func (j *judge) judgeCapped(partition string, waits []waiting) {
	capped := 0
	for _, w := range waits {
		if w.Reason.Is(wait.ClassLimit) && w.Reason != wait.ReasonAppLimit && len(w.Unsatisfiable) == 0 {
			capped++
		}
	}
	if capped > 1 {
		j.add(Capped, Owner{}, partition, float64(capped))
	}
}
