// Package cache decides when to fetch from the active ResourceManager, and when to reuse a reply.
//
// Fetches come in rounds, so that the sources of one snapshot are read at about the same moment. Its invariants:
//
//   - Nothing is fetched unless a caller wants it, and a source has at most one fetch under way, which callers share.
//   - A fetch belongs to the cache: it goes on when its caller leaves, until the timeout or the end of the cache.
//   - A round that took T is followed by the next no sooner than T / MaxDutyCycle after its start, up to maxPause.
//     T is at least what its replies take at bytesPerSecond.
//     The exceptions are a reply that would otherwise expire before the next scrape, and Repeat.
//   - A reply is served only until it is MaxAge old, and never after a later fetch of its source has failed.
//   - A source that stalls holds up one scrape, and keeps no other source stale.
//
// One mutex guards all state, and nothing is called while it is held.
package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// maxPause is the longest time from the start of one round to the start of the next.
	// It is under a minute, so that a scrape that comes a minute later is never just too early.
	maxPause = 58 * time.Second
	// bytesPerSecond makes a large tree rare by its size. A lower duty cycle would do that too, but would leave a small
	// cluster stale after each slow reply, such as the first from a JVM.
	bytesPerSecond = 10e6
	// quickFailure is the time within which a failed fetch has cost so little that the next scrape may try again.
	quickFailure = time.Second
	// noRound is the round of a reply that is due to be fetched again.
	noRound = -1
)

// ErrLate is the error of a source whose fetch is still under way when the caller's time is up.
var ErrLate = errors.New("no whole reply before the scrape's deadline (timeout)")

// Policy says how long a fetch may take, and how long its reply is reused.
type Policy struct {
	// Timeout limits one fetch, which can outlast the scrape that started it.
	Timeout time.Duration
	// MaxAge is how old the replies that are served meanwhile may get.
	MaxAge time.Duration
	// MaxDutyCycle is the share of the time that may be spent fetching. At 1, nothing is reused.
	MaxDutyCycle float64
	// SizeCountsFrom is the time before which only the duration of a round decides its pause.
	SizeCountsFrom time.Time
}

// Pause is the time from the start of a fetch that took so long to the start of the next.
func (p Policy) Pause(took time.Duration) time.Duration {
	return time.Duration(min(float64(took)/p.MaxDutyCycle, float64(maxPause)))
}

// Source is one request that the cache can make.
type Source struct {
	ID   cluster.SourceSet
	Name string
	// Parts are the optional parts that make its reply larger.
	Parts cluster.Want
	// Fetch asks for the source, with the given ones of its parts.
	Fetch func(ctx context.Context, parts cluster.Want) (reply.Reply, error)
}

// Cache holds the replies of one ResourceManager for as long as it stays active. It is safe for concurrent use.
type Cache struct {
	policy   Policy
	lifetime context.Context

	mutex   sync.Mutex
	sources []*sourceState
	round   int
	// nextRoundAllowedAt is the end of the duty cycle's pause.
	nextRoundAllowedAt time.Time
	scrapes            scrapeTimes
}

type sourceState struct {
	Source
	// running is the fetch under way, and last the latest to have ended. Either can be nil.
	running, last *fetch
	// wantedAt is when each set of parts was last wanted.
	wantedAt    map[cluster.Want]time.Time
	lastFailure cluster.Optional[cluster.Failure]
}

// wantedSince is every part that some caller has wanted lately, so that callers with different needs share one reply.
func (s *sourceState) wantedSince(since time.Time) (parts cluster.Want) {
	for wanted, at := range s.wantedAt {
		if !at.Before(since) {
			parts |= wanted
		}
	}
	return parts
}

// fetch is one request. Its outcome is set before done is closed.
type fetch struct {
	round int
	parts cluster.Want
	began time.Time
	// scrapeDeadline is that of the scrape that started it.
	scrapeDeadline time.Time
	done           chan struct{}

	reply reply.Reply
	err   error
	took  time.Duration
}

