package capacity

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	// Prefix starts every key of the Capacity Scheduler.
	Prefix = "yarn.scheduler.capacity."
	// LabelsSetting lists a queue's labels, and starts the keys of its settings on one of them.
	LabelsSetting = "accessible-node-labels"
)

// PartitionKey is the end of the key for a queue's setting on a partition.
func PartitionKey(partition, setting string) string {
	if partition == cluster.DefaultPartition {
		return setting
	}
	return LabelsSetting + "." + partition + "." + setting
}

// PartitionName names a partition in a sentence.
func PartitionName(partition string) string {
	if partition == cluster.DefaultPartition {
		return "the default partition"
	}
	return "partition " + partition
}
