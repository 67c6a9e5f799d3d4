package check

import (
	"fmt"
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func (r *review) setting(q *capacity.Queue, partition, name string) hadoopconf.Property {
	return q.At(r.config.Setting(q, capacity.PartitionKey(partition, name)))
}

// checkCapacities looks at a partition that a queue's keys name.
func (r *review) checkCapacities(s share) {
	q, partition := s.queue, s.partition
	if c := (cause{"no-label-access", q.Path}); !q.CanAccess(partition) && !s.Guaranteed.IsZero() &&
		!r.warnings.count(c, s.String) {
		r.warnings.add(c, q.Capacities[partition].Capacity,
			fmt.Sprintf("%s has a guarantee on %s, but no access to it.", q.Path, capacity.PartitionName(partition)),
			fmt.Sprintf("Add %s to %s%s.accessible-node-labels, or give its share to another queue.", partition,
				capacity.Prefix, q.Path))
	}
	name, found := r.firstExcess(s.Guaranteed, s.Max)
	if c := (cause{"above-maximum", q.Path}); found && q.Parent != nil && !r.warnings.count(c, s.String) {
		r.warnings.add(c, r.setting(q, partition, limits.Capacity),
			fmt.Sprintf("On %s, %s is guaranteed more %s than its maximum.", capacity.PartitionName(partition), q.Path,
				name),
			"Lower the capacity, or raise the maximum of the queue or its parents. "+
				"A list of amounts allows 0 of what it leaves out.")
	}
	if len(q.Children) > 0 {
		r.checkSum(q, partition)
	}
}

func (r *review) checkAMLimit(q *capacity.Queue) {
	if q.Leaf && q.MaxAMShare > 1 {
		r.warnOfAMLimit(r.config.Setting(q, limits.MaximumAMResourcePercent))
	} else if q.Parent == nil && q.MaxAMShare > 1 {
		r.warnOfAMLimit(r.config.Lookup(capacity.Prefix + limits.MaximumAMResourcePercent))
	}
}

func (r *review) warnOfAMLimit(p hadoopconf.Property) {
	if p.IsSet() {
		r.warnOfKey(cause{rule: "master-limit"}, p,
			"Despite its name this is a fraction, so ApplicationMasters can fill the queue and leave no free "+
				"capacity for their tasks.", "Write 0.1 for 10%.")
	}
}

func (r *review) firstExcess(amounts, most resource.Vector) (name string, found bool) {
	for i, declared := range r.config.Types {
		if amounts[i] > most[i] && (r.config.Dominant || i == resource.Memory) {
			return declared.Name, true
		}
	}
	return "", false
}

// checkSum covers the sums that Hadoop lets pass: percentages outside legacy mode, and amounts that are too large in
// only some resources.
func (r *review) checkSum(parent *capacity.Queue, partition string) {
	sum := make(resource.Vector, len(r.config.Types))
	var percent float64
	onlyPercent := !r.config.LegacyMode && parent.Creation == capacity.NoCreation
	var last hadoopconf.Property
	for _, child := range parent.Children {
		s := child.Capacities[partition]
		if s == nil || s.Vector == nil || child.AutoCreated {
			continue
		}
		if s.Amounts != nil {
			sum = sum.Add(s.Amounts.Values)
		}
		last, percent = s.Capacity, percent+s.Vector[resource.Memory].Value
		onlyPercent = onlyPercent && s.Vector[resource.Memory].Kind == capacity.Percent
	}
	subject := fmt.Sprintf("The children of %s on %s", parent.Path, capacity.PartitionName(partition))
	if onlyPercent && percent != 0 && math.Abs(percent-100) > 0.05 {
		r.warn(last, "capacity-sum",
			fmt.Sprintf("%s add up to %.6g%%, which Hadoop does not check outside legacy queue mode.", subject,
				percent), "Make them add up to 100.")
	}
	if own := parent.Capacities[partition]; own.Amounts != nil && parent.Absolute && parent.Parent != nil {
		if name, found := r.firstExcess(sum, own.Amounts.Values); found {
			r.warn(own.Capacity, "capacity-sum",
				fmt.Sprintf("%s add up to more %s than it has. "+
					"Hadoop starts, but can scale them down or refuse a refresh.", subject, name),
				"Lower theirs, or raise this one.")
		}
	}
}

// checkLabelsExist finds the labels that keys give capacity on, but that the cluster lacks.
func (r *review) checkLabelsExist(nodes *Nodes) {
	reported := map[string]bool{cluster.DefaultPartition: true}
	for q := range r.config.Root.All() {
		for _, partition := range q.Partitions() {
			if p := q.Capacities[partition].Capacity; nodes.sizes[partition] == nil && !reported[partition] &&
				p.IsSet() {
				reported[partition] = true
				r.warnOfKey(cause{rule: "unknown-label"}, p, fmt.Sprintf("The cluster has no label %s.", partition),
					"Correct the name, or add the label with yarn rmadmin -addToClusterNodeLabels.")
			}
		}
	}
}

// warnOfRounding finds a leaf's share of a resource that is meant to be something, but is less than one unit.
func (r *review) warnOfRounding(meant share, size, actual resource.Vector) {
	q, where := meant.queue, capacity.PartitionName(meant.partition)
	for i, declared := range r.config.Types {
		if size[i] == 0 || meant.Guaranteed[i] == 0 || actual[i] > 0 || (i == resource.VCores && !r.config.Dominant) {
			continue
		}
		c := cause{"guarantee-rounds-to-zero", meant.partition + " " + declared.Name}
		message := fmt.Sprintf("The guarantee of %s rounds down to 0 of the %d%s %s on %s.", q.Path, size[i],
			declared.Unit, declared.Name, where)
		if i == resource.Memory {
			c.rule = "zero-guarantee"
			message = fmt.Sprintf("The guarantee of %s on %s rounds down to no memory, so its usage percentages divide "+
				"by 0 (YARN-7699).", q.Path, where)
		}
		if !r.warnings.count(c, meant.String) {
			r.warnings.add(c, r.setting(q, meant.partition, limits.Capacity), message,
				fmt.Sprintf("Raise its share of the partition above %.4g%%, or give it an amount.", 100/float64(size[i])))
		}
		if i == resource.Memory {
			return
		}
	}
}
