package rm

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// These tests run on a fake clock, so their times are exact and cost nothing.

const forever = 24 * time.Hour

// slowRM is a recording that answers without a network, after a delay for each source.
type slowRM struct {
	*replay.RM
	delays sync.Map
}

func (s *slowRM) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, request)
	delay, _ := s.delays.LoadOrStore(request.URL.Path[strings.LastIndex(request.URL.Path, "/")+1:], time.Duration(0))
	select {
	case <-time.After(delay.(time.Duration)):
		return recorder.Result(), nil
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

func (s *slowRM) setState(t *testing.T, old, state string) {
	s.Edit(t, "info", `"haState":"`+old+`"`, `"haState":"`+state+`"`)
}

type fixture struct {
	*testing.T
	provider *Provider
	rms      []*slowRM
}

func onFakeClock(t *testing.T, members int, test func(b fixture, first *slowRM)) {
	synctest.Test(t, func(t *testing.T) {
		provider, err := New(Config{URLs: []string{"rm1", "rm2"}[:members], Cache: cache.Policy{MaxDutyCycle: 0.1}})
		if err != nil {
			t.Fatal(err)
		}
		defer provider.Close()
		b := fixture{T: t, provider: provider}
		for _, client := range provider.clients {
			recording, err := replay.Load(replay.Dir("am_limit-3.4.2"))
			if err != nil {
				t.Fatal(err)
			}
			b.rms = append(b.rms, &slowRM{RM: recording})
			client.Transport = b.rms[len(b.rms)-1]
		}
		test(b, b.rms[0])
	})
}

// scrape has nine seconds, as under Prometheus's default timeout.
func (b fixture) scrape() *cluster.Snapshot {
	ctx, cancel := context.WithTimeout(b.Context(), 9*time.Second)
	defer cancel()
	return b.provider.Snapshot(ctx, cluster.WholeCluster)
}

// expect scrapes, and checks whether there are queues and how often a ResourceManager has been asked for them.
func (b fixture) expect(rm *slowRM, queues bool, fetches int) *cluster.Snapshot {
	b.Helper()
	snapshot := b.scrape()
	if got := len(rm.Requests("scheduler")); got != fetches || (snapshot.Root != nil) != queues {
		b.Fatalf("%d fetches and queues %t, want %d and %t: %+v", got, snapshot.Root != nil, fetches, queues, snapshot.Sources)
	}
	return snapshot
}

func TestAChangeOfStateDropsWhatIsHeld(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		rm.delays.Store("scheduler", 5*time.Second)
		b.expect(rm, true, 1)
		rm.setState(b.T, "ACTIVE", "STANDBY")
		b.expect(rm, false, 1)
		rm.setState(b.T, "STANDBY", "ACTIVE")
		b.expect(rm, true, 2)
		rm.Edit(b.T, "info", `"startedOn":1`, `"startedOn":2`) // A failover and back between two scrapes.
		b.expect(rm, true, 3)
	})
}

func TestALargeClusterIsReadOftenOnlyWhileItRecoversFromAFailover(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		// With 3 MB more, the pause is over 3 s.
		rm.Edit(b.T, "scheduler", `{"scheduler":`, `{"padding":[`+strings.Repeat(`"1234567",`, 300_000)+`0],"scheduler":`)
		twoScrapes := func(fetches ...int) {
			for _, want := range fetches {
				b.expect(rm, true, want)
				time.Sleep(2 * time.Second)
			}
		}
		twoScrapes(1, 1)
		rm.setState(b.T, "ACTIVE", "STANDBY")
		b.expect(rm, false, 1)
		rm.setState(b.T, "STANDBY", "ACTIVE")
		twoScrapes(2, 3)
		time.Sleep(15 * time.Minute)
		twoScrapes(4, 4)
	})
}

func TestTheExporterFollowsTheActive(t *testing.T) {
	onFakeClock(t, 2, func(b fixture, first *slowRM) {
		second := b.rms[1]
		expectActive := func(snapshot *cluster.Snapshot, one, two bool) {
			b.Helper()
			if m := snapshot.ResourceManagers; m[0].Err != nil || m[1].Err != nil || m[0].Active != one || m[1].Active != two {
				b.Errorf("managers: %+v", m)
			}
		}
		second.setState(b.T, "ACTIVE", "STANDBY")
		expectActive(b.expect(first, true, 1), true, false)
		first.setState(b.T, "ACTIVE", "STANDBY")
		expectActive(b.expect(first, false, 1), false, false)
		second.setState(b.T, "STANDBY", "ACTIVE")
		second.Edit(b.T, "info", `"startedOn":1`, `"startedOn":2`)
		expectActive(b.expect(second, true, 1), false, true)
		first.setState(b.T, "STANDBY", "ACTIVE")
		expectActive(b.expect(first, true, 2), true, true) // It was promoted last, whatever the clocks say.
	})
}

