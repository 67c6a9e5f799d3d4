package series

import (
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

func gpuUsageSpec() collectorSpec {
	return collectorSpec{
		Info:   Info{Name: "gpu-usage", Help: "Whether the GPUs that are held are at work, from the NodeManagers."},
		needs:  cluster.SourceScheduler | cluster.SourceNodes | cluster.SourceApps | cluster.GPUReadings,
		tables: append(append([]anyTable{queueGPUUseTable()}, gpuDeviceTables()...), gpuNodeTables()...),
	}
}

// eachGPU yields the devices that have a UUID.
func eachGPU(s *scrape, visit func(node string, device *cluster.GPUDevice)) {
	for _, node := range s.GPUNodes.Value {
		for i := range node.Devices {
			if node.Devices[i].UUID != "" {
				visit(node.ID, &node.Devices[i])
			}
		}
	}
}

func minorNumber(device *cluster.GPUDevice) string {
	if !device.MinorNumber.Known {
		return ""
	}
	return strconv.FormatInt(device.MinorNumber.Value, 10)
}

func gpuDeviceTables() []anyTable {
	return []anyTable{
		table[*cluster.GPUDevice]{
			Labels: []string{"node", "uuid"},
			Each: func(s *scrape, emit emitter[*cluster.GPUDevice]) {
				eachGPU(s, func(node string, device *cluster.GPUDevice) { emit(device, labelValues{node, device.UUID}) })
			},
			Rows: []row[*cluster.GPUDevice]{
				metric.Gauge("yarn_gpu_utilization_ratio",
					"Share of the time that the GPU was at work, when it was last read. Absent if it may be in MIG mode.",
					"NodeManager overallGpuUtilization",
					func(d *cluster.GPUDevice) value { return value(d.Utilization) }),
				metric.Gauge("yarn_gpu_memory_used_bytes",
					"Memory in use on the GPU.",
					"NodeManager usedMemoryMiB",
					func(d *cluster.GPUDevice) value { return value(d.MemoryUsedBytes) }),
				metric.Gauge("yarn_gpu_memory_capacity_bytes",
					"The GPU's memory, less what its driver reserves.",
					"NodeManager usedMemoryMiB + availMemoryMiB",
					func(d *cluster.GPUDevice) value { return value(d.MemoryTotalBytes) }),
			},
		},
		metric.InfoTable("yarn_gpu_info",
			"The GPU's model, and the minor number of its device file.",
			"NodeManager productName, minorNumber",
			[]string{"node", "uuid", "model", "minor_number"},
			func(s *scrape, emit func(labelValues)) {
				eachGPU(s, func(node string, d *cluster.GPUDevice) { emit(labelValues{node, d.UUID, d.Model, minorNumber(d)}) })
			}),
		metric.InfoTable("yarn_gpu_possible_mig_info",
			"Present while the GPU has no utilisation because it may be in MIG mode.",
			"exporter",
			[]string{"node", "uuid"},
			func(s *scrape, emit func(labelValues)) {
				eachGPU(s, func(node string, d *cluster.GPUDevice) {
					if d.PossibleMIG {
						emit(labelValues{node, d.UUID})
					}
				})
			}),
		metric.InfoTable("yarn_gpu_assignment_info",
			"The queue that holds the GPU. The application and the user are empty without their collectors.",
			"NodeManager assignedGpuDevices, `apps`",
			[]string{"node", "uuid", "minor_number", "application", "queue", "user"},
			eachGPUAssignment),
	}
}

func eachGPUAssignment(s *scrape, emit func(labelValues)) {
	applications := s.ApplicationsByID()
	for _, node := range s.GPUNodes.Value {
		for i := range node.Devices {
			device := &node.Devices[i]
			if holder := applications[device.Application]; holder != nil {
				application, user := s.names.of(holder)
				emit(labelValues{node.ID, device.UUID, minorNumber(device), application, holder.Queue, user})
			}
		}
	}
}

func gpuNodeTables() []anyTable {
	return []anyTable{
		metric.GaugeTable("yarn_gpu_nodes",
			"Nodes with GPUs, by how their last poll went: pending, answering, failing or given_up.",
			"exporter",
			[]string{"state"},
			func(s *scrape, emit emitter[value]) {
				if !s.GPUNodes.Known {
					return
				}
				counts := map[cluster.GPUNodeState]int{}
				for _, node := range s.GPUNodes.Value {
					counts[node.Status]++
				}
				for _, state := range cluster.GPUNodeStates() {
					emit(number(counts[state]), labelValues{string(state)})
				}
			}),
		metric.InfoTable("yarn_gpu_node_info",
			"The partition of a node with GPUs, and how its last poll went.",
			"exporter",
			[]string{"node", "partition", "state"},
			func(s *scrape, emit func(labelValues)) {
				for _, node := range s.GPUNodes.Value {
					emit(labelValues{node.ID, node.Partition, string(node.Status)})
				}
			}),
	}
}
