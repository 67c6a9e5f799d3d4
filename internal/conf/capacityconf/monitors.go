package capacityconf

import (
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const (
	// MonitorsKey switches the scheduling monitors on, and so preemption.
	MonitorsKey = "yarn.resourcemanager.scheduler.monitor.enable"
	// PoliciesKey lists the monitors.
	PoliciesKey      = "yarn.resourcemanager.scheduler.monitor.policies"
	preemptionPrefix = "yarn.resourcemanager.monitor.capacity.preemption."

	preemptionPolicy = managerPackage + "monitor.capacity.ProportionalCapacityPreemptionPolicy"
	invariants       = managerPackage + "monitor.invariants."
)

// capacityMonitors has the key of the interval for each monitor that needs the Capacity Scheduler.
func capacityMonitors() map[string]string {
	return map[string]string{
		preemptionPolicy: preemptionPrefix + "monitoring_interval",
		capacityPackage + "QueueManagementDynamicEditPolicy": "yarn.resourcemanager.monitor.capacity." +
			"queue-management.monitoring-interval",
		capacityPackage + "QueueConfigurationAutoRefreshPolicy": capacity.Prefix + "queue.auto.refresh.monitoring-interval",
		capacityPackage + "AutoCreatedQueueDeletionPolicy":      capacity.Prefix + flexiblePrefix + "queue-expiration-time",
	}
}

// readMonitors follows SchedulingMonitorManager.updateSchedulingMonitors, which does not see capacity-scheduler.xml.
// The monitors themselves do.
func (c *Config) readMonitors(site reader) {
	enabled, policies := site.Read(MonitorsKey), site.Read(PoliciesKey)
	var classes []string
	if site.Boolean(enabled, false) {
		classes = hadoopconf.TrimmedList(policies.Value)
		if !policies.IsSet() {
			classes = []string{preemptionPolicy}
		}
	}
	for _, class := range classes {
		interval, needsCapacity := capacityMonitors()[class]
		switch {
		case needsCapacity && c.Scheduler != cluster.Capacity:
			site.Refuse(enabled, "wrong-scheduler",
				"The monitor "+class[strings.LastIndex(class, ".")+1:]+" runs only with the Capacity Scheduler.",
				"Set this key to false. The Fair Scheduler preempts with yarn.scheduler.fair.preemption.")
		case needsCapacity:
			c.reader.unnoted().positive(c.reader.unnoted().Read(interval), 64)
		case class == invariants+"MetricsInvariantChecker" || class == invariants+"ReservationInvariantsChecker":
			site.Skip("The settings of the monitor " + class + ".")
		default:
			policies.Value = class
			site.UnknownClass(policies, preemptionPolicy)
		}
	}
	if c.Scheduler == cluster.Capacity {
		c.readPreemption(slices.ContainsFunc(classes,
			func(class string) bool { return strings.Contains(class, "ProportionalCapacityPreemptionPolicy") }))
	}
}

// readPreemption follows ProportionalCapacityPreemptionPolicy.updateConfigIfNeeded.
func (c *Config) readPreemption(enabled bool) {
	r := c.reader
	if !enabled {
		// Hadoop does not read the monitor's settings then, so it refuses none of them.
		r = r.apart()
	}
	setting := func(name string) hadoopconf.Property { return r.Read(preemptionPrefix + name) }
	c.Preemption = capacity.Preemption{
		Enabled:             enabled,
		ObserveOnly:         r.Boolean(setting("observe_only"), false),
		Interval:            time.Duration(r.Integer(setting("monitoring_interval"), 3000, 64)) * time.Millisecond,
		WaitBeforeKill:      time.Duration(r.Integer(setting("max_wait_before_kill"), 15000, 64)) * time.Millisecond,
		TotalPerRound:       r.Float(setting("total_preemption_per_round"), 0.1),
		IgnoredOverCapacity: r.Real(setting("max_ignored_over_capacity"), 0.1, 64),
		NaturalTermination:  r.Real(setting("natural_termination_factor"), 0.2, 64),
	}

	r = r.unnoted()
	r.Float(setting("intra-queue-preemption.max-allowable-limit"), 0)
	r.Float(setting("intra-queue-preemption.minimum-threshold"), 0)
	r.Integer(setting("preemption-to-balance-queue-after-satisfied.max-wait-before-kill"), 0, 64)
	order := setting("intra-queue-preemption.preemption-order-policy")
	if order.IsSet() && !slices.Contains([]string{"userlimit_first", "priority_first"}, strings.ToLower(order.Value)) {
		r.Refuse(order, "bad-value", "Hadoop has no such order.",
			"Write userlimit_first or priority_first, with no space around it.")
	}
	const byPriority = capacity.Prefix + "ordering-policy.priority-utilization.underutilized-preemption."
	if r.Boolean(r.Read(byPriority+"enabled"), false) {
		r.Integer(r.Read(byPriority+"reserved-container-delay-ms"), 0, 64)
	}
}
