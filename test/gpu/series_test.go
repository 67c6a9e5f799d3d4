package gpu

import (
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestSeriesOfAClusterWithAFailingNode(t *testing.T) {
	// Application 9 has ended since the reading.
	rm := mockCluster(t, "3.4.2",
		[]device{{80, 1}, {10, 1}, {0, 1}, {33, 0}}, []device{{100, 1}, {50, 3}, {7, 9}, {0, 0}},
		[]device{{90, 2}, {20, 2}, {0, 0}}, nil)
	got := once(t, collector.Config{URLs: []string{rm.URL}})
	first := " node=localhost:20000 uuid=" + uuid(0, 0)
	got.Expect(t, harness.Expected{
		utilized + " queue=root.prod.etl leaf=true partition=_default":                                                 1.9,
		"yarn_gpu_possible_mig_info node=localhost:20000 uuid=" + uuid(0, 2):                                           1,
		measured + " queue=root.prod.etl":                                                                              3,
		"yarn_queue_possible_mig_resources queue=root.prod.etl":                                                        1,
		utilized + " queue=root.research partition=_default":                                                           .5,
		utilized + " queue=root.research leaf=false partition=a100":                                                    1.1,
		utilized + " queue=root partition=_default":                                                                    2.4,
		measured + " queue=root partition=_default":                                                                    4,
		measured + " queue=root partition=a100":                                                                        2,
		"yarn_user_utilized_resources user=etl queue=root.prod.etl":                                                    1.9,
		"yarn_user_measured_resources user=ml partition=a100":                                                          2,
		"yarn_application_utilized_resources application=application_" + clusterID + "_0002":                           1.1,
		"yarn_gpu_utilization_ratio" + first:                                                                           .8,
		"yarn_gpu_memory_used_bytes" + first:                                                                           1 << 30,
		"yarn_gpu_memory_capacity_bytes" + first:                                                                       4 << 30,
		"yarn_gpu_info minor_number=0" + first:                                                                         1,
		"yarn_gpu_assignment_info user=etl queue=root.prod.etl application=application_" + clusterID + "_0001" + first: 1,
		"yarn_gpu_nodes state=answering":                                                                               3,
		"yarn_gpu_nodes state=failing":                                                                                 1,
		"yarn_gpu_nodes state=given_up":                                                                                0,
		"yarn_gpu_node_info node=localhost:20003 state=failing":                                                        1,
	})
	got.ExpectAbsent(t, "yarn_gpu_utilization_ratio node=localhost:20003", "yarn_gpu_utilization_ratio uuid="+uuid(0, 2),
		"yarn_partition_utilized_resources resource=yarn.io/gpu",
		"yarn_gpu_assignment_info uuid="+uuid(0, 3), "yarn_gpu_assignment_info uuid="+uuid(1, 2), utilized+" queue=root.prod partition=a100")

	folded := once(t, collector.Config{URLs: []string{rm.URL},
		Queues: collector.QueueSelection{MaxDepth: 1, Exclude: regexp.MustCompile(`^root\.prod$`)}})
	folded.Expect(t, harness.Expected{utilized + " queue=root.research leaf=true partition=a100": 1.1, utilized + " queue=root partition=_default": 2.4})
	folded.ExpectAbsent(t, utilized+" queue=root.prod", utilized+" queue=root.research.train")
}

func TestHadoop350GetsOnlyWhatCanBeProved(t *testing.T) {
	for name, c := range map[string]struct {
		devices  []device
		want     harness.Expected
		absent   []string
		assigned float64
	}{
		"one application holds all": {[]device{{80, 2}, {10, 2}}, harness.Expected{utilized + " queue=root.research.train": .9}, nil, 2},
		"two leaves of a parent hold all": {[]device{{80, 2}, {10, 3}},
			harness.Expected{utilized + " queue=root.research": .9, measured + " queue=root": 2},
			[]string{measured + " leaf=true", "yarn_user_utilized_resources"}, 0},
		"all read alike": {[]device{{5, 1}, {5, 2}, {5, 2}, {5, 0}},
			harness.Expected{utilized + " queue=root.research.train": .1, measured + " queue=root.research.train": 2, measured + " queue=root": 3}, nil, 0},
		"all may be in MIG mode": {[]device{{0, 1}, {0, 2}, {0, 2}, {0, 0}},
			harness.Expected{"yarn_queue_possible_mig_resources queue=root.research.train": 2}, []string{utilized, measured}, 0},
		"the busy one may be the free one": {[]device{{80, 2}, {0, 0}},
			harness.Expected{"yarn_gpu_utilization_ratio uuid=" + uuid(0, 0): .8}, []string{utilized, measured}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			got := once(t, collector.Config{URLs: []string{mockCluster(t, "3.5.0", c.devices).URL}})
			got.Expect(t, c.want)
			got.ExpectAbsent(t, c.absent...)
			if assigned := got.Select("yarn_gpu_assignment_info"); assigned.Sum() != c.assigned {
				t.Errorf("got the assignments %v", assigned.Values())
			}
		})
	}
}

