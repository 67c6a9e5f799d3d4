package nodemanager

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// The files under testdata are replies of real NodeManagers. Their nvidia-smi was a script that gave, in this order,
// the minor numbers 2, 3, 0 and 1 at 97, 0, 55 and 0%. Application 1 held the first two and application 2 the third.

func recorded(t *testing.T, name string) string { return harness.ReadFile(t, "testdata/"+name) }

func ask(t *testing.T, status int, body string) outcome {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}))
	defer server.Close()
	return pollAt(t, server.Listener.Addr().String())
}

func pollAt(t *testing.T, address string) outcome {
	workers, err := hadoophttp.NewWorkers("http", hadoophttp.Config{})
	harness.Must(t, err)
	client, err := workers.Client(address)
	harness.Must(t, err)
	return poll(t.Context(), client)
}

func holders(reading cluster.GPUReading) (numbers string) {
	for _, device := range reading.Devices {
		numbers += strings.TrimLeft(device.Application[max(0, len(device.Application)-4):], "0") + ","
	}
	return numbers
}

func TestEveryReleaseGivesTheSameDevices(t *testing.T) {
	var want []cluster.GPUDevice
	for _, d := range [][3]int64{{2, 97, 70000}, {3, 0, 30000}, {0, 55, 12000}, {1, 0, 0}} {
		want = append(want, cluster.GPUDevice{
			UUID: "GPU-0000000" + strconv.Itoa(int(d[0])) + "-1111-2222-3333-444444444444", Model: "NVIDIA A100-SXM4-80GB",
			MinorNumber: cluster.Some(d[0]), Utilization: cluster.Some(float64(d[1]) / 100),
			MemoryUsedBytes: cluster.Some(float64(d[2] << 20)), MemoryTotalBytes: cluster.Some[float64](81053 << 20),
		})
	}
	for release, held := range map[string]string{"3.4.2": "1,1,2,,", "3.3.6": "1,1,,,", "3.5.0": ",,,,", "3.4.2-default-executor": ",,,,"} {
		got := ask(t, 200, recorded(t, release+"/gpu.json")).reading
		if holders(got) != held {
			t.Errorf("%s: the holders are %s, want %s", release, holders(got), held)
		}
		for i := range got.Devices {
			got.Devices[i].Application = ""
		}
		if diff := cmp.Diff(want, got.Devices); diff != "" {
			t.Errorf("%s: %s", release, diff)
		}
		if unplaced := len(got.Unplaced); (release == "3.5.0") != (unplaced == 3) {
			t.Errorf("%s: %d GPUs are unplaced", release, unplaced)
		}
	}
}

func TestListedDevicesHaveHoldersAndNoReadings(t *testing.T) {
	got := ask(t, 200, recorded(t, "3.4.2-listed-devices/gpu.json"))
	const holder = "application_1798214200239_0001"
	want := []cluster.GPUDevice{{MinorNumber: cluster.Some[int64](2), Application: holder}, {MinorNumber: cluster.Some[int64](3), Application: holder}}
	if !slices.Equal(got.reading.Devices, want) {
		t.Errorf("got %+v", got.reading.Devices)
	}
}

func TestOutcomes(t *testing.T) {
	for name, want := range map[string]struct {
		state   cluster.GPUNodeState
		counted bool
		advice  string
	}{
		"3.4.2/unknown-resource.json":                    {"answering", false, "yarn.nodemanager.resource-plugins"},
		"3.5.0/unknown-resource.json":                    {"answering", false, "yarn.nodemanager.resource-plugins"},
		"3.4.2-listed-devices/gpu.json":                  {"answering", false, "allowed-gpu-devices"},
		"3.4.2-default-executor/gpu.json":                {"answering", false, "LinuxContainerExecutor"},
		"3.4.2/gpu-failed.503.json":                      {"failing", true, "Run nvidia-smi"},
		"3.5.0/gpu-failed.503.json":                      {"failing", true, "Run nvidia-smi"},
		"3.4.2-default-executor/gpu-bad-xml.503.json":    {"failing", true, "Run nvidia-smi"},
		"3.4.2-default-executor/gpu-tool-hangs.503.json": {"failing", true, "Run nvidia-smi"},
		"3.4.2-default-executor/gpu-anonymous.401.json":  {"failing", false, "Kerberos"},
		"3.4.2/gpu-given-up.503.json":                    {"given_up", false, "restart the NodeManager"},
		"3.5.0/gpu-given-up.503.json":                    {"given_up", false, "restart the NodeManager"},
	} {
		status, err := strconv.Atoi(name[len(name)-8 : len(name)-5])
		if err != nil {
			status = 200
		}
		got := ask(t, status, recorded(t, name))
		if got.state != want.state || got.counted != want.counted || !strings.Contains(got.advice, want.advice) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := pollAt(t, harness.FreeAddress(t)); got.state != "failing" || got.counted {
		t.Errorf("a refused connection gives %+v", got)
	}
}

func TestOddValuesAreUnknown(t *testing.T) {
	good := recorded(t, "3.4.2/gpu.json")
	edited := func(pairs ...string) cluster.GPUReading {
		return ask(t, 200, strings.NewReplacer(pairs...).Replace(good)).reading
	}
	for _, value := range []string{"-1", "101", "NaN", `"N/A"`, "null"} {
		if got := edited("97.0", value).Devices[0]; got.Utilization.Known || !got.MemoryUsedBytes.Known {
			t.Errorf("a utilisation of %s gives %+v", value, got)
		}
	}
	if got := edited("70000", "-1").Devices[0]; got.MemoryUsedBytes.Known || got.MemoryTotalBytes.Known {
		t.Errorf("memory of -1 gives %+v", got)
	}
	if got := holders(edited(`"minorNumber":3`, `"minorNumber":2`)); got != "1,1,2,," {
		t.Errorf("two devices with one minor number have the holders %s", got)
	}
	if got := holders(edited(`"minorNumber":3`, `"minorNumber":2`, `"totalGpuDevices":[`, `"totalGpuDevices":[{},`)); got != ",,2,," {
		t.Errorf("with a device missing, so that the index may have moved, they have the holders %s", got)
	}
	if got := edited("container_", "container_e17_").Devices[0].Application; got != "application_1798213994068_0001" {
		t.Errorf("after a restart of the ResourceManager the holder is %q", got)
	}
	lostDevice := strings.Replace(recorded(t, "3.5.0/gpu.json"), "[{},", "[{},{},", 1)
	if got := ask(t, 200, lostDevice).reading; len(got.Unplaced) != 0 {
		t.Errorf("with a device missing, %v are taken to be among the rest", got.Unplaced)
	}
}

func TestBadRepliesGiveNoReading(t *testing.T) {
	good := recorded(t, "3.4.2/gpu.json")
	for _, body := range []string{"", "<html>", good[:len(good)-1], strings.Replace(good, "container_", "x", 1), recorded(t, "3.4.2/gpu-failed.503.json")} {
		if got := ask(t, 200, body); got.err == nil || got.reading.Devices != nil {
			t.Errorf("%.40q gives %+v", body, got)
		}
	}
	for _, body := range []string{
		`{"x":"` + strings.Repeat("a", maxReplyBytes) + `"}`,
		`{"gpuDeviceInformation":{"gpus":[{}` + strings.Repeat(",{}", maxDevices) + `]}}`,
		strings.Replace(good, "NVIDIA", strings.Repeat("a", maxNameBytes), 1),
	} {
		if got := ask(t, 200, body); !errors.Is(got.err, jsonstream.ErrLimit) {
			t.Errorf("%.40q gives %v", body, got.err)
		}
	}
}
