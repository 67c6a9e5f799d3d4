package check

import (
	"regexp"
	"strings"
)

// clusterSettings matches the keys outside any queue that Hadoop 3.4.2 reads, without their common prefix.
func clusterSettings() *regexp.Regexp {
	return oneOf("", `
		resource-calculator  legacy-queue-mode.enabled  user-metrics.enable  application.fail-fast
		maximum-applications  global-queue-max-application  maximum-am-resource-percent
		minimum-user-limit-percent  user-limit-factor  max-parallel-apps  user.(NAME.)?max-parallel-apps
		node-locality-delay  rack-locality-(additional-delay|full-reset)
		reservations-continue-look-all-nodes  skip-allocate-on-nodes-with-reserved-containers
		per-node-heartbeat.(multiple-assignments-enabled|maximum-(container|offswitch)-assignments)
		schedule-asynchronously.(enable|maximum-threads|maximum-pending-backlogs|scheduling-interval-ms)
		(queue|workflow-priority)-mappings(-override.enable)?  mapping-rule-(format|json|json-file)
		lazy-preemption-enabled
		ordering-policy.priority-utilization.underutilized-preemption.(enabled|reserved-container-delay-ms|allow-move-reservation)
		auto-queue-creation-v2.(maximum-queue-depth|queue-expiration-time)  queue.auto.refresh.monitoring-interval
		multi-node-placement-enabled  multi-node-sorting.policy(.names|.NAME.(class|sorting-interval.ms))?`)
}

// queueSettings matches what Hadoop 3.4.2 reads after a queue's path. A template takes the same settings as a queue.
// An ordering policy can be the operator's own class, so its parameters can have any name.
func queueSettings() *regexp.Regexp {
	return oneOf(`(leaf-queue-template.|auto-queue-creation-v2.(leaf-|parent-)?template.)*`, `
		queues  state  priority  allow-zero-capacity-sum  ordering-policy(.NAME)?  multi-node-sorting.policy
		(accessible-node-labels.[^.]+.)?(capacity|maximum-capacity|maximum-am-resource-percent)
		accessible-node-labels  default-node-label-expression
		minimum-user-limit-percent  user-limit-factor  user-settings.NAME.weight
		maximum-applications  max-parallel-apps  maximum-allocation(-mb|-vcores)?
		(maximum|default)-application-lifetime  default-application-priority
		(intra-queue-preemption.)?disable_preemption
		acl_(submit_applications|administer_queue|application_max_priority|(administer|list|submit)_reservations)
		auto-create-child-queue.(enabled|max-queues|fail-on-exceeding-parent-capacity|management-policy)
		auto-queue-creation-v2.(enabled|max-queues|maximum-queue-depth|queue-auto-removal.enable)
		reservable  average-capacity  instantaneous-max-capacity  show-reservations-as-queues
		reservation-(window|policy|agent|planner|move-on-expiry|enforcement-window)`)
}

// renamedSettings has the older names of a queue's settings that distributions' files still carry.
func renamedSettings() map[string]string {
	return map[string]string{
		"acl_administer_jobs":   "acl_administer_queue",
		"acl_administer_queues": "acl_administer_queue",
		"acl_submit_jobs":       "acl_submit_applications",
	}
}

// settingGroups matches the words that group settings, and their near misses.
// They are not taken for the names of queues.
func settingGroups() *regexp.Regexp {
	return oneOf("", `
		accessible-node-labels  user-settings  intra-queue-preemption  multi-node-sorting
		(auto-create|auto-queue|leaf-queue)-NAME  (NAME-)?template`)
}

// oneOf matches a prefix and then one of some patterns, which are apart by spaces.
// A dot stands for itself, and NAME for any text.
func oneOf(prefix, patterns string) *regexp.Regexp {
	expression := "(?s)^" + prefix + "(" + strings.Join(strings.Fields(patterns), "|") + ")$"
	return regexp.MustCompile(strings.NewReplacer(".", `\.`, "NAME", ".+").Replace(expression))
}
