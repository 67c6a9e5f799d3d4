package ha

import (
	"context"
	"errors"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// minRequestTime keeps a caller with a short deadline from making a healthy member look timed out.
const minRequestTime = 9 * time.Second

// resourceManager is what is known of one member. The Set's mutex guards it.
type resourceManager struct {
	readInfo ReadInfo

	// latest is the newest request, and recordedPoll the poll of the newest that has ended.
	latest       *haRequest
	recordedPoll int
	// unansweredSince is when the oldest request since its last answer began. It is zero if there is none.
	unansweredSince time.Time
	// lastInfo is its last answer. That one's latency lengthens the wait, so that a member that is always slow is heard.
	lastInfo *reply.Info
	latency  time.Duration
	// promotedInPoll is the poll that last saw it become active, or 0.
	promotedInPoll int
	lastFailure    cluster.Optional[cluster.Failure]
}

// haRequest is one request for a member's state. The Set's mutex guards its outcome.
type haRequest struct {
	poll  int
	began time.Time
	done  chan struct{}

	ended bool
	info  *reply.Info
	err   error
	took  time.Duration
}

// startRequests returns a request for each member. They outlast the caller, whose deadline only sets their timeout.
func (s *Set) startRequests(caller context.Context) (poll int, requests []*haRequest) {
	timeout := s.timeout
	if deadline, ok := caller.Deadline(); ok {
		timeout = min(timeout, max(time.Until(deadline), minRequestTime))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.polls++
	now := time.Now()
	for _, member := range s.members {
		// Polls do not wait for an overdue member of a set, so new requests to it would pile up.
		overdue := !member.unansweredSince.IsZero() && !now.Before(member.answerDue(true))
		if len(s.members) == 1 || !overdue || member.latest.ended {
			member.latest = &haRequest{poll: s.polls, began: now, done: make(chan struct{})}
			go s.run(member, member.latest, timeout)
		}
		if member.unansweredSince.IsZero() {
			member.unansweredSince = now
		}
		requests = append(requests, member.latest)
	}
	return s.polls, requests
}

func (s *Set) run(member *resourceManager, request *haRequest, timeout time.Duration) {
	defer close(request.done)
	ctx, cancel := context.WithTimeout(s.lifetime, timeout)
	defer cancel()
	info, err := member.readInfo(ctx)
	// A slow KDC is a cause of its own, which the operator needs to hear of.
	_, loginFailed := errors.AsType[*kerberos.LoginError](err)
	if err != nil && ctx.Err() != nil && !loginFailed {
		err = ErrTimeout
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	request.ended, request.info, request.err, request.took = true, info, err, time.Since(request.began)
	member.recordResult(request)
}

func (m *resourceManager) recordResult(request *haRequest) {
	if request.poll < m.recordedPoll {
		return
	}
	m.recordedPoll = request.poll
	if errors.Is(request.err, ErrTimeout) {
		return
	}
	m.unansweredSince = time.Time{}
	if !m.latest.ended {
		m.unansweredSince = m.latest.began
	}
	if request.err != nil {
		return
	}
	last, info := m.lastInfo, request.info
	if last != nil && info.Active && (!last.Active || last.StartedOn != info.StartedOn) {
		m.promotedInPoll = request.poll
	}
	m.lastInfo, m.latency = info, request.took
}

// answerDue is the time until which a poll waits for the member, given that another has answered.
func (m *resourceManager) answerDue(besideActive bool) time.Time {
	wait := haWaitBesideStandby
	switch {
	case besideActive:
		wait = haWaitBesideActive
	case m.lastInfo != nil && m.lastInfo.Active:
		wait = haWaitForLastActive
	}
	return m.unansweredSince.Add(wait + 2*m.latency)
}

// result reports a request as it stands now. One that has not ended counts as timed out, for this caller alone.
func (m *resourceManager) result(request *haRequest, callerHungUp bool) Result {
	status := cluster.SourceStatus{Name: "info", Began: request.began, Took: request.took, Err: request.err}
	if !request.ended {
		status.Took, status.Err = time.Since(request.began), ErrTimeout
	}
	if status.Err == nil {
		status.NonFinite = request.info.NonFiniteCounts()
	} else if !callerHungUp {
		m.lastFailure = cluster.Some(cluster.Failure{Err: status.Err, Time: time.Now()})
	}
	status.LastFailure = m.lastFailure
	return Result{Info: request.info, Status: status, promotedInPoll: m.promotedInPoll}
}
