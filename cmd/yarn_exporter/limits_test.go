package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestAScenarioThatOutgrowsItsLimitsEndsWithTheCause(t *testing.T) {
	const head = "version: 1\nduration: 1d\nnodes: [{name: n, resources: {memory: 4Pi, vcores: 1000000000}}]\nsteps:\n"
	submit := func(count, requests int) string {
		return fmt.Sprintf("submit: {application: a, queue: root.a, count: %d, master: {vcores: 1}, "+
			"requests: [&r {resources: {vcores: 1}}%s]}}", count, strings.Repeat(", *r", requests-1))
	}
	dir := t.TempDir()
	harness.WriteFile(t, dir, "capacity-scheduler.xml", `<configuration>
		<property name="yarn.scheduler.capacity.root.queues" value="a"/>
		<property name="yarn.scheduler.capacity.root.a.capacity" value="100"/>
		<property name="yarn.scheduler.capacity.root.a.max-parallel-apps" value="0"/></configuration>`)
	for want, step := range map[string]string{
		"a count of 100000 times 300 requests is more than the limit of 1000000":    "- {" + submit(100_000, 300),
		"with its counts and repeats, this step takes the scenario past the limit":  "- {every: 1ms, " + submit(1, 2),
		"at 2h0m0s the simulation passes its limit of 1000000 requests at one time": "- {every: 1h, " + submit(1000, 400),
	} {
		path := harness.WriteFile(t, dir, "s.yaml", head+step)
		status, stdout, stderr := runSimulate(t.Context(), "--report", "--scenario", path)
		if status != exitFailed || stdout != "" || !strings.Contains(stderr, "s.yaml:5: "+want) {
			t.Errorf("status %d, want %q in:\n%s%s", status, want, stdout, stderr)
		}
	}
}

func TestALongNameIsNotRepeatedForEveryChild(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	var children []string
	for i := range 40 {
		children = append(children, fmt.Sprint("q", i))
	}
	for file, text := range map[string]string{
		"fair-scheduler.xml": `<allocations><queue name="` + long + `"><queue name="` +
			strings.Join(children, `"/><queue name="`) + `"/></queue></allocations>`,
		"capacity-scheduler.xml": `<configuration><property name="yarn.scheduler.capacity.root.queues" value="` + long + `"/>` +
			`<property name="yarn.scheduler.capacity.root.` + long + `.queues" value="` + strings.Join(children, ",") + `"/></configuration>`,
	} {
		dir := t.TempDir()
		harness.WriteFile(t, dir, file, text)
		var out strings.Builder
		status := run(t.Context(), []string{"check", "--hadoop.conf-dir", dir}, &out, &out)
		if status != exitFailed || !strings.Contains(out.String(), "paths come to more than this program's limit of 32 MiB") {
			t.Errorf("%s: status %d, %.300s", file, status, out.String())
		}
	}
}
