package lab

import (
	"context"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

const (
	// quietRounds of heartbeats outlast Hadoop's delays that count offers, such as before it borrows a non-exclusive partition.
	quietRounds = 25
	// quietHeartbeats caps that wait on a cluster of many nodes, where a round is slow and holds many offers.
	quietHeartbeats = 2000
	// jmxCache is a little longer than the ResourceManager keeps its answer to /jmx.
	jmxCache = 1100 * time.Millisecond
	pause    = 20 * time.Millisecond
)

// Play plays a scenario to its end in real time, and leaves REST and /jmx showing the settled state.
// The steps of one time are applied together, and the cluster comes to rest before the next, even if that makes them late.
func (r *RM) Play(ctx context.Context, s *scenario.Scenario) error {
	timeline := s.Timeline()
	for now := time.Duration(0); ; {
		for event, ok := timeline.Next(now); ok; event, ok = timeline.Next(now) {
			if err := r.Apply(ctx, event.Action); err != nil {
				return event.Position.Wrap(err)
			}
		}
		next, more := timeline.Peek()
		if more = more && next <= s.Duration; !more {
			next = s.Duration
		}
		if _, err := r.heartbeatUntilQuiet(ctx, next-now, r.placement); err != nil {
			return err
		}
		if !more {
			return r.Do(ctx)
		}
		now = next
	}
}

// Do applies actions, and leaves REST and /jmx showing the settled state.
func (r *RM) Do(ctx context.Context, actions ...scenario.Action) error {
	for _, action := range actions {
		if err := r.Apply(ctx, action); err != nil {
			return err
		}
	}
	if err := r.Settle(ctx); err != nil {
		return err
	}
	return sleep(ctx, jmxCache)
}

// Settle sends heartbeats until nothing changes any more, preemption included. /jmx can then still be a second behind.
func (r *RM) Settle(ctx context.Context) error {
	if r.steppedPreemption {
		return r.preemptUntilQuiet(ctx)
	}
	_, err := r.heartbeatUntilQuiet(ctx, 0, r.placement+r.preemption)
	return err
}

// preemptUntilQuiet ends after two rounds without effect, since the first only warns.
func (r *RM) preemptUntilQuiet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	for last, quiet := "", 0; ; {
		state, err := r.heartbeatUntilQuiet(ctx, 0, r.placement)
		if quiet++; state != last {
			last, quiet = state, 0
		}
		if err != nil || quiet == 2 || r.preemption == 0 {
			return err
		}
		if _, err := r.driver.call(ctx, "preempt", nil); err != nil {
			return err
		}
	}
}

// Heartbeat sends one round of heartbeats, from every node and then every application, and waits for its effects.
func (r *RM) Heartbeat(ctx context.Context) error {
	_, err := r.driver.call(ctx, "heartbeat", nil)
	return err
}

// heartbeatUntilQuiet goes on for at least one time, and until nothing has changed for the other and for enough rounds.
// It returns a fingerprint of what the nodes then hold.
func (r *RM) heartbeatUntilQuiet(ctx context.Context, atLeast, quiet time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, atLeast+quiet+commandTimeout)
	defer cancel()
	enough := min(quietRounds, max(2, quietHeartbeats/max(len(r.partitions), 1)))
	began, changed, last := time.Now(), time.Now(), ""
	for rounds := 0; rounds < enough || time.Since(began) < atLeast || time.Since(changed) < quiet; rounds++ {
		if rounds >= enough {
			if err := sleep(ctx, pause); err != nil {
				return "", err
			}
		}
		reply, err := r.driver.call(ctx, "heartbeat", nil)
		if err != nil {
			return "", err
		}
		if state := reply[0].Get("fingerprint"); state != last {
			last, rounds, changed = state, 0, time.Now()
		}
	}
	return last, nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
