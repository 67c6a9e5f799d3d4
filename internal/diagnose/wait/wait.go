// Package wait says why a queue or an application waits, from what a snapshot proves.
//
// A new reason is a row of the table in reasons.go, and its proof in a file named proof_*.go.
package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Wait is why one leaf waits on one partition.
type Wait struct {
	Queue, Partition string
	Reason           Reason
	// LimitingResource is empty where the values single out none.
	LimitingResource string
	// Permanent is true if the demand that the reason is about can never start as things are.
	Permanent bool
	// Unsatisfiable has each different way in which some of the demand can never start, so that none hides another.
	Unsatisfiable []Unsatisfiable
}

// Precedes reports whether w is the one to show where only one of the two can be.
func (w Wait) Precedes(other Wait) bool {
	if w.Permanent != other.Permanent {
		return w.Permanent
	}
	return w.Reason != other.Reason && w.Reason.row() < other.Reason.row()
}

// Analyze gives one reason for each leaf and partition with pending demand or waiting applications, in tree order.
// A reason is an obstacle that the snapshot proves for some of the demand. Where it proves none, it is ReasonUnknown.
func Analyze(s *cluster.Snapshot) []Wait {
	if s.Root == nil {
		return nil
	}
	a := newAnalyzer(s)
	a.visit(s.Root)
	return a.waits
}

// analyzer holds what is worked out once for all leaves, and the state of the leaf at hand.
type analyzer struct {
	*cluster.Snapshot
	reasons []ReasonInfo
	// likeCapacity is true for the schedulers that have partitions and user limits, and count reservations as usage.
	likeCapacity bool
	// enforced lists the resources that the scheduler enforces, the likeliest to be scarce first.
	enforced []int
	timing
	// applications are by leaf, oldest first.
	applications map[string][]*cluster.Application
	spaces       *spaces
	// These are set on first use.
	calc       *limits.Calculator
	step       limits.Vector
	placements map[string][]*cluster.Node
	// holdings are the applications' sums, by leaf and user.
	holdings map[[2]string][]cluster.Usage
	// These are by partition.
	turns        map[string]map[*cluster.Queue]turn
	reservations map[string]map[*cluster.Node]bool

	ancestors []*cluster.Queue
	holds     holds
	// These are true if the leaf's applications and their requests can be set against its own values.
	applicationsAgree, requestsAgree bool
	// current, need, shape and found are reused for each demand, to save allocations.
	current     demand
	need, shape resource.Vector
	found       []Obstacle
	waits       []Wait
}

func newAnalyzer(s *cluster.Snapshot) *analyzer {
	a := &analyzer{
		Snapshot:     s,
		reasons:      Reasons(),
		likeCapacity: s.Scheduler == cluster.Capacity,
		enforced:     enforcedResources(s),
		applications: applicationsByLeaf(s.Applications.Value),
		turns:        map[string]map[*cluster.Queue]turn{},
		reservations: map[string]map[*cluster.Node]bool{},
		need:         make(resource.Vector, len(s.Types)),
		shape:        make(resource.Vector, len(s.Types)),
	}
	a.compareReads()
	return a
}

func (a *analyzer) visit(queue *cluster.Queue) {
	if queue.Leaf {
		a.visitLeaf(queue)
		return
	}
	a.ancestors = append(a.ancestors, queue)
	for _, child := range queue.Children {
		a.visit(child)
	}
	a.ancestors = a.ancestors[:len(a.ancestors)-1]
}

func (a *analyzer) visitLeaf(leaf *cluster.Queue) {
	a.enter(leaf)
	a.eachWaitingPartition(leaf, func(part *cluster.QueuePartition) {
		wait := Wait{Queue: leaf.Path, Partition: part.Partition, Reason: ReasonUnknown}
		a.eachDemand(leaf, part, func(d *demand) {
			if found := a.obstacles(d); len(found) > 0 {
				a.note(&wait, d, found[0])
			}
		})
		a.waits = append(a.waits, wait)
	})
}

// note puts one demand's foremost obstacle into the leaf's wait.
func (a *analyzer) note(wait *Wait, d *demand, found Obstacle) {
	candidate := Wait{Reason: found.Reason, Permanent: found.Permanent}
	if found.Resource != NoResource {
		candidate.LimitingResource = a.Types[found.Resource].Name
	}
	namesMore := candidate.Reason == wait.Reason && candidate.Permanent == wait.Permanent && wait.LimitingResource == ""
	if wait.Reason == ReasonUnknown || namesMore || candidate.Precedes(*wait) {
		wait.Reason, wait.LimitingResource, wait.Permanent = candidate.Reason, candidate.LimitingResource, candidate.Permanent
	}
	if found.Permanent {
		never := Unsatisfiable{Reason: found.Reason, LimitingResource: candidate.LimitingResource, Cause: a.cause(d, found)}
		if !slices.Contains(wait.Unsatisfiable, never) {
			wait.Unsatisfiable = append(wait.Unsatisfiable, never)
		}
	}
}

// eachWaitingPartition visits the partitions on which a leaf has pending demand or waiting applications.
func (a *analyzer) eachWaitingPartition(leaf *cluster.Queue, visit func(*cluster.QueuePartition)) {
	var amPartitions []string
	// A running application that moves into a leaf at its AM limit is pending there, and need not ask for anything.
	asksNothing := leaf.NonRunnableApplications == cluster.Some[int64](0) &&
		!slices.ContainsFunc(leaf.Partitions, func(part cluster.QueuePartition) bool { return !part.Pending.IsZero() })
	waits := a.likeCapacity && leaf.PendingApplications.Value > 0 && !asksNothing
	// Without JMX, only its count of containers shows that a Fair leaf waits.
	waits = waits || !a.likeCapacity && leaf.Containers.Pending.Value > 0
	for _, application := range a.applications[leaf.Path] {
		waits = waits || application.Waiting
		if application.Waiting && application.AMPartition != "" && !slices.Contains(amPartitions, application.AMPartition) {
			amPartitions = append(amPartitions, application.AMPartition)
		}
	}
	visited := false
	for i := range leaf.Partitions {
		if part := &leaf.Partitions[i]; hasPending(part) || slices.Contains(amPartitions, part.Partition) {
			visit(part)
			visited = true
		}
	}
	for _, partition := range amPartitions {
		if leaf.Partition(partition) == nil {
			visit(partitionOf(leaf, partition))
			visited = true
		}
	}
	// Nothing tells where these applications wait, and an AM runs on the default partition unless told otherwise.
	if waits && !visited {
		visit(partitionOf(leaf, cluster.DefaultPartition))
	}
}

// partitionOf gives an entry of unknowns for a partition that the scheduler does not list for the queue.
func partitionOf(queue *cluster.Queue, partition string) *cluster.QueuePartition {
	if part := queue.Partition(partition); part != nil {
		return part
	}
	return &cluster.QueuePartition{Usage: cluster.Usage{Partition: partition}}
}
