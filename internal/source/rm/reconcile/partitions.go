package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// partitionSet gathers what each reply knows of the partitions. The first size given for one stands.
type partitionSet map[string]*cluster.Partition

func (s partitionSet) add(name string, size resource.Vector) *cluster.Partition {
	if s[name] == nil {
		s[name] = &cluster.Partition{Name: name}
	}
	s[name].Capacity = s[name].Capacity.Or(size)
	return s[name]
}

// partitions lists the default partition, and then by name every label that a reply mentions.
func (r *reconciler) partitions() []cluster.Partition {
	replies, snapshot, set := r.replies, r.snapshot, partitionSet{}
	unlabelled := set.add(cluster.DefaultPartition, nil)
	unlabelled.Exclusive = cluster.Some(true)
	if scheduler := replies.Scheduler; scheduler != nil {
		translate := translateREST(scheduler.Types, snapshot.Types)
		set.add(cluster.DefaultPartition, translate(scheduler.Root.ClusterSize))
		for _, capacity := range scheduler.Root.Capacities {
			// Root is given the whole of a partition only once some queue has settings for it.
			if capacity.Absolute != cluster.Some(0.0) || !capacity.Guaranteed.IsZero() {
				set.add(capacity.Partition, translate(capacity.Guaranteed))
			}
		}
		set.addMentioned(scheduler.Root)
	}
	if replies.Labels != nil && !ignoresLabels(snapshot) {
		translate := translateREST(replies.Labels.Types, snapshot.Types)
		for _, label := range replies.Labels.Partitions {
			set.add(label.Name, translate(label.Capacity)).Exclusive = label.Exclusive
		}
	}
	if snapshot.Nodes.Known {
		set.addNodes(snapshot.Nodes.Value)
	}
	// These come last: a label that only they know is newer than the list of nodes, which cannot give its size.
	if replies.Applications != nil && r.inStep(cluster.SourceApps) && !ignoresLabels(snapshot) {
		set.addUsed(replies.Applications)
	}
	delete(set, cluster.DefaultPartition)
	result := []cluster.Partition{*unlabelled}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		result = append(result, *set[name])
	}
	return result
}

// noteSizes marks the partitions that have another size than at the previous read, by the queues or by the nodes.
func (r *reconciler) noteSizes() {
	if r.replies.Scheduler == nil || r.replies.Nodes == nil {
		return
	}
	onNodes, sizes := map[string]int64{}, map[string][2]int64{}
	for i := range r.snapshot.Nodes.Value {
		if node := &r.snapshot.Nodes.Value[i]; node.State.Scheduled() {
			memory, _ := node.Capacity.At(resource.Memory)
			onNodes[node.Partition] += memory
		}
	}
	for i := range r.snapshot.Partitions {
		partition := &r.snapshot.Partitions[i]
		memory, _ := partition.Capacity.At(resource.Memory)
		sizes[partition.Name] = [2]int64{memory, onNodes[partition.Name]}
		before, seen := r.memory.previous.sizes[partition.Name]
		partition.Resized = seen && before != sizes[partition.Name]
	}
	r.memory.latest.sizes = sizes
}

func (s partitionSet) addMentioned(queue *reply.Queue) {
	for i := range queue.Usages {
		s.add(queue.Usages[i].Partition, nil)
	}
	for i := range queue.Capacities {
		s.add(queue.Capacities[i].Partition, nil)
	}
	for _, child := range queue.Children {
		s.addMentioned(child)
	}
}

// addUsed leaves out an entry of zeros, which may be for a label that has been removed.
func (s partitionSet) addUsed(listed *reply.Applications) {
	for i := range listed.Applications {
		for _, usage := range listed.Applications[i].Usages {
			if s[usage.Partition] == nil && (usage.Used.Any(nonZero) || usage.Reserved.Any(nonZero) || usage.Pending.Any(nonZero)) {
				s.add(usage.Partition, nil)
			}
		}
	}
}

func (s partitionSet) addNodes(nodes []cluster.Node) {
	unsized := map[string]resource.Vector{}
	for i := range nodes {
		s.add(nodes[i].Partition, nil)
	}
	for name, partition := range s {
		if !partition.Capacity.Complete() {
			unsized[name] = resource.Zero()
		}
	}
	for i := range nodes {
		if size, ok := unsized[nodes[i].Partition]; ok && nodes[i].State.Scheduled() {
			unsized[nodes[i].Partition] = size.Add(nodes[i].Capacity)
		}
	}
	for name, size := range unsized {
		s.add(name, size)
	}
}

// sortPartitions puts a queue's entries in the order of the partitions. Hadoop lists them in the order of a hash set.
func sortPartitions(parts []cluster.QueuePartition) {
	rank := func(part *cluster.QueuePartition) string {
		if part.Partition == cluster.DefaultPartition {
			return ""
		}
		return part.Partition
	}
	slices.SortFunc(parts, func(a, b cluster.QueuePartition) int { return cmp.Compare(rank(&a), rank(&b)) })
}
