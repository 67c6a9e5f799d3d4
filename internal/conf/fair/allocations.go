package fair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// topElements lists what Hadoop reads directly under <allocations>.
func topElements() []string {
	return strings.Fields(`queue pool user queuePlacementPolicy queueMaxResourcesDefault userMaxAppsDefault
		queueMaxAppsDefault queueMaxAMShareDefault defaultFairSharePreemptionTimeout fairSharePreemptionTimeout
		defaultMinSharePreemptionTimeout defaultFairSharePreemptionThreshold defaultQueueSchedulingPolicy
		defaultQueueSchedulingMode reservation-planner reservation-agent reservation-policy`)
}

// mapReduceElements gives YARN's element for each of Hadoop 1's, which many files still carry.
func mapReduceElements() map[string]string {
	return map[string]string{
		"maxRunningJobs": limits.MaxRunningApps, "defaultPoolSchedulingMode": "defaultQueueSchedulingPolicy",
		"userMaxJobsDefault": "userMaxAppsDefault", "poolMaxJobsDefault": "queueMaxAppsDefault",
		"minMaps": "minResources", "minReduces": "minResources", "maxMaps": limits.MaxResources, "maxReduces": limits.MaxResources,
	}
}

// readAllocations follows AllocationFileLoaderService.reloadAllocations and AllocationFileParser.
func (r *review) readAllocations(allocations *hadoopconf.Element) {
	if allocations.Name != "allocations" {
		r.Refuse(at(allocations, ""), "bad-element", fmt.Sprintf("The top element is <%s>.", allocations.Name),
			"Put everything within <allocations>. Properties belong in "+hadoopconf.YarnSiteFile+".")
		return
	}
	var queues []*hadoopconf.Element
	var placement *hadoopconf.Element
	for _, e := range allocations.Children {
		switch e.Name {
		case "queue", "pool":
			queues = append(queues, e)
		case "user":
			r.readUser(e)
		case "queuePlacementPolicy":
			if placement != nil {
				r.warnOfOverride(at(placement, ""), e.Line)
			}
			placement = e
		case "defaultQueueSchedulingPolicy", "defaultQueueSchedulingMode":
			r.readDefaultPolicy(r.text(e, ""))
		default:
			if slices.Contains(topElements(), e.Name) {
				r.keep(r.top, e.Name, r.text(e, ""))
			} else {
				r.warnOfUnknownElement(e, "", topElements())
			}
		}
	}
	r.readDefaults()
	r.readQueues(allocations, queues)
	if placement != nil {
		r.checkPlacement(placement)
	}
	// What follows from a refused file would be noise.
	if len(r.Errors) == 0 {
		r.checkQueues()
	}
}

// readDefaults parses the last of each element, as Hadoop parses no other.
func (r *review) readDefaults() {
	r.PlainInteger(r.top["userMaxAppsDefault"], 0, 32)
	r.PlainInteger(r.top["queueMaxAppsDefault"], 0, 32)
	r.PlainInteger(r.top["defaultMinSharePreemptionTimeout"], 0, 64)
	r.PlainInteger(hadoopconf.FirstSet(r.top["defaultFairSharePreemptionTimeout"], r.top["fairSharePreemptionTimeout"]),
		0, 64)
	r.checkThreshold(r.top["defaultFairSharePreemptionThreshold"])
	r.checkAMShare(r.top["queueMaxAMShareDefault"])
	if p := r.top["queueMaxResourcesDefault"]; p.IsSet() {
		r.defaultMax = r.parseResources(p, unlimited)
	}
}

func (r *review) readDefaultPolicy(p hadoopconf.Property) {
	if strings.EqualFold(p.Value, string(fifo)) {
		r.Refuse(p, "bad-value", "The default policy cannot be fifo, as parents take it too.",
			"Write fair or drf here, and fifo in each leaf that needs it.")
	} else if p.IsSet() {
		r.defaultPolicy = r.parsePolicy(p)
	}
}

func (r *review) readUser(user *hadoopconf.Element) {
	owner := "user " + user.Attributes["name"]
	for _, e := range user.Children {
		if e.Name == limits.MaxRunningApps {
			r.PlainInteger(r.text(e, owner), 0, 32)
		} else {
			r.warnOfUnknownElement(e, owner, []string{limits.MaxRunningApps})
		}
	}
}

// at names an element, after the queue or user that it belongs to if there is one.
func at(e *hadoopconf.Element, owner string) hadoopconf.Property {
	return hadoopconf.Property{Key: strings.TrimSpace(owner + " <" + e.Name + ">"), Value: e.Text, File: e.File,
		Line: e.Line}
}

// text returns an element's trimmed text. If it has none, that is an error, and the result is not set.
func (r *review) text(e *hadoopconf.Element, owner string) hadoopconf.Property {
	p := at(e, owner)
	if !e.HasText {
		fix := "Give it a value, or remove it."
		if strings.HasPrefix(e.Name, "acl") {
			fix = "Write a single space for nobody, or * for everyone."
		}
		r.Refuse(p, "bad-element", fmt.Sprintf("<%s> does not start with text, on which Hadoop fails.", e.Name), fix)
		return hadoopconf.Property{}
	}
	p.Value = hadoopconf.Trim(p.Value)
	return p
}

// keep stores a setting in place of an earlier one of the same name.
func (r *review) keep(settings map[string]hadoopconf.Property, name string, p hadoopconf.Property) {
	if earlier := settings[name]; earlier.IsSet() && p.IsSet() && earlier.Value != p.Value {
		r.warnOfOverride(earlier, p.Line)
	}
	settings[name] = p
}

func (r *review) warnOfOverride(earlier hadoopconf.Property, line int) {
	r.Warn(earlier, "overridden-key", fmt.Sprintf("This has no effect: line %d sets it again.", line),
		"Keep one of the two definitions.")
}

func (r *review) warnOfUnknownElement(e *hadoopconf.Element, owner string, known []string) {
	fix := "Correct its spelling, or remove it."
	successor := mapReduceElements()[e.Name]
	switch meant := hadoopconf.Nearest(e.Name, known...); {
	case slices.Contains(known, successor):
		fix = "This is Hadoop 1's name. Write <" + successor + ">, or remove it."
	case successor != "":
		fix = "This is Hadoop 1's name for <" + successor + ">, which belongs elsewhere. Move and rename it, or remove it."
	case e.Name == "property":
		fix = "Move it to " + hadoopconf.YarnSiteFile + "."
	case e.Name == "minShare":
		fix = "This is for Spark's own pools, in its fairscheduler.xml. For a YARN queue, write <minResources>."
	case slices.Contains(topElements(), e.Name):
		fix = "Move it directly under <allocations>."
	case owner == "" && slices.Contains(queueElements(), e.Name):
		fix = "Move it into a <queue>."
	case meant != "":
		fix = "Write <" + meant + ">, or remove it."
	}
	r.Warn(at(e, owner), "unknown-element", fmt.Sprintf("Hadoop ignores <%s> here.", e.Name), fix)
}
