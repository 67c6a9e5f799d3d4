package capacityconf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const (
	// StoreKey chooses where the Capacity Scheduler keeps its configuration.
	StoreKey = "yarn.scheduler.configuration.store.class"
	// StoreUnchecked is among Config.Unchecked under a mutable store.
	StoreUnchecked = "The configuration in the mutable store, and whether that store can be opened."
	maxPriorityKey = "yarn.cluster.max-application-priority"

	managerPackage  = "org.apache.hadoop.yarn.server.resourcemanager."
	capacityPackage = managerPackage + "scheduler.capacity."

	capacityClass = capacityPackage + "CapacityScheduler"
	fairClass     = managerPackage + "scheduler.fair.FairScheduler"
	fifoClass     = managerPackage + "scheduler.fifo.FifoScheduler"
)

// chooseScheduler says whose files to read. A site's own class is taken for a subclass of the one that it is named
// after, or else of the one whose file is there.
func chooseScheduler(site *hadoopconf.Properties) cluster.Scheduler {
	class := hadoopconf.Trim(site.Lookup(SchedulerKey).Value)
	name := strings.ToLower(class[strings.LastIndex(class, ".")+1:])
	switch {
	case strings.Contains(name, "fair"):
		return cluster.Fair
	case strings.Contains(name, "fifo"):
		return cluster.FIFO
	case !strings.Contains(name, "capacity") && !hasQueues(site) && site.Has(hadoopconf.FairFile):
		return cluster.Fair
	}
	return cluster.Capacity
}

func hasQueues(site *hadoopconf.Properties) bool {
	return site.Has(hadoopconf.CapacityFile) || site.Lookup(capacity.Prefix+"root.queues").IsSet()
}

// checkManager validates the ResourceManager's own settings that bear on any scheduler.
// It follows ResourceManager.validateConfigs and createScheduler, and AbstractYarnScheduler.serviceInit.
func (c *Config) checkManager(r reader) {
	class := r.Read(SchedulerKey)
	r.checkClass(class, capacityClass, fairClass, fifoClass)
	if c.Scheduler == cluster.Fair && !class.IsSet() {
		// A yarn-site.xml shows that the directory is all that the ResourceManager gets.
		report := r.Warn
		if c.site.Has(hadoopconf.YarnSiteFile) {
			report = r.Refuse
		}
		report(class, "scheduler-not-set",
			"Only "+hadoopconf.FairFile+" has queues, and was checked. But Hadoop's default scheduler is Capacity.",
			"Set this key to "+fairClass+".")
	}
	r.positive(r.Read("yarn.resourcemanager.am.max-attempts"), 32)
	r.positive(r.Read("yarn.resourcemanager.am.global.max-attempts"), 32)
	r.Integer(r.Read(maxPriorityKey), 0, 32)
	r.Integer(r.Read("yarn.scheduler.skip.node.multiplier"), 0, 64)
	r.Integer(r.Read("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms"), 0, 64)
	expiry := r.Read("yarn.nm.liveness-monitor.expiry-interval-ms")
	heartbeat := r.Read("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
	millis := r.Integer(heartbeat, 1000, 64)
	// Hadoop takes the default for one that is not positive.
	c.Heartbeat = time.Duration(cmp.Or(max(millis, 0), 1000)) * time.Millisecond
	if r.Integer(expiry, 600_000, 32) < millis {
		r.Refuse(hadoopconf.FirstSet(expiry, heartbeat), "bad-value", "Nodes would expire between two heartbeats.",
			fmt.Sprintf("Keep %s at or above %s.", expiry.Key, heartbeat.Key))
	}
	if c.Scheduler != cluster.FIFO {
		r.checkClass(trimmed(r.Read("yarn.authorization-provider")),
			"org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer")
	}
	if c.Scheduler == cluster.Capacity {
		r.checkStore()
	}
	provider := trimmed(r.Read("yarn.resourcemanager.configuration.provider-class"))
	if provider.IsSet() && provider.Value != "org.apache.hadoop.yarn.LocalConfigurationProvider" {
		r.Skip("The files that " + provider.Value + " gives the ResourceManager in place of these.")
	}
	if r.Boolean(r.Read("yarn.resourcemanager.reservation-system.enable"), false) {
		r.Skip("The reservation system's plans, policies and agents.")
	}
}

// checkStore follows CapacityScheduler.getCsConfProvider.
func (r reader) checkStore() {
	switch store := r.Read(StoreKey); store.Value {
	case "", "file":
	case "memory", "leveldb", "zk", "fs":
		r.checkClass(trimmed(r.Read("yarn.scheduler.configuration.mutation.acl-policy.class")),
			managerPackage+"scheduler.DefaultConfigurationMutationACLPolicy",
			capacityPackage+"conf.QueueAdminConfigurationMutationACLPolicy")
		r.Warn(store, "mutable-store",
			fmt.Sprintf("With the %s store, %s only fills an empty store and is not the live configuration. "+
				"refreshQueues is refused.", store.Value, hadoopconf.CapacityFile),
			"Change queues with yarn schedulerconf. With --yarn.url, check compares this file with the store.")
		r.Skip(StoreUnchecked)
	default:
		r.Refuse(store, "bad-value", fmt.Sprintf("%q is not a store.", store.Value),
			"Write file, memory, leveldb, zk or fs, with no space around it.")
	}
}

// checkClass reports a key that is set to none of Hadoop's classes for it.
func (r reader) checkClass(p hadoopconf.Property, classes ...string) {
	if !p.IsSet() || slices.Contains(classes, p.Value) {
		return
	}
	choices := strings.Join(classes, " or ")
	for _, class := range classes {
		if strings.HasSuffix(class, "."+p.Value[strings.LastIndex(p.Value, ".")+1:]) {
			choices = class
		}
	}
	r.UnknownClass(p, choices)
}

func (r reader) positive(p hadoopconf.Property, bits int) {
	if r.Integer(p, 1, bits) <= 0 {
		r.Refuse(p, "bad-value", fmt.Sprintf("%q is not above 0.", p.Value), "Raise it, or remove the key.")
	}
}

func trimmed(p hadoopconf.Property) hadoopconf.Property {
	p.Value = hadoopconf.Trim(p.Value)
	return p
}
