package verdict_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const (
	manager     = "org.apache.hadoop.yarn.server.resourcemanager."
	fairClass   = manager + "scheduler.fair.FairScheduler"
	calculators = "org.apache.hadoop.yarn.util.resource."
	monitor     = "yarn.resourcemanager.scheduler.monitor."
	preemption  = "yarn.resourcemanager.monitor.capacity.preemption."

	// Choices are apart by bars.
	numbers  = "0|1|2|-1|-5|10|50|100|101|0.5|1.5|1e2|0x10|+3| 7 |4096|9000|3000000000|ten|10%|1,5|5f|NaN|${unset}"
	booleans = "true|true|false|TRUE| true |yes"
	monitors = manager + "monitor.capacity.ProportionalCapacityPreemptionPolicy|" +
		manager + "scheduler.capacity.QueueManagementDynamicEditPolicy|" +
		manager + "scheduler.capacity.AutoCreatedQueueDeletionPolicy, " + manager + "scheduler.capacity.QueueConfigurationAutoRefreshPolicy|" +
		manager + "monitor.ProportionalCapacityPreemptionPolicy|ProportionalCapacityPreemptionPolicy"
)

// mutant is a valid configuration with a few random changes, which Hadoop may or may not accept.
type mutant struct {
	*rand.Rand
	queues, site, types lab.Properties
	allocations         string
	changes             []string
}

// mutate gives Capacity two seeds in three, and Fair the third.
func mutate(seed uint64) *mutant {
	m := &mutant{Rand: rand.New(rand.NewPCG(seed, 17)), queues: lab.Properties{}, site: lab.Properties{}, types: lab.Properties{}}
	if m.IntN(2) == 0 {
		m.types = lab.Properties{"yarn.resource-types": "yarn.io/gpu,disk", "yarn.resource-types.disk.units": "Gi"}
	}
	start, change := m.startCapacity, m.changeCapacity
	if seed%3 == 0 {
		start, change = m.startFair, m.changeFair
	}
	start()
	for range 1 + m.IntN(3)/2 {
		if m.IntN(10) == 0 {
			m.changeSite()
		} else {
			change()
		}
	}
	return m
}

func (m *mutant) files() map[string][]byte {
	files := map[string][]byte{hadoopconf.YarnSiteFile: m.site.XML(), hadoopconf.ResourceTypesFile: m.types.XML()}
	if m.allocations != "" {
		files[hadoopconf.FairFile] = []byte(m.allocations)
		return files
	}
	prefixed := lab.Properties{}
	for key, value := range m.queues {
		prefixed[capacity.Prefix+key] = value
	}
	files[hadoopconf.CapacityFile] = prefixed.XML()
	return files
}

func (m *mutant) pick(choices string) string {
	list := strings.Split(choices, "|")
	return list[m.IntN(len(list))]
}

// slip makes a typing error.
func (m *mutant) slip(text string) string {
	at := m.IntN(len(text) + 1)
	switch m.IntN(5) {
	case 0:
		return m.pick(" |\n  ") + text + m.pick(" |\n")
	case 1:
		return text[:at] + strings.ToUpper(text[at:])
	case 2:
		return text[:at] + m.pick(" |,|.|0|:|=|-") + text[at:]
	}
	return text[:at] + text[min(at+1, len(text)):]
}

// value is one of some choices, now and then mistyped. A class keeps its package, or it would pass for a site's own.
func (m *mutant) value(choices string) string {
	value := m.pick(choices)
	if m.IntN(6) == 0 && !strings.Contains(value, "org.apache") {
		return m.slip(value)
	}
	if m.IntN(12) == 0 {
		return " " + value + "\n"
	}
	return value
}

func (m *mutant) set(file lab.Properties, key, value string) {
	file[key] = value
	m.changes = append(m.changes, fmt.Sprintf("%s=%q", key, value))
}

// setOne takes pairs of keys and values, each a list of choices.
func (m *mutant) setOne(file lab.Properties, prefix string, choices [][2]string) {
	pair := choices[m.IntN(len(choices))]
	m.set(file, prefix+m.pick(pair[0]), m.value(pair[1]))
}

