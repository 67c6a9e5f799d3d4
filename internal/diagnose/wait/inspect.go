package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Demand is something that waits, with every obstacle that is proved for it.
type Demand struct {
	Partition string
	// Application is nil for a leaf's demand as a whole.
	Application *cluster.Application
	// Request is nil where only a sum is known.
	Request *cluster.Request
	// Need has, for each resource, an amount that some container asks for at least. It is nil if no size is known.
	// If Whole is true, it is the size of every one of the Containers.
	Need       resource.Vector
	Whole      bool
	Containers int64
	// Obstacles has the permanent ones first.
	Obstacles []Obstacle
	// RuledOut lists the reasons that were tried on all the values that they need, and do not hold.
	RuledOut []Reason
}

// Inspector answers for single leaves and applications of one snapshot. It is not safe for concurrent use.
type Inspector struct {
	analyzer *analyzer
	leaf     *cluster.Queue
	// lineages spares a search among thousands of siblings for each leaf.
	lineages map[*cluster.Queue][]*cluster.Queue
}

// NewInspector needs a snapshot that has queues.
func NewInspector(s *cluster.Snapshot) *Inspector {
	lineages := map[*cluster.Queue][]*cluster.Queue{s.Root: {s.Root}}
	for parent := range s.Root.All() {
		for _, child := range parent.Children {
			lineages[child] = slices.Concat(lineages[parent], []*cluster.Queue{child})
		}
	}
	return &Inspector{analyzer: newAnalyzer(s), lineages: lineages}
}

// Lineage runs from root to one of the snapshot's queues. It must not be changed.
func (i *Inspector) Lineage(queue *cluster.Queue) []*cluster.Queue { return i.lineages[queue] }

func (i *Inspector) enter(leaf *cluster.Queue) *analyzer {
	if a := i.analyzer; i.leaf != leaf {
		lineage := i.Lineage(leaf)
		i.leaf, a.ancestors = leaf, lineage[:len(lineage)-1]
		a.enter(leaf)
	}
	return i.analyzer
}

// Demands lists all that a leaf waits for, by partition and then oldest application first.
// Its demand as a whole is there only for what the applications do not show.
func (i *Inspector) Demands(leaf *cluster.Queue) (demands []Demand) {
	a := i.enter(leaf)
	a.eachWaitingPartition(leaf, func(part *cluster.QueuePartition) {
		first := len(demands)
		a.eachDemand(leaf, part, func(d *demand) {
			found, earlier := a.export(d), demands[first:]
			if d.application == nil && len(earlier) > 0 {
				found.Obstacles = slices.DeleteFunc(found.Obstacles, func(o Obstacle) bool {
					return slices.ContainsFunc(earlier, func(other Demand) bool { return other.Has(o.Reason) })
				})
				if len(found.Obstacles) == 0 {
					return
				}
			}
			demands = append(demands, found)
		})
	})
	return demands
}

// DemandsOf lists what one application of a leaf waits for.
func (i *Inspector) DemandsOf(leaf *cluster.Queue, application *cluster.Application) (demands []Demand) {
	a := i.enter(leaf)
	for _, partition := range a.Partitions {
		a.eachDemandOf(application, leaf, partitionOf(leaf, partition.Name), func(d *demand) {
			demands = append(demands, a.export(d))
		})
	}
	if len(demands) == 0 && (application.Waiting || i.IsHeld(leaf, application)) {
		part := partitionOf(leaf, AMPartition(application))
		demands = append(demands, a.export(&demand{QueuePartition: part, leaf: leaf, application: application}))
	}
	return demands
}

// AMPartition is the partition whose AM limit an application counts against.
func AMPartition(application *cluster.Application) string {
	if application.AMPartition == "" {
		return cluster.DefaultPartition
	}
	return application.AMPartition
}

