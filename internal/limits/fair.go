package limits

import (
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// FairLeaf is a leaf of the Fair Scheduler, with all that its limit on AMs follows from.
type FairLeaf struct {
	// FairShare is 0 in a resource that the policy does not divide. Free is what the whole cluster has left.
	FairShare, Free, Max resource.Vector
}

// AMLimit is the most that the leaf's AMs may hold: a share of its fair share, or of what is free where that is 0.
// It follows FSLeafQueue.computeMaxAMResource.
func (l FairLeaf) AMLimit(maxAMShare float32) resource.Vector {
	return l.Free.Map(func(position int, free int64) int64 {
		base, _ := l.FairShare.At(position)
		if base == 0 {
			base = max(free, 0)
			if most, known := l.Max.At(position); known {
				base = min(base, most)
			}
		}
		return Truncate(math.Ceil(float64(base) * float64(maxAMShare)))
	})
}

// LacksRoomForAM reports whether an AM passes the limit only where the limit comes from what is free, and is larger
// than what is free. Fair blames the AM limit then, but no maxAMShare helps.
func (l FairLeaf) LacksRoomForAM(size, amUsed, amLimit resource.Vector) bool {
	full := false
	for position, amount := range size {
		share, _ := l.FairShare.At(position)
		used, _ := amUsed.At(position)
		if limit, known := amLimit.At(position); share > 0 && known && used+amount > limit {
			return false
		}
		free, known := l.Free.At(position)
		full = full || share == 0 && known && amount > free
	}
	return full
}
