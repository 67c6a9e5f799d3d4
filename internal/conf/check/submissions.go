package check

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// checkSubmissions finds the leaves whose limit on applications comes to 0.
// It follows AbstractLeafQueue.validateSubmitApplication.
func (r *review) checkSubmissions(queues []*capacity.Queue, unlimited map[string]resource.Vector, nodes *Nodes) {
	sizes := unlimited
	if nodes != nil {
		sizes = nodes.sizes
	}
	division := entitlement.NewDivision(&r.config.Settings, sizes)
	largest := map[*capacity.Queue]float32{}
	for _, partition := range r.config.Root.Partitions() {
		for q, entitled := range division.On(partition) {
			share := entitled.AbsoluteCapacity
			if nodes == nil && !entitled.Guaranteed.IsZero() && hasAmounts(q, partition) {
				// Which part of the partition an amount is depends on the nodes.
				share = 1
			}
			if share > largest[q] && q.Capacities[partition] != nil {
				largest[q] = share
			}
		}
	}
	for _, q := range queues {
		if !q.Leaf || q.Stopped || q.Reservable {
			continue
		}
		if limit, perUser := division.ApplicationLimits(q, largest[q]); perUser <= 0 {
			r.warnOfRejection(q, limit, largest[q])
		}
	}
}

// hasAmounts reports whether the capacity of a queue or of an ancestor is in amounts.
func hasAmounts(q *capacity.Queue, partition string) bool {
	for ; q != nil; q = q.Parent {
		s := q.Capacities[partition]
		if s != nil && (s.Amounts != nil || s.Vector != nil && s.Vector[resource.Memory].Kind == capacity.Amount) {
			return true
		}
	}
	return false
}

func (r *review) warnOfRejection(q *capacity.Queue, limit int64, share float32) {
	own := r.config.Setting(q, "maximum-applications")
	at, detail := own, "own"
	reason, fix := "its limit is 0", "Raise the limit, or set its state to STOPPED if that is meant."
	switch {
	case limit > 0:
		at, detail = hadoopconf.FirstSet(r.config.Setting(q, limits.UserLimitFactor),
			r.config.Setting(q, limits.MinimumUserLimitPercent), q.At(own)), "user"
		reason = fmt.Sprintf("each user's limit is %d x %v%% x %v, which rounds down to less than 1", limit,
			q.MinimumUserLimitPercent, q.UserLimitFactor)
		fix = "Raise its maximum-applications, minimum-user-limit-percent or user-limit-factor."
	case q.MaxApplications < 0:
		at, detail = r.setting(q, cluster.DefaultPartition, limits.Capacity), "share"
		reason = fmt.Sprintf("its limit is the cluster's %d times its share of %.4g%%, which rounds down to 0",
			r.config.MaxApplications, share*100)
		fix = fmt.Sprintf("Set %s, or give it and each of its parents more capacity.", own.Key)
	}
	if c := (cause{"rejects-submissions", detail}); !r.warnings.count(c, func() string { return q.Path }) {
		r.warnings.add(c, at, fmt.Sprintf("%s accepts no application: %s.", q.Path, reason), fix)
	}
}

// checkACLs finds the ACLs that keep nobody out. Whoever may use a parent may use its children.
func (r *review) checkACLs() {
	enabled, _ := hadoopconf.ParseBool(r.config.Site().Lookup(hadoopconf.ACLsKey).Value)
	var problems hadoopconf.Problems
	// openBy has the first ACL above or on each queue that allows everyone.
	openBy := map[*capacity.Queue]string{}
	for q := range r.config.Root.All() {
		submit, administer := r.config.Setting(q, "acl_submit_applications"), r.config.Setting(q, "acl_administer_queue")
		openBy[q] = openBy[q.Parent]
		for _, acl := range [...]hadoopconf.Property{submit, administer} {
			problems.CheckACL(acl)
			if openBy[q] == "" && (hadoopconf.AllowsEveryone(acl.Value) || q.Parent == nil && !acl.IsSet()) {
				openBy[q] = acl.Key
			}
		}
		switch {
		case !submit.IsSet() || hadoopconf.AllowsEveryone(submit.Value):
		case !enabled:
			r.warnOfKey(cause{"open-acl", ""}, submit, "Everyone may still submit, because ACLs are off.",
				"Set "+hadoopconf.ACLsKey+" to true in "+hadoopconf.YarnSiteFile+".")
		case openBy[q] != "":
			r.warnOfKey(cause{"open-acl", openBy[q]}, submit,
				fmt.Sprintf("Everyone may still submit to %s, because %s allows everyone.", q.Path, openBy[q]),
				"Restrict that key too. Root's default is *, and a single space allows nobody.")
		}
	}
	r.warnings.addProblems(problems.Warnings)
}
