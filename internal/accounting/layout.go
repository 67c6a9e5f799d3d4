package accounting

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// anyLabel stands for all labels in a queue's accessible-node-labels.
const anyLabel = "*"

// layout tells where usage that no reading saw can have been. It implements tracker.Layout.
type layout struct {
	snapshot *cluster.Snapshot
	leaves   map[string]*cluster.Queue
	// emptySince has, for each partition without nodes, the first of the readings in a row that showed it so.
	emptySince map[string]time.Time
}

// update takes the next reading. Unless that follows the one before without a break, nodes may have come and gone.
func (l *layout) update(snapshot *cluster.Snapshot, now time.Time, follows bool) {
	before := l.emptySince
	*l = layout{snapshot, leavesByPath(snapshot), map[string]time.Time{}}
	for _, partition := range snapshot.Partitions {
		if memory, known := partition.Capacity.At(resource.Memory); !known || memory > 0 {
			continue
		}
		l.emptySince[partition.Name] = now
		if since, was := before[partition.Name]; was && follows && since.Before(now) {
			l.emptySince[partition.Name] = since
		}
	}
}

// release lets go of the snapshot, which would otherwise stay in memory while the next is built.
func (l *layout) release() { l.snapshot, l.leaves = nil, nil }

// Only names the only partition on which an application can have had a resource since a time, or none.
func (l *layout) Only(account *cluster.Account, name string, since time.Time) (only string) {
	if len(l.snapshot.Partitions) == 1 {
		return l.snapshot.Partitions[0].Name
	}
	position, _ := l.snapshot.Types.Index(name)
	for i := range l.snapshot.Partitions {
		if partition := &l.snapshot.Partitions[i]; l.mayHave(partition, position, since) && mayRunOn(l.leaves[account.Queue], partition) {
			if only != "" {
				return ""
			}
			only = partition.Name
		}
	}
	return only
}

// Asked names the partition of an application's label expression, if that can have had a resource.
// The master can have a label of its own, and then its memory and vcores cannot be told from the workers'.
func (l *layout) Asked(account *cluster.Account, name string, since time.Time) string {
	position, _ := l.snapshot.Types.Index(name)
	partition := l.snapshot.Partition(account.Label)
	if partition == nil || !l.mayHave(partition, position, since) {
		return ""
	}
	if master := l.snapshot.Node(account.AMNode); position < resource.FirstCustom && master != nil && master.Partition != account.Label {
		return ""
	}
	return account.Label
}

// mayHave allows that a partition had any resource before it lost its last node.
func (l *layout) mayHave(partition *cluster.Partition, position int, since time.Time) bool {
	if emptySince, empty := l.emptySince[partition.Name]; empty {
		// The default partition exists even where every node has a label.
		return !emptySince.Before(since) && (partition.Name != cluster.DefaultPartition || position < resource.FirstCustom)
	}
	amount, known := partition.Capacity.At(position)
	return !known || amount > 0
}

// mayRunOn allows that any queue borrows a partition that is not exclusive, and that a deleted leaf ran anywhere.
func mayRunOn(leaf *cluster.Queue, partition *cluster.Partition) bool {
	if leaf == nil || !partition.Exclusive.Value {
		return true
	}
	labels := leaf.Settings.Labels
	if partition.Name != cluster.DefaultPartition && !slices.Contains(labels, anyLabel) && !slices.Contains(labels, partition.Name) {
		return false
	}
	// A maximum of 0 starts nothing. Without nodes, every maximum is 0.
	own := leaf.Partition(partition.Name)
	return own == nil || own.Settings.MaxCapacity != cluster.Some(0.0) || !own.Max.IsZero() || partition.Capacity.IsZero()
}
