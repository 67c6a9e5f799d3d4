package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// blockedByFullCluster reports whether Fair blames the AM limit for an AM that the cluster has no room for.
// Where a leaf's fair share of a resource is 0, as of vcores under the default policy, FSLeafQueue.computeMaxAMResource
// takes the limit from what is free. No maxAMShare helps then.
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
	full := false
	for position, size := range amSize {
		share, _ := own.FairShare.At(position)
		used, _ := own.AMUsed.At(position)
		if limit, known := own.AMLimit.At(position); share > 0 && known && used+size > limit {
			return false
		}
		left, known := free.At(position)
		full = full || share == 0 && known && size > left
	}
	return full
}
