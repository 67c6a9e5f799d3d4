package status

import (
	"math"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// limit is a value that only some schedulers and queues have. One that is not known is left out.
type limit struct{ Name, Value string }

func resourceLimits(queue *cluster.Queue, part *cluster.QueuePartition, position int, unit resource.Unit) []limit {
	var limits []limit
	add := func(name string, amounts resource.Vector) {
		if value := amountOf(amounts, position, unit); value.Known {
			limits = append(limits, limit{name, value.String()})
		}
	}
	add("Fair share", part.FairShare)
	add("Minimum", part.MinShare)
	add("AMs use", part.AMUsed)
	add("AM limit", part.AMLimit)
	// Hadoop's word for no limit is the largest number.
	add("Container limit", queue.Settings.MaximumAllocation.Map(func(_ int, size int64) int64 {
		if size == math.MaxInt64 {
			return resource.Unknown
		}
		return size
	}))
	return limits
}

// queueLimits lists those that hold on all partitions.
func queueLimits(queue *cluster.Queue) []limit {
	var limits []limit
	count := func(name string, value cluster.Optional[int64]) {
		if value.Known {
			limits = append(limits, limit{name, strconv.FormatInt(value.Value, 10)})
		}
	}
	settings := queue.Settings
	count("Applications", queue.MaxApplications)
	count("Applications of one user", queue.MaxApplicationsPerUser)
	count("Running applications", settings.MaxRunningApplications)
	if factor := settings.UserLimitFactor; factor.Known {
		text := strconv.FormatFloat(factor.Value, 'f', -1, 32)
		if factor.Value < 0 {
			text = "no limit"
		}
		limits = append(limits, limit{"User limit factor", text})
	}
	if percent := settings.MinimumUserLimitPercent; percent.Known {
		limits = append(limits, limit{"Minimum user limit", strconv.FormatFloat(percent.Value, 'f', -1, 32) + "%"})
	}
	if len(settings.Labels) > 0 {
		limits = append(limits, limit{"Accessible labels", strings.Join(settings.Labels, ", ")})
	}
	if settings.DefaultLabel != "" {
		limits = append(limits, limit{"Default label", settings.DefaultLabel})
	}
	return limits
}