func (m *mutant) changeSite() {
	file := m.site
	choices := [][2]string{
		{"yarn.scheduler.minimum-allocation-mb|yarn.scheduler.maximum-allocation-mb|yarn.scheduler.minimum-allocation-vcores|yarn.scheduler.maximum-allocation-vcores", numbers},
		{"yarn.resource-types.memory-mb.maximum-allocation|yarn.resource-types.vcores.minimum-allocation|yarn.resource-types.disk.maximum-allocation", numbers},
		{"yarn.resource-types.disk.units|yarn.resource-types.yarn.io/gpu.units", "Mi|G|GB|m"},
	}
	if m.IntN(4) == 0 {
		file = m.types
	} else {
		choices = append(choices, [][2]string{
			{"yarn.resourcemanager.am.max-attempts|yarn.cluster.max-application-priority|yarn.nm.liveness-monitor.expiry-interval-ms", numbers},
			{"yarn.resourcemanager.scheduler.class", manager + "scheduler.fifo.FifoScheduler|" + manager + "scheduler.FairScheduler|CapacityScheduler|" + manager + "scheduler.CapacityScheduler"},
			{monitor + "enable", booleans}, {monitor + "policies", monitors},
			{"yarn.scheduler.configuration.store.class", "file|memory|db"},
		}...)
	}
	m.setOne(file, "", choices)
}

func (m *mutant) startCapacity() {
	mode := m.IntN(4)
	values := strings.Split([]string{
		"60|40|25|75|80", "3w|2w|1w|2.5w|80",
		"[memory=8Gi,vcores=8]|[memory=4096,vcores=4]|[memory=2048,vcores=2]|[memory=4096,vcores=4]|[memory=16Gi,vcores=16]",
		"[memory=8Gi,vcores=50%]|2w|30|[memory=1w,vcores=2]|80",
	}[mode], "|")
	m.queues = lab.Properties{
		"resource-calculator": calculators + "DominantResourceCalculator", "legacy-queue-mode.enabled": fmt.Sprint(mode < 3),
		"root.queues": "a,b", "root.a.queues": "c,d", "root.a.maximum-capacity": values[4],
	}
	labelled := m.IntN(3) == 0
	for i, path := range []string{"root.a", "root.b", "root.a.c", "root.a.d"} {
		m.queues[path+".capacity"] = values[i]
		if labelled {
			m.queues[path+".accessible-node-labels"] = "x"
			m.queues[path+".accessible-node-labels.x.capacity"] = values[i]
		}
	}
	switch m.IntN(4) {
	case 0:
		m.queues["root.b.auto-queue-creation-v2.enabled"] = "true"
	case 1:
		m.queues["root.b.auto-create-child-queue.enabled"] = "true"
		m.queues["root.b.leaf-queue-template.capacity"] = values[2]
	}
	m.site[monitor+"enable"] = fmt.Sprint(m.IntN(3) == 0)
}

const (
	capacities = "0|25|40|100|120|-1|1w|0w|20000w|50%|[memory=1024,vcores=1]|[memory=64Gi,vcores=64]|[memory=2048]|[vcores=2]|" +
		"[memory=50%,vcores=50%]|[memory=1w,vcores=1w]|[memory=1024,vcores=1,yarn.io/gpu=2]|[memory=1024,vcores=1,disk=5Gi]|[memory=1GB,vcores=1]|[]"
	targets = "root.a|root.b|root.a.c|c|a.d|gone|root.gone|%user|root.%user|root.a.%user|b.%user|root.a.c.%user|root.b.new|root.b.new.leaf|" +
		"root.b.new.%user|root.b.%primary_group.%user|root.gone.%user|%primary_group.%user|root|root.a.|%other"
)

