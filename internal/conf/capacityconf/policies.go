package capacityconf

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const (
	multiNodePrefix = capacity.Prefix + "multi-node-sorting.policy."
	multiNodeClass  = managerPackage + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
)

// checkOrdering follows CapacitySchedulerConfiguration.getAppOrderingPolicy and getQueueOrderingPolicy.
func (r reader) checkOrdering(q *capacity.Queue) {
	const policies = managerPackage + "scheduler.policy."
	ofParents := []string{"utilization", "priority-utilization"}
	ofLeaves := []string{"fifo", "fair", "fifo-with-partitions", "fifo-for-pending-apps"}
	leafClasses := []string{policies + "FifoOrderingPolicy", policies + "FairOrderingPolicy",
		policies + "FifoOrderingPolicyWithExclusivePartitions", policies + "FifoOrderingPolicyForPendingApps"}
	p := r.setting(q, "ordering-policy")
	policy, leaf := hadoopconf.Trim(p.Value), q.Leaf && !q.Reservable
	switch {
	case !p.IsSet():
	case leaf && (slices.Contains(ofLeaves, policy) || slices.Contains(leafClasses, p.Value)):
	case !leaf && slices.Contains(ofParents, policy):
	case !leaf && slices.Contains(slices.Concat(ofLeaves, leafClasses), policy):
		r.Refuse(p, "unknown-class",
			fmt.Sprintf("%s is a parent. %s orders applications, and belongs on a leaf.", q.Path, policy),
			"Set fair or fifo on each leaf: it is not inherited. A parent takes utilization or priority-utilization.")
	case leaf && slices.Contains(ofParents, policy):
		r.Refuse(p, "unknown-class",
			fmt.Sprintf("%s is a leaf. %s orders queues, and belongs on a parent.", q.Path, policy),
			"Move the key to the parent. A leaf takes one of "+strings.Join(ofLeaves, ", ")+".")
	case leaf:
		r.UnknownClass(p, "one of "+strings.Join(ofLeaves, ", "))
	default:
		r.UnknownClass(trimmed(p), "one of "+strings.Join(ofParents, ", "))
	}
}

// checkMultiNodePolicies follows CapacitySchedulerConfiguration.getMultiNodePlacementPolicies, which runs even with
// multi-node placement off.
func (r reader) checkMultiNodePolicies() {
	names := r.Read(multiNodePrefix + "names")
	for _, name := range hadoopconf.TrimmedList(names.Value) {
		if name == "" {
			continue
		}
		if name != "default" || r.Read(multiNodePrefix+"default.class").IsSet() {
			r.checkMultiNodeClass(names, name)
		}
		if interval := r.Read(multiNodePrefix + name + ".sorting-interval.ms"); r.Integer(interval, 0, 64) < 0 {
			r.Refuse(interval, "bad-value", "An interval cannot be negative.", "Raise it, or remove the key.")
		}
	}
}

func (r reader) checkMultiNodeClass(at hadoopconf.Property, name string) {
	class := r.Read(multiNodePrefix + name + ".class")
	if !class.IsSet() {
		r.Refuse(at, "unknown-class", fmt.Sprintf("The policy %q has no class.", name), "Set "+class.Key+".")
	}
	r.checkClass(trimmed(class), multiNodeClass)
}

// checkWorkflowPriorities follows WorkflowPriorityMappingsManager.getWorkflowMappingFromString.
func (r reader) checkWorkflowPriorities() {
	list := r.Read(capacity.Prefix + "workflow-priority-mappings")
	for rule, parts := range colonRules(list.Value) {
		if len(parts) != 3 || !isInt(parts[2]) {
			r.Refuse(list, "bad-mapping", fmt.Sprintf("%q is not a workflow's priority.", rule),
				"Write WORKFLOW:QUEUE:PRIORITY, with a whole number last.")
		}
	}
}

// checkPriorityACL follows AppPriorityACLConfigurationParser.getPriorityAcl.
func (r reader) checkPriorityACL(p hadoopconf.Property) {
	if !strings.Contains(p.Value, "[") {
		return
	}
	for _, group := range regexp.MustCompile(`\[[^\]]+`).FindAllString(p.Value, -1) {
		if fault := priorityACLFault(hadoopconf.Trim(group[1:])); fault != "" {
			r.Refuse(p, "bad-value", fmt.Sprintf("%q %s.", group+"]", fault),
				"Write [user=ann group=staff max_priority=3 default_priority=1], with single spaces between the parts.")
		}
	}
}

func priorityACLFault(group string) string {
	var hasName, hasMaximum bool
	for pair := range strings.SplitSeq(group, " ") {
		parts := strings.Split(strings.TrimRight(pair, "="), "=")
		if len(parts) < 2 {
			continue
		}
		switch name := strings.ToLower(hadoopconf.Trim(parts[0])); name {
		case "user", "group":
			hasName = true
		case "max_priority", "default_priority":
			hasMaximum = hasMaximum || name == "max_priority"
			if !isInt(parts[1]) {
				return "has a priority that is not a whole number"
			}
		default:
			return "has the unknown part " + parts[0]
		}
	}
	if group != "" && (!hasName || !hasMaximum) {
		return "needs max_priority, and a user or a group"
	}
	return ""
}

func isInt(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil
}
