// Package capacityconf reads and validates the Capacity Scheduler's configuration as a ResourceManager of release
// 3.4.2 does (CapacitySchedulerConfiguration): resource types, allocation limits and queues.
package capacityconf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// SchedulerKey chooses the scheduler.
	SchedulerKey = "yarn.resourcemanager.scheduler.class"

	defaultCalculator  = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"
	dominantCalculator = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"

	maxTypes  = 256
	maxQueues = 100_000
)

// Config is a cluster's configuration. Only AddQueue and OrderAsRefreshed change it.
type Config struct {
	capacity.Settings
	// Scheduler is the one whose files these are. Only Capacity's queues are read.
	Scheduler cluster.Scheduler
	// Heartbeat is the time between two of a node's.
	Heartbeat time.Duration

	// Errors are what Hadoop would refuse, and Warnings what it would accept but not do as written.
	Errors, Warnings []hadoopconf.Problem
	// Unchecked names, in sentences, what could not be judged.
	Unchecked []string

	// typed and site are what was read before capacity-scheduler.xml, which a refresh keeps. resource-types.xml wins
	// in ResourceUtils, and so in typed. The ResourceManager reads yarn-site.xml again, so that wins in site.
	typed, site *hadoopconf.Properties
	reader      reader
	queues      map[string]*capacity.Queue
	pathBytes   int
	// labels lists, for each path that keys are set under, the labels that those keys name.
	labels map[string][]string
	// userWeights lists the keys that weigh a user, by the path that they are set under.
	userWeights map[string][]hadoopconf.Property
	syntax      capacitySyntax
}

