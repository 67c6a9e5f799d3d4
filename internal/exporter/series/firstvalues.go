package series

import (
	"maps"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
)

// scraperPatience is how long a scraper or a counter may stay away and still be remembered.
const scraperPatience = 2 * time.Minute

// counterGroup names series that begin together: all of a queue's, one of its histograms, a final status, a cause or a user's.
type counterGroup struct {
	queue, histogram, status, user string
	failure                        accounting.Failure
}

// firstValues makes a new counter read 0 until every scraper has seen that, because increase() misses the value that
// a series begins with. It is safe for concurrent use.
type firstValues struct {
	mutex   sync.Mutex
	scrapes int64
	// scrapers has the latest scrape of each, and groups the first scrape that had each.
	scrapers map[string]sighting
	groups   map[counterGroup]sighting
}

type sighting struct {
	scrape int64
	latest time.Time
}

func newFirstValues() *firstValues {
	return &firstValues{scrapers: map[string]sighting{}, groups: map[counterGroup]sighting{}}
}

// heldAtZero notes a scrape, and returns the groups that have to read 0 in it.
func (f *firstValues) heldAtZero(s *scrape, scraper string) map[counterGroup]bool {
	if s.totals == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	now := time.Now()
	away := func(seen sighting) bool { return now.Sub(seen.latest) > scraperPatience }
	maps.DeleteFunc(f.scrapers, func(_ string, seen sighting) bool { return away(seen) })
	// The first scrape is number 0, and holds nothing back: it may be the only one.
	seenByAll := max(f.scrapes-1, 0)
	for _, seen := range f.scrapers {
		seenByAll = min(seenByAll, seen.scrape)
	}
	held := map[counterGroup]bool{}
	f.eachGroup(s, func(group counterGroup) {
		seen, known := f.groups[group]
		if !known {
			seen.scrape = f.scrapes
		}
		f.groups[group] = sighting{seen.scrape, now}
		if seen.scrape > seenByAll {
			held[group] = true
		}
	})
	maps.DeleteFunc(f.groups, func(_ counterGroup, seen sighting) bool { return away(seen) })
	if scraper != "" {
		f.scrapers[scraper] = sighting{f.scrapes, now}
	}
	f.scrapes++
	return held
}

func (f *firstValues) eachGroup(s *scrape, visit func(counterGroup)) {
	for _, queue := range s.queues {
		visit(counterGroup{queue: queue.Path})
	}
	for path, totals := range s.totals.Queues {
		// A queue that comes back goes on from where it was, for as long as it has totals.
		if _, exported := f.groups[counterGroup{queue: path}]; !exported {
			continue
		}
		visit(counterGroup{queue: path})
		if totals.Wait.Count > 0 {
			visit(counterGroup{queue: path, histogram: waitHistogram})
		}
		if totals.Run.Count > 0 {
			visit(counterGroup{queue: path, histogram: runHistogram})
		}
		for status := range totals.Ended {
			visit(counterGroup{queue: path, status: status})
		}
		for failure := range totals.Failures {
			visit(counterGroup{queue: path, failure: failure})
		}
	}
	for key := range s.totals.Users {
		visit(counterGroup{queue: key.Queue, user: key.User})
	}
}