func (f *fetch) endedAt() time.Time { return f.began.Add(f.took) }

// New returns an empty Cache, whose fetches end with the lifetime.
func New(lifetime context.Context, policy Policy, sources ...Source) *Cache {
	c := &Cache{policy: policy, lifetime: lifetime}
	for _, source := range sources {
		c.sources = append(c.sources, &sourceState{Source: source, wantedAt: map[cluster.Want]time.Time{}})
	}
	return c
}

// NoteScrape is called once for each scrape, however many calls of Refresh that takes.
func (c *Cache) NoteScrape() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.scrapes.add(time.Now(), c.policy.MaxAge)
}

// Refresh starts the wanted fetches that are due, and waits until the context's end for those under way.
func (c *Cache) Refresh(ctx context.Context, want cluster.Want) {
	for {
		awaited, lacking := c.startFetches(ctx, want)
		for _, done := range awaited {
			select {
			case <-done:
			case <-ctx.Done():
				return
			}
		}
		if lacking == 0 {
			return
		}
		want = lacking
	}
}

// Repeat fetches a source once more within its round, for a caller that cannot trust the reply.
func (c *Cache) Repeat(ctx context.Context, source cluster.SourceSet) {
	c.mutex.Lock()
	for _, s := range c.sources {
		if s.ID == source && s.running == nil && s.last != nil {
			s.last.round = noRound
		}
	}
	c.mutex.Unlock()
	c.Refresh(ctx, cluster.Want(source))
}

