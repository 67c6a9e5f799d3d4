package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const otherChangesUnchecked = "Changes to other settings, such as ACLs, mappings and a user's limits. The ResourceManager does not show its file."

// comparison gathers the changes to one queue. Each key is the end of one, after the queue's path.
type comparison struct {
	config  *capacityconf.Config
	next    *capacity.Queue
	live    *cluster.Queue
	changes []capacityconf.Change
}

// changedSettings compares the settings that a ResourceManager publishes and that no amount shows.
func changedSettings(next *capacityconf.Config, today *cluster.Snapshot) (changes []capacityconf.Change) {
	// Hadoop 3.4 added max-parallel-apps to its reply along with the capacity vectors.
	own := today.Root.Partition(cluster.DefaultPartition)
	publishesAppLimits := own != nil && own.Settings.Vector != ""
	inheritable := map[string][]capacityconf.Change{}
	for live := range today.Root.All() {
		q := next.Queue(live.Path)
		if q == nil || live.AutoCreated || q.Leaf != live.Leaf {
			continue
		}
		c := comparison{config: next, next: q, live: live}
		c.compareInherited()
		if inheritable[q.Path] = slices.Clone(c.changes); q.Parent != nil {
			c.changes = slices.DeleteFunc(c.changes, func(change capacityconf.Change) bool { return slices.Contains(inheritable[q.Parent.Path], change) })
		}
		c.compareState()
		if publishesAppLimits {
			c.compareAppLimit()
		}
		if q.Leaf {
			c.compareLeaf()
		}
		for _, change := range c.changes {
			change.Key = capacity.Prefix + q.Path + "." + change.Key
			changes = append(changes, change)
		}
	}
	return changes
}

func (c *comparison) text(name, before, after string) {
	if before != after {
		c.changes = append(c.changes, capacityconf.Change{Key: name, Today: before, New: after})
	}
}

func (c *comparison) number(name string, before cluster.Optional[float64], after float32) {
	if before.Known && math.Abs(before.Value-float64(after)) > 1e-5*math.Abs(before.Value) {
		c.text(name, strconv.FormatFloat(before.Value, 'g', 6, 64), strconv.FormatFloat(float64(after), 'g', 6, 64))
	}
}

func (c *comparison) compareState() {
	if c.live.State == "running" && c.next.Stopped {
		c.text("state", "RUNNING", "STOPPED")
	} else if c.live.State != "running" && c.live.State != "" && !c.next.Stopped {
		c.text("state", strings.ToUpper(c.live.State), "RUNNING")
	}
}

// compareInherited has the settings that are listed only for the highest queue that changes.
func (c *comparison) compareInherited() {
	list := func(labels []string) string {
		return cmp.Or(hadoopconf.Trim(strings.Join(slices.Sorted(slices.Values(labels)), ",")), "(none)")
	}
	if c.next.Parent != nil {
		c.text(capacity.LabelsSetting, list(c.live.Settings.Labels), list(c.next.Labels))
	}
	// Preemption is switched on in yarn-site.xml.
	if c.live.Preemptable.Known && c.config.Preemption.Enabled {
		c.text("disable_preemption", strconv.FormatBool(!c.live.Preemptable.Value), strconv.FormatBool(!c.next.Preemptable))
	}
}

func (c *comparison) compareAppLimit() {
	set := hadoopconf.FirstSet(c.config.Setting(c.next, limits.MaxParallelApps), c.config.Lookup(capacity.Prefix+limits.MaxParallelApps))
	var before, after string
	if limit := c.live.Settings.MaxRunningApplications; limit.Known {
		before = strconv.FormatInt(limit.Value, 10)
	}
	if limit, err := strconv.ParseInt(hadoopconf.Trim(set.Value), 10, 32); err == nil && limit != math.MaxInt32 {
		after = strconv.FormatInt(limit, 10)
	}
	c.text(limits.MaxParallelApps, before, after)
}

func (c *comparison) compareLeaf() {
	today := c.live.Settings
	c.number(limits.UserLimitFactor, today.UserLimitFactor, c.next.UserLimitFactor)
	c.number(limits.MinimumUserLimitPercent, today.MinimumUserLimitPercent, c.next.MinimumUserLimitPercent)
	for _, part := range c.live.Partitions {
		if next, share := c.next.Capacities[part.Partition], part.Settings.MaxAMPercent; next != nil && !part.Max.IsZero() {
			share.Value /= 100
			c.number(capacity.PartitionKey(part.Partition, limits.MaximumAMResourcePercent), share, next.MaxAMShare)
		}
	}
	if limit := c.live.MaxApplications; limit.Known && c.next.MaxApplications >= 0 {
		c.text("maximum-applications", strconv.FormatInt(limit.Value, 10), strconv.FormatInt(c.next.MaxApplications, 10))
	}
	c.text("default-node-label-expression", today.DefaultLabel, strings.TrimPrefix(c.next.DefaultPartition, cluster.DefaultPartition))
	// A class of the site's own is published by another name.
	ordering := cmp.Or(hadoopconf.Trim(c.config.Setting(c.next, "ordering-policy").Value), "fifo")
	if named := []string{"fifo", "fair"}; slices.Contains(named, today.Ordering) && slices.Contains(named, ordering) {
		c.text("ordering-policy", today.Ordering, ordering)
	}
}
