package runbooks

import (
	"strings"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab/realcluster"
)

const smallNodeMB = 256

func (o operator) expectNodes(nodes ...*realcluster.Daemon) string {
	o.Helper()
	var hosts []string
	for _, node := range nodes {
		hosts = append(hosts, node.Host)
	}
	output := o.run()
	o.expectListed(output, `127\.0\.0\.\d+`, hosts...)
	return output
}

func (o operator) awaitState(node *realcluster.Daemon, state string) {
	o.Helper()
	o.awaitSeries(harness.Expected{"yarn_node_info node=" + node.NodeID + " state=" + state: 1})
}

func (o operator) exclude(nodes ...*realcluster.Daemon) {
	o.Helper()
	var hosts []byte
	for _, node := range nodes {
		hosts = append(hosts, node.Host+"\n"...)
	}
	harness.Must(o, o.WriteConf("exclude", hosts))
}

func nodeSteps() []step {
	return []step{
		{"yarn node -list -all", func(o operator) {
			o.awaitState(o.lost, "lost")
			o.awaitState(o.unhealthy, "unhealthy")
			o.expectNodes(o.worker, o.lost, o.unhealthy)
		}},
		{"yarn node -list", func(o operator) { o.expectNodes(o.worker) }},
		{"yarn node -list -states LOST", func(o operator) { o.expectNodes(o.lost) }},
		{"yarn node -list -states UNHEALTHY", func(o operator) { o.expectNodes(o.unhealthy) }},
		{"yarn node -list -states LOST,UNHEALTHY", func(o operator) { o.expectNodes(o.lost, o.unhealthy) }},
		{"yarn node -status NODE:PORT", func(o operator) {
			o.expectText(o.run("NODE:PORT", o.unhealthy.NodeID), "Health-Report : ERROR a disk has failed", "Containers : 0")
		}},
		{"yarn node -list -showDetails", func(o operator) {
			o.expectText(o.expectNodes(o.worker),
				"Configured Resources : <memory:8192, vCores:16, yarn.io/gpu: 4>", "Allocated Resources : <memory:1536, vCores:2, yarn.io/gpu: 2>")
		}},
		{"yarn rmadmin -updateNodeResource NODE:PORT memory-mb=131072Mi,vcores=32,yarn.io/gpu=4", func(o operator) {
			size := "yarn_node_capacity_resources node=" + o.worker.NodeID + " resource="
			// The runbook warns of this form.
			o.yarn("rmadmin", "-updateNodeResource", o.worker.NodeID, "4096", "8")
			o.awaitSeries(harness.Expected{size + "memory": 4 << 30, size + "yarn.io/gpu": 0})
			o.run("NODE:PORT", o.worker.NodeID)
			o.awaitSeries(harness.Expected{size + "memory": 128 << 30, size + "vcores": 32, size + "yarn.io/gpu": 4})
		}},
		{"yarn rmadmin -refreshNodes", func(o operator) {
			o.exclude(o.lost, o.unhealthy)
			o.run()
			o.awaitState(o.unhealthy, "decommissioned")
			// As the runbook on lost nodes says.
			o.awaitState(o.lost, "lost")
			o.exclude(o.unhealthy)
			o.run()
		}},
		{"yarn --daemon start nodemanager", func(o operator) {
			harness.Must(o, o.lost.Start(o.Context()))
			o.awaitSeries(harness.Expected{"yarn_nodes state=running": 2, "yarn_nodes state=lost": 0})
		}},
		{"yarn cluster --list-node-labels", func(o operator) {
			o.yarn("rmadmin", "-addToClusterNodeLabels", "a100")
			o.expectText(o.run(), "<a100:exclusivity=true>")
		}},
		{`yarn rmadmin -replaceLabelsOnNode "HOST=PARTITION" -failOnUnknownNodes`, func(o operator) {
			_, err := o.Yarn(o.Context(), o.arguments("HOST", "127.0.0.99", "PARTITION", "a100")...)
			if err == nil || !strings.Contains(err.Error(), "unknown nodes") {
				o.Errorf("a mistyped host gave %v", err)
			}
			o.run("HOST", o.lost.Host, "PARTITION", "a100")
			o.awaitSeries(harness.Expected{"yarn_partition_capacity_resources partition=a100 resource=memory": smallNodeMB << 20})
		}},
		{"yarn rmadmin -refreshNodes -g 600 -server", func(o operator) {
			o.exclude(o.unhealthy, o.lost, o.worker)
			o.run()
			o.awaitState(o.lost, "decommissioned")
			o.awaitState(o.worker, "decommissioning")
			o.awaitSeries(harness.Expected{"yarn_node_allocated_containers node=" + o.worker.NodeID: 2})
			o.exclude(o.unhealthy, o.lost)
			o.run()
			o.awaitState(o.worker, "running")
		}},
	}
}
