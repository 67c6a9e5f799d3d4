package condition

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// IdleDevice is a held GPU that is not at work.
type IdleDevice struct {
	Owner
	// UUID is empty where Hadoop does not say which of the node's devices it is.
	Node, UUID, Partition, Application string
	// HolderAge tells an application that has sat on the device from one that has just come.
	HolderAge cluster.Optional[time.Duration]
}

func (j *judge) judgeGPUs() {
	if len(j.GPUNodes.Value) == 0 {
		return
	}
	idle := func(l *leaf, use cluster.GPUUse) bool {
		return l != nil && l.alerts.IdleGPUs && use.Utilized < float64(use.Measured)*l.alerts.IdleGPUBelow
	}
	uses := cluster.SumGPUUse(j.Snapshot, func(a *cluster.Application) []string { return []string{a.Queue} })
	for queue := range j.Root.Leaves() {
		for _, partition := range j.Partitions {
			l, use := j.leaves[queue.Path], uses[cluster.GPUHolder[string]{Key: queue.Path, Partition: partition.Name}]
			if idle(l, use) {
				j.add(IdleGPUs, l.owner, partition.Name, float64(use.Measured))
			}
		}
	}
	applications := j.ApplicationsByID()
	for _, node := range j.GPUNodes.Value {
		for held := range node.Held {
			if holder := applications[held.Application]; holder != nil && idle(j.leaves[holder.Queue], held.Use) {
				owner := j.leaves[holder.Queue].owner
				j.IdleDevices = append(j.IdleDevices, IdleDevice{owner, node.ID, held.UUID, node.Partition, holder.ID, holder.Age})
			}
		}
	}
}
