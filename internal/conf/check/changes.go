package check

import (
	"math"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
)

// changedSettings compares the settings that a ResourceManager publishes and that no amount shows.
func changedSettings(next *capacityconf.Config, today *cluster.Snapshot) (changes []capacityconf.Change) {
	for live := range today.Root.All() {
		q := next.Queue(live.Path)
		if q == nil || live.AutoCreated || q.Leaf != live.Leaf {
			continue
		}
		note := func(name, before, after string) {
			changes = append(changes, capacityconf.Change{Key: capacity.Prefix + q.Path + "." + name, Today: before, New: after})
		}
		if live.State == "running" && q.Stopped {
			note("state", "RUNNING", "STOPPED")
		} else if live.State != "running" && live.State != "" && !q.Stopped {
			note("state", strings.ToUpper(live.State), "RUNNING")
		}
		if !q.Leaf {
			continue
		}
		compare := func(name string, before cluster.Optional[float64], after float32) {
			if before.Known && math.Abs(before.Value-float64(after)) > 1e-5*math.Abs(before.Value) {
				note(name, formatSetting(before.Value), formatSetting(float64(after)))
			}
		}
		compare("user-limit-factor", live.Settings.UserLimitFactor, q.UserLimitFactor)
		compare("minimum-user-limit-percent", live.Settings.MinimumUserLimitPercent, q.MinimumUserLimitPercent)
		if own := live.Partition(cluster.DefaultPartition); own != nil {
			share := own.Settings.MaxAMPercent
			share.Value /= 100
			compare("maximum-am-resource-percent", share, q.Capacities[cluster.DefaultPartition].MaxAMShare)
		}
	}
	return changes
}

func formatSetting(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }
