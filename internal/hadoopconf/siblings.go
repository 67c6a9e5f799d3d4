package hadoopconf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	// sumTolerance is how far from 100% or 0% Hadoop lets a sum be.
	sumTolerance  = 0.0005
	mixedModesFix = "To mix modes, set " + Prefix + "legacy-queue-mode.enabled to false."
)

// modes holds, for each kind of capacity, a key among some queues that uses it.
type modes struct {
	percent, weight, amounts *Share
	// hiddenPercent is a percentage that Hadoop overlooks, because a queue with amounts is listed after it.
	hiddenPercent *Share
}

// modesOf looks at queues on the partitions that their parent has settings for.
func modesOf(parent *Queue, queues []*Queue) modes {
	var m modes
	partitions := parent.Partitions()
	for _, q := range queues {
		for _, partition := range partitions {
			s := q.Shares[partition]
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

func (m modes) kind() TermKind {
	switch {
	case m.weight != nil:
		return Weight
	case m.amounts != nil:
		return Amount
	}
	return Percent
}

// used lists one key of each mode in use.
func (m modes) used() []*Share {
	return slices.DeleteFunc([]*Share{m.percent, m.weight, m.amounts}, func(s *Share) bool { return s == nil })
}

// Partitions lists the keys of Shares, in order.
func (q *Queue) Partitions() []string { return slices.Sorted(maps.Keys(q.Shares)) }

// checkSiblings applies the rules of legacy mode to a parent and its children.
func (c *Config) checkSiblings(parent *Queue, children []*Queue) {
	r := c.reader
	own, below := modesOf(parent, []*Queue{parent}), modesOf(parent, children)
	for _, m := range [...]modes{own, below} {
		if used := m.used(); len(used) > 1 && (parent.Parent != nil || m == below) {
			r.refuse(used[1].Capacity, "mixed-modes", fmt.Sprintf("%q is in another mode than %q in %s.", used[1].Capacity.Value, used[0].Capacity.Value, used[0].Capacity.Key),
				"Use only percentages, only weights or only amounts among siblings. "+mixedModesFix)
			return
		}
	}
	if hidden := below.hiddenPercent; hidden != nil {
		r.warn(hidden.Capacity, "mixed-modes", "This percentage has siblings with amounts. Hadoop accepts that only in some orders of the queues, and a refresh reorders them.",
			"Give this queue amounts too. "+mixedModesFix)
	}
	if parent.Parent != nil && (own.kind() == Amount) != (below.kind() == Amount) {
		r.refuse(parent.At(parent.Shares[cluster.DefaultPartition].Capacity), "mixed-modes", fmt.Sprintf("Of %s and its children, only one side has amounts.", parent.Path),
			"Give amounts to both or to neither. "+mixedModesFix)
		return
	}
	allowZero := r.boolean(r.setting(parent, "allow-zero-capacity-sum"), false)
	for _, partition := range parent.Partitions() {
		if below.kind() == Amount || own.kind() == Amount {
			c.checkAmountSum(parent, children, partition)
		}
		if below.kind() == Percent {
			c.checkPercentSum(parent, children, partition, own.kind() == Percent && !allowZero)
		}
	}
}

func (c *Config) checkAmountSum(parent *Queue, children []*Queue, partition string) {
	sum := c.declaredAmounts()
	for _, child := range children {
		if s := child.Shares[partition]; s != nil && s.Amounts != nil {
			sum.Values = sum.Values.Add(s.Amounts.Values)
		}
	}
	own := parent.Shares[partition]
	if !c.exceeds(sum, own.Amounts) {
		return
	}
	totals := make([]string, len(c.Types))
	fix := "Lower theirs, or raise this one."
	for i, t := range c.Types {
		totals[i] = fmt.Sprintf("%s=%d%s", t.Name, sum.Values[i], t.Unit)
		if own.Amounts.Units[i] != t.Unit {
			fix = fmt.Sprintf("Hadoop compares the parent's %s without its declared unit. Give the parent more memory than its children have together.", t.Name)
		}
	}
	c.reader.refuse(own.Capacity, "capacity-sum", fmt.Sprintf("The children of %s add up to [%s], which is more than it has.", parent.Path, strings.Join(totals, ",")), fix)
}

// checkPercentSum wants 100% or 0%. If strict, it wants 0% exactly where the parent has none.
func (c *Config) checkPercentSum(parent *Queue, children []*Queue, partition string, strict bool) {
	var sum float32
	var parts []string
	at := children[0].At(c.reader.setting(children[0], PartitionKey(partition, "capacity")))
	for _, child := range children {
		s := child.Shares[partition]
		if s == nil {
			continue
		}
		if c.reader.refused(s.Capacity) {
			// The sum means nothing until that key is mended.
			return
		}
		sum += s.Fraction
		if s.Capacity.IsSet() {
			at, parts = s.Capacity, append(parts, child.Name+" "+trim(s.Capacity.Value))
		}
	}
	own := parent.Shares[partition]
	subject := fmt.Sprintf("The children of %s on %s", parent.Path, PartitionName(partition))
	off := func(distance float32) bool { return float32(math.Abs(float64(distance))) > sumTolerance }
	switch {
	case off(1-sum) && off(sum):
		c.reader.refuse(at, "capacity-sum", fmt.Sprintf("%s add up to %.6g%% (%s).", subject, sum*100, abridge(parts)), "Make them add up to 100.")
	case off(1-sum) && strict && off(own.Fraction):
		c.reader.refuse(at, "capacity-sum", subject+" add up to 0%, but their parent has capacity there.",
			fmt.Sprintf("Make them add up to 100, or set %s%s.allow-zero-capacity-sum to true.", Prefix, parent.Path))
	case !off(1-sum) && strict && own.Fraction == 0 && !c.reader.refused(own.Capacity):
		c.reader.refuse(parent.At(own.Capacity), "capacity-sum", subject+" have capacity, but their parent has none there.", "Give the parent a capacity, or set its children's to 0.")
	}
}

func abridge(parts []string) string {
	const most = 8
	if len(parts) > most {
		parts = append(parts[:most:most], fmt.Sprintf("and %d more", len(parts)-most))
	}
	return strings.Join(parts, ", ")
}

// PartitionName names a partition in a sentence.
func PartitionName(partition string) string {
	if partition == cluster.DefaultPartition {
		return "the default partition"
	}
	return "partition " + partition
}

// checkTerms finds what stops the calculation outside legacy mode, where no sum is checked.
func (c *Config) checkTerms(parent *Queue) {
	for _, partition := range parent.Partitions() {
		own := parent.Shares[partition]
		if list := withoutSpaces(own.Capacity.Value); parent.Parent != nil && parent.Creation != LegacyCreation && own.Terms != nil {
			for name := range pairs(list) {
				if _, known := c.Types.Index(name); !known {
					c.reader.refuse(own.Capacity, "bad-resource-name", fmt.Sprintf("A parent's capacity cannot name the undeclared type %q.", name),
						"Correct the name, or add it to "+TypesKey+".")
				}
			}
		}
		for _, child := range parent.Children {
			s := child.Shares[partition]
			if s != nil && s.Terms != nil && slices.ContainsFunc(s.MaxTerms, func(t Term) bool { return t.Kind == Weight }) {
				c.reader.refuse(s.Maximum, "bad-capacity", "A maximum cannot be a weight.", "Write a percentage or an amount.")
			}
		}
	}
}
