//go:build integration

package live

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/lab/realcluster"
)

// badEnd is an application, and what has to be said of it.
type badEnd struct {
	cause  string
	master realcluster.Master
	says   string
}

func startForEndings(t *testing.T, diskFull string) *realcluster.Cluster {
	const queues = "yarn.scheduler.capacity."
	cluster, err := realcluster.Start(t.Context(), realcluster.Options{
		YarnSite: lab.Properties{
			// Otherwise the NodeManager leaves the limits to cgroups, which it does not have here.
			"yarn.nodemanager.resource.memory.enforced": "false",
			"yarn.nodemanager.vmem-check-enabled":       "true", "yarn.nodemanager.vmem-pmem-ratio": "4",
			"yarn.nodemanager.container-monitor.interval-ms": "500", "yarn.resourcemanager.application-timeouts.monitor.interval-ms": "500",
			"yarn.nodemanager.health-checker.script.path": "${lab.daemon.dir}/health", "yarn.nodemanager.health-checker.interval-ms": "1000",
			"yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": "200",
		},
		Nodes: []realcluster.Node{{Files: map[string][]byte{
			"health": []byte("#!/bin/sh\nif [ -e " + diskFull + " ]; then echo ERROR the disk is full; fi\n"),
		}}},
		Files: map[string][]byte{"capacity-scheduler.xml": lab.Properties{
			queues + "resource-calculator":         "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
			queues + "maximum-am-resource-percent": "1", queues + "root.queues": "default,short,closed,full",
			queues + "root.default.capacity": "70", queues + "root.short.capacity": "10",
			queues + "root.closed.capacity": "10", queues + "root.full.capacity": "10",
			queues + "root.short.maximum-application-lifetime": "3", queues + "root.closed.state": "STOPPED",
			queues + "root.full.maximum-applications": "0",
		}.XML()},
	})
	harness.Must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

func TestARealNodeManagerEndsApplicationsBadly(t *testing.T) {
	dir, binary := t.TempDir(), harness.BuildExporter(t)
	diskFull, ledger := filepath.Join(dir, "disk-full"), filepath.Join(dir, "ledger.db")
	cluster := startForEndings(t, diskFull)
	exporter := harness.StartExporter(t, binary, "--yarn.url", cluster.URL(), "--accounting.file", ledger)
	exporter.Scrape(t)

	const hog = "(head -c 400M /dev/zero; sleep 600) | tail"
	const forged = "echo 'Container [pid=1,containerID=c] is running 1B beyond the '\\''PHYSICAL'\\'' memory limit.' >&2; "
	ends := []badEnd{
		{"exit_code", realcluster.Master{Script: "seq 5000 >&2; echo java.lang.IllegalStateException >&2; exit 13"}, "exited with code 13"},
		{"command_not_found", realcluster.Master{Script: "/no/jdk/bin/java"}, "(/no/jdk/bin/java: No such file or directory)"},
		{"signal", realcluster.Master{Script: forged + "kill -9 $$"}, "SIGKILL"},
		{"not_unregistered", realcluster.Master{Script: "true"}, "The work may be done"},
		{"physical_memory", realcluster.Master{Script: hog}, "of 256 MB"},
		{"virtual_memory", realcluster.Master{Script: "sleep 600 | dd bs=1500M of=/dev/null"}, "of 1 GB"},
		{"localization", realcluster.Master{Script: "true", File: "file://" + dir + "/gone.jar"}, "gone.jar does not exist"},
		{"exit_code", realcluster.Master{Attempts: 2, Script: "case $CONTAINER_ID in *_01_000001) " + hog + ";; esac; exit 1"},
			"The NodeManager killed its ApplicationMaster for passing the physical memory limit"},
		{"lifetime", realcluster.Master{Queue: "short", Script: "sleep 600"}, "root.short's maximum-application-lifetime of 3 s"},
		{"bad_queue", realcluster.Master{Queue: "defaultt"}, "Nearest to the name: root.default."},
		{"queue_stopped", realcluster.Master{Queue: "closed"}, "root.closed was STOPPED"},
		{"queue_full", realcluster.Master{Queue: "full"}, "yarn.scheduler.capacity.root.full.maximum-applications"},
		{"killed_by_user", realcluster.Master{Script: "sleep 600"}, "Its owner killed it"},
		{"node_unhealthy", realcluster.Master{Script: "sleep 600"}, "ERROR the disk is full"},
	}
	ids, counts := make([]string, len(ends)), map[string]float64{}
	for i, end := range ends {
		var err error
		ids[i], err = cluster.SubmitMaster(t.Context(), end.master)
		harness.Must(t, err)
		counts[end.cause]++
	}
	await := func(id string, condition func(realcluster.Application) bool) {
		_, err := cluster.Await(t.Context(), id, condition)
		harness.Must(t, err)
	}
	for i, end := range ends {
		if end.cause == "killed_by_user" || end.cause == "node_unhealthy" {
			await(ids[i], func(a realcluster.Application) bool { return a.RunningContainers > 0 })
		}
		switch end.cause {
		case "killed_by_user":
			harness.Must(t, cluster.KillMaster(t.Context(), ids[i]))
		case "node_unhealthy":
			harness.Must(t, os.WriteFile(diskFull, nil, 0o600))
		}
		await(ids[i], realcluster.Application.Ended)
	}

	ask := func(id string, source ...string) (answer explain.Explanation, text string) {
		command := exec.CommandContext(t.Context(), binary, append([]string{"explain", id, "--format", "json"}, source...)...)
		command.Env = []string{}
		output, err := command.Output()
		harness.Must(t, err)
		harness.Must(t, json.Unmarshal(output, &answer))
		var words strings.Builder
		harness.Must(t, answer.WriteText(&words))
		return answer, words.String()
	}
	for i, end := range ends {
		answer, text := ask(ids[i], "--yarn.url", cluster.URL())
		if answer.Outcome == nil || string(answer.Outcome.Cause) != end.cause || !strings.Contains(text, end.says) ||
			strings.Count(text, "bytes of stderr :") > 1 {
			t.Errorf("want %s and %q, got:\n%s", end.cause, end.says, text)
		}
	}

	want := harness.Expected{}
	for cause, count := range counts {
		want["yarn_queue_application_failures_total queue=root cause="+cause] = count
	}
	harness.Eventually(t, func() error { return exporter.Scrape(t).Check(want) })
	for i, end := range ends {
		harness.Eventually(t, func() error {
			exporter.Scrape(t)
			if answer, text := ask(ids[i], "--accounting.file", ledger); answer.Outcome == nil || string(answer.Outcome.Cause) != end.cause {
				return fmt.Errorf("want %s from the ledger, got:\n%s", end.cause, text)
			}
			return nil
		})
	}

	waiting, err := cluster.SubmitMaster(t.Context(), realcluster.Master{Script: "true"})
	harness.Must(t, err)
	await(waiting, func(a realcluster.Application) bool { return a.State == "ACCEPTED" && a.Diagnostics != "" })
	if answer, text := ask(waiting, "--yarn.url", cluster.URL()); !strings.Contains(answer.Summary, "UNHEALTHY") || strings.Contains(text, "rejoining") {
		t.Errorf("with no healthy node, got:\n%s", text)
	}
}
