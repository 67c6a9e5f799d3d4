package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// Scenarios has the repository's folder of that name.
func (e *example) Scenarios() {
	harness.Must(e.t, os.CopyFS(filepath.Join(e.dir, "scenarios"), os.DirFS("../../scenarios")))
}

// copyEdited copies a scenario's folder, and replaces a text in its queues.
func (e *example) copyEdited(scenario, to, old, replacement string) {
	dir := filepath.Join(e.dir, to)
	harness.Must(e.t, os.CopyFS(dir, os.DirFS("../../scenarios/"+scenario)))
	queues := harness.ReadFile(e.t, filepath.Join(dir, hadoopconf.CapacityFile))
	harness.WriteFile(e.t, dir, hadoopconf.CapacityFile, strings.Replace(queues, old, replacement, 1))
}

// EditedQueues raises a maximum of the recorded GPU cluster.
func (e *example) EditedQueues() {
	e.showAs("rm:8088", strings.TrimPrefix(replay.Start(e.t, "gpu-3.4.2").URL, "http://"))
	e.copyEdited("gpu", "new-conf", "maximum-capacity</name><value>75", "maximum-capacity</name><value>100")
}

// FaultyQueues has capacities that do not add up.
func (e *example) FaultyQueues() {
	e.copyEdited("gpu", "conf", "prod.capacity</name><value>50", "prod.capacity</name><value>60")
}

// RaisedAMLimit lets in one of the two applications that wait in the recording.
func (e *example) RaisedAMLimit() {
	rm := replay.Start(e.t, "am_limit-3.4.2")
	// The recording was made without the requests, and without the list of the one container that runs.
	rm.SetBody("apps", strings.ReplaceAll(string(rm.Body("apps")), `"allocatedMB":0,`, `"allocatedMB":0,"resourceRequests":[`+
		`{"priority":0,"resourceName":"*","numContainers":1,"capability":{"memory":4096,"vCores":1}}],`))
	e.showAs("rm:8088", strings.TrimPrefix(rm.URL, "http://"))
	e.copyEdited("am_limit", "new-conf", "</configuration>", `<property name="yarn.scheduler.capacity.maximum-am-resource-percent" value="0.15"/></configuration>`)
	e.steady = func(output string) string {
		return regexp.MustCompile(`\d{4}-\S+Z`).ReplaceAllString(output, "2026-11-03T09:30:00Z")
	}
}
