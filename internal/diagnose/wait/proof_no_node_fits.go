package wait

// noNodeFits proves that no healthy node could hold some pending container, even when empty.
func (a *analyzer) noNodeFits(d *demand, s *partitionSpace) Obstacle {
	var found Obstacle
	if (s.free != nil || s.sizesKnown) && len(s.sizes) > 0 {
		found = a.fitsNoShape(ReasonNoNodeFits, d, s.sizes)
	} else {
		// Without the nodes, only a container that is larger than all of them together shows it.
		found = a.first(ReasonNoNodeFits, func(position int) bool {
			size, _ := s.size.At(position)
			return size > 0 && d.need[position] > size
		})
	}
	found.Permanent = found.proved()
	return found
}
