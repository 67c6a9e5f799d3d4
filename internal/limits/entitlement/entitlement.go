// Package entitlement works out what each queue is guaranteed and the most it may hold, exactly as Hadoop 3.4.2 does.
// The widths and the order of the floating-point operations are Hadoop's, since they decide where an amount is cut off.
package entitlement

import (
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Limits is a queue's entitlement on one partition.
type Limits struct {
	// Guaranteed and Max have an amount for each resource type. They can be shared, so do not change them.
	Guaranteed, Max resource.Vector
	// Capacity and MaxCapacity are fractions of the parent's, and the other two of the partition. None is NaN.
	Capacity, MaxCapacity, AbsoluteCapacity, AbsoluteMaxCapacity float32
}

// Queue is a queue's entitlement.
type Queue struct {
	// Partitions has an entry for the default partition, for each that has a size, and for each that a key names.
	Partitions map[string]Limits
	// MaxApplications and MaxApplicationsPerUser are set for a leaf.
	MaxApplications, MaxApplicationsPerUser int64
}

// Division works out entitlements a partition or a queue at a time.
type Division struct {
	config *capacity.Settings
	calc   *limits.Calculator
	sizes  map[string]resource.Vector
	// whole is the size of all partitions together.
	whole, zero resource.Vector
	queues      int
	// partitions has what Of has worked out so far.
	partitions map[string]*partition
}

// NewDivision takes the size of each partition. One that only keys name is empty.
func NewDivision(config *capacity.Settings, sizes map[string]resource.Vector) *Division {
	zero := make(resource.Vector, len(config.Types))
	d := &Division{config: config, calc: limits.New(len(config.Types), config.Dominant),
		sizes: map[string]resource.Vector{}, whole: zero, zero: zero, partitions: map[string]*partition{}}
	for name := range config.Root.Capacities {
		d.sizes[name] = zero
	}
	for name, size := range sizes {
		d.sizes[name] = zero.Add(size)
		d.whole = d.whole.Add(size)
	}
	for range config.Root.All() {
		d.queues++
	}
	return d
}

// Partitions lists the partitions in order.
func (d *Division) Partitions() []string { return slices.Sorted(maps.Keys(d.sizes)) }

// On returns every queue's entitlement on one of the partitions.
func (d *Division) On(name string) map[*capacity.Queue]Limits {
	p := partition{Division: d, name: name, size: d.sizes[name]}
	all := make(map[*capacity.Queue]Limits, d.queues)
	p.descend(p.root(), all)
	return all
}

// partition is the calculation for one partition.
type partition struct {
	*Division
	name     string
	size     resource.Vector
	families map[*capacity.Queue]*family
}

// queueCalc is a queue during the calculation.
type queueCalc struct {
	Limits
	queue *capacity.Queue
	// settings is nil if none of the queue's keys names the partition.
	settings *capacity.PartitionSetting
	// dividesByWeight is true if the queue divides the partition among children with weights.
	dividesByWeight bool
	weight          float32
}

func (p *partition) root() *queueCalc {
	root := p.newQueueCalc(p.config.Root)
	root.Limits = Limits{Guaranteed: p.size, Max: p.size}
	if root.settings != nil {
		root.Capacity, root.AbsoluteCapacity = 1, 1
		root.MaxCapacity, root.AbsoluteMaxCapacity = root.settings.MaxFraction, max(0, root.settings.MaxFraction)
	}
	return root
}

func (p *partition) newQueueCalc(q *capacity.Queue) *queueCalc {
	settings := q.Capacities[p.name]
	return &queueCalc{Limits: Limits{Guaranteed: p.zero, Max: p.zero}, queue: q, settings: settings,
		dividesByWeight: settings != nil}
}

func (p *partition) descend(parent *queueCalc, all map[*capacity.Queue]Limits) {
	all[parent.queue] = parent.finite()
	if len(parent.queue.Children) == 0 {
		return
	}
	f := p.newFamily(parent)
	for _, child := range parent.queue.Children {
		p.descend(p.child(f, parent, child), all)
	}
}

func (l Limits) finite() Limits {
	l.Capacity, l.MaxCapacity = finite(l.Capacity), finite(l.MaxCapacity)
	l.AbsoluteCapacity, l.AbsoluteMaxCapacity = finite(l.AbsoluteCapacity), finite(l.AbsoluteMaxCapacity)
	return l
}

// ApplicationLimits returns how many applications a leaf accepts, in all and from one user, given its largest
// absolute capacity on any partition. It follows AbstractLeafQueue.updateMaximumApplications.
func (d *Division) ApplicationLimits(q *capacity.Queue, share float32) (limit, perUser int64) {
	base := d.config.MaxApplications
	if d.config.QueueMaxApplications > 0 {
		base = min(base, d.config.QueueMaxApplications)
	}
	switch {
	case q.MaxApplications >= 0:
		limit = q.MaxApplications
	case (d.whole.IsZero() && !d.config.LegacyMode) || (d.config.QueueMaxApplications > 0 && !q.Absolute):
		limit = base
	default:
		limit = truncate(float64(float32(base) * share))
	}
	if q.UserLimitFactor == -1 {
		return limit, limit
	}
	return limit, min(limit, truncate(float64(float32(limit)*(q.MinimumUserLimitPercent/100)*q.UserLimitFactor)))
}

// truncate is Java's cast to long, which Go leaves undefined for NaN and out of range.
func truncate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return -math.MaxInt64
	}
	return int64(x)
}

func finite(x float32) float32 {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return 0
	}
	return x
}

// deriveCapacities expresses a queue's amounts as fractions of its parent's.
func (p *partition) deriveCapacities(total resource.Vector, parent, child *queueCalc) {
	child.Capacity = p.ratio(total, child.Guaranteed, parent.Guaranteed)
	child.MaxCapacity = p.ratio(total, child.Max, parent.Max)
	child.AbsoluteCapacity = child.Capacity * parent.AbsoluteCapacity
	child.AbsoluteMaxCapacity = child.MaxCapacity * parent.AbsoluteMaxCapacity
}

func (p *partition) less(total, a, b resource.Vector) bool {
	return p.calc.Compare(limits.Vector(total), limits.Vector(a), limits.Vector(b)) < 0
}

// ratio is 0 where the division has no finite result.
func (p *partition) ratio(total, a, b resource.Vector) float32 {
	return finite(p.calc.Divide(limits.Vector(total), limits.Vector(a), limits.Vector(b)))
}
