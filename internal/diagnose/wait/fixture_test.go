package wait_test

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	unlabelled = cluster.DefaultPartition
	gpuName    = "yarn.io/gpu"
)

// amounts is GiB, vcores and GPUs.
func amounts(gibibytes, vcores, gpus int64) resource.Vector {
	return resource.Vector{gibibytes * 1024, vcores, gpus}
}

func times(count int64, each resource.Vector) resource.Vector {
	total := resource.Zero()
	for range count {
		total = total.Add(each)
	}
	return total
}

// site builds a snapshot whose values agree with each other. Its tree is root.team.{a,b} and root.other.
// Every maximum is the whole partition until it is capped.
type site struct {
	*cluster.Snapshot
	queues map[string]*cluster.Queue
}

func newSite(scheduler cluster.Scheduler) site {
	s := site{queues: map[string]*cluster.Queue{}, Snapshot: &cluster.Snapshot{
		Scheduler: scheduler, Types: resource.NewTypes(resource.Type{Name: gpuName}),
		Nodes: cluster.Some([]cluster.Node{}), Applications: cluster.Some([]cluster.Application{}),
	}}
	queue := func(path string, children ...*cluster.Queue) *cluster.Queue {
		s.queues[path] = &cluster.Queue{Path: path, Leaf: children == nil, Children: children}
		return s.queues[path]
	}
	s.Root = queue("root", queue("root.team", queue("root.team.a"), queue("root.team.b")), queue("root.other"))
	s.label(unlabelled, cluster.Some(true))
	for _, source := range []cluster.SourceSet{cluster.SourceScheduler, cluster.SourceJMX, cluster.SourceLabels, cluster.SourceNodes, cluster.SourceApps} {
		s.Sources = append(s.Sources, cluster.SourceStatus{Source: source, Began: time.Unix(1000, 0)})
	}
	return s
}

func (s site) label(name string, exclusive cluster.Optional[bool]) {
	zero := resource.Zero()
	s.Partitions = append(s.Partitions, cluster.Partition{Name: name, Exclusive: exclusive, Capacity: zero})
	for _, queue := range s.queues {
		queue.Partitions = append(queue.Partitions, cluster.QueuePartition{Usage: cluster.Usage{Partition: name, Allocated: zero, Reserved: zero, Pending: zero}, Max: zero})
	}
}

// lineage calls change for the partition entries of a queue and its ancestors.
func (s site) lineage(path, partition string, change func(*cluster.QueuePartition)) {
	for name, queue := range s.queues {
		if name == path || len(path) > len(name) && path[:len(name)+1] == name+"." {
			change(queue.Partition(partition))
		}
	}
}

// node adds a node on which a leaf holds something.
func (s site) node(partition string, size resource.Vector, holder string, held resource.Vector) {
	s.Nodes.Value = append(s.Nodes.Value, cluster.Node{Partition: partition, State: cluster.NodeRunning, Capacity: size, Allocated: held, Free: size.Sub(held)})
	s.Partition(partition).Capacity = s.Partition(partition).Capacity.Add(size)
	for _, queue := range s.queues {
		queue.Partition(partition).Max = s.Partition(partition).Capacity
	}
	s.lineage(holder, partition, func(part *cluster.QueuePartition) { part.Allocated = part.Allocated.Add(held) })
}

func (s site) idleLabelledNode(size resource.Vector) {
	s.node("x", size, "", resource.Zero())
}

func (s site) ask(leaf, partition string, count int64, each resource.Vector) {
	s.lineage(leaf, partition, func(part *cluster.QueuePartition) {
		part.Pending = part.Pending.Add(times(count, each))
		part.PendingContainers = cluster.Some(part.PendingContainers.Value + count)
	})
}

func (s site) reserve(leaf string, container resource.Vector) {
	s.ask(leaf, unlabelled, 1, container)
	s.lineage(leaf, unlabelled, func(part *cluster.QueuePartition) { part.Reserved = part.Reserved.Add(container) })
}

func (s site) queuePartition(path, partition string) *cluster.QueuePartition {
	return s.queues[path].Partition(partition)
}

// waitingAM adds an application that waits for its AM.
func (s site) waitingAM(leaf, partition string, size resource.Vector, held bool) {
	s.ask(leaf, partition, 1, size)
	s.Applications.Value = append(s.Applications.Value, cluster.Application{Queue: leaf, Waiting: true, AMPartition: partition, HeldByAMLimit: held})
	if queue := s.queues[leaf]; held {
		queue.PendingApplications = cluster.Some(queue.PendingApplications.Value + 1)
	}
}

// user adds a user to the asker, who holds something on the default partition.
func (s site) user(used, limit resource.Vector) *cluster.User {
	queue := s.queues[asker]
	queue.Users = append(queue.Users, cluster.User{Limit: limit, Used: map[string]resource.Vector{unlabelled: used}})
	return &queue.Users[len(queue.Users)-1]
}

// delay has one source read long before the others.
func (s site) delay(source cluster.SourceSet) {
	i := slices.IndexFunc(s.Sources, func(status cluster.SourceStatus) bool { return status.Source == source })
	s.Sources[i].Began = s.Sources[i].Began.Add(-11 * time.Second)
}

// drop takes out what a source other than the queues brings.
func (s site) drop(source cluster.SourceSet) {
	switch source {
	case cluster.SourceNodes:
		s.Nodes = cluster.Optional[[]cluster.Node]{}
	case cluster.SourceApps:
		s.Applications = cluster.Optional[[]cluster.Application]{}
	case cluster.SourceLabels:
		for i := 1; i < len(s.Partitions); i++ {
			s.Partitions[i].Exclusive = cluster.Optional[bool]{}
		}
	case cluster.SourceJMX:
		for _, queue := range s.queues {
			for i := range queue.Partitions {
				queue.Partitions[i].PendingContainers = cluster.Optional[int64]{}
			}
		}
	}
}
