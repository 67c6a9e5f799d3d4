package capacityconf

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// checkGlobalSettings validates the keys for all queues that have no field in Config.
func (c *Config) checkGlobalSettings() {
	r := c.reader.unnoted()
	for _, name := range [...]string{
		"node-locality-delay", "rack-locality-additional-delay", limits.MaxParallelApps,
		"per-node-heartbeat.maximum-offswitch-assignments", "per-node-heartbeat.maximum-container-assignments",
	} {
		r.Integer(r.Read(capacity.Prefix+name), 0, 32)
	}
	const async = capacity.Prefix + "schedule-asynchronously."
	if r.Boolean(r.Read(async+"enable"), false) {
		r.Integer(r.Read(async+"scheduling-interval-ms"), 0, 64)
		r.Integer(r.Read(async+"maximum-threads"), 0, 32)
		r.Integer(r.Read(async+"maximum-pending-backlogs"), 0, 32)
	}
	const activities = "yarn.resourcemanager.activities-manager."
	for _, name := range [...]string{"cleanup-interval-ms", "scheduler-activities.ttl-ms", "app-activities.ttl-ms"} {
		r.Integer(r.Read(activities+name), 0, 64)
	}
	r.Integer(r.Read(activities+"app-activities.max-queue-length"), 0, 32)
	r.Integer(r.Read(maxPriorityKey), 0, 32)
	c.checkRedeclaredTypes(r)
	r.checkMultiNodePolicies()
	r.checkWorkflowPriorities()
	c.checkPlacementRules(r)
}

// checkOtherSettings validates a queue's keys that have no field in Queue.
func (c *Config) checkOtherSettings(r reader, q *capacity.Queue) {
	if q.Parent != nil {
		q.MaxLifetime, q.UserWeights = q.Parent.MaxLifetime, q.Parent.UserWeights
	}
	r.Integer(r.setting(q, "priority"), 0, 32)
	r.PlainInteger(r.setting(q, limits.MaxParallelApps), 0, 32)
	if q.Leaf && !q.Reservable {
		r.Integer(r.setting(q, "default-application-priority"), 0, 32)
		r.checkPriorityACL(r.setting(q, "acl_application_max_priority"))
	} else {
		r.flexibleDepth(q)
	}
	if q.Creation == capacity.LegacyCreation {
		r.checkClass(r.setting(q, legacyPrefix+"management-policy"),
			capacityPackage+"queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy")
	}
	if p := r.settingOrGlobal(q, "multi-node-sorting.policy"); p.IsSet() {
		r.checkMultiNodeClass(p, hadoopconf.Trim(p.Value))
	}
	r.checkOrdering(q)
	r.checkLifetimes(q)
	c.checkUserWeights(r, q)
}

func (r reader) checkLifetimes(q *capacity.Queue) {
	if limit := r.Integer(r.setting(q, "maximum-application-lifetime"), -1, 64); limit >= 0 {
		q.MaxLifetime = limit
	}
	p := r.setting(q, "default-application-lifetime")
	if lifetime, limit := r.Integer(p, -1, 64), q.MaxLifetime; q.Parent != nil && limit > 0 && lifetime > limit {
		r.Refuse(p, "bad-value", fmt.Sprintf("The default lifetime is above the maximum of %d seconds.", limit),
			"Lower it, or raise maximum-application-lifetime.")
	}
}

func (c *Config) checkUserWeights(r reader, q *capacity.Queue) {
	if own := c.userWeights[q.Path]; len(own) > 0 {
		weights := map[string]hadoopconf.Property{}
		maps.Copy(weights, q.UserWeights)
		for _, p := range own {
			p = r.Read(p.Key)
			r.Float(p, 1)
			weights[strings.TrimPrefix(p.Key, capacity.Prefix+q.Path)] = p
		}
		q.UserWeights = weights
	}
	if !q.Leaf || q.Reservable {
		return
	}
	limit := 100 / min(100, q.MinimumUserLimitPercent)
	for _, user := range slices.Sorted(maps.Keys(q.UserWeights)) {
		p := q.UserWeights[user]
		if weight := r.Float(p, 1); weight < 0 || weight > limit {
			r.Refuse(p, "bad-value", fmt.Sprintf("In %s a user's weight must be from 0 to %v.", q.Path, limit),
				"Change the weight, or lower minimum-user-limit-percent.")
		}
	}
}
