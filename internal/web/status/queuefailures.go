package status

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	recentPeriod = 24 * time.Hour
	// maxCountedFailures is how many of the latest are counted by cause, and maxFailureRows how many are listed.
	maxCountedFailures = 1000
	maxFailureRows     = 10
)

// recentFailures are the applications of a queue, and of those below it, that have lately ended badly.
type recentFailures struct {
	Total  int
	More   bool
	Causes []choice
	Rows   []failureRow
	Notes  []string
	// Link leads to the list of all.
	Link string
}

type failureRow struct {
	application
	Cause, Summary, Ago string
}

// recentFailures is nil for pages that have no way to know.
func (p *Pages) recentFailures(ctx context.Context, s *cluster.Snapshot, path string) *recentFailures {
	searcher := p.searcher()
	if searcher.Retained == nil || !p.options.Sources.Contains(cluster.SourceApps) {
		return nil
	}
	found, err := searcher.Find(ctx, s, search.Filter{
		Queue: path, State: search.Unsuccessful, From: s.Time.Add(-recentPeriod), Limit: maxCountedFailures,
	})
	if err != nil {
		found.Notes = []string{sentence(err)}
	}
	query := url.Values{"queue": {path}, "state": {search.Unsuccessful}}
	shown := &recentFailures{Total: len(found.Applications), More: found.More, Notes: found.Notes, Link: "applications?" + query.Encode()}
	slices.SortStableFunc(found.Applications, func(a, b search.Row) int { return b.Ended.Compare(a.Ended) })
	counts := map[outcome.Cause]int{}
	for _, row := range found.Applications {
		if counts[row.Cause]++; len(shown.Rows) < maxFailureRows {
			shown.Rows = append(shown.Rows, p.newFailureRow(row, path, s.Time))
		}
	}
	causes := outcome.Causes()
	slices.SortStableFunc(causes, func(a, b outcome.Row) int { return cmp.Compare(counts[b.Cause], counts[a.Cause]) })
	for _, row := range causes {
		if count := counts[row.Cause]; count > 0 {
			query.Set("cause", string(row.Cause))
			shown.Causes = append(shown.Causes, choice{Label: string(row.Cause), Count: strconv.Itoa(count), Link: "applications?" + query.Encode()})
		}
	}
	return shown
}

func (p *Pages) newFailureRow(row search.Row, path string, now time.Time) failureRow {
	ended := cluster.Application{ID: row.ID, Name: row.Name, User: row.User, Type: row.Type}
	shown := failureRow{application: newApplication(&ended, p.options), Cause: string(row.Cause), Summary: row.Cause.Row().Summary}
	shown.State = stateBadge(row.State)
	if row.Queue != path {
		shown.Queue = row.Queue
	}
	if !row.Ended.IsZero() {
		shown.Ago = wording.Duration(now.Sub(row.Ended))
	}
	return shown
}
