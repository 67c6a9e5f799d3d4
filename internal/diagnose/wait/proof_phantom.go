package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// phantomUsage proves that a container passes a maximum by the scheduler's books, which count more than is in use.
func (a *analyzer) phantomUsage(d *demand, _ *partitionSpace) Obstacle {
	if !a.likeCapacity || !d.unreserved {
		return Obstacle{}
	}
	var found Obstacle
	queue := a.nearest(d.leaf, func(queue *cluster.Queue) bool {
		part := d.standingOf(queue)
		if part == nil || part.Booked == nil {
			return false
		}
		return slices.ContainsFunc(a.enforced, func(position int) bool {
			most, mostKnown := part.Max.At(position)
			booked, bookedKnown := part.Booked.Used.At(position)
			used, usedKnown := part.Books().Used.At(position)
			found = Obstacle{Reason: ReasonPhantomUsage, Resource: position}.against(booked, most)
			room := most + a.reserved(d.Reserved, position) - d.need[position]
			return mostKnown && bookedKnown && usedKnown && used <= room && booked > room
		})
	})
	if queue == nil {
		return Obstacle{}
	}
	found.Queue = queue
	return found
}
