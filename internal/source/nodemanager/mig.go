package nodemanager

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// emptyGPUBytes is the most memory in use on a whole device that is taken to run no process.
const emptyGPUBytes = 128 << 20

// modelsWithMIG follows NVIDIA's list by family, and has the names of export, OEM and early builds of the same chips.
var modelsWithMIG = regexp.MustCompile(
	`\b(AX?[18]00[A-Z]?|A30X?|G?H\d{2,3}[A-Z]*|G?B\d{3}[A-Z]*|RTX PRO (4500|[56]000)\w*|PG50\d|Thor|Graphics Device)\b`)

// workedDevices has the UUID of each of a node's devices that has read more than 0, and so is not in MIG mode.
// The value is its holder at the last reading.
type workedDevices map[string]string

// dropFalseZeros takes the utilisation from each device whose 0 may be Hadoop's word for the N/A of MIG mode.
// It returns what is known after this reading.
func (w workedDevices) dropFalseZeros(devices []cluster.GPUDevice) workedDevices {
	updated := workedDevices{}
	for i := range devices {
		device := &devices[i]
		_, worked := w[device.UUID]
		switch {
		case device.UUID != "" && (worked || device.Utilization.Value > 0):
			updated[device.UUID] = device.Application
		case device.Utilization == cluster.Some(0.0) && mayHideWork(device):
			device.Utilization, device.PossibleMIG = cluster.Optional[float64]{}, true
		}
	}
	return updated
}

// keepHeld is for a node that was out of service, which is when its mode is changed.
// The mode of a device cannot change under its holder.
func (w workedDevices) keepHeld(devices []cluster.GPUDevice) {
	maps.DeleteFunc(w, func(uuid, holder string) bool {
		return holder == "" || !slices.ContainsFunc(devices, func(d cluster.GPUDevice) bool { return d.UUID == uuid && d.Application == holder })
	})
}

func mayHideWork(device *cluster.GPUDevice) bool {
	// NVIDIA's wrapper for YARN lists each slice as a GPU.
	if strings.HasPrefix(device.UUID, "MIG-") || strings.Contains(device.Model, "(MIG)") {
		return true
	}
	empty := device.MemoryUsedBytes.Known && device.MemoryUsedBytes.Value <= emptyGPUBytes
	return !empty && (device.Model == "" || modelsWithMIG.MatchString(device.Model))
}
