package capacityconf

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const (
	rulesKey        = "yarn.scheduler.queue-placement-rules"
	nameMappingsKey = rulesKey + ".app-name"
	mappingsKey     = capacity.Prefix + "queue-mappings"
)

// queuesByName lists the queues of each short name.
type queuesByName map[string][]*capacity.Queue

// checkPlacementRules follows CapacityScheduler.updatePlacementRules.
func (c *Config) checkPlacementRules(r reader) {
	list := r.Read(rulesKey)
	rules := strings.FieldsFunc(list.Value, func(r rune) bool { return r == ',' })
	readsMappings := len(rules) == 0
	seen := map[string]bool{}
	for _, rule := range rules {
		list.Value = rule
		switch {
		case seen[rule]:
			r.Refuse(list, "bad-mapping", rule+" is listed twice.", "List it once.")
		case rule == "user-group" || rule == "app-name" || rule == managerPackage+"placement.CSMappingPlacementRule":
			readsMappings = true
		default:
			r.UnknownClass(list, "user-group or app-name")
		}
		seen[rule] = true
	}
	if readsMappings {
		c.checkMappings(r)
	} else if !r.Refused(list) {
		r.warnOfNoEffect(r.Read(mappingsKey), rulesKey+" lists neither user-group nor app-name.")
	}
}

// checkMappings validates the rules that place applications in queues.
// It follows CapacitySchedulerConfiguration.getMappingRules.
func (c *Config) checkMappings(r reader) {
	byName := queuesByName{"root": {c.Root}}
	for q := range c.Root.All() {
		if q.Name != "root" {
			byName[q.Name] = append(byName[q.Name], q)
		}
		if q.Reservable {
			own := defaultReservation(q)
			byName[own.Name] = append(byName[own.Name], own)
		}
	}
	switch format := r.Read(capacity.Prefix + "mapping-rule-format"); format.Value {
	case "json":
		c.checkJSONMappings(r, byName)
		r.warnOfNoEffect(r.Read(mappingsKey), format.Key+" is json.")
		r.warnOfNoEffect(r.Read(nameMappingsKey), format.Key+" is json.")
	case "", "legacy":
		c.checkMappingList(r, r.Read(mappingsKey), 3, "u:USER:QUEUE or g:GROUP:QUEUE", byName)
		c.checkMappingList(r, r.Read(nameMappingsKey), 2, "APPLICATION:QUEUE", byName)
		r.warnOfNoEffect(r.Read(capacity.Prefix+"mapping-rule-json"), format.Key+" is not json.")
		r.warnOfNoEffect(r.Read(capacity.Prefix+"mapping-rule-json-file"), format.Key+" is not json.")
	default:
		r.Refuse(format, "bad-value", fmt.Sprintf("%q is not a format of mapping rules.", format.Value),
			"Write legacy or json, with no space around it.")
	}
}

// defaultReservation is the leaf that Hadoop puts under a reservable queue.
func defaultReservation(plan *capacity.Queue) *capacity.Queue {
	q := newQueue(plan, plan.Name+"-default")
	q.Leaf = true
	return q
}

func (r reader) warnOfNoEffect(p hadoopconf.Property, reason string) {
	if hadoopconf.Trim(p.Value) != "" {
		r.Warn(p, "no-effect", "Hadoop does not read this key. "+reason, "Change that setting, or remove this key.")
	}
}

// colonRules yields each rule of a list such as u:ann:a,g:staff:b with its parts, and leaves out what is blank.
func colonRules(list string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, rule := range hadoopconf.TrimmedList(list) {
			if rule != "" && !yield(rule, hadoopconf.CommaList(strings.ReplaceAll(rule, ":", ","))) {
				return
			}
		}
	}
}

func (c *Config) checkMappingList(r reader, list hadoopconf.Property, fields int, form string, byName queuesByName) {
	for rule, parts := range colonRules(list.Value) {
		if len(parts) != fields || (fields == 3 && parts[0] != "u" && parts[0] != "g") {
			r.Refuse(list, "bad-mapping", fmt.Sprintf("%q is not a mapping.", rule), "Write "+form+".")
		} else if fault := c.targetFault(parts[fields-1], byName); fault != "" {
			r.Refuse(list, "bad-mapping", fmt.Sprintf("The mapping %q %s.", rule, fault),
				"Name a leaf by its full path, or remove the mapping.")
		}
	}
}

// targetFault says why applications cannot be placed at a path, which may start with a short name and hold variables.
// It follows MappingRuleValidationContextImpl.validateQueuePath.
func (c *Config) targetFault(target string, byName queuesByName) string {
	names := strings.Split(strings.TrimRight(target, "."), ".")
	variable := slices.IndexFunc(names, func(name string) bool {
		return slices.Contains([]string{"%user", "%primary_group", "%secondary_group", "%application", "%specified",
			"%default"}, name)
	})
	if variable == 0 {
		return ""
	}
	if variable > 0 {
		names = names[:variable]
	}
	if count := len(byName[names[0]]); count != 1 {
		return fmt.Sprintf("starts with %q, which is the name of %d queues", names[0], count)
	}
	q := byName[names[0]][0]
	for names = names[1:]; len(names) > 0 && c.queues[q.Path+"."+names[0]] != nil; names = names[1:] {
		q = c.queues[q.Path+"."+names[0]]
	}
	if q.Reservable && len(names) > 0 && names[0] == defaultReservation(q).Name {
		q, names = defaultReservation(q), names[1:]
	}
	leaf := q.Leaf && !q.Reservable
	// Only flexible creation makes a parent as well, and Hadoop does not look at the depth that is configured.
	creatable := (len(names) == 1 && q.Creation != capacity.NoCreation) ||
		(len(names) == 2 && variable < 0 && q.Creation == capacity.FlexibleCreation)
	switch {
	case len(names) > 0 && (!creatable || slices.Contains(names, "")):
		return "names a queue that does not exist and cannot be created"
	case len(names) == 0 && variable > 0 && leaf:
		return "places queues under the leaf " + q.Path
	case len(names) == 0 && variable < 0 && !leaf:
		return "names the parent " + q.Path
	}
	return ""
}

// HasMappings reports whether anything but its own request can place an application in a queue.
func (c *Config) HasMappings() bool {
	keys := []string{mappingsKey, nameMappingsKey}
	if c.Lookup(capacity.Prefix+"mapping-rule-format").Value == "json" {
		keys = []string{capacity.Prefix + "mapping-rule-json", capacity.Prefix + "mapping-rule-json-file"}
	}
	isOwnClass := strings.Contains(c.Lookup(rulesKey).Value, ".")
	return isOwnClass || slices.ContainsFunc(keys, func(key string) bool { return hadoopconf.Trim(c.Lookup(key).Value) != "" })
}
