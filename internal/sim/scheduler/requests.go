package scheduler

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
)

func (app *application) exportRequests() cluster.Optional[[]cluster.Request] {
	var requests []cluster.Request
	for _, a := range app.asks {
		if a.outstanding > 0 {
			requests = append(requests, cluster.Request{
				Partition: a.partition.name, Size: a.size.Export(), Containers: a.outstanding, Priority: int64(a.priority),
			})
		}
	}
	return cluster.Some(requests)
}

// exportSettings adds to what a snapshot has of a queue what a ResourceManager publishes of its configuration.
func (q *queue) exportSettings(out *cluster.Queue) {
	settings := q.settings
	out.Settings.MaximumAllocation, out.Settings.Labels = settings.MaximumAllocation, settings.Labels
	out.Settings.LegacyTemplate = settings.FromLegacyTemplate()
	if settings.DefaultPartition != cluster.DefaultPartition {
		out.Settings.DefaultLabel = settings.DefaultPartition
	}
	if settings.Leaf {
		out.Settings.UserLimitFactor = cluster.Some(float64(settings.UserLimitFactor))
		out.Settings.MinimumUserLimitPercent = cluster.Some(float64(settings.MinimumUserLimitPercent))
	}
	for i := range out.Partitions {
		if keys := settings.Capacities[out.Partitions[i].Partition]; keys != nil {
			out.Partitions[i].Settings = exportPartitionSettings(keys)
		}
	}
}

func exportPartitionSettings(keys *capacity.PartitionSetting) cluster.PartitionSettings {
	percent := func(fraction float32) cluster.Optional[float64] { return cluster.Some(float64(fraction * 100)) }
	out := cluster.PartitionSettings{
		Capacity: percent(keys.Fraction), MaxCapacity: percent(keys.MaxFraction), MaxAMPercent: percent(keys.MaxAMShare),
	}
	if keys.Weight >= 0 {
		out.Weight = cluster.Some(float64(keys.Weight))
	}
	if keys.Amounts != nil {
		out.Amounts = keys.Amounts.Values
	}
	if keys.MaxAmounts != nil {
		out.MaxAmounts = keys.MaxAmounts.Values
	}
	return out
}
