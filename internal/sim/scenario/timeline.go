package scenario

import (
	"container/heap"
	"strconv"
	"time"
)

// Event is one action at one time, with counts and recurrence spelled out.
type Event struct {
	Position Position
	At       time.Duration
	Action   Action
}

// Timeline yields a scenario's events in order of time, and those of one time in the order of the file.
type Timeline struct{ due occurrences }

// Timeline starts at time 0. It has no end if a step recurs for ever.
func (s *Scenario) Timeline() *Timeline {
	timeline := &Timeline{}
	for i := range s.Steps {
		heap.Push(&timeline.due, &occurrence{step: &s.Steps[i], order: i, at: s.Steps[i].At})
	}
	return timeline
}

// Peek returns the time of the next event, if there is one.
func (t *Timeline) Peek() (time.Duration, bool) {
	if len(t.due) == 0 {
		return 0, false
	}
	return t.due[0].at, true
}

// Next returns the next event, unless it is later than the limit.
func (t *Timeline) Next(limit time.Duration) (Event, bool) {
	if at, ok := t.Peek(); !ok || at > limit {
		return Event{}, false
	}
	next := t.due[0]
	next.played++
	step := next.step
	event := Event{Position: step.Position, At: next.at, Action: step.instance(next.played)}
	if next.played%max(step.Count, 1) != 0 {
		return event, true
	}
	next.at += step.Every
	if step.Every == 0 || step.Until != 0 && next.at > step.Until {
		heap.Pop(&t.due)
	} else {
		heap.Fix(&t.due, 0)
	}
	return event, true
}

// instance returns the step's nth action, counted from 1 over all its recurrences.
func (s *Step) instance(n int) Action {
	if s.Count == 0 && s.Every == 0 {
		return s.Action
	}
	switch action := s.Action.(type) {
	case Join:
		action.Name += strconv.Itoa(n)
		return action
	case Submit:
		action.Application += "-" + strconv.Itoa(n)
		return action
	}
	return s.Action
}

type occurrence struct {
	step          *Step
	order, played int
	at            time.Duration
}

type occurrences []*occurrence

func (o occurrences) Len() int      { return len(o) }
func (o occurrences) Swap(i, j int) { o[i], o[j] = o[j], o[i] }
func (o occurrences) Less(i, j int) bool {
	return o[i].at < o[j].at || o[i].at == o[j].at && o[i].order < o[j].order
}
func (o *occurrences) Push(x any) { *o = append(*o, x.(*occurrence)) }
func (o *occurrences) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}
