package check

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// checkDefaultQueue warns if a job that names no queue has nowhere to go. Hadoop looks for a leaf of that short name,
// and does not auto-create one.
func (r *review) checkDefaultQueue() {
	var named []*capacity.Queue
	for q := range r.config.Root.All() {
		if q.Name == "default" {
			named = append(named, q)
		}
	}
	if r.config.HasMappings() || len(named) == 1 && named[0].Leaf {
		return
	}
	cause := "There is no default queue"
	if len(named) > 1 {
		cause = "Several queues are named default"
	} else if len(named) == 1 {
		cause = named[0].Path + " is a parent"
	}
	r.warn(r.config.Root.Declared, "no-default-queue", cause+", and there is no mapping, so a job that names no queue is rejected.",
		"Unless every job names its queue, have one leaf named default, or map users to leaves with "+
			capacity.Prefix+"queue-mappings.")
}

// checkNodeSizes follows ResourceTrackerService.registerNodeManager, under any scheduler.
func (r *review) checkNodeSizes(nodes *Nodes) {
	for position, keys := range [resource.FirstCustom]struct{ node, minimum, unit string }{
		{"yarn.nodemanager.resource.memory-mb", hadoopconf.MinimumMemoryKey, "MiB"},
		{"yarn.nodemanager.resource.cpu-vcores", hadoopconf.MinimumVCoresKey, "vcores"},
	} {
		minimum := r.config.MinimumAllocation[position]
		warn := func(at hadoopconf.Property, node string, amount int64) {
			c := cause{"node-too-small", at.Key}
			if amount >= 0 && amount < minimum && !r.warnings.count(c, func() string { return node }) {
				r.warnings.add(c, at, fmt.Sprintf("%s has %d %s, less than the minimum allocation of %d, so the "+
					"ResourceManager refuses to register it.", node, amount, keys.unit, minimum),
					"Give the node more, or lower "+keys.minimum+".")
			}
		}
		if amount, known := r.config.NodeAmounts.At(position); known {
			warn(r.config.Lookup(keys.node), "A node with these files", amount)
		}
		if nodes == nil {
			continue
		}
		for _, node := range nodes.each {
			if amount, known := node.size.At(position); known {
				warn(r.config.Lookup(keys.minimum), "Node "+node.name, amount)
			}
		}
	}
}
