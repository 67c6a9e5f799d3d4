package scheduler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// inventory is the cluster's hardware.
type inventory struct {
	// partitions starts with the default one.
	partitions       []*partition
	partitionsByName map[string]*partition
	// shared are those that are not exclusive.
	shared []*partition
	// nodes, and running among them, are in the order in which they joined.
	nodes, running []*node
	nodesByName    map[string]*node
	// size is that of all running nodes together, and largest the most of each resource on any one.
	size, largest vector
}

type partition struct {
	name      string
	index     int
	exclusive bool
	size      vector
	refusals  refusals
	use       Use
}

type node struct {
	name       string
	index      int
	partition  *partition
	state      scenario.NodeState
	size, free vector
	// containers are oldest first, here and in an ask.
	containers []*container
	// reservedFor is the request that the node is being kept for. It takes nothing else meanwhile.
	reservedFor *ask
	// gpus has the holder of each device as of the latest snapshot, by minor number.
	gpus []*container
	// exited are the containers whose end it has yet to report.
	exited []*container
}

func (s *Scheduler) defaultPartition() *partition { return s.partitions[0] }

func (s *Scheduler) anyShared() bool { return len(s.shared) > 0 }

func (s *Scheduler) addPartition(name string, exclusive bool) {
	p := &partition{name: name, index: len(s.partitions), exclusive: exclusive, size: s.calc.Zero, use: newUse(len(s.minimum))}
	s.partitions, s.partitionsByName[name] = append(s.partitions, p), p
	if !exclusive {
		s.shared = append(s.shared, p)
		s.reorderAll()
	}
	for _, q := range s.queues {
		q.states = append(q.states, s.newPartitionState())
	}
	s.stale = true
}

func (s *Scheduler) addLabel(label scenario.AddLabel) error {
	if s.partitionsByName[label.Name] != nil {
		return fmt.Errorf("label %s exists", label.Name)
	}
	s.addPartition(label.Name, label.Exclusive)
	return nil
}

func (s *Scheduler) findPartition(label string) (*partition, error) {
	p := s.partitionsByName[cmp.Or(label, cluster.DefaultPartition)]
	if p == nil {
		return nil, fmt.Errorf("the cluster has no label %s", label)
	}
	return p, nil
}

func (s *Scheduler) measureNodes() {
	types := len(s.minimum)
	s.size, s.largest, s.running = make(vector, types), make(vector, types), s.running[:0]
	for _, p := range s.partitions {
		p.size = make(vector, types)
	}
	for _, n := range s.nodes {
		if n.state != scenario.Running {
			continue
		}
		s.running = append(s.running, n)
		s.size.AddTimes(n.size, 1)
		n.partition.size.AddTimes(n.size, 1)
		for i, amount := range n.size {
			s.largest[i] = max(s.largest[i], amount)
		}
	}
}

func (s *Scheduler) join(join scenario.Join) error {
	size, err := join.Resources.Vector(s.config.Types)
	if err != nil {
		return err
	}
	p, err := s.findPartition(join.Label)
	if err != nil {
		return err
	}
	if s.nodesByName[join.Name] != nil {
		return fmt.Errorf("node %s exists", join.Name)
	}
	if size[resource.Memory] < s.minimum[resource.Memory] || size[resource.VCores] < s.minimum[resource.VCores] {
		return fmt.Errorf("node %s is smaller than the minimum allocation of %d MiB and %d vcores", join.Name,
			s.minimum[resource.Memory], s.minimum[resource.VCores])
	}
	n := &node{
		name: join.Name, index: len(s.nodes), partition: p, state: scenario.Running,
		size: vector(size), free: slices.Clone(vector(size)),
	}
	s.nodes, s.nodesByName[n.name] = append(s.nodes, n), n
	s.stale = true
	return nil
}

func (s *Scheduler) eachNode(names []string, change func(*node)) error {
	for _, name := range names {
		n := s.nodesByName[name]
		if n == nil {
			return fmt.Errorf("there is no node %s", name)
		}
		change(n)
	}
	return nil
}

func (s *Scheduler) relabel(relabel scenario.Relabel) error {
	to, err := s.findPartition(relabel.Label)
	if err != nil {
		return err
	}
	return s.eachNode(relabel.Nodes, func(n *node) {
		s.stale = true
		s.unreserve(n)
		for _, c := range n.containers {
			app := c.ask.app
			s.updateUsage(app, n.partition, allocated, c.ask.size, -1)
			s.updateUsage(app, to, allocated, c.ask.size, 1)
			if c.ask.isAM() && app.active {
				s.chargeAM(app, -1)
				app.amPartition = to
				s.chargeAM(app, 1)
			}
		}
		n.partition = to
	})
}

func (s *Scheduler) mark(mark scenario.Mark) error {
	return s.eachNode(mark.Nodes, func(n *node) {
		s.stale = s.stale || (n.state == scenario.Running) != (mark.State == scenario.Running)
		n.state = mark.State
		if n.state == scenario.Running {
			return
		}
		s.unreserve(n)
		if n.state == scenario.Decommissioning {
			return
		}
		for _, c := range slices.Clone(n.containers) {
			s.takeAway(c)
		}
	})
}
