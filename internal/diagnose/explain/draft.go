package explain

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// draft is the capacities and maximums on one partition, as Hadoop publishes them and as a cure edits them.
// Package entitlement works out the amounts that follow.
type draft struct {
	*leafView
	partition string
	edited    map[*cluster.Queue]capacity.PartitionSetting
	// modes are the values of legacy-queue-mode that best give the published amounts. Hadoop does not publish the mode.
	modes []bool
	// unedited has the amounts in each mode before any edit.
	unedited map[bool]entitlements
}

type entitlements map[*cluster.Queue]entitlement.Limits

func (v *leafView) newDraft(partition string) *draft {
	d := &draft{leafView: v, partition: partition, edited: map[*cluster.Queue]capacity.PartitionSetting{}}
	d.unedited = map[bool]entitlements{true: d.divide(true, false), false: d.divide(false, false)}
	misses := map[bool]int{}
	for legacy, divided := range d.unedited {
		for queue, amounts := range divided {
			if part := on(queue, partition); !v.same(amounts.Guaranteed, part.Guaranteed) || !v.same(amounts.Max, part.Max) {
				misses[legacy]++
			}
		}
	}
	d.modes = slices.DeleteFunc([]bool{true, false}, func(legacy bool) bool { return misses[legacy] > misses[!legacy] })
	return d
}

// amounts returns the least guarantee and maximum that a queue of the leaf's lineage will have in any of the modes.
func (d *draft) amounts(queue *cluster.Queue) (guaranteed, maximum resource.Vector) {
	part := on(queue, d.partition)
	if len(d.edited) == 0 {
		return part.Guaranteed, part.Max
	}
	for _, legacy := range d.modes {
		own, most := afterEdit(part, d.unedited[legacy][queue], d.divide(legacy, false)[queue])
		guaranteed, maximum = d.least(guaranteed.Or(own), own), d.least(maximum.Or(most), most)
	}
	return guaranteed, maximum
}

// afterEdit keeps the published amounts where an edit makes no difference, since those are exact.
func afterEdit(part *cluster.QueuePartition, before, after entitlement.Limits) (guaranteed, maximum resource.Vector) {
	guaranteed, maximum = after.Guaranteed, after.Max
	if slices.Equal(guaranteed, before.Guaranteed) {
		guaranteed = part.Guaranteed
	}
	if slices.Equal(maximum, before.Max) {
		maximum = part.Max
	}
	return guaranteed, maximum
}

// divide works out the amounts of every queue, or only of the leaf's lineage and its siblings.
func (d *draft) divide(legacy, everyQueue bool) entitlements {
	origins := map[*capacity.Queue]*cluster.Queue{}
	var build func(queue *cluster.Queue, parent *capacity.Queue) *capacity.Queue
	build = func(queue *cluster.Queue, parent *capacity.Queue) *capacity.Queue {
		built := &capacity.Queue{Parent: parent, AutoCreated: queue.AutoCreated, Absolute: hasAmounts(queue)}
		origins[built] = queue
		if keys, configured := d.keys(queue, origins[parent]); configured {
			built.Capacities = map[string]*capacity.PartitionSetting{d.partition: &keys}
		}
		if queue.Settings.LegacyTemplate {
			parent.Creation = capacity.LegacyCreation
		}
		if everyQueue || slices.Contains(d.lineage, queue) {
			for _, child := range queue.Children {
				built.Children = append(built.Children, build(child, built))
			}
		}
		return built
	}
	config := &capacity.Settings{Types: d.Types, Root: build(d.Root, nil), Dominant: len(d.inspector.Enforced()) > 1, LegacyMode: legacy}
	sizes := map[string]resource.Vector{}
	for _, partition := range d.Partitions {
		sizes[partition.Name] = d.known(partition.Capacity)
	}
	divided := entitlements{}
	for built, amounts := range entitlement.NewDivision(config, sizes).On(d.partition) {
		divided[origins[built]] = amounts
	}
	return divided
}