func (m *mutant) changeCapacity() {
	keys := slices.Sorted(maps.Keys(m.queues))
	key := keys[m.IntN(len(keys))]
	switch m.IntN(15) {
	case 12, 13, 14:
		m.changeCapacities()
	case 0:
		delete(m.queues, key)
		m.changes = append(m.changes, "no "+key)
	case 1:
		m.set(m.queues, key, m.value(m.queues[key]+"|"+m.queues[keys[m.IntN(len(keys))]]))
	case 2:
		m.changeMappings()
	case 3, 4:
		m.set(m.queues, "mapping-rule-format", "json")
		m.set(m.queues, "mapping-rule-json", m.jsonRules())
	case 5, 6:
		m.changeScheduler()
	default:
		m.changeQueue()
	}
}

// changeCapacities gives siblings the same kind of change, since one alone mostly breaks their sum.
func (m *mutant) changeCapacities() {
	key := m.pick("capacity|capacity|maximum-capacity|accessible-node-labels.x.capacity|accessible-node-labels.x.maximum-capacity")
	value := m.value("50|50|0|" + capacities)
	for _, path := range strings.Fields(m.pick("a b|a.c a.d|a b a.c a.d|b b.leaf-queue-template|a a.c")) {
		m.set(m.queues, "root."+path+"."+key, value)
	}
	if m.IntN(3) == 0 {
		m.set(m.queues, m.pick("root.a|root.b|root.a.c")+m.pick(".reservable|.auto-create-child-queue.enabled|.auto-queue-creation-v2.enabled"), "true")
	}
}

func (m *mutant) changeQueue() {
	path := m.pick("root|root.a|root.a|root.b|root.b|root.a.c|root.a.c|root.a.d|root.b.leaf-queue-template|root.b.auto-queue-creation-v2.template")
	m.setOne(m.queues, path+".", [][2]string{
		{"capacity|maximum-capacity", capacities},
		{"accessible-node-labels.x.capacity|accessible-node-labels.x.maximum-capacity|accessible-node-labels.y.capacity", capacities},
		{"user-limit-factor|minimum-user-limit-percent|maximum-applications|maximum-am-resource-percent|priority|max-parallel-apps", numbers},
		{"maximum-application-lifetime|default-application-lifetime|default-application-priority|user-settings.ann.weight", numbers},
		{"maximum-allocation-mb|maximum-allocation-vcores|accessible-node-labels.x.maximum-am-resource-percent", numbers},
		{"auto-queue-creation-v2.maximum-queue-depth|auto-queue-creation-v2.max-queues|auto-create-child-queue.max-queues", numbers},
		{"maximum-allocation", "memory-mb=2048,vcores=2|memory=4G,vcores=1|memory-mb=99999,vcores=1|vcores=1,gpu=1|memory-mb=1G,disk=5|[memory=1]"},
		{"state", "RUNNING|STOPPED|stopped|DRAINING|paused"},
		{"queues", "c|c,d,e|c,c|c, d|a,b,c|c.d|,"},
		{"accessible-node-labels|default-node-label-expression", "x|y|x,y|*| |x&&y"},
		{"reservable|auto-create-child-queue.enabled|auto-queue-creation-v2.enabled|allow-zero-capacity-sum|disable_preemption", booleans},
		{"ordering-policy", "fair|fifo|fifo-with-partitions|utilization|priority-utilization|drf|" + manager + "scheduler.policy.FairOrderingPolicy|" +
			manager + "scheduler.capacity.policy.PriorityUtilizationQueueOrderingPolicy|" + manager + "scheduler.policy.LifoOrderingPolicy"},
		{"acl_submit_applications|acl_administer_queue", "*| |ann,bob staff|ann, bob"},
		{"acl_application_max_priority", "*|[user=ann max_priority=3 default_priority=1]|[user=ann group=staff max_priority=2][user=* max_priority=1]|" +
			"[user=ann]|[max_priority=1]|[users=ann max_priority=1]|[user=ann max_priority=high]"},
		{"auto-create-child-queue.management-policy", manager + "scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy|" + manager + "Policy"},
		{"multi-node-sorting.policy", "default|mine"},
	})
}

