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
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const maxWeight = 10000

func (c *Config) readCapacities(r reader, q *capacity.Queue, labels []string) {
	q.Capacities = make(map[string]*capacity.PartitionSetting, len(labels)+1)
	for _, partition := range append([]string{cluster.DefaultPartition}, labels...) {
		setting := c.readCapacity(r, q, partition)
		q.Capacities[partition] = setting
		absolute := c.syntax.amounts.MatchString(setting.Capacity.Value)
		if !c.LegacyMode {
			absolute = setting.Vector != nil && !slices.ContainsFunc(setting.Vector,
				func(t capacity.VectorEntry) bool { return t.Kind != capacity.Amount })
		}
		if partition == cluster.DefaultPartition {
			q.Absolute = absolute
		} else if absolute != q.Absolute && c.LegacyMode && q.Parent != nil {
			r.Refuse(q.At(setting.Capacity), "mixed-modes",
				fmt.Sprintf("%s has amounts on only one of the default partition and %s.", q.Path, partition),
				"Give it amounts on every partition that its keys name, or on none. "+mixedModesFix)
		} else if absolute && c.LegacyMode && q.Parent != nil && q.Parent.Capacities[partition] == nil {
			r.Refuse(setting.Capacity, "capacity-sum",
				fmt.Sprintf("%s has amounts on %s, but its parent has no capacity there.", q.Path,
					capacity.PartitionName(partition)),
				fmt.Sprintf("Set %s%s.%s.", capacity.Prefix, q.Parent.Path,
					capacity.PartitionKey(partition, limits.Capacity)))
		}
	}
}

func (c *Config) readCapacity(r reader, q *capacity.Queue, partition string) *capacity.PartitionSetting {
	s := &capacity.PartitionSetting{
		Capacity:   r.setting(q, capacity.PartitionKey(partition, limits.Capacity)),
		Maximum:    r.setting(q, capacity.PartitionKey(partition, limits.MaximumCapacity)),
		MaxAMShare: q.MaxAMShare,
	}
	if partition != cluster.DefaultPartition {
		s.MaxAMShare = r.Float(r.setting(q, capacity.PartitionKey(partition, limits.MaximumAMResourcePercent)),
			q.MaxAMShare)
	}
	c.readFractions(r, q, partition, s)
	s.Weight = r.weight(s.Capacity)
	c.readAmounts(r, q, partition, s)
	c.readVectors(r, q, s)
	return s
}

func (c *Config) readFractions(r reader, q *capacity.Queue, partition string, s *capacity.PartitionSetting) {
	percentage := func(p hadoopconf.Property, fallback float32) float32 {
		if q.Parent == nil {
			return 1
		}
		if c.syntax.isList(p.Value) || strings.HasSuffix(p.Value, "w") {
			return fallback / 100
		}
		percent := r.Float(p, fallback)
		if percent < 0 || percent > 100 {
			r.Refuse(p, "bad-capacity", fmt.Sprintf("%v is not a percentage.", percent),
				"Write a number from 0 to 100.")
		}
		return percent / 100
	}
	s.Fraction, s.MaxFraction = percentage(s.Capacity, 0), 1
	if partition != cluster.DefaultPartition {
		s.MaxFraction = percentage(s.Maximum, 100)
	} else if !c.syntax.isList(s.Maximum.Value) {
		// Only here does Hadoop take -1, and check no range.
		if percent := r.Float(s.Maximum, 100); percent != -1 {
			s.MaxFraction = percent / 100
		}
	}
}

func (r reader) weight(p hadoopconf.Property) float32 {
	if !strings.HasSuffix(p.Value, "w") {
		return -1
	}
	digits, _, _ := strings.Cut(p.Value, "w")
	weight, ok := hadoopconf.ParseReal(digits, 32)
	if !ok || weight > maxWeight || (weight < -1e-6 && math.Abs(weight+1) > 1e-6) {
		r.Refuse(p, "bad-capacity", fmt.Sprintf("%q is not a weight.", p.Value),
			fmt.Sprintf("Write a number from 0 to %d followed by w, as in 2w.", maxWeight))
		return 1
	}
	return float32(weight)
}

func (c *Config) readAmounts(r reader, q *capacity.Queue, partition string, s *capacity.PartitionSetting) {
	s.Amounts, s.MaxAmounts = c.parseAmounts(r, s.Capacity), c.parseAmounts(r, s.Maximum)
	if q.Parent != nil && q.Parent.Capacities[partition] != nil {
		parentMax := q.Parent.Capacities[partition].MaxAmounts
		if c.exceeds(s.MaxAmounts, parentMax) {
			r.Refuse(s.Maximum, "above-maximum", fmt.Sprintf("The maximum of %s is above its parent's.", q.Path),
				"Lower it, or raise the maximum of "+q.Parent.Path+".")
		}
		if s.MaxAmounts == nil && s.Amounts != nil {
			s.MaxAmounts = parentMax
		}
	}
	if c.exceeds(s.Amounts, s.MaxAmounts) {
		r.Refuse(s.Capacity, "above-maximum", fmt.Sprintf("The capacity of %s is above its maximum.", q.Path),
			"Lower it, or raise "+s.Maximum.Key+".")
	}
}

// exceeds compares as a ResourceManager does before any node has joined: a is larger in some resource and smaller in
// none.
func (c *Config) exceeds(a, b *capacity.Amounts) bool {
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

func (c *Config) readVectors(r reader, q *capacity.Queue, s *capacity.PartitionSetting) {
	if q.Parent == nil {
		s.Vector, s.MaxVector = c.uniformVector(capacity.Percent, 100), c.uniformVector(capacity.Percent, 100)
		return
	}
	s.Vector, s.MaxVector = c.parseVector(r, s.Capacity), c.parseVector(r, s.Maximum)
	switch {
	case q.FromLegacyTemplate() && !s.Capacity.IsSet():
		s.Vector = c.uniformVector(capacity.Percent, 0)
	case q.AutoCreated && !q.FromLegacyTemplate() && s.Vector == nil:
		s.Vector, s.MaxVector = c.uniformVector(capacity.Weight, 1), c.uniformVector(capacity.Percent, 100)
	}
	if q.FromLegacyTemplate() && !s.Maximum.IsSet() {
		s.MaxVector = c.uniformVector(capacity.Percent, 100)
	} else if s.MaxVector == nil {
		s.MaxVector = c.uniformVector(capacity.Amount, 0)
	}
	if s.Vector != nil && slices.Equal(s.Vector, c.uniformVector(capacity.Weight, s.Vector[0].Value)) {
		s.Weight = float32(s.Vector[0].Value)
	}
}

func (c *Config) uniformVector(kind capacity.EntryKind, value float64) capacity.Vector {
	return slices.Repeat(capacity.Vector{{Kind: kind, Value: value}}, len(c.Types))
}