// Load reads a configuration that Hadoop would accept. If Hadoop would not, the error is a RefusedError.
func Load(source hadoopconf.Source) (*Config, error) {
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
func Inspect(source hadoopconf.Source) (*Config, error) {
	typed, err := hadoopconf.ReadSite(source, hadoopconf.CoreSiteFile, hadoopconf.YarnSiteFile,
		hadoopconf.ResourceTypesFile)
	if err != nil {
		return nil, err
	}
	site, err := hadoopconf.ReadSite(source, hadoopconf.ResourceTypesFile, hadoopconf.CoreSiteFile,
		hadoopconf.YarnSiteFile)
	if err != nil {
		return nil, err
	}
	node, err := typed.WithFile(hadoopconf.NodeResourcesFile)
	if err != nil {
		return nil, err
	}
	scheduler := site
	if chooseScheduler(site) == cluster.Capacity {
		scheduler, err = site.WithFile(hadoopconf.CapacityFile)
		if err != nil {
			return nil, err
		}
	}
	c := newConfig(typed, site, scheduler)
	if c.Scheduler == cluster.Capacity && !hasQueues(site) {
		if !c.reader.Refused(site.Lookup(SchedulerKey)) {
			return nil, fmt.Errorf("%s does not exist", site.Path(hadoopconf.CapacityFile))
		}
		// Which file is missing depends on the class that was meant.
		c.reader.Errors = slices.DeleteFunc(c.reader.Errors, func(p hadoopconf.Problem) bool { return p.Rule == "no-queues" })
	}
	c.NodeAmounts = newReader(node, c.reader.Problems, nil).nodeAmounts(c.Types)
	c.reader.warnOfOverrides(scheduler, concernsScheduling)
	c.reader.warnOfOverrides(node, func(key string) bool { return strings.HasPrefix(key, nodeAmountPrefix) })
	c.Errors, c.Warnings, c.Unchecked = c.reader.Errors, c.reader.Warnings, c.reader.Unchecked
	return c, nil
}

func newConfig(typed, site, scheduler *hadoopconf.Properties) *Config {
	c := &Config{Scheduler: chooseScheduler(site), typed: typed, site: site, syntax: newCapacitySyntax(),
		reader: newReader(scheduler, &hadoopconf.Problems{}, map[string]bool{})}
	typeReader := newReader(typed, c.reader.Problems, c.reader.Asked)
	c.Types = typeReader.resourceTypes()
	typeReader.warnOfUndeclaredSettings(c.Types)
	siteReader := newReader(site, c.reader.Problems, c.reader.Asked)
	siteReader.Home = hadoopconf.YarnSiteFile
	c.checkManager(siteReader.unnoted())
	c.readMonitors(siteReader)
	// ResourceUtils parses the limits, but only the scheduler compares them.
	unranged := typeReader.apart()
	c.MinimumAllocation, _ = unranged.allocations(c.Types, c.Scheduler)
	for _, p := range unranged.Errors {
		if p.Rule == "bad-number" {
			c.reader.Refuse(p.Property, p.Rule, p.Message, p.Fix)
		}
	}
	_, c.MaximumAllocation = c.reader.allocations(c.Types, c.Scheduler)
	if c.Scheduler == cluster.Capacity {
		c.readScheduler()
		c.readQueues()
	}
	return c
}

func (c *Config) readScheduler() {
	r := c.reader
	c.readCalculator()
	c.LegacyMode = r.Boolean(r.Read(capacity.Prefix+"legacy-queue-mode.enabled"), true)
	c.MaxApplications = r.Integer(r.Read(capacity.Prefix+"maximum-applications"), 10000, 32)
	c.QueueMaxApplications = r.Integer(r.Read(capacity.Prefix+"global-queue-max-application"), -1, 32)
}

func (c *Config) readCalculator() {
	calculator := c.reader.Read(capacity.Prefix + "resource-calculator")
	class := hadoopconf.Trim(calculator.Value)
	c.Dominant = calculator.IsSet() && class != defaultCalculator
	switch {
	case !c.Dominant && len(c.Types) > resource.FirstCustom:
		c.reader.Refuse(calculator, "default-calculator",
			fmt.Sprintf("%s is declared, but the default calculator counts only memory.",
				c.Types[resource.FirstCustom].Name),
			"Set this key to "+dominantCalculator+".")
	case c.Dominant && class != dominantCalculator:
		calculator.Value = class
		c.reader.UnknownClass(calculator, dominantCalculator+" or "+defaultCalculator)
	}
}

// warnOfOverrides reports the definitions that give way to another.
func (r reader) warnOfOverrides(properties *hadoopconf.Properties, concerns func(key string) bool) {
	for _, o := range properties.Overrides() {
		if !concerns(o.Key) {
			continue
		}
		message := "This value has no effect: " + o.Reason + "."
		winner := properties.Lookup(o.Key).File
		if o.File == r.Path(hadoopconf.ResourceTypesFile) && winner == r.Path(hadoopconf.YarnSiteFile) {
			message = fmt.Sprintf("%s. The queues' allocation limits follow %s, but the resource types and the "+
				"cluster's own limits follow this file.", o.Reason, hadoopconf.YarnSiteFile)
		}
		r.Warn(o.Property, "overridden-key", message, "Keep one of the two definitions.")
	}
}

// Site returns the ResourceManager's own properties, which leave out capacity-scheduler.xml.
func (c *Config) Site() *hadoopconf.Properties { return c.site }

// Clone returns a copy on which AddQueue and OrderAsRefreshed leave the original as it is.
func (c *Config) Clone() *Config {
	clone := *c
	clone.reader.Asked = maps.Clone(c.reader.Asked)
	if c.Root == nil {
		return &clone
	}
	clone.queues = make(map[string]*capacity.Queue, len(c.queues))
	clone.Root = clone.cloneQueue(c.Root, nil)
	return &clone
}

func (c *Config) cloneQueue(original, parent *capacity.Queue) *capacity.Queue {
	q := *original
	q.Parent, q.Children = parent, nil
	c.queues[q.Path] = &q
	for _, child := range original.Children {
		q.Children = append(q.Children, c.cloneQueue(child, &q))
	}
	return &q
}