// Try returns the obstacles that an application would meet with another request. The application can be nil.
func (i *Inspector) Try(leaf *cluster.Queue, application *cluster.Application, request cluster.Request) []Obstacle {
	a := i.enter(leaf)
	if application == nil {
		application = &cluster.Application{}
	}
	part := leaf.Partition(request.Partition)
	if part == nil { // A leaf that the scheduler does not list on a partition may hold nothing there.
		part = &cluster.QueuePartition{Usage: cluster.NoUsage(request.Partition), Max: resource.Zero()}
	}
	d := a.requestDemand(application, &request, leaf, part)
	d.unreserved, d.imagined = true, true
	return slices.Clone(a.obstacles(d))
}

// Applications lists those of a leaf, oldest first.
func (i *Inspector) Applications(leaf *cluster.Queue) []*cluster.Application {
	return i.analyzer.applications[leaf.Path]
}

// IsHeld reports whether the limit on running applications or on AMs is known to keep an application from starting.
func (i *Inspector) IsHeld(leaf *cluster.Queue, application *cluster.Application) bool {
	held := i.enter(leaf).holds
	return held.byAppLimit[application] || held.byAMLimit[application]
}

// Enforced lists the positions of the resources that can hold a container back.
func (i *Inspector) Enforced() []int { return i.analyzer.enforced }

// Limits returns what a Capacity leaf's limits on users and AMs follow from. Its Minimum is the AllocationStep.
func (i *Inspector) Limits(leaf *cluster.Queue, partition string) (limits.Leaf, []limits.User) {
	return i.analyzer.limitsOf(leaf, partitionOf(leaf, partition))
}

// AllocationStep is a multiple of the minimum allocation.
func (i *Inspector) AllocationStep() resource.Vector { return i.analyzer.allocationStep().Export() }

// Has reports whether a reason is among the demand's obstacles.
func (d Demand) Has(reasons ...Reason) bool {
	return slices.ContainsFunc(d.Obstacles, func(o Obstacle) bool { return slices.Contains(reasons, o.Reason) })
}

// Meets reports whether one of the demand's obstacles is of one of the classes.
func (d Demand) Meets(classes Class) bool {
	return slices.ContainsFunc(d.Obstacles, func(o Obstacle) bool { return o.Class&classes != 0 })
}

// LacksNodes reports whether no node that the demand may start on could hold it, even when empty.
func (d Demand) LacksNodes() bool {
	return slices.ContainsFunc(d.Obstacles, func(o Obstacle) bool { return o.Permanent && o.Class&ClassLimit == 0 })
}

func (a *analyzer) export(d *demand) Demand {
	found := Demand{
		Partition: d.Partition, Application: d.application, Request: d.request, Obstacles: slices.Clone(a.obstacles(d)),
	}
	if d.sized {
		found.Need, found.Whole, found.Containers = slices.Clone(d.need), d.whole, d.containers
	}
	for _, reason := range a.reasons {
		if reason.prove != nil && !reason.lastResort && !found.Has(reason.Name) && !found.Has(reason.impliedBy...) && a.canRuleOut(reason, d) {
			found.RuledOut = append(found.RuledOut, reason.Name)
		}
	}
	return found
}

// canRuleOut reports whether a proof had all that it needs, so that its failure means something.
func (a *analyzer) canRuleOut(reason ReasonInfo, d *demand) bool {
	if reason.Class == ClassAdmission {
		nonePending := d.leaf.PendingApplications == cluster.Some[int64](0)
		return nonePending || d.application != nil && d.application.Containers.Value > 0
	}
	if !d.sized || !d.whole || a.NodesRejoining || a.canBorrow(d) {
		return false
	}
	own := a.spaces.of(d.Partition)
	switch reason.Name {
	case ReasonNoNodeFits, ReasonPartitionFull, ReasonFragmented:
		return own.free != nil
	case ReasonLocality:
		return d.request != nil && !d.request.Strict
	case ReasonUserLimit:
		return d.application != nil && d.leaf.Settings.UserLimitFactor.Known
	case ReasonResourceAbsent:
		return own.size.Complete()
	}
	return d.Max.Complete() && d.Allocated.Complete()
}
