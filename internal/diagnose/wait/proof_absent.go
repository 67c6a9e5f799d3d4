package wait

import (
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// absent finds a resource that is asked for, and that the partition has none of.
func (a *analyzer) absent(d *demand, s *partitionSpace) Obstacle {
	if size, known := s.size.At(resource.Memory); known && size == 0 && d.need[resource.Memory] > 0 {
		return Obstacle{Reason: ReasonResourceAbsent, Resource: resource.Memory} // With no nodes, the rest is beside the point.
	}
	return a.first(ReasonResourceAbsent, func(position int) bool {
		size, known := s.size.At(position)
		return known && size == 0 && d.need[position] > 0
	})
}
