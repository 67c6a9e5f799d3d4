// Package suggest searches for guarantees and maximums under which a replay's jobs wait less. See docs/reference/plan.md.
//
// It is a greedy search. Its effort is counted in replays, so it is deterministic unless it runs into its deadline.
package suggest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
)

const (
	// effort is how many containers a search may replay in all. It makes from fewestReplays to mostReplays.
	effort                     = 6_000_000
	fewestReplays, mostReplays = 16, 240
	// atOnce is how many changes are tried before the best is taken.
	atOnce = 4
	// mostSteps is how far the search steps back from a result that hurts a critical queue on the days it did not see.
	mostSteps = 4
)

// Request is what a search starts from.
type Request struct {
	Workload *replay.Workload
	Config   *capacityconf.Config
	Added    replay.Added
	Policy   *policy.Policy
	// Before is the whole workload's replay under Config, with the added nodes.
	Before *replay.Result
	// Deadline is when to settle for what has been found.
	Deadline time.Time
	// Progress is told what is being done, and how much of it is.
	Progress func(doing string, share float64)
}

// Suggestion is what a search has found.
type Suggestion struct {
	// Values has the new value of each key. It is empty if nothing better was found.
	Values map[string]string
	Config *capacityconf.Config
	// Result is the whole workload's replay. The search did not see the jobs that came from Unseen on.
	Result *replay.Result
	Unseen time.Duration
	// HeldBack is true if a better result was dropped, as it made a critical queue worse or had jobs rejected.
	HeldBack bool
	// CutShort is true if the time ran out before the search did.
	CutShort bool
	// Final has the keys that it would have tried to change, and that no copy of the files can.
	Final []string
}

// candidate is a configuration, and how the jobs that the search sees fare under it.
type candidate struct {
	values   map[string]string
	config   *capacityconf.Config
	entitled map[string]*entitlement.Queue
	*standing
}

type search struct {
	Request
	seen  *replay.Workload
	sizes map[string]resource.Vector
	// load is by leaf and by each of its ancestors.
	load               map[demand.Place]float64
	today              *candidate
	tried, final       map[string]bool
	done, limit        int
	cutShort, heldBack bool
}

