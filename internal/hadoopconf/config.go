// Package hadoopconf reads Hadoop's XML configuration as a ResourceManager of release 3.4.2 does:
// resource types, allocation limits, the Capacity Scheduler's queues, and the address of the web service.
package hadoopconf

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// Prefix starts every key of the Capacity Scheduler.
	Prefix = "yarn.scheduler.capacity."
	// SchedulerKey chooses the scheduler.
	SchedulerKey     = "yarn.resourcemanager.scheduler.class"
	monitorsKey      = "yarn.resourcemanager.scheduler.monitor.enable"
	policiesKey      = "yarn.resourcemanager.scheduler.monitor.policies"
	preemptionPrefix = "yarn.resourcemanager.monitor.capacity.preemption."

	defaultCalculator  = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"
	dominantCalculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"

	maxTypes  = 256
	maxQueues = 100_000
)

// Config is a cluster's configuration. It is not safe for concurrent use.
type Config struct {
	Types resource.Types
	// MinimumAllocation and MaximumAllocation bound one container. A custom type without a maximum has the largest int64.
	MinimumAllocation, MaximumAllocation resource.Vector
	// NodeAmounts is what a NodeManager with these files offers. Memory and vcores are unknown unless they are set.
	NodeAmounts resource.Vector

	// Root is nil if the files choose a scheduler other than Capacity. The fields below it are then not filled in.
	Root *Queue
	// Dominant is true under DominantResourceCalculator. Otherwise only memory counts.
	Dominant bool
	// LegacyMode is Hadoop's default, in which siblings cannot mix percentages, weights and amounts.
	LegacyMode bool
	// MaxApplications bounds the cluster. QueueMaxApplications, if above 0, is the default for each leaf.
	MaxApplications, QueueMaxApplications int64
	Preemption                            Preemption

	// Errors are what Hadoop would refuse, and Warnings what it would accept but not do as written.
	Errors, Warnings []Problem

	// site is what was read before capacity-scheduler.xml, which a refresh keeps.
	site   *properties
	reader reader
	queues map[string]*Queue
	// labels lists, for each path that keys are set under, the labels that those keys name.
	labels map[string][]string
	// userWeights lists the keys that weigh a user, by the path that they are set under.
	userWeights map[string][]Property
	syntax      capacitySyntax
}

// Preemption holds the settings of the monitor that takes borrowed resources back.
type Preemption struct {
	// Enabled is true if monitors run and the preemption policy is one of them.
	Enabled, ObserveOnly     bool
	Interval, WaitBeforeKill time.Duration
	// TotalPerRound is the share of the cluster that one round may take.
	TotalPerRound float32
	// IgnoredOverCapacity is how far a queue may pass its guarantee unharmed.
	// NaturalTermination is the share of a queue's excess that one round asks for.
	IgnoredOverCapacity, NaturalTermination float64
}

// Load reads a configuration that Hadoop would accept. If Hadoop would not, the error is a RefusedError.
func Load(source Source) (*Config, error) {
	c, err := Inspect(source)
	if err != nil {
		return nil, err
	}
	if len(c.Errors) > 0 {
		return nil, RefusedError(c.Errors)
	}
	return c, nil
}

// Inspect reads as much as it can of a configuration, and fails only if a file cannot be read or is not XML.
func Inspect(source Source) (*Config, error) {
	site, err := readSite(source, coreSiteFile, yarnSiteFile, resourceTypesFile)
	if err != nil {
		return nil, err
	}
	node, err := site.withFile(nodeResourcesFile)
	if err != nil {
		return nil, err
	}
	scheduler := site
	if usesCapacity(site) {
		if scheduler, err = site.withFile(CapacityFile); err != nil {
			return nil, err
		}
		if _, hasQueues := site.values[Prefix+"root.queues"]; scheduler == site && !hasQueues {
			return nil, fmt.Errorf("%s does not exist", source.path(CapacityFile))
		}
	}
	c := newConfig(site, scheduler)
	c.NodeAmounts = reader{properties: node, problems: c.reader.problems}.nodeAmounts(c.Types)
	for _, p := range slices.Concat(scheduler.shadowed, node.shadowed) {
		c.reader.add(&c.reader.warnings, p)
	}
	c.Errors, c.Warnings = c.reader.errors, c.reader.warnings
	return c, nil
}

// usesCapacity takes any class but Hadoop's two other schedulers for Capacity or a subclass of it.
func usesCapacity(site *properties) bool {
	class := trim(reader{properties: site, problems: &problems{}}.get(SchedulerKey).Value)
	return !strings.HasSuffix(class, ".FairScheduler") && !strings.HasSuffix(class, ".FifoScheduler")
}

