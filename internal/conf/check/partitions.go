package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// share is a queue on a partition of unlimited nodes.
type share struct {
	entitlement.Limits
	queue     *capacity.Queue
	partition string
}

func (s share) String() string { return s.queue.Path + " on " + capacity.PartitionName(s.partition) }

// checkQueues takes one partition at a time, so that memory does not grow with queues times labels.
func (r *review) checkQueues(nodes *Nodes) []Amount {
	if nodes != nil && nodes.today != nil {
		r.followLiveCluster(nodes)
	}
	var static []*capacity.Queue
	for q := range r.config.Root.All() {
		if !q.AutoCreated {
			static = append(static, q)
			r.checkAMLimit(q)
		}
	}
	unlimited := r.unlimitedSizes(nodes)
	r.checkSubmissions(static, unlimited, nodes)
	// A queue has access to a label by a list, its own or an ancestor's. Equal lists are one cause.
	access := map[*capacity.Queue]string{}
	for _, q := range static {
		access[q] = fmt.Sprint(len(q.Labels), q.Labels[:min(len(q.Labels), mostSubjects)])
	}
	onUnlimitedNodes := entitlement.NewDivision(&r.config.Settings, unlimited)
	for _, partition := range onUnlimitedNodes.Partitions() {
		entitled := onUnlimitedNodes.On(partition)
		for _, q := range static {
			s := share{entitled[q], q, partition}
			if q.CanAccess(partition) && !q.Stopped && (len(q.Children) == 0 || q.Creation != capacity.NoCreation) {
				r.checkAccess(s, access[q])
			}
			if q.Capacities[partition] != nil {
				r.checkCapacities(s)
			}
		}
	}
	if nodes == nil {
		return nil
	}
	r.checkLabelsExist(nodes)
	rows := r.amounts(nodes, onUnlimitedNodes)
	r.checkUse(rows)
	return rows
}

// unlimitedSizes gives every known partition so much that no amount is scaled down and no share rounds to nothing.
// What is 0 on them is 0 on any nodes.
func (r *review) unlimitedSizes(nodes *Nodes) map[string]resource.Vector {
	// The sum over 30,000 partitions still fits in 64 bits.
	unlimited := slices.Repeat(resource.Vector{1 << 48}, len(r.config.Types))
	sizes := map[string]resource.Vector{}
	for partition := range r.config.Root.Capacities {
		sizes[partition] = unlimited
	}
	for q := range r.config.Root.All() {
		sizes[q.DefaultPartition] = unlimited
		for _, label := range q.Labels {
			sizes[label] = unlimited
		}
	}
	delete(sizes, capacity.AnyLabel)
	if nodes != nil {
		for partition := range nodes.sizes {
			sizes[partition] = unlimited
		}
	}
	return sizes
}

// checkAccess looks at a partition that a queue's applications may ask for.
func (r *review) checkAccess(s share, access string) {
	q, c := s.queue, cause{"zero-maximum", access}
	if s.Max[resource.Memory] > 0 {
		c.rule = "zero-guarantee"
		r.checkOmittedMaximum(s)
	}
	if s.partition == cluster.DefaultPartition {
		c.detail = s.partition
	}
	hasShare := s.Max[resource.Memory] > 0 && s.Guaranteed[resource.Memory] > 0
	if hasShare || r.warnings.count(c, s.String) {
		return
	}
	where, otherwise := capacity.PartitionName(s.partition), "."
	if s.partition != cluster.DefaultPartition {
		otherwise = fmt.Sprintf(", or list only the labels that it needs in %s%s.accessible-node-labels.",
			capacity.Prefix, q.Path)
	}
	if c.rule == "zero-guarantee" {
		r.warnings.add(c, r.setting(q, s.partition, limits.Capacity),
			fmt.Sprintf("%s may use %s, but has no guarantee there. "+
				"All that it holds is borrowed, and its usage percentages divide by 0 (YARN-7699).", q.Path, where),
			"Give it and each of its parents a capacity above 0 there"+otherwise)
		return
	}
	key := limits.MaximumCapacity
	if !r.config.Setting(q, capacity.PartitionKey(s.partition, key)).IsSet() {
		key = limits.Capacity
	}
	r.warnings.add(c, r.setting(q, s.partition, key),
		fmt.Sprintf("%s may ask for %s, but has no guarantee and a maximum of 0 there, so such requests "+
			"wait for ever (YARN-6044).", q.Path, where),
		"Give it and each of its parents a capacity and a maximum above 0 there"+otherwise)
}

// checkOmittedMaximum finds a list of amounts that allows memory, but none of another resource.
// A custom type that it sets to 0 is taken as meant.
func (r *review) checkOmittedMaximum(s share) {
	if !r.config.Dominant || !slices.Contains(s.Max, 0) {
		return
	}
	owner := s.queue
	for owner != nil && (owner.Capacities[s.partition] == nil || !owner.Capacities[s.partition].Maximum.IsSet()) {
		owner = owner.Parent
	}
	if owner == nil {
		return
	}
	at := owner.Capacities[s.partition].Maximum
	for i, declared := range r.config.Types {
		if s.Max[i] > 0 || (i >= resource.FirstCustom && strings.Contains(at.Value, declared.Name)) {
			continue
		}
		c := cause{"zero-maximum", "omits " + declared.Name}
		if r.warnings.count(c, s.String) {
			continue
		}
		effect, fix := "nothing ever starts there", "Add vcores to the list: it allows 0 of what it leaves out."
		if i >= resource.FirstCustom {
			effect = "requests for it wait for ever"
			fix = fmt.Sprintf("Add it to the list, which allows 0 of what it leaves out. Write %s=0 if that is meant.",
				declared.Name)
		}
		r.warnings.add(c, at, fmt.Sprintf("The maximum of %v is 0 %s, so %s.", s, declared.Name, effect), fix)
	}
}
