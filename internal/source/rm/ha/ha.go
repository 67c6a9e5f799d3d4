// Package ha finds out which ResourceManager of an HA set is active. A lone ResourceManager is a set of one.
//
// Its invariants:
//
//   - Every poll asks every member, so a failover shows in the first scrape after it.
//   - A member that does not answer delays one poll by seconds at most, and later ones by haWaitOverdue.
//     Requests to it do not pile up.
//   - What is known of a member comes from its newest request that has ended, and from the clock.
//     So a caller that hangs up, or has little time, changes nothing for another.
//   - Of two actives, the one that was seen to be promoted last is in charge.
//     Their clocks are compared only if no promotion was seen.
//
// One mutex guards all state, and nothing is called while it is held.
package ha

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// ErrTimeout is the error of a member that did not answer in time.
var ErrTimeout = errors.New("no answer in time (timeout)")

// How long a member is waited for once another has answered. A healthy one answers in some milliseconds.
const (
	// haWaitBesideActive is short, because the active one gives all the values.
	haWaitBesideActive = 500 * time.Millisecond
	// haWaitBesideStandby is longer, because the missing member may be the active one.
	haWaitBesideStandby = 2 * time.Second
	// haWaitForLastActive replaces that for the member that was active: a GC pause is likelier than its death.
	haWaitForLastActive = 6 * time.Second
	// haWaitOverdue is all that a member gets that has used up its wait in an earlier poll.
	haWaitOverdue = 50 * time.Millisecond
)

// ReadInfo asks one member for /ws/v1/cluster/info, the one path that a standby answers itself and at once.
type ReadInfo func(context.Context) (*reply.Info, error)

// Set is the members of one HA set. It is safe for concurrent use.
type Set struct {
	lifetime context.Context
	timeout  time.Duration

	mutex   sync.Mutex
	members []*resourceManager
	polls   int
}

// NewSet returns a Set whose requests end with the lifetime, or after the timeout.
func NewSet(lifetime context.Context, timeout time.Duration, members ...ReadInfo) *Set {
	s := &Set{lifetime: lifetime, timeout: timeout}
	for _, read := range members {
		s.members = append(s.members, &resourceManager{readInfo: read})
	}
	return s
}

// Result is what one poll learnt of one member.
type Result struct {
	// Info is nil if Status has an error.
	Info   *reply.Info
	Status cluster.SourceStatus

	promotedInPoll int
}

// Active reports whether the member answered, and is active.
func (r *Result) Active() bool { return r.Info != nil && r.Info.Active }

// Election is the outcome of one poll.
type Election struct {
	// Poll grows with each poll that starts, so that the caller can tell a slow old poll from a newer one.
	Poll int
	// Results are in the order of the members.
	Results []Result
	// Best is the position of the active member, or else of a standby, or else 0.
	Best int
	// CutShort is true if the caller left before the members' time was up. A better member may then be missing.
	CutShort bool
}

// Poll asks every member for its state, and returns by the context's end.
func (s *Set) Poll(ctx context.Context) Election {
	began := time.Now()
	poll, requests := s.startRequests(ctx)
	cutShort := s.await(ctx, requests, began)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	election := Election{Poll: poll, CutShort: cutShort}
	for i, member := range s.members {
		election.Results = append(election.Results, member.result(requests[i], hungUp(ctx)))
		if election.Results[i].outranks(&election.Results[election.Best]) {
			election.Best = i
		}
	}
	return election
}

func hungUp(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }

// await returns when every request has ended, those that have not are no longer worth waiting for, or the caller leaves.
func (s *Set) await(ctx context.Context, requests []*haRequest, began time.Time) (cutShort bool) {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan struct{}, len(requests))
	for _, request := range requests {
		go func() {
			select {
			case <-request.done:
				ended <- struct{}{}
			case <-waiting.Done():
			}
		}()
	}
	for range requests {
		var expired <-chan time.Time
		if deadline, limited := s.waitDeadline(requests, began); limited {
			expired = time.After(time.Until(deadline))
		}
		select {
		case <-ended:
		case <-expired:
			return false
		case <-ctx.Done():
			return true
		}
	}
	return false
}

// waitDeadline says until when to wait for the members that have not answered. While none has, there is no limit.
func (s *Set) waitDeadline(requests []*haRequest, began time.Time) (deadline time.Time, limited bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	besideActive := false
	for _, request := range requests {
		if request.info != nil {
			limited = true
			besideActive = besideActive || request.info.Active
		}
	}
	deadline = began.Add(haWaitOverdue)
	for i, member := range s.members {
		if due := member.answerDue(besideActive); !requests[i].ended && due.After(deadline) {
			deadline = due
		}
	}
	return deadline, limited
}

// outranks orders results: active, then standby, then none.
func (r *Result) outranks(other *Result) bool {
	switch {
	case r.Info == nil || other.Info == nil:
		return r.Info != nil
	case r.Info.Active != other.Info.Active:
		return r.Info.Active
	case r.promotedInPoll != other.promotedInPoll:
		return r.promotedInPoll > other.promotedInPoll
	}
	return r.Info.StartedOn.Value > other.Info.StartedOn.Value
}
