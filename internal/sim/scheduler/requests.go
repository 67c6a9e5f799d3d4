package scheduler

import (
	"context"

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

// FindApplication is a cluster.Finder. Of an application that has ended, nothing but its number is kept.
func (s *Scheduler) FindApplication(_ context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	for _, live := range snapshot.Applications.Value {
		if live.ID == id {
			return cluster.Report{Application: live}, nil
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	parsed, _ := cluster.ParseApplicationID(id)
	number := parsed.Number()
	if parsed.Epoch() != s.epoch() || number < 1 || number > s.submissions {
		return cluster.Report{}, cluster.ErrNoApplication
	}
	report := cluster.Report{Application: cluster.Application{ID: id, State: "finished"}}
	for _, app := range s.applications {
		if app.number == number {
			report.State = "submitted" // It is younger than the snapshot.
		}
	}
	return report, nil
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

// FindApplication is the scheduler's.
func (r *RealTime) FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	return r.scheduler.FindApplication(ctx, snapshot, id)
}
