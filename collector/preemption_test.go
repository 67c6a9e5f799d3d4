package collector

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// In this recording Hadoop has counted one reserved container of root.users.u1 as preempted, beside 10 real ones.
const spoiltRecording = "../values/negative-preempted"

const (
	lostContainers = "yarn_queue_preempted_containers_total queue="
	lostSeconds    = "yarn_queue_preempted_resource_seconds_total queue="
)

func TestSpoiltPreemptionTotalsComeFromTheApplications(t *testing.T) {
	yarn := open(t, Config{URLs: []string{replay.Start(t, spoiltRecording).URL}, MaxDutyCycle: 1})
	for range 3 {
		harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{
			lostContainers + "root.users.u1":       1,
			lostContainers + "root":                10,
			lostContainers + "root.prod.serve":     4,
			lostSeconds + "root.users.u1" + vcores: 9,
			lostSeconds + "root.users" + memory:    55480 << 20,
			lostSeconds + "root" + vcores:          39 + 14 + 20 + 6 + 3 + 22 + 9,

			"yarn_queue_preempted_resources_total queue=root.users.u1" + memory: 12 * gib,
		})
	}
}

func TestSpoiltPreemptionTotalsStartAgainIfApplicationsAreEvicted(t *testing.T) {
	server := replay.Start(t, spoiltRecording)
	server.SetBody("apps", `{"apps":{}}`)
	server.SetBody("conf", `{"property":{"value":"false"}}`)
	yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
	harness.FromFamilies(yarn.Families(t.Context())).ExpectAbsent(t, lostContainers+"root", lostSeconds+"root.users.u1")
	harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{
		lostContainers + "root": 0, lostSeconds + "root.users.u1" + vcores: 0, lostContainers + "root.prod.serve": 4,
	})
}

func TestSpoiltPreemptionTotalsAreAbsentWithoutAccounting(t *testing.T) {
	yarn := open(t, Config{URLs: []string{replay.Start(t, spoiltRecording).URL}, Collectors: map[string]bool{"accounting": false}})
	got := harness.FromFamilies(yarn.Families(t.Context()))
	got.ExpectAbsent(t, "yarn_queue_preempted* queue=root", "yarn_queue_preempted* queue=root.users.u1")
	got.Expect(t, harness.Expected{lostContainers + "root.prod.serve": 4})
}
