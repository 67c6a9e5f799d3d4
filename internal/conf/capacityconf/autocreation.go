package capacityconf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const (
	legacyPrefix   = "auto-create-child-queue."
	legacyTemplate = limits.LeafQueueTemplate
	flexiblePrefix = "auto-queue-creation-v2."
)

// AddQueue auto-creates the leaf at a full path, with any parents that it lacks. It returns the new queues, top first.
func (c *Config) AddQueue(path string) ([]*capacity.Queue, error) {
	parent, names, err := c.placeFor(path)
	if err != nil {
		return nil, fmt.Errorf("cannot create queue %s: %w", path, err)
	}
	r := c.reader.apart()
	var created []*capacity.Queue
	for i, name := range names {
		parent = c.fromTemplate(r, parent, name, i == len(names)-1)
		created = append(created, parent)
	}
	if len(r.Errors) > 0 {
		return nil, fmt.Errorf("cannot create queue %s: %w", path, RefusedError(r.Errors))
	}
	for _, q := range created {
		c.attach(q)
	}
	return created, nil
}

func (c *Config) attach(q *capacity.Queue) {
	q.Parent.Children = append(q.Parent.Children, q)
	c.queues[q.Path] = q
}

// placeFor finds the deepest queue that exists on a path, and the names below it.
func (c *Config) placeFor(path string) (*capacity.Queue, []string, error) {
	names := strings.Split(path, ".")
	if names[0] != "root" || slices.Contains(names, "") || c.Root == nil {
		return nil, nil, errors.New("it is not a full path from root")
	}
	depth := len(names) - 1
	parent, static := c.Root, c.Root
	for names = names[1:]; len(names) > 0 && c.queues[parent.Path+"."+names[0]] != nil; names = names[1:] {
		parent = c.queues[parent.Path+"."+names[0]]
		if !parent.AutoCreated {
			static, depth = parent, depth-1
		}
	}
	if len(names) == 0 {
		return nil, nil, errors.New("it exists")
	}
	if parent.Creation == capacity.NoCreation {
		return nil, nil, fmt.Errorf("%s does not auto-create queues", parent.Path)
	}
	r := c.reader.apart()
	if limit := r.creationDepth(static); int64(depth) > limit {
		return nil, nil, fmt.Errorf("%s creates queues at most %d deep", static.Path, limit)
	}
	if limit := r.childLimit(parent); int64(len(parent.Children)) >= limit {
		return nil, nil, fmt.Errorf("%s has its limit of %d queues", parent.Path, limit)
	}
	if c.lacksWeights(parent) {
		return nil, nil, fmt.Errorf("the queues under %s do not use weights", parent.Path)
	}
	return parent, names, nil
}

// lacksWeights reports whether legacy mode forbids flexible creation under a parent.
func (c *Config) lacksWeights(parent *capacity.Queue) bool {
	return c.LegacyMode && parent.Creation == capacity.FlexibleCreation && len(parent.Children) > 0 &&
		!parent.Children[len(parent.Children)-1].AutoCreated &&
		modesOf(parent, parent.Children).kind() != capacity.Weight
}

func (r reader) creationDepth(q *capacity.Queue) int64 {
	if q.Creation == capacity.LegacyCreation {
		return 1
	}
	return r.flexibleDepth(q)
}

// flexibleDepth is parsed for every parent, even one that does not create queues in that way.
func (r reader) flexibleDepth(q *capacity.Queue) int64 {
	const name = flexiblePrefix + "maximum-queue-depth"
	return r.Integer(hadoopconf.FirstSet(r.Read(capacity.Prefix+q.Path+"."+name), r.Read(capacity.Prefix+name)), 2, 32)
}

func (r reader) childLimit(q *capacity.Queue) int64 {
	if q.Creation == capacity.LegacyCreation {
		return r.Integer(r.setting(q, legacyPrefix+"max-queues"), 1000, 32)
	}
	return r.Integer(r.setting(q, flexiblePrefix+"max-queues"), 1000, 32)
}

