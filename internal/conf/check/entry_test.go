package check_test

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func messagesOf(report *check.Report, rule string) (messages string) {
	for _, finding := range report.Findings {
		if finding.Rule == rule {
			messages += finding.Message + strings.Join(finding.Also, ";")
		}
	}
	return messages
}

func expectMessage(t *testing.T, settings, got, want string) {
	t.Helper()
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", settings, got, want)
	}
}

func TestAJobThatNamesNoQueueNeedsOne(t *testing.T) {
	const underA = twoQueues + "root.a.queues=default root.a.default.capacity=100 "
	for settings, want := range map[string]string{
		twoQueues: "There is no default queue",
		underA:    "",
		underA + "root.b.queues=default root.b.default.capacity=100":     "Several queues are named default",
		underA + "root.a.default.queues=c root.a.default.c.capacity=100": "root.a.default is a parent",
		twoQueues + "queue-mappings=u:%user:a":                           "",
		twoQueues + "queue-mappings=u:%user:a mapping-rule-format=json":  "There is no default queue",
	} {
		expectMessage(t, settings, messagesOf(check.Review(inspect(t, settings), nil), "no-default-queue"), want)
	}
}

func TestANodeBelowTheMinimumAllocationCannotRegister(t *testing.T) {
	played, err := scenario.Read(strings.NewReader("version: 1\nnodes: [{name: n, count: 2, resources: {memory: 4Gi, vcores: 2}}]"), "s")
	harness.Must(t, err)
	for settings, want := range map[string]string{
		"site:yarn.scheduler.minimum-allocation-mb=4096":  "",
		"site:yarn.scheduler.minimum-allocation-vcores=3": "Node n1 has 2 vcores, less than the minimum allocation of 3",
		"site:yarn.nodemanager.resource.memory-mb=1024":   "",
		"site:yarn.nodemanager.resource.memory-mb=512":    "A node with these files has 512 MiB, less than the minimum allocation of 1024",
		"site:yarn.nodemanager.resource.memory-mb=-1":     "",
	} {
		config := inspect(t, twoQueues+settings)
		nodes, err := check.ScenarioNodes(played, config.Types)
		harness.Must(t, err)
		expectMessage(t, settings, messagesOf(check.Review(config, nodes), "node-too-small"), want)
	}
}
