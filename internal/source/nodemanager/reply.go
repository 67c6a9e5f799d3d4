package nodemanager

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// gpuPath needs its slash escaped, or the answer is 404.
const gpuPath = "/ws/v1/node/resources/yarn.io%2Fgpu"

// The limits on one reply. They are far below a ResourceManager's, since one is kept for each node. A GPU takes 450 bytes.
const (
	maxReplyBytes = 1 << 20
	maxDevices    = 256
	maxNameBytes  = 256
)

var containerID = regexp.MustCompile(`^container_(?:e\d+_)?(\d+_\d+)_\d+_\d+$`)

// reply is Hadoop's NMGpuResourceInfo.
type reply struct {
	// devices are from nvidia-smi. There are none if the configuration lists the devices.
	devices []cluster.GPUDevice
	// managed counts the devices that the NodeManager hands out to containers.
	managed     int
	assignments []assignment
}

// assignment is one GPU of one container.
type assignment struct {
	application string
	// index is a position in nvidia-smi's output when the NodeManager started.
	index, minorNumber cluster.Optional[int64]
}

type decoder struct{ *jsonstream.Reader }

// decodeReply takes the names of Hadoop 3.5.0, which are nvidia-smi's, and those of the releases before.
func decodeReply(body io.Reader) (*reply, error) {
	limited := &io.LimitedReader{R: body, N: maxReplyBytes}
	d := decoder{jsonstream.NewReader(limited)}
	var result reply
	var remote hadoophttp.RemoteError
	for key := range d.Object() {
		switch string(key) {
		case "gpuDeviceInformation":
			result.devices = d.devices()
		case "totalGpuDevices":
			for range d.List() {
				result.managed++
			}
		case "assignedGpuDevices":
			result.assignments = list(d, d.assignment)
		default:
			remote.ReadMember(d.Reader, key)
		}
	}
	err := d.Finish()
	switch {
	case limited.N == 0:
		return nil, fmt.Errorf("%w: more than %d bytes", jsonstream.ErrLimit, maxReplyBytes)
	case err != nil:
		return nil, err
	case remote != hadoophttp.RemoteError{}:
		return nil, &remote
	}
	return &result, nil
}

func list[T any](d decoder, read func() T) (items []T) {
	for range d.List() {
		items = append(items, read())
		if len(items) > maxDevices {
			d.Fail(fmt.Errorf("%w: more than %d GPUs", jsonstream.ErrLimit, maxDevices))
		}
	}
	return items
}

func (d decoder) devices() (devices []cluster.GPUDevice) {
	for key := range d.Object() {
		if string(key) == "gpus" || string(key) == "gpu" {
			devices = list(d, d.device)
		}
	}
	return devices
}

func (d decoder) device() (device cluster.GPUDevice) {
	for key := range d.Object() {
		switch string(key) {
		case "uuid":
			device.UUID = d.name()
		case "productName", "product_name":
			device.Model = d.name()
		case "minorNumber", "minor_number":
			device.MinorNumber = d.deviceNumber()
		case "gpuUtilizations", "utilization":
			device.Utilization = d.utilization()
		case "gpuMemoryUsage", "fb_memory_usage":
			device.MemoryUsedBytes, device.MemoryTotalBytes = d.memory()
		}
	}
	return device
}

func (d decoder) name() string {
	text := d.Text()
	if len(text) > maxNameBytes {
		d.Fail(fmt.Errorf("%w: a name of more than %d bytes", jsonstream.ErrLimit, maxNameBytes))
	}
	if text == "N/A" {
		return ""
	}
	return text
}

// deviceNumber is unknown for the -1 that Hadoop makes of N/A.
func (d decoder) deviceNumber() cluster.Optional[int64] {
	number, ok := d.Int()
	if !ok || number < 0 {
		return cluster.Optional[int64]{}
	}
	return cluster.Some(number)
}

func (d decoder) utilization() (ratio cluster.Optional[float64]) {
	for key := range d.Object() {
		if string(key) != "overallGpuUtilization" && string(key) != "gpu_util" {
			continue
		}
		if percent, ok := d.Float(); ok && percent >= 0 && percent <= 100 {
			ratio = cluster.Some(percent / 100)
		}
	}
	return ratio
}

// memory adds up the total as Hadoop does, which leaves out what the driver reserves.
func (d decoder) memory() (used, total cluster.Optional[float64]) {
	var free cluster.Optional[float64]
	for key := range d.Object() {
		switch string(key) {
		case "usedMemoryMiB", "used":
			used = d.mebibytes()
		case "availMemoryMiB", "free":
			free = d.mebibytes()
		}
	}
	if !used.Known || !free.Known {
		return used, total
	}
	return used, cluster.Some(used.Value + free.Value)
}

func (d decoder) mebibytes() cluster.Optional[float64] {
	size, err := strconv.ParseUint(string(bytes.TrimSuffix(d.Bytes(), []byte(" MiB"))), 10, 32)
	if err != nil {
		return cluster.Optional[float64]{}
	}
	return cluster.Some(float64(size << 20))
}

func (d decoder) assignment() (result assignment) {
	for key := range d.Object() {
		switch string(key) {
		case "index":
			result.index = d.deviceNumber()
		case "minorNumber":
			result.minorNumber = d.deviceNumber()
		case "containerId":
			if match := containerID.FindStringSubmatch(d.name()); match != nil {
				result.application = "application_" + match[1]
			}
		}
	}
	if result.application == "" {
		d.Fail(errors.New("an assigned GPU has no valid containerId"))
	}
	return result
}

// reading joins the assignments to the devices on the minor number. MIG slices share their parent's, so the index tells them apart.
func (r *reply) reading() cluster.GPUReading {
	reading := cluster.GPUReading{Devices: slices.Clone(r.devices)}
	for _, held := range r.assignments {
		var positions []int
		for i, device := range r.devices {
			if device.MinorNumber == held.minorNumber {
				positions = append(positions, i)
			}
		}
		switch index := int(held.index.Value); {
		case !held.minorNumber.Known:
			reading.Unplaced = append(reading.Unplaced, held.application)
		case len(positions) == 0:
			reading.Devices = append(reading.Devices, cluster.GPUDevice{MinorNumber: held.minorNumber, Application: held.application})
		case len(positions) == 1:
			reading.Devices[positions[0]].Application = held.application
		case held.index.Known && r.managed == len(r.devices) && slices.Contains(positions, index):
			reading.Devices[index].Application = held.application
		}
	}
	// If nvidia-smi has lost a device since the NodeManager started, an unplaced GPU may be none of those that it shows.
	if r.managed != len(r.devices) {
		reading.Unplaced = nil
	}
	if holdsAll(reading.Unplaced, len(reading.Devices)) {
		for i := range reading.Devices {
			reading.Devices[i].Application = reading.Unplaced[0]
		}
		reading.Unplaced = nil
	}
	return reading
}

// holdsAll reports whether one application holds every device.
func holdsAll(applications []string, devices int) bool {
	return devices > 0 && len(applications) == devices && slices.Min(applications) == slices.Max(applications)
}
