package capacityconf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// readMaximumAllocation works out the largest container of a queue. A list replaces the parent's limits as a whole,
// so a type that it leaves out has a limit of 0.
// It follows QueueAllocationSettings.setupMaximumAllocation.
func (c *Config) readMaximumAllocation(r reader, q *capacity.Queue) {
	q.MaximumAllocation = c.MaximumAllocation
	if q.Parent != nil {
		q.MaximumAllocation = q.Parent.MaximumAllocation
	}
	set := func(p hadoopconf.Property, position int, amount int64) {
		if limit := c.MaximumAllocation[position]; amount > limit {
			r.Refuse(p, "bad-allocation", fmt.Sprintf("%s allows containers with %s=%d, but the cluster's limit is %d.",
				q.Path, c.Types[position].Name, amount, limit),
				"Lower it, or raise the cluster's maximum allocation in "+hadoopconf.YarnSiteFile+".")
		}
		q.MaximumAllocation = slices.Clone(q.MaximumAllocation)
		q.MaximumAllocation[position] = amount
	}
	if list := r.setting(q, "maximum-allocation"); list.Value != "" {
		for position, amount := range c.parseAllocation(r, list) {
			set(list, position, amount)
			if amount == 0 && position < resource.FirstCustom {
				r.Warn(list, "ignored-value",
					fmt.Sprintf("This allows containers no %s at all.", c.Types[position].Name),
					"Give both memory-mb and vcores, as in memory-mb=8192,vcores=4.")
			}
		}
		return
	}
	for position, name := range [...]string{"maximum-allocation-mb", "maximum-allocation-vcores"} {
		p := r.setting(q, name)
		if amount := r.Integer(p, -1, 32); amount != -1 {
			set(p, position, amount)
		}
	}
}

func (c *Config) parseAllocation(r reader, list hadoopconf.Property) resource.Vector {
	amounts := make(resource.Vector, len(c.Types))
	for pair := range strings.SplitSeq(strings.TrimRight(hadoopconf.Trim(list.Value), ","), ",") {
		name, text, _ := strings.Cut(hadoopconf.Trim(pair), "=")
		digits, suffix := splitUnit(text)
		amount, err := strconv.ParseUint(strings.TrimSuffix(digits, " "), 10, 63)
		unit := resource.Unit(strings.ToUpper(string(suffix)))
		if err != nil || (unit != "" && unit != "M" && unit != "G") {
			r.Refuse(list, "bad-allocation", fmt.Sprintf("%q is not a name and an amount.", hadoopconf.Trim(pair)),
				"Write a list such as memory-mb=8192,vcores=4, without brackets. The only units are M and G.")
			return nil
		}
		position, known := c.Types.Index(name)
		if name == "gpu" || name == "fpga" {
			position, known = c.Types.Index("yarn.io/" + name)
		}
		if !known {
			r.Refuse(list, "bad-resource-name", fmt.Sprintf("%q is not a declared resource type.", name),
				"Correct the name, or add it to "+TypesKey+".")
			return nil
		}
		amounts[position] = int64(amount)
		if unit != "" {
			unit += "i"
		}
		// Without a unit, memory-mb is in MiB but memory is in bytes.
		if name == "memory" || (name == "memory-mb" && unit != "") {
			amounts[position] = r.toMebi(list, amounts[position], unit)
		}
	}
	return amounts
}

func (r reader) toMebi(p hadoopconf.Property, amount int64, unit resource.Unit) int64 {
	converted, err := resource.Convert(amount, unit, resource.Mebi)
	if err != nil {
		r.Refuse(p, "overflow", fmt.Sprintf("%v.", err), "Lower the amount.")
	}
	return converted
}
