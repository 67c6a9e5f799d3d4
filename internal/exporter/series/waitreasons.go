package series

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func waitReasonsSpec() collectorSpec {
	return collectorSpec{
		Info:         Info{Name: "wait-reasons", Help: "Why each waiting queue waits.", Default: true},
		needs:        cluster.SourceScheduler,
		uses:         cluster.WholeCluster | cluster.SourceRequests,
		readsAmounts: true,
		tables: []anyTable{derived[[]wait.Wait]{exportedWaits, []metric.AnyTable[[]wait.Wait]{
			metric.InfoTable("yarn_queue_wait_reason_info",
				"Why a leaf waits on a partition, and for which resource. Exactly one for each that waits.",
				"see [wait reasons](wait-reasons.md)",
				[]string{"queue", "partition", "reason", "limiting_resource"}, eachWait),
			metric.InfoTable("yarn_queue_unsatisfiable_demand_info",
				"Why some of a leaf's demand can never start. The cause is request, configuration or nodes.",
				"see [wait reasons](wait-reasons.md#demand-that-can-never-start)",
				[]string{"queue", "partition", "reason", "limiting_resource", "cause"}, eachUnsatisfiable),
		}}},
	}
}

func eachWait(waits []wait.Wait, emit func(labelValues)) {
	for _, w := range waits {
		emit(labelValues{w.Queue, w.Partition, string(w.Reason), w.LimitingResource})
	}
}

func eachUnsatisfiable(waits []wait.Wait, emit func(labelValues)) {
	for _, w := range waits {
		for _, never := range w.Unsatisfiable {
			emit(labelValues{w.Queue, w.Partition, string(never.Reason), never.LimitingResource, string(never.Cause)})
		}
	}
}

// exportedWaits gives a folded queue the reason that comes first among its leaves.
// Like any reason, it holds for some of the demand.
func exportedWaits(s *scrape) (waits []wait.Wait) {
	exportedAs := s.exportedPaths()
	positions := map[[2]string]int{}
	for _, w := range s.waits() {
		w.Queue = exportedAs[w.Queue]
		if w.Queue == "" {
			continue
		}
		key := [2]string{w.Queue, w.Partition}
		position, seen := positions[key]
		if !seen {
			positions[key] = len(waits)
			waits = append(waits, w)
			continue
		}
		together := slices.Concat(waits[position].Unsatisfiable, w.Unsatisfiable)
		if w.Precedes(waits[position]) {
			waits[position] = w
		}
		waits[position].Unsatisfiable = together
	}
	return waits
}
