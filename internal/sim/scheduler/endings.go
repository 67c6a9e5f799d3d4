package scheduler

import (
	"context"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// maxRetained is Hadoop's default for max-completed-applications.
const maxRetained = 1000

// kindOf counts an application that has lost its ApplicationMaster as killed, since there are no further attempts here.
func kindOf(cause outcome.Cause) endKind {
	if cause == outcome.Succeeded {
		return completed
	}
	return killed
}

// takesAwayAs is why an ApplicationMaster on the node ends against its will.
func (n *node) takesAwayAs() outcome.Cause {
	switch n.state {
	case scenario.Running, scenario.Decommissioning:
		return outcome.Preempted
	case scenario.Unhealthy:
		return outcome.NodeUnhealthy
	}
	return outcome.NodeLost
}

// reject gives an application that its queue does not take an ID and an account, as Hadoop does.
func (s *Scheduler) reject(app *application) {
	s.submissions++
	app.epoch, app.number, app.submitted = s.epoch(), s.submissions, s.now
	cause := outcome.QueueFull
	for q := app.leaf; q != nil; q = q.parent {
		if q.settings.Stopped {
			cause = outcome.QueueStopped
		}
	}
	s.closeAccount(app, cause)
}

// retain ends an account and remembers it. The caller holds accountsMutex.
func (s *Scheduler) retain(account *cluster.Account, cause outcome.Cause) {
	account.State, account.FinalStatus, account.Cause, account.HeldMemory = "finished", "succeeded", cause, 0
	if cause.Rejected() {
		account.State, account.FinalStatus = "failed", "failed"
	} else if kindOf(cause) == killed {
		account.State, account.FinalStatus = "killed", "killed"
	}
	s.retained = append(s.retained[max(len(s.retained)+1-maxRetained, 0):], *account)
}

// Retained is a cluster.Retainer.
func (s *Scheduler) Retained(context.Context, *cluster.Snapshot) ([]cluster.Account, error) {
	s.accountsMutex.Lock()
	defer s.accountsMutex.Unlock()
	return slices.Clone(s.retained), nil
}

// FindApplication is a cluster.Finder.
func (s *Scheduler) FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	isIt := func(account cluster.Account) bool { return account.ID == id }
	if i := slices.IndexFunc(snapshot.Applications.Value, func(live cluster.Application) bool { return live.ID == id }); i >= 0 {
		report := cluster.Report{Application: snapshot.Applications.Value[i]}
		if i := slices.IndexFunc(snapshot.Accounts.Value, isIt); i >= 0 {
			report.Account = snapshot.Accounts.Value[i]
		}
		return report, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	retained, err := s.Retained(ctx, snapshot)
	if i := slices.IndexFunc(retained, isIt); i >= 0 {
		a := retained[i]
		ended := cluster.Application{ID: id, Name: a.Name, User: a.User, Type: a.Type, Queue: a.Queue, State: a.State}
		return cluster.Report{Application: ended, Account: a}, err
	}
	for _, app := range s.applications {
		if app.id() == id { // It is younger than the snapshot.
			return cluster.Report{Application: cluster.Application{ID: id, State: "submitted"}}, nil
		}
	}
	return cluster.Report{}, cluster.ErrNoApplication
}

// FindApplication is the scheduler's.
func (r *RealTime) FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error) {
	return r.scheduler.FindApplication(ctx, snapshot, id)
}

// Retained is the scheduler's.
func (r *RealTime) Retained(ctx context.Context, snapshot *cluster.Snapshot) ([]cluster.Account, error) {
	return r.scheduler.Retained(ctx, snapshot)
}
