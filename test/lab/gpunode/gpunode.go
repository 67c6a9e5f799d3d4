// Package gpunode sets up a real NodeManager with Hadoop's GPU plugin, on a machine with neither GPUs nor cgroups.
// Scripts stand in for nvidia-smi and container-executor.
package gpunode

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/lab/realcluster"
)

//go:embed nvidia-smi
var nvidiaSMI []byte

//go:embed container-executor
var containerExecutor []byte

// Readings have a line for each GPU, with its minor number and its percent or N/A. Its UUID is "GPU-" and that number.
// A third number is the MiB in use, by default 1024. Containers get the GPUs in the order of the lines.
type Readings string

// These make nvidia-smi fail at once, or run past the NodeManager's time limit.
const (
	Fail Readings = "fail"
	Hang Readings = "hang"
)

// Node describes a NodeManager that discovers the GPUs of some readings.
func Node(readings Readings) realcluster.Node {
	const (
		prefix   = "yarn.nodemanager."
		executor = prefix + "linux-container-executor."
		dir      = "${lab.daemon.dir}"
	)
	return realcluster.Node{
		YarnSite: lab.Properties{
			prefix + "resource-plugins":                                   "yarn.io/gpu",
			prefix + "resource-plugins.gpu.path-to-discovery-executables": dir,
			// Only this executor assigns GPUs. It takes a plain folder for the machine's cgroups.
			prefix + "container-executor.class": "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
			executor + "path":                   dir + "/container-executor",
			executor + "cgroups.mount":          "false",
			executor + "cgroups.mount-path":     dir + "/cgroup",
			// The NodeManager's own runs of nvidia-smi would count toward its limit on failures, at times of their own.
			prefix + "resource-monitor.interval-ms":  "3600000",
			prefix + "container-monitor.interval-ms": "1000",
		},
		Files: map[string][]byte{
			"nvidia-smi": nvidiaSMI, "container-executor": containerExecutor, "readings": []byte(readings),
			"cgroup/devices/hadoop-yarn/tasks": nil,
		},
	}
}

// Set changes what a running NodeManager's nvidia-smi gives.
func Set(node *realcluster.Daemon, readings Readings) error {
	path := filepath.Join(node.Dir, "readings")
	if err := os.WriteFile(path+".new", []byte(readings), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
