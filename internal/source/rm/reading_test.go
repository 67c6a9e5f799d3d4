package rm

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestAListFromLongBeforeTheQueuesSettlesNothing(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		allocated := func() int64 {
			ctx, cancel := context.WithTimeout(b.Context(), 9*time.Second)
			defer cancel()
			snapshot := b.provider.Snapshot(ctx, cluster.WholeCluster|cluster.ApplicationUsage)
			if !snapshot.Applications.Known {
				b.Fatal("the old list is gone")
			}
			memory, _ := snapshot.Root.Partitions[0].Allocated.At(resource.Memory)
			return memory
		}
		usage := func(used int) string {
			return fmt.Sprintf(`{"resourceUsagesByPartition":{"used":{"memory":%d,"vCores":0},"reserved":{"memory":1,"vCores":0}}}`, used)
		}
		queues := func(used int) string {
			return `{"scheduler":{"schedulerInfo":{"queueName":"root","queues":{"queue":{"queueName":"a",` +
				`"numActiveApplications":1,"numPendingApplications":0,"resources":` + usage(used+1) + `}}}}}`
		}
		rm.SetBody("apps", `{"apps":{"app":{"id":"1","state":"RUNNING","queue":"a","resourceInfo":`+usage(4)+`}}}`)
		rm.SetBody("scheduler", queues(4))
		first := allocated()
		time.Sleep(30 * time.Second)
		rm.delays.Store("apps", forever)
		rm.SetBody("scheduler", queues(7))
		if second := allocated(); first != 4 || second != 7 {
			b.Errorf("allocated %d and then %d, want 4 and 7", first, second)
		}
	})
}

func TestResourceInfoIsAskedForNoLongerOnceNobodyWantsIt(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		b.provider.Snapshot(b.Context(), cluster.SourceApps|cluster.ApplicationUsage)
		for i, want := range []bool{true, true, false} {
			time.Sleep(50 * time.Second)
			b.provider.Snapshot(b.Context(), cluster.SourceApps)
			if asked := !strings.Contains(rm.Requests("apps")[i+1].URL.RawQuery, "resourceInfo"); asked != want {
				b.Errorf("scrape %d asked for it: %t", i, asked)
			}
		}
	})
}

func TestWhenNodesMayBeRejoining(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var watch *rejoinWatch
		var started time.Time
		expect := func(want bool, memory int64, applications ...cluster.Application) {
			t.Helper()
			snapshot := &cluster.Snapshot{
				Root: &cluster.Queue{}, Applications: cluster.Some(applications),
				Partitions: []cluster.Partition{{Name: "x", Capacity: resource.Vector{memory}}},
			}
			if got := watch.rejoining(snapshot, cluster.Some(started.UnixMilli())); got != want {
				t.Errorf("rejoining is %t", got)
			}
			time.Sleep(time.Second)
		}

		watch, started = &rejoinWatch{}, time.Now()
		expect(true, 0)
		expect(false, 8) // Nothing says that there were ever more.
		started = time.Now()
		expect(true, 2)
		started = time.Now()
		expect(true, 4) // The 8 of two runs ago are still expected.
		expect(false, 8)
		started = time.Now()
		expect(true, 6)
		time.Sleep(rejoinTime)
		expect(false, 6)

		// A new exporter, whose clock is a day ahead, finds an application that was recovered.
		watch, started = &rejoinWatch{}, time.Now().Add(-24*time.Hour)
		recovered := cluster.Application{Submitted: cluster.Some(started.Add(-time.Hour)), Age: cluster.Some(time.Hour + time.Minute)}
		expect(true, 4, recovered)
		recovered.Age.Value += rejoinTime
		expect(false, 4, recovered)
	})
}
