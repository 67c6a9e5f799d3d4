package collector

import "github.com/yarnexporter/yarn_exporter/internal/cluster"

func waitReasonsGroup() group {
	return group{
		Info:  Info{Name: "wait-reasons", Help: "Why each waiting queue waits.", Default: true},
		needs: cluster.Queues,
		uses:  cluster.Everything,
		tables: []anyTable{
			infoTable("yarn_queue_wait_reason_info", "Why a leaf waits on a partition, and for which resource. Exactly one for each that waits.",
				"see [wait reasons](wait-reasons.md)", []string{"queue", "partition", "reason", "limiting_resource"}, eachWait),
		},
	}
}

// eachWait gives a folded queue the reason that comes first among its leaves. Like any reason, it holds for some of the demand.
func eachWait(s *scrape, emit func(labelValues)) {
	if s.Root == nil {
		return
	}
	exportedAs := make(map[string]string, len(s.queues))
	for _, queue := range s.queues {
		if queue.Leaf || queue.Folded {
			for member := range queue.All() {
				exportedAs[member.Path] = queue.Path
			}
		}
	}
	var waits []cluster.Wait
	positions := map[[2]string]int{}
	for _, wait := range s.Waits() {
		if wait.Queue = exportedAs[wait.Queue]; wait.Queue == "" {
			continue
		}
		key := [2]string{wait.Queue, wait.Partition}
		if position, seen := positions[key]; !seen {
			positions[key], waits = len(waits), append(waits, wait)
		} else if wait.Reason.Precedes(waits[position].Reason) {
			waits[position] = wait
		}
	}
	for _, wait := range waits {
		emit(labelValues{wait.Queue, wait.Partition, string(wait.Reason), wait.LimitingResource})
	}
}
