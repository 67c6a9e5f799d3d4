package preview

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// configure gives all of the cluster to root.a, with preemption on, and then applies the changes.
func configure(t *testing.T, changes ...string) *capacityconf.Config {
	settings := lab.Properties{}
	for _, setting := range append([]string{"root.queues=a,b", "root.a.capacity=100", "root.b.capacity=0",
		"root.b.maximum-capacity=0"}, changes...) {
		key, value, _ := strings.Cut(setting, "=")
		settings[capacity.Prefix+key] = value
	}
	config, err := capacityconf.Load(hadoopconf.FS(fstest.MapFS{
		hadoopconf.CapacityFile: {Data: settings.XML()},
		hadoopconf.YarnSiteFile: {Data: lab.Properties{"yarn.resourcemanager.scheduler.monitor.enable": "true"}.XML()},
	}))
	harness.Must(t, err)
	return config
}

// run previews a change to a node of 20 GiB, which root.a fills with 10 containers while root.b waits for 8.
func run(t *testing.T, changes ...string) (string, error) {
	size := scenario.Amounts{"memory": {Value: 2048}, "vcores": {Value: 1}}
	state := &scenario.State{
		Nodes: []scenario.Join{{Name: "n", Resources: scenario.Amounts{"memory": {Value: 20480}, "vcores": {Value: 20}}}},
		Applications: []scenario.Recover{
			{Application: "first\x1b", Queue: "root.a", User: "ann",
				Containers: []scenario.ContainerSet{{Resources: size, Running: strings.Split("nnnnnnnnnn", "")}}},
			{Application: "second", Queue: "root.b", Containers: []scenario.ContainerSet{{Resources: size, Pending: 8}}},
		},
	}
	today, err := scheduler.New(configure(t), state.Scenario(), scheduler.Options{})
	harness.Must(t, err)
	today.RunToEnd()
	live := today.Snapshot(t.Context(), cluster.WholeCluster)
	simulated, err := Refresh(configure(t, changes...), state, live, scheduler.Options{})
	if err != nil {
		return "", err
	}
	simulated.RunToEnd()
	var text strings.Builder
	harness.Must(t, NewOutcome(t.Context(), simulated, live).WriteText(&text))
	return strings.Join(strings.Fields(text.String()), " "), nil
}

func TestTheReportSaysWhatStartsWhatIsPreemptedAndWhatWaits(t *testing.T) {
	report, err := run(t, "root.a.capacity=60", "root.b.capacity=40", "root.b.maximum-capacity=40")
	harness.Must(t, err)
	for _, want := range []string{
		"4 would start, 4 would be preempted, and 4 would still wait",
		"root.a _default memory 20Gi -> 12Gi 20Gi 20Gi -> 12Gi - 8Gi -",
		"root.b _default containers - - - 4 - 4 queue_max (memory)",
		"root.b _default memory 0 -> 8Gi 0 -> 8Gi 0 -> 8Gi 8Gi - 8Gi",
		`first\x1b of ann in root.a loses 4 containers`,
		"Running containers are assumed to stay",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in: %s", want, report)
		}
	}
}

func TestAChangeThatOnlyARestartCanMakeIsRefused(t *testing.T) {
	for want, changes := range map[string][]string{
		"root.b cannot be deleted":            {"root.queues=a"},
		"root.b cannot become a parent":       {"root.b.queues=c", "root.b.c.capacity=0"},
		"cannot lower the maximum allocation": {"root.a.maximum-allocation-mb=4096"},
	} {
		_, err := run(t, changes...)
		if _, refused := errors.AsType[capacityconf.RefusedError](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", changes, err, want)
		}
	}
	if _, err := run(t, "root.queues=a", "root.b.state=STOPPED"); err == nil ||
		!strings.Contains(err.Error(), "still has applications") {
		t.Errorf("deleting a queue with applications: %v", err)
	}
}
