package replay

import (
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// A container that can never start holds up its whole queue. So a job that ran is given none that it had no room for.

// noteLimits leaves out the partitions that are lent, since a maximum does not bind a queue that borrows.
func (s *shaper) noteLimits(limits []ledger.Limit, exclusive map[string]bool) {
	for _, own := range limits {
		if own.Leaf && !own.Gone && (own.Partition == cluster.DefaultPartition || exclusive[own.Partition]) {
			place := demand.Place{Queue: own.Queue, Partition: own.Partition}
			s.limits[place] = append(s.limits[place], own)
		}
	}
}

// room is the most that one worker could have had in a job's life: a node, or what the master left of the queue's recorded maximum.
func (s *shaper) room(job *Job, master ledger.Containers, partition string, from, to time.Time) ledger.Amounts {
	if master.Partition != partition {
		master.Size = nil
	}
	limits := s.limits[demand.Place{Queue: job.Place.Queue, Partition: partition}]
	position := func(at time.Time) int {
		i, _ := slices.BinarySearchFunc(limits, at, func(own ledger.Limit, at time.Time) int { return own.From.Compare(at) })
		return i
	}
	limits = limits[max(position(from)-1, 0):min(max(position(to), 1), len(limits))]
	room := slices.Clone(s.largest[partition])
	for i := range room {
		highest := 0.0
		for _, own := range limits {
			highest = max(highest, own.Max.At(i))
		}
		if highest > 0 {
			room[i] = min(room[i], max(highest-master.Size.At(i), 0))
		}
		if i != resource.Memory && !s.config.Dominant {
			room[i] = math.Inf(1)
		}
	}
	return room
}

func exceeds(size, room ledger.Amounts) bool {
	for i, most := range room {
		if size.At(i) > most {
			return true
		}
	}
	return false
}

// partsToFit is into how many containers a guessed size has to be split. They leave half of the memory and vcores to masters.
func partsToFit(size, room ledger.Amounts) float64 {
	parts := 1.0
	for i, most := range room {
		if i < resource.FirstCustom {
			most /= 2
		}
		if most > 0 {
			parts = max(parts, math.Ceil(size.At(i)/most-0.05))
		}
	}
	return parts
}
