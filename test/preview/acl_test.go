//go:build integration

package preview

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// On 8 GPUs, train holds its maximum of 6 and waits for 2 more, and serve holds 1.
const sixGPUs = `version: 1
nodes: [{name: gpu, count: 2, resources: {memory: 64Gi, vcores: 16, yarn.io/gpu: 4}}]
steps:
- submit: {application: t, queue: root.train, user: ann, master: {memory: 2Gi, vcores: 1},
    requests: [{containers: 8, resources: {memory: 4Gi, vcores: 1, yarn.io/gpu: 1}}]}
- submit: {application: s, queue: root.serve, user: bob, requests: [{resources: {memory: 2Gi, vcores: 1, yarn.io/gpu: 1}}]}`

func queues(changes ...string) string {
	settings := lab.Properties{}
	for _, setting := range append([]string{
		"resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		"root.queues=train,serve", "root.acl_administer_queue= ", "root.train.capacity=50", "root.serve.capacity=50",
		"root.train.user-limit-factor=10", "root.train.maximum-capacity=75",
	}, changes...) {
		key, value, _ := strings.Cut(setting, "=")
		settings[capacity.Prefix+key] = value
	}
	return string(settings.XML())
}

func expectText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestCaptureAndPreviewUnderACLs(t *testing.T) {
	binary := exporter(harness.BuildExporter(t))
	for _, version := range []string{"3.3.6", "3.4.2", "3.5.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			harness.WriteFile(t, dir, hadoopconf.CapacityFile, queues())
			harness.WriteFile(t, dir, hadoopconf.ResourceTypesFile,
				string(lab.Properties{"yarn.resource-types": "yarn.io/gpu"}.XML()))
			manager, err := lab.Start(t.Context(), lab.Options{Version: version, ConfDir: dir,
				YarnSite: lab.Properties{"yarn.acl.enable": "true", "yarn.admin.acl": "admin"}})
			harness.Must(t, err)
			defer manager.Close()
			played, err := scenario.Read(strings.NewReader(sixGPUs), "six")
			harness.Must(t, err)
			harness.Must(t, manager.Play(t.Context(), played))
			url, admin := "--yarn.url="+manager.URL, "--yarn.user-name=admin"
			live := binary.amounts(t, url)

			for user, unseen := range map[string]string{"admin": "", "eve": "may not view: 2."} {
				text := binary.run(t, "capture", url, "--yarn.user-name="+user)
				if expectText(t, text, unseen, "master: true"); unseen == "" && strings.Contains(text, "unseen") {
					t.Error("something was not seen:\n", text)
				}
				file := harness.WriteFile(t, t.TempDir(), "captured.yaml", text)
				replayed := binary.amounts(t, "simulate", "--scenario", file, "--hadoop.conf-dir", dir)
				if difference := live.difference(replayed); difference != "" {
					t.Errorf("as %s:\n%s%s", user, difference, text)
				}
				expectText(t, binary.run(t, "check", "--scenario", file, "--hadoop.conf-dir", dir), "root.train")
			}

			preview := func(changes ...string) (report string, err error) {
				stdout, stderr, err := binary.try(t, "simulate", url, admin, "--hadoop.conf-dir",
					withQueues(t, dir, queues(changes...)))
				return stdout + stderr, err
			}
			report, err := preview("root.train.maximum-capacity=100")
			harness.Must(t, err)
			expectText(t, report, "1 would start, 0 would be preempted, and 1 would still wait",
				"root.train _default yarn.io/gpu 4 6 -> 8 6 -> 7 1 - 1", "Running containers are assumed to stay")
			report, err = preview("root.train.maximum-capacity=50")
			harness.Must(t, err)
			expectText(t, report, "root.train keeps 6 yarn.io/gpu on _default, above its maximum of 4", "queue_max")
			report, err = preview("root.queues=train", "root.train.capacity=100", "root.train.maximum-capacity=100")
			if expectText(t, report, "would refuse this refresh", "root.serve cannot be deleted"); err == nil {
				t.Error("a refused refresh gave status 0")
			}

			smaller := queues("root.train.maximum-allocation-mb=4096")
			review, _, err := binary.try(t, "check", url, "--hadoop.conf-dir", withQueues(t, dir, smaller))
			if expectText(t, review, "refreshQueues will fail: A refresh cannot lower the maximum allocation of root.train."); err == nil {
				t.Error("check gave status 0 for a refresh that fails")
			}
			if err := manager.Refresh(t.Context(), []byte(smaller)); !isRefusal(err) {
				t.Errorf("Hadoop answered a lower maximum allocation with %v", err)
			}
		})
	}
}
