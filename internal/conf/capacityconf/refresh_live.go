package capacityconf

import (
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// AsRefreshOf returns the configuration as it would be once a live ResourceManager had refreshed its queues from it.
// That one's files cannot be read, so its queues stand for them. If Hadoop would refuse the change, the error is a
// RefusedError. The receiver stays as it is.
func (c *Config) AsRefreshOf(live *cluster.Snapshot) (*Config, error) {
	next := c.Clone()
	next.reader = next.reader.apart()
	if err := next.replace(next.queueOfLive(nil, live.Root, live.Types)); err != nil {
		return nil, err
	}
	return next, nil
}

// queueOfLive fills in what a refresh looks at in the queues before it.
func (c *Config) queueOfLive(parent *capacity.Queue, live *cluster.Queue, types resource.Types) *capacity.Queue {
	q := newQueue(parent, live.Path[strings.LastIndexByte(live.Path, '.')+1:])
	q.Leaf, q.AutoCreated, q.Stopped = live.Leaf, live.AutoCreated, live.State == "stopped"
	q.MaximumAllocation = slices.Repeat(resource.Vector{resource.Unknown}, len(c.Types))
	after := c.queues[q.Path]
	// What is under a reservable queue is the reservation system's, and in no file.
	if after == nil && parent != nil && c.queues[parent.Path] != nil && c.queues[parent.Path].Reservable {
		q.AutoCreated = true
	}
	for i, kind := range c.Types {
		// Without yarn-site.xml, a limit that no queue sets is a default that stands in for the cluster's own.
		if after != nil && after.MaximumAllocation[i] == c.MaximumAllocation[i] && !c.site.Has(hadoopconf.YarnSiteFile) {
			continue
		}
		position, declared := types.Index(kind.Name)
		if amount, known := live.Settings.MaximumAllocation.At(position); declared && known {
			q.MaximumAllocation[i] = resource.Express(amount, types[position].Unit, kind.Unit)
		}
	}
	for _, child := range live.Children {
		q.Children = append(q.Children, c.queueOfLive(q, child, types))
		if child.Settings.LegacyTemplate {
			q.Creation = capacity.LegacyCreation
		}
	}
	// Only its children show how a parent creates queues, so without any it is taken to be unchanged.
	if after != nil && len(live.Children) == 0 {
		q.Creation = after.Creation
	}
	return q
}
