package check_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// The keys that Hadoop 3.4.2's CapacitySchedulerConfiguration reads. They include all those of its stock file.
const (
	clusterKeys = `maximum-applications maximum-am-resource-percent resource-calculator node-locality-delay
		rack-locality-additional-delay rack-locality-full-reset queue-mappings queue-mappings-override.enable
		workflow-priority-mappings workflow-priority-mappings-override.enable application.fail-fast legacy-queue-mode.enabled
		per-node-heartbeat.maximum-offswitch-assignments per-node-heartbeat.multiple-assignments-enabled
		per-node-heartbeat.maximum-container-assignments reservations-continue-look-all-nodes
		skip-allocate-on-nodes-with-reserved-containers user-metrics.enable schedule-asynchronously.enable
		schedule-asynchronously.maximum-threads schedule-asynchronously.maximum-pending-backlogs
		schedule-asynchronously.scheduling-interval-ms lazy-preemption-enabled mapping-rule-format mapping-rule-json
		mapping-rule-json-file global-queue-max-application minimum-user-limit-percent user-limit-factor
		max-parallel-apps user.max-parallel-apps user.ann.b.max-parallel-apps
		ordering-policy.priority-utilization.underutilized-preemption.enabled
		ordering-policy.priority-utilization.underutilized-preemption.reserved-container-delay-ms
		ordering-policy.priority-utilization.underutilized-preemption.allow-move-reservation
		auto-queue-creation-v2.maximum-queue-depth auto-queue-creation-v2.queue-expiration-time
		queue.auto.refresh.monitoring-interval multi-node-placement-enabled multi-node-sorting.policy
		multi-node-sorting.policy.names multi-node-sorting.policy.mine.class multi-node-sorting.policy.mine.sorting-interval.ms`
	queueKeys = `queues capacity maximum-capacity state priority ordering-policy allow-zero-capacity-sum
		accessible-node-labels accessible-node-labels.x.capacity accessible-node-labels.x.maximum-capacity
		accessible-node-labels.x.maximum-am-resource-percent default-node-label-expression multi-node-sorting.policy
		minimum-user-limit-percent user-limit-factor user-settings.ann.b.weight maximum-applications max-parallel-apps
		maximum-am-resource-percent maximum-allocation maximum-allocation-mb maximum-allocation-vcores
		maximum-application-lifetime default-application-lifetime default-application-priority
		disable_preemption intra-queue-preemption.disable_preemption acl_submit_applications acl_administer_queue
		acl_application_max_priority acl_administer_reservations acl_list_reservations acl_submit_reservations
		auto-create-child-queue.enabled auto-create-child-queue.max-queues auto-create-child-queue.management-policy
		auto-create-child-queue.fail-on-exceeding-parent-capacity auto-queue-creation-v2.enabled
		auto-queue-creation-v2.max-queues auto-queue-creation-v2.maximum-queue-depth
		auto-queue-creation-v2.queue-auto-removal.enable reservable average-capacity instantaneous-max-capacity
		show-reservations-as-queues reservation-window reservation-policy reservation-agent reservation-planner
		reservation-move-on-expiry reservation-enforcement-window`
	creatingQueues = twoQueues + "root.a.auto-queue-creation-v2.enabled=true "
)

func unknownKeys(config *capacityconf.Config) []string {
	var keys []string
	for _, f := range check.Review(config, nil).Findings {
		if f.Rule == "unknown-key" {
			keys = append(keys, strings.TrimPrefix(f.Key, capacity.Prefix))
		}
	}
	return keys
}

func TestRealKeysPassAndMisspeltOnesDoNot(t *testing.T) {
	keys := strings.Fields(clusterKeys)
	for _, place := range []string{
		"root.b.", "root.a.ann.", "root.b.leaf-queue-template.", "root.a.auto-queue-creation-v2.template.",
		"root.a.auto-queue-creation-v2.leaf-template.", "root.a.auto-queue-creation-v2.parent-template.",
		"root.*.auto-queue-creation-v2.template.",
		"root.a.auto-queue-creation-v2.parent-template.auto-queue-creation-v2.template.",
	} {
		for key := range strings.FieldsSeq(queueKeys) {
			keys = append(keys, place+key)
		}
	}
	for _, key := range keys {
		misspelt := key[:len(key)-1]
		if got := unknownKeys(inspect(t, creatingQueues+key+"=1 "+misspelt+"=1")); !slices.Equal(got,
			[]string{misspelt}) {
			t.Errorf("with %s: got %q, want only %s", key, got, misspelt)
		}
	}
}

func TestMisplacedAndMisspeltKeys(t *testing.T) {
	for key := range strings.FieldsSeq(`resource-calculatr maximum-am-resource-precent maximum-application-lifetime root
		rot.a.user-limit-factor root.a.node-locality-delay root.a.auto-queue-creation-v2.queue-expiration-time
		root.a.auto-queue-creation-v2.template.capcity root.a.auto-queue-creation-v2.tempalte.capacity
		root.a.auto-qeue-creation-v2.template.capacity root.a.leaf-queue-tempalte.capacity root.a.template.capacity`) {
		t.Run(key, func(t *testing.T) {
			wantFindings(t, check.Review(inspect(t, creatingQueues+key+"=1"), nil), "warning unknown-key 6 "+key)
		})
	}
}

func TestAnOrderingPolicyTakesAnyParameter(t *testing.T) {
	wantFindings(t, check.Review(inspect(t,
		twoQueues+"root.a.ordering-policy.fair.enable-size-based-weight=true root.b.ordering-policy.mine=1"), nil))
}

func TestScenariosHaveNoUnknownKeys(t *testing.T) {
	reviewed := 0
	err := filepath.WalkDir("../../../scenarios", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != hadoopconf.CapacityFile {
			return err
		}
		config, err := capacityconf.Inspect(hadoopconf.Dir(filepath.Dir(path)))
		if err != nil {
			return err
		}
		if keys := unknownKeys(config); keys != nil {
			t.Errorf("%s: got %q", path, keys)
		}
		reviewed++
		return nil
	})
	if err != nil || reviewed == 0 {
		t.Errorf("reviewed %d configurations, and got %v", reviewed, err)
	}
}
