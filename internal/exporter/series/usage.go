package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

// usageResource is one resource of what a user or an application has on one partition.
type usageResource struct {
	resourceAt
	*cluster.Usage
}

func eachUsage(s *scrape, owner, queue string, usages []cluster.Usage, emit emitter[usageResource]) {
	for i := range usages {
		for _, r := range s.resources {
			if s.Involves(&usages[i], r.position) {
				emit(usageResource{r, &usages[i]}, labelValues{owner, queue, usages[i].Partition, r.Name})
			}
		}
	}
}

func usageRows(owner, source string) []row[usageResource] {
	return []row[usageResource]{
		metric.Gauge("yarn_"+owner+"_allocated_resources",
			"Resources held by the "+owner+"'s containers.",
			source,
			func(r usageResource) value { return r.in(r.Allocated) }),
		metric.Gauge("yarn_"+owner+"_reserved_resources",
			"Resources set aside on nodes for the "+owner+".",
			source,
			func(r usageResource) value { return r.in(r.Reserved) }),
		metric.Gauge("yarn_"+owner+"_pending_resources",
			"Resources that the "+owner+" has asked for and not got. Includes what is reserved.",
			source,
			func(r usageResource) value { return r.in(r.Pending) }),
	}
}
