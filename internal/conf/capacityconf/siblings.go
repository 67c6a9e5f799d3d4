package capacityconf

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	// sumTolerance is how far from 100% or 0% Hadoop lets a sum be.
	sumTolerance  = 0.0005
	mixedModesFix = "To mix modes, set " + capacity.Prefix + "legacy-queue-mode.enabled to false."
)

// modes holds, for each kind of capacity, a key among some queues that uses it.
type modes struct {
	percent, weight, amounts *capacity.PartitionSetting
	// hiddenPercent is a percentage that Hadoop overlooks, because a queue with amounts is listed after it.
	hiddenPercent *capacity.PartitionSetting
}

// modesOf looks at queues on the partitions that their parent has settings for.
// It follows AbstractParentQueue.getCapacityConfigurationTypeForQueues.
func modesOf(parent *capacity.Queue, queues []*capacity.Queue) modes {
	var m modes
	partitions := parent.Partitions()
	for _, q := range queues {
		for _, partition := range partitions {
			s := q.Capacities[partition]
			if s == nil {
				continue
			}
			if s.Fraction > 0 {
				m.percent = s
			}
			if s.Weight >= 0 {
				m.weight = s
			}
			if s.Amounts != nil {
				if m.percent != nil {
					m.hiddenPercent = m.percent
				}
				m.amounts, m.percent = s, nil
			}
		}
	}
	return m
}

func (m modes) kind() capacity.EntryKind {
	switch {
	case m.weight != nil:
		return capacity.Weight
	case m.amounts != nil:
		return capacity.Amount
	}
	return capacity.Percent
}

// used lists one key of each mode in use.
func (m modes) used() []*capacity.PartitionSetting {
	return slices.DeleteFunc([]*capacity.PartitionSetting{m.percent, m.weight, m.amounts},
		func(s *capacity.PartitionSetting) bool { return s == nil })
}

// checkSiblings applies the rules of legacy mode to a parent and its children.
// It follows AbstractParentQueue.setChildQueues.
func (c *Config) checkSiblings(parent *capacity.Queue, children []*capacity.Queue) {
	r := c.reader
	own, below := modesOf(parent, []*capacity.Queue{parent}), modesOf(parent, children)
	for _, m := range [...]modes{own, below} {
		if used := m.used(); len(used) > 1 && (parent.Parent != nil || m == below) {
			r.Refuse(used[1].Capacity, "mixed-modes", fmt.Sprintf("%q is in another mode than %q in %s.",
				used[1].Capacity.Value, used[0].Capacity.Value, used[0].Capacity.Key),
				"Use only percentages, only weights or only amounts among siblings. "+mixedModesFix)
			return
		}
	}
	if hidden := below.hiddenPercent; hidden != nil {
		r.Warn(hidden.Capacity, "mixed-modes",
			"This percentage has siblings with amounts. "+
				"Hadoop accepts that only in some orders of the queues, and a refresh reorders them.",
			"Give this queue amounts too. "+mixedModesFix)
	}
	if parent.Parent != nil && (own.kind() == capacity.Amount) != (below.kind() == capacity.Amount) {
		r.Refuse(parent.At(parent.Capacities[cluster.DefaultPartition].Capacity), "mixed-modes",
			fmt.Sprintf("Of %s and its children, only one side has amounts.", parent.Path),
			"Give amounts to both or to neither. "+mixedModesFix)
		return
	}
	allowZero := r.Boolean(r.setting(parent, "allow-zero-capacity-sum"), false)
	for _, partition := range parent.Partitions() {
		if below.kind() == capacity.Amount || own.kind() == capacity.Amount {
			c.checkAmountSum(parent, children, partition)
		}
		if below.kind() == capacity.Percent {
			c.checkPercentSum(parent, children, partition, own.kind() == capacity.Percent && !allowZero)
		}
	}
}