func newConfig(site, scheduler *properties) *Config {
	c := &Config{site: site, reader: reader{scheduler, &problems{}, map[string]bool{}}, syntax: newCapacitySyntax()}
	siteReader := reader{site, c.reader.problems, c.reader.asked}
	c.Types = siteReader.resourceTypes()
	siteReader.warnOfUndeclaredSettings(c.Types)
	if !usesCapacity(site) {
		// Fair allows a minimum of 0, so Capacity's rules on allocations do not apply.
		return c
	}
	c.MinimumAllocation, _ = reader{properties: site, problems: &problems{}}.allocations(c.Types)
	_, c.MaximumAllocation = c.reader.allocations(c.Types)
	c.readScheduler()
	c.readQueues()
	return c
}

func (c *Config) readScheduler() {
	r := c.reader
	c.readCalculator()
	c.LegacyMode = r.boolean(r.get(Prefix+"legacy-queue-mode.enabled"), true)
	c.MaxApplications = r.integer(r.get(Prefix+"maximum-applications"), 10000, 32)
	c.QueueMaxApplications = r.integer(r.get(Prefix+"global-queue-max-application"), -1, 32)

	policies := r.get(policiesKey)
	c.Preemption.Enabled = r.boolean(r.get(monitorsKey), false) &&
		(!policies.IsSet() || strings.Contains(policies.Value, "ProportionalCapacityPreemptionPolicy"))
	if !c.Preemption.Enabled {
		// Hadoop does not read the monitor's settings then, so it refuses none of them.
		r.problems = &problems{}
	}
	c.Preemption.ObserveOnly = r.boolean(r.get(preemptionPrefix+"observe_only"), false)
	c.Preemption.Interval = time.Duration(r.integer(r.get(preemptionPrefix+"monitoring_interval"), 3000, 64)) * time.Millisecond
	c.Preemption.WaitBeforeKill = time.Duration(r.integer(r.get(preemptionPrefix+"max_wait_before_kill"), 15000, 64)) * time.Millisecond
	c.Preemption.TotalPerRound = r.float(r.get(preemptionPrefix+"total_preemption_per_round"), 0.1)
	c.Preemption.IgnoredOverCapacity = r.real(r.get(preemptionPrefix+"max_ignored_over_capacity"), 0.1, 64)
	c.Preemption.NaturalTermination = r.real(r.get(preemptionPrefix+"natural_termination_factor"), 0.2, 64)
}

func (c *Config) readCalculator() {
	calculator := c.reader.get(Prefix + "resource-calculator")
	class := trim(calculator.Value)
	c.Dominant = calculator.IsSet() && class != defaultCalculator
	switch {
	case !c.Dominant && len(c.Types) > resource.FirstCustom:
		c.reader.refuse(calculator, "default-calculator",
			fmt.Sprintf("%s is declared, but the default calculator counts only memory.", c.Types[resource.FirstCustom].Name),
			"Set this key to "+dominantCalculator+".")
	case c.Dominant && class != dominantCalculator:
		c.reader.unknownClass(calculator, dominantCalculator+" or "+defaultCalculator)
	}
}

// unknownClass reports a value that is none of Hadoop's own choices. Only a class of another maker can still exist.
func (r reader) unknownClass(p Property, choices string) {
	class := trim(p.Value)
	if !strings.Contains(class, ".") || strings.HasPrefix(class, "org.apache.hadoop.") {
		r.refuse(p, "unknown-class", fmt.Sprintf("Hadoop has no %q for this setting.", class), "Use "+choices+".")
		return
	}
	r.warn(p, "unknown-class", class+" is not part of Hadoop. The ResourceManager starts only if it is on its class path.",
		"Make sure that it is, or use "+choices+".")
}

// Lookup returns a property with its variables expanded, and counts its key as read.
func (c *Config) Lookup(key string) Property {
	return reader{c.reader.properties, &problems{}, c.reader.asked}.get(key)
}

// Unread lists the keys about scheduling that are set, and that neither this package nor Lookup has used.
func (c *Config) Unread() []Property {
	return c.reader.matching(func(key string) bool { return concernsScheduling(key) && !c.reader.asked[key] })
}

func concernsScheduling(key string) bool {
	for _, prefix := range [...]string{"yarn.scheduler.", "yarn.resourcemanager.monitor.capacity.", "yarn.resourcemanager.scheduler.monitor.", TypesKey} {
		if strings.HasPrefix(key, prefix) {
			return !strings.HasPrefix(key, "yarn.scheduler.fair.")
		}
	}
	return false
}

// PartitionKey is the end of the key for a queue's setting on a partition.
func PartitionKey(partition, setting string) string {
	if partition == cluster.DefaultPartition {
		return setting
	}
	return labelsSetting + "." + partition + "." + setting
}

// Keys lists the properties whose key starts with a prefix, unexpanded. It does not count them as read.
func (c *Config) Keys(prefix string) []Property { return c.reader.withPrefix(prefix) }
