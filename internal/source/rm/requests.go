package rm

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The budget for reading resourceRequests, in each round of fetches. docs/reference/wait-reasons.md states it.
const (
	maxRequestLists = 4
	maxRequestBytes = 8 << 20
	// oversizePause is how long a list that broke the budget is not asked for again.
	oversizePause = 10 * time.Minute
)

// everyQueue stands for one list of all live applications. Only those that wait have requests in it.
const everyQueue = ""

// requestsSource reads what the applications of waiting leaves ask for, or under Fair in doubt those of all.
// Unlike the other sources, it depends on their replies, and makes from none to maxRequestLists requests.
type requestsSource struct {
	logger *slog.Logger

	mutex sync.Mutex
	// queues are those that the next fetch is for, as the list of applications names them.
	queues []string
	// whole is true if it is for sums, which only one list of all queues keeps right while applications move.
	whole bool
	// reservable is the latest fetch's RequestLists.Reservable.
	reservable map[string]reconcile.Reservable
	// oversize says when each list last broke the budget.
	oversize map[string]time.Time
}

// requestLists is the outcome of one fetch.
type requestLists struct{ reconcile.RequestLists }

func (*requestLists) NonFiniteCounts() map[string]int { return nil }

func (r *requestLists) Size() (bytes int64) {
	for _, list := range r.Lists {
		bytes += list.Size()
	}
	return bytes
}

// read returns the source's entry for a snapshot that has all the others.
func (s *requestsSource) read(
	ctx context.Context, from *cache.Cache, queues []string, whole bool, began time.Time,
) []cache.Entry {
	s.mutex.Lock()
	s.queues, s.whole = queues, whole
	s.mutex.Unlock()
	from.Refresh(ctx, cluster.SourceRequests)
	return from.Entries(cluster.SourceRequests, began)
}

// plan chooses the lists to read. One list of everything costs the ResourceManager less than many short ones.
func (s *requestsSource) plan() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for queue, at := range s.oversize {
		if time.Since(at) > oversizePause {
			delete(s.oversize, queue)
		}
	}
	isOversize := func(queue string) bool { return !s.oversize[queue].IsZero() }
	if (s.whole || len(s.queues) > maxRequestLists) && !isOversize(everyQueue) {
		return []string{everyQueue}
	}
	queues := slices.DeleteFunc(slices.Clone(s.queues), isOversize)
	return queues[:min(len(queues), maxRequestLists)]
}

func (s *requestsSource) fetch(ctx context.Context, from *activeCache, _ cluster.Want) (reply.Reply, error) {
	plan := s.plan()
	lists, err := s.fetchLists(ctx, from, plan)
	if err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reservable = reconcile.ReservableSizes(lists, s.reservable)
	whole := len(lists) == 1 && plan[0] == everyQueue
	return &requestLists{reconcile.RequestLists{Lists: lists, Whole: whole, Reservable: s.reservable}}, nil
}

func (s *requestsSource) fetchLists(ctx context.Context, from *activeCache, plan []string) ([]*reply.Applications, error) {
	var lists []*reply.Applications
	budget := int64(maxRequestBytes)
	decode := func(body io.Reader) (*reply.Applications, error) { return reply.DecodeRequests(body, budget) }
	for _, queue := range plan {
		target := "/ws/v1/cluster/apps?states=ACCEPTED,RUNNING&deSelects=resourceInfo,timeouts,appNodeLabelExpression"
		if queue != everyQueue {
			target += "&queue=" + url.QueryEscape(queue)
		}
		list, err := hadoophttp.GetJSON(ctx, from.client, from.keys.uncached(ctx, from.client, target), decode)
		status, refused := errors.AsType[*hadoophttp.StatusError](err)
		switch {
		case err == nil && ignoresFilter(list, queue):
			return append(lists, list), nil
		case err == nil:
			lists, budget = append(lists, list), budget-list.Size()
		case errors.Is(err, jsonstream.ErrLimit):
			s.noteOversize(queue)
			return lists, nil
		case refused && status.Code == http.StatusBadRequest: // The queue has just been removed.
		default:
			return nil, err
		}
	}
	return lists, nil
}

// ignoresFilter notices a gateway that drops the query, through which every further list would be the same.
// Hadoop's own filter takes a leaf's short name and its path for the same.
func ignoresFilter(list *reply.Applications, queue string) bool {
	return slices.ContainsFunc(list.Applications, func(entry reply.Application) bool {
		return !strings.HasSuffix("."+entry.Queue, "."+queue) && !strings.HasSuffix(queue, "."+entry.Queue)
	})
}

func (s *requestsSource) noteOversize(queue string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.oversize[queue] = time.Now()
	s.logger.Info("The applications' requests are over the budget, so wait reasons rest on sums for a while",
		"queue", queue, "budget_bytes", maxRequestBytes, "pause", oversizePause)
}
