package ha

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// These tests run on a fake clock, so their times are exact and cost nothing.

const forever = 24 * time.Hour

// fakeMember answers with the state that it had when it was asked.
type fakeMember struct {
	mutex    sync.Mutex
	info     reply.Info
	delay    time.Duration
	requests atomic.Int64
}

func (m *fakeMember) set(active bool, startedOn int64, delay time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.info, m.delay = reply.Info{Active: active, StartedOn: cluster.Some(startedOn)}, delay
}

func (m *fakeMember) read(ctx context.Context) (*reply.Info, error) {
	m.requests.Add(1)
	m.mutex.Lock()
	info, delay := m.info, m.delay
	m.mutex.Unlock()
	select {
	case <-time.After(delay):
		return &info, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

type pair struct {
	*testing.T
	set           *Set
	first, second fakeMember
}

func onFakeClock(t *testing.T, test func(p *pair)) {
	synctest.Test(t, func(t *testing.T) {
		p := &pair{T: t}
		p.set = NewSet(t.Context(), time.Minute, p.first.read, p.second.read)
		test(p)
	})
}

const nobody = -1

// expect polls with Prometheus's default timeout, and checks who is active and how long that took to learn.
func (p *pair) expect(want int, took time.Duration) Election {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), 9*time.Second)
	defer cancel()
	began := time.Now()
	election := p.set.Poll(ctx)
	got := election.Best
	if !election.Results[got].Active() {
		got = nobody
	}
	if got != want || time.Since(began) != took {
		p.Fatalf("member %d is active after %s, want %d after %s: %+v", got, time.Since(began), want, took, election)
	}
	return election
}

func TestAFailoverShowsInTheNextPoll(t *testing.T) {
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 1, 0)
		p.expect(0, 0)
		p.first.set(false, 1, 0)
		p.expect(nobody, 0)
		p.second.set(true, 2, 0)
		p.expect(1, 0)
	})
}

func TestOfTwoActivesTheOneSeenPromotedWins(t *testing.T) {
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 5000, 0)
		p.expect(0, 0)
		p.second.set(true, 1000, 0) // Its clock is behind.
		p.expect(1, 0)
		p.expect(1, 0)
		p.first.set(true, 500, 0) // Promoted again between two polls.
		p.expect(0, 0)
	})
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 1000, 0)
		p.second.set(true, 5000, 0)
		p.expect(1, 0) // No promotion was seen, so only the clocks can tell.
	})
}

func TestAFrozenMemberSlowsOnlyOnePoll(t *testing.T) {
	for _, c := range []struct {
		active int
		wait   time.Duration
	}{{1, haWaitBesideActive}, {nobody, haWaitBesideStandby}} {
		onFakeClock(t, func(p *pair) {
			p.first.set(true, 2, forever)
			p.second.set(c.active == 1, 1, 0)
			p.expect(c.active, c.wait)
			for range 100 {
				if err := p.expect(c.active, haWaitOverdue).Results[0].Status.Err; !errors.Is(err, ErrTimeout) {
					p.Fatalf("the error is %v", err)
				}
			}
			if requests := p.first.requests.Load(); requests > 1 {
				p.Errorf("%d requests piled up on the frozen member", requests)
			}
			time.Sleep(15 * time.Second)
			p.expect(c.active, haWaitOverdue)
			p.first.set(true, 2, 0)
			time.Sleep(15 * time.Second)
			p.expect(0, 0)
		})
	}
}

func TestTheActiveIsWaitedForThroughAPause(t *testing.T) {
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 1, 0)
		p.expect(0, 0)
		p.first.set(true, 1, 5*time.Second)
		p.expect(0, 5*time.Second)
	})
}

func TestAnActiveThatIsAlwaysSlowIsStillFollowed(t *testing.T) {
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 1, 3*time.Second)
		p.expect(nobody, haWaitBesideStandby)
		time.Sleep(15 * time.Second)
		p.expect(0, 3*time.Second)
	})
}

func TestAnImpatientCallerChangesNothingForTheNext(t *testing.T) {
	for name, impatient := range map[string]func(context.Context) (context.Context, context.CancelFunc){
		"hangs up": func(ctx context.Context) (context.Context, context.CancelFunc) {
			ctx, hangUp := context.WithCancel(ctx)
			time.AfterFunc(time.Millisecond, hangUp)
			return ctx, hangUp
		},
		"has no time": func(ctx context.Context) (context.Context, context.CancelFunc) {
			return context.WithTimeout(ctx, time.Millisecond)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, func(p *pair) {
				p.first.set(true, 1, 300*time.Millisecond)
				ctx, cancel := impatient(p.Context())
				defer cancel()
				p.set.Poll(ctx)
				status := p.expect(0, 300*time.Millisecond).Results[0].Status
				if name == "hangs up" && status.LastFailure.Known {
					p.Errorf("the member is blamed: %v", status.LastFailure.Value.Err)
				}
			})
		})
	}
}

func TestAnOldAnswerDoesNotUndoANewerOne(t *testing.T) {
	onFakeClock(t, func(p *pair) {
		p.first.set(true, 1, 400*time.Millisecond)
		go p.set.Poll(p.Context())
		time.Sleep(100 * time.Millisecond)
		p.first.set(false, 1, 0)
		p.expect(nobody, 0)
		time.Sleep(time.Second)
		// Had the slow answer counted, the member would get the longer wait of the last active one.
		p.first.set(false, 1, forever)
		p.expect(nobody, haWaitBesideStandby)
	})
}