// fromTemplate makes a queue, but does not add it to the tree.
func (c *Config) fromTemplate(r reader, parent *capacity.Queue, name string, leaf bool) *capacity.Queue {
	q := newQueue(parent, name)
	q.Leaf, q.AutoCreated, q.Declared = leaf, true, parent.Declared
	template := parent.Path + "." + legacyTemplate
	if parent.Creation == capacity.LegacyCreation {
		q.KeyPrefixes = append([]string{capacity.Prefix + template + "."}, q.KeyPrefixes...)
	} else {
		// Hadoop takes the labels from this one template, and not from wildcards or those for leaves or parents.
		template = parent.Path + "." + flexiblePrefix + "template"
		q.KeyPrefixes = append(q.KeyPrefixes, r.flexibleTemplates(parent, leaf)...)
	}
	if !leaf {
		q.Creation = capacity.FlexibleCreation
	}
	labels := c.labels[template]
	if len(labels) == 0 {
		labels = c.labels[q.Path]
	}
	c.readSettings(r, q, labels)
	if c.LegacyMode && parent.Creation == capacity.FlexibleCreation {
		own := modesOf(parent, []*capacity.Queue{q})
		if s := cmp.Or(own.percent, own.amounts); s != nil {
			r.Refuse(s.Capacity, "mixed-modes", "In legacy queue mode a queue that is auto-created needs a weight.",
				"Write a weight, as in 1w. "+mixedModesFix)
		}
	}
	return q
}

// flexibleTemplates lists the prefixes of a parent's templates, strongest first.
// A wildcard can stand for the last parts of its path.
// It follows AutoCreatedQueueTemplate.setTemplateConfigEntries.
func (r reader) flexibleTemplates(parent *capacity.Queue, leaf bool) []string {
	specific := "parent-template."
	if leaf {
		specific = "leaf-template."
	}
	var prefixes []string
	for _, template := range [...]string{specific, "template."} {
		parts := strings.Split(parent.Path, ".")
		for wildcards := 0; wildcards < len(parts) && int64(wildcards) <= r.creationDepth(parent); wildcards++ {
			prefixes = append(prefixes, capacity.Prefix+strings.Join(parts, ".")+"."+flexiblePrefix+template)
			parts[len(parts)-1-wildcards] = "*"
		}
	}
	return prefixes
}

// checkTemplates makes trial queues under a parent. Hadoop finds most faults of a template only when it creates a
// queue, so those are warnings.
func (c *Config) checkTemplates(parent *capacity.Queue) {
	if parent.Creation == capacity.NoCreation {
		return
	}
	if parent.Creation == capacity.LegacyCreation {
		c.checkLegacyTemplate(parent)
	}
	if c.lacksWeights(parent) {
		c.reader.Warn(c.reader.setting(parent, flexiblePrefix+"enabled"), "bad-template",
			fmt.Sprintf("No queue can be created under %s, because its children do not use weights.", parent.Path),
			"Give them weights. "+mixedModesFix)
	}
	const deepestTrial = 4
	trial := c.reader.apart()
	trial.childLimit(parent)
	for depth := min(c.reader.creationDepth(parent), deepestTrial); depth > 0; depth-- {
		c.fromTemplate(trial, parent, "NAME", true)
		if depth > 1 {
			parent = c.fromTemplate(trial, parent, "NAME", false)
		}
	}
	for _, p := range trial.Errors {
		if !c.reader.Refused(p.Property) {
			c.reader.Warn(p.Property, "bad-template", "No queue can be created from this template. "+p.Message, p.Fix)
		}
	}
	for _, p := range trial.Warnings {
		c.reader.Warn(p.Property, p.Rule, p.Message, p.Fix)
	}
}

// checkLegacyTemplate covers the part of a legacy template that Hadoop reads when it starts.
func (c *Config) checkLegacyTemplate(parent *capacity.Queue) {
	r, template := c.reader, newQueue(parent, legacyTemplate)
	for _, partition := range append([]string{cluster.DefaultPartition}, c.labels[template.Path]...) {
		s := &capacity.PartitionSetting{
			Capacity: r.setting(template, capacity.PartitionKey(partition, limits.Capacity)),
			Maximum:  r.setting(template, capacity.PartitionKey(partition, limits.MaximumCapacity)),
		}
		c.readFractions(r, template, partition, s)
		r.weight(s.Capacity)
		r.Float(r.setting(template, capacity.PartitionKey(partition, limits.MaximumAMResourcePercent)), 0)
		if c.parseAmounts(r, s.Capacity) != nil && !parent.Absolute {
			r.Refuse(s.Capacity, "mixed-modes", fmt.Sprintf("The template has amounts, but %s has not.", parent.Path),
				"Give amounts to both or to neither.")
		}
		if parent.Absolute {
			c.parseAmounts(r, s.Maximum)
		}
		if !parent.CanAccess(partition) ||
			(slices.Contains(parent.Labels, capacity.AnyLabel) && parent.Capacities[partition] == nil) {
			r.Refuse(parent.At(hadoopconf.FirstSet(s.Maximum, s.Capacity)), "label-access",
				fmt.Sprintf("The template names %s, which is not one of the labels of %s.", partition, parent.Path),
				"Give the parent access to the label and a capacity there.")
		}
	}
}
