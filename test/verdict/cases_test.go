package verdict_test

import (
	"maps"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// starts stands in place of a rule for a configuration that Hadoop accepts.
const starts = ""

// configuration is a change to a sound tree: root.a with 60% and the children c and d, and root.b with 40%.
type configuration struct {
	name string
	// rule is the one that check must refuse it by.
	rule string
	// hadoopSays is part of the ResourceManager's refusal, to show that both refuse it for the same reason.
	hadoopSays string
	// queues has keys without their common prefix.
	queues, types, site lab.Properties
}

func (c configuration) files() map[string][]byte {
	queues := lab.Properties{
		"resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		"root.queues":         "a,b", "root.a.capacity": "60", "root.b.capacity": "40",
		"root.a.queues": "c,d", "root.a.c.capacity": "25", "root.a.d.capacity": "75",
	}
	maps.Copy(queues, c.queues)
	prefixed := lab.Properties{}
	for key, value := range queues {
		prefixed[capacity.Prefix+key] = value
	}
	return map[string][]byte{hadoopconf.CapacityFile: prefixed.XML(), "resource-types.xml": c.types.XML(), "yarn-site.xml": c.site.XML()}
}

func withAmounts(changes lab.Properties) lab.Properties {
	queues := lab.Properties{
		"root.a.capacity": "[memory=8Gi,vcores=8]", "root.b.capacity": "[memory=4096,vcores=4]",
		"root.a.c.capacity": "[memory=4096,vcores=4]", "root.a.d.capacity": "[memory=4096,vcores=4]",
	}
	maps.Copy(queues, changes)
	return queues
}

func configurations() []configuration {
	type keys = lab.Properties
	gpus := keys{"yarn.resource-types": "yarn.io/gpu"}
	return []configuration{
		{name: "percentages", rule: starts},
		{name: "sum just inside the tolerance", rule: starts, queues: keys{"root.b.capacity": "\n  40.04\n"}},
		{name: "weights under a percentage", rule: starts, queues: keys{"root.a.c.capacity": "1w", "root.a.d.capacity": "2.5w"}},
		{name: "amounts with custom types", rule: starts, queues: withAmounts(keys{"root.b.capacity": "[memory=1Gi,vcores=1,yarn.io/gpu=2]"}), types: gpus},
		{name: "amounts too large in one resource only", rule: starts, queues: withAmounts(keys{"root.a.c.capacity": "[memory=1024,vcores=16]"})},
		{name: "percentage listed before amounts", rule: starts, queues: keys{"root.b.capacity": "[memory=4096,vcores=4]"}},
		{name: "mixed modes outside legacy mode", rule: starts, queues: keys{"legacy-queue-mode.enabled": "false", "root.b.capacity": "[memory=70%,vcores=2w]"}},
		{name: "zero sum allowed", rule: starts, queues: keys{"root.a.c.capacity": "0", "root.a.d.capacity": "0", "root.a.allow-zero-capacity-sum": "true"}},
		{name: "capacity above the maximum, and keys of no queue", rule: starts, queues: keys{"root.b.maximum-capacity": "10", "root.gone.capacity": "many"}},
		{name: "variables and mappings", rule: starts, site: keys{"share": "40"},
			queues: keys{"root.b.capacity": "${share}", "root.b.auto-queue-creation-v2.enabled": "true", "queue-mappings": "u:ann:c, u:%user:root.b.%user"}},
		{name: "yarn-site.xml allows larger containers than resource-types.xml", rule: starts, queues: keys{"root.b.maximum-allocation-mb": "6000"},
			types: keys{hadoopconf.MaximumMemoryKey: "4096"}, site: keys{hadoopconf.MaximumMemoryKey: "7000"}},

		{"yarn-site.xml allows smaller containers than resource-types.xml", "bad-allocation", "cannot be larger",
			keys{"root.b.maximum-allocation-mb": "6000"}, keys{hadoopconf.MaximumMemoryKey: "7000"}, keys{hadoopconf.MaximumMemoryKey: "4096"}},
		{"preemption's monitor under FIFO", "wrong-scheduler", "not instance of", nil, nil,
			keys{monitor + "enable": "true", "yarn.resourcemanager.scheduler.class": manager + "scheduler.fifo.FifoScheduler"}},
		{"a type that only yarn-site.xml lists", "bad-resource-name", "ResourceNotFoundException", nil, keys{"yarn.resource-types": "disk"}, gpus},
		{"a bad limit that yarn-site.xml replaces", "bad-number", "8G", nil, keys{hadoopconf.MaximumMemoryKey: "8G"}, keys{hadoopconf.MaximumMemoryKey: "8192"}},
		{"a user's weight with more after it", "bad-number", "heavy", keys{"root.b.user-settings.ann.weights": "heavy"}, nil, nil},
		{"a depth that legacy creation does not use", "bad-number", "deep",
			keys{"root.b.auto-create-child-queue.enabled": "true", "root.b.auto-queue-creation-v2.maximum-queue-depth": "deep"}, nil, nil},
		{"padded scheduler", "unknown-class", "Could not instantiate", nil, nil, keys{"yarn.resourcemanager.scheduler.class": "\n" + fairClass + "\n"}},
		{"priority ACL without a maximum", "bad-value", "NullPointerException", keys{"root.b.acl_application_max_priority": "[user=ann]"}, nil, nil},
		{"sum just outside the tolerance", "capacity-sum", "Illegal capacity sum", keys{"root.b.capacity": "40.06"}, nil, nil},
		{"sum on a label", "capacity-sum", "label=x", keys{"root.b.accessible-node-labels.x.capacity": "50"}, nil, nil},
		{"children without capacity", "capacity-sum", "It is set to 0", keys{"root.a.c.capacity": "0", "root.a.d.capacity": "0"}, nil, nil},
		{"amounts above the parent's", "capacity-sum", "is less than", withAmounts(keys{"root.a.c.capacity": "[memory=8192,vcores=4]"}), nil, nil},
		{"amounts above the maximum", "above-maximum", "greater than its max", withAmounts(keys{"root.b.maximum-capacity": "[memory=1024,vcores=4]"}), nil, nil},
		{"weight beside a percentage", "mixed-modes", "used mixed of", keys{"root.b.capacity": "2w"}, nil, nil},
		{"percentages under amounts", "mixed-modes", "both parent and child", withAmounts(keys{"root.a.c.capacity": "25", "root.a.d.capacity": "75"}), nil, nil},
		{"percent sign", "bad-number", "40%", keys{"root.b.capacity": "40%"}, nil, nil},
		{"fraction in amounts", "bad-capacity", "1.5", withAmounts(keys{"root.b.capacity": "[memory=1.5Gi,vcores=1]"}), nil, nil},
		{"weight as a maximum", "bad-capacity", "WEIGHT maximum", keys{"legacy-queue-mode.enabled": "false", "root.b.maximum-capacity": "[memory=2w]"}, nil, nil},
		{"custom type with the default calculator", "default-calculator", "RM uses DefaultResourceCalculator",
			keys{"resource-calculator": "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"}, gpus, nil},
		{"bad resource name", "bad-resource-name", "not a valid resource name", nil, keys{"yarn.resource-types": "2fast"}, nil},
		{"bad unit", "bad-unit", "Unknown unit", nil, keys{"yarn.resource-types": "disk", "yarn.resource-types.disk.units": "GB"}, nil},
		{"label that the parent lacks", "label-access", "not a subset", keys{"root.a.accessible-node-labels": "x", "root.a.c.accessible-node-labels": "y"}, nil, nil},
		{"running under a stopped parent", "bad-state", "cannot be STOPPED", keys{"root.a.state": "STOPPED", "root.a.c.state": "RUNNING"}, nil, nil},
		{"containers above the cluster's limit", "bad-allocation", "cannot be larger", keys{"root.b.maximum-allocation": "memory=9G,vcores=1"}, nil, nil},
		{"mapping to a parent", "bad-mapping", "not a leaf queue", keys{"queue-mappings": "u:ann:root.a"}, nil, nil},
	}
}
