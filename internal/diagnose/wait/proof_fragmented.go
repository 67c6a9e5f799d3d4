package wait

// fragmented proves that no node has enough free for some pending container.
func (a *analyzer) fragmented(d *demand, s *partitionSpace) Obstacle {
	if s.free == nil {
		return Obstacle{}
	}
	return a.fitsNoShape(ReasonFragmented, d, s.shapes)
}
