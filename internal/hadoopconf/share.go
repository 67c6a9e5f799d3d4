package hadoopconf

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const maxWeight = 10000

func (c *Config) readShares(r reader, q *Queue, labels []string) {
	q.Shares = make(map[string]*Share, len(labels)+1)
	for _, partition := range append([]string{cluster.DefaultPartition}, labels...) {
		share := c.readShare(r, q, partition)
		q.Shares[partition] = share
		absolute := c.syntax.amounts.MatchString(share.Capacity.Value)
		if !c.LegacyMode {
			absolute = share.Terms != nil && !slices.ContainsFunc(share.Terms, func(t Term) bool { return t.Kind != Amount })
		}
		if partition == cluster.DefaultPartition {
			q.Absolute = absolute
		} else if absolute != q.Absolute && c.LegacyMode && q.Parent != nil {
			r.refuse(q.At(share.Capacity), "mixed-modes", fmt.Sprintf("%s has amounts on only one of the default partition and %s.", q.Path, partition),
				"Give it amounts on every partition that its keys name, or on none. "+mixedModesFix)
		} else if absolute && c.LegacyMode && q.Parent != nil && q.Parent.Shares[partition] == nil {
			r.refuse(share.Capacity, "capacity-sum", fmt.Sprintf("%s has amounts on %s, but its parent has no capacity there.", q.Path, PartitionName(partition)),
				fmt.Sprintf("Set %s%s.%s.", Prefix, q.Parent.Path, PartitionKey(partition, "capacity")))
		}
	}
}

func (c *Config) readShare(r reader, q *Queue, partition string) *Share {
	s := &Share{
		Capacity:   r.setting(q, PartitionKey(partition, "capacity")),
		Maximum:    r.setting(q, PartitionKey(partition, "maximum-capacity")),
		MaxAMShare: q.MaxAMShare,
	}
	if partition != cluster.DefaultPartition {
		s.MaxAMShare = r.float(r.setting(q, PartitionKey(partition, "maximum-am-resource-percent")), q.MaxAMShare)
	}
	c.readFractions(r, q, partition, s)
	s.Weight = r.weight(s.Capacity)
	c.readAmounts(r, q, partition, s)
	c.readTerms(r, q, s)
	return s
}

func (c *Config) readFractions(r reader, q *Queue, partition string, s *Share) {
	percentage := func(p Property, fallback float32) float32 {
		if q.Parent == nil {
			return 1
		}
		if c.syntax.isList(p.Value) || strings.HasSuffix(p.Value, "w") {
			return fallback / 100
		}
		percent := r.float(p, fallback)
		if percent < 0 || percent > 100 {
			r.refuse(p, "bad-capacity", fmt.Sprintf("%v is not a percentage.", percent), "Write a number from 0 to 100.")
		}
		return percent / 100
	}
	s.Fraction, s.MaxFraction = percentage(s.Capacity, 0), 1
	if partition != cluster.DefaultPartition {
		s.MaxFraction = percentage(s.Maximum, 100)
	} else if !c.syntax.isList(s.Maximum.Value) {
		// Only here does Hadoop take -1, and check no range.
		if percent := r.float(s.Maximum, 100); percent != -1 {
			s.MaxFraction = percent / 100
		}
	}
}

func (r reader) weight(p Property) float32 {
	if !strings.HasSuffix(p.Value, "w") {
		return -1
	}
	digits, _, _ := strings.Cut(p.Value, "w")
	weight, ok := parseReal(digits, 32)
	if !ok || weight > maxWeight || (weight < -1e-6 && math.Abs(weight+1) > 1e-6) {
		r.refuse(p, "bad-capacity", fmt.Sprintf("%q is not a weight.", p.Value), fmt.Sprintf("Write a number from 0 to %d followed by w, as in 2w.", maxWeight))
		return 1
	}
	return float32(weight)
}

func (c *Config) readAmounts(r reader, q *Queue, partition string, s *Share) {
	s.Amounts, s.MaxAmounts = c.parseAmounts(r, s.Capacity), c.parseAmounts(r, s.Maximum)
	if q.Parent != nil && q.Parent.Shares[partition] != nil {
		parentMax := q.Parent.Shares[partition].MaxAmounts
		if c.exceeds(s.MaxAmounts, parentMax) {
			r.refuse(s.Maximum, "above-maximum", fmt.Sprintf("The maximum of %s is above its parent's.", q.Path), "Lower it, or raise the maximum of "+q.Parent.Path+".")
		}
		if s.MaxAmounts == nil && s.Amounts != nil {
			s.MaxAmounts = parentMax
		}
	}
	if c.exceeds(s.Amounts, s.MaxAmounts) {
		r.refuse(s.Capacity, "above-maximum", fmt.Sprintf("The capacity of %s is above its maximum.", q.Path), "Lower it, or raise "+s.Maximum.Key+".")
	}
}

// exceeds compares as a ResourceManager does before any node has joined: a is larger in some resource and smaller in none.
func (c *Config) exceeds(a, b *Amounts) bool {
	if a == nil || b == nil {
		return false
	}
	if !c.Dominant {
		return a.Values[resource.Memory] > b.Values[resource.Memory]
	}
	var larger, smaller bool
	for i := range c.Types {
		x, _ := a.Units[i].Base(a.Values[i])
		y, _ := b.Units[i].Base(b.Values[i])
		larger, smaller = larger || x > y, smaller || x < y
	}
	return larger && !smaller
}

func (c *Config) readTerms(r reader, q *Queue, s *Share) {
	if q.Parent == nil {
		s.Terms, s.MaxTerms = c.uniformTerms(Percent, 100), c.uniformTerms(Percent, 100)
		return
	}
	s.Terms, s.MaxTerms = c.parseTerms(r, s.Capacity), c.parseTerms(r, s.Maximum)
	switch {
	case q.FromLegacyTemplate() && !s.Capacity.IsSet():
		s.Terms = c.uniformTerms(Percent, 0)
	case q.Dynamic && !q.FromLegacyTemplate() && s.Terms == nil:
		s.Terms, s.MaxTerms = c.uniformTerms(Weight, 1), c.uniformTerms(Percent, 100)
	}
	if q.FromLegacyTemplate() && !s.Maximum.IsSet() {
		s.MaxTerms = c.uniformTerms(Percent, 100)
	} else if s.MaxTerms == nil {
		s.MaxTerms = c.uniformTerms(Amount, 0)
	}
	if s.Terms != nil && slices.Equal(s.Terms, c.uniformTerms(Weight, s.Terms[0].Value)) {
		s.Weight = float32(s.Terms[0].Value)
	}
}

func (c *Config) uniformTerms(kind TermKind, value float64) []Term {
	return slices.Repeat([]Term{{kind, value}}, len(c.Types))
}
