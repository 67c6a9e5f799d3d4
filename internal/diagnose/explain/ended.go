package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/story"
)

// newJob starts with what the ledgers have. It returns a job even if they cannot be read.
func (e *Explainer) newJob(ctx context.Context, s *cluster.Snapshot, id string) (job *story.Job, err error) {
	job = &story.Job{Snapshot: s, Policy: e.options.Policy, ShowText: e.options.showsText()}
	job.Recorded, job.RecordedTypes, err = e.options.Searcher.Recorded(ctx, id)
	return job, err
}

func (e *Explainer) fromLedger(answer *Explanation, job *story.Job) *Explanation {
	if job.Report = story.ReportOf(job.Recorded); !job.Account.Ended() {
		answer.Status = StatusUnknown
		answer.Summary = fmt.Sprintf("The ledger does not have the end of %s. It may still be live, or have ended while no exporter ran.", job.ID)
	}
	if job.Recorded.DaysOnly {
		answer.note("An earlier release recorded it, and kept neither its times nor its cause.")
	}
	return e.tell(answer, job)
}

// tell adds who the application is, its story, and its outcome if it has one.
func (e *Explainer) tell(answer *Explanation, job *story.Job) *Explanation {
	answer.Queue = job.Queue
	answer.Application = &Application{ID: job.ID, State: job.State, FinalStatus: job.Account.FinalStatus}
	if e.options.ShowUsers {
		answer.Application.User = job.User
	}
	if e.options.ShowApplications {
		answer.Application.Name = job.Name
	}
	e.setDiagnostics(answer, job.Diagnostics())
	answer.Story, answer.Used = job.Story(len(answer.Waits) > 0), job.Used()
	if answer.Outcome = job.Outcome(); answer.Outcome != nil {
		answer.Status, answer.Summary = StatusEnded, describeEnd(job, answer.Outcome)
	} else if answer.Status == StatusRunning {
		answer.Summary = strings.TrimSpace(answer.Summary + " " + job.Setbacks())
	}
	return answer
}

func describeEnd(job *story.Job, o *story.Outcome) string {
	switch {
	case o.Cause == outcome.Succeeded:
		return job.ID + " succeeded."
	case outcome.State(job.State, job.Account.FinalStatus) == "finished":
		return job.ID + " has ended. " + o.Summary
	case o.Kind == outcome.KindKilled:
		return job.ID + " was killed. " + o.Summary
	}
	return job.ID + " failed. " + o.Summary
}

// describeMissing says what the ID shows of an application that neither the scheduler nor a ledger has.
func (e *Explainer) describeMissing(ctx context.Context, s *cluster.Snapshot, text string) string {
	const (
		refused = "it was refused at submission, or never submitted. The usual reasons are the queue's ACLs, and an " +
			"ApplicationMaster above the largest container. Only the client's error and the ResourceManager's log say which."
		dropped = "it has ended and been dropped, as only the latest yarn.resourcemanager.max-completed-applications are kept."
	)
	id, _ := cluster.ParseApplicationID(text)
	lead, hint := fmt.Sprintf("The ResourceManager knows no application %s. ", text), " The ledger does not have it either."
	if len(e.options.Searcher.Ledgers) == 0 {
		hint = " A ledger keeps applications for longer: see --accounting.file."
	}
	switch epoch := s.Epoch().UnixMilli(); {
	case s.Simulated || s.Epoch().IsZero():
		return lead + "It may belong to another cluster, or have ended so long ago that it has been dropped."
	case id.Epoch() > epoch:
		return lead + "Its id is from a ResourceManager that became active later than this one, so most likely it belongs to another cluster."
	case id.Epoch() < epoch:
		return lead + "Its id is from before this ResourceManager became active. It may have been dropped, or belong to another cluster." + hint
	case e.isTooNewToBeDropped(ctx, s, id):
		return lead + "Its id is of this ResourceManager, and too new to have been dropped. So most likely " + refused
	}
	return lead + "Its id is of this ResourceManager. Either " + dropped + " Or " + refused + hint
}

// isTooNewToBeDropped goes by the ended applications that are retained. Hadoop drops the one that ended first.
func (e *Explainer) isTooNewToBeDropped(ctx context.Context, s *cluster.Snapshot, id cluster.ApplicationID) bool {
	const defaultRetained = 1000
	if e.options.Searcher.Retained == nil {
		return false
	}
	ended, err := e.options.Searcher.Retained(ctx, s)
	if err != nil {
		return false
	}
	var firstEnd time.Time
	for _, a := range ended {
		if !a.Time.IsZero() && (firstEnd.IsZero() || a.Time.Before(firstEnd)) {
			firstEnd = a.Time
		}
	}
	isOlder := func(a cluster.Account) bool { return cluster.CompareApplicationIDs(a.ID, id.String()) < 0 }
	// An older application may only have run for long. It proves nothing unless it came after the first retained end.
	return len(ended) == 0 || len(ended) < defaultRetained && slices.ContainsFunc(ended, isOlder) ||
		slices.ContainsFunc(slices.Concat(ended, s.Accounts.Value), func(a cluster.Account) bool {
			return isOlder(a) && !a.Submitted.Before(firstEnd)
		})
}