func TestAPauseOfTheActiveIsNoFailover(t *testing.T) {
	onFakeClock(t, 2, func(b fixture, active *slowRM) {
		active.delays.Store("scheduler", 6*time.Second)
		b.rms[1].setState(b.T, "ACTIVE", "STANDBY")
		b.expect(active, true, 1)
		active.delays.Store("info", 3*time.Second)
		b.expect(active, true, 1)
		active.delays.Store("info", forever)
		b.expect(active, false, 1)
		active.delays.Store("info", time.Duration(0))
		time.Sleep(time.Second)
		b.expect(active, true, 1)
	})
}

func TestAFailedInfoKeepsTheDutyCycle(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		rm.delays.Store("scheduler", 5*time.Second)
		for range 10 {
			b.expect(rm, true, 1)
			if info := len(rm.Requests("info")); info%2 != 1 {
				b.Fatalf("%d requests for the state, though each scrape has to make one", info)
			}
			rm.Handle("info", http.NotFound)
			b.expect(rm, false, 1)
			rm.Handle("info", nil)
			time.Sleep(time.Second)
		}
	})
}

func TestASlowOldPollEndsNoNewerCache(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		rm.delays.Store("scheduler", 5*time.Second)
		rm.setState(b.T, "ACTIVE", "STANDBY")
		rm.delays.Store("info", 2*time.Second)
		go b.scrape()
		time.Sleep(time.Second)
		rm.setState(b.T, "STANDBY", "ACTIVE")
		rm.delays.Store("info", time.Duration(0))
		b.expect(rm, true, 1)
		b.expect(rm, true, 1)
	})
}

func TestCallersShareASnapshotWhileItsRepliesAreReused(t *testing.T) {
	for _, stalled := range []time.Duration{0, forever} {
		onFakeClock(t, 1, func(b fixture, rm *slowRM) {
			rm.delays.Store("scheduler", 5*time.Second)
			rm.delays.Store("jmx", stalled)
			snapshots := make([]*cluster.Snapshot, 20)
			var scrapes sync.WaitGroup
			for i := range snapshots {
				scrapes.Go(func() { snapshots[i] = b.scrape() })
				time.Sleep(time.Millisecond)
			}
			scrapes.Wait()
			for _, snapshot := range snapshots {
				if snapshot.Root == nil || snapshot.Root != snapshots[0].Root || snapshot.Fingerprint() != snapshots[0].Fingerprint() {
					b.Fatalf("with jmx taking %s, a caller has queues of its own: %+v", stalled, snapshot.Sources)
				}
			}
			time.Sleep(time.Minute)
			if later := b.scrape(); later.Root == snapshots[0].Root || later.Fingerprint() == snapshots[0].Fingerprint() {
				b.Error("the snapshot outlives its replies")
			}
		})
	}
}

func TestCallersShareASnapshotWhetherOrNotTheyWantUsersAndGPUs(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, rm *slowRM) {
		rm.delays.Store("scheduler", 2*time.Second)
		const more = cluster.WholeCluster | cluster.UserMBeans | cluster.GPUReadings
		first := b.scrape()
		// Its MBeans lack the users, so they are read again.
		fuller := b.provider.Snapshot(b.Context(), more)
		if fuller.Root == nil || fuller.Root == first.Root || len(rm.Requests("jmx")) != 2 {
			b.Fatalf("the users were not read: %+v", fuller.Sources)
		}
		if b.scrape().Root != fuller.Root || b.provider.Snapshot(b.Context(), more).Root != fuller.Root {
			b.Error("the same replies are reconciled for each caller")
		}
	})
}

func TestACallerThatWasOvertakenTakesTheLaterSnapshot(t *testing.T) {
	onFakeClock(t, 1, func(b fixture, _ *slowRM) {
		first := b.scrape()
		active := b.provider.active
		waiting := reading{provider: b.provider, active: active, began: time.Now()}
		want := waiting.fetch(b.Context(), cluster.WholeCluster)
		time.Sleep(time.Second)
		later := b.scrape()
		got := active.snapshot(b.Context(), want, waiting.entries, func() *cluster.Snapshot { return waiting.build(b.Context(), want) })
		if later.Root == first.Root || got.Root != later.Root {
			b.Error("a caller that was overtaken builds a snapshot of its own")
		}
	})
}
