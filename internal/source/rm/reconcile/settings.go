package reconcile

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func (t *tree) queueSettings(listed *reply.Queue) cluster.QueueSettings {
	settings := listed.Settings
	settings.MaximumAllocation, settings.Policy = t.translate(settings.MaximumAllocation), listed.Policy
	if t.snapshot.Scheduler == cluster.Fair {
		settings.MaxRunningApplications = listed.MaxApplications
	}
	settings.MaxRunningApplications = limit(settings.MaxRunningApplications)
	return settings
}

// partitionSettings drops the values by which Hadoop marks a mode that is not in use.
func (t *tree) partitionSettings(settings cluster.PartitionSettings) cluster.PartitionSettings {
	if settings.Weight.Value < 0 {
		settings.Weight = cluster.Optional[float64]{}
	}
	settings.Amounts, settings.MaxAmounts = t.configuredAmounts(settings.Amounts), t.configuredAmounts(settings.MaxAmounts)
	return settings
}

func (t *tree) configuredAmounts(amounts resource.Vector) resource.Vector {
	if !amounts.Any(positive) {
		return nil
	}
	return t.translate(amounts)
}
