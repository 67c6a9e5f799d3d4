package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Nodes is the cluster that a configuration would run on.
type Nodes struct {
	// sizes has an amount of each of the configuration's types, for each partition.
	sizes map[string]resource.Vector
	// today is nil unless the cluster is live.
	today *cluster.Snapshot
	// store is nil unless that cluster has a mutable one.
	store *capacityconf.StoreComparison
	each  []namedNode
}

type namedNode struct {
	name string
	size resource.Vector
}

// CompareWithStore has the review go by a live cluster's mutable store.
// A file that may be stale is not set beside today's queues, as that would show changes that nobody means.
func (n *Nodes) CompareWithStore(comparison *capacityconf.StoreComparison) {
	if n.store = comparison; comparison.MayBeStale {
		n.today = nil
	}
}

// ScenarioNodes returns the cluster of a scenario as it is when its first nodes have joined.
func ScenarioNodes(s *scenario.Scenario, types resource.Types) (*Nodes, error) {
	first := slices.IndexFunc(s.Steps, func(step scenario.Step) bool {
		_, joins := step.Action.(scenario.Join)
		return joins
	})
	if first < 0 {
		return nil, errors.New("the scenario has no nodes")
	}
	c := scenarioCluster{types: types, labels: []string{""}, nodes: map[string]scenarioNode{}}
	for timeline := s.Timeline(); ; {
		event, ok := timeline.Next(s.Steps[first].At)
		if !ok {
			return &Nodes{sizes: c.sizes(), each: c.joined}, nil
		}
		if err := c.apply(event.Action); err != nil {
			return nil, event.Position.Wrap(err)
		}
	}
}

type scenarioCluster struct {
	types  resource.Types
	labels []string
	nodes  map[string]scenarioNode
	joined []namedNode
}

type scenarioNode struct {
	label string
	size  resource.Vector
	down  bool
}

func (c *scenarioCluster) apply(action scenario.Action) error {
	change := func(names []string, edit func(*scenarioNode)) {
		for _, name := range names {
			node := c.nodes[name]
			edit(&node)
			c.nodes[name] = node
		}
	}
	switch action := action.(type) {
	case scenario.AddLabel:
		c.labels = append(c.labels, action.Name)
	case scenario.Join:
		size, err := action.Resources.Vector(c.types)
		c.nodes[action.Name] = scenarioNode{label: action.Label, size: size}
		c.joined = append(c.joined, namedNode{action.Name, size})
		return err
	case scenario.Relabel:
		change(action.Nodes, func(node *scenarioNode) { node.label = action.Label })
	case scenario.Mark:
		change(action.Nodes, func(node *scenarioNode) { node.down = action.State != scenario.Running })
	}
	return nil
}

func (c *scenarioCluster) sizes() map[string]resource.Vector {
	sizes := map[string]resource.Vector{}
	for _, label := range c.labels {
		sizes[cmp.Or(label, cluster.DefaultPartition)] = make(resource.Vector, len(c.types))
	}
	for _, node := range c.nodes {
		if partition := cmp.Or(node.label, cluster.DefaultPartition); !node.down {
			sizes[partition] = sizes[partition].Add(node.size)
		}
	}
	return sizes
}

// LiveNodes returns the cluster of a snapshot, which must have its partitions.
func LiveNodes(snapshot *cluster.Snapshot, types resource.Types) (*Nodes, error) {
	if len(snapshot.Partitions) == 0 || snapshot.Root == nil {
		return nil, errors.New("the ResourceManager gave no partitions and queues")
	}
	nodes := &Nodes{sizes: map[string]resource.Vector{}, today: snapshot}
	for _, node := range snapshot.Nodes.Value {
		if node.State == cluster.NodeRunning {
			nodes.each = append(nodes.each, namedNode{node.ID, node.Capacity})
		}
	}
	for _, partition := range snapshot.Partitions {
		size := make(resource.Vector, len(types))
		for i, declared := range types {
			amount := nodes.liveAmount(partition.Capacity, declared)
			if amount == nil {
				return nil, fmt.Errorf("the ResourceManager does not say how much %s partition %s has", declared.Name,
					partition.Name)
			}
			size[i] = *amount
		}
		nodes.sizes[partition.Name] = size
	}
	return nodes, nil
}

// liveAmount expresses an amount of the live cluster in a type of the configuration.
// It is nil if unknown, and 0 for a type that is not live yet.
func (n *Nodes) liveAmount(amounts resource.Vector, declared resource.Type) *int64 {
	position, exists := n.today.Types.Index(declared.Name)
	if !exists {
		return new(int64)
	}
	amount, known := amounts.At(position)
	converted, err := resource.Convert(amount, n.today.Types[position].Unit, declared.Unit)
	if !known || err != nil {
		return nil
	}
	return &converted
}
