package limits

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Part is a fraction of a partition. Hadoop multiplies in single precision and rounds down, so 35% of 20 GPUs is 6.
func Part(size resource.Vector, fraction float32) resource.Vector {
	return size.Map(func(_ int, amount int64) int64 { return Truncate(float64(amount) * float64(fraction)) })
}

// Counted is how much of a resource counts against a queue's maximum: what it holds, and what it has reserved.
// Reservations that the asking leaf can trade for containers do not count. Under Fair that is all of them.
func Counted(queue *cluster.QueuePartition, tradable resource.Vector, position int) (amount int64, known bool) {
	allocated, known := queue.Allocated.At(position)
	reserved, _ := queue.Reserved.At(position)
	traded, _ := tradable.At(position)
	return allocated + max(reserved-max(traded, 0), 0), known
}

// Ceiling is the most that a queue may use: its maximum, or the limit that its parent hands down.
// Hadoop takes the smaller of the two as a whole. It follows AbstractCSQueue.getCurrentLimitResource.
func (c *Calculator) Ceiling(cluster, maximum, limit Vector) Vector {
	return c.Min(cluster, maximum, limit)
}

// ChildLimit is what a child could grow to under its parent's ceiling, if its siblings keep what they use.
// It follows AbstractParentQueue.getResourceLimitsOfChild.
func (c *Calculator) ChildLimit(ceiling, parentUsed, childUsed, minimum Vector) Vector {
	return c.Rounded(func(i int) int64 { return StepDown(ceiling[i]-parentUsed[i]+childUsed[i], minimum[i]) })
}
