package scheduler

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	// tick is how often the virtual clock catches up, and for how long it plays before it looks for readers.
	tick = 100 * time.Millisecond
	// patience is how long a reader waits for a new snapshot, and how far behind one may be without saying so.
	patience = time.Second
	// lagSource names the source whose age is the lag.
	lagSource = "simulation"
)

var errNotBegun = errors.New("the simulation is still playing the scenario's first instant")

// RealTime is a cluster.Provider that keeps a scheduler's clock level with the real one. While a scenario is too
// dense for that, it serves the latest snapshot that it has, with a source whose age is the lag.
type RealTime struct {
	scheduler *Scheduler
	lags      func(lag time.Duration)
	wake      chan struct{}

	mutex sync.Mutex
	// awaited has a channel for each set of sources that a reader waits for. It is closed once latest has that set.
	awaited map[cluster.Want]chan struct{}
	latest  map[cluster.Want]*cluster.Snapshot
	// first serves the readers whose sources no snapshot has had yet.
	first *cluster.Snapshot
	told  time.Time
}

// NewRealTime takes a scheduler over, whose Options.Start is the real time of its 0. It calls lags at most once a
// minute.
func NewRealTime(s *Scheduler, lags func(lag time.Duration)) *RealTime {
	return &RealTime{
		scheduler: s, lags: lags, wake: make(chan struct{}, 1),
		awaited: map[cluster.Want]chan struct{}{}, latest: map[cluster.Want]*cluster.Snapshot{},
	}
}

// Run plays until the context ends, or the scheduler outgrows its limits.
func (r *RealTime) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, r.scheduler.Stop)()
	r.scheduler.RunUntil(0)
	if err := r.scheduler.Err(); err != nil {
		return err
	}
	first := r.scheduler.Snapshot(ctx, cluster.WholeCluster)
	r.mutex.Lock()
	r.first = first
	r.mutex.Unlock()
	for ctx.Err() == nil {
		level := r.catchUp()
		if err := r.scheduler.Err(); err != nil {
			return err
		}
		r.answer(ctx)
		if level {
			select {
			case <-ctx.Done():
			case <-r.wake:
			case <-time.After(tick):
			}
		}
	}
	return nil
}

// catchUp plays whole instants for a tick, and reports whether that was enough.
func (r *RealTime) catchUp() bool {
	began := time.Now()
	target := began.Sub(r.scheduler.options.Start)
	for r.scheduler.RunNext(target) < target {
		if time.Since(began) >= tick {
			return false
		}
	}
	return true
}

func (r *RealTime) answer(ctx context.Context) {
	r.mutex.Lock()
	awaited := r.awaited
	r.awaited = map[cluster.Want]chan struct{}{}
	r.mutex.Unlock()
	for want, ready := range awaited {
		// A run that was stopped may have ended within an instant.
		if ctx.Err() == nil {
			snapshot := r.scheduler.Snapshot(ctx, want)
			r.mutex.Lock()
			r.latest[want] = snapshot
			r.mutex.Unlock()
		}
		close(ready)
	}
}

// Snapshot implements cluster.Provider.
func (r *RealTime) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	select {
	case <-r.await(want):
	case <-ctx.Done():
	case <-time.After(patience):
	}
	snapshot, now := r.newest(want), time.Now()
	lag := now.Sub(snapshot.Time)
	if lag < patience && snapshot.Root != nil {
		return snapshot
	}
	// The snapshot keeps its own time, which its accounts are dated by.
	status := cluster.SourceStatus{
		Source: cluster.WholeCluster.Sources(), Name: lagSource, Began: snapshot.Time.Add(-lag),
		About: "The simulation, which lags behind real time",
	}
	if snapshot.Root == nil {
		status.Err = errNotBegun
	}
	late := *snapshot
	late.Sources = []cluster.SourceStatus{status}
	if r.isTimeToTell(now) {
		r.lags(lag)
	}
	return &late
}

func (r *RealTime) await(want cluster.Want) <-chan struct{} {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.awaited[want] == nil {
		r.awaited[want] = make(chan struct{})
	}
	select {
	case r.wake <- struct{}{}:
	default:
	}
	return r.awaited[want]
}

func (r *RealTime) newest(want cluster.Want) *cluster.Snapshot {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	start := r.scheduler.options.Start
	return cmp.Or(r.latest[want], r.first,
		&cluster.Snapshot{Time: start, Simulated: true, Scheduler: cluster.Capacity, ResourceManagers: resourceManagers(start)})
}

func (r *RealTime) isTimeToTell(now time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if now.Sub(r.told) < time.Minute {
		return false
	}
	r.told = now
	return true
}

func resourceManagers(start time.Time) []cluster.ResourceManager {
	return []cluster.ResourceManager{{Address: address, Version: address, Active: true, Started: cluster.Some(start)}}
}
