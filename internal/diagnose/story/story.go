package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// maxAttempts is how many of an application's latest attempts are told.
const maxAttempts = 10

// Event is one step of a story. Its time is zero if it has none, or ACLs hide it.
type Event struct {
	Time time.Time `json:"time,omitzero"`
	// Kind is submitted, waited, started, attempt, preempted, ended, waiting, running or lifetime.
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Story is what has happened to the application so far, in order. waiting is true if it waits for something now.
func (j *Job) Story(waiting bool) []Event {
	events := []Event{{j.Account.Submitted, "submitted", j.submitted()}}
	if j.Account.Hidden {
		events[0].Text += " ACLs hide its times."
	}
	forMaster, forOthers := j.waits()
	events = append(events, forMaster...)
	if launched := j.Account.Launched; !launched.IsZero() {
		events = append(events, Event{launched, "started", "Its ApplicationMaster started."})
	}
	events = append(events, forOthers...)
	events = append(events, j.attempts()...)
	if !j.Account.Submitted.IsZero() {
		slices.SortStableFunc(events[1:], func(a, b Event) int { return a.Time.Compare(b.Time) })
	}
	if lost := j.preempted(); lost != "" {
		events = append(events, Event{Kind: "preempted", Text: lost})
	}
	if j.Account.Ended() {
		events = append(events, Event{j.Account.Time, "ended", j.ended()})
	} else {
		events = append(events, j.present(waiting)...)
	}
	for i := range events {
		events[i].Time = events[i].Time.UTC()
	}
	return events
}

func (j *Job) submitted() string {
	queue := j.Queue
	if j.Recorded != nil && len(j.Recorded.Waits) > 0 {
		queue = cmp.Or(j.Recorded.Waits[0].Queue, queue)
	}
	if queue == "" || queue == "root" { // A rejection that names no leaf counts under root.
		return "Submitted."
	}
	return fmt.Sprintf("Submitted to %s.", queue)
}

// waits are those that a ledger has seen, or else the one that the ResourceManager's times show.
func (j *Job) waits() (forMaster, forOthers []Event) {
	a := &j.Account
	if j.Recorded != nil {
		for _, w := range j.Recorded.Waits {
			if j.Recorded.DaysOnly { // Its one wait began with the submission, whose time the ledger does not have.
				w.From = a.Submitted
			}
			switch event := (Event{w.From, "waited", describeWait(w)}); {
			case w.Duration < time.Second:
			case w.ForMaster:
				forMaster = append(forMaster, event)
			default:
				forOthers = append(forOthers, event)
			}
		}
	}
	if len(forMaster) > 0 {
		return forMaster, forOthers
	}
	until := a.Launched
	if until.IsZero() && a.Ended() && !a.Unmanaged && !a.Cause.Rejected() && j.lastNode() == "" && j.lastAttempt() < 2 {
		until = a.Time
	}
	if a.Submitted.IsZero() || until.Sub(a.Submitted) < time.Second {
		return nil, forOthers
	}
	text := fmt.Sprintf("Waited %s for its ApplicationMaster.", wording.Duration(until.Sub(a.Submitted)))
	if j.Recorded == nil && until.Sub(a.Submitted) > time.Minute {
		text += " Only a ledger keeps the reason."
	}
	return []Event{{a.Submitted, "waited", text}}, forOthers
}

func describeWait(w ledger.Wait) string {
	text := fmt.Sprintf("Waited %s for containers", wording.Duration(w.Duration))
	if w.ForMaster {
		text = fmt.Sprintf("Waited %s for its ApplicationMaster", wording.Duration(w.Duration))
	}
	if w.Behind != "" && w.Behind != w.Queue {
		text += ", behind " + w.Behind
	}
	if w.Reason == "" {
		return text + "."
	}
	return fmt.Sprintf("%s. %s (%s).", text, w.Reason.Info().Title, w.Reason)
}

func (j *Job) lastAttempt() int {
	if len(j.Attempts) > 0 {
		return j.Attempts[len(j.Attempts)-1].Number
	}
	return j.Account.Attempts
}

func (j *Job) lastNode() string {
	if len(j.Attempts) > 0 {
		return j.Attempts[len(j.Attempts)-1].Node
	}
	return j.Account.AMNode
}

// attempts tells of each attempt that was followed by another, and of the last one's beginning.
func (j *Job) attempts() (events []Event) {
	last := j.lastAttempt()
	if last < 2 {
		return nil
	}
	if len(j.Attempts) < 2 {
		at := cmp.Or(j.Account.Launched, j.Account.Submitted)
		return []Event{{at, "attempt", fmt.Sprintf("It has had %d attempts. Nothing is known of the earlier ones.", last)}}
	}
	for _, attempt := range j.Attempts[max(len(j.Attempts)-maxAttempts, 0) : len(j.Attempts)-1] {
		text := fmt.Sprintf("Attempt %d failed", attempt.Number)
		if attempt.Node != "" {
			text += " on " + attempt.Node
		}
		why, node := "Its cause is not shown.", ""
		if ending := outcome.ReadAttempt(attempt.Diagnostics); ending.Cause != outcome.Unknown {
			why = j.describe(ending, attempt.Node).Summary
		}
		if n := j.Snapshot.Node(attempt.Node); n != nil && n.State.Down() && !strings.Contains(why, strings.ToUpper(string(n.State))) {
			node = j.nodeNow(attempt.Node)
		}
		events = append(events, Event{cmp.Or(attempt.Ended, attempt.Started), "attempt", sentences(text+".", why, node)})
	}
	text := fmt.Sprintf("Attempt %d began, and waited for a container.", last)
	if node := j.lastNode(); node != "" {
		text = fmt.Sprintf("Attempt %d began, and got a container on %s.", last, node)
	}
	began := j.Attempts[len(j.Attempts)-1].Started
	if before := events[len(events)-1].Time; began.Before(before) {
		began = before
	}
	return append(events, Event{began, "attempt", text})
}

func (j *Job) preempted() string {
	a := &j.Account
	if a.PreemptedContainers == 0 {
		if j.Recorded != nil && slices.ContainsFunc(j.Recorded.Usage, func(u ledger.Usage) bool { return u.Preempted.At(resource.Memory) > 0 }) {
			return "It lost containers to preemption."
		}
		return ""
	}
	return fmt.Sprintf("It lost %s to preemption, with %s of memory in all.",
		wording.Plural(int(a.PreemptedContainers), "container"), resource.NewTypes()[resource.Memory].Unit.Words(a.Preempted[resource.Memory]))
}

// Setbacks sums up what a live application has been through, or is empty.
func (j *Job) Setbacks() string {
	if last := j.lastAttempt(); last > 1 {
		return sentences(fmt.Sprintf("It is on attempt %d.", last), j.preempted())
	}
	return j.preempted()
}

func (j *Job) ended() string {
	a := &j.Account
	text := "Ended in state " + strings.ToUpper(j.State)
	if j.State == "finished" {
		text += " with the final status " + strings.ToUpper(a.FinalStatus)
	}
	if j.onlyDays() {
		text += ", on " + j.Recorded.Ended.UTC().Format(time.DateOnly)
	}
	if !a.Launched.IsZero() && a.Time.After(a.Launched) {
		text += fmt.Sprintf(", %s after it started", wording.Duration(a.Time.Sub(a.Launched)))
	}
	return text + "."
}

// present tells how a live application stands.
func (j *Job) present(waiting bool) (events []Event) {
	a := &j.Account
	switch waited := j.WaitingFor(); {
	case j.Waiting && waited.Known:
		text := fmt.Sprintf("It has waited %s for its ApplicationMaster.", wording.Duration(waited.Value))
		events = append(events, Event{a.Time, "waiting", sentences(text, j.ahead())})
	case waiting:
		events = append(events, Event{a.Time, "waiting", sentences(j.ran(), "It waits for containers.", j.ahead())})
	case j.ran() != "":
		events = append(events, Event{a.Time, "running", j.ran()})
	}
	if left := j.Expires.Sub(a.Time); !j.Expires.IsZero() && !a.Time.IsZero() {
		text := fmt.Sprintf("Its lifetime ends in %s. The ResourceManager then kills it.", wording.Duration(left))
		events = append(events, Event{j.Expires, "lifetime", text})
	}
	return events
}

func (j *Job) ran() string {
	if j.Account.Launched.IsZero() || j.Account.Time.IsZero() {
		return ""
	}
	return fmt.Sprintf("It has run for %s.", wording.Duration(j.Account.Time.Sub(j.Account.Launched)))
}
