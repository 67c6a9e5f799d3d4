package fair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// checkQueues finds what Hadoop accepts in the queues, but does not do as it looks.
func (r *review) checkQueues() {
	r.checkMaximum(r.defaultMax)
	for _, q := range r.queues {
		r.checkPolicy(q)
		if !r.checkMinimum(q) {
			r.checkMaximum(q.max)
		}
		r.checkRunningApps(q.settings[limits.MaxRunningApps])
		if p := q.settings["weight"]; r.Real(p, 1, 64) <= 0 {
			r.Warn(p, "zero-guarantee", "With this weight the queue has no fair share beyond its <minResources>.",
				"Raise it above 0, unless the queue is meant to get only what is left over.")
		}
		if p := q.settings["maxChildResources"]; p.IsSet() && !q.isParent {
			r.Warn(p, "no-effect", "This limits auto-created children, and a leaf has none.",
				`Give the queue type="parent", or write <maxResources>.`)
		}
	}
	if p := r.top["queueMaxAppsDefault"]; !r.byPath["root"].settings[limits.MaxRunningApps].IsSet() &&
		r.PlainInteger(p, 0, 32) > 0 {
		r.Warn(p, "default-limits-root",
			fmt.Sprintf("This default applies to root too, so the whole cluster runs at most %s applications.", p.Value),
			`Give <queue name="root"> and the other parents a higher <maxRunningApps>.`)
	}
	if r.defaultMax != nil && r.byPath["root"].max == nil {
		r.Warn(r.defaultMax.at, "default-limits-root", "This default applies to root too, and so to the whole cluster.",
			`Give <queue name="root"> and the other parents higher <maxResources>.`)
	}
	r.checkPreemption()
	r.checkACLs()
}

// checkPolicy follows QueueManager.createNewQueues, which logs an error and leaves the queue out.
func (r *review) checkPolicy(q *queue) {
	own := cmp.Or(q.policy, r.defaultPolicy)
	p := hadoopconf.FirstSet(q.settings["schedulingPolicy"], q.settings["schedulingMode"], q.declared)
	switch {
	case q.isParent && own == fifo:
		r.Warn(p, "queue-not-created",
			fmt.Sprintf("fifo is only for leaves, so Hadoop starts without the queues under %s.", q.path),
			"Write fair or drf.")
	case q.parent != nil && own == drf && cmp.Or(q.parent.policy, r.defaultPolicy) == fairShare:
		r.Warn(p, "queue-not-created",
			fmt.Sprintf("drf is not allowed under a parent with fair, so Hadoop starts without %s.", q.path),
			"Give its parents drf too, or set <defaultQueueSchedulingPolicy> to drf.")
	case q.parent == nil && own == fairShare && len(r.types) > resource.FirstCustom:
		r.Warn(p, "memory-only", fmt.Sprintf("The policy fair shares out memory alone, and not %s.",
			r.types[resource.FirstCustom].Name), "Set <defaultQueueSchedulingPolicy> to drf.")
	}
}

func (r *review) checkMaximum(limit *resources) {
	if limit == nil {
		return
	}
	switch position := slices.Index(limit.values, 0); {
	case position < 0:
	case limit.omitsVCores:
		r.Warn(limit.at, "zero-maximum", "A list without vcores allows none, so no application can start.", "Add vcores to the list.")
	case position < resource.FirstCustom:
		r.Warn(limit.at, "zero-maximum",
			fmt.Sprintf("This allows no %s, so no application can start.", r.types[position].Name),
			"Raise it above 0.")
	case limit.omitsCustom:
		r.Warn(limit.at, "zero-maximum",
			fmt.Sprintf("This form of maximum allows no %s, as it cannot name it.", r.types[position].Name),
			"Write a list such as memory-mb=8192, vcores=4, which does not limit other types.")
	}
}

// checkMinimum reports whether the minimum raises the maximum. It follows FSQueue.getMaxShare.
func (r *review) checkMinimum(q *queue) (raisesMaximum bool) {
	if q.min == nil {
		return false
	}
	if q.min.percent {
		r.Warn(q.min.at, "ignored-value", "A minimum cannot be a percentage, so Hadoop gives the queue none.",
			"Write amounts, or use <weight>.")
		return false
	}
	limit := cmp.Or(q.max, r.defaultMax)
	if limit == nil || limit.percent {
		return false
	}
	for position, amount := range q.min.values {
		if amount > limit.values[position] {
			r.Warn(q.min.at, "above-maximum",
				fmt.Sprintf("The minimum of %s is above the maximum, which Hadoop raises to match.", r.types[position].Name),
				fmt.Sprintf("Lower it, or raise the maximum on line %d.", limit.at.Line))
			return true
		}
	}
	return false
}