func TestAPartitionsGPUsAtWorkIncludeThoseOfAnEndedApplication(t *testing.T) {
	rm := mockCluster(t, "3.4.2", []device{{80, 1}, {10, 1}, {33, 0}}, []device{{50, 3}, {7, 9}})
	once(t, collector.Config{URLs: []string{rm.URL}}).
		Expect(t, harness.Expected{"yarn_partition_utilized_resources partition=_default resource=yarn.io/gpu": 1.47})
}

func TestAnAssignmentNamesOnlyWhatIsSwitchedOn(t *testing.T) {
	rm := mockCluster(t, "3.4.2", []device{{80, 1}})
	for on, labels := range map[string]string{
		"per-node":        "application= user=",
		"per-user":        "application= user=etl",
		"per-application": "application=application_" + clusterID + "_0001 user=",
	} {
		yarn, err := collector.Open(collector.Config{URLs: []string{rm.URL},
			Collectors: map[string]bool{"gpu-usage": true, on: true}, GPUUsage: collector.GPUUsage{Wait: true}})
		harness.Must(t, err)
		harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{"yarn_gpu_assignment_info queue=root.prod.etl " + labels: 1})
		harness.Must(t, yarn.Close())
	}
}

func TestMIGSlicesHaveTheirOwnHoldersAndNoUtilisation(t *testing.T) {
	// The reply lists the slice GPU-...2 first.
	slices := strings.NewReplacer("GPU-", "MIG-", "80GB", "80GB (MIG)", `"minorNumber":1`, `"minorNumber":0`, `"minorNumber":2`, `"minorNumber":0`)
	node := serve(t, answering(slices.Replace(gpuReply("3.4.2", 0, device{0, 1}, device{0, 0}, device{0, 3}))))
	got := once(t, collector.Config{URLs: []string{listing(t, node).URL}})
	got.Expect(t, harness.Expected{
		"yarn_gpu_assignment_info user=etl uuid=" + slices.Replace(uuid(0, 0)): 1,
		"yarn_gpu_assignment_info user=bi uuid=" + slices.Replace(uuid(0, 2)):  1,
		"yarn_queue_possible_mig_resources queue=root":                         2,
	})
	got.ExpectAbsent(t, utilized, measured, "yarn_gpu_utilization_ratio", "yarn_user_utilized_resources",
		"yarn_application_utilized_resources", "yarn_partition_utilized_resources resource=yarn.io/gpu")
}

func TestListedDevicesAreEachAssigned(t *testing.T) {
	held := `"containerId":"container_` + clusterID + `_0001_01_000002"}`
	node := serve(t, answering(`{"gpuDeviceInformation":null,"totalGpuDevices":[{},{}],"assignedGpuDevices":[{"minorNumber":0,`+held+`,{"minorNumber":1,`+held+`]}`))
	got := once(t, collector.Config{URLs: []string{listing(t, node).URL}})
	got.Expect(t, harness.Expected{"yarn_gpu_assignment_info uuid= minor_number=0 user=etl": 1, "yarn_gpu_assignment_info uuid= minor_number=1": 1})
	got.ExpectAbsent(t, utilized, measured, "yarn_gpu_utilization_ratio", "yarn_gpu_info")
}

