package wait

// partitionFull proves that all the nodes together have too little for some pending container.
func (a *analyzer) partitionFull(d *demand, s *partitionSpace) Obstacle {
	var left int64
	found := a.first(ReasonPartitionFull, func(position int) bool {
		free, known := s.free.At(position)
		if s.free == nil {
			free, known = s.unallocated(position)
		}
		left = max(free, 0)
		return known && d.need[position] > left
	})
	// What is free can also be reserved for other queues. Fragmentation is the better answer if it is proved too.
	if !found.proved() && d.unreserved && !a.fragmented(d, s).proved() {
		found = a.first(ReasonPartitionFull, func(position int) bool {
			free, known := s.unallocated(position)
			others := a.reserved(s.reserved, position) - a.reserved(d.Reserved, position)
			left = max(free-others, 0)
			return known && others > 0 && d.need[position] > left
		})
	}
	if !found.proved() {
		return Obstacle{}
	}
	if size, known := s.size.At(found.Resource); known {
		return found.against(max(size-left, 0), size)
	}
	return found
}
