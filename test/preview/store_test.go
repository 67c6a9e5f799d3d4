//go:build integration

package preview

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func TestCheckAndPreviewGoByAMutableStore(t *testing.T) {
	binary, dir := exporter(harness.BuildExporter(t)), t.TempDir()
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, queues())
	harness.WriteFile(t, dir, hadoopconf.ResourceTypesFile, string(lab.Properties{"yarn.resource-types": "yarn.io/gpu"}.XML()))
	manager, err := lab.Start(t.Context(), lab.Options{ConfDir: dir, YarnSite: lab.Properties{lab.StoreKey: "memory"}})
	harness.Must(t, err)
	defer manager.Close()
	played, err := scenario.Read(strings.NewReader(sixGPUs), "six")
	harness.Must(t, err)
	harness.Must(t, manager.Play(t.Context(), played))
	run := func(command, dir string, flags ...string) string {
		return binary.run(t, append([]string{command, "--yarn.url", manager.URL, "--hadoop.conf-dir", dir}, flags...)...)
	}

	// What check warns of, Hadoop refuses.
	const small = "version: 1\nnodes: [{name: small, resources: {memory: 512, vcores: 1}}]"
	expectText(t, binary.run(t, "check", "--hadoop.conf-dir", dir, "--scenario", harness.WriteFile(t, t.TempDir(), "small.yaml", small)),
		"[no-default-queue]", "[node-too-small]")
	for _, action := range []scenario.Action{
		scenario.Submit{Application: "nowhere", Queue: "default"},
		scenario.Join{Name: "small", Resources: scenario.Amounts{"memory": {Value: 512}, "vcores": {Value: 1}}},
	} {
		if err := manager.Apply(t.Context(), action); !isRefusal(err) {
			t.Errorf("Hadoop answered %+v with %v", action, err)
		}
	}

	// While the store is as the file filled it, any difference is an edit.
	edited := withQueues(t, dir, queues("root.train.maximum-capacity=100"))
	expectText(t, run("check", edited), "memory store", "root.train.maximum-capacity: 75 -> 100", "yarn.io/gpu 4 8 4 6 6 changed")
	expectText(t, run("simulate", edited), "Apply the edit with yarn schedulerconf", "yarn.io/gpu 4 6 -> 8")

	harness.Must(t, manager.SchedulerConf(t.Context(), "-update", "root.train:maximum-capacity=100"))
	harness.Must(t, manager.Do(t.Context()))
	expectText(t, run("check", edited), "the same settings as the store", "stays as it is")
	for _, command := range []string{"check", "simulate"} {
		stale := run(command, dir)
		expectText(t, stale, "root.train.maximum-capacity: 100 -> 75", "may be out of date")
		if strings.Contains(stale, "8 -> 6") || strings.Contains(stale, "changed") {
			t.Errorf("%s shows the stale file as a change:\n%s", command, stale)
		}
	}
	expectText(t, run("simulate", dir, "--as-edit"), "yarn.io/gpu 4 8 -> 6")

	saved := strings.Replace(savedQueues(t, manager.URL), "<value>100</value>", "<value>50</value>", 1)
	expectText(t, run("simulate", withQueues(t, dir, saved)), "root.train.maximum-capacity: 100 -> 50", "yarn.io/gpu 4 8 -> 4")
}

func savedQueues(t *testing.T, url string) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/ws/v1/cluster/scheduler-conf", nil)
	harness.Must(t, err)
	request.Header.Set("Accept", "application/xml")
	response, err := http.DefaultClient.Do(request)
	harness.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	harness.Must(t, err)
	return string(body)
}
