package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

func (e *Explainer) explainApplication(ctx context.Context, s *cluster.Snapshot, id string) (*Explanation, error) {
	answer := &Explanation{Time: s.Time, Waits: []Wait{}}
	job, ledgerErr := e.newJob(ctx, s, id)
	err := Unusable(s)
	if err == nil {
		job.Report, err = e.find(ctx, s, id)
	}
	if ledgerErr != nil {
		answer.note("The ledger could not be read: %s.", ledgerErr)
	}
	position := slices.IndexFunc(s.Applications.Value, func(listed cluster.Application) bool { return listed.ID == id })
	switch forgotten := errors.Is(err, cluster.ErrNoApplication); {
	case err == nil:
	case forgotten && job.Recorded != nil:
		answer.note("The ResourceManager has forgotten it, so this answer is from the ledger.")
		return e.fromLedger(answer, job), nil
	case forgotten:
		answer.Status, answer.Application, answer.Summary = StatusNotFound, &Application{ID: id}, e.describeMissing(ctx, s, id)
		return answer, nil
	case position >= 0 && s.Root != nil:
		job.Application = s.Applications.Value[position]
		answer.note("Hadoop's diagnostics are missing: %s.", err)
	case job.Recorded != nil:
		answer.note("This answer is from the ledger, as the ResourceManager gave none: %s.", err)
		return e.fromLedger(answer, job), nil
	default:
		return nil, errors.Join(err, ledgerErr)
	}
	switch job.State {
	case cluster.ApplicationAccepted, cluster.ApplicationRunning:
		// What limits the search for obstacles matters only to a live application.
		answer.Notes = append(newExplanation(s).Notes, answer.Notes...)
		answer.Queue, answer.Application = job.Queue, &Application{ID: id}
		s, application := withReport(s, position, job.Report)
		e.explainLive(answer, s, application)
		job.Waiting, job.AttemptAge = application.Waiting, application.AttemptAge
		addRunTimes(answer.Waits, s)
		addUnhealthyNodes(answer, s)
	case "finished", "failed", "killed":
		job.Account.FinalStatus = cmp.Or(job.Account.FinalStatus, "undefined")
	default:
		answer.Status, answer.Summary = StatusStarting, describeStarting(&job.Application, s)
	}
	return e.tell(answer, job), nil
}

// withReport returns a snapshot whose list has the application, with what the report adds.
// The list's own values come first, because they are of the same moment as the queues.
func withReport(s *cluster.Snapshot, position int, report cluster.Report) (*cluster.Snapshot, *cluster.Application) {
	amended := *s
	applications := slices.Clone(s.Applications.Value)
	if position < 0 {
		position = len(applications)
		applications = append(applications, report.Application)
	}
	applications[position].Requests = applications[position].Requests.Or(report.Requests)
	amended.Applications.Value = applications
	return &amended, &applications[position]
}

func (e *Explainer) explainLive(answer *Explanation, s *cluster.Snapshot, application *cluster.Application) {
	leaf := s.Root.Find(application.Queue)
	if leaf == nil || !leaf.Leaf {
		answer.Status = StatusStarting
		answer.Summary = fmt.Sprintf("%s is in a queue that is not among those read last. Ask again in a moment.", application.ID)
		return
	}
	inspector := wait.NewInspector(s)
	view := leafView{Snapshot: s, inspector: inspector, leaf: leaf, options: e.options, subject: application, others: allWaiting(s.Root, inspector)}
	demands, lead := inspector.DemandsOf(leaf, application), " By what can be seen, it waits: "
	// Fair gives no sums for an application, and a filtered list has none.
	withoutSums := application.Masked && application.Usage == nil
	if withoutSums && (len(demands) == 0 || len(demands[0].Obstacles) == 0) {
		ofOthers := func(d wait.Demand) bool { return d.Application != nil && d.Application != application }
		if sums := slices.DeleteFunc(inspector.Demands(leaf), ofOthers); len(sums) > 0 {
			demands, lead = sums, " Work that may be its own waits in that queue: "
		}
	}
	// A hidden application's AM can have its container without that showing, but then its queue is asked for nothing.
	if none := cluster.Some[int64](0); withoutSums && leaf.Containers.Pending == none && leaf.PendingApplications == none {
		demands = nil
	}
	answer.Waits = view.waits(answer, demands)
	state := strings.ToUpper(application.State)
	switch {
	case application.Masked:
		answer.Status = StatusHidden
		answer.Summary = fmt.Sprintf("%s is %s in %s, but ACLs hide its requests.", application.ID, state, leaf.Path)
		if len(answer.Waits) > 0 {
			answer.Summary += lead + summarise(answer.Waits)
		}
		answer.note("Sums do not show whether a request names hosts or racks. For the whole answer, ask as a user who may view it, such as one in yarn.admin.acl.")
	case len(answer.Waits) > 0:
		answer.Status = StatusWaiting
		answer.Summary = fmt.Sprintf("%s waits in %s: %s", application.ID, leaf.Path, summarise(answer.Waits))
	case application.State == cluster.ApplicationAccepted:
		answer.Status = StatusRunning
		answer.Summary = fmt.Sprintf("%s has a container for its ApplicationMaster, which has not registered yet. "+
			"It waits for nothing from the scheduler.", application.ID)
	default:
		answer.Status = StatusRunning
		answer.Summary = fmt.Sprintf("%s is running in %s, and asks for nothing more.", application.ID, leaf.Path)
		if !application.Requests.Known {
			answer.Summary = fmt.Sprintf("%s is running in %s. Its requests could not be read.", application.ID, leaf.Path)
		}
	}
}
