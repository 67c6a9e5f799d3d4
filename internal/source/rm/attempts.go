package rm

import (
	"context"
	"net/url"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// maxAttemptRequests limits the requests that one list of applications causes. Each costs about 3 ms.
	maxAttemptRequests = 10
	// maxAttemptPages limits the pages of earlier attempts that one look-up reads.
	maxAttemptPages = 3
	// sideRequestTimeout keeps small requests that are no source from holding up a scrape.
	sideRequestTimeout = 2 * time.Second
)

// attemptStarts finds out since when applications wait for another ApplicationMaster, which their list does not say.
type attemptStarts struct {
	mutex sync.Mutex
	// starts is by application, on the ResourceManager's clock. It was made for the list, and is never changed.
	starts map[string]time.Time
	list   *reply.Applications
}

// setAttemptAges counts each such wait from the start of its attempt. Where that is not to be had, it counts from the
// first list that showed the wait.
func (a *activeCache) setAttemptAges(ctx context.Context, list *reply.Applications, applications []cluster.Application) {
	a.attempts.mutex.Lock()
	earlier, asked := a.attempts.starts, a.attempts.list == list
	a.attempts.mutex.Unlock()

	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	starts := map[string]time.Time{}
	for i := range applications {
		application := &applications[i]
		if !application.WaitingAgain || !application.Age.Known {
			continue
		}
		now := application.Submitted.Value.Add(application.Age.Value)
		start, seen := earlier[application.ID]
		if !seen {
			start = now
		}
		if !asked && len(starts) < maxAttemptRequests {
			start = a.attemptStart(ctx, application.ID, start)
		}
		starts[application.ID] = start
		application.AttemptAge = cluster.Some(max(now.Sub(start), 0))
	}

	a.attempts.mutex.Lock()
	defer a.attempts.mutex.Unlock()
	a.attempts.starts, a.attempts.list = starts, list
}

func (a *activeCache) attemptStart(ctx context.Context, id string, fallback time.Time) time.Time {
	latest, err := hadoophttp.GetJSON(ctx, a.client, attemptsTarget(id), reply.DecodeLatestAttempt)
	if err != nil || latest.StartTime <= 0 {
		return fallback
	}
	// A recovered attempt was running until this ResourceManager took over.
	return time.UnixMilli(max(latest.StartTime, a.startedOn.Value))
}

func attemptsTarget(id string) string {
	return "/ws/v1/cluster/apps/" + url.PathEscape(id) + "/appattempts"
}

// readAttempts returns an application's attempts, with the diagnostics of the latest few that another followed.
// They are an addition to a look-up, so what cannot be read is left out.
func readAttempts(ctx context.Context, client *hadoophttp.Client, id string) []cluster.Attempt {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	listed, _ := hadoophttp.GetJSON(ctx, client, attemptsTarget(id), reply.DecodeAttempts)
	attempts := reconcile.Attempts(listed)
	for i := len(attempts) - 2; i >= max(len(attempts)-1-maxAttemptPages, 0); i-- {
		target := "/cluster/appattempt/" + url.PathEscape(cluster.AttemptID(id, int64(attempts[i].Number)))
		attempts[i].Diagnostics, _ = hadoophttp.GetHTML(ctx, client, target, reply.DecodeAttemptPage)
	}
	return attempts
}
