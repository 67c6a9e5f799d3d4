package nodemanager

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

func filled(model, holder string, utilization float64) cluster.GPUDevice {
	return cluster.GPUDevice{
		UUID: "GPU-0", Model: model, Application: holder,
		Utilization: cluster.Some(utilization), MemoryUsedBytes: cluster.Some[float64](8 << 30),
	}
}

func TestAZeroIsAbsentOnlyOnModelsWithMIG(t *testing.T) {
	for model, hasMIG := range map[string]bool{
		"NVIDIA A100-SXM4-80GB": true, "NVIDIA A100 80GB PCIe": true, "GRID A100D-40C": true, "NVIDIA A800-SXM4-80GB": true,
		"NVIDIA A30": true, "NVIDIA H100 80GB HBM3": true, "NVIDIA H20": true, "NVIDIA H200 NVL": true, "NVIDIA GH200 480GB": true,
		"NVIDIA B200": true, "NVIDIA GB300": true, "NVIDIA RTX PRO 6000 Blackwell Server Edition": true, "": true,

		"NVIDIA GeForce RTX 3080": false, "NVIDIA RTX 4000 Ada Generation": false, "NVIDIA RTX A1000": false, "NVIDIA RTX A3000": false,
		"NVIDIA RTX A6000": false, "NVIDIA A10G": false, "NVIDIA A40": false, "NVIDIA L40S": false, "NVIDIA L20": false, "Tesla T4": false,
		"Tesla V100-SXM2-32GB": false, "NVIDIA GeForce RTX 5090": false, "NVIDIA RTX PRO 4000 Blackwell": false, "NVIDIA GB10": false,
	} {
		devices := []cluster.GPUDevice{filled(model, "a", 0)}
		workedDevices{}.dropFalseZeros(devices)
		if got := devices[0]; got.PossibleMIG != hasMIG || got.Utilization.Known == hasMIG {
			t.Errorf("%q gives %+v", model, got)
		}
	}
}

func TestAnEmptyDeviceIsIdle(t *testing.T) {
	devices := ask(t, 200, recorded(t, "3.4.2/gpu-mig.json")).reading.Devices
	workedDevices{}.dropFalseZeros(devices)
	for i, want := range []cluster.Optional[float64]{{}, {}, cluster.Some(.55), cluster.Some(0.0)} {
		if devices[i].Utilization != want {
			t.Errorf("device %d reads %v, want %v", i, devices[i].Utilization, want)
		}
	}
}

func TestEarlierWorkProvesAZeroUntilTheModeMayHaveChanged(t *testing.T) {
	for name, c := range map[string]struct {
		outOfService bool
		holder       string
		idle         bool
	}{
		"the same holder":                 {false, "a", true},
		"the next holder":                 {false, "b", true},
		"the same holder after an outage": {true, "a", true},
		"the next holder after an outage": {true, "b", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			device := filled("NVIDIA A30", "a", .9)
			p := newPoller(t.Context(), Config{Interval: time.Second, Wait: true, Logger: slog.New(slog.DiscardHandler)}, func(string) pollFunc {
				return func(context.Context) outcome {
					return outcome{state: cluster.GPUNodeAnswering, reading: cluster.GPUReading{Devices: []cluster.GPUDevice{device}}}
				}
			})
			nodes := []cluster.GPUNode{{Node: &cluster.Node{ID: "n"}}}
			p.follow(nodes)
			p.pollDue(t.Context())
			if c.outOfService {
				p.follow(nil)
				p.follow(nodes)
			}
			device = filled("NVIDIA A30", c.holder, 0)
			time.Sleep(time.Minute)
			p.pollDue(t.Context())
			p.fill(nodes, time.Now())
			if got := nodes[0].Devices[0].Utilization; (got == cluster.Some(0.0)) != c.idle {
				t.Errorf("%s reads %v", name, got)
			}
		})
	}
}