// Search sees the first two thirds of the jobs, and replays them all under what it finds.
func Search(ctx context.Context, request Request) (*Suggestion, error) {
	unseen := split(request.Workload)
	s := &search{Request: request, seen: request.Workload.Until(unseen), tried: map[string]bool{}, final: map[string]bool{},
		sizes: request.Workload.Sizes(request.Config.Types, request.Added)}
	s.limit = min(max(effort/max(s.seen.Containers(), 1), fewestReplays), mostReplays)
	s.load = withAncestors(s.seen.Load(s.Config.Types, s.Added))
	unchanged, err := s.Config.WithValues(nil)
	if err != nil {
		return nil, err
	}
	s.today = &candidate{values: map[string]string{}, config: unchanged, entitled: s.entitle(s.Config)}
	path, found := []*candidate{s.today}, &Suggestion{Config: s.Config, Result: s.Before, Unseen: unseen}
	if err = s.walk(ctx, &path); errors.Is(err, context.DeadlineExceeded) {
		s.cutShort, err = true, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	found.CutShort, found.HeldBack, found.Final = s.cutShort, s.heldBack, slices.Sorted(maps.Keys(s.final))
	return found, s.conclude(ctx, path[1:], found)
}

// walk improves on a path's start, and then drops the changes that gain nothing. It leaves time for conclude and Shortfalls.
func (s *search) walk(ctx context.Context, path *[]*candidate) error {
	began, left := time.Now(), time.Until(s.Deadline)
	ctx, cancel := context.WithDeadline(ctx, began.Add(left*3/4))
	defer cancel()
	if err := s.play(ctx, s.today); err != nil {
		return err
	}
	if err := s.descend(ctx, path, s.limit*3/4, began.Add(left*2/5), s.improvements); err != nil || len(*path) == 1 {
		return err
	}
	return s.descend(ctx, path, s.limit, began.Add(left*3/5), s.simplifications)
}

// split is when two thirds of the jobs have come: the midnight before, if that leaves the search a day.
func split(w *replay.Workload) time.Duration {
	const day = 24 * time.Hour
	if len(w.Jobs) == 0 {
		return w.To
	}
	at := w.Jobs[len(w.Jobs)*2/3].At
	if midnight := w.Start.Add(at).Truncate(day).Sub(w.Start); midnight >= w.From+day && midnight > w.Jobs[len(w.Jobs)/2].At {
		return midnight
	}
	return at
}

// descend adds to a path for as long as one of the changes to its last candidate does better.
// It stops at a number of replays, or at a time if it has found anything by then.
func (s *search) descend(ctx context.Context, path *[]*candidate, limit int, until time.Time,
	changes func(context.Context, *candidate) []map[string]string,
) error {
	last := (*path)[len(*path)-1]
	for untried := changes(ctx, last); len(untried) > 0 && s.done < limit && ctx.Err() == nil; {
		if last != s.today && time.Now().After(until) {
			s.cutShort = true
			break
		}
		var batch []*candidate
		for ; len(untried) > 0 && len(batch) < atOnce && ctx.Err() == nil; untried = untried[1:] {
			if next := s.prepare(untried[0]); next != nil {
				batch = append(batch, next)
			}
		}
		// The replays that ended in time still count.
		if err := s.playAll(ctx, batch); err != nil && ctx.Err() == nil {
			return err
		}
		if best := s.bestOf(batch, last); best != nil {
			last = best
			*path, untried = append(*path, last), changes(ctx, last)
		}
	}
	return ctx.Err()
}

// bestOf returns nil if no candidate that was replayed does better than the last one and harms nobody.
func (s *search) bestOf(batch []*candidate, last *candidate) *candidate {
	batch = slices.DeleteFunc(batch, func(c *candidate) bool { return c.standing == nil || c.score() >= last.score()-leastGain })
	slices.SortStableFunc(batch, func(a, b *candidate) int { return cmp.Compare(a.score(), b.score()) })
	for _, c := range batch {
		if !c.harms(s.today.standing, s.Policy) {
			return c
		}
		s.heldBack = true
	}
	return nil
}

// prepare returns nil for values that have been tried, that Hadoop would refuse, or that take what must not be taken.
func (s *search) prepare(values map[string]string) *candidate {
	key := fmt.Sprint(values)
	if s.tried[key] || len(values) == 0 {
		return nil
	}
	s.tried[key] = true
	config, err := s.Config.WithValues(values)
	if err != nil || len(config.Warnings) > len(s.today.config.Warnings) {
		return nil
	}
	next := &candidate{values: values, config: config, entitled: s.entitle(config)}
	for path, was := range s.today.entitled {
		critical := s.Policy.Of(path).Class == policy.Critical
		for partition, old := range was.Partitions {
			now := next.entitled[path].Partitions[partition]
			if critical && (old.Guaranteed.Exceeds(now.Guaranteed) || old.Max.Exceeds(now.Max)) || losesAll(old.Guaranteed, now.Guaranteed) {
				return nil
			}
		}
	}
	return next
}

func (s *search) entitle(config *capacityconf.Config) map[string]*entitlement.Queue {
	division, all := entitlement.NewDivision(&config.Settings, s.sizes), map[string]*entitlement.Queue{}
	for q := range config.Root.All() {
		all[q.Path] = division.Of(q)
	}
	return all
}

func losesAll(before, after resource.Vector) bool {
	for i := range before {
		if before[i] > 0 && after[i] == 0 {
			return true
		}
	}
	return false
}

// playAll starts no more replays at once than there are cores, so that the most promising end first.
func (s *search) playAll(ctx context.Context, batch []*candidate) error {
	var playing errgroup.Group
	playing.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range batch {
		playing.Go(func() error { return s.play(ctx, c) })
	}
	err := playing.Wait()
	s.done += len(batch)
	s.Progress("Searching", min(float64(s.done)/float64(s.limit), 1))
	return err
}

func (s *search) play(ctx context.Context, c *candidate) error {
	result, err := s.seen.Play(ctx, c.config, s.Added)
	if err == nil {
		c.standing = newStanding(result, 0, s.Policy)
	}
	return err
}

// conclude takes the last of the steps that harms nobody on the unseen days either.
// A replay that it has begun is not cut short, since the whole search would be lost.
func (s *search) conclude(ctx context.Context, steps []*candidate, found *Suggestion) error {
	for _, c := range slices.Backward(steps[max(len(steps)-mostSteps, 0):]) {
		result, err := s.Workload.Predict(ctx, c.config, s.Added, func(share float64) { s.Progress("Replaying under the suggestion", share) })
		if err != nil {
			return err
		}
		harms := func(from time.Duration) bool {
			return newStanding(result, from, s.Policy).harms(newStanding(s.Before, from, s.Policy), s.Policy)
		}
		if !harms(0) && !harms(found.Unseen) {
			found.Values, found.Config, found.Result = c.values, c.config, result
			return nil
		}
		if found.HeldBack = true; time.Now().After(s.Deadline) {
			found.CutShort = true
			break
		}
	}
	return nil
}