func (r *review) checkContainerLimit(limit *resources) {
	if limit != nil && limit.percent {
		r.Warn(limit.at, "ignored-value", "A container's limit cannot be a percentage, so Hadoop ignores it.",
			"Write amounts.")
		return
	}
	r.checkMaximum(limit)
	if limit != nil && limit.values[resource.Memory] != unlimited &&
		limit.values[resource.Memory] > float64(r.largest[resource.Memory]) {
		r.Warn(limit.at, "no-effect",
			fmt.Sprintf("No container gets more than the cluster's limit of %d MiB.", r.largest[resource.Memory]),
			"Lower it, or raise "+hadoopconf.MaximumMemoryKey+".")
	}
}

func (r *review) checkRunningApps(p hadoopconf.Property) {
	if r.PlainInteger(p, 1, 32) <= 0 {
		r.Warn(p, "zero-maximum", "With this limit applications are accepted, and wait for ever.",
			"Raise it above 0, or remove it for no limit.")
	}
}

func (r *review) checkAMShare(p hadoopconf.Property) {
	switch share := r.Float(p, 0.5); {
	case share > 1:
		r.Warn(p, "master-limit", "This is a fraction. Above 1, ApplicationMasters can fill the queue and leave nothing "+
			"for their tasks.", "Write 0.5 for 50%.")
	case share <= 0 && share != -1:
		r.Warn(p, "zero-maximum", "With this share no ApplicationMaster can start.",
			"Write a fraction above 0, or -1 for no limit.")
	}
}

func (r *review) checkThreshold(p hadoopconf.Property) {
	if threshold := r.Float(p, 0); threshold < 0 || threshold > 1 {
		r.Warn(p, "ignored-value", "This is a fraction, and Hadoop keeps it from 0 to 1.", "Write 0.5 for 50%.")
	}
}

// checkPreemption finds half a set-up: preemption needs both its switch and a timeout.
func (r *review) checkPreemption() {
	timeout := hadoopconf.FirstSet(r.top["defaultMinSharePreemptionTimeout"],
		r.top["defaultFairSharePreemptionTimeout"], r.top["fairSharePreemptionTimeout"])
	for _, q := range r.queues {
		timeout = hadoopconf.FirstSet(timeout, q.settings["minSharePreemptionTimeout"],
			q.settings["fairSharePreemptionTimeout"])
	}
	setting := r.Read(prefix + "preemption")
	switch enabled := r.Boolean(setting, false); {
	case enabled && !timeout.IsSet():
		r.Warn(setting, "no-effect", "No queue has a preemption timeout, so nothing is ever preempted.",
			"Set <defaultFairSharePreemptionTimeout> or <defaultMinSharePreemptionTimeout>, in seconds.")
	case !enabled && timeout.IsSet():
		r.Warn(timeout, "no-effect", "Preemption is off, so no preemption timeout has any effect.",
			"Set "+setting.Key+" to true in "+hadoopconf.YarnSiteFile+".")
	}
}

// checkACLs finds the first ACL that keeps nobody out. Whoever may use a parent may use its children.
func (r *review) checkACLs() {
	isOpen := func(q *queue, name string) bool {
		acl := q.settings[name]
		return hadoopconf.AllowsEveryone(acl.Value) || (q.parent == nil && !acl.IsSet())
	}
	for _, q := range r.queues {
		acl := q.settings["aclSubmitApps"]
		if !acl.IsSet() || isOpen(q, "aclSubmitApps") {
			continue
		}
		for open := q; open != nil; open = open.parent {
			if isOpen(open, "aclSubmitApps") || isOpen(open, "aclAdministerApps") {
				r.Warn(acl, "open-acl", fmt.Sprintf("Everyone may still submit, because an ACL of %s allows everyone.",
					open.path), "Restrict its <aclSubmitApps> and <aclAdministerApps>. Root's default is *, and a single "+
					"space allows nobody.")
				return
			}
		}
	}
}
