package cache

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// These tests run on a fake clock, so their times are exact and cost nothing.

const (
	forever = 24 * time.Hour
	maxAge  = 2 * time.Minute
	both    = cluster.SourceScheduler | cluster.SourceApps
)

// fakeSource answers after a delay, and notes the parts that each fetch asked for.
type fakeSource struct {
	mutex   sync.Mutex
	delay   time.Duration
	size    int64
	err     error
	fetches []cluster.Want
}

type sized struct {
	reply.Header
	size int64
}

func (r *sized) Size() int64 { return r.size }

func (s *fakeSource) set(delay time.Duration, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.delay, s.err = delay, err
}

func (s *fakeSource) fetch(ctx context.Context, parts cluster.Want) (reply.Reply, error) {
	s.mutex.Lock()
	delay, err := s.delay, s.err
	s.fetches = append(s.fetches, parts)
	s.mutex.Unlock()
	select {
	case <-time.After(delay):
		return &sized{size: s.size}, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *fakeSource) asked() []cluster.Want {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.fetches)
}

type fixture struct {
	*testing.T
	cache           *Cache
	scheduler, apps fakeSource
}

func onFakeClock(t *testing.T, dutyCycle float64, test func(f *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t}
		f.cache = New(t.Context(), Policy{Timeout: 5 * time.Minute, MaxAge: maxAge, MaxDutyCycle: dutyCycle},
			Source{ID: cluster.SourceScheduler, Fetch: f.scheduler.fetch},
			Source{ID: cluster.SourceApps, Parts: cluster.ApplicationUsage, Fetch: f.apps.fetch})
		test(f)
	})
}

// scrape has nine seconds, as under Prometheus's default timeout.
func (f *fixture) scrape(want cluster.Want) ([]Entry, time.Duration) {
	ctx, cancel := context.WithTimeout(f.Context(), 9*time.Second)
	defer cancel()
	began := time.Now()
	f.cache.NoteScrape()
	f.cache.Refresh(ctx, want)
	return f.cache.Entries(want, began), time.Since(began)
}

// expect scrapes, and checks whether the scheduler's reply is served and how often it has been fetched.
func (f *fixture) expect(served bool, fetches int) cluster.SourceStatus {
	f.Helper()
	entries, _ := f.scrape(both)
	if got := len(f.scheduler.asked()); got != fetches || (entries[0].Reply != nil) != served {
		f.Fatalf("%d fetches, want %d and served %t: %+v", got, fetches, served, entries)
	}
	return entries[0].Status
}

func TestConcurrentScrapesShareOneFetch(t *testing.T) {
	onFakeClock(t, 1, func(f *fixture) {
		f.scheduler.set(2*time.Second, nil)
		var scrapes sync.WaitGroup
		for range 20 {
			scrapes.Go(func() { f.expect(true, 1) })
			time.Sleep(50 * time.Millisecond)
		}
		scrapes.Wait()
		if got := len(f.apps.asked()); got != 1 {
			f.Errorf("the quick source was fetched %d times in one round", got)
		}
		f.expect(true, 2) // A duty cycle of 1 reuses nothing.
	})
}

func TestAFetchOutlivesACallerThatHangsUp(t *testing.T) {
	onFakeClock(t, 0.1, func(f *fixture) {
		f.scheduler.set(2*time.Second, nil)
		ctx, hangUp := context.WithCancel(f.Context())
		time.AfterFunc(time.Second, hangUp)
		f.cache.Refresh(ctx, both)
		f.expect(true, 1)
	})
}

func TestDutyCycle(t *testing.T) {
	for took, pause := range map[time.Duration]time.Duration{
		20 * time.Millisecond: 200 * time.Millisecond, 2 * time.Second: 20 * time.Second, 8 * time.Second: 58 * time.Second,
	} {
		onFakeClock(t, 0.1, func(f *fixture) {
			f.scheduler.set(took, nil)
			f.expect(true, 1)
			time.Sleep(pause - took - time.Millisecond)
			if age := time.Since(f.expect(true, 1).Began); age != pause-time.Millisecond || len(f.apps.asked()) != 1 {
				f.Errorf("the age is %s after %s, with %d fetches of the other source", age, pause-time.Millisecond, len(f.apps.asked()))
			}
			time.Sleep(time.Millisecond)
			f.expect(true, 2)
		})
	}
}

func TestLargeRepliesAreFetchedSeldomHoweverQuicklyTheyCome(t *testing.T) {
	for _, c := range []struct {
		dutyCycle float64
		size      int64
		pause     time.Duration
	}{
		{0.1, 1e6, 10 * time.Second}, // The time that it took counts for more.
		{0.1, 15e6, 30 * time.Second},
		{0.5, 15e6, 6 * time.Second},
		{0.1, 300e6, 58 * time.Second},
	} {
		onFakeClock(t, c.dutyCycle, func(f *fixture) {
			f.scheduler.set(time.Second, nil)
			f.scheduler.size, f.apps.size = c.size, c.size
			// A source that follows the others counts from the start of its round.
			f.scrape(cluster.SourceScheduler)
			f.expect(true, 1)
			time.Sleep(c.pause - time.Second - time.Millisecond)
			f.expect(true, 1)
			time.Sleep(time.Millisecond)
			f.expect(true, 2)
		})
	}
	onFakeClock(t, 1, func(f *fixture) {
		f.scheduler.size = 300e6
		f.expect(true, 1)
		f.expect(true, 2)
	})
}

