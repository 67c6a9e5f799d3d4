package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// blockedByFullCluster reports whether Fair blames the AM limit for an AM that the cluster has no room for.
func blockedByFullCluster(amSize [resource.FirstCustom]int64, path string, snapshot *cluster.Snapshot) bool {
	if snapshot.Scheduler != cluster.Fair {
		return false
	}
	leaf := snapshot.Root.Find(path)
	if leaf == nil {
		return false
	}
	own, root := leaf.Partition(cluster.DefaultPartition), snapshot.Root.Partition(cluster.DefaultPartition)
	free := snapshot.Partition(cluster.DefaultPartition).Capacity.Sub(root.Allocated)
	return limits.FairLeaf{FairShare: own.FairShare, Free: free}.LacksRoomForAM(amSize[:], own.AMUsed, own.AMLimit)
}
