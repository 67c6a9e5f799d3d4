package lab

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Submission is a scenario's submission, and what a scenario cannot say.
type Submission struct {
	scenario.Submit
	// Name is what Hadoop shows. By default it is Application, by which the lab's calls know it.
	Name string
	Tags []string
	// Label is for the ApplicationMaster's container, and for requests that name none.
	Label string
	// Attempts is the most that Hadoop makes, each of which asks for everything again.
	// With 0 the lab kills an application that loses its ApplicationMaster's container.
	Attempts int
	// Lifetime is in whole seconds. Hadoop then kills the application.
	Lifetime time.Duration
	// Exits lets a worker whose time is over exit, which frees its node at the next heartbeat.
	// Otherwise its ApplicationMaster releases it, and the node takes two more to stop it.
	Exits bool
}

// Submit submits an application, and sends no heartbeat. If Hadoop rejects it, the error is a *RefusedError.
func (r *RM) Submit(ctx context.Context, s Submission) error {
	err := r.send(ctx, "submit", url.Values{
		"application": {s.Application}, "queue": {r.queueName(s.Queue)}, "user": {cmp.Or(s.User, scenario.DefaultUser)},
		"type": {cmp.Or(s.Type, scenario.DefaultType)}, "managed": {strconv.FormatBool(s.AM != nil)},
		"name": {cmp.Or(s.Name, s.Application)}, "tags": {strings.Join(s.Tags, "\x00")}, "label": {s.Label},
		"attempts": {strconv.Itoa(s.Attempts)}, "lifetime": {strconv.Itoa(int(s.Lifetime.Seconds()))},
		"exits": {strconv.FormatBool(s.Exits)},
	}, s.AM)
	if err != nil {
		return err
	}
	r.queues[s.Application] = s.Queue
	for _, containers := range s.Requests {
		if err := r.request(ctx, s.Application, containers); err != nil {
			return err
		}
	}
	return nil
}

// ID returns Hadoop's id for an application, even one that it rejected.
func (r *RM) ID(ctx context.Context, application string) (string, error) {
	rows, err := r.driver.call(ctx, "id", url.Values{"application": {application}})
	if err != nil {
		return "", err
	}
	return rows[0].Get("id"), nil
}

// Launch starts an ApplicationMaster that has its container. Otherwise one starts only once it has a request to make.
// Unregister, ExitAM and ExpireAM do this first.
func (r *RM) Launch(ctx context.Context, application string) error {
	return r.send(ctx, "launch", url.Values{"application": {application}}, nil)
}

// Unregister reports a final status: SUCCEEDED, FAILED, KILLED or ENDED. An ApplicationMaster with a container then
// lingers until ExitAM, and the application is listed as finished while it still holds its containers.
func (r *RM) Unregister(ctx context.Context, application, status, diagnostics string) error {
	return r.send(ctx, "unregister", url.Values{"application": {application}, "status": {status}, "diagnostics": {diagnostics}}, nil)
}

// ExitAM has the ApplicationMaster's node report its exit in a heartbeat. It returns once the application has ended,
// or has a new attempt.
func (r *RM) ExitAM(ctx context.Context, application string, status int, diagnostics string) error {
	return r.send(ctx, "exit", url.Values{"application": {application}, "status": {strconv.Itoa(status)}, "diagnostics": {diagnostics}}, nil)
}

// ExpireAM times out the ApplicationMaster, and returns as ExitAM does.
func (r *RM) ExpireAM(ctx context.Context, application string) error {
	return r.send(ctx, "expire", url.Values{"application": {application}}, nil)
}

// KillAs kills an application in a user's name.
func (r *RM) KillAs(ctx context.Context, application, user string) error {
	return r.send(ctx, "kill", url.Values{"application": {application}, "user": {user}}, nil)
}