func (m *mutant) changeScheduler() {
	switch m.IntN(5) {
	case 0:
		m.site[monitor+"enable"] = "true"
		m.setOne(m.site, preemption, [][2]string{
			{"monitoring_interval|max_wait_before_kill|total_preemption_per_round|natural_termination_factor|intra-queue-preemption.minimum-threshold", numbers},
			{"intra-queue-preemption.preemption-order-policy", "priority_first|USERLIMIT_FIRST|fifo"},
		})
	case 1:
		m.site[monitor+"enable"] = "true"
		m.set(m.site, monitor+"policies", m.value(monitors))
		m.set(m.queues, m.pick("queue.auto.refresh.monitoring-interval|auto-queue-creation-v2.queue-expiration-time"), m.value(numbers))
	case 2:
		m.set(m.queues, "multi-node-sorting.policy.names", m.pick("default|mine|default,mine"))
		m.setOne(m.queues, "multi-node-sorting.policy.", [][2]string{
			{"mine.class|default.class", manager + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy|" + manager + "scheduler.Policy"},
			{"default.sorting-interval.ms", numbers},
		})
	default:
		m.queues["schedule-asynchronously.enable"] = m.pick("true|false")
		m.setOne(m.queues, "", [][2]string{
			{"maximum-applications|maximum-am-resource-percent|global-queue-max-application|user-limit-factor|minimum-user-limit-percent", numbers},
			{"node-locality-delay|max-parallel-apps|user.max-parallel-apps|per-node-heartbeat.maximum-container-assignments|auto-queue-creation-v2.maximum-queue-depth", numbers},
			{"schedule-asynchronously.scheduling-interval-ms|schedule-asynchronously.maximum-pending-backlogs", numbers},
			{"resource-calculator", calculators + "DefaultResourceCalculator|" + calculators + "DominantResourceCalculator|" + calculators + "ResourceCalculator|DominantResourceCalculator"},
			{"legacy-queue-mode.enabled", booleans},
			{"workflow-priority-mappings", "flow:root.a:3|flow:root.gone:1,other:b:2|flow:root.a|flow:root.a:high"},
		})
	}
}

func (m *mutant) changeMappings() {
	switch m.IntN(4) {
	case 0:
		m.set(m.site, "yarn.scheduler.queue-placement-rules.app-name", m.value("job:"+m.pick(targets)))
	case 1:
		m.set(m.site, "yarn.scheduler.queue-placement-rules", m.value("app-name|user-group,app-name|user-group, app-name|app-name,app-name|"+
			manager+"placement.UserGroupMappingPlacementRule|"+manager+"placement.CSMappingPlacementRule|"+manager+"placement.UserPlacementRule"))
	default:
		m.set(m.queues, "queue-mappings", m.value(m.pick("u:ann:|u:%user:|g:staff:|u:ann:c,g:staff:|x:ann:|u:")+m.pick(targets)))
	}
}

func (m *mutant) jsonRules() string {
	members := []string{
		`"type": ` + m.pick(`"user"|"user"|"user"|"group"|"application"`),
		`"matches": ` + m.pick(`"*"|"ann"|"ann"|"ann"|"ann"|7`),
		`"policy": "` + m.pick("user|custom|custom|primaryGroup|primaryGroupUser|secondaryGroup|applicationName|specified|reject|defaultQueue|setDefaultQueue") + `"`,
		`"parentQueue": "` + m.pick("root|root.a|root.b|b|root.b.new|root.a.c|gone") + `"`,
		`"customPlacement": "` + m.pick(targets) + `"`,
		`"value": "root.b"`,
		m.pick(`"create": true|"create": "false"|"create": 1|"create": "no"|"fallbackResult": "skip"|"fallbackResult": "placeDefault"|"fallbackResult": "default"|"note": {}|"value": []`),
	}
	if m.IntN(3) == 0 {
		at := m.IntN(len(members))
		members = slices.Delete(members, at, at+1)
	}
	rules := `{"rules": [{` + strings.Join(members, ", ") + `}]}`
	if m.IntN(15) == 0 {
		return m.pick(`{}|[]|null|{"rules": null}|{"rules": [null]}|{"rules": {}}|{"rules": []} x`)
	}
	return m.value(rules)
}
