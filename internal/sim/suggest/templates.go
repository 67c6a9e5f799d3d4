package suggest

import (
	"math"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
)

// templateChanges helps the auto-created queues among some places. It lifts their maximums, and also raises their guarantees.
func (s *search) templateChanges(from *candidate, places []demand.Place) (changes []map[string]string) {
	var seats []seat
	grown := s.Config.Clone()
	for _, place := range places {
		_, _ = grown.AddQueue(place.Queue) // It may exist.
		for q := grown.Queue(place.Queue); q != nil && q.AutoCreated; q = q.Parent {
			seats = append(seats, seat{q, place.Partition})
		}
	}
	if len(seats) == 0 {
		return nil
	}
	leaves, unchanged := s.leavesByParent(), s.newDraft(from)
	for _, factor := range []float64{1, 2, 8} {
		d := s.newDraft(from)
		for _, q := range seats {
			if key := grown.Setting(q.Queue, capacity.PartitionKey(q.partition, maximumSetting)).Key; d.get(key).isPercentage() {
				d.set(key, parseValue("100"))
			}
			key := grown.Setting(q.Queue, capacity.PartitionKey(q.partition, capacitySetting)).Key
			if guarantee := unchanged.get(key); factor > 1 && (guarantee.isPercentage() || guarantee.isWeight()) {
				d.set(key, raised(guarantee, factor, leaves[q.Parent.Path]))
			}
		}
		changes = append(changes, d.values)
	}
	return changes
}

// raised keeps a percentage to what all leaves can have at once, since Hadoop gives a leaf beyond that no guarantee.
func raised(guarantee value, factor float64, leaves int) value {
	number := guarantee.numbers[0] * factor
	if guarantee.isPercentage() {
		most := 100 / float64(max(leaves, 1))
		grain := guarantee.grain(0, most/4)
		number = min(number, math.Floor(most/grain)*grain)
	}
	guarantee.numbers[0] = max(guarantee.numbers[0], number)
	return guarantee
}

// leavesByParent counts the leaves that had jobs.
func (s *search) leavesByParent() map[string]int {
	counts, counted := map[string]int{}, map[string]bool{}
	for i := range s.Workload.Jobs {
		if leaf := s.Workload.Jobs[i].Place.Queue; !counted[leaf] {
			counted[leaf] = true
			counts[leaf[:max(strings.LastIndexByte(leaf, '.'), 0)]]++
		}
	}
	return counts
}