func (c *Config) checkAmountSum(parent *capacity.Queue, children []*capacity.Queue, partition string) {
	sum := c.declaredAmounts()
	for _, child := range children {
		if s := child.Capacities[partition]; s != nil && s.Amounts != nil {
			sum.Values = sum.Values.Add(s.Amounts.Values)
		}
	}
	own := parent.Capacities[partition]
	if !c.exceeds(sum, own.Amounts) {
		return
	}
	totals := make([]string, len(c.Types))
	fix := "Lower theirs, or raise this one."
	for i, t := range c.Types {
		totals[i] = fmt.Sprintf("%s=%d%s", t.Name, sum.Values[i], t.Unit)
		if own.Amounts.Units[i] != t.Unit {
			fix = fmt.Sprintf("Hadoop compares the parent's %s without its declared unit. "+
				"Give the parent more memory than its children have together.", t.Name)
		}
	}
	c.reader.Refuse(own.Capacity, "capacity-sum",
		fmt.Sprintf("The children of %s add up to [%s], which is more than it has.", parent.Path,
			strings.Join(totals, ",")), fix)
}

// checkPercentSum wants 100% or 0%. If strict, it wants 0% exactly where the parent has none.
func (c *Config) checkPercentSum(parent *capacity.Queue, children []*capacity.Queue, partition string, strict bool) {
	var sum float32
	var parts []string
	at := children[0].At(c.reader.setting(children[0], capacity.PartitionKey(partition, limits.Capacity)))
	for _, child := range children {
		s := child.Capacities[partition]
		if s == nil {
			continue
		}
		if c.reader.Refused(s.Capacity) {
			// The sum means nothing until that key is mended.
			return
		}
		sum += s.Fraction
		if s.Capacity.IsSet() {
			at, parts = s.Capacity, append(parts, child.Name+" "+hadoopconf.Trim(s.Capacity.Value))
		}
	}
	own := parent.Capacities[partition]
	subject := fmt.Sprintf("The children of %s on %s", parent.Path, capacity.PartitionName(partition))
	off := func(distance float32) bool { return float32(math.Abs(float64(distance))) > sumTolerance }
	switch {
	case off(1-sum) && off(sum):
		c.reader.Refuse(at, "capacity-sum", fmt.Sprintf("%s add up to %.6g%% (%s).", subject, sum*100, wording.Abridge(parts)),
			"Make them add up to 100.")
	case off(1-sum) && strict && off(own.Fraction):
		c.reader.Refuse(at, "capacity-sum", subject+" add up to 0%, but their parent has capacity there.",
			fmt.Sprintf("Make them add up to 100, or set %s%s.allow-zero-capacity-sum to true.", capacity.Prefix,
				parent.Path))
	case !off(1-sum) && strict && own.Fraction == 0 && !c.reader.Refused(own.Capacity):
		c.reader.Refuse(parent.At(own.Capacity), "capacity-sum",
			subject+" have capacity, but their parent has none there.",
			"Give the parent a capacity, or set its children's to 0.")
	}
}

// checkVectors finds what stops the calculation outside legacy mode, where no sum is checked.
func (c *Config) checkVectors(parent *capacity.Queue) {
	for _, partition := range parent.Partitions() {
		own := parent.Capacities[partition]
		if list := withoutSpaces(own.Capacity.Value); parent.Parent != nil &&
			parent.Creation != capacity.LegacyCreation && own.Vector != nil {
			for name := range pairs(list) {
				if _, known := c.Types.Index(name); !known {
					c.reader.Refuse(own.Capacity, "bad-resource-name",
						fmt.Sprintf("A parent's capacity cannot name the undeclared type %q.", name),
						"Correct the name, or add it to "+TypesKey+".")
				}
			}
		}
		for _, child := range parent.Children {
			s := child.Capacities[partition]
			if s != nil && s.Vector != nil && slices.ContainsFunc(s.MaxVector,
				func(t capacity.VectorEntry) bool { return t.Kind == capacity.Weight }) {
				c.reader.Refuse(s.Maximum, "bad-capacity", "A maximum cannot be a weight.",
					"Write a percentage or an amount.")
			}
		}
	}
}