// keys returns a queue's capacity and maximum. A queue that has no key for the partition is not configured there.
func (d *draft) keys(queue, parent *cluster.Queue) (keys capacity.PartitionSetting, configured bool) {
	if edited, found := d.edited[queue]; found {
		return edited, true
	}
	part := on(queue, d.partition)
	keys = capacity.PartitionSetting{MaxFraction: 1, Weight: -1, MaxVector: d.uniform(capacity.Percent, 100)}
	if parent == nil {
		keys.Vector = keys.MaxVector // Outside legacy mode, amounts are scaled to fit only under a parent that has one.
		return keys, true
	}
	if !part.Settings.Capacity.Known {
		return keys, false
	}
	published := part.Settings
	switch {
	case published.Amounts != nil:
		keys.Amounts, keys.Vector = d.inAmounts(published.Amounts)
	case published.Weight.Known:
		keys.Weight, keys.Vector = float32(published.Weight.Value), d.uniform(capacity.Weight, published.Weight.Value)
	case !hasAmounts(queue):
		keys.Fraction, keys.Vector = float32(published.Capacity.Value)/100, d.uniform(capacity.Percent, published.Capacity.Value)
	}
	if published.Vector != "" {
		keys.Vector = d.parseVector(published.Vector)
	}

	above := on(parent, d.partition)
	own, parents := at(part.Max, resource.Memory), at(above.Max, resource.Memory)
	inLineage := slices.Contains(d.lineage, queue)
	keys.MaxFraction = float32(published.MaxCapacity.Or(cluster.Some(100.0)).Value) / 100
	// Hadoop publishes a maximum of 0 as 100. Under a parent's 0 the two cannot be told apart, so the worse is assumed.
	if own == 0 && keys.MaxFraction == 1 && (parents > 0 || inLineage) {
		keys.MaxFraction = 0
	}
	// Outside legacy mode the percentage is not published. This is the largest hundredth that gives the same memory.
	if own < parents {
		keys.MaxVector = d.uniform(capacity.Percent, (math.Ceil(1e4*float64(own+1)/float64(parents))-1)/100)
	}
	// A queue without a maximum in amounts is published with its parent's. Again the worse is assumed.
	inherited := !inLineage && slices.Equal(published.MaxAmounts, above.Settings.MaxAmounts)
	if published.MaxAmounts != nil && !inherited && hasMaxAmounts(queue, part) {
		keys.MaxAmounts, keys.MaxVector = d.inAmounts(published.MaxAmounts)
	}
	return keys, true
}

// edit changes a queue's keys. The leaves of one leaf-queue-template change together.
func (d *draft) edit(queue, parent *cluster.Queue, change func(*capacity.PartitionSetting)) {
	family := []*cluster.Queue{queue}
	if queue.Settings.LegacyTemplate {
		family = parent.Children
	}
	for _, sibling := range family {
		if sibling == queue || sibling.Settings.LegacyTemplate {
			keys, _ := d.keys(sibling, parent)
			change(&keys)
			d.edited[sibling] = keys
		}
	}
}

func (d *draft) uniform(kind capacity.EntryKind, value float64) capacity.Vector {
	return slices.Repeat(capacity.Vector{{Kind: kind, Value: value}}, len(d.Types))
}

func (d *draft) inAmounts(amounts resource.Vector) (*capacity.Amounts, capacity.Vector) {
	given, vector := &capacity.Amounts{Values: d.known(amounts)}, d.uniform(capacity.Amount, 0)
	for position, kind := range d.Types {
		given.Units, vector[position].Value = append(given.Units, kind.Unit), float64(given.Values[position])
	}
	return given, vector
}

// parseVector reads a published vector, such as [memory-mb=10.0%,vcores=2.0w]. It returns nil for an empty one.
func (d *draft) parseVector(text string) (vector capacity.Vector) {
	for entry := range strings.SplitSeq(strings.Trim(text, "[]"), ",") {
		name, value, _ := strings.Cut(entry, "=")
		digits := strings.TrimRight(value, "%w")
		position, declared := d.Types.Index(name)
		if number, err := strconv.ParseFloat(digits, 64); declared && err == nil {
			if vector == nil {
				vector = d.uniform(capacity.Amount, 0)
			}
			kinds := map[string]capacity.EntryKind{"": capacity.Amount, "%": capacity.Percent, "w": capacity.Weight}
			vector[position] = capacity.VectorEntry{Kind: kinds[value[len(digits):]], Value: number}
		}
	}
	return vector
}

// hasAmounts reports whether a queue is in absolute mode.
func hasAmounts(queue *cluster.Queue) bool {
	return slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool { return part.Settings.Amounts != nil })
}

func hasWeight(queue *cluster.Queue) bool {
	return slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool { return part.Settings.Weight.Known })
}

// hasMaxAmounts reports whether a queue's maximum is written in amounts. Legacy mode ignores those beside a percentage.
func hasMaxAmounts(queue *cluster.Queue, part *cluster.QueuePartition) bool {
	memory := at(part.Settings.MaxAmounts, resource.Memory)
	return hasAmounts(queue) || memory > 0 && memory == at(part.Max, resource.Memory)
}
