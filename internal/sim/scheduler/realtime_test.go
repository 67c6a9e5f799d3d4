package scheduler

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// A refused step calls back from within its instant, which lets a test make that instant as long as it likes.
func TestAnInstantThatTakesTooLongDoesNotHoldReadersUp(t *testing.T) {
	dir := writeCluster(t, nil, `
- submit: {application: slow0, queue: absent}
- submit: {application: early, queue: a, requests: [{resources: {memory: 1Gi}}]}
- {at: 20s, submit: {application: slow1, queue: absent}}
- submit: {application: late, queue: b, requests: [{resources: {memory: 1Gi}}]}`)
	synctest.Test(t, func(t *testing.T) {
		start, goOn := time.Now(), make(chan bool)
		var told []time.Duration
		live := NewRealTime(load(t, dir, Options{Start: start, Refused: func(error) { <-goOn }}),
			func(lag time.Duration) { told = append(told, lag) })
		go func() { _ = live.Run(t.Context()) }()
		readAt := func(when time.Duration) *cluster.Snapshot {
			time.Sleep(time.Until(start.Add(when)))
			snapshot := live.Snapshot(t.Context(), cluster.WholeCluster)
			if waited := time.Since(start) - when; waited > time.Second {
				t.Errorf("at %s a reader waited for %s", when, waited)
			}
			return snapshot
		}

		if s := readAt(0); s.Root != nil || !errors.Is(s.Sources[0].Err, errNotBegun) {
			t.Errorf("during the first instant: %+v", s)
		}
		goOn <- true
		if s := readAt(10 * time.Second); s.Root.Containers.Allocated.Value != 1 || len(s.Sources) != 0 {
			t.Errorf("in step: %+v", s)
		}
		s := readAt(99 * time.Second)
		if s.Root.Containers.Allocated.Value != 1 || s.Time.Sub(s.Sources[0].Began) != 90*time.Second {
			t.Errorf("want the snapshot of 10s, 90s late: %+v", s)
		}
		if ended, err := live.Ended(t.Context(), s, start); len(ended) > 0 || err != nil {
			t.Errorf("ended: %v, %v", ended, err)
		}
		goOn <- true
		if s := readAt(110 * time.Second); s.Root.Containers.Allocated.Value != 2 || len(s.Sources) != 0 {
			t.Errorf("after catching up: %+v", s)
		}
		if len(told) != 2 || told[1] != 90*time.Second {
			t.Errorf("the lags told were %v", told)
		}
	})
}

func TestStopEndsARunWithinAnInstant(t *testing.T) {
	var s *Scheduler
	s = load(t, writeCluster(t, nil, `
- submit: {application: first, queue: a, requests: [{resources: {memory: 1Gi}}]}
- submit: {application: interrupt, queue: absent}
- submit: {application: second, queue: a}`), Options{Refused: func(error) { s.Stop() }})
	s.RunToEnd()
	root := s.Snapshot(context.Background(), cluster.WholeCluster).Root
	if root.Totals.Submitted.Value != 1 || root.Containers.Allocated.Value != 0 {
		t.Errorf("it played on: %+v", root)
	}
}