func TestAFailedFetchRemovesItsReply(t *testing.T) {
	onFakeClock(t, 0.1, func(f *fixture) {
		f.apps.set(2*time.Second, nil)
		f.expect(true, 1)
		time.Sleep(time.Minute)
		f.scheduler.set(0, io.EOF)
		f.expect(false, 2)
		f.expect(false, 3) // It failed quickly, so it is tried again inside the pause.

		f.scheduler.set(3*time.Second, io.EOF)
		f.expect(false, 4)
		f.scheduler.set(3*time.Second, nil)
		f.expect(false, 4) // That failure was costly, so it earns its own pause.
		time.Sleep(27 * time.Second)
		if !f.expect(true, 5).LastFailure.Known {
			f.Error("the last failure is forgotten")
		}
	})
}

func TestAClusterTooLargeForTheScrapeTimeoutHasNoGaps(t *testing.T) {
	for _, duty := range []float64{0.1, 1} {
		onFakeClock(t, duty, func(f *fixture) {
			f.scheduler.set(25*time.Second, nil)
			for i := range 40 {
				entries, took := f.scrape(both)
				if served := entries[0].Reply != nil; served != (i > 1) || took > 9*time.Second || time.Since(entries[0].Status.Began) > maxAge {
					f.Fatalf("scrape %d took %s: %+v", i, took, entries)
				}
				time.Sleep(15*time.Second - took)
			}
			if fetches := len(f.scheduler.asked()); duty < 1 && fetches != 10 {
				f.Errorf("%d fetches in ten minutes", fetches)
			}
		})
	}
}

func TestNorHasItGapsAtScrapeIntervalsNearTheLongestPause(t *testing.T) {
	for _, interval := range []time.Duration{45 * time.Second, 58 * time.Second, time.Minute - 10*time.Millisecond, time.Minute} {
		onFakeClock(t, 0.1, func(f *fixture) {
			f.scheduler.set(12*time.Second, nil)
			for i := range 10 {
				entries, took := f.scrape(both)
				if (entries[0].Reply != nil) != (i > 0) {
					f.Fatalf("every %s, scrape %d: %+v", interval, i, entries)
				}
				time.Sleep(interval - took)
			}
		})
	}
}

func TestAPageViewDoesNotShortenThePredictedInterval(t *testing.T) {
	var times scrapeTimes
	start := time.Now()
	for _, seconds := range []time.Duration{0, 3600, 3660, 3715, 3720} {
		times.add(start.Add(seconds*time.Second), maxAge)
	}
	if got := times.interval(); got != time.Minute {
		t.Errorf("the interval is %s", got)
	}
}

func TestAStalledSourceAgesOutAndHoldsUpNoOther(t *testing.T) {
	onFakeClock(t, 0.1, func(f *fixture) {
		f.expect(true, 1)
		f.scheduler.set(forever, nil)
		f.expect(true, 2)
		time.Sleep(maxAge - 9*time.Second)
		if age := time.Since(f.expect(true, 2).Began); age != maxAge || len(f.apps.asked()) != 3 {
			f.Errorf("the age is %s, and the other source was fetched %d times", age, len(f.apps.asked()))
		}
		time.Sleep(time.Second)
		if err := f.expect(false, 2).Err; !errors.Is(err, ErrLate) {
			f.Errorf("the error is %v", err)
		}
		f.scheduler.set(0, nil)
		time.Sleep(3 * time.Minute)
		f.expect(true, 3)
	})
}

func TestOnlyWhatIsWantedIsFetched(t *testing.T) {
	const withUsage = cluster.SourceApps | cluster.ApplicationUsage
	onFakeClock(t, 0.1, func(f *fixture) {
		f.apps.set(time.Second, nil)
		go f.scrape(cluster.SourceApps)
		synctest.Wait()
		// The fetch under way lacks the part, so a second has to follow it.
		if entries, took := f.scrape(withUsage); entries[0].Reply == nil || took != 2*time.Second {
			f.Errorf("after %s: %+v", took, entries)
		}
		f.scrape(cluster.SourceApps)
		time.Sleep(time.Minute)
		f.scrape(cluster.SourceApps)
		f.scrape(withUsage)
		want := []cluster.Want{0, cluster.ApplicationUsage, cluster.ApplicationUsage}
		if got := f.apps.asked(); !slices.Equal(got, want) || len(f.scheduler.asked()) > 0 {
			f.Errorf("fetched the parts %v, want %v, and the scheduler %d times", got, want, len(f.scheduler.asked()))
		}
	})
}
