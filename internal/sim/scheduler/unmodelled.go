package scheduler

import (
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const preemptionPrefix = "yarn.resourcemanager.monitor.capacity.preemption."

// ignored is a setting that changes what Hadoop does and nothing here. docs/reference/embedded-scheduler.md lists them all.
type ignored struct {
	// key is the full key for the cluster, and the part after the path for a queue.
	key string
	// harmless are the values with which Hadoop does what is modelled.
	harmless []string
}

func ignoredForCluster() []ignored {
	off := []string{"false"}
	return []ignored{
		{capacity.Prefix + "queue-mappings", nil},
		{capacity.Prefix + "mapping-rule-json", nil},
		{capacity.Prefix + "mapping-rule-json-file", nil},
		{capacity.Prefix + "reservations-continue-look-all-nodes", []string{"true"}},
		{capacity.Prefix + "per-node-heartbeat.maximum-offswitch-assignments", []string{"1"}},
		{capacity.Prefix + "schedule-asynchronously.enable", off},
		{capacity.Prefix + "multi-node-placement-enabled", off},
		{capacity.Prefix + "lazy-preemption-enabled", off},
		{capacity.Prefix + "ordering-policy.priority-utilization.underutilized-preemption.enabled", off},
		{preemptionPrefix + "intra-queue-preemption.enabled", off},
		{preemptionPrefix + "select_based_on_reserved_containers", off},
		{preemptionPrefix + "additional_res_balance_based_on_reserved_containers", off},
		{preemptionPrefix + "preemption-to-balance-queue-after-satisfied.enabled", off},
		{preemptionPrefix + "conservative-drf", off},
		{"yarn.scheduler.configuration.store.class", []string{"file"}},
		{"yarn.resourcemanager.reservation-system.enable", off},
		{"yarn.resourcemanager.opportunistic-container-allocation.enabled", off},
		{"yarn.resourcemanager.node-labels.am.default-node-label-expression", nil},
		{"yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation", off},
		{"yarn.node-labels.exclusive-enforced-partitions", nil},
		{"yarn.acl.enable", off},
	}
}

func ignoredForQueues() []ignored {
	return []ignored{
		{"ordering-policy", []string{"fifo", "fair", "utilization"}},
		{"ordering-policy.fair.enable-size-based-weight", []string{"false"}},
		{"priority", []string{"0"}},
		{"maximum-application-lifetime", []string{"-1", "0"}},
		{"default-application-lifetime", []string{"-1", "0"}},
		{"reservable", []string{"false"}},
	}
}

// hasNoEffect reports whether a key that nothing has read makes no difference to a scenario, or only
// refines a setting that has a warning of its own. Scenarios name no hosts or racks, and no priorities.
func hasNoEffect(key string) bool {
	return slices.ContainsFunc([]string{
		"acl_", "locality", "application-priority", "per-node-heartbeat.", "queue-mappings-override",
		"mapping-rule-format",
		"application.fail-fast", "workflow-priority-mappings", "schedule-asynchronously.", "multi-node-sorting",
		"intra-queue-preemption.",
		"yarn.scheduler.configuration.",
	}, func(part string) bool { return strings.Contains(key, part) })
}

// warnOfUnmodelled also names every key about scheduling that is not known at all, since that may be a newer release's.
func (s *Scheduler) warnOfUnmodelled() {
	known := map[string]bool{}
	warn := func(p hadoopconf.Property, harmless ...string) {
		known[p.Key] = true
		value := strings.ToLower(strings.TrimSpace(p.Value))
		if value != "" && !slices.Contains(harmless, value) && !s.warned[p.Key] && s.options.Unmodelled != nil {
			s.warned[p.Key] = true
			s.options.Unmodelled(p)
		}
	}
	for _, setting := range ignoredForCluster() {
		warn(s.config.Lookup(setting.key), setting.harmless...)
	}
	forQueues := ignoredForQueues()
	for q := range s.config.Root.All() {
		known[s.config.Setting(q, limits.MaxParallelApps).Key] = true
		for _, setting := range forQueues {
			warn(s.config.Setting(q, setting.key), setting.harmless...)
		}
	}
	for _, p := range s.config.Unread() {
		if !known[p.Key] && !hasNoEffect(p.Key) && !isParallelLimit(p.Key) {
			warn(p)
		}
	}
}
