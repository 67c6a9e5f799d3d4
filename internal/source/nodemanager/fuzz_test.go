package nodemanager

import (
	"strings"
	"testing"
)

// FuzzReply checks that whatever the decoder accepts is a possible reading, in which nobody holds more than it was given.
func FuzzReply(f *testing.F) {
	f.Add(`{"gpuDeviceInformation":{"gpus":[{"uuid":"a","productName":"T4","minorNumber":1,"gpuUtilizations":{"overallGpuUtilization":97.0},` +
		`"gpuMemoryUsage":{"usedMemoryMiB":1,"availMemoryMiB":2}}]},"totalGpuDevices":[{}],` +
		`"assignedGpuDevices":[{"minorNumber":1,"containerId":"container_e1_1_0001_01_000002"}]}`)
	f.Add(`{"gpuDeviceInformation":{"gpu":{"uuid":"N/A","minor_number":"-1","utilization":{"gpu_util":"NaN"},` +
		`"fb_memory_usage":{"used":"1 MiB","free":"2 MiB"}}},"totalGpuDevices":{},"assignedGpuDevices":{"containerId":"container_1_0001_01_000002"}}`)
	f.Add(`{"RemoteException":{"exception":"YarnException","message":"Failed for 10 times"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		decoded, err := decodeReply(strings.NewReader(body))
		if err != nil {
			return
		}
		unclaimed := map[string]int{}
		for _, held := range decoded.assignments {
			unclaimed[held.application]++
		}
		reading := decoded.reading()
		for _, application := range reading.Unplaced {
			unclaimed[application]--
		}
		for _, device := range reading.Devices {
			if device.Application != "" {
				unclaimed[device.Application]--
			}
			ratio, used, total := device.Utilization.Value, device.MemoryUsedBytes.Value, device.MemoryTotalBytes
			if possible := ratio >= 0 && ratio <= 1 && used >= 0 && (!total.Known || used <= total.Value); !possible {
				t.Errorf("a device reads %+v", device)
			}
		}
		for application, count := range unclaimed {
			if count < 0 {
				t.Errorf("%s holds %d GPUs more than the reply says", application, -count)
			}
		}
	})
}