func TestANewReadingShowsWhileTheResourceManagersRepliesAreReused(t *testing.T) {
	var percent atomic.Int64
	rm := listing(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answering(gpuReply("3.4.2", 0, device{int(percent.Load()), 1}))(w, r)
	})))
	before := goleak.IgnoreCurrent()
	yarn := open(t, collector.Config{URLs: []string{rm.URL}, MaxDutyCycle: 1e-9, GPUUsage: collector.GPUUsage{Interval: 50 * time.Millisecond}})
	for _, now := range []int64{25, 75} {
		percent.Store(now)
		harness.Eventually(t, func() error {
			return harness.FromFamilies(yarn.Families(t.Context())).Check(harness.Expected{utilized + " queue=root": float64(now) / 100})
		})
	}
	if reads := len(rm.Requests("scheduler")); reads != 1 {
		t.Errorf("the queues were read %d times", reads)
	}
	harness.Eventually(t, func() error {
		_ = yarn.Close() // A fetch that ends meanwhile leaves its connection idle.
		return goleak.Find(before)
	})
}

func TestCommandLine(t *testing.T) {
	binary := harness.BuildExporter(t)
	run := func(args ...string) harness.Series {
		output, err := exec.CommandContext(t.Context(), binary, append(args, "--once")...).Output()
		harness.Must(t, err)
		series, err := harness.Parse(string(output))
		harness.Must(t, err)
		return series
	}
	var polls atomic.Int64
	rm := listing(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		polls.Add(1)
		answering(gpuReply("3.4.2", 0, device{80, 1}, device{10, 1}))(w, r)
	})))
	run("--yarn.url", rm.URL).ExpectAbsent(t, "yarn_gpu_*", utilized)
	got := run("--yarn.url", rm.URL, "--collector.gpu-usage")
	got.Expect(t, harness.Expected{utilized + " queue=root": .9})
	got.ExpectAbsent(t, "yarn_user_*", "yarn_application_*")
	if polls.Load() != 1 {
		t.Errorf("%d polls, want one with the flag and none without", polls.Load())
	}

	// In the built-in scenario, the service holds four containers of two GPUs at 60%.
	run("simulate").Expect(t, harness.Expected{utilized + " queue=root.prod.serve": 4.8, measured + " queue=root.prod.serve": 8, "yarn_gpu_nodes state=answering": 4})
}

func TestWhatAPartitionsContainersUse(t *testing.T) {
	use := func(nodes ...string) harness.Series {
		rm := listing(t)
		body, next := regexp.MustCompile(`"resourceUtilization":\{[^}]*\}`), 0
		// The recording lists the default partition's two nodes first.
		rm.SetBody("nodes", body.ReplaceAllStringFunc(string(rm.Body("nodes")), func(string) string {
			next++
			return `"resourceUtilization":{` + nodes[min(next, len(nodes))-1] + `}`
		}))
		yarn, err := collector.Open(collector.Config{URLs: []string{rm.URL}})
		harness.Must(t, err)
		return harness.FromFamilies(yarn.Families(t.Context()))
	}
	const (
		series    = "yarn_partition_utilized_resources partition=_default"
		measuring = `"nodePhysicalMemoryMB":9000,"aggregatedContainersPhysicalMemoryMB":1024,"containersCPUUsage":1.25`
		zeros     = `"aggregatedContainersPhysicalMemoryMB":0,"containersCPUUsage":0.0`
	)
	use(measuring).Expect(t, harness.Expected{series + " resource=memory": 2 << 30, series + " resource=vcores": 2.5})
	use(measuring, `"nodePhysicalMemoryMB":0,`+zeros).ExpectAbsent(t, series)
	use(`"nodePhysicalMemoryMB":9000,`+zeros).ExpectAbsent(t, series)
}