// startFetches returns the fetches worth waiting for, and the sources whose fetch under way lacks a wanted part.
func (c *Cache) startFetches(ctx context.Context, want cluster.Want) (awaited []<-chan struct{}, lacking cluster.Want) {
	now := time.Now()
	deadline, limited := ctx.Deadline()
	if !limited {
		deadline = now.Add(c.policy.Timeout)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	pauseOver := !now.Before(c.nextRoundAllowedAt)
	if (pauseOver || c.expiresBefore(deadline.Add(c.scrapes.interval()))) && !c.roundUnderWay(now) {
		c.round++
	}
	for _, s := range c.sources {
		if !want.Sources().Contains(s.ID) {
			continue
		}
		parts := want & s.Parts
		s.wantedAt[parts] = now
		if s.running == nil && c.fetchDue(s.last, parts, now) {
			s.running = &fetch{
				round: c.round, parts: s.wantedSince(now.Add(-c.policy.MaxAge)),
				began: now, scrapeDeadline: deadline, done: make(chan struct{}),
			}
			go c.run(s, s.running)
		}
		if s.running == nil {
			continue
		}
		// A fetch that has outlasted one scrape would most likely hold up this one too, for nothing.
		if now.Before(s.running.scrapeDeadline) || !c.freshEnough(s.last, now) || !s.last.parts.Contains(parts) {
			awaited = append(awaited, s.running.done)
		}
		if !s.running.parts.Contains(parts) {
			lacking |= cluster.Want(s.ID) | parts
		}
	}
	return awaited, lacking
}

// roundUnderWay does not count a fetch that has outlasted its scrape, so that a stalled source keeps no other stale.
func (c *Cache) roundUnderWay(now time.Time) bool {
	for _, s := range c.sources {
		if s.running != nil && s.running.round == c.round && now.Before(s.running.scrapeDeadline) {
			return true
		}
	}
	return false
}

// expiresBefore looks for a slow reply that will be too old by the next scrape's deadline.
// That scrape could not replace it in time, since the last fetch took longer than a scrape lasts. So this one must.
func (c *Cache) expiresBefore(nextScrapeDeadline time.Time) bool {
	for _, s := range c.sources {
		last := s.last
		if s.running != nil || last == nil || last.err != nil || last.round != c.round {
			continue
		}
		if last.endedAt().After(last.scrapeDeadline) && !c.freshEnough(last, nextScrapeDeadline) {
			return true
		}
	}
	return false
}

func (c *Cache) fetchDue(last *fetch, parts cluster.Want, now time.Time) bool {
	switch {
	case last == nil:
		return true
	case last.err != nil:
		return last.took < quickFailure || !now.Before(last.began.Add(c.policy.Pause(last.took)))
	}
	return last.round != c.round || !last.parts.Contains(parts) || !c.freshEnough(last, now)
}

func (c *Cache) freshEnough(last *fetch, now time.Time) bool {
	return last != nil && last.err == nil && now.Sub(last.began) <= c.policy.MaxAge
}

// pauseEnd follows from the time that a fetch took, and from the size of its round's replies so far.
func (c *Cache) pauseEnd(f *fetch) time.Time {
	byTime := f.began.Add(c.policy.Pause(f.took))
	if c.policy.MaxDutyCycle == 1 || f.began.Before(c.policy.SizeCountsFrom) {
		return byTime
	}
	began, size := f.began, 0.0
	for _, s := range c.sources {
		if last := s.last; last != nil && last.err == nil && last.round == f.round {
			size += float64(last.reply.Size())
			if last.began.Before(began) {
				began = last.began
			}
		}
	}
	if bySize := began.Add(c.policy.Pause(time.Duration(size / bytesPerSecond * float64(time.Second)))); bySize.After(byTime) {
		return bySize
	}
	return byTime
}

func (c *Cache) run(s *sourceState, f *fetch) {
	defer close(f.done)
	ctx, cancel := context.WithTimeout(c.lifetime, c.policy.Timeout)
	defer cancel()
	f.reply, f.err = s.Fetch(ctx, f.parts)
	f.took = time.Since(f.began)
	if f.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		f.err = fmt.Errorf("no whole reply in %s (timeout): %w", c.policy.Timeout, ctx.Err())
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	s.running, s.last = nil, f
	if f.err != nil {
		s.lastFailure = cluster.Some(cluster.Failure{Err: f.err, Time: time.Now()})
		return
	}
	if allowed := c.pauseEnd(f); allowed.After(c.nextRoundAllowedAt) {
		c.nextRoundAllowedAt = allowed
		// Rounds may have passed while it ran. Left in its old one, it would be fetched again inside its own pause.
		f.round = c.round
	}
}

// Entry is what the cache has of one source. Reply is nil if Status has an error.
type Entry struct {
	Reply  reply.Reply
	Status cluster.SourceStatus
	// Parts are the optional parts that the reply has, which can be more than were wanted.
	Parts cluster.Want
}

// Entries returns what may be served of the wanted sources to a scrape that began at the given time.
func (c *Cache) Entries(want cluster.Want, scrapeBegan time.Time) []Entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var entries []Entry
	for _, s := range c.sources {
		if want.Sources().Contains(s.ID) {
			entries = append(entries, c.entry(s, want&s.Parts, scrapeBegan))
		}
	}
	return entries
}

func (c *Cache) entry(s *sourceState, parts cluster.Want, scrapeBegan time.Time) Entry {
	status := cluster.SourceStatus{Source: s.ID, Name: s.Name, LastFailure: s.lastFailure}
	last := s.last
	if last != nil && last.err != nil {
		status.Began, status.Took, status.Err = last.began, last.took, last.err
		return Entry{Status: status}
	}
	// A reply that arrived during this very scrape is served even if fetching it took longer than MaxAge.
	if last != nil && last.parts.Contains(parts) && (c.freshEnough(last, time.Now()) || last.endedAt().After(scrapeBegan)) {
		status.Began, status.Took, status.NonFinite = last.began, last.took, last.reply.NonFiniteCounts()
		return Entry{Reply: last.reply, Status: status, Parts: last.parts}
	}
	status.Began, status.Took, status.Err = scrapeBegan, time.Since(scrapeBegan), ErrLate
	return Entry{Status: status}
}
