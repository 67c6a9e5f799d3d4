package collector

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// Hadoop counts a container of 2 GiB as reserved in root.prod.serve, for an application that has ended.
// The live applications have reserved three of 12 GiB in root.res.train, and one of 8 GiB in root.users.u2.
func TestFairsPhantomReservationIsLeftOut(t *testing.T) {
	const (
		reserved   = "yarn_queue_reserved_resources queue="
		containers = "yarn_queue_reserved_containers queue="
	)
	for _, collectors := range []map[string]bool{nil, {"per-user": true}, {"applications": false, "wait-reasons": false, "accounting": false}} {
		server := replay.Start(t, "../values/fair-phantom-reservation")
		yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1, Collectors: collectors})
		var got harness.Series
		for range 3 {
			got = harness.FromFamilies(yarn.Families(t.Context()))
			got.Expect(t, harness.Expected{
				containers + "root.prod.serve": 0, reserved + "root.prod.serve" + memory: 0, reserved + "root.prod.serve" + gpu: 0,
				containers + "root.prod": 0, reserved + "root.prod" + vcores: 0,
				containers + "root.res.train": 3, containers + "root": 4, reserved + "root" + memory: (3*12 + 8) * gib,
			})
			if sum := got.Select("yarn_user_reserved_resources queue=root.prod.serve").Sum(); sum != 0 {
				t.Errorf("the users of root.prod.serve have reserved %v", sum)
			}
		}
		if collectors == nil {
			got.Expect(t, harness.Expected{"yarn_queue_booked_resources figure=reserved queue=root.prod.serve" + memory: 2 * gib})
			got.ExpectAbsent(t, "yarn_queue_booked_resources queue=root.res.train")
		}
	}
}

func TestAPhantomBesideARealReservation(t *testing.T) {
	server, yarn := busyFair(t)
	books := strings.NewReplacer(block(1024), withGPUs(1024, 0), `"reservedContainers":1`, `"reservedContainers":3`)
	server.SetBody("scheduler", books.Replace(fairLeaf(3, 5120)))
	server.SetBody("apps", listOf(asking(4096, [3]int{3, 2048, 2})))
	for range 3 {
		harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{
			"yarn_queue_reserved_containers queue=root": 2, "yarn_queue_reserved_containers queue=root.a": 2,
			"yarn_queue_reserved_resources queue=root" + memory: 4 * gib, "yarn_queue_reserved_resources queue=root.a" + gpu: 4,
		})
	}
}

func TestFairCountsWhatAFinishingApplicationAsksFor(t *testing.T) {
	server, yarn := busyFair(t)
	finishing := strings.Replace(asking(2048, [3]int{2, 2048, 2}), `"id":"1","queue":"root.a","state":"RUNNING"`,
		fmt.Sprintf(`"id":"2","queue":"root.a","state":"FINISHED","finishedTime":%d,"allocatedMB":1024`, time.Now().UnixMilli()), 1)
	server.SetBody("apps", listOf(asking(0, [3]int{1, 3072, 1})+","+finishing))
	harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{
		"yarn_queue_pending_resources queue=root.a" + gpu: 1 + 2*2, "yarn_queue_reserved_resources queue=root.a" + memory: 2 * gib,
	})
}
